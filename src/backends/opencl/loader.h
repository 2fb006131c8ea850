/* The system's OpenCL ICD loader, and the devices of all its platforms. */
#ifndef LW_BACKENDS_OPENCL_LOADER_H
#define LW_BACKENDS_OPENCL_LOADER_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "backends/library.h"

#define LW_CL_FUNCTIONS(X)                    \
    X(GetPlatformIDs)                         \
    X(GetPlatformInfo)                        \
    X(GetExtensionFunctionAddressForPlatform) \
    X(GetDeviceIDs)                           \
    X(GetDeviceInfo)                          \
    X(CreateContext)                          \
    X(RetainContext)                          \
    X(ReleaseContext)                         \
    X(CreateCommandQueue)                     \
    X(GetCommandQueueInfo)                    \
    X(RetainCommandQueue)                     \
    X(ReleaseCommandQueue)                    \
    X(Flush)                                  \
    X(Finish)                                 \
    X(CreateBuffer)                           \
    X(GetMemObjectInfo)                       \
    X(ReleaseMemObject)                       \
    X(EnqueueMigrateMemObjects)               \
    X(EnqueueReadBuffer)                      \
    X(EnqueueWriteBuffer)                     \
    X(EnqueueCopyBuffer)                      \
    X(EnqueueMapBuffer)                       \
    X(EnqueueUnmapMemObject)                  \
    X(WaitForEvents)                          \
    X(ReleaseEvent)                           \
    X(CreateProgramWithSource)                \
    X(CreateProgramWithBinary)                \
    X(BuildProgram)                           \
    X(GetProgramBuildInfo)                    \
    X(GetProgramInfo)                         \
    X(ReleaseProgram)                         \
    X(CreateKernel)                           \
    X(GetKernelWorkGroupInfo)                 \
    X(GetKernelSubGroupInfo)                  \
    X(SetKernelArg)                           \
    X(ReleaseKernel)                          \
    X(EnqueueNDRangeKernel)

enum { LW_CL_MAX_DEVICES = 64 };

#define LW_CL_MEMBER(name) __typeof__(cl##name) *name; // NOLINT(bugprone-macro-parentheses)
typedef struct {
    LW_CL_FUNCTIONS(LW_CL_MEMBER)
    lw_driver_state state;
    unsigned device_count;
    cl_device_id devices[LW_CL_MAX_DEVICES]; /* the best first */
} lw_opencl_loader;

/* Valid once lw_load_opencl has succeeded, which it does only if there is a device. */
extern lw_opencl_loader lw_cl;

lw_status lw_load_opencl(void);
lw_status lw_cl_status(cl_int result, const char *what);

#define CALL(function, ...)                                         \
    (lw_has_forked(&lw_cl.state) ? lw_fail_after_fork(&lw_cl.state) \
                                 : lw_cl_status(lw_cl.function(__VA_ARGS__), "cl" #function))

/* Sets `object` to what a function returns whose last parameter takes the result. */
#define CREATE(object, function, ...)                                                                    \
    __extension__({                                                                                      \
        cl_int created;                                                                                  \
        (object) = NULL;                                                                                 \
        lw_has_forked(&lw_cl.state)                                                                      \
            ? lw_fail_after_fork(&lw_cl.state)                                                           \
            : ((object) = lw_cl.function(__VA_ARGS__, &created), lw_cl_status(created, "cl" #function)); \
    })

/* Releasing leaves the last error's message alone. */
#define RELEASE(kind, object) ((object) && !lw_has_forked(&lw_cl.state) ? (void)lw_cl.Release##kind(object) : (void)0)

/* A property of a fixed size, or zero if the device lacks it. */
#define DEVICE_INFO(device, type, name)                                   \
    __extension__({                                                       \
        type property = 0;                                                \
        lw_cl.GetDeviceInfo(device, name, sizeof(type), &property, NULL); \
        property;                                                         \
    })

static inline bool lw_is_cl_gpu(cl_device_id id) {
    return DEVICE_INFO(id, cl_device_type, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
}
static inline bool lw_shares_host_memory(cl_device_id id) {
    return DEVICE_INFO(id, cl_bool, CL_DEVICE_HOST_UNIFIED_MEMORY);
}

#endif
