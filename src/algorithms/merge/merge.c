/* Merges two sorted arrays. */
#include "algorithms/merge/engine.h"
#include "core/numbers.h"
#include "core/staging.h"
#include "jit/emit.h"
#include "jit/kernel_cache.h"
#include "record/record.h"

/* Keys, or values. */
typedef struct {
    const char *names[3];
    lw_node nodes[3]; /* the first input, the second, and the output; without shapes if there are no values */
    lw_type type;     /* as they are moved */
} merged_items;

enum { FIRST, SECOND, OUTPUT };

typedef struct {
    merged_items keys, values;
    lw_node less;
    bool descending;
    bool are_columns; /* all plain memory, of the types that are moved */
    lw_claims claims;
    lw_merge_plan plan;
    lw_call call;
} merge_job;

static lw_type type_at(const merged_items *items, unsigned k) { return items->nodes[k].shape->type; }

static lw_status add_items(lw_call *call, merged_items *items, const lw_array *const *arrays) {
    for (unsigned k = FIRST; k <= OUTPUT; k++)
        LW_TRY(lw_call_add(call, items->names[k], &arrays[k]->term, k == OUTPUT ? LW_WRITE : LW_READ | LW_RANDOM,
                           &items->nodes[k]));
    for (unsigned k = FIRST; k <= SECOND; k++)
        LW_TRY(lw_check_conversion(items->names[OUTPUT], type_at(items, k), type_at(items, OUTPUT)));
    return LW_OK;
}

static lw_status add_keys(merge_job *job, const lw_array *const *keys) {
    job->keys = (merged_items){.names = {"first", "second", "output"}};
    LW_TRY(add_items(&job->call, &job->keys, keys));
    const lw_type first = type_at(&job->keys, FIRST), second = type_at(&job->keys, SECOND);
    job->keys.type = first == second ? first : lw_merged_zip(first, second);
    if (!job->keys.type)
        return lw_refuse("first has %s, but second has %s; convert one with LW_MAP", lw_info(first)->name,
                         lw_info(second)->name);
    LW_TRY(lw_check_type(job->keys.type));
    uint64_t count;
    if (__builtin_add_overflow(keys[FIRST]->term.count, keys[SECOND]->term.count, &count) || count > INT64_MAX)
        return lw_refuse("first and second together have too many items");
    return lw_check_result_count("output", keys[OUTPUT], count, "first and second together have");
}

static lw_status add_values(merge_job *job, const lw_array *const *keys, const lw_merge_options *options) {
    const lw_array *values[] = {LW_GIVEN(options->first_values), LW_GIVEN(options->second_values),
                                LW_GIVEN(options->values_out)};
    job->values = (merged_items){.names = {"first_values", "second_values", "values_out"}};
    if (!values[FIRST] && !values[SECOND] && !values[OUTPUT]) return LW_OK;
    if (!values[FIRST] || !values[SECOND] || !values[OUTPUT])
        return lw_refuse("set all of first_values, second_values and values_out, or none");
    LW_TRY(add_items(&job->call, &job->values, values));
    for (unsigned k = FIRST; k <= OUTPUT; k++)
        LW_TRY(lw_check_same_count(job->values.names[k], values[k], job->keys.names[k], keys[k]->term.count));
    if (type_at(&job->values, OUTPUT) != LW_DISCARDED) job->values.type = type_at(&job->values, OUTPUT);
    return LW_OK;
}

static bool are_columns(const merged_items *items) {
    bool are_all = true;
    for (unsigned k = FIRST; k <= OUTPUT && items->type; k++)
        are_all &= lw_is_memory(items->nodes[k].shape) && type_at(items, k) == items->type;
    return are_all;
}

static lw_status plan(merge_job *job, lw_context *ctx, const lw_array *const *keys, const lw_merge_options *options) {
    lw_call *call = &job->call;
    const uint64_t count = keys[OUTPUT]->term.count;
    unsigned tables_word;
    LW_TRY(lw_call_begin(call, ctx, "lw_merge", LW_SORT_PLAN_WORDS));
    LW_TRY(lw_call_add_scratch(call, 0, &tables_word));
    LW_TRY(add_keys(job, keys));
    LW_TRY(add_values(job, keys, options));
    LW_TRY(lw_call_add_comparison(call, "less", LW_GIVEN(options->less), &job->less));
    LW_TRY(lw_call_check_overlap(call));
    lw_begin_claims(&job->claims, count);
    LW_TRY(lw_add_claims(call, &job->claims, job->keys.nodes[OUTPUT], false));
    LW_TRY(lw_add_claims(call, &job->claims, job->values.nodes[OUTPUT], false));

    const uint64_t work = lw_work_of(&job->less, 1) + lw_work_of(job->keys.nodes, 3) + lw_work_of(job->values.nodes, 3);
    job->descending = options->descending;
    job->are_columns = are_columns(&job->keys) && are_columns(&job->values);
    const lw_merge_request request = {.key = job->keys.type,
                                      .value = job->values.type,
                                      .count = count,
                                      .work = work,
                                      .are_columns = job->are_columns};
    job->plan = lw_plan_merge(ctx->device, &request);
    lw_call_size_scratch(call, tables_word, job->plan.tiles > 1 ? lw_merge_table_bytes(&job->plan) : 0);
    call->words[LW_COUNT_WORD] = count;
    call->words[LW_FIRST_COUNT_WORD] = keys[FIRST]->term.count;
    return LW_OK;
}

