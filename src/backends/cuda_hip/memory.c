/* A GPU's memory, and copies between it and the host. */
#include "backends/cuda_hip/device.h"

#include "core/tuning.h"

lw_status lw_gpu_allocate(lw_device *device, size_t size, lw_buffer *buffer) {
    const lw_status status = CALL_IN(device, allocate, buffer, size, device->stream);
    return status == LW_ERROR_MEMORY ? lw_no_room(device, size) : status;
}

/* The pool gives back what it has spare only in a wait. */
lw_status lw_gpu_allocate_unpooled(lw_device *device, size_t size, lw_buffer *buffer) {
    LW_TRY(lw_gpu_wait(device));
    const lw_status status = CALL_IN(device, allocate_unpooled, buffer, size);
    return status == LW_ERROR_MEMORY ? lw_no_room(device, size) : status;
}

/* Both vendors take unpooled memory here too. */
lw_status lw_gpu_release(lw_device *device, lw_buffer buffer) {
    return CALL_IN(device, release, buffer, device->stream);
}

lw_status lw_gpu_allocate_pinned(lw_device *device, size_t size, void **memory) {
    return CALL_IN(device, allocate_pinned, memory, size, 0);
}

lw_status lw_gpu_release_pinned(lw_device *device, void *memory) { return CALL_IN(device, release_pinned, memory); }

static bool is_mapped(lw_device *device, const void *address) {
    void *as_seen = NULL;
    return RESULT_IN(device, pointer_attribute, &as_seen, vendor_of(device)->constants->device_pointer,
                     (void *)address) == 0 &&
           as_seen == address;
}

/* Asking the driver takes as long as the rest of a call's checks, so recent answers are kept. */
bool lw_gpu_can_reach(lw_device *device, const void *start, size_t size) {
    gpu_device *gpu = gpu_of(device);
    const lw_range range = {(uintptr_t)start, (uintptr_t)start + size};
    for (const lw_range *known = gpu->reachable; known < gpu->reachable + LW_REMEMBERED_RANGES; known++)
        if (known->begin <= range.begin && range.end <= known->end) return true;
    if (!is_mapped(device, start) || !is_mapped(device, (const char *)start + size - 1)) return false;
    gpu->reachable[gpu->next_reachable++ % LW_REMEMBERED_RANGES] = range;
    return true;
}

static lw_status make_bounce_buffer(lw_device *device, lw_bounce_buffer *bounce) {
    if (!bounce->memory) LW_TRY(lw_gpu_allocate_pinned(device, LW_BOUNCE_BYTES, &bounce->memory));
    if (bounce->event) return LW_OK;
    return CALL_IN(device, create_event, &bounce->event, (unsigned)vendor_of(device)->constants->no_timing);
}

void lw_gpu_free_bounce_buffers(lw_device *device) {
    for (unsigned k = 0; k < LW_BOUNCE_BUFFERS; k++) {
        if (gpu_of(device)->bounce[k].memory) RESULT_IN(device, release_pinned, gpu_of(device)->bounce[k].memory);
        if (gpu_of(device)->bounce[k].event) RESULT_IN(device, destroy_event, gpu_of(device)->bounce[k].event);
    }
}

static lw_status queue_copy(lw_device *device, lw_copy_job copy, lw_bounce_buffer *bounce) {
    char *address = (char *)copy.place.buffer + copy.place.offset;
    LW_TRY(copy.is_upload ? CALL_IN(device, upload, address, copy.host, copy.size, device->stream)
                          : CALL_IN(device, download, copy.host, address, copy.size, device->stream));
    return bounce ? CALL_IN(device, record_event, bounce->event, device->stream) : LW_OK;
}

static lw_status wait_for_bounce_buffer(lw_device *device, lw_bounce_buffer *bounce) {
    return CALL_IN(device, wait_for_event, bounce->event);
}

lw_status lw_gpu_copy(lw_device *device, lw_copy_job copy) {
    static const lw_bounce_steps steps = {make_bounce_buffer, queue_copy, wait_for_bounce_buffer};
    if (copy.size < LW_BOUNCED_BYTES || is_mapped(device, copy.host)) return queue_copy(device, copy, NULL);
    return lw_bounce(device, &steps, gpu_of(device)->bounce, copy);
}

lw_status lw_gpu_copy_within(lw_device *device, lw_location to, lw_location from, size_t size) {
    return CALL_IN(device, copy_within, (char *)to.buffer + to.offset, (char *)from.buffer + from.offset, size,
                   device->stream);
}
