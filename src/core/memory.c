#include "core/memory.h"

#include "core/allocator.h"
#include "core/lock.h"
#include "core/log2.h"
#include "core/shape.h"
#include <inttypes.h>
#include <stdlib.h>

/* A handle is a slot's number below its generation, so that a stale array is refused even after the slot is reused. */
typedef struct {
    const lw_context *owner; /* NULL while free */
    lw_buffer buffer;
    uint64_t count;
    size_t size;
    uint32_t generation, next_free;
} slot;

enum { NO_SLOT = INT32_MAX };
static slot *slots;
static uint32_t slot_count, first_free = NO_SLOT;

static bool add_slots(void) {
    const uint32_t count = slot_count ? 2 * slot_count : 64;
    slot *grown = count < NO_SLOT ? realloc(slots, count * sizeof *slots) : NULL;
    if (!grown) return false;
    for (uint32_t k = slot_count; k < count; k++) grown[k] = (slot){.generation = 1, .next_free = k + 1};
    grown[count - 1].next_free = NO_SLOT;
    first_free = slot_count;
    slots = grown;
    slot_count = count;
    return true;
}

/* 0 means out of memory. */
static uint64_t take_slot(const lw_context *owner, lw_buffer buffer, uint64_t count, size_t size) {
    uint64_t handle = 0;
    lw_lock();
    if (first_free != NO_SLOT || add_slots()) {
        slot *taken = &slots[first_free];
        handle = (uint64_t)taken->generation << 32 | first_free;
        first_free = taken->next_free;
        *taken = (slot){owner, buffer, count, size, taken->generation, NO_SLOT};
    }
    lw_unlock();
    return handle;
}

/* Under the lock. */
static slot vacate(uint32_t number) {
    const slot vacated = slots[number];
    slots[number] = (slot){.generation = slots[number].generation % UINT32_MAX + 1, .next_free = first_free};
    first_free = number;
    return vacated;
}

/* Under the lock. */
static const slot *slot_of(uint64_t handle) {
    const uint32_t number = (uint32_t)handle;
    return number < slot_count && slots[number].generation == handle >> 32 ? &slots[number] : NULL;
}

static lw_status already_freed(void) { return lw_refuse("it was freed, or its context was closed"); }

lw_status lw_find_allocation(const lw_context *ctx, uint64_t handle, lw_buffer *buffer) {
    lw_status status = LW_OK;
    lw_lock();
    const slot *found = slot_of(handle);
    const lw_device *own = ctx->device, *home = found ? found->owner->device : NULL;
    if (!found)
        status = already_freed();
    else if (home->backend == own->backend && home->memory_space != own->memory_space && !lw_has_addresses(own))
        status = lw_refuse("it is in another OpenCL context, on %s", home->info.name);
    else if (home->backend != own->backend || home->memory_space != own->memory_space)
        status = lw_refuse("it is on %s, but the context is on %s", home->info.name, own->info.name);
    else
        *buffer = found->buffer;
    lw_unlock();
    return status;
}

static lw_status release_scratch(lw_context *ctx) {
    lw_buffer scratch = ctx->scratch;
    const size_t size = ctx->scratch_size;
    ctx->scratch = NULL;
    ctx->scratch_size = 0;
    return lw_release(ctx, scratch, size);
}

/* What a graph holds becomes an array that nobody can name, and so lasts until the context closes. */
static lw_status give_up_scratch(lw_context *ctx) {
    if (ctx->is_scratch_captured) {
        if (!take_slot(ctx, ctx->scratch, 0, ctx->scratch_size)) return lw_out_of_memory();
        ctx->scratch = NULL;
        ctx->is_scratch_captured = false;
    }
    return release_scratch(ctx);
}

static lw_status forbid_growth_in_capture(const lw_context *ctx) {
    return lw_forbid_capture(ctx->device, "allocate; make the same call once before");
}

lw_status lw_reserve_board(lw_context *ctx, size_t size) {
    if (size <= ctx->board_size) return LW_OK;
    LW_TRY(forbid_growth_in_capture(ctx));
    lw_device *device = ctx->device;
    const uint32_t power = lw_log2(size - 1) + 1;
    size = (size_t)1 << power;
    lw_buffer board = ctx->boards[power];
    if (!board) LW_TRY(lw_allocate(ctx, size, LW_POOLED, &board));
    ctx->boards[power] = board;
    void *zeros = calloc(size, 1);
    if (!zeros) return lw_out_of_memory();
    const lw_status copied = device->backend->copy(device, (lw_copy_job){{board, 0}, zeros, size, true});
    const lw_status waited = device->backend->wait(device);
    free(zeros);
    LW_TRY(copied);
    LW_TRY(waited);
    ctx->board = board;
    ctx->board_size = size;
    return LW_OK;
}

