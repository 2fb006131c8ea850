/* An NVIDIA GPU's memory, and copies between it and the host. */
#include "backends/cuda/device.h"

#include "backends/threads.h"
#include "core/tuning.h"

lw_status lw_cuda_allocate(lw_device *device, size_t size, lw_buffer *buffer) {
    const lw_status status = CALL_IN(device, allocate, buffer, size, device->stream);
    return status == LW_ERROR_MEMORY ? lw_fail(status, "%s has no room for %zu more bytes", device->info.name, size)
                                     : status;
}

lw_status lw_cuda_release(lw_device *device, lw_buffer buffer) {
    return CALL_IN(device, release, buffer, device->stream);
}

static bool is_mapped(lw_device *device, const void *address) {
    void *as_seen = NULL;
    return RESULT_IN(device, pointer_attribute, &as_seen, LW_CU_DEVICE_POINTER, address) == 0 && as_seen == address;
}

/* Asking the driver takes as long as the rest of a call's checks, so recent answers are kept. */
bool lw_cuda_can_reach(lw_device *device, const void *start, size_t size) {
    cuda_device *cuda = cuda_of(device);
    const lw_range range = {(uintptr_t)start, (uintptr_t)start + size};
    for (const lw_range *known = cuda->reachable; known < cuda->reachable + LW_REMEMBERED_RANGES; known++)
        if (known->begin <= range.begin && range.end <= known->end) return true;
    if (!is_mapped(device, start) || !is_mapped(device, (const char *)start + size - 1)) return false;
    cuda->reachable[cuda->next_reachable++ % LW_REMEMBERED_RANGES] = range;
    return true;
}

/* The driver copies pageable memory on one thread. Large copies go faster in chunks through pinned buffers, which all
 * cores fill or empty while the GPU moves the other. */
static bool is_bounced(lw_device *device, const void *host, size_t size) {
    return size >= LW_BOUNCED_BYTES && !is_mapped(device, host);
}

static lw_status make_bounce_buffers(lw_device *device) {
    for (unsigned k = 0; k < LW_BOUNCE_BUFFERS; k++) {
        void **memory = &cuda_of(device)->bounce[k].memory, **event = &cuda_of(device)->bounce[k].event;
        if (!*memory) LW_TRY(CALL_IN(device, allocate_pinned, memory, LW_BOUNCE_BYTES, 0));
        if (!*event) LW_TRY(CALL_IN(device, create_event, event, LW_CU_NO_TIMING));
    }
    return LW_OK;
}

void lw_cuda_free_bounce_buffers(lw_device *device) {
    for (unsigned k = 0; k < LW_BOUNCE_BUFFERS; k++) {
        if (cuda_of(device)->bounce[k].memory) RESULT_IN(device, release_pinned, cuda_of(device)->bounce[k].memory);
        if (cuda_of(device)->bounce[k].event) RESULT_IN(device, destroy_event, cuda_of(device)->bounce[k].event);
    }
}

#define BOUNCE(chunk) (cuda_of(device)->bounce[(chunk) % LW_BOUNCE_BUFFERS])

static lw_status queue_chunk(lw_device *device, uint64_t chunk, void *to, const void *from, size_t size) {
    LW_TRY(CALL_IN(device, copy, to, from, size, device->stream));
    return CALL_IN(device, record_event, BOUNCE(chunk).event, device->stream);
}

lw_status lw_cuda_upload(lw_device *device, lw_buffer to, size_t offset, const void *from, size_t size) {
    char *target = (char *)to + offset;
    if (!is_bounced(device, from, size)) return CALL_IN(device, copy, target, from, size, device->stream);
    LW_TRY(make_bounce_buffers(device));
    const lw_decomposition chunks = lw_decompose_blocked(size, LW_BOUNCE_BYTES);
    for (uint64_t k = 0; k < chunks.parts; k++) {
        const lw_range part = lw_part(chunks, k);
        LW_TRY(CALL_IN(device, wait_for_event, BOUNCE(k).event));
        lw_parallel_copy(BOUNCE(k).memory, (const char *)from + part.begin, part.end - part.begin);
        LW_TRY(queue_chunk(device, k, target + part.begin, BOUNCE(k).memory, part.end - part.begin));
    }
    return LW_OK;
}

lw_status lw_cuda_download(lw_device *device, lw_buffer from, size_t offset, void *to, size_t size) {
    const char *source = (const char *)from + offset;
    if (!is_bounced(device, to, size)) return CALL_IN(device, copy, to, source, size, device->stream);
    LW_TRY(make_bounce_buffers(device));
    const lw_decomposition chunks = lw_decompose_blocked(size, LW_BOUNCE_BYTES);
    for (uint64_t k = 0; k <= chunks.parts; k++) {
        const lw_range next = lw_part(chunks, k), arrived = lw_part(chunks, k - 1);
        if (k < chunks.parts)
            LW_TRY(queue_chunk(device, k, BOUNCE(k).memory, source + next.begin, next.end - next.begin));
        if (k == 0) continue;
        LW_TRY(CALL_IN(device, wait_for_event, BOUNCE(k - 1).event));
        lw_parallel_copy((char *)to + arrived.begin, BOUNCE(k - 1).memory, arrived.end - arrived.begin);
    }
    return LW_OK;
}
