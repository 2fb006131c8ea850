/* What differs between the languages that compile Lanework's headers: C, C++, CUDA, HIP and OpenCL C. */
#ifndef LANEWORK_PLATFORM_H
#define LANEWORK_PLATFORM_H

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
#define LW_TARGET_OPENCL 1
#elif defined(__HIP__)
#define LW_TARGET_HIP 1
#elif defined(__CUDACC__)
#define LW_TARGET_CUDA 1
#else
#define LW_TARGET_HOST 1
#endif

/* NVIDIA's compute capability times 100 where inline PTX works, else 0. An OpenCL build may say which it has. */
#if defined(__CUDA_ARCH__) && defined(LW_TARGET_CUDA)
#define LW_PTX_ARCH __CUDA_ARCH__
#elif !defined(LW_PTX_ARCH) && defined(LW_TARGET_OPENCL) && defined(__NVPTX__)
#define LW_PTX_ARCH 300
#elif !defined(LW_PTX_ARCH)
#define LW_PTX_ARCH 0
#endif

#if !defined(LW_HAS_F64) && defined(LW_TARGET_OPENCL) && !defined(cl_khr_fp64)
#define LW_HAS_F64 0
#elif !defined(LW_HAS_F64)
#define LW_HAS_F64 1
#endif

/* Marks what an OpenCL device cannot do, so that only code that uses it is refused. The library looks for these words.
 */
#define LW_LACKS_ "the device lacks "
#define LW_LACKING_(feature) __attribute__((unavailable(LW_LACKS_ feature)))

/* LW_DEVICE marks a helper for kernels; LW_INLINE one for both host and device. */
#if defined(LW_TARGET_CUDA)
#define LW_DEVICE static __device__ __forceinline__
#define LW_INLINE static __host__ __device__ __forceinline__
#elif defined(LW_TARGET_HIP)
#define LW_DEVICE static inline __attribute__((device, always_inline))
#define LW_INLINE static inline __attribute__((host, device, always_inline))
#elif defined(LW_TARGET_OPENCL)
#define LW_DEVICE static inline __attribute__((always_inline))
#define LW_INLINE LW_DEVICE
#else
#define LW_DEVICE static inline
#define LW_INLINE static inline
#endif

#if defined(LW_TARGET_HOST)
#define LW_UNROLL
#else
#define LW_UNROLL _Pragma("unroll")
#endif

#if defined(LW_TARGET_CUDA)
#define lw_copy_bytes memcpy
#define LW_PTX_ asm
#define LW_MAY_ALIAS
#else
#define lw_copy_bytes __builtin_memcpy
#define LW_PTX_ __asm__
#define LW_MAY_ALIAS __attribute__((may_alias))
#endif

/* LW_TYPEOF drops qualifiers and the address space. LW_EXTENT counts an array's items and rejects a pointer. */
#if defined(__cplusplus)
extern "C++" {
template <class T> LW_INLINE T lw_plain_(T value) { return value; }
template <class T> struct lw_extent_;
template <class T, unsigned long N> struct lw_extent_<T (&)[N]> { char items[N]; };
}
#define LW_TYPEOF(x) decltype(lw_plain_(x))
#define LW_EXTENT(array) sizeof(lw_extent_<decltype((array))>)
#define LW_STATIC_ASSERT(condition, message) static_assert(condition, message)
#else
#define LW_TYPEOF(x) __typeof__(((void)0, (x)))
#define LW_EXTENT(array)                                                                 \
    sizeof(char[__builtin_types_compatible_p(__typeof__(array), __typeof__(&(array)[0])) \
                    ? -1                                                                 \
                    : (int)(sizeof(array) / sizeof((array)[0]))])
#define LW_STATIC_ASSERT(condition, message) _Static_assert(condition, message)
#endif

/* Statements as an expression: LW_BEGIN_VALUE_ statements; LW_END_VALUE_(result). LW_LET_ declares a copy of any value,
 * such an expression too, which C++17 keeps out of LW_TYPEOF. */
#if defined(__cplusplus)
#define LW_LET_(name, value) auto name = (value) // NOLINT(bugprone-macro-parentheses)
#define LW_BEGIN_VALUE_ ([&]() {
#define LW_END_VALUE_(result) \
    return result;            \
    }())
#else
#define LW_LET_(name, value) __auto_type(name) = ((void)0, (value))
#define LW_BEGIN_VALUE_ __extension__({
#define LW_END_VALUE_(result) \
    result;                   \
    })
#endif

#if defined(LW_TARGET_HOST) && !defined(__cplusplus)
#include <stdbool.h>
#endif
#if defined(LW_TARGET_OPENCL) && LW_HAS_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef bool lw_bool;
typedef signed char lw_i8;
typedef short lw_i16;
typedef int lw_i32;
typedef long lw_i64;
typedef unsigned char lw_u8;
typedef unsigned short lw_u16;
typedef unsigned int lw_u32;
typedef unsigned long lw_u64;
typedef float lw_f32;
#if LW_HAS_F64
typedef double lw_f64;
#else
typedef float lw_f64 LW_LACKING_("fp64");
#endif

LW_STATIC_ASSERT(sizeof(lw_i64) == 8, "Lanework needs a platform whose long has 64 bits");

#endif
