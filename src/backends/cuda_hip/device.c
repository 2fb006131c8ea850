/* Opening and closing a GPU: a stream, Lanework's own or the caller's, in its primary context, which is current only
 * during a call. */
#include "backends/cuda_hip/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    lw_gpu_stream stream;
    lw_gpu_context context; /* NULL for the primary one */
} given_stream;

static lw_status count_gpus(lw_vendor *vendor, int *count) {
    LW_TRY(lw_start_driver(&vendor->state, vendor->start));
    return CALL(vendor, device_count, count);
}

bool lw_list_gpu(lw_vendor *vendor, unsigned n, int *variant) {
    int count;
    return lw_nth_of(count_gpus(vendor, &count) == LW_OK ? (unsigned)count : 0, n, variant);
}

bool lw_is_vendors_gpu(int variant) { return variant >= 0; }

void lw_gpu_close(lw_device *device) {
    gpu_device *gpu = gpu_of(device);
    if (gpu->owns_stream) {
        RESULT_IN(device, wait_for_stream, device->stream);
        RESULT_IN(device, destroy_stream, device->stream);
    }
    lw_gpu_free_bounce_buffers(device);
    if (device->fault_buffer) RESULT_IN(device, release_pinned, device->fault_buffer);
    if (gpu->context && !lw_has_forked(&gpu->vendor->state)) gpu->vendor->call.release_context(gpu->handle);
    free(device);
}

/* All that follows from the target, the warp size and a block's limits. */
static lw_status complete(gpu_device *gpu) {
    lw_device *device = &gpu->base;
    device->keeps_blocks_running = true;
    device->max_row_threads = gpu->vendor->max_row_threads;
    device->multiprocessor_shared_bytes = device->info.max_shared_bytes + gpu->vendor->reserved_shared_bytes;
    memcpy(gpu->plain_target, gpu->target, strcspn(gpu->target, ":"));
    device->targets[0] = gpu->plain_target;
    return lw_gpu_find_compiler(device);
}

static lw_status describe(gpu_device *gpu) {
    lw_device *device = &gpu->base;
    const lw_vendor *vendor = gpu->vendor;
    const lw_gpu_constants *constants = vendor->constants;
    device->info = (lw_device_info){LW_EVERY_FEATURE, .is_gpu = true};
    const struct {
        lw_device_attribute attribute;
        uint32_t *value;
    } queries[] = {{constants->max_threads, &device->info.max_block_threads},
                   {constants->max_shared, &device->info.max_shared_bytes},
                   {constants->max_block_x, &device->max_block.x},
                   {constants->max_block_y, &device->max_block.y},
                   {constants->max_block_z, &device->max_block.z},
                   {constants->warp_size, &device->info.warp_size},
                   {constants->multiprocessors, &device->info.multiprocessors}};
    for (size_t k = 0; k < sizeof queries / sizeof *queries; k++)
        LW_TRY(CALL(vendor, device_attribute, (int *)queries[k].value, queries[k].attribute, gpu->handle));

    char name[128];
    size_t memory;
    LW_TRY(CALL(vendor, device_name, name, sizeof name, gpu->handle));
    LW_TRY(CALL(vendor, device_memory, &memory, gpu->handle));
    LW_TRY(vendor->name_target(gpu->handle, gpu->target));
    const lw_status status = complete(gpu);
    if (!lw_named_bundle()) LW_TRY(status);
    char compiler[32] = "no compiler";
    if (gpu->has_compiler)
        snprintf(compiler, sizeof compiler, "%s %d.%d", gpu->rtc.name, gpu->rtc.major, gpu->rtc.minor);
    snprintf(device->info.description, sizeof device->info.description, "%s, %zu MiB, %s, %s", name, memory >> 20,
             gpu->target, compiler);
    return LW_OK;
}

static lw_status make_stream(gpu_device *gpu) {
    /* It keeps order with the default stream, where the caller's own work most likely is. */
    LW_TRY(CALL_IN(&gpu->base, create_stream, &gpu->base.stream, 0));
    gpu->owns_stream = true;
    return LW_OK;
}

