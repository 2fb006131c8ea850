/* Sorts a whole array that is one leaf. */
#include "algorithms/sort/radix/kernel/leaf.h"

LW_ENTRY(LW_RESIDENT_BOUND) {
    lw_env env;
    LW_ENTER(env);
    lw_note_registers();
    lw_await_earlier_kernels();
    lw_sort_stretch(&env, (LW_LOCAL lw_bench *)env.shared, 0, (lw_u32)lw_item_count(&env));
    lw_report_fault(&env);
}
