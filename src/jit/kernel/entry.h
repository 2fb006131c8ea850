/* How a generated kernel starts and finds its arguments, which are words: see core/shape.h and core/call.h.
 * Needs LW_ENTRY_NAME, LW_WORD_COUNT and LW_BUFFER_WORDS(X), the words that hold a buffer. */
#ifndef LW_JIT_KERNEL_ENTRY_H
#define LW_JIT_KERNEL_ENTRY_H

#include "core/call_words.h"
#include "jit/kernel/dialect.h"

typedef struct {
    union {
        lw_u64 bits;
        LW_GLOBAL char *buffer;
    } words[LW_WORD_COUNT];
} lw_arguments;

/* A thread's state. It notes a bad index and reports it last, which keeps branches out of indexed loads. */
typedef struct {
    lw_arguments arguments;
    LW_LOCAL char *shared;
    lw_bool has_bad_index;
    lw_i64 bad_index;
} lw_env;

#define LW_START_ENV_(env, dynamic_shared)            \
    (env).shared = (LW_LOCAL char *)(dynamic_shared); \
    (env).has_bad_index = false;                      \
    (env).bad_index = 0

/* LW_ENTRY(bound) { lw_env env; LW_ENTER(env); ... }, where `bound` is LW_MAX_THREADS(n) or LW_EXACT_THREADS(n). */
#if defined(LW_TARGET_OPENCL)
typedef struct {
    lw_u64 bits[LW_WORD_COUNT];
} lw_bits_;
#define LW_BUFFER_PARAMETER_(word) LW_GLOBAL char *lw_buffer_##word,
#define LW_SET_BUFFER_(word) lw_all_->words[word].buffer = lw_buffer_##word;
#define LW_EXACT_THREADS(threads) __attribute__((reqd_work_group_size(threads, 1, 1)))
#define LW_ENTRY(bound)                                                                                  \
    LW_KERNEL void bound LW_ENTRY_NAME(LW_BUFFER_WORDS(LW_BUFFER_PARAMETER_) LW_LOCAL uint4 *lw_shared_, \
                                       lw_bits_ lw_given_)
#define LW_ENTER(env)                                                                \
    lw_arguments *lw_all_ = &(env).arguments;                                        \
    LW_EACH_ITEM_(LW_WORD_COUNT) lw_all_->words[lw_k_].bits = lw_given_.bits[lw_k_]; \
    LW_BUFFER_WORDS(LW_SET_BUFFER_)                                                  \
    LW_START_ENV_(env, lw_shared_)
#elif defined(LW_TARGET_HOST)
#define LW_ENTRY(bound) void LW_ENTRY_NAME(const lw_arguments *lw_given_, lw_fiber *lw_self_)
#define LW_ENTER(env)             \
    lw_running_ = lw_self_;       \
    (env).arguments = *lw_given_; \
    LW_START_ENV_(env, lw_dynamic_shared())

/* The CPU's own kernels are loops, with no fibers. A thread gets its range of items, and its number among `threads`. */
#define LW_LOOP_ENTRY(range, thread, threads)                                                                 \
    __attribute__((flatten)) void LW_ENTRY_NAME(const lw_arguments *lw_given_, lw_range range, lw_u32 thread, \
                                                lw_u32 threads)
#define LW_ENTER_LOOP(env)        \
    (env).arguments = *lw_given_; \
    LW_START_ENV_(env, 0)

/* Lets the scheduler find the shared variables, which lie beside this one. */
void *lw_thread_locals(void) { return &lw_running_; }
#else
#define LW_EXACT_THREADS LW_MAX_THREADS
#define LW_ENTRY(bound) LW_KERNEL void bound LW_ENTRY_NAME(const lw_arguments lw_given_)
#define LW_ENTER(env)            \
    (env).arguments = lw_given_; \
    LW_START_ENV_(env, lw_dynamic_shared())
#endif

/* Comes before any access to memory in a kernel that is launched early. The next such kernel may then start. */
LW_DEVICE void lw_await_earlier_kernels(void) {
#if defined(LW_TARGET_CUDA) && LW_PTX_ARCH >= 900
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

LW_DEVICE lw_u64 lw_word(const lw_env *env, int word) { return env->arguments.words[word].bits; }

LW_DEVICE LW_GLOBAL char *lw_memory(const lw_env *env, int word) {
    return env->arguments.words[word].buffer + lw_word(env, word + 1);
}

LW_DEVICE LW_LOCAL char *lw_shared_memory(const lw_env *env, int word) { return env->shared + lw_word(env, word); }

LW_DEVICE void lw_unpack_at(void *item, lw_u32 size, const lw_env *env, int word, lw_u32 byte) {
    lw_copy_bytes(item, (const char *)&env->arguments.words[word] + byte, size);
}

LW_DEVICE void lw_unpack(void *item, lw_u32 size, const lw_env *env, int word) {
    lw_unpack_at(item, size, env, word, 0);
}

LW_DEVICE lw_bool lw_is_in_range(lw_env *env, lw_i64 index, int count_word) {
    const lw_bool is_in_range = (lw_u64)index < lw_word(env, count_word);
#if defined(LW_TARGET_HOST)
    /* On a CPU a branch that is never taken is cheapest. */
    if (__builtin_expect(is_in_range, true)) return true;
    __asm__("");
#endif
    env->has_bad_index |= !is_in_range;
    env->bad_index = is_in_range ? env->bad_index : index;
    return is_in_range;
}

/* A bad index reads item 0, which core/call.c provides even for an empty array. */
LW_DEVICE lw_i64 lw_checked_index(lw_env *env, lw_i64 index, int count_word) {
    return lw_is_in_range(env, index, count_word) ? index : 0;
}

/* Fills in the device's lw_fault, unless an earlier call has. */
LW_DEVICE void lw_raise_fault(const lw_env *env, int kind, lw_u64 number) {
    volatile LW_GLOBAL lw_u64 *fault = (volatile LW_GLOBAL lw_u64 *)env->arguments.words[LW_FAULT_WORD].buffer;
    if (fault[0]) return;
    fault[2 + kind] = number;
    fault[1] = (lw_u64)kind;
    fault[0] = lw_word(env, LW_CALL_NAME_WORD);
}

LW_DEVICE void lw_report_fault(const lw_env *env) {
    if (env->has_bad_index) lw_raise_fault(env, LW_BAD_INDEX, (lw_u64)env->bad_index);
}

#if defined(LW_TARGET_HOST)
#define LW_NO_UNROLL
/* For the result of testing such items in a loop. Vectors are slow to change their lanes' width. */
#define LW_FLAG_FOR(item) __typeof__(__builtin_choose_expr(sizeof(item) == 8, (lw_u64)0, (lw_u32)0))
#else
#define LW_FLAG_FOR(item) lw_u32
#define LW_NO_UNROLL _Pragma("unroll 1")
#endif

/* For generated converters, matchers and operators. */
#define LW_SAME(item) (item)
#define LW_INTEGERS_MATCH(a, b) ((a) == (b))
#define LW_FLOATS_MATCH(a, b) (((a) == (b)) | (((a) != (a)) & ((b) != (b))))
#define LW_BEATS(a, holds_against, b) (!((a)holds_against(b)) & ((a) == (a)))

#endif
