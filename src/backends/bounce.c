#include "backends/bounce.h"

#include "backends/threads.h"
#include "core/tuning.h"

/* The copy of one chunk between the device and its bounce buffer. */
static lw_status queue_chunk(lw_device *device, const lw_bounce_steps *steps, lw_bounce_buffer *bounce,
                             lw_copy_job copy, lw_range chunk) {
    copy.place.offset += chunk.begin;
    copy.host = bounce->memory;
    copy.size = chunk.end - chunk.begin;
    return steps->queue(device, copy, bounce);
}

lw_status lw_bounce(lw_device *device, const lw_bounce_steps *steps, lw_bounce_buffer *buffers, lw_copy_job copy) {
    for (unsigned k = 0; k < LW_BOUNCE_BUFFERS; k++) {
        const lw_status made = steps->make(device, &buffers[k]);
        /* The buffers only save time. */
        if (made != LW_OK) return made == LW_ERROR_MEMORY ? steps->queue(device, copy, NULL) : made;
    }
    const lw_decomposition chunks = lw_decompose_blocked(copy.size, LW_BOUNCE_BYTES);
    if (!copy.is_upload) LW_TRY(queue_chunk(device, steps, buffers, copy, lw_part(chunks, 0)));
    for (uint64_t k = 0; k < chunks.parts; k++) {
        const lw_range chunk = lw_part(chunks, k);
        lw_bounce_buffer *bounce = &buffers[k % LW_BOUNCE_BUFFERS], *next = &buffers[(k + 1) % LW_BOUNCE_BUFFERS];
        char *host = (char *)copy.host + chunk.begin;
        if (!copy.is_upload && k + 1 < chunks.parts)
            LW_TRY(queue_chunk(device, steps, next, copy, lw_part(chunks, k + 1)));
        LW_TRY(steps->wait(device, bounce));
        lw_parallel_copy(copy.is_upload ? bounce->memory : host, copy.is_upload ? host : bounce->memory,
                         chunk.end - chunk.begin);
        if (copy.is_upload) LW_TRY(queue_chunk(device, steps, bounce, copy, chunk));
    }
    return LW_OK;
}
