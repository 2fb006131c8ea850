/* The steps of a sort that are the same for every engine. */
#include "algorithms/sort/job.h"

#include "core/stride.h"
#include "core/tuning.h"

lw_status lw_begin_sort(lw_sort_job *job, lw_call *call, lw_context *ctx, const char *name, unsigned own_words) {
    unsigned tables_word;
    job->call = call;
    job->offsets = job->less = job->values.input = job->values.output = (lw_node){0};
    job->descending = false;
    LW_TRY(lw_call_begin(call, ctx, name, LW_SORT_PLAN_WORDS));
    LW_TRY(lw_call_add_scratch(call, 0, &tables_word));
    for (; own_words; own_words--) call->words[call->word_count++] = 0;
    return LW_OK;
}

static bool is_empty(const lw_sort_job *job) { return !job->count || !job->segment_count; }

static lw_status plan_fetching(lw_sort_job *job) {
    lw_sorted_items *values = &job->values;
    const size_t size = values->output.shape ? lw_size_of(values->output.shape->type) : 0;
    job->fetched = job->fetched_output = (lw_node){0};
    if (size <= sizeof(uint64_t) || size + lw_size_of(job->keys.input.shape->type) <= LW_MAX_SORTED_ITEM_BYTES)
        return LW_OK;
    job->fetched = values->input;
    job->fetched_output = values->output;
    const lw_array indices = lw_indices(job->count);
    LW_TRY(lw_call_add(job->call, "values", &indices.term, LW_READ, &values->input));
    return lw_call_add_scratch_array(job->call, lw_counting_type(job->count), job->count, &values->output);
}

/* Keys and values are read before their places are written. All else that an output overwrites is copied first. */
static void plan_snapshots(lw_sort_job *job) {
    lw_call *call = job->call;
    job->is_in_place = false;
    for (lw_region *input = call->regions; input < call->regions + call->region_count; input++) {
        if (!lw_overwriter_of(call, input)) continue;
        if (lw_is_within(job->keys.input, input->node.word) || lw_is_within(job->values.input, input->node.word))
            job->is_in_place = true;
        else
            input->access |= LW_SNAPSHOT;
    }
}

/* On a GPU each digit of each word costs a wait for all blocks, however few the items. Even one leaf takes a launch for
 * each word, unless those can start early. The limits are the same on all, since a bundle serves GPUs of any size. */
static bool is_too_short_for_rounds(const lw_sort_job *job) {
    const lw_device *device = job->call->ctx->device;
    return device->info.is_gpu && lw_code_words(job->keys.type) > 1 && job->row_length == job->count &&
           (job->count > LW_LEAST_COMPARED_ITEMS || !device->backend->launch_early) &&
           job->count <= LW_MOST_COMPARED_ITEMS;
}

static const lw_sorter *choose_sorter(const lw_sort_job *job) {
    const lw_device *device = job->call->ctx->device;
    if (job->less.shape || lw_sorted_size(&job->keys) > LW_MAX_RADIX_KEY_BYTES) return &lw_merge_sorter;
    if (device->backend->run_loop) return &lw_cpu_radix_sorter;
    /* Intel's compiler for CPUs writes to freed memory in a kernel with as many barriers as the radix sort has. */
    if (device->speaks_opencl_c && !device->info.is_gpu) return &lw_merge_sorter;
    if (!device->info.has_independent_warps || is_too_short_for_rounds(job)) return &lw_merge_sorter;
    return lw_suits_counted_places(job) ? &lw_place_sorter : &lw_gpu_radix_sorter;
}

lw_status lw_plan_sort(lw_sort_job *job) {
    lw_call *call = job->call;
    lw_begin_claims(&job->claims, job->count);
    LW_TRY(lw_add_claims(call, &job->claims, job->keys.output, false));
    LW_TRY(lw_add_claims(call, &job->claims, job->values.output, false));
    LW_TRY(plan_fetching(job));
    plan_snapshots(job);
    lw_lay_out_columns(&job->keys, job->keys.input);
    lw_lay_out_columns(&job->values, job->values.output);
    job->sorter = choose_sorter(job);
    job->rounds = job->sorter == &lw_merge_sorter ? 1 : lw_code_words(job->keys.type);

    const lw_sort_needs needs = is_empty(job) ? (lw_sort_needs){0, false} : job->sorter->needs(job);
    const uint64_t stored = needs.uses_stores || job->rounds > 1 ? job->count : 0;
    lw_call_size_scratch(call, LW_TABLES_WORD, lw_scratch_bytes(needs.table_bytes, 1));
    LW_TRY(lw_add_stores(call, &job->keys, stored));
    return lw_add_stores(call, &job->values, stored);
}

static void generate_chores(lw_program *program, const void *data) {
    const lw_sort_job *job = ((const lw_sort_variant *)data)->job;
    const lw_node values = job->fetched.shape ? job->fetched_output : job->values.output;
    lw_emit_sorted_items(program, job, lw_striding_threads(program->device, LW_BLOCK_THREADS));
    const lw_name of_keys = lw_emit_claimer(program, "output", job->keys.output, LW_DIRECTLY, &job->claims);
    const lw_name of_values =
        values.shape ? lw_emit_claimer(program, "values_out", values, LW_DIRECTLY, &job->claims) : of_keys;
    lw_emit(program, "#define LW_CLAIM(env, i) (%s(env, i, 0), %s(env, i, 0))\n#define LW_FETCHES %d\n", of_keys.text,
            of_values.text, job->fetched.shape != NULL);
    lw_emit_file(program, "algorithms/sort/kernel/chores.h");
}

lw_status lw_find_sort_kernels(lw_sort_job *job) {
    job->chores = NULL;
    /* Without items, offsets must still be checked and a comparison compiled. */
    if (job->claims.count || job->fetched.shape || (is_empty(job) && (job->offsets.shape || job->less.shape)))
        LW_TRY(lw_find_sort_kernel((lw_sort_variant){job, 0}, "lw_sort_chores", generate_chores, &job->chores));
    return is_empty(job) ? LW_OK : job->sorter->find_kernels(job);
}

static lw_status run_chore(lw_sort_job *job, uint32_t pass, uint64_t count, uint64_t work) {
    const uint32_t threads = lw_striding_threads(job->call->ctx->device, LW_BLOCK_THREADS);
    job->call->words[LW_PASS_WORD] = pass;
    return lw_run_strided(job->call, job->chores, count, (lw_stride){threads, 0, threads, LW_INDEXING_WORK + work});
}

lw_status lw_launch_sort(lw_sort_job *job) {
    uint64_t *words = job->call->words;
    words[LW_COUNT_WORD] = job->count;
    words[LW_SEGMENTS_WORD] = job->segment_count;
    words[LW_ROW_LENGTH_WORD] = job->row_length;

    if (is_empty(job)) return job->offsets.shape ? run_chore(job, LW_PASS_CHECK, job->segment_count + 1, 0) : LW_OK;
    if (job->claims.count) LW_TRY(run_chore(job, LW_PASS_CLAIM, job->count, 0));
    for (uint32_t round = job->rounds; round--;) {
        words[LW_ROUND_WORD] = round;
        LW_TRY(job->sorter->launch(job));
    }
    return job->fetched.shape ? run_chore(job, LW_PASS_FETCH, job->count, lw_size_of(job->fetched.shape->type)) : LW_OK;
}
