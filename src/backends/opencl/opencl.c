/* Opening and closing an OpenCL device: an in-order queue, Lanework's own or the caller's. */
#include "backends/opencl/device.h"

#include <pthread.h>
#include <stdlib.h>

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

/* Mapping waits for its queue, and the caller's may be held up. */
static lw_status make_post(opencl_device *opencl) {
    cl_command_queue idle;
    LW_TRY(CREATE(idle, CreateCommandQueue, opencl->context, opencl->id, 0));
    const lw_status status = lw_cl_pin(&opencl->base, idle, sizeof(lw_cl_post), &opencl->post);
    RELEASE(CommandQueue, idle);
    if (status == LW_OK) opencl->base.mailbox = &((lw_cl_post *)opencl->post.memory)->mailbox;
    return status;
}

static lw_status start(opencl_device *opencl, int number, cl_command_queue queue) {
    lw_device *device = &opencl->base;
    LW_TRY(lw_cl_describe(opencl));
    LW_TRY(queue ? retain_queue(opencl, queue) : make_queue(opencl, number));
    device->memory_space = (uintptr_t)opencl->context;
    device->fault = &opencl->fault;
    LW_TRY(make_post(opencl));
    return CREATE(device->fault_buffer, CreateBuffer, opencl->context, CL_MEM_COPY_HOST_PTR, sizeof(lw_fault),
                  device->fault);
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

/* The fault record is on the device, and is fetched only after kernels that can fill it. */
static lw_status wait(lw_device *device) {
    static const lw_fault none;
    opencl_device *opencl = opencl_of(device);
    lw_fault *found = &((lw_cl_post *)opencl->post.memory)->fetched;
    if (device->may_have_faulted)
        LW_TRY(CALL(EnqueueReadBuffer, device->stream, device->fault_buffer, CL_FALSE, 0, sizeof *found, found, 0, NULL,
                    NULL));
    LW_TRY(CALL(Finish, device->stream));
    if (!device->may_have_faulted || !found->call) return LW_OK;
    if (!opencl->fault.call) opencl->fault = *found;
    return CALL(EnqueueWriteBuffer, device->stream, device->fault_buffer, CL_TRUE, 0, sizeof none, &none, 0, NULL,
                NULL);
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
