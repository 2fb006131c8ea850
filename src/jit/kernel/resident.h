/* The bound of a kernel with exactly LW_THREADS, and with few enough registers for a multiprocessor to hold
 * LW_RESIDENT_BLOCKS, unless that is 0. */
#ifndef LW_JIT_KERNEL_RESIDENT_H
#define LW_JIT_KERNEL_RESIDENT_H

#include "jit/kernel/entry.h"

#if defined(LW_TARGET_CUDA) && LW_RESIDENT_BLOCKS
#define LW_RESIDENT_BOUND __launch_bounds__(LW_THREADS, LW_RESIDENT_BLOCKS)
#elif defined(LW_REGISTER_NOTE)
#define LW_RESIDENT_BOUND /* a size would override the note */
#else
#define LW_RESIDENT_BOUND LW_EXACT_THREADS(LW_THREADS)
#endif

/* Leaves the note in the binary too: see `takes_register_note` in backends/backend.h. */
LW_DEVICE void lw_note_registers(void) {
#if defined(LW_REGISTER_NOTE)
    LW_PTX_ volatile("// " LW_REGISTER_NOTE);
#endif
}

#endif
