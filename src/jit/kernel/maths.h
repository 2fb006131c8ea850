/* <math.h> as <tgmath.h> has it, where floats stay floats and anything else is a double; and min, max and abs. */
#ifndef LW_JIT_KERNEL_MATHS_H
#define LW_JIT_KERNEL_MATHS_H

#include <lanework/platform.h>

#if defined(LW_TARGET_HOST)
#include <tgmath.h>
#undef I
#undef complex
/* Complex numbers are not offered, so their names are free. */
#undef carg
#define carg lw_carg_
#undef cimag
#define cimag lw_cimag_
#undef conj
#define conj lw_conj_
#undef creal
#define creal lw_creal_
#else
/* A GPU compiler's own overloads are ambiguous for integers and for mixed arguments. */
#if defined(__cplusplus)
LW_DEVICE float lw_real_(float x) { return x; }
template <class T> LW_DEVICE double lw_real_(T x) { return x; }
#define LW_BUILT_IN_(name) name
#else
#include "jit/kernel/maths_opencl.h"
#endif
#define LW_AS_REAL_(x, like) ((LW_TYPEOF(like))(x))
#define LW_WIDER_(x, other) LW_AS_REAL_(x, lw_real_(x) + lw_real_(other))
#define LW_TWO_(name, a, b) name(LW_WIDER_(a, b), LW_WIDER_(b, a))
#define LW_THREE_(name, a, b, c, like) name(LW_AS_REAL_(a, like), LW_AS_REAL_(b, like), LW_AS_REAL_(c, like))
#define acos(x) LW_BUILT_IN_(acos)(lw_real_(x))
#define acosh(x) LW_BUILT_IN_(acosh)(lw_real_(x))
#define asin(x) LW_BUILT_IN_(asin)(lw_real_(x))
#define asinh(x) LW_BUILT_IN_(asinh)(lw_real_(x))
#define atan(x) LW_BUILT_IN_(atan)(lw_real_(x))
#define atanh(x) LW_BUILT_IN_(atanh)(lw_real_(x))
#define cbrt(x) LW_BUILT_IN_(cbrt)(lw_real_(x))
#define ceil(x) LW_BUILT_IN_(ceil)(lw_real_(x))
#define cos(x) LW_BUILT_IN_(cos)(lw_real_(x))
#define cosh(x) LW_BUILT_IN_(cosh)(lw_real_(x))
#define erf(x) LW_BUILT_IN_(erf)(lw_real_(x))
#define erfc(x) LW_BUILT_IN_(erfc)(lw_real_(x))
#define exp(x) LW_BUILT_IN_(exp)(lw_real_(x))
#define exp2(x) LW_BUILT_IN_(exp2)(lw_real_(x))
#define expm1(x) LW_BUILT_IN_(expm1)(lw_real_(x))
#define fabs(x) LW_BUILT_IN_(fabs)(lw_real_(x))
#define floor(x) LW_BUILT_IN_(floor)(lw_real_(x))
#define ilogb(x) LW_BUILT_IN_(ilogb)(lw_real_(x))
#define lgamma(x) LW_BUILT_IN_(lgamma)(lw_real_(x))
#define log(x) LW_BUILT_IN_(log)(lw_real_(x))
#define log10(x) LW_BUILT_IN_(log10)(lw_real_(x))
#define log1p(x) LW_BUILT_IN_(log1p)(lw_real_(x))
#define log2(x) LW_BUILT_IN_(log2)(lw_real_(x))
#define logb(x) LW_BUILT_IN_(logb)(lw_real_(x))
#define rint(x) LW_BUILT_IN_(rint)(lw_real_(x))
#define round(x) LW_BUILT_IN_(round)(lw_real_(x))
#define sin(x) LW_BUILT_IN_(sin)(lw_real_(x))
#define sinh(x) LW_BUILT_IN_(sinh)(lw_real_(x))
#define sqrt(x) LW_BUILT_IN_(sqrt)(lw_real_(x))
#define tan(x) LW_BUILT_IN_(tan)(lw_real_(x))
#define tanh(x) LW_BUILT_IN_(tanh)(lw_real_(x))
#define tgamma(x) LW_BUILT_IN_(tgamma)(lw_real_(x))
#define trunc(x) LW_BUILT_IN_(trunc)(lw_real_(x))
#define atan2(a, b) LW_TWO_(LW_BUILT_IN_(atan2), a, b)
#define copysign(a, b) LW_TWO_(LW_BUILT_IN_(copysign), a, b)
#define fdim(a, b) LW_TWO_(LW_BUILT_IN_(fdim), a, b)
#define fmax(a, b) LW_TWO_(LW_BUILT_IN_(fmax), a, b)
#define fmin(a, b) LW_TWO_(LW_BUILT_IN_(fmin), a, b)
#define fmod(a, b) LW_TWO_(LW_BUILT_IN_(fmod), a, b)
#define hypot(a, b) LW_TWO_(LW_BUILT_IN_(hypot), a, b)
#define nextafter(a, b) LW_TWO_(LW_BUILT_IN_(nextafter), a, b)
#define pow(a, b) LW_TWO_(LW_BUILT_IN_(pow), a, b)
#define remainder(a, b) LW_TWO_(LW_BUILT_IN_(remainder), a, b)
#define fma(a, b, c) LW_THREE_(LW_BUILT_IN_(fma), a, b, c, lw_real_(a) + lw_real_(b) + lw_real_(c))
#define ldexp(x, exponent) LW_BUILT_IN_(ldexp)(lw_real_(x), (int)(exponent))
#define frexp(x, exponent) LW_BUILT_IN_(frexp)(lw_real_(x), exponent)
#define remquo(a, b, quotient) LW_BUILT_IN_(remquo)(LW_WIDER_(a, b), LW_WIDER_(b, a), quotient)
#define scalbn(x, exponent) ldexp(x, exponent)
#define scalbln(x, exponent) ldexp(x, max(INT_MIN, min((lw_i64)(exponent), INT_MAX)))
#define nearbyint(x) rint(x)
#define lrint(x) ((lw_i64)rint(x))
#define llrint(x) lrint(x)
#define lround(x) ((lw_i64)round(x))
#define llround(x) lround(x)
#endif

