/* The parts of CUDA's driver API, of HIP and of their run-time compilers that Lanework uses, listed here so that
 * building needs no toolkit. tests/vendor_headers.c holds every row against the vendors' headers. */
#ifndef LW_BACKENDS_CUDA_HIP_SYMBOLS_H
#define LW_BACKENDS_CUDA_HIP_SYMBOLS_H

/* X(name, what stands for it here, CUDA's type, HIP's type) */
#define LW_GPU_TYPES(X)                                                        \
    X(lw_gpu_result, int, CUresult, hipError_t)                                \
    X(lw_gpu_context, void *, CUcontext, hipCtx_t)                             \
    X(lw_gpu_stream, void *, CUstream, hipStream_t)                            \
    X(lw_gpu_event, void *, CUevent, hipEvent_t)                               \
    X(lw_gpu_module, void *, CUmodule, hipModule_t)                            \
    X(lw_gpu_function, void *, CUfunction, hipFunction_t)                      \
    X(lw_gpu_address, void *, CUdeviceptr, hipDeviceptr_t)                     \
    X(lw_capture_state, int, CUstreamCaptureStatus, hipStreamCaptureStatus)    \
    X(lw_gpu_source, const void *, const void *, LW_HIP_SOURCE)                \
    X(lw_device_attribute, int, CUdevice_attribute, hipDeviceAttribute_t)      \
    X(lw_function_attribute, int, CUfunction_attribute, hipFunction_attribute) \
    X(lw_pointer_attribute, int, CUpointer_attribute, hipPointer_attribute)    \
    X(lw_rtc_result, int, nvrtcResult, hiprtcResult)                           \
    X(lw_rtc_program, void *, nvrtcProgram, hiprtcProgram)                     \
    X(lw_rtc_strings, const char *const *, const char *const *, LW_HIP_STRINGS)

/* X(member, CUDA's symbol, HIP's symbol, parameters). Each returns an lw_gpu_result. HIP's contexts are its devices,
 * and popping one does not bring back the one before, so a context is made current by setting it. */