/* `name` is "key" or "value". */
static void define_items(lw_program *program, const merge_job *job, const merged_items *items, const char *name) {
    lw_emit(program, "typedef %s lw_%s;\n", lw_emit_type(program, items->type).text, name);
    for (unsigned k = FIRST; k <= SECOND; k++) {
        const lw_name read = lw_emit_reader(program, items->names[k], items->nodes[k], LW_DIRECTLY);
        const lw_name convert = lw_emit_converter(program, type_at(items, k), items->type);
        lw_emit(program, "#define lw_%s_%s(env, i) %s(%s(env, (lw_i64)(i), 0))\n", k == FIRST ? "first" : "second",
                name, convert.text, read.text);
    }
    const lw_node output = items->nodes[OUTPUT];
    const lw_name write = lw_emit_writer(program, items->names[OUTPUT], output, LW_DIRECTLY, &job->claims);
    const lw_name claim = lw_emit_claimer(program, items->names[OUTPUT], output, LW_DIRECTLY, &job->claims);
    const lw_name convert = lw_emit_converter(program, items->type, output.shape->type);
    lw_emit(program, "#define lw_store_%s(env, store, i, item) %s(env, (lw_i64)(i), 0, %s(item))\n", name, write.text,
            convert.text);
    lw_emit(program, "#define lw_%s_words(store) ((store) == 0 ? %u : (store) == 1 ? %u : %u)\n", name,
            items->nodes[FIRST].word, items->nodes[SECOND].word, output.word);
    lw_emit(program, "#define lw_claim_%s(env, i) %s(env, (lw_i64)(i), 0)\n", name, claim.text);
}

static bool fills_a_lane(lw_type type) { return lw_size_of(type) == 4 || lw_size_of(type) == 8; }

/* The bytes of a lane, where a CPU can merge in vectors, or else 0. */
static uint32_t lane_bytes(const merge_job *job) {
    const lw_type key = job->keys.type, value = job->values.type ? job->values.type : key;
    const bool fits = job->call.ctx->device->backend->run_loop && job->are_columns && !job->less.shape &&
                      !lw_is_record(key) && fills_a_lane(key) && fills_a_lane(value);
    return fits ? (uint32_t)lw_larger(lw_size_of(key), lw_size_of(value)) : 0;
}

static void generate(lw_program *program, const void *data) {
    const merge_job *job = data;
    lw_emit_strided(program, job->plan.threads);
    const lw_constant_macro constants[] = {
        {"HAS_VALUES", job->values.type != 0}, {"LANE_BYTES", lane_bytes(job)}, {"IS_DESCENDING", job->descending}};
    lw_emit_constants(program, constants, sizeof constants / sizeof *constants);
    define_items(program, job, &job->keys, "key");
    if (job->values.type) define_items(program, job, &job->values, "value");
    lw_emit(program, "#define LW_PRECEDES(env, a, b) %s(env, %s)\n",
            lw_emit_order(program, job->less, job->keys.type, job->keys.type).text, job->descending ? "b, a" : "a, b");
    lw_emit_merge_kernel(program, &job->plan, "algorithms/merge/kernel/inputs.h");
}

static lw_status find_kernel(const merge_job *job, lw_kernel **kernel) {
    uintptr_t key[11] = {(uintptr_t)generate, (uintptr_t)job->less.shape, job->descending, job->claims.owner_type,
                         lw_merge_traits(&job->plan)};
    for (unsigned k = FIRST; k <= OUTPUT; k++) {
        key[5 + 2 * k] = (uintptr_t)job->keys.nodes[k].shape;
        key[6 + 2 * k] = (uintptr_t)job->values.nodes[k].shape;
    }
    return lw_find_kernel(&job->call, &(lw_recipe){"lw_merge", key, sizeof key, generate, job, true}, kernel);
}

static lw_status launch(merge_job *job, lw_kernel *kernel) {
    const uint64_t count = job->call.words[LW_COUNT_WORD];
    if (job->claims.count) LW_TRY(lw_run_merge_pass(&job->call, kernel, &job->plan, LW_PASS_PREPARE, count));
    return lw_run_merge_stage(&job->call, kernel, &job->plan);
}

static lw_status run(lw_context *ctx, const lw_array *const *keys, const lw_merge_options *options) {
    static const lw_merge_options defaults;
    merge_job job;
    lw_kernel *kernel;
    LW_TRY(plan(&job, ctx, keys, options ? options : &defaults));
    LW_TRY(find_kernel(&job, &kernel));
    const lw_status status = lw_stage_in(&job.call);
    return lw_stage_out(&job.call, status == LW_OK ? launch(&job, kernel) : status);
}

lw_status lw_merge(lw_context *ctx, lw_array first, lw_array second, lw_array output, const lw_merge_options *options) {
    LW_OPERANDS(ctx, &first, &second, &output, options);
    return lw_within(__func__, run(ctx, (const lw_array *[]){&first, &second, &output}, options));
}
