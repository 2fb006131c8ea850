/* The types and constants of C's headers for numbers, which a GPU's run-time compiler lacks. */
#ifndef LW_JIT_KERNEL_STANDARD_H
#define LW_JIT_KERNEL_STANDARD_H

#include <lanework/platform.h>

#if defined(LW_TARGET_HOST)
#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
int printf(const char *format, ...);
#else
#if defined(LW_TARGET_HIP)
/* hiprtc has these as long long, which would not be the type of an array's items. */
#define int64_t lw_int64_
#define uint64_t lw_uint64_
#define intptr_t lw_intptr_
#define uintptr_t lw_uintptr_
#endif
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
#define SIZE_MAX UINT64_MAX
#define LLONG_MIN INT64_MIN
#define LLONG_MAX INT64_MAX
#define ULLONG_MAX UINT64_MAX
#define INT32_C(digits) digits
#define UINT32_C(digits) digits##U
#define INT64_C(digits) digits##L
#define UINT64_C(digits) digits##UL
#endif

/* OpenCL has these built in. */
#if defined(__cplusplus)
typedef lw_i64 intptr_t;
typedef lw_u64 uintptr_t;
#define CHAR_BIT 8
#define SCHAR_MIN INT8_MIN
#define SCHAR_MAX INT8_MAX
#define UCHAR_MAX UINT8_MAX
#define CHAR_MIN ((char)-1 < 0 ? SCHAR_MIN : 0)
#define CHAR_MAX ((char)-1 < 0 ? SCHAR_MAX : UCHAR_MAX)
#define SHRT_MIN INT16_MIN
#define SHRT_MAX INT16_MAX
#define USHRT_MAX UINT16_MAX
#define INT_MIN INT32_MIN
#define INT_MAX INT32_MAX
#define UINT_MAX UINT32_MAX
#define LONG_MIN INT64_MIN
#define LONG_MAX INT64_MAX
#define ULONG_MAX UINT64_MAX
#define FLT_MANT_DIG 24
#define FLT_MIN 0x1p-126F
#define FLT_MAX 0x1.FFFFFEp127F
#define FLT_EPSILON 0x1p-23F
#define DBL_MANT_DIG 53
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.FFFFFFFFFFFFFp1023
#define DBL_EPSILON 0x1p-52
#if defined(__CUDACC_RTC__) && __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 3
/* These have no bit cast. The quotient has the right bits only where it initialises a constant. */
#define LW_SPECIAL_(bits, quotient) (__builtin_is_constant_evaluated() ? (quotient) : __uint_as_float(bits))
#else
#define LW_SPECIAL_(bits, quotient) __builtin_bit_cast(float, bits)
#endif
#define INFINITY LW_SPECIAL_(0x7F800000U, 1.0F / 0.0F)
#define NAN LW_SPECIAL_(0x7FC00000U, -(0.0F / 0.0F))
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#elif defined(LW_TARGET_OPENCL)
/* Its own cannot always initialise a static. */
#undef NAN
#undef INFINITY
#undef HUGE_VALF
#undef HUGE_VAL
#define NAN __builtin_nanf("")
#define INFINITY __builtin_inff()
#define HUGE_VALF INFINITY
#define HUGE_VAL ((lw_f64)INFINITY)
#endif

/* The casts are for a device without fp64, to refuse. */
#if !defined(M_PI)
#define M_E ((lw_f64)2.7182818284590452354)
#define M_LN2 ((lw_f64)0.69314718055994530942)
#define M_LN10 ((lw_f64)2.30258509299404568402)
#define M_PI ((lw_f64)3.14159265358979323846)
#define M_SQRT2 ((lw_f64)1.41421356237309504880)
#endif

#endif
