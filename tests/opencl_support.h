/* For tests that call OpenCL themselves, on the device of the suite's context. */
#ifndef LW_TESTS_OPENCL_SUPPORT_H
#define LW_TESTS_OPENCL_SUPPORT_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "support.h"

#define CL_OK(call) assert_int_equal(call, CL_SUCCESS)

static inline cl_device_id suite_device(void) {
    cl_device_id id;
    CL_OK(clGetCommandQueueInfo(lw_stream(ctx), CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL));
    return id;
}

/* A context and a queue that Lanework did not make. */
typedef struct {
    cl_context context;
    cl_command_queue queue;
} own_queue;

static inline own_queue make_queue(cl_command_queue_properties properties) {
    cl_device_id id = suite_device();
    own_queue own = {.context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL)};
    own.queue = clCreateCommandQueue(own.context, id, properties, NULL);
    assert_non_null(own.queue);
    return own;
}

static inline void release_queue(own_queue own) {
    CL_OK(clReleaseCommandQueue(own.queue));
    CL_OK(clReleaseContext(own.context));
}

static inline cl_mem make_buffer(own_queue own, cl_mem_flags flags, size_t size, void *host) {
    cl_mem buffer = clCreateBuffer(own.context, flags, size, host, NULL);
    assert_non_null(buffer);
    return buffer;
}

static inline void read_buffer(own_queue own, cl_mem buffer, size_t size, void *host) {
    CL_OK(clEnqueueReadBuffer(own.queue, buffer, CL_TRUE, 0, size, host, 0, NULL, NULL));
}

#endif
