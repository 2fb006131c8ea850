/* Writes the definitions that the files in kernel/ build on. */
#include "algorithms/top_k/job.h"

#include "core/log2.h"
#include "core/stride.h"
#include "core/tuning.h"
#include "jit/kernel_cache.h"

typedef struct {
    const lw_top_job *job;
    lw_top_traits traits;
} variant;

static void define_results(lw_program *program, const lw_top_job *job, lw_type index) {
    const lw_type key = job->keys.shape->type;
    const lw_name write = lw_emit_writer(program, "output", job->output, LW_DIRECTLY, &job->claims);
    const lw_name convert = lw_emit_converter(program, key, job->output.shape->type);
    lw_emit(program, "#define LW_PUT_KEY(env, i, key) %s(env, i, 0, %s(key))\n", write.text, convert.text);
    lw_emit_alias(program, "LW_CLAIM", lw_emit_claimer(program, "output", job->output, LW_DIRECTLY, &job->claims));
    lw_emit_typedef(program, "lw_key", key);
    lw_emit_typedef(program, "lw_index", index);
    if (job->indices.shape)
        lw_emit_alias(program, "LW_PUT_INDEX", lw_emit_number_writer(program, "indices", job->indices, index));
    else
        lw_emit(program, "#define LW_PUT_INDEX(env, i, index) (void)(index)\n");
}

static void define_decoder(lw_program *program, lw_type key) {
    const char *widen = lw_widener(key);
    lw_emit_alias(program, "LW_DECODE", lw_emit_decoder(program, key));
    if (lw_is_integer(key))
        lw_emit(program, "#define LW_IS_CERTAIN(key) true\n");
    else
        lw_emit(program, "#define LW_IS_CERTAIN(key) (%s(key) < 0 || %s(key) > 0)\n", widen, widen);
}

static void define_candidates(lw_program *program, const lw_top_job *job, const lw_top_traits *traits) {
    const lw_type key = job->keys.shape->type;
    const uint32_t words = (uint32_t)lw_size_of(traits->candidate) / 4;
    const lw_constant_macro constants[] = {{"CODE_BITS", lw_code_bits(key)},
                                           {"CODE_WORDS", lw_code_words(key)},
                                           {"INDEX_BITS", traits->index_bits},
                                           {"CANDIDATE_WORDS", words},
                                           {"READS_KEYS", traits->reads_keys}};
    lw_emit_constants(program, constants, sizeof constants / sizeof *constants);
    lw_emit_typedef(program, "lw_code", lw_code_type(key));
    lw_emit_typedef(program, "lw_candidate", traits->candidate);
    lw_emit_alias(program, "LW_KEY", lw_emit_reader(program, "keys", job->keys, LW_DIRECTLY));
    lw_emit_alias(program, "LW_ENCODE", lw_emit_code(program, key));
    if (!lw_is_record(key)) define_decoder(program, key);
    lw_emit_file(program, "algorithms/top_k/kernel/candidate.h");
}

static void define_method(lw_program *program, const lw_top_traits *traits) {
    const bool by_digits = traits->method == LW_TOP_BY_DIGITS, is_scalar = !lw_is_record(traits->candidate);
    const lw_constant_macro constants[] = {
        {"ITEMS", traits->items},
        {"GROUP", traits->group},
        {"SORTED_ITEMS", traits->sorted_items},
        {"FULLEST_BUCKET", LW_TOP_FULLEST_BUCKET},
        {"PRUNED_ITEMS", LW_TOP_POOLED_ITEMS},
        {"BIN_BITS", by_digits ? LW_TOP_DIGIT_BITS : lw_log2(traits->threads) + LW_TOP_THREAD_BIN_BITS},
        {"RESIDENT_BLOCKS", is_scalar ? LW_TOP_RESIDENT_THREADS / traits->threads : 0}};
    const lw_constant_macro for_threads[] = {{"TILE", LW_TOP_SERIAL_TILE},
                                             {"COLUMN_DEPTH", LW_TOP_COLUMN_DEPTH},
                                             {"COLUMN_BATCH", LW_TOP_COLUMN_BATCH},
                                             {"BATCH", LW_TOP_SIFTED_ITEMS},
                                             {"FEW", is_scalar ? LW_TOP_RANKED_ITEMS : LW_TOP_RANKED_RECORDS}};
    if (traits->method == LW_TOP_BY_THREADS) {
        lw_emit_constants(program, for_threads, sizeof for_threads / sizeof *for_threads);
        lw_emit_typedef(program, "lw_rank", traits->candidate == LW_U64 ? LW_U64 : LW_U32);
    } else {
        lw_emit_constants(program, constants, sizeof constants / sizeof *constants);
        lw_emit_typedef(program, "lw_tally", by_digits ? traits->index : LW_U32);
    }
}

static void generate(lw_program *program, const void *data) {
    static const char *const files[] = {"algorithms/top_k/kernel/lanes.h", "algorithms/top_k/kernel/block.h",
                                        "algorithms/top_k/kernel/digits.h", "algorithms/top_k/kernel/serial.h",
                                        "algorithms/top_k/kernel/sorted.h"};
    const lw_top_job *job = ((const variant *)data)->job;
    const lw_top_traits *traits = &((const variant *)data)->traits;
    const lw_constant_macro constants[] = {{"EVEN_STORE_WORD", job->stores[0].word},
                                           {"ODD_STORE_WORD", job->stores[1].word},
                                           {"HAS_INDICES", job->indices.shape != NULL}};
    lw_emit_strided(program, traits->threads);
    lw_emit_constants(program, constants, sizeof constants / sizeof *constants);
    define_results(program, job, traits->index);
    if (traits->candidate) define_candidates(program, job, traits);
    if (traits->method != LW_TOP_BY_SORT) define_method(program, traits);
    lw_emit_file(program, files[traits->method]);
}

lw_status lw_find_top_kernel(const lw_top_job *job, lw_top_traits traits, lw_kernel **kernel) {
    static const char *const entries[] = {"lw_top_lanes", "lw_top_blocks", "lw_top_digits", "lw_top_threads",
                                          "lw_top_sorted"};
    const uintptr_t key[] = {(uintptr_t)generate,
                             (uintptr_t)job->keys.shape,
                             (uintptr_t)job->output.shape,
                             (uintptr_t)job->indices.shape,
                             job->claims.owner_type,
                             job->call.word_count,
                             traits.method,
                             traits.index,
                             traits.candidate,
                             traits.index_bits,
                             traits.threads,
                             traits.group,
                             traits.items,
                             traits.sorted_items,
                             traits.reads_keys};
    const lw_recipe recipe = {entries[traits.method], key, sizeof key, generate, &(variant){job, traits}, true};
    return lw_find_kernel(&job->call, &recipe, kernel);
}
