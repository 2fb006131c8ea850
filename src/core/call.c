#include "core/call.h"

#include "core/memory.h"
#include <inttypes.h>
#include <string.h>

lw_status lw_call_begin(lw_call *call, lw_context *ctx, const char *name, unsigned plan_words) {
    LW_TRY(lw_check_context(ctx));
    call->ctx = ctx;
    call->word_count = LW_FIRST_PLAN_WORD + plan_words;
    call->region_count = 0;
    call->touches_host = call->is_one_pass = call->can_fault = call->may_have_written = false;
    call->follows_suspect = ctx->device->may_have_faulted;
    call->buffer_words[0] = LW_FAULT_WORD;
    memset(call->words, 0, call->word_count * sizeof(uint64_t));
    call->words[LW_FAULT_WORD] = (uintptr_t)ctx->device->fault_buffer;
    call->words[LW_CALL_NAME_WORD] = (uintptr_t)name;
    return LW_OK;
}

static lw_status add_words(lw_call *call, const uint64_t *words, unsigned count) {
    if (call->word_count + count > LW_MAX_CALL_WORDS)
        return lw_refuse("the call is past the limit of %zu bytes of arguments", sizeof call->words);
    memcpy(call->words + call->word_count, words, count * sizeof *words);
    call->word_count += count;
    return LW_OK;
}

static lw_status add_region(lw_call *call, lw_region region) {
    if (call->region_count == LW_MAX_REGIONS)
        return lw_refuse("the call is past the limit of %d arrays", LW_MAX_REGIONS);
    call->regions[call->region_count++] = region;
    call->buffer_words[call->region_count] = (uint16_t)region.node.word;
    return LW_OK;
}

static lw_region scratch_region(unsigned word, size_t size) {
    return (lw_region){.node.word = word, .access = LW_UNCHECKED | LW_RANDOM, .size = size};
}

/* Checks that the device can use this memory, and makes its words a buffer and an offset. */
static lw_status find_memory(const lw_context *ctx, lw_shape_kind kind, size_t size, unsigned access, uint64_t *words) {
    lw_device *device = ctx->device;
    const lw_backend *backend = device->backend;
    lw_location place = {(lw_buffer)words[0], words[1]};
    if (kind == LW_SHAPE_ALLOCATED) {
        LW_TRY(lw_find_allocation(ctx, words[0], &place.buffer));
    } else if (kind == LW_SHAPE_CL_MEM) {
        if (lw_has_addresses(device))
            return lw_refuse("it wraps a cl_mem, but the context is on %s", device->info.name);
        const bool is_known = !(access & LW_UNCHECKED);
        const lw_use use = {is_known && access & (LW_READ | LW_SPARSE), is_known && access & LW_WRITE};
        if (place.buffer) LW_TRY(backend->resolve(device, &place, size, use));
    } else if (kind == LW_SHAPE_WRAPPED) {
        if (!lw_has_addresses(device))
            return lw_refuse("it wraps a pointer, which OpenCL cannot reach; use LW_HOST or lw_wrap_cl_mem");
        if (size && backend->can_reach && !backend->can_reach(device, (const void *)(words[0] + words[1]), size))
            return lw_refuse("it wraps memory that %s cannot reach; use LW_HOST for host memory", device->info.name);
    }
    words[0] = (uintptr_t)place.buffer;
    words[1] = place.offset;
    return LW_OK;
}

static lw_status add_memory(lw_call *call, const char *operand, lw_node node, uint64_t count, unsigned access) {
    uint64_t *words = call->words + node.word;
    if (node.shape->kind == LW_SHAPE_CONST_HOST && access & LW_WRITE) {
        if (!(access & LW_UNCHECKED)) return lw_refuse("it was made from a const pointer, so it cannot be written");
        access &= ~(unsigned)LW_WRITE;
    }
    lw_region region = {operand, node, access, .size = count * lw_size_of(node.shape->type)};
    LW_TRY(find_memory(call->ctx, node.shape->kind, region.size, access, words));
    if (!lw_is_host_memory(node.shape) && !lw_has_addresses(call->ctx->device)) region.handle = (lw_buffer)words[0];
    region.address = (region.handle ? 0 : words[0]) + words[1];
    call->touches_host |= lw_is_host_memory(node.shape);
    /* A bad index reads item 0, so an empty array borrows one. */
    const bool borrows = !count && access & LW_RANDOM && !(access & LW_UNCHECKED);
    return add_region(call, borrows ? scratch_region(node.word, lw_size_of(node.shape->type)) : region);
}

