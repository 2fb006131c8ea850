#include "core/stream.h"

#include <string.h>

static size_t room_for(size_t size) {
    size_t room = 1024;
    while (room <= size) room *= 4;
    return room;
}

static ssize_t append(void *cookie, const char *added, size_t count) {
    lw_bytes *bytes = cookie;
    const size_t size = bytes->size + count;
    char *data = bytes->data;
    if (!data || room_for(size) > room_for(bytes->size)) data = realloc(data, room_for(size));
    if (!data) return 0;
    memcpy(data + bytes->size, added, count);
    data[size] = 0;
    *bytes = (lw_bytes){data, size};
    return (ssize_t)count;
}

FILE *lw_open_stream(lw_bytes *bytes) {
    *bytes = (lw_bytes){0};
    return fopencookie(bytes, "w", (cookie_io_functions_t){.write = append});
}

lw_status lw_close_stream(FILE *stream) {
    const bool has_lost = ferror(stream);
    return fclose(stream) || has_lost ? lw_out_of_memory() : LW_OK;
}
