/* The atomics in OpenCL C, as overloads on the type and the address space. Included by atomic.h. */
#ifndef LANEWORK_DEVICE_ATOMIC_OPENCL_H
#define LANEWORK_DEVICE_ATOMIC_OPENCL_H

#if LW_HAS_64_BIT_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define LW_WIDE_(head, body) head body
#else
#define LW_WIDE_(head, body) LW_LACKING_("64-bit atomics") head;
#endif
#define LW_NARROW_(head, body) head body

/* Below, `define` is LW_NARROW_ or LW_WIDE_. */
#define LW_OVERLOAD_(type) LW_DEVICE __attribute__((overloadable)) type
#define LW_HEAD_(space, type, name) LW_OVERLOAD_(type) lw_##name##_(volatile __##space type *at, type value)
#define LW_UPDATE_(define, space, type, name, built_in) \
    define(LW_HEAD_(space, type, name), { return built_in(at, value); })
/* On NVIDIA and AMD a volatile read passes the caches that other blocks do not share. */
#if defined(__NVPTX__) || defined(__AMDGCN__)
#define LW_POLL_(space, type) *at
#else
#define LW_POLL_(space, type) lw_or_((volatile space type *)at, (type)0)
#endif
#define LW_INTEGER_ATOMICS_(define, space, type, prefix)                                                          \
    LW_UPDATE_(define, space, type, add, prefix##_add)                                                            \
    LW_UPDATE_(define, space, type, and, prefix##_and)                                                            \
    LW_UPDATE_(define, space, type, or, prefix##_or)                                                              \
    LW_UPDATE_(define, space, type, xor, prefix##_xor)                                                            \
    LW_UPDATE_(define, space, type, least, prefix##_min)                                                          \
    LW_UPDATE_(define, space, type, greatest, prefix##_max)                                                       \
    LW_UPDATE_(define, space, type, exchange, prefix##_xchg)                                                      \
    define(LW_OVERLOAD_(type) lw_load_(const volatile __##space type *at), { return LW_POLL_(__##space, type); }) \
        define(LW_OVERLOAD_(type) lw_swap_if_(volatile __##space type *at, type expected, type value),            \
               { return prefix##_cmpxchg(at, expected, value); })

/* OpenCL has no atomic sum of floats. NVIDIA's hardware has, and any other device gets a loop. */
#define LW_LOOPED_SUM_(define, space, type, bits)                                                                    \
    define(LW_HEAD_(space, type, add), {                                                                             \
        for (bits seen = as_##bits(*at);;) {                                                                         \
            const bits found = lw_swap_if_((volatile __##space bits *)at, seen, as_##bits(as_##type(seen) + value)); \
            if (found == seen) return as_##type(found);                                                              \
            seen = found;                                                                                            \
        }                                                                                                            \
    })
#define LW_PTX_SUM_(define, space, type, instruction, constraint) \
    define(LW_HEAD_(space, type, add), {                          \
        type found;                                               \
        __asm__ volatile(instruction " %0, [%1], %2;"             \
                         : "=" constraint(found)                  \
                         : "l"(at), constraint(value)             \
                         : "memory");                             \
        return found;                                             \
    })

#define LW_ATOMICS_IN_(space)                            \
    LW_INTEGER_ATOMICS_(LW_NARROW_, space, int, atomic)  \
    LW_INTEGER_ATOMICS_(LW_NARROW_, space, uint, atomic) \
    LW_INTEGER_ATOMICS_(LW_WIDE_, space, long, atom)     \
    LW_INTEGER_ATOMICS_(LW_WIDE_, space, ulong, atom)
LW_ATOMICS_IN_(global)
LW_ATOMICS_IN_(local)

#if LW_PTX_ARCH
LW_PTX_SUM_(LW_NARROW_, global, float, "atom.global.add.f32", "f")
#else
LW_LOOPED_SUM_(LW_NARROW_, global, float, uint)
#endif
LW_LOOPED_SUM_(LW_NARROW_, local, float, uint)
#if LW_HAS_F64 && LW_PTX_ARCH >= 600
LW_PTX_SUM_(LW_WIDE_, global, double, "atom.global.add.f64", "d")
#elif LW_HAS_F64
LW_LOOPED_SUM_(LW_WIDE_, global, double, ulong)
#endif
#if LW_HAS_F64
LW_LOOPED_SUM_(LW_WIDE_, local, double, ulong)
#endif

#define LW_LIKE_(at, value) ((LW_TYPEOF(*(at)))(value))
#define lw_atomic_add(at, value) lw_add_(at, LW_LIKE_(at, value))
#define lw_atomic_and(at, value) lw_and_(at, LW_LIKE_(at, value))
#define lw_atomic_or(at, value) lw_or_(at, LW_LIKE_(at, value))
#define lw_atomic_xor(at, value) lw_xor_(at, LW_LIKE_(at, value))
#define lw_atomic_min(at, value) lw_least_(at, LW_LIKE_(at, value))
#define lw_atomic_max(at, value) lw_greatest_(at, LW_LIKE_(at, value))
#define lw_atomic_exchange(at, value) lw_exchange_(at, LW_LIKE_(at, value))
#define lw_atomic_compare_exchange(at, expected, value) lw_swap_if_(at, LW_LIKE_(at, expected), LW_LIKE_(at, value))
#define lw_atomic_load(at) lw_load_(at)

#endif
