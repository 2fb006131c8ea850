/* OpenCL buffers, and copies between them and the host. */
#include "backends/opencl/device.h"

#include "core/tuning.h"
#include <inttypes.h>

static lw_status check_reach(lw_device *device, uint64_t end) {
    if (!opencl_of(device)->cuts_offsets || end <= INT32_MAX) return LW_OK;
    return lw_fail(LW_ERROR_MEMORY, "with warps of 8, %s reaches under 2 GiB of a buffer; unset LANEWORK_WARP_SIZE",
                   device->info.name);
}

lw_status lw_cl_allocate(lw_device *device, size_t size, lw_buffer *buffer) {
    const size_t limit = opencl_of(device)->max_allocation;
    if (size > limit)
        return lw_fail(LW_ERROR_MEMORY, "%s has no room for an allocation of %zu bytes; its largest is %zu",
                       device->info.name, size, limit);
    LW_TRY(check_reach(device, size));
    cl_mem made;
    lw_status status = CREATE(made, CreateBuffer, opencl_of(device)->context, CL_MEM_READ_WRITE, size, NULL);
    /* Drivers put off finding the memory until it is used. */
    if (status == LW_OK)
        status = CALL(EnqueueMigrateMemObjects, device->stream, 1, &made, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0,
                      NULL, NULL);
    if (status == LW_OK)
        *buffer = made;
    else
        RELEASE(MemObject, made);
    return status == LW_ERROR_MEMORY ? lw_no_room(device, size) : status;
}

/* A buffer lasts until the commands that use it have finished. */
lw_status lw_cl_release(lw_device *device, lw_buffer buffer) {
    (void)device;
    return CALL(ReleaseMemObject, buffer);
}

#define BUFFER_INFO(buffer, name, variable) \
    CALL(GetMemObjectInfo, buffer, name, sizeof(__typeof__(variable)), &(variable), NULL)

static lw_status check_buffer(const opencl_device *opencl, lw_location place, size_t size, lw_use use) {
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t length;
    LW_TRY(BUFFER_INFO(place.buffer, CL_MEM_CONTEXT, context));
    LW_TRY(BUFFER_INFO(place.buffer, CL_MEM_TYPE, type));
    LW_TRY(BUFFER_INFO(place.buffer, CL_MEM_FLAGS, flags));
    LW_TRY(BUFFER_INFO(place.buffer, CL_MEM_SIZE, length));
    if (context != opencl->context)
        return lw_refuse("its cl_mem is in another OpenCL context; use lw_adopt with a queue of that one");
    if (type != CL_MEM_OBJECT_BUFFER) return lw_refuse("its cl_mem is not a buffer");
    if (size && (place.offset > length || size > length - place.offset))
        return lw_refuse("%zu bytes from %" PRIu64 " do not lie within its cl_mem of %zu", size, place.offset, length);
    if (use.writes && flags & CL_MEM_READ_ONLY) return lw_refuse("its cl_mem is CL_MEM_READ_ONLY");
    if (use.reads && flags & CL_MEM_WRITE_ONLY) return lw_refuse("its cl_mem is CL_MEM_WRITE_ONLY, but must be read");
    return LW_OK;
}

/* With every sub-buffer as a part of its parent, overlaps show in the offsets. */
lw_status lw_cl_resolve(lw_device *device, lw_location *place, size_t size, lw_use use) {
    LW_TRY(check_buffer(opencl_of(device), *place, size, use));
    cl_mem parent;
    size_t origin;
    void *host;
    LW_TRY(BUFFER_INFO(place->buffer, CL_MEM_ASSOCIATED_MEMOBJECT, parent));
    LW_TRY(BUFFER_INFO(place->buffer, CL_MEM_OFFSET, origin));
    if (parent) *place = (lw_location){parent, place->offset + origin};
    LW_TRY(check_reach(device, place->offset + size));
    LW_TRY(BUFFER_INFO(place->buffer, CL_MEM_HOST_PTR, host));
    /* A device may use that memory in place, and launches are planned for buffers that start on a whole piece. */
    return (uintptr_t)host % 16 ? lw_refuse("its cl_mem uses host memory that is not aligned to 16 bytes") : LW_OK;
}

