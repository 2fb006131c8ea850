/* The part of CUDA's driver API that Lanework uses, declared here so that building needs no toolkit. */
#ifndef LW_BACKENDS_CUDA_DRIVER_H
#define LW_BACKENDS_CUDA_DRIVER_H

#include "backends/library.h"
#include "core/error.h"

/* Handles and device addresses are all pointer-sized, so each is a void pointer here. */
#define LW_DRIVER_FUNCTIONS(X)                                                                                \
    X(init, cuInit, (unsigned flags))                                                                         \
    X(version, cuDriverGetVersion, (int *version))                                                            \
    X(error_text, cuGetErrorString, (int error, const char **text))                                           \
    X(device_count, cuDeviceGetCount, (int *count))                                                           \
    X(device, cuDeviceGet, (int *device, int ordinal))                                                        \
    X(device_name, cuDeviceGetName, (char *name, int size, int device))                                       \
    X(device_memory, cuDeviceTotalMem_v2, (size_t * size, int device))                                        \
    X(device_attribute, cuDeviceGetAttribute, (int *value, int attribute, int device))                        \
    X(retain_context, cuDevicePrimaryCtxRetain, (void **context, int device))                                 \
    X(release_context, cuDevicePrimaryCtxRelease_v2, (int device))                                            \
    X(current_context, cuCtxGetCurrent, (void **context))                                                     \
    X(push_context, cuCtxPushCurrent_v2, (void *context))                                                     \
    X(pop_context, cuCtxPopCurrent_v2, (void **context))                                                      \
    X(create_stream, cuStreamCreate, (void **stream, unsigned flags))                                         \
    X(destroy_stream, cuStreamDestroy_v2, (void *stream))                                                     \
    X(wait_for_stream, cuStreamSynchronize, (void *stream))                                                   \
    X(create_event, cuEventCreate, (void **event, unsigned flags))                                            \
    X(destroy_event, cuEventDestroy_v2, (void *event))                                                        \
    X(record_event, cuEventRecord, (void *event, void *stream))                                               \
    X(wait_for_event, cuEventSynchronize, (void *event))                                                      \
    X(allocate, cuMemAllocAsync, (void **address, size_t size, void *stream))                                 \
    X(release, cuMemFreeAsync, (void *address, void *stream))                                                 \
    X(allocate_pinned, cuMemHostAlloc, (void **address, size_t size, unsigned flags))                         \
    X(release_pinned, cuMemFreeHost, (void *address))                                                         \
    X(copy, cuMemcpyAsync, (void *to, const void *from, size_t size, void *stream))                           \
    X(pointer_attribute, cuPointerGetAttribute, (void *value, int attribute, const void *address))            \
    X(load_module, cuModuleLoadData, (void **module, const void *image))                                      \
    X(unload_module, cuModuleUnload, (void *module))                                                          \
    X(find_function, cuModuleGetFunction, (void **function, void *module, const char *name))                  \
    X(set_function_attribute, cuFuncSetAttribute, (void *function, int attribute, int value))                 \
    X(launch, cuLaunchKernel,                                                                                 \
      (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y, \
       unsigned block_z, unsigned shared_bytes, void *stream, void **parameters, void **extra))

/* X(our name, CUDA's name, value) */
#define LW_DRIVER_CONSTANTS(X)                                                     \
    X(LW_CU_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY, 2)                            \
    X(LW_CU_NOT_INITIALIZED, CUDA_ERROR_NOT_INITIALIZED, 3)                        \
    X(LW_CU_MAX_THREADS, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)             \
    X(LW_CU_MAX_BLOCK_X, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2)                   \
    X(LW_CU_MAX_BLOCK_Y, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 3)                   \
    X(LW_CU_MAX_BLOCK_Z, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4)                   \
    X(LW_CU_MAX_GRID_X, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                     \
    X(LW_CU_MAX_GRID_Y, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6)                     \
    X(LW_CU_MAX_GRID_Z, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7)                     \
    X(LW_CU_WARP_SIZE, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 10)                          \
    X(LW_CU_MULTIPROCESSORS, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)         \
    X(LW_CU_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)               \
    X(LW_CU_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)               \
    X(LW_CU_MAX_SHARED, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97) \
    X(LW_CU_DYNAMIC_SHARED, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)    \
    X(LW_CU_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, 3)                \
    X(LW_CU_NO_TIMING, CU_EVENT_DISABLE_TIMING, 2)                                 \
    X(LW_CU_MAP_TO_DEVICE, CU_MEMHOSTALLOC_DEVICEMAP, 2)

#define LW_DRIVER_CONSTANT(ours, theirs, value) ours = (value),
enum { LW_DRIVER_CONSTANTS(LW_DRIVER_CONSTANT) };

typedef struct {
    LW_DRIVER_FUNCTIONS(LW_FUNCTION_MEMBER)
} lw_driver;

/* Valid once lw_load_driver has succeeded. */
extern lw_driver lw_cu;

lw_status lw_load_driver(void);

/* A driver call's result as a status. */
lw_status lw_driver_status(int result, const char *what);

#endif