static unsigned child_access(const lw_shape *parent, unsigned k, unsigned access) {
    if (parent->kind == LW_SHAPE_FUNCTION) return access | LW_RANDOM;
    if (parent->kind != LW_SHAPE_PERMUTE) return access;
    return k == 0 ? access | LW_RANDOM | LW_SPARSE : LW_READ | (access & LW_RANDOM);
}

static lw_status visit(lw_call *call, const char *operand, lw_node node, uint64_t count, unsigned access) {
    const lw_shape *shape = node.shape;
    if (lw_is_memory(shape)) return add_memory(call, operand, node, count, access);
    call->can_fault |= shape->kind == LW_SHAPE_PERMUTE;
    if (shape->kind == LW_SHAPE_DISCARD && access & LW_READ) return lw_refuse("lw_discard cannot be read");
    if (shape->kind == LW_SHAPE_SHARED && !(access & LW_UNCHECKED))
        return lw_refuse("lw_shared is for lw_launch alone");
    if (access & LW_WRITE) {
        if (shape->kind == LW_SHAPE_MAP || shape->kind == LW_SHAPE_INDICES || shape->kind == LW_SHAPE_CONSTANT)
            return lw_refuse("a map, lw_indices or lw_constant cannot be written");
        if (shape->kind == LW_SHAPE_PERMUTE && access & LW_RANDOM)
            return lw_refuse("a permuted zip with permuted columns cannot be written; permute each column once");
    }
    for (unsigned k = 0; k < shape->child_count; k++) {
        const lw_node child = lw_child_of(node, k);
        /* Repeated indices would let one item's write change what another item reads. */
        if (child.shape->kind == LW_SHAPE_PERMUTE && shape->kind == LW_SHAPE_ZIP && access & LW_READ &&
            access & LW_WRITE)
            return lw_refuse("a zip with a permuted column cannot be changed in place; permute the whole zip");
        const char *name = shape->children[k].name;
        const lw_status status = visit(call, name ? name : operand, child, lw_child_count(node, k, call->words, count),
                                       child_access(shape, k, access));
        LW_TRY(name ? lw_within(name, status) : status);
    }
    return LW_OK;
}

lw_status lw_call_add(lw_call *call, const char *operand, const lw_term *term, unsigned access, lw_node *node) {
    LW_TRY(lw_check_term(operand, term));
    *node = (lw_node){term->shape, call->word_count};
    LW_TRY(add_words(call, term->words, term->shape->word_count));
    return lw_within(operand, visit(call, operand, *node, term->count, access));
}

lw_status lw_call_add_given(lw_call *call, const char *name, const void *operand, unsigned access, lw_node *node) {
    *node = (lw_node){0};
    /* Arrays and functions start with their term. */
    return operand ? lw_call_add(call, name, operand, access, node) : LW_OK;
}

lw_status lw_call_add_comparison(lw_call *call, const char *name, const lw_function *function, lw_node *node) {
    LW_TRY(lw_call_add_given(call, name, function, LW_READ, node));
    return node->shape && node->shape->built_in ? lw_refuse("%s: a built-in operator is no comparison", name) : LW_OK;
}

lw_status lw_call_add_segments(lw_call *call, const lw_array *segments, uint64_t row_length, uint64_t count,
                               lw_node *offsets, uint64_t *segment_count) {
    LW_TRY(lw_call_add_given(call, "segments", segments, LW_READ, offsets));
    *segment_count = segments ? segments->term.count - 1 : row_length ? count / row_length : 0;
    if (row_length && count % row_length)
        return lw_refuse("row_length: %" PRIu64 " does not divide the input's %" PRIu64 " items", row_length, count);
    if (!segments) return LW_OK;
    const lw_type type = offsets->shape->type;
    if (!lw_is_integer(type) || type == LW_BOOL)
        return lw_refuse("segments: offsets must be integers, not %s", lw_info(type)->name);
    call->can_fault = true;
    return segments->term.count ? LW_OK : lw_refuse("segments: it has no offsets, and S segments need S + 1");
}