/* NVIDIA's driver moves a CL_MEM_ALLOC_HOST_PTR buffer to the device. Khronos' headers lack its extension. */
lw_status lw_cl_allocate_on_host(lw_device *device, size_t size, lw_buffer *buffer) {
    enum { MEM_LOCATION_HOST_NV = 1 };
    const opencl_device *opencl = opencl_of(device);
    if (!opencl->places_buffers)
        return CREATE(*buffer, CreateBuffer, opencl->context, CL_MEM_ALLOC_HOST_PTR, size, NULL);
    cl_mem (*create)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);
    *(void **)&create = lw_cl.GetExtensionFunctionAddressForPlatform(
        DEVICE_INFO(opencl->id, cl_platform_id, CL_DEVICE_PLATFORM), "clCreateBufferNV");
    cl_int result = CL_INVALID_OPERATION;
    *buffer = create ? create(opencl->context, CL_MEM_READ_WRITE, MEM_LOCATION_HOST_NV, size, NULL, &result) : NULL;
    return lw_cl_status(result, "clCreateBufferNV");
}

/* Drivers pin the memory of such a buffer, and know it again when a copy names it. */
lw_status lw_cl_pin(lw_device *device, cl_command_queue queue, size_t size, lw_bounce_buffer *pinned) {
    if (!pinned->handle)
        LW_TRY(CREATE(pinned->handle, CreateBuffer, opencl_of(device)->context, CL_MEM_ALLOC_HOST_PTR, size, NULL));
    if (pinned->memory) return LW_OK;
    return CREATE(pinned->memory, EnqueueMapBuffer, queue, pinned->handle, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size,
                  0, NULL, NULL);
}

static lw_status make_bounce_buffer(lw_device *device, lw_bounce_buffer *bounce) {
    return lw_cl_pin(device, device->stream, LW_BOUNCE_BYTES, bounce);
}

static void unpin(lw_device *device, const lw_bounce_buffer *pinned) {
    if (pinned->memory) lw_cl.EnqueueUnmapMemObject(device->stream, pinned->handle, pinned->memory, 0, NULL, NULL);
    RELEASE(Event, pinned->event);
    RELEASE(MemObject, pinned->handle);
}

void lw_cl_unpin_all(lw_device *device) {
    if (lw_has_forked(&lw_cl.state)) return;
    for (unsigned k = 0; k < LW_BOUNCE_BUFFERS; k++) unpin(device, &opencl_of(device)->bounce[k]);
    unpin(device, &opencl_of(device)->mailbox);
}

static lw_status queue_copy(lw_device *device, lw_copy_job copy, lw_bounce_buffer *bounce) {
    cl_event done = NULL, *event = bounce ? &done : NULL;
    const lw_location place = copy.place;
    LW_TRY(copy.is_upload ? CALL(EnqueueWriteBuffer, device->stream, place.buffer, CL_FALSE, place.offset, copy.size,
                                 copy.host, 0, NULL, event)
                          : CALL(EnqueueReadBuffer, device->stream, place.buffer, CL_FALSE, place.offset, copy.size,
                                 copy.host, 0, NULL, event));
    if (!bounce) return LW_OK;
    RELEASE(Event, bounce->event);
    bounce->event = done;
    return CALL(Flush, device->stream);
}

static lw_status wait_for_bounce_buffer(lw_device *device, lw_bounce_buffer *bounce) {
    (void)device;
    cl_event event = bounce->event;
    return event ? CALL(WaitForEvents, 1, &event) : LW_OK;
}

lw_status lw_cl_copy(lw_device *device, lw_copy_job copy) {
    static const lw_bounce_steps steps = {make_bounce_buffer, queue_copy, wait_for_bounce_buffer};
    if (copy.size < LW_BOUNCED_BYTES || !opencl_of(device)->is_discrete) return queue_copy(device, copy, NULL);
    return lw_bounce(device, &steps, opencl_of(device)->bounce, copy);
}

lw_status lw_cl_copy_within(lw_device *device, lw_location to, lw_location from, size_t size) {
    return CALL(EnqueueCopyBuffer, device->stream, from.buffer, to.buffer, from.offset, to.offset, size, 0, NULL, NULL);
}
