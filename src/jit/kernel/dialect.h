/* Makes the user's C mean the same to every compiler: the standard types and constants, and no keywords but those of C.
 */
#ifndef LW_JIT_KERNEL_DIALECT_H
#define LW_JIT_KERNEL_DIALECT_H

#include <lanework/device.h>

#if defined(LW_TARGET_HOST)
#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
int printf(const char *format, ...);
#else
typedef lw_i8 int8_t;
typedef lw_i16 int16_t;
typedef lw_i32 int32_t;
typedef lw_i64 int64_t;
typedef lw_u8 uint8_t;
typedef lw_u16 uint16_t;
typedef lw_u32 uint32_t;
typedef lw_u64 uint64_t;
#define INT8_MIN (-128)
#define INT8_MAX 127
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define INT32_MIN (-INT32_MAX - 1)
#define INT32_MAX 2147483647
#define INT64_MIN (-INT64_MAX - 1)
#define INT64_MAX 9223372036854775807L
#define UINT8_MAX 255
#define UINT16_MAX 65535
#define UINT32_MAX 4294967295U
#define UINT64_MAX 18446744073709551615UL
#endif

#if defined(__cplusplus)
#define INT_MIN INT32_MIN
#define INT_MAX INT32_MAX
#define UINT_MAX UINT32_MAX
#define LONG_MIN INT64_MIN
#define LONG_MAX INT64_MAX
#define ULONG_MAX UINT64_MAX
#define FLT_MIN 1.17549435082228750797e-38F
#define FLT_MAX 3.40282346638528859812e+38F
#define FLT_EPSILON 1.1920928955078125e-7F
#define DBL_MIN 2.22507385850720138309e-308
#define DBL_MAX 1.79769313486231570815e+308
#define DBL_EPSILON 2.22044604925031308085e-16
#define INFINITY lw_f32_of_bits(0x7F800000U)
#define NAN lw_f32_of_bits(0x7FC00000U)
#define HUGE_VAL ((double)INFINITY)
#endif

#if !defined(M_PI)
#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_SQRT2 1.41421356237309504880
#endif

#include "jit/kernel/maths.h"

/* C programs use these as names. */
#if defined(__cplusplus)
#define catch lw_catch_
#define class lw_class_
#define delete lw_delete_
#define export lw_export_
#define friend lw_friend_
#define new lw_new_
#define operator lw_operator_
#define private lw_private_
#define protected lw_protected_
#define public lw_public_
#define template lw_template_
#define this lw_this_
#define throw lw_throw_
#define try lw_try_
#define virtual lw_virtual_
#define restrict __restrict__
#define _Bool bool
#elif defined(LW_TARGET_OPENCL)
#define constant lw_constant_
#define generic lw_generic_
#define global lw_global_
#define half lw_half_
#define kernel lw_kernel_
#define local lw_local_
#define private lw_private_
#endif

#endif
