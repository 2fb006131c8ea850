/* Relaxed atomics on 32- and 64-bit integers in global or shared memory; lw_atomic_add takes floats too. Each returns
 * the value that it found. */
#ifndef LANEWORK_DEVICE_ATOMIC_H
#define LANEWORK_DEVICE_ATOMIC_H

#include <lanework/device/thread.h>

#if defined(LW_HAS_64_BIT_ATOMICS)
#elif defined(LW_TARGET_OPENCL) && !(defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics))
#define LW_HAS_64_BIT_ATOMICS 0
#else
#define LW_HAS_64_BIT_ATOMICS 1
#endif

#if defined(LW_TARGET_CUDA)

/* CUDA spells 64 bits `long long`, and has signed forms of min and max alone. */
template <class T> LW_DEVICE T *lw_as_ordered_(T *at) { return at; }
LW_DEVICE long long *lw_as_ordered_(lw_i64 *at) { return (long long *)at; }
LW_DEVICE unsigned long long *lw_as_ordered_(lw_u64 *at) { return (unsigned long long *)at; }
template <class T> LW_DEVICE auto lw_as_bits_(T *at) -> decltype(lw_as_ordered_(at)) { return lw_as_ordered_(at); }
LW_DEVICE unsigned long long *lw_as_bits_(lw_i64 *at) { return (unsigned long long *)at; }

#define LW_ATOMIC_(function, as, at, ...) ((LW_TYPEOF(*(at)))function(as(at), __VA_ARGS__))
#define lw_atomic_add(at, value) LW_ATOMIC_(atomicAdd, lw_as_bits_, at, value)
#define lw_atomic_and(at, value) LW_ATOMIC_(atomicAnd, lw_as_bits_, at, value)
#define lw_atomic_or(at, value) LW_ATOMIC_(atomicOr, lw_as_bits_, at, value)
#define lw_atomic_xor(at, value) LW_ATOMIC_(atomicXor, lw_as_bits_, at, value)
#define lw_atomic_min(at, value) LW_ATOMIC_(atomicMin, lw_as_ordered_, at, value)
#define lw_atomic_max(at, value) LW_ATOMIC_(atomicMax, lw_as_ordered_, at, value)
#define lw_atomic_exchange(at, value) LW_ATOMIC_(atomicExch, lw_as_bits_, at, value)
#define lw_atomic_compare_exchange(at, expected, value) LW_ATOMIC_(atomicCAS, lw_as_bits_, at, expected, value)

#elif defined(LW_TARGET_OPENCL)
#include <lanework/device/atomic_opencl.h>
#else

#if defined(LW_TARGET_HIP)
#define lw_poll_() ((void)0)
#define LW_FETCH_(function, at, value) function(at, value, __ATOMIC_RELAXED)
#define lw_atomic_add(at, value) LW_FETCH_(__atomic_fetch_add, at, value)
#define lw_atomic_min(at, value) LW_FETCH_(__atomic_fetch_min, at, value)
#define lw_atomic_max(at, value) LW_FETCH_(__atomic_fetch_max, at, value)
#else
/* Adding or setting nothing is a way to poll. */
#define LW_FETCH_(function, at, value)                                      \
    __extension__({                                                         \
        LW_STATIC_ASSERT(sizeof(*(at)) >= 4, "atomics need 32 or 64 bits"); \
        const LW_TYPEOF(*(at)) lw_given_ = (value);                         \
        if (lw_given_ == 0) lw_poll_();                                     \
        function(at, lw_given_, __ATOMIC_RELAXED);                          \
    })

/* GCC has no built-in for the sum of floats, min or max. `next` is an expression of `old` and `value`. */
#define LW_UPDATE_(name, type, next)                                                        \
    LW_DEVICE type name##type(void *at, type value, int order) {                            \
        type old, updated;                                                                  \
        __atomic_load((type *)at, &old, order);                                             \
        do updated = (next);                                                                \
        while (!__atomic_compare_exchange((type *)at, &old, &updated, true, order, order)); \
        return old;                                                                         \
    }
#define LW_UPDATES_(type)                                           \
    LW_UPDATE_(lw_min_, type, value < old ? value : old)            \
    LW_UPDATE_(lw_max_, type, value > old ? value : old)            \
    LW_DEVICE type lw_add_##type(void *at, type value, int order) { \
        return __atomic_fetch_add((type *)at, value, order);        \
    }
LW_UPDATES_(lw_i32)
LW_UPDATES_(lw_u32)
LW_UPDATES_(lw_i64)
LW_UPDATES_(lw_u64)
LW_UPDATE_(lw_add_, lw_f32, old + value)
LW_UPDATE_(lw_add_, lw_f64, old + value)

#define LW_INTEGER_CASES_(name)                                             \
    lw_i32 * : name##lw_i32,                                                \
               lw_u32 * : name##lw_u32,                                     \
                          lw_i64 * : name##lw_i64,                          \
                                     lw_u64 * : name##lw_u64,               \
                                                long long * : name##lw_i64, \
                                                              unsigned long long * : name##lw_u64
#define lw_atomic_add(at, value) \
    LW_FETCH_(_Generic(at, LW_INTEGER_CASES_(lw_add_), lw_f32 * : lw_add_lw_f32, lw_f64 * : lw_add_lw_f64), at, value)
#define lw_atomic_min(at, value) LW_FETCH_(_Generic(at, LW_INTEGER_CASES_(lw_min_)), at, value)
#define lw_atomic_max(at, value) LW_FETCH_(_Generic(at, LW_INTEGER_CASES_(lw_max_)), at, value)
#endif

#define lw_atomic_and(at, value) LW_FETCH_(__atomic_fetch_and, at, value)
#define lw_atomic_or(at, value) LW_FETCH_(__atomic_fetch_or, at, value)
#define lw_atomic_xor(at, value) LW_FETCH_(__atomic_fetch_xor, at, value)
#define lw_atomic_exchange(at, value) (lw_poll_(), __atomic_exchange_n(at, value, __ATOMIC_RELAXED))
#define lw_atomic_compare_exchange(at, expected, value)                                                     \
    __extension__({                                                                                         \
        LW_TYPEOF(*(at)) lw_found_ = (expected);                                                            \
        if (!__atomic_compare_exchange_n(at, &lw_found_, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) \
            lw_poll_();                                                                                     \
        lw_found_;                                                                                          \
    })

#endif

/* A read that sees other threads' atomics, for polling. */
#if defined(LW_TARGET_CUDA)
#define lw_atomic_load(at) (*(const volatile LW_TYPEOF(*(at)) *)(at))
#elif !defined(LW_TARGET_OPENCL)
#define lw_atomic_load(at) (lw_poll_(), __atomic_load_n(at, __ATOMIC_RELAXED))
#endif

#endif
