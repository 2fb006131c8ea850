#include "core/places.h"

#include "core/tuning.h"

/* Staged memory keeps its place within this many bytes, so every alias stays aligned for its own type. */
enum { ALIGNMENT = 256 };

/* Each access to a letter crosses the bus, and atomics need not work there. */
static lw_host_span own_span(const lw_call *call, const lw_region *region) {
    const bool is_uploaded = region->access & LW_READ || (region->access & LW_SPARSE && !lw_is_counted(region));
    const bool is_streamed = call->is_one_pass && !(region->access & (LW_RANDOM | LW_UNCHECKED | LW_SNAPSHOT));
    const bool is_result = !is_uploaded && region->size <= LW_DIRECT_RESULT_BYTES;
    return (lw_host_span){.begin = region->address,
                          .end = region->address + region->size,
                          .is_uploaded = is_uploaded,
                          .is_direct = call->ctx->device->reaches_mailbox && (is_streamed || is_result)};
}

static unsigned merge_spans(const lw_call *call, lw_host_span *spans) {
    unsigned count = 0;
    for (const lw_region *region = call->regions; region < call->regions + call->region_count; region++) {
        if (!lw_is_staged(call, region) || !region->size) continue;
        lw_host_span merged = own_span(call, region);
        for (unsigned k = 0; k < count;) {
            if (spans[k].begin >= merged.end || merged.begin >= spans[k].end) {
                k++;
                continue;
            }
            if (spans[k].begin < merged.begin) merged.begin = spans[k].begin;
            if (spans[k].end > merged.end) merged.end = spans[k].end;
            merged.is_uploaded |= spans[k].is_uploaded;
            merged.is_direct &= spans[k].is_direct;
            spans[k] = spans[--count];
        }
        spans[count++] = merged;
    }
    return count;
}

/* The total saturates, and then fails to allocate. */
static size_t reserve(size_t *total, size_t size, uintptr_t like) {
    const size_t offset = (*total + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT + like % ALIGNMENT;
    *total = offset < INT64_MAX && size < INT64_MAX - offset ? offset + size : INT64_MAX;
    return offset;
}

static char *find_letter(lw_mailbox *mailbox, size_t *used, const lw_host_span *span) {
    size_t total = *used;
    const size_t size = span->end - span->begin, offset = reserve(&total, size, span->begin);
    if (!mailbox || size >= LW_BOUNCED_BYTES || total > sizeof mailbox->bytes) return NULL;
    *used = total;
    return mailbox->bytes + offset;
}

void lw_find_places(const lw_call *call, lw_places *places) {
    size_t total = 0, mailed = 0;
    places->span_count = merge_spans(call, places->spans);
    for (lw_host_span *span = places->spans; span < places->spans + places->span_count; span++) {
        span->letter = find_letter(call->ctx->device->mailbox, &mailed, span);
        span->is_direct &= span->letter != NULL;
        if (!span->is_direct) span->offset = reserve(&total, span->end - span->begin, span->begin);
    }
    for (const lw_region *region = call->regions; region < call->regions + call->region_count; region++)
        if (!region->node.shape || region->access & LW_SNAPSHOT)
            places->offsets[region - call->regions] = reserve(&total, region->size, 0);
    places->scratch_size = total;
}

const lw_host_span *lw_span_of(const lw_call *call, const lw_places *places, const lw_region *region) {
    if (!lw_is_staged(call, region) || !region->size) return NULL;
    for (const lw_host_span *span = places->spans; span < places->spans + places->span_count; span++)
        if (span->begin <= region->address && region->address < span->end) return span;
    return NULL;
}
