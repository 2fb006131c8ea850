/* AMD's headers, and what differs between their releases. */
#ifndef LW_TESTS_HIP_HEADERS_H
#define LW_TESTS_HIP_HEADERS_H

#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>

#if HIP_VERSION_MAJOR >= 6
#include <hip/hip_deprecated.h>
#undef hipGetDeviceProperties
typedef hipDeviceProp_tR0000 lw_hip_properties;
/* The library still has this symbol, but the headers now give its name to a newer one. */
hipError_t hipGetDeviceProperties(lw_hip_properties *properties, int device);
#else
typedef hipDeviceProp_t lw_hip_properties;
#endif

#if HIP_VERSION_MAJOR >= 7
#define LW_HIP_SOURCE const void *
#define LW_HIP_STRINGS const char *const *
#else
#define LW_HIP_SOURCE void *
#define LW_HIP_STRINGS const char **
#endif

#endif