static lw_status borrow_stream(gpu_device *gpu, const given_stream *given) {
    if (given->context && given->context != gpu->context)
        return lw_refuse("stream: it is not in its GPU's primary context");
    gpu->base.stream = given->stream;
    return lw_gpu_is_capturing(&gpu->base) ? lw_refuse_capture("allocate; adopt the stream before") : LW_OK;
}

static lw_status start(gpu_device *gpu, int ordinal, const given_stream *given) {
    lw_device *device = &gpu->base;
    device->memory_space = (uintptr_t)ordinal;
    LW_TRY(CALL(gpu->vendor, device, &gpu->handle, ordinal));
    LW_TRY(describe(gpu));
    LW_TRY(CALL(gpu->vendor, retain_context, &gpu->context, gpu->handle));
    LW_TRY(given ? borrow_stream(gpu, given) : make_stream(gpu));
    /* Kernels write a fault straight to the host, so that waiting needs no copy. */
    struct {
        lw_fault fault;
        _Alignas(LW_GPU_LINE_BYTES) lw_mailbox mailbox;
    } * pinned;
    LW_TRY(CALL_IN(device, allocate_pinned, &device->fault_buffer, sizeof *pinned,
                   (unsigned)gpu->vendor->constants->mapped));
    pinned = device->fault_buffer;
    pinned->fault.call = NULL;
    device->fault = &pinned->fault;
    device->mailbox = &pinned->mailbox;
    device->reaches_mailbox = true;
    return LW_OK;
}

static lw_status hand_over(gpu_device *gpu, lw_status status, lw_device **device) {
    if (status == LW_OK)
        *device = &gpu->base;
    else
        lw_gpu_close(&gpu->base);
    return status;
}

static lw_status open_on(lw_vendor *vendor, int ordinal, const given_stream *given, lw_device **device) {
    int count;
    LW_TRY(count_gpus(vendor, &count));
    if (ordinal >= count) return lw_fail(LW_ERROR_UNAVAILABLE, "there is no such GPU among the driver's %d", count);
    gpu_device *gpu = calloc(1, sizeof *gpu);
    if (!gpu) return lw_out_of_memory();
    gpu->vendor = vendor;
    return hand_over(gpu, start(gpu, ordinal, given), device);
}

lw_status lw_imagine_gpu(const lw_vendor *vendor, const char *target, uint32_t warp_size, uint32_t shared_bytes,
                         lw_device **device) {
    enum { THREADS = 1024 };
    gpu_device *gpu = calloc(1, sizeof *gpu);
    if (!gpu) return lw_out_of_memory();
    gpu->vendor = vendor;
    gpu->base.info = (lw_device_info){LW_EVERY_FEATURE, .is_gpu = true, .warp_size = warp_size,
                                      .max_block_threads = THREADS, .max_shared_bytes = shared_bytes};
    gpu->base.max_block = (lw_dim3){THREADS, THREADS, THREADS};
    snprintf(gpu->target, sizeof gpu->target, "%s", target);
    return hand_over(gpu, complete(gpu), device);
}

lw_status lw_open_gpu(lw_vendor *vendor, int variant, lw_device **device) {
    /* NVIDIA's driver numbers the fastest GPU 0, and HIP's default is 0 too. */
    return open_on(vendor, variant < 0 ? 0 : variant, NULL, device);
}

lw_status lw_adopt_gpu(lw_vendor *vendor, void *stream, int *variant, lw_device **device) {
    given_stream given = {stream, NULL};
    int count;
    LW_TRY(count_gpus(vendor, &count));
    if (*variant < 0 || !lw_is_default_stream(stream)) LW_TRY(vendor->locate_stream(stream, variant, &given.context));
    return open_on(vendor, *variant, &given, device);
}

bool lw_gpu_is_capturing(lw_device *device) {
    lw_capture_state state;
    return RESULT_IN(device, capture_state, device->stream, &state) == 0 &&
           state != vendor_of(device)->constants->not_capturing;
}

lw_status lw_gpu_wait(lw_device *device) { return CALL_IN(device, wait_for_stream, device->stream); }
