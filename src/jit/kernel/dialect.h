/* Makes the user's C mean the same to every compiler: the standard types and constants, and no keywords but those of C.
 */
#ifndef LW_JIT_KERNEL_DIALECT_H
#define LW_JIT_KERNEL_DIALECT_H

#include <lanework/platform.h>

#if defined(LW_TARGET_OPENCL) || defined(LW_TARGET_HIP)
/* The mistakes that the other compilers refuse. Some OpenCL compilers would print a count of any warnings. */
#pragma clang diagnostic ignored "-Weverything"
#pragma clang diagnostic error "-Wreturn-type"
#pragma clang diagnostic error "-Wimplicit-function-declaration"
#pragma clang diagnostic error "-Wincompatible-pointer-types"
#pragma clang diagnostic error "-Wint-conversion"
#pragma clang diagnostic error "-Wpointer-sign"
#endif
#if defined(LW_TARGET_OPENCL)
#pragma OPENCL FP_CONTRACT OFF
#endif

#include <lanework/device.h>

#include "jit/kernel/standard.h"

#include "jit/kernel/maths.h"

/* Stands for the `(type)` of a compound literal. */
#if defined(__cplusplus)
#define LW_LITERAL(type) type
#else
#define LW_LITERAL(type) (type)
#endif

/* A function sees one item, on no particular thread. This hides what only a kernel may call. */
#define LW_HIDE_THREADS    \
    enum {                 \
        lw_thread,         \
        lw_threads,        \
        lw_block,          \
        lw_blocks,         \
        lw_lane,           \
        lw_warp,           \
        lw_warp_lanes,     \
        lw_group_start,    \
        lw_thread_index,   \
        lw_block_index,    \
        lw_block_size,     \
        lw_grid_size,      \
        lw_dynamic_shared, \
        lw_sync,           \
        lw_sync_warp,      \
        lw_meet_,          \
        lw_ballot,         \
        lw_any,            \
        lw_all,            \
        lw_shuffled_,      \
        lw_windowed_,      \
        lw_shuffle_words_  \
    }

/* C programs use these as names. */
#if defined(__cplusplus)
#define catch lw_catch_
#define class lw_class_
#define concept lw_concept_
#define delete lw_delete_
#define export lw_export_
#define friend lw_friend_
#define new lw_new_
#define operator lw_operator_
#define private lw_private_
#define protected lw_protected_
#define public lw_public_
#define requires lw_requires_
#define template lw_template_
#define this lw_this_
#define throw lw_throw_
#define try lw_try_
#define virtual lw_virtual_
#define restrict __restrict__
#define register
#define _Alignas(bytes) __attribute__((aligned(bytes)))
#define _Bool bool
#define _Static_assert static_assert
#elif defined(LW_TARGET_OPENCL)
#define constant lw_constant_
#define generic lw_generic_
#define global lw_global_
#define half lw_half_
#define kernel lw_kernel_
#define local lw_local_
#define pipe lw_pipe_
#define private lw_private_
#define read_only lw_read_only_
#define read_write lw_read_write_
#define write_only lw_write_only_
#define register
/* A kernel may have no parameter of these types, only of their equals. */
#define size_t lw_u64
#define uintptr_t lw_u64
#define ptrdiff_t lw_i64
#define intptr_t lw_i64
#if !LW_HAS_F64
#define double lw_f64
#endif
#endif

#endif
