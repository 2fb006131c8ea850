/* The codes of floats, from their bits and back. A code is the middle of the range plus or minus the magnitude, so both
 * zeros have the same. Every NaN has that of the usual quiet one. */
#ifndef LW_JIT_KERNEL_CODE_H
#define LW_JIT_KERNEL_CODE_H

#include <lanework/platform.h>

#define LW_DEFINE_FLOAT_CODE_(name, type, width, infinity, quiet_nan)                             \
    LW_DEVICE type lw_##name##_code(type bits) {                                                  \
        const type middle = (type)1 << ((width)-1), magnitude = bits & (middle - 1);              \
        const type sign = 0 - (bits >> ((width)-1)), number = (magnitude ^ sign) - sign;          \
        return middle + (magnitude > (infinity) ? (quiet_nan) : number);                          \
    }                                                                                             \
    LW_DEVICE lw_bool lw_##name##_is_twin(type bits) {                                            \
        const type middle = (type)1 << ((width)-1);                                               \
        return (bits == middle) | (((bits & (middle - 1)) > (infinity)) & (bits != (quiet_nan))); \
    }                                                                                             \
    LW_DEVICE type lw_##name##_of_code(type code) {                                               \
        const type middle = (type)1 << ((width)-1);                                               \
        return code & middle ? code - middle : 2 * middle - code;                                 \
    }
LW_DEFINE_FLOAT_CODE_(f16, lw_u32, 16, 0x7C00U, 0x7E00U)
LW_DEFINE_FLOAT_CODE_(bf16, lw_u32, 16, 0x7F80U, 0x7FC0U)
LW_DEFINE_FLOAT_CODE_(f32, lw_u32, 32, 0x7F800000U, 0x7FC00000U)
LW_DEFINE_FLOAT_CODE_(f64, lw_u64, 64, 0x7FF0000000000000U, 0x7FF8000000000000U)

#endif
