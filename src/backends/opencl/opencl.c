/* Opening and closing an OpenCL device: an in-order queue, Lanework's own or the caller's. */
#include "backends/opencl/device.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* All who open a device share one cl_context, so that they can use each other's arrays. */
static struct {
    cl_context context;
    unsigned users;
} shared[LW_CL_MAX_DEVICES];
static pthread_mutex_t sharing = PTHREAD_MUTEX_INITIALIZER;

static lw_status join_context(opencl_device *opencl, int number) {
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, (cl_context_properties)DEVICE_INFO(opencl->id, cl_platform_id, CL_DEVICE_PLATFORM), 0};
    lw_status status = LW_OK;
    pthread_mutex_lock(&sharing);
    if (!shared[number].users)
        status = CREATE(shared[number].context, CreateContext, properties, 1, &opencl->id, NULL, NULL);
    if (status == LW_OK) {
        shared[number].users++;
        opencl->shared_context = number;
        opencl->context = shared[number].context;
    }
    pthread_mutex_unlock(&sharing);
    return status;
}

static void leave_context(const opencl_device *opencl) {
    if (opencl->shared_context < 0) RELEASE(Context, opencl->context);
    if (opencl->shared_context < 0 || lw_has_forked(&lw_cl.state)) return;
    pthread_mutex_lock(&sharing);
    if (!--shared[opencl->shared_context].users) RELEASE(Context, opencl->context);
    pthread_mutex_unlock(&sharing);
}

static void close_device(lw_device *device) {
    lw_cl_unpin_all(device);
    RELEASE(Program, opencl_of(device)->last_built);
    RELEASE(MemObject, device->fault_buffer);
    if (device->stream && !lw_has_forked(&lw_cl.state)) lw_cl.Finish(device->stream);
    RELEASE(CommandQueue, device->stream);
    leave_context(opencl_of(device));
    free(device);
}

static lw_status make_queue(opencl_device *opencl, int number) {
    LW_TRY(join_context(opencl, number));
    return CREATE(opencl->base.stream, CreateCommandQueue, opencl->context, opencl->id, 0);
}

static lw_status retain_queue(opencl_device *opencl, cl_command_queue queue) {
    cl_context context;
    LW_TRY(CALL(GetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL));
    LW_TRY(CALL(RetainContext, context));
    opencl->context = context;
    LW_TRY(CALL(RetainCommandQueue, queue));
    opencl->base.stream = queue;
    return LW_OK;
}

static lw_status clear_fault_buffer(lw_device *device, cl_command_queue queue) {
    void *record;
    LW_TRY(CREATE(record, EnqueueMapBuffer, queue, device->fault_buffer, CL_TRUE, CL_MAP_WRITE, 0, sizeof(lw_fault), 0,
                  NULL, NULL));
    memset(record, 0, sizeof(lw_fault));
    LW_TRY(CALL(EnqueueUnmapMemObject, queue, device->fault_buffer, record, 0, NULL, NULL));
    return CALL(Finish, queue);
}

static lw_status make_host_buffers(opencl_device *opencl, cl_command_queue queue) {
    lw_device *device = &opencl->base;
    LW_TRY(lw_cl_pin(device, queue, sizeof(lw_mailbox), &opencl->mailbox));
    device->mailbox = opencl->mailbox.memory;
    LW_TRY(lw_cl_allocate_on_host(device, sizeof(lw_fault), &device->fault_buffer));
    return clear_fault_buffer(device, queue);
}

static lw_status start(opencl_device *opencl, int number, cl_command_queue queue) {
    LW_TRY(lw_cl_describe(opencl));
    LW_TRY(queue ? retain_queue(opencl, queue) : make_queue(opencl, number));
    opencl->base.memory_space = (uintptr_t)opencl->context;
    opencl->base.fault = &opencl->fault;
    /* Mapping waits for its queue, and the caller's may be held up. */
    cl_command_queue idle;
    LW_TRY(CREATE(idle, CreateCommandQueue, opencl->context, opencl->id, 0));
    const lw_status status = make_host_buffers(opencl, idle);
    RELEASE(CommandQueue, idle);
    return status;
}

static lw_status open_on(cl_device_id id, int number, cl_command_queue queue, lw_device **device) {
    opencl_device *opencl = calloc(1, sizeof *opencl);
    if (!opencl) return lw_out_of_memory();
    opencl->id = id;
    opencl->shared_context = -1;
    const lw_status status = start(opencl, number, queue);
    if (status == LW_OK)
        *device = &opencl->base;
    else
        close_device(&opencl->base);
    return status;
}

static bool list_variant(unsigned n, int *variant) {
    return lw_nth_of(lw_load_opencl() == LW_OK ? lw_cl.device_count : 0, n, variant);
}

static bool is_gpu(int variant) { return variant >= 0 && lw_is_cl_gpu(lw_cl.devices[variant]); }

static lw_status open_device(int variant, lw_device **device) {
    LW_TRY(lw_load_opencl());
    const int count = (int)lw_cl.device_count;
    if (variant >= count) return lw_fail(LW_ERROR_UNAVAILABLE, "there is no such device among OpenCL's %d", count);
    if (variant >= 0) return open_on(lw_cl.devices[variant], variant, NULL, device);
    lw_status status = lw_fail(LW_ERROR_UNAVAILABLE, "OpenCL has no GPU");
    for (int k = 0; k < count && status == LW_ERROR_UNAVAILABLE; k++)
        if (variant == LW_BEST_DEVICE || is_gpu(k)) status = open_on(lw_cl.devices[k], k, NULL, device);
    return status;
}

static lw_status adopt(void *stream, int *variant, lw_device **device) {
    if (!stream) return lw_refuse("stream is NULL");
    LW_TRY(lw_load_opencl());
    cl_device_id id;
    cl_command_queue_properties properties;
    LW_TRY(CALL(GetCommandQueueInfo, stream, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL));
    LW_TRY(CALL(GetCommandQueueInfo, stream, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) return lw_refuse("stream: the queue must be in-order");
    /* A sub-device has no number. */
    *variant = (int)lw_cl.device_count - 1;
    while (*variant >= 0 && lw_cl.devices[*variant] != id) --*variant;
    return open_on(id, *variant, stream, device);
}

/* The fault record is mapped only after kernels that can fill it. */
static lw_status wait(lw_device *device) {
    if (!device->may_have_faulted) return CALL(Finish, device->stream);
    lw_fault *record, found = {0};
    LW_TRY(CREATE(record, EnqueueMapBuffer, device->stream, device->fault_buffer, CL_FALSE, CL_MAP_READ, 0,
                  sizeof found, 0, NULL, NULL));
    const lw_status status = CALL(Finish, device->stream);
    if (status == LW_OK) found = *record;
    LW_TRY(CALL(EnqueueUnmapMemObject, device->stream, device->fault_buffer, record, 0, NULL, NULL));
    if (!found.call) return status;
    if (!device->fault->call) *device->fault = found;
    return clear_fault_buffer(device, device->stream);
}

const lw_backend lw_opencl_backend = {
    .name = "opencl",
    .is_gpu = is_gpu,
    .variant = list_variant,
    .open = open_device,
    .adopt = adopt,
    .close = close_device,
    .wait = wait,
    .allocate = lw_cl_allocate,
    .release = lw_cl_release,
    .copy = lw_cl_copy,
    .copy_within = lw_cl_copy_within,
    .resolve = lw_cl_resolve,
    .compile = lw_cl_compile,
    .load = lw_cl_load,
    .unload = lw_cl_unload,
    .launch = lw_cl_launch,
};