#define LW_GPU_FUNCTIONS(X)                                                                                        \
    X(init, cuInit, hipInit, (unsigned flags))                                                                     \
    X(version, cuDriverGetVersion, hipDriverGetVersion, (int *version))                                            \
    X(device_count, cuDeviceGetCount, hipGetDeviceCount, (int *count))                                             \
    X(device, cuDeviceGet, hipDeviceGet, (int *device, int ordinal))                                               \
    X(device_name, cuDeviceGetName, hipDeviceGetName, (char *name, int size, int device))                          \
    X(device_memory, cuDeviceTotalMem_v2, hipDeviceTotalMem, (size_t * size, int device))                          \
    X(device_attribute, cuDeviceGetAttribute, hipDeviceGetAttribute,                                               \
      (int *value, lw_device_attribute attribute, int device))                                                     \
    X(retain_context, cuDevicePrimaryCtxRetain, hipDevicePrimaryCtxRetain, (lw_gpu_context * context, int device)) \
    X(release_context, cuDevicePrimaryCtxRelease_v2, hipDevicePrimaryCtxRelease, (int device))                     \
    X(current_context, cuCtxGetCurrent, hipCtxGetCurrent, (lw_gpu_context * context))                              \
    X(set_context, cuCtxSetCurrent, hipCtxSetCurrent, (lw_gpu_context context))                                    \
    X(create_stream, cuStreamCreate, hipStreamCreateWithFlags, (lw_gpu_stream * stream, unsigned flags))           \
    X(destroy_stream, cuStreamDestroy_v2, hipStreamDestroy, (lw_gpu_stream stream))                                \
    X(wait_for_stream, cuStreamSynchronize, hipStreamSynchronize, (lw_gpu_stream stream))                          \
    X(capture_state, cuStreamIsCapturing, hipStreamIsCapturing, (lw_gpu_stream stream, lw_capture_state * state))  \
    X(create_event, cuEventCreate, hipEventCreateWithFlags, (lw_gpu_event * event, unsigned flags))                \
    X(destroy_event, cuEventDestroy_v2, hipEventDestroy, (lw_gpu_event event))                                     \
    X(record_event, cuEventRecord, hipEventRecord, (lw_gpu_event event, lw_gpu_stream stream))                     \
    X(wait_for_event, cuEventSynchronize, hipEventSynchronize, (lw_gpu_event event))                               \
    X(allocate, cuMemAllocAsync, hipMallocAsync, (lw_gpu_address * address, size_t size, lw_gpu_stream stream))    \
    X(allocate_unpooled, cuMemAlloc_v2, hipMalloc, (lw_gpu_address * address, size_t size))                        \
    X(release, cuMemFreeAsync, hipFreeAsync, (lw_gpu_address address, lw_gpu_stream stream))                       \
    X(allocate_pinned, cuMemHostAlloc, hipHostMalloc, (void **address, size_t size, unsigned flags))               \
    X(release_pinned, cuMemFreeHost, hipHostFree, (void *address))                                                 \
    X(upload, cuMemcpyHtoDAsync_v2, hipMemcpyHtoDAsync,                                                            \
      (lw_gpu_address to, lw_gpu_source from, size_t size, lw_gpu_stream stream))                                  \
    X(download, cuMemcpyDtoHAsync_v2, hipMemcpyDtoHAsync,                                                          \
      (void *to, lw_gpu_address from, size_t size, lw_gpu_stream stream))                                          \
    X(copy_within, cuMemcpyDtoDAsync_v2, hipMemcpyDtoDAsync,                                                       \
      (lw_gpu_address to, lw_gpu_address from, size_t size, lw_gpu_stream stream))                                 \
    X(pointer_attribute, cuPointerGetAttribute, hipPointerGetAttribute,                                            \
      (void *value, lw_pointer_attribute attribute, lw_gpu_address address))                                       \
    X(load_module, cuModuleLoadData, hipModuleLoadData, (lw_gpu_module * module, const void *image))               \
    X(unload_module, cuModuleUnload, hipModuleUnload, (lw_gpu_module module))                                      \
    X(find_function, cuModuleGetFunction, hipModuleGetFunction,                                                    \
      (lw_gpu_function * function, lw_gpu_module module, const char *name))                                        \
    X(function_attribute, cuFuncGetAttribute, hipFuncGetAttribute,                                                 \
      (int *value, lw_function_attribute attribute, lw_gpu_function function))                                     \
    X(launch, cuLaunchKernel, hipModuleLaunchKernel,                                                               \
      (lw_gpu_function function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,              \
       unsigned block_y, unsigned block_z, unsigned shared_bytes, lw_gpu_stream stream, void **parameters,         \
       void **extra))

/* The same for the compilers. Each returns an lw_rtc_result. */
#define LW_RTC_FUNCTIONS(X)                                                                                      \
    X(version, nvrtcVersion, hiprtcVersion, (int *major, int *minor))                                            \
    X(create, nvrtcCreateProgram, hiprtcCreateProgram,                                                           \
      (lw_rtc_program * program, const char *source, const char *name, int header_count, lw_rtc_strings headers, \
       lw_rtc_strings header_names))                                                                             \
    X(destroy, nvrtcDestroyProgram, hiprtcDestroyProgram, (lw_rtc_program * program))                            \
    X(compile, nvrtcCompileProgram, hiprtcCompileProgram,                                                        \
      (lw_rtc_program program, int option_count, lw_rtc_strings options))                                        \
    X(log_size, nvrtcGetProgramLogSize, hiprtcGetProgramLogSize, (lw_rtc_program program, size_t * size))        \
    X(log, nvrtcGetProgramLog, hiprtcGetProgramLog, (lw_rtc_program program, char *log))                         \
    X(code_size, nvrtcGetCUBINSize, hiprtcGetCodeSize, (lw_rtc_program program, size_t * size))                  \
    X(code, nvrtcGetCUBIN, hiprtcGetCode, (lw_rtc_program program, char *code))

