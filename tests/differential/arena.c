#include "arena.h"

enum { GUARD_BYTES = 512 };

/* Four stretches of `room` bytes: the device's model, the host's, the device's download, and the host's block. */
static char *memory;
static size_t room, used[2];
static lw_array device_block;

void open_arena(void) {
    room = device()->is_gpu || runs_on("cpu") ? 1 << 30 : 1 << 26;
    memory = reserve(4 * room);
    OK(lw_alloc(ctx, LW_U8, room, &device_block));
}

void clear_arena(void) { used[0] = used[1] = 0; }

bool is_on_host(const char *model) { return model >= memory + room; }
const char *actual(const char *model) { return model + 2 * room; }

void cover_bytes(const char *start, size_t size) {
    const bool side = is_on_host(start);
    char *block = memory + side * room;
    const size_t end = (size_t)(start - block) + size + GUARD_BYTES;
    assert_true(end < room);
    for (; used[side] < end; used[side] += sizeof(uint64_t)) {
        const uint64_t bits = case_bits();
        memcpy(block + used[side], &bits, sizeof bits);
    }
}

char *take_bytes(bool on_host, size_t size, size_t alignment) {
    const size_t boundary = (used[on_host] / 256 + 1) * 256;
    char *start = memory + on_host * room + boundary + (case_one_in(3) ? 0 : alignment * case_below(256 / alignment));
    cover_bytes(start, size);
    return start;
}

lw_array array_at(const char *model, lw_type type, size_t count, bool is_read_only) {
    const size_t offset = (size_t)(model - memory);
    if (is_on_host(model)) return lw_host_memory(type, memory + 2 * room + offset, count, is_read_only);
    if (type == LW_U8) return lw_slice(device_block, offset, count);
    if (runs_on("opencl")) return lw_wrap_cl_mem(type, lw_cl_mem(device_block, NULL), offset, count);
    return lw_wrap(type, (char *)lw_data(device_block) + offset, count);
}

void upload(void) {
    memcpy(memory + 3 * room, memory + room, used[1]);
    OK(lw_copy(ctx, lw_host(LW_U8, memory, used[0]), lw_slice(device_block, 0, used[0])));
}

lw_status download(void) {
    return lw_copy(ctx, lw_slice(device_block, 0, used[0]), lw_host(LW_U8, memory + 2 * room, used[0]));
}

const char *first_difference(void) {
    for (size_t side = 0; side < 2; side++) {
        const char *model = memory + side * room;
        if (memcmp(model, actual(model), used[side]) == 0) continue;
        while (*model == *actual(model)) model++;
        return model;
    }
    return NULL;
}
