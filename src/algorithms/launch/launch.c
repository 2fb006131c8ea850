/* The user's own kernels. The kernel becomes a helper that a generated entry point calls, so that the compiler checks
 * and converts the arguments in the same way on every back end. */
#include "core/intern.h"
#include "core/staging.h"
#include "core/text.h"
#include "jit/emit.h"
#include "jit/kernel_cache.h"
#include "record/record.h"
#include <inttypes.h>

enum { MAX_ARGUMENTS = 32, MAX_SOURCE = 1 << 22, SHARED_ALIGNMENT = 16, SMALL_BLOCK = 256 };

static const char *const labels[MAX_ARGUMENTS] = {
    "argument 1",  "argument 2",  "argument 3",  "argument 4",  "argument 5",  "argument 6",  "argument 7",
    "argument 8",  "argument 9",  "argument 10", "argument 11", "argument 12", "argument 13", "argument 14",
    "argument 15", "argument 16", "argument 17", "argument 18", "argument 19", "argument 20", "argument 21",
    "argument 22", "argument 23", "argument 24", "argument 25", "argument 26", "argument 27", "argument 28",
    "argument 29", "argument 30", "argument 31", "argument 32"};

typedef struct {
    const char *source, *name;
    uint32_t exact_threads; /* of a block so large that registers must be counted; else 0, and sizes share a kernel */
    bool is_flat;
    unsigned count;
    lw_node arguments[MAX_ARGUMENTS];
    char *signature; /* the call as the user would write it, for messages */
    size_t signature_size;
} job;

static void describe_call(const job *launch) {
    size_t used = (size_t)snprintf(launch->signature, launch->signature_size, "%s(", launch->name);
    for (unsigned k = 0; k < launch->count; k++) {
        const lw_shape *shape = launch->arguments[k].shape;
        used += (size_t)snprintf(launch->signature + used, launch->signature_size - used, "%s%s%s%s", k ? ", " : "",
                                 shape->kind == LW_SHAPE_CONST_HOST ? "const " : "",
                                 lw_is_record(shape->type) ? lw_info(shape->type)->name : lw_info(shape->type)->c_name,
                                 shape->kind == LW_SHAPE_VALUE ? "" : " *");
    }
    snprintf(launch->signature + used, launch->signature_size - used, ")");
}

static void generate(lw_program *program, const void *data) {
    const job *launch = data;
    lw_name unpackers[MAX_ARGUMENTS];
    for (unsigned k = 0; k < launch->count; k++) {
        unpackers[k] = lw_emit_unpacker(program, launch->arguments[k], true);
        lw_emit_struct_names(program, launch->arguments[k].shape->type, NULL);
    }
    if (launch->exact_threads)
        lw_emit(program, "\n#define LW_BOUND LW_EXACT_THREADS(%u)\n", launch->exact_threads);
    else
        lw_emit(program, "\n#define LW_BOUND LW_MAX_THREADS(%d)\n", SMALL_BLOCK);
    const bool is_labelled = program->device->finds_shared_by_name;
    if (is_labelled) lw_emit(program, "#define LW_KERNEL_LABEL \"%s.kernel\"\n", program->entry.text);
    lw_emit_file(program, "algorithms/launch/kernel.h");
    if (is_labelled)
        lw_emit(program, "#undef %s\n#define %s(...) LW_LABEL_KERNEL(%s, __VA_ARGS__)\n", launch->name, launch->name,
                launch->name);
    lw_begin_user_text(program, "source", launch->source);
    lw_emit_user_text(program);
    lw_emit(program, "LW_END_OF_SOURCE\n");
    if (is_labelled) lw_emit(program, "#undef %s\n", launch->name);

    describe_call(launch);
    lw_begin_user_text(program, "the call", launch->signature);
    lw_emit(program, "LW_DEVICE void lw_call_kernel(lw_env *lw_env_) { %s(", launch->name);
    for (unsigned k = 0; k < launch->count; k++) lw_emit(program, "%s%s(lw_env_)", k ? ", " : "", unpackers[k].text);
    lw_emit(program, "); }\n");
    lw_end_user_text(program);
}

static lw_status check_size(const char *what, lw_dim3 *size, lw_dim3 limit) {
    *size = (lw_dim3){size->x ? size->x : 1, size->y ? size->y : 1, size->z ? size->z : 1};
    if (size->x <= limit.x && size->y <= limit.y && size->z <= limit.z) return LW_OK;
    return lw_refuse("%s: %u x %u x %u is past the limit of %u x %u x %u", what, size->x, size->y, size->z, limit.x,
                     limit.y, limit.z);
}

