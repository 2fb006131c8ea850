#include "core/staging.h"

#include "backends/threads.h"
#include "core/log.h"
#include "core/memory.h"
#include "core/numbers.h"
#include "core/places.h"
#include "core/tuning.h"
#include "record/record.h"
#include <stdlib.h>
#include <string.h>

/* Stops a dry run's call as a failure would. lw_stage_out turns it into success. */
static const lw_status skipped = (lw_status)(LW_ERROR_DEVICE + 1);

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

size_t lw_scratch_needed(const lw_call *call) {
    lw_places places;
    lw_find_places(call, &places);
    return places.scratch_size;
}

static lw_status start(lw_call *call) {
    if (!call->ctx->is_dry) LW_TRY(lw_log_start(call));
    if (call->ctx->record) LW_TRY(lw_record_call(call));
    return call->touches_host ? lw_forbid_capture(call->ctx->device, "touch host memory") : LW_OK;
}

static void copy_letter(void *to, const void *from, size_t size) {
    if (size < LW_PARALLEL_LETTER_BYTES)
        memcpy(to, from, size);
    else
        lw_parallel_copy(to, from, size);
}

static void place_region(lw_call *call, const lw_places *places, lw_region *region) {
    uint64_t *words = call->words + region->node.word;
    const lw_host_span *span = lw_span_of(call, places, region);
    const size_t inset = span ? region->address - span->begin : 0;
    region->letter = span && span->letter ? span->letter + inset : NULL;
    region->is_direct = span && span->is_direct;
    words[0] = (uintptr_t)(region->is_direct ? region->letter : call->ctx->scratch);
    words[1] = !region->node.shape        ? places->offsets[region - call->regions]
               : span && !span->is_direct ? span->offset + inset
                                          : 0;
}

static lw_status upload(const lw_call *call, const lw_host_span *span) {
    lw_copy_job job = {{call->ctx->scratch, span->offset}, (void *)span->begin, span->end - span->begin, true};
    if (span->letter) {
        copy_letter(span->letter, job.host, job.size);
        job.host = span->letter;
    }
    return span->is_direct ? LW_OK : copy(call, job);
}

/* The host itself copies into pinned memory, and what is queued may still write the array. */
static lw_status await_writers(const lw_call *call) { return call->ctx->device->backend->wait(call->ctx->device); }

static lw_status upload_all(const lw_call *call, const lw_places *places) {
    bool has_waited = false;
    for (const lw_host_span *span = places->spans; span < places->spans + places->span_count; span++) {
        if (!span->is_uploaded) continue;
        if (!has_waited) LW_TRY(await_writers(call));
        has_waited = true;
        LW_TRY(upload(call, span));
    }
    return LW_OK;
}

lw_status lw_stage_in(lw_call *call) {
    lw_places places;
    lw_find_places(call, &places);
    LW_TRY(start(call));
    LW_TRY(lw_reserve_scratch(call->ctx, places.scratch_size));
    if (call->ctx->is_dry) return skipped;

    const lw_region *end = call->regions + call->region_count;
    for (lw_region *region = call->regions; region < end; region++)
        if (!region->node.shape || lw_is_staged(call, region)) place_region(call, &places, region);
    LW_TRY(upload_all(call, &places));
    for (const lw_region *region = call->regions; region < end; region++)
        if (region->access & LW_SNAPSHOT) LW_TRY(take_snapshot(call, region, places.offsets[region - call->regions]));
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

static bool comes_back(const lw_call *call, const lw_region *region) {
    return lw_is_staged(call, region) && region->access & LW_WRITE && region->size;
}

/* `fetched` has the counter's low bytes, unless a letter has. The device must have been waited for. */
static size_t written_bytes(const lw_call *call, const lw_region *region, uint64_t fetched) {
    if (!lw_is_counted(region)) return region->size;
    if (call->counter->letter) memcpy(&fetched, call->counter->letter, call->counter->size);
    return lw_smaller(region->size, lw_scratch_bytes(fetched, lw_size_of(region->node.shape->type)));
}

static lw_status fetch_letters(const lw_call *call, uint64_t *count) {
    bool needs_count = false;
    for (const lw_region *region = call->regions; region < call->regions + call->region_count; region++) {
        if (!comes_back(call, region)) continue;
        needs_count |= lw_is_counted(region);
        if (region->letter && !region->is_direct)
            LW_TRY(download(call, region, (lw_range){0, region->size}, region->letter));
    }
    if (!needs_count || call->counter->letter) return LW_OK;
    return download(call, call->counter, (lw_range){0, call->counter->size}, count);
}

static lw_status fetch_large(const lw_call *call, const uint64_t *count) {
    for (const lw_region *region = call->regions; region < call->regions + call->region_count; region++) {
        if (!comes_back(call, region) || region->letter) continue;
        if (lw_is_counted(region)) LW_TRY(call->ctx->device->backend->wait(call->ctx->device));
        lw_range rest = {0, written_bytes(call, region, lw_is_counted(region) ? *count : 0)};
        if (region->access & LW_UNCHECKED) LW_TRY(find_change(call, region, &rest.begin));
        if (rest.begin < rest.end) LW_TRY(download(call, region, rest, (char *)region->address + rest.begin));
    }
    return LW_OK;
}

static void deliver_letters(const lw_call *call, uint64_t count) {
    for (const lw_region *region = call->regions; region < call->regions + call->region_count; region++) {
        if (!comes_back(call, region) || !region->letter) continue;
        void *host = (void *)region->address;
        if (!(region->access & LW_UNCHECKED) || memcmp(host, region->letter, region->size) != 0)
            copy_letter(host, region->letter, written_bytes(call, region, count));
    }
}

static lw_status wait_for_host_memory(lw_call *call, lw_status status) {
    if (status == LW_OK)
        return lw_drain(call->ctx, (const char *)call->words[LW_CALL_NAME_WORD],
                        call->follows_suspect ? " in this call or an earlier one" : "");
    /* The caller may free its memory as soon as this returns. */
    if (!lw_is_capturing(call->ctx->device)) call->ctx->device->backend->wait(call->ctx->device);
    return status;
}

static lw_status bring_all_back(lw_call *call, lw_status status) {
    if (!call->touches_host) return status;
    uint64_t count = 0;
    if (status == LW_OK) status = fetch_letters(call, &count);
    if (status == LW_OK) status = fetch_large(call, &count);
    const bool has_run = status == LW_OK;
    status = wait_for_host_memory(call, status);
    /* A fault may be an earlier call's, and then this one's results are sound. */
    if (has_run && (status == LW_OK || status == LW_ERROR_FAULT)) deliver_letters(call, count);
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
           lw_is_staged(call, &call->regions[0]) != lw_is_staged(call, &call->regions[1]);
}

lw_status lw_transfer(lw_call *call) {
    const bool is_upload = lw_is_staged(call, &call->regions[0]);
    const lw_region *host = &call->regions[!is_upload], *device = &call->regions[is_upload];
    const lw_copy_job job = {place_of(call, device, 0), (void *)host->address, host->size, is_upload};
    lw_status status = start(call);
    if (call->ctx->is_dry) return status;
    if (status == LW_OK && is_upload && job.size >= LW_BOUNCED_BYTES) status = await_writers(call);
    call->may_have_written = status == LW_OK;
    return finish(call, wait_for_host_memory(call, status == LW_OK ? copy(call, job) : status));
}
