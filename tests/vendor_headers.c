/* Compiles only if every row of symbols.h agrees with NVIDIA's headers, or with AMD's where CHECK_HIP is defined. The
 * library's own types give way to the vendor's, after a check that they have the same size. */
#include "backends/cuda_hip/symbols.h"
#include <stddef.h>

#if defined(CHECK_HIP)
#include "hip_headers.h"
#include <hip/hiprtc.h>
#define PICK(cuda, hip) hip
#define OWN_FUNCTIONS LW_HIP_FUNCTIONS
#define OWN_CONSTANTS LW_HIP_CONSTANTS
#else
#include <cuda.h>
#include <nvrtc.h>
#define PICK(cuda, hip) cuda
#define OWN_FUNCTIONS LW_CUDA_FUNCTIONS
#define OWN_CONSTANTS LW_CUDA_CONSTANTS
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define TYPE(name, ours, cuda, hip) \
    typedef PICK(cuda, hip) name;   \
    _Static_assert(sizeof(name) == sizeof(ours), #name);
LW_GPU_TYPES(TYPE)

/* A symbol that is a macro stands for a newer one, which dlsym would not find under this name. */
#define SPELLING(name) #name
#define PROTOTYPE(spelling, symbol, result, parameters)                                 \
    _Static_assert(sizeof spelling == sizeof SPELLING(symbol), spelling " is a macro"); \
    _Static_assert(__builtin_types_compatible_p(__typeof__(symbol), result parameters), spelling);
#define GPU_FUNCTION(member, cuda, hip, parameters) \
    PROTOTYPE(PICK(#cuda, #hip), PICK(cuda, hip), lw_gpu_result, parameters)
#define RTC_FUNCTION(member, cuda, hip, parameters) \
    PROTOTYPE(PICK(#cuda, #hip), PICK(cuda, hip), lw_rtc_result, parameters)
#define OWN_FUNCTION(member, symbol, result, parameters) PROTOTYPE(#symbol, symbol, result, parameters)
/* NOLINTEND(bugprone-macro-parentheses) */
LW_GPU_FUNCTIONS(GPU_FUNCTION)
LW_RTC_FUNCTIONS(RTC_FUNCTION)
OWN_FUNCTIONS(OWN_FUNCTION)

#define OWN_CONSTANT(ours, theirs, value) _Static_assert((int)(theirs) == (value), #ours);
#define CONSTANT(member, cuda, cuda_value, hip, hip_value) \
    OWN_CONSTANT(member, PICK(cuda, hip), PICK(cuda_value, hip_value))
LW_GPU_CONSTANTS(CONSTANT)
OWN_CONSTANTS(OWN_CONSTANT)
