/* Finds a call's kernel: in the context, else in a bundle, else in the cache on disk, else by compiling it. */
#ifndef LW_JIT_KERNEL_CACHE_H
#define LW_JIT_KERNEL_CACHE_H

#include "jit/program.h"

typedef struct {
    const char *entry; /* the kernel's name, as profilers show it */
    const void *key;   /* bytes that decide the source, with no padding */
    size_t key_size;
    void (*generate)(lw_program *program, const void *job);
    const void *job;
    bool has_flat_blocks;
} lw_recipe;

lw_status lw_find_kernel(const lw_call *call, const lw_recipe *recipe, lw_kernel **kernel);

#endif
