/* Puts the kernels that the build has precompiled into the library. */
#include "jit/bundle.h"

__asm__(".pushsection .rodata\n"
        ".Lbundle: .incbin \"built_in.bundle\"\n"
        ".Lbundle_end:\n"
        ".section .data.rel.ro, \"aw\"\n"
        ".balign 8\n"
        ".globl lw_built_in_bundle\n"
        ".hidden lw_built_in_bundle\n"
        "lw_built_in_bundle: .quad .Lbundle, .Lbundle_end - .Lbundle\n"
        ".popsection");
_Static_assert(sizeof(lw_bytes) == 16 && offsetof(lw_bytes, size) == 8, "the two words above");