static lw_status check_grid(const lw_device *device, lw_grid *grid, job *launch) {
    LW_TRY(check_size("block", &grid->block, device->max_block));
    const uint64_t threads = (uint64_t)grid->block.x * grid->block.y * grid->block.z;
    const uint32_t limit = device->info.max_block_threads;
    if (threads > limit) return lw_refuse("block: %" PRIu64 " threads are past the limit of %u", threads, limit);
    LW_TRY(check_size("grid", &grid->grid, lw_max_grid(device, threads)));
    launch->is_flat = threads == grid->block.x;
    launch->exact_threads = device->info.is_gpu && threads > SMALL_BLOCK ? (uint32_t)threads : 0;
    return LW_OK;
}

static lw_status add_argument(lw_call *call, job *launch, const lw_term *argument, lw_grid *grid) {
    if (launch->count == MAX_ARGUMENTS) return lw_refuse("there are more than %d arguments", MAX_ARGUMENTS);
    const char *label = labels[launch->count];
    lw_node *node = &launch->arguments[launch->count++];
    if (!lw_is_bad(argument) && lw_is_array(argument->shape) && !lw_is_memory(argument->shape))
        return lw_refuse("%s: it is a view; only plain memory and its slices can be passed", label);
    LW_TRY(lw_call_add(call, label, argument, LW_READ | LW_WRITE | LW_SPARSE | LW_UNCHECKED, node));
    if (node->shape->kind != LW_SHAPE_SHARED) return LW_OK;

    const uint32_t limit = call->ctx->device->info.max_shared_bytes, size = (uint32_t)lw_size_of(node->shape->type);
    const uint32_t offset = (grid->shared_bytes + SHARED_ALIGNMENT - 1) / SHARED_ALIGNMENT * SHARED_ALIGNMENT;
    if (offset > limit || argument->count > (limit - offset) / size)
        return lw_refuse("%s: a block has at most %u bytes of shared memory", label, limit);
    call->words[node->word] = offset;
    grid->shared_bytes = offset + (uint32_t)argument->count * size;
    return LW_OK;
}

static lw_status find_kernel(const lw_call *call, const job *launch, size_t source_size, lw_kernel **kernel) {
    const lw_hash source = lw_hash_of(launch->source, source_size, 0);
    enum { FIXED = 6 };
    uint64_t key[FIXED + MAX_ARGUMENTS] = {(uintptr_t)generate,   source.low,     source.high, (uintptr_t)launch->name,
                                           launch->exact_threads, launch->is_flat};
    for (unsigned k = 0; k < launch->count; k++) key[FIXED + k] = (uintptr_t)launch->arguments[k].shape;
    char entry[LW_MAX_NAME + sizeof "lw_launch_"] = "lw_launch_";
    memcpy(entry + strlen(entry), launch->name, strlen(launch->name) + 1);
    return lw_find_kernel(
        call, &(lw_recipe){entry, key, (FIXED + launch->count) * sizeof *key, generate, launch, launch->is_flat},
        kernel);
}

static lw_status run(lw_context *ctx, const char *source, const char *name, lw_grid grid, const lw_value *arguments) {
    lw_call call;
    LW_TRY(lw_call_begin(&call, ctx, "lw_launch", 0));
    if (!source) return lw_refuse("source is NULL");
    const size_t source_size = strnlen(source, MAX_SOURCE + 1);
    if (source_size > MAX_SOURCE) return lw_refuse("source: it is past the limit of %d bytes", MAX_SOURCE);
    if (!lw_is_name(name)) return lw_refuse("name: it must be a C name of at most %d characters", LW_MAX_NAME);

    char signature[(MAX_ARGUMENTS + 1) * (LW_MAX_NAME + sizeof ", const  *")];
    job launch = {
        .source = source, .name = lw_intern_text(name), .signature = signature, .signature_size = sizeof signature};
    if (!launch.name) return lw_out_of_memory();
    LW_TRY(check_grid(ctx->device, &grid, &launch));
    for (; arguments && arguments->term.shape; arguments++)
        LW_TRY(add_argument(&call, &launch, &arguments->term, &grid));

    lw_kernel *kernel;
    LW_TRY(find_kernel(&call, &launch, source_size, &kernel));
    lw_status status = lw_stage_in(&call);
    if (status == LW_OK)
        status = lw_within(name, ctx->device->backend->launch(ctx->device, kernel, &grid, lw_call_words(&call)));
    call.may_have_written = status == LW_OK;
    return lw_stage_out(&call, status);
}

lw_status lw_launch(lw_context *ctx, const char *source, const char *name, lw_dim3 grid, lw_dim3 block,
                    const lw_value *arguments) {
    LW_OPERANDS(ctx, &source, &name, &grid, &block, &arguments);
    return lw_within(__func__, run(ctx, source, name, (lw_grid){.grid = grid, .block = block}, arguments));
}