/* X(member, CUDA's name, its value, HIP's name, its value) */
#define LW_GPU_CONSTANTS(X)                                                                                     \
    X(out_of_memory, CUDA_ERROR_OUT_OF_MEMORY, 2, hipErrorOutOfMemory, 2)                                       \
    X(does_not_compile, NVRTC_ERROR_COMPILATION, 6, HIPRTC_ERROR_COMPILATION, 6)                                \
    X(max_threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1, hipDeviceAttributeMaxThreadsPerBlock, 56)      \
    X(max_block_x, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2, hipDeviceAttributeMaxBlockDimX, 26)                  \
    X(max_block_y, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 3, hipDeviceAttributeMaxBlockDimY, 27)                  \
    X(max_block_z, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4, hipDeviceAttributeMaxBlockDimZ, 28)                  \
    X(warp_size, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 10, hipDeviceAttributeWarpSize, 87)                             \
    X(multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16, hipDeviceAttributeMultiprocessorCount, 63) \
    X(max_shared, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97,                                    \
      hipDeviceAttributeMaxSharedMemoryPerBlock, 74)                                                            \
    X(static_shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)           \
    X(device_pointer, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, 3, HIP_POINTER_ATTRIBUTE_DEVICE_POINTER, 3)          \
    X(not_capturing, CU_STREAM_CAPTURE_STATUS_NONE, 0, hipStreamCaptureStatusNone, 0)                           \
    X(no_timing, CU_EVENT_DISABLE_TIMING, 2, hipEventDisableTiming, 2)                                          \
    X(mapped, CU_MEMHOSTALLOC_DEVICEMAP, 2, hipHostMallocMapped | hipHostMallocCoherent, 0x40000002)

struct CUlaunchConfig_st;

/* What only one vendor has: X(member, symbol, result, parameters), and X(our name, the vendor's, value). */
#define LW_CUDA_FUNCTIONS(X)                                                                           \
    X(error_text, cuGetErrorString, lw_gpu_result, (lw_gpu_result error, const char **text))           \
    X(stream_context, cuStreamGetCtx, lw_gpu_result, (lw_gpu_stream stream, lw_gpu_context * context)) \
    X(current_device, cuCtxGetDevice, lw_gpu_result, (int *device))                                    \
    X(set_function_attribute, cuFuncSetAttribute, lw_gpu_result,                                       \
      (lw_gpu_function function, lw_function_attribute attribute, int value))                          \
    X(launch_with, cuLaunchKernelEx, lw_gpu_result,                                                    \
      (const struct CUlaunchConfig_st *config, lw_gpu_function function, void **parameters, void **extra))
#define LW_CUDA_CONSTANTS(X)                                                          \
    X(LW_CUDA_EARLY_LAUNCH, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 6) \
    X(LW_CUDA_CONFIG_SIZE, sizeof(CUlaunchConfig), 56)                                \
    X(LW_CUDA_CONFIG_STREAM, offsetof(CUlaunchConfig, hStream), 32)                   \
    X(LW_CUDA_ATTRIBUTE_SIZE, sizeof(CUlaunchAttribute), 72)                          \
    X(LW_CUDA_ATTRIBUTE_VALUE, offsetof(CUlaunchAttribute, value), 8)                 \
    X(LW_CUDA_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                \
    X(LW_CUDA_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                \
    X(LW_CUDA_DYNAMIC_SHARED, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)

/* The symbol hipGetDeviceProperties keeps the struct of ROCm 5 in every later release. */
#define LW_HIP_FUNCTIONS(X)                                               \
    X(error_text, hipGetErrorString, const char *, (lw_gpu_result error)) \
    X(take_error, hipGetLastError, lw_gpu_result, (void))                 \
    X(stream_device, hipGetStreamDeviceId, int, (lw_gpu_stream stream))   \
    X(properties, hipGetDeviceProperties, lw_gpu_result, (lw_hip_properties * properties, int device))
#define LW_HIP_CONSTANTS(X)                                   \
    X(LW_HIP_PROPERTIES_SIZE, sizeof(lw_hip_properties), 792) \
    X(LW_HIP_TARGET_OFFSET, offsetof(lw_hip_properties, gcnArchName), 396)

#endif