lw_status lw_call_add_scratch(lw_call *call, size_t size, unsigned *word) {
    const uint64_t words[2] = {0};
    *word = call->word_count;
    LW_TRY(add_words(call, words, 2));
    return add_region(call, scratch_region(*word, size));
}

lw_status lw_call_add_scratch_array(lw_call *call, lw_type type, uint64_t count, lw_node *node) {
    const lw_array like = lw_wrap(type, NULL, 0);
    if (lw_is_bad(&like.term)) return lw_reject(lw_flaw(&like.term));
    node->shape = like.term.shape;
    return lw_call_add_scratch(call, lw_scratch_bytes(count, lw_size_of(type)), &node->word);
}

void lw_call_size_scratch(lw_call *call, unsigned word, size_t size) {
    for (lw_region *region = call->regions; region < call->regions + call->region_count; region++)
        if (region->node.word == word) region->size = size;
}

lw_status lw_check_same_count(const char *name, const lw_array *array, const char *other, uint64_t count) {
    if (!array || array->term.count == count) return LW_OK;
    return lw_refuse("%s has %" PRIu64 " items, but %s has %" PRIu64, name, array->term.count, other, count);
}

lw_status lw_check_result_count(const char *name, const lw_array *array, uint64_t wanted, const char *why) {
    if (!array || array->term.count == wanted) return LW_OK;
    return lw_refuse("%s has %" PRIu64 " items, but %s %" PRIu64, name, array->term.count, why, wanted);
}

lw_status lw_check_conversion(const char *name, lw_type from, lw_type to) {
    if (lw_converts(from, to)) return LW_OK;
    return lw_refuse("%s: %s does not convert to %s", name, lw_info(from)->name, lw_info(to)->name);
}

lw_status lw_check_counter(const char *name, lw_node array, uint64_t greatest) {
    const lw_type type = array.shape ? array.shape->type : LW_DISCARDED;
    if (type == LW_DISCARDED) return LW_OK;
    if (!lw_is_integer(type)) return lw_refuse("%s: its items are %s, not integers", name, lw_info(type)->name);
    if (greatest <= lw_greatest_of(type)) return LW_OK;
    return lw_refuse("%s: %s cannot hold numbers up to %" PRIu64, name, lw_info(type)->name, greatest);
}

static bool may_be_same(const lw_region *output, const lw_region *other) {
    return !(other->access & LW_WRITE) && !((output->access | other->access) & LW_RANDOM);
}

static bool is_exactly_input(const lw_region *output, const lw_region *other) {
    return may_be_same(output, other) && other->address == output->address && other->size == output->size;
}

const lw_region *lw_overwriter_of(const lw_call *call, const lw_region *input) {
    for (const lw_region *output = call->regions; output < call->regions + call->region_count; output++)
        if (output->access & LW_WRITE && output->size && output->handle == input->handle &&
            is_exactly_input(output, input))
            return output;
    return NULL;
}

static lw_status refuse_overlap(const lw_region *output, const lw_region *other) {
    return lw_refuse("%s overlaps %s; %s", output->operand,
                     other->operand == output->operand ? "itself" : other->operand,
                     may_be_same(output, other) ? "they must be exactly the same memory, or apart"
                                                : "in this call they must be apart");
}

lw_status lw_call_check_overlap(const lw_call *call) {
    const lw_region *end = call->regions + call->region_count;
    for (const lw_region *output = call->regions; output < end; output++) {
        if (!(output->access & LW_WRITE) || output->access & LW_UNCHECKED || !output->size) continue;
        for (const lw_region *other = call->regions; other < end; other++) {
            if (other == output || !other->node.shape || !other->size || other->handle != output->handle ||
                is_exactly_input(output, other))
                continue;
            if (other->address < output->address + output->size && output->address < other->address + other->size)
                return refuse_overlap(output, other);
        }
    }
    return LW_OK;
}