lw_status lw_reserve_scratch(lw_context *ctx, size_t size) {
    if (size <= ctx->scratch_size) {
        if (size && !ctx->is_scratch_captured) ctx->is_scratch_captured = lw_is_capturing(ctx->device);
        return LW_OK;
    }
    LW_TRY(forbid_growth_in_capture(ctx));
    LW_TRY(give_up_scratch(ctx));
    LW_TRY(lw_allocate(ctx, size, LW_POOLED, &ctx->scratch));
    ctx->scratch_size = size;
    return LW_OK;
}

static lw_status allocate(lw_context *ctx, lw_type type, uint64_t count, lw_pooling pooling, lw_array *array) {
    if (!array) return lw_refuse("array is NULL");
    *array = (lw_array){0};
    LW_TRY(lw_check_context(ctx));
    const uint64_t words[2] = {0};
    lw_term term = lw_leaf_term(LW_SHAPE_ALLOCATED, type, count, words, sizeof words);
    LW_TRY(lw_check_term("array", &term));
    if (count > INT64_MAX / lw_size_of(type))
        return lw_fail(LW_ERROR_MEMORY, "%" PRIu64 " items do not fit in memory", count);

    LW_TRY(lw_forbid_capture(ctx->device, "allocate"));
    lw_buffer buffer;
    const size_t size = count ? count * lw_size_of(type) : 1;
    lw_status status = lw_allocate(ctx, size, pooling, &buffer);
    if (status == LW_ERROR_MEMORY && ctx->scratch && !ctx->is_scratch_captured) {
        LW_TRY(release_scratch(ctx));
        status = lw_allocate(ctx, size, pooling, &buffer);
    }
    LW_TRY(status);
    term.words[0] = take_slot(ctx, buffer, count, size);
    if (!term.words[0]) {
        LW_TRY(lw_release(ctx, buffer, size));
        return lw_out_of_memory();
    }
    array->term = term;
    return LW_OK;
}

lw_status lw_alloc(lw_context *ctx, lw_type type, uint64_t count, lw_array *array) {
    return lw_within(__func__, allocate(ctx, type, count, LW_POOLED, array));
}

lw_status lw_alloc_unpooled(lw_context *ctx, lw_type type, uint64_t count, lw_array *array) {
    return lw_within(__func__, allocate(ctx, type, count, LW_UNPOOLED, array));
}

static lw_status release(lw_context *ctx, const lw_term *array) {
    if (lw_is_bad(array)) return lw_reject(lw_flaw(array));
    if (array->shape->kind != LW_SHAPE_ALLOCATED) return lw_refuse("it did not come from lw_alloc");
    LW_TRY(lw_forbid_capture(ctx->device, "be freed"));
    lw_status status = LW_OK;
    slot freed = {0};
    lw_lock();
    const slot *found = slot_of(array->words[0]);
    if (!found)
        status = already_freed();
    else if (found->owner != ctx)
        status = lw_refuse("another context allocated it");
    else if (array->count != found->count)
        status = lw_refuse("it is a slice; free the whole");
    else
        freed = vacate((uint32_t)array->words[0]);
    lw_unlock();
    return status == LW_OK ? lw_release(ctx, freed.buffer, freed.size) : status;
}

lw_status lw_free(lw_context *ctx, lw_array array) {
    if (!array.term.shape) return LW_OK;
    return lw_within("lw_free", ctx ? lw_within("array", release(ctx, &array.term)) : lw_check_context(ctx));
}

lw_status lw_release_all(lw_context *ctx) {
    lw_status status = release_scratch(ctx);
    for (size_t k = 0; k < sizeof ctx->boards / sizeof *ctx->boards; k++) {
        const lw_status released = lw_release(ctx, ctx->boards[k], (size_t)1 << k);
        if (released != LW_OK) status = released;
    }
    lw_lock();
    for (uint32_t number = 0; number < slot_count; number++) {
        if (slots[number].owner != ctx) continue;
        const slot freed = vacate(number);
        lw_unlock();
        const lw_status released = lw_release(ctx, freed.buffer, freed.size);
        if (released != LW_OK) status = released;
        lw_lock();
    }
    lw_unlock();
    return status;
}

/* Where plain memory starts, if its buffer is of the wanted kind: an address or a handle. */
static lw_location place_of(const lw_term *term, bool is_address) {
    if (lw_is_bad(term) || !lw_is_memory(term->shape)) return (lw_location){0};
    lw_location place = {(lw_buffer)term->words[0], term->words[1]};
    bool has_address = term->shape->kind != LW_SHAPE_CL_MEM;
    if (term->shape->kind == LW_SHAPE_ALLOCATED) {
        lw_lock();
        const slot *found = slot_of(term->words[0]);
        place.buffer = found ? found->buffer : NULL;
        has_address = found && lw_has_addresses(found->owner->device);
        lw_unlock();
    }
    return place.buffer && has_address == is_address ? place : (lw_location){0};
}

void *lw_data(lw_array array) {
    const lw_location place = place_of(&array.term, true);
    return (void *)((uintptr_t)place.buffer + place.offset);
}

void *lw_cl_mem(lw_array array, uint64_t *byte_offset) {
    const lw_location place = place_of(&array.term, false);
    if (byte_offset) *byte_offset = place.offset;
    return place.buffer;
}
