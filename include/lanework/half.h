/* 16-bit floats, for host and device. Narrowing rounds once, to nearest even. */
#ifndef LANEWORK_HALF_H
#define LANEWORK_HALF_H

#include <lanework/platform.h>

typedef struct lw_f16 {
    lw_u16 bits;
} lw_f16;

typedef struct lw_bf16 {
    lw_u16 bits;
} lw_bf16;

#if defined(LW_TARGET_CUDA) && !defined(__CUDACC_RTC__)
#include <string.h>
#endif

LW_INLINE lw_u32 lw_bits_of_f32(lw_f32 value) {
    lw_u32 bits;
    lw_copy_bytes(&bits, &value, sizeof bits);
    return bits;
}

LW_INLINE lw_f32 lw_f32_of_bits(lw_u32 bits) {
    lw_f32 value;
    lw_copy_bytes(&value, &bits, sizeof value);
    return value;
}

/* The portable forms pick between results instead of branching, so that loops over them vectorise. */
LW_INLINE lw_f32 lw_f16_to_f32(lw_f16 value) {
#if LW_PTX_ARCH
    lw_f32 wide;
    LW_PTX_("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(value.bits));
    return wide;
#else
    const lw_u32 magnitude = value.bits & 0x7FFFU, sign = (value.bits & 0x8000U) << 16;
    const lw_u32 subnormal = lw_bits_of_f32((lw_f32)(lw_i32)magnitude * (1.0F / 16777216.0F));
    const lw_u32 normal = (magnitude << 13) + (magnitude >= 0x7C00U ? 224U << 23 : 112U << 23);
    return lw_f32_of_bits(sign | (magnitude < 0x400U ? subnormal : normal));
#endif
}

LW_INLINE lw_f16 lw_f32_to_f16(lw_f32 value) {
    lw_f16 narrow;
#if LW_PTX_ARCH
    LW_PTX_("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow.bits) : "f"(value));
#else
    const lw_u32 bits = lw_bits_of_f32(value), magnitude = bits & 0x7FFFFFFFU;
    /* Floats just above one half are spaced like the subnormals of f16, so this sum rounds to one. */
    const lw_u32 subnormal = lw_bits_of_f32(lw_f32_of_bits(magnitude) + 0.5F) - lw_bits_of_f32(0.5F);
    const lw_u32 normal = (magnitude - (112U << 23) + 0xFFFU + (magnitude >> 13 & 1U)) >> 13;
    const lw_u32 finite = magnitude < 113U << 23 ? subnormal : normal;
    const lw_u32 number = (bits >> 16 & 0x8000U) | (finite < 0x7C00U ? finite : 0x7C00U);
    narrow.bits = (lw_u16)(magnitude > 0x7F800000U ? 0x7FFFU : number);
#endif
    return narrow;
}

LW_INLINE lw_f32 lw_bf16_to_f32(lw_bf16 value) { return lw_f32_of_bits((lw_u32)value.bits << 16); }

LW_INLINE lw_bf16 lw_f32_to_bf16(lw_f32 value) {
    lw_bf16 narrow;
#if LW_PTX_ARCH >= 800
    LW_PTX_("cvt.rn.bf16.f32 %0, %1;" : "=h"(narrow.bits) : "f"(value));
#else
    const lw_u32 bits = lw_bits_of_f32(value);
    narrow.bits = (lw_u16)((bits & 0x7FFFFFFFU) > 0x7F800000U ? 0x7FFFU : (bits + 0x7FFFU + (bits >> 16 & 1U)) >> 16);
#endif
    return narrow;
}

/* These round to odd: the last bit records that something was cut, so a later rounding is the only one. */
#if LW_HAS_F64
LW_INLINE lw_f32 lw_f64_to_odd_f32(lw_f64 value) {
    const lw_f32 nearest = (lw_f32)value;
    const lw_bool went_outward = value > 0 ? nearest > value : nearest < value;
    const lw_bool is_inexact = nearest < value || nearest > value;
    return lw_f32_of_bits((lw_bits_of_f32(nearest) - went_outward) | is_inexact);
}

LW_INLINE lw_f32 lw_u64_to_odd_f32(lw_u64 value) {
    const lw_u64 lost_in_f64 = value >> 53 ? value & 0x7FFU : 0;
    return lw_f64_to_odd_f32((lw_f64)((value - lost_in_f64) | (lost_in_f64 ? 0x800U : 0)));
}

#define lw_int_to_odd_f32 lw_f64_to_odd_f32
#else
LW_INLINE lw_f32 lw_u64_to_odd_f32(lw_u64 value) {
    const lw_f32 cut = convert_float_rtz(value);
    return lw_f32_of_bits(lw_bits_of_f32(cut) | ((lw_u64)cut != value));
}

#define lw_int_to_odd_f32 lw_i64_to_odd_f32
#endif

LW_INLINE lw_f32 lw_i64_to_odd_f32(lw_i64 value) {
    return value < 0 ? -lw_u64_to_odd_f32(0 - (lw_u64)value) : lw_u64_to_odd_f32((lw_u64)value);
}

#endif
