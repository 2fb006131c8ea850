#include "core/staging.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/numbers.h"
#include "core/tuning.h"
#include "record/record.h"
#include <stdlib.h>
#include <string.h>

/* Staged memory keeps its place within this many bytes, so every alias stays aligned for its own type. */
enum { ALIGNMENT = 256 };

/* Stops a dry run's call as a failure would. lw_stage_out turns it into success. */
static const lw_status skipped = (lw_status)(LW_ERROR_DEVICE + 1);

static bool is_staged(const lw_call *call, const lw_region *region) {
    return region->node.shape && lw_is_host_memory(region->node.shape) && !call->ctx->device->uses_host_memory;
}

static bool needs_upload(const lw_region *region) { return region->access & (LW_READ | LW_SPARSE); }

/* Where a small output is written in place of scratch, or NULL. */
static char *letter_of(const lw_call *call, const lw_region *region) {
    lw_mailbox *mailbox = call->ctx->device->mailbox;
    const ptrdiff_t number = region - call->regions;
    const bool fits = mailbox && number < LW_LETTERS && region->size && region->size <= LW_LETTER_BYTES;
    return fits && is_staged(call, region) && !needs_upload(region) ? mailbox->letters[number] : NULL;
}

/* Host regions that overlap share one span, so that they alias on the device as they do on the host. */
typedef struct {
    uintptr_t begin, end;
    size_t offset;
    bool is_uploaded;
} span;

