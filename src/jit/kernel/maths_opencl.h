/* OpenCL's maths under other names, since maths.h takes the plain ones, which some compilers have as macros of their
 * own. C's names for floats, such as sqrtf, come with them. */
#ifndef LW_JIT_KERNEL_MATHS_OPENCL_H
#define LW_JIT_KERNEL_MATHS_OPENCL_H

#define LW_BUILT_IN_(name) lw_##name##_
#define LW_OVERLOADED_ LW_DEVICE __attribute__((overloadable))

#if LW_HAS_F64
#define LW_IF_F64_(code) code
#define LW_TO_DOUBLE_(type) \
    LW_OVERLOADED_ double lw_real_(type x) { return x; }
#else
#define LW_IF_F64_(code)
#define LW_TO_DOUBLE_(type) LW_LACKING_("fp64") LW_OVERLOADED_ float lw_real_(type x);
#endif

/* Overloads tell types apart, since NVIDIA's compiler takes the default of every _Generic. */
#define LW_SIGN_(type, sized) __attribute__((overloadable)) sized lw_sign_(type x);
#define LW_IS_UNSIGNED_(x) (sizeof(lw_sign_(x)) > 1)
LW_OVERLOADED_ float lw_real_(float x) { return x; }

/* `result` and `parameters` are macros of the real type. The caller pastes both names, before `name` is expanded. */
#define LW_WRAP_(name, ours, for_floats, result, parameters, arguments)             \
    LW_OVERLOADED_ result(float) ours parameters(float) { return name arguments; }  \
    LW_DEVICE result(float) for_floats parameters(float) { return name arguments; } \
    LW_IF_F64_(LW_OVERLOADED_ result(double) ours parameters(double) { return name arguments; })
#define LW_REAL_(real) real
#define LW_INT_(real) int
#define LW_X_(real) (real x)
#define LW_X_Y_(real) (real x, real y)
#define LW_X_Y_Z_(real) (real x, real y, real z)
#define LW_X_N_(real) (real x, int n)
#define LW_X_TO_N_(real) (real x, int *n)
#define LW_X_Y_TO_N_(real) (real x, real y, int *n)

#define LW_WRAP_ONE_(name) LW_WRAP_(name, lw_##name##_, name##f, LW_REAL_, LW_X_, (x))
#define LW_WRAP_TWO_(name) LW_WRAP_(name, lw_##name##_, name##f, LW_REAL_, LW_X_Y_, (x, y))
#define LW_WRAP_TEST_(name) LW_WRAP_(name, lw_##name##_, name##f, LW_INT_, LW_X_, (x))

/* clang-format off */
LW_TO_DOUBLE_(int) LW_TO_DOUBLE_(uint) LW_TO_DOUBLE_(long) LW_TO_DOUBLE_(ulong) LW_IF_F64_(LW_TO_DOUBLE_(double))
LW_SIGN_(int, char) LW_SIGN_(long, char) LW_SIGN_(float, char) LW_IF_F64_(LW_SIGN_(double, char))
LW_SIGN_(uint, short) LW_SIGN_(ulong, short)

LW_WRAP_ONE_(acos) LW_WRAP_ONE_(acosh) LW_WRAP_ONE_(asin) LW_WRAP_ONE_(asinh) LW_WRAP_ONE_(atan)
LW_WRAP_ONE_(atanh) LW_WRAP_ONE_(cbrt) LW_WRAP_ONE_(ceil) LW_WRAP_ONE_(cos) LW_WRAP_ONE_(cosh)
LW_WRAP_ONE_(erf) LW_WRAP_ONE_(erfc) LW_WRAP_ONE_(exp) LW_WRAP_ONE_(exp2) LW_WRAP_ONE_(expm1)
LW_WRAP_ONE_(fabs) LW_WRAP_ONE_(floor) LW_WRAP_ONE_(lgamma) LW_WRAP_ONE_(log) LW_WRAP_ONE_(log10)
LW_WRAP_ONE_(log1p) LW_WRAP_ONE_(log2) LW_WRAP_ONE_(logb) LW_WRAP_ONE_(rint) LW_WRAP_ONE_(round)
LW_WRAP_ONE_(sin) LW_WRAP_ONE_(sinh) LW_WRAP_ONE_(sqrt) LW_WRAP_ONE_(tan) LW_WRAP_ONE_(tanh)
LW_WRAP_ONE_(tgamma) LW_WRAP_ONE_(trunc)
LW_WRAP_TWO_(atan2) LW_WRAP_TWO_(copysign) LW_WRAP_TWO_(fdim) LW_WRAP_TWO_(fmax) LW_WRAP_TWO_(fmin)
LW_WRAP_TWO_(fmod) LW_WRAP_TWO_(hypot) LW_WRAP_TWO_(nextafter) LW_WRAP_TWO_(pow) LW_WRAP_TWO_(remainder)
LW_WRAP_TEST_(ilogb) LW_WRAP_TEST_(isnan) LW_WRAP_TEST_(isinf) LW_WRAP_TEST_(isfinite) LW_WRAP_TEST_(signbit)
LW_WRAP_(fma, lw_fma_, fmaf, LW_REAL_, LW_X_Y_Z_, (x, y, z))
LW_WRAP_(ldexp, lw_ldexp_, ldexpf, LW_REAL_, LW_X_N_, (x, n))
LW_WRAP_(frexp, lw_frexp_, frexpf, LW_REAL_, LW_X_TO_N_, (x, n))
LW_WRAP_(remquo, lw_remquo_, remquof, LW_REAL_, LW_X_Y_TO_N_, (x, y, n))
/* clang-format on */

#undef nan
#define nan(tag) ((lw_f64)NAN)
#define nanf(tag) NAN
#define modff(x, whole) modf((float)(x), whole)
#define scalbnf ldexpf
#define scalblnf(x, exponent) scalbln((float)(x), exponent)
#define nearbyintf rintf
#define lrintf(x) lrint((float)(x))
#define llrintf lrintf
#define lroundf(x) lround((float)(x))
#define llroundf lroundf

#endif
