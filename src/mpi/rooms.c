#include "mpi/rooms.h"

#include <inttypes.h>

/* Never 0, so that a room has an address. */
static lw_status bytes_for(lw_type type, uint64_t count, uint64_t *bytes) {
    if (__builtin_mul_overflow(count, lw_size_of(type), bytes) || *bytes > INT64_MAX)
        return lw_fail(LW_ERROR_MEMORY, "%" PRIu64 " items do not fit in memory", count);
    *bytes += !*bytes;
    return LW_OK;
}

lw_status lw_device_room(lw_group *group, lw_room room, lw_type type, uint64_t count, lw_array *array) {
    lw_array *kept = &group->device_rooms[room];
    uint64_t bytes;
    LW_TRY(bytes_for(type, count, &bytes));
    if (bytes > lw_count(*kept)) {
        LW_TRY(lw_free(group->ctx, *kept));
        LW_TRY(lw_alloc_unpooled(group->ctx, LW_U8, bytes, kept));
    }
    uint64_t offset;
    void *buffer = lw_cl_mem(*kept, &offset);
    *array = buffer ? lw_wrap_cl_mem(type, buffer, offset, count) : lw_wrap(type, lw_data(*kept), count);
    return LW_OK;
}

lw_status lw_host_room(lw_group *group, lw_room room, lw_type type, uint64_t count, lw_array *array) {
    lw_array *kept = &group->host_rooms[room];
    uint64_t bytes;
    LW_TRY(bytes_for(type, count, &bytes));
    if (bytes > lw_count(*kept)) {
        void *memory;
        LW_TRY(lw_free_pinned(group->ctx, lw_data(*kept)));
        *kept = (lw_array){0};
        LW_TRY(lw_alloc_pinned(group->ctx, bytes, &memory));
        *kept = lw_host(LW_U8, memory, bytes);
    }
    *array = lw_host(type, lw_data(*kept), count);
    return LW_OK;
}

lw_status lw_free_rooms(lw_group *group) {
    lw_status status = LW_OK;
    for (lw_room room = 0; room < LW_ROOMS; room++) {
        const lw_status unpinned = lw_free_pinned(group->ctx, lw_data(group->host_rooms[room]));
        const lw_status freed = lw_free(group->ctx, group->device_rooms[room]);
        if (status == LW_OK) status = unpinned == LW_OK ? freed : unpinned;
    }
    return status;
}

lw_status lw_make_permutable(lw_group *group, lw_array *array, lw_array indices) {
    const lw_array view = *array;
    if (lw_type_of(lw_permute(view, indices))) return LW_OK;
    LW_TRY(lw_device_room(group, LW_SPARE_KEYS_ROOM, lw_type_of(view), lw_count(view), array));
    return lw_copy(group->ctx, view, *array);
}