/* These take integers too, and give exactly 0 or 1. */
#undef isnan
#undef isinf
#undef isfinite
#undef signbit
#if defined(LW_TARGET_HOST)
#define LW_CLASSIFY_(test, x) (__builtin_##test((x)*1.0F) != 0)
#elif defined(LW_TARGET_OPENCL)
#define LW_CLASSIFY_(test, x) (lw_##test##_((x)*1.0F) != 0)
#else
#define LW_CLASSIFY_(test, x) (test((x)*1.0F) != 0)
#endif
#define isnan(x) LW_CLASSIFY_(isnan, x)
#define isinf(x) LW_CLASSIFY_(isinf, x)
#define isfinite(x) LW_CLASSIFY_(isfinite, x)
#define signbit(x) LW_CLASSIFY_(signbit, x)

/* Mixed integers compare by value, and a NaN wins. Their minimum has the signed one's type, which always holds it. */

#define LW_IS_LESS_(a, b) (LW_IS_UNSIGNED_((a) + (b)) && ((a) < 0) != ((b) < 0) ? (a) < 0 : (a) < (b))
#define LW_LOSES_SIGN_(a, b) (LW_IS_UNSIGNED_((a) + (b)) && !LW_IS_UNSIGNED_(+(a)))
#define LW_MIN_TYPE_(a, b)                            \
    LW_EITHER_(LW_LOSES_SIGN_(a, b), LW_TYPEOF(+(a)), \
               LW_EITHER_(LW_LOSES_SIGN_(b, a), LW_TYPEOF(+(b)), LW_TYPEOF((a) + (b))))
#define LW_MIN_(a, b) ((LW_MIN_TYPE_(a, b))(LW_IS_LESS_(b, a) || (b) != (b) ? (b) : (a)))
#define LW_MAX_(a, b) (LW_IS_LESS_(a, b) || (b) != (b) ? (b) : (a))
#define LW_ABS_(a, zero) ((a) <= (zero) ? (zero) - (a) : (a))
#if LW_HAS_F64
#define LW_LEAST_DOUBLE_ DBL_MIN
#else
#define LW_LEAST_DOUBLE_ 0
#endif
#define LW_IS_NORMAL_(a, zero) \
    (isfinite(a) && LW_ABS_(a, zero) >= (sizeof((a)*1.0F) == sizeof(float) ? FLT_MIN : LW_LEAST_DOUBLE_))
#define LW_IS_UNORDERED_(a, b) ((a) != (a) || (b) != (b))

#if defined(__cplusplus)
template <bool is_first, class A, class B> struct lw_either_ { typedef A type; };
template <class A, class B> struct lw_either_<false, A, B> { typedef B type; };
#define LW_IS_UNSIGNED_(x) ((LW_TYPEOF(x)) - 1 > 0)
#define LW_EITHER_(is_first, first, ...) typename lw_either_<(is_first), first, __VA_ARGS__>::type
#define LW_DEFINE_(result) \
    template <class A, class B> LW_DEVICE auto result##of(A a, B b) { return result(a, b); }
LW_DEFINE_(LW_MIN_)
LW_DEFINE_(LW_MAX_)
LW_DEFINE_(LW_ABS_)
LW_DEFINE_(LW_IS_NORMAL_)
LW_DEFINE_(LW_IS_UNORDERED_)
#define LW_BINARY_(result, a, b) result##of(a, b)
#else
#if defined(LW_TARGET_HOST)
#define LW_IS_UNSIGNED_(x) _Generic(x, lw_u32 : 1, lw_u64 : 1, unsigned long long : 1, default : 0)
#endif
#define LW_EITHER_(is_first, first, second) __typeof__(__builtin_choose_expr(is_first, (first)0, (second)0))
/* Each use has its own variables, so that uses can nest. */
#define LW_BINARY_(result, a, b) LW_BINARY_AT_(result, a, b, __COUNTER__)
#define LW_BINARY_AT_(result, a, b, n) LW_BINARY_NUMBERED_(result, a, b, n)
#define LW_BINARY_NUMBERED_(result, a, b, n) \
    __extension__({                          \
        const __auto_type lw_a##n = (a);     \
        const __auto_type lw_b##n = (b);     \
        result(lw_a##n, lw_b##n);            \
    })
#endif

#undef min
#undef max
#undef abs
#define min(a, b) LW_BINARY_(LW_MIN_, a, b)
#define max(a, b) LW_BINARY_(LW_MAX_, a, b)
#define abs(a) LW_BINARY_(LW_ABS_, a, 0)

#if !defined(LW_TARGET_HOST)
#define isnormal(a) LW_BINARY_(LW_IS_NORMAL_, a, 0)
#define isunordered(a, b) LW_BINARY_(LW_IS_UNORDERED_, a, b)
#define isgreater(a, b) ((a) > (b))
#define isgreaterequal(a, b) ((a) >= (b))
#define isless(a, b) ((a) < (b))
#define islessequal(a, b) ((a) <= (b))
#endif

#endif