static unsigned merge_spans(const lw_call *call, span *spans) {
    unsigned count = 0;
    for (const lw_region *region = call->regions; region < call->regions + call->region_count; region++) {
        if (!is_staged(call, region) || !region->size || letter_of(call, region)) continue;
        span merged = {region->address, region->address + region->size, 0, needs_upload(region)};
        for (unsigned k = 0; k < count;) {
            if (spans[k].begin >= merged.end || merged.begin >= spans[k].end) {
                k++;
                continue;
            }
            if (spans[k].begin < merged.begin) merged.begin = spans[k].begin;
            if (spans[k].end > merged.end) merged.end = spans[k].end;
            merged.is_uploaded |= spans[k].is_uploaded;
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

static lw_status copy(const lw_call *call, lw_copy_job job) {
    return call->ctx->device->backend->copy(call->ctx->device, job);
}

static lw_location place_of(const lw_call *call, const lw_region *region, uint64_t byte) {
    return (lw_location){(lw_buffer)call->words[region->node.word], call->words[region->node.word + 1] + byte};
}

static lw_status take_snapshot(lw_call *call, const lw_region *region, size_t offset) {
    lw_device *device = call->ctx->device;
    const lw_location original = place_of(call, region, 0), snapshot = {call->ctx->scratch, offset};
    call->words[region->node.word] = (uintptr_t)snapshot.buffer;
    call->words[region->node.word + 1] = snapshot.offset;
    return device->backend->copy_within(device, snapshot, original, region->size);
}

/* Places the spans, and the regions that are scratch or snapshots. Returns the size of it all. */
static size_t lay_out(const lw_call *call, span *spans, unsigned span_count, size_t *offsets) {
    size_t total = 0;
    for (span *s = spans; s < spans + span_count; s++) s->offset = reserve(&total, s->end - s->begin, s->begin);
    for (const lw_region *region = call->regions; region < call->regions + call->region_count; region++)
        if (!region->node.shape || region->access & LW_SNAPSHOT)
            offsets[region - call->regions] = reserve(&total, region->size, 0);
    return total;
}

size_t lw_scratch_needed(const lw_call *call) {
    span spans[LW_MAX_REGIONS];
    size_t offsets[LW_MAX_REGIONS];
    return lay_out(call, spans, merge_spans(call, spans), offsets);
}

static lw_status start(lw_call *call) {
    if (!call->ctx->is_dry) LW_TRY(lw_log_start(call));
    if (call->ctx->record) LW_TRY(lw_record_call(call));
    return call->touches_host ? lw_forbid_capture(call->ctx->device, "touch host memory") : LW_OK;
}

lw_status lw_stage_in(lw_call *call) {
    lw_context *ctx = call->ctx;
    span spans[LW_MAX_REGIONS];
    size_t offsets[LW_MAX_REGIONS];
    const unsigned span_count = merge_spans(call, spans);
    LW_TRY(start(call));
    LW_TRY(lw_reserve_scratch(ctx, lay_out(call, spans, span_count, offsets)));
    if (ctx->is_dry) return skipped;

    const lw_region *end = call->regions + call->region_count;
    for (const lw_region *region = call->regions; region < end; region++) {
        uint64_t *words = call->words + region->node.word;
        if (!region->node.shape || is_staged(call, region)) words[0] = (uintptr_t)ctx->scratch;
        if (!region->node.shape) words[1] = offsets[region - call->regions];
        if (!is_staged(call, region)) continue;
        char *letter = letter_of(call, region);
        if (letter) words[0] = (uintptr_t)letter;
        words[1] = 0;
        for (const span *s = spans; s < spans + span_count && !letter; s++)
            if (s->begin <= region->address && region->address < s->end)
                words[1] = s->offset + (region->address - s->begin);
    }
    for (const span *s = spans; s < spans + span_count; s++)
        if (s->is_uploaded)
            LW_TRY(copy(call, (lw_copy_job){{ctx->scratch, s->offset}, (void *)s->begin, s->end - s->begin, true}));
    for (const lw_region *region = call->regions; region < end; region++)
        if (region->access & LW_SNAPSHOT) LW_TRY(take_snapshot(call, region, offsets[region - call->regions]));
    call->may_have_written = true;
    return LW_OK;
}

static lw_status download(const lw_call *call, const lw_region *from, lw_range bytes, void *to) {
    return copy(call, (lw_copy_job){place_of(call, from, bytes.begin), to, bytes.end - bytes.begin, false});
}

/* The user's code may only have read an array, which may be a string literal or a read-only mapping. So this compares
 * chunks up to the first that has changed, and brings that one back. *first is where it stopped. */
static lw_status find_change(const lw_call *call, const lw_region *region, uint64_t *first) {
    /* The kernel has run, so it is too late to fail for lack of memory. */
    char spare[4096];
    void *room = malloc(lw_smaller(region->size, LW_BOUNCE_BYTES)), *fetched = room ? room : spare;
    const lw_decomposition chunks = lw_decompose_blocked(region->size, room ? LW_BOUNCE_BYTES : sizeof spare);
    lw_status status = LW_OK;
    for (uint64_t k = 0; k < chunks.parts; k++) {
        const lw_range part = lw_part(chunks, k);
        status = download(call, region, part, fetched);
        if (status == LW_OK) status = call->ctx->device->backend->wait(call->ctx->device);
        if (status != LW_OK) break;
        void *host = (char *)region->address + part.begin;
        *first = part.end;
        if (memcmp(host, fetched, part.end - part.begin) == 0) continue;
        memcpy(host, fetched, part.end - part.begin);
        break;
    }
    free(room);
    return status;
}

static lw_status bring_back(const lw_call *call, const lw_region *region) {
    lw_range rest = {0, region->size};
    if (region->access & LW_UNCHECKED) LW_TRY(find_change(call, region, &rest.begin));
    return rest.begin < rest.end ? download(call, region, rest, (char *)region->address + rest.begin) : LW_OK;
}

static lw_status wait_for_host_memory(lw_call *call, lw_status status) {
    if (!call->touches_host) return status;
    if (status == LW_OK)
        return lw_drain(call->ctx, (const char *)call->words[LW_CALL_NAME_WORD],
                        call->follows_suspect ? " in this call or an earlier one" : "");
    /* The caller may free its memory as soon as this returns. */
    if (!lw_is_capturing(call->ctx->device)) call->ctx->device->backend->wait(call->ctx->device);
    return status;
}

static lw_status bring_all_back(lw_call *call, lw_status status) {
    const lw_region *end = call->regions + call->region_count;
    for (const lw_region *region = call->regions; region < end && status == LW_OK; region++)
        if (is_staged(call, region) && region->access & LW_WRITE && region->size && !letter_of(call, region))
            status = bring_back(call, region);
    const bool has_run = status == LW_OK;
    status = wait_for_host_memory(call, status);
    /* A fault may be an earlier call's, and then this one's results are sound. */
    if (!has_run || (status != LW_OK && status != LW_ERROR_FAULT)) return status;
    for (const lw_region *region = call->regions; region < end; region++)
        if (letter_of(call, region)) memcpy((void *)region->address, letter_of(call, region), region->size);
    return status;
}

/* LW_ERROR_MEMORY promises untouched outputs, but a driver can also run out in mid-call. */
static lw_status finish(const lw_call *call, lw_status status) {
    return lw_log_end(call, status == LW_ERROR_MEMORY && call->may_have_written ? LW_ERROR_DEVICE : status);
}

lw_status lw_stage_out(lw_call *call, lw_status status) {
    if (call->ctx->is_dry) return status == skipped ? LW_OK : status;
    call->ctx->device->may_have_faulted |= call->can_fault;
    return finish(call, bring_all_back(call, status));
}

bool lw_is_transfer(const lw_call *call) {
    return call->region_count == 2 && call->regions[0].size &&
           is_staged(call, &call->regions[0]) != is_staged(call, &call->regions[1]);
}

lw_status lw_transfer(lw_call *call) {
    const bool is_upload = is_staged(call, &call->regions[0]);
    const lw_region *host = &call->regions[!is_upload], *device = &call->regions[is_upload];
    const lw_copy_job job = {place_of(call, device, 0), (void *)host->address, host->size, is_upload};
    const lw_status status = start(call);
    if (call->ctx->is_dry) return status;
    call->may_have_written = status == LW_OK;
    return finish(call, wait_for_host_memory(call, status == LW_OK ? copy(call, job) : status));
}
