/* Writes the definitions that the files in kernel/ build on. */
#include "algorithms/histogram/job.h"

#include "core/stride.h"
#include "core/tuning.h"

static void define_constants(lw_program *program, const lw_histogram_job *job) {
    const lw_type item = job->input.shape->type;
    const uint32_t pack = lw_is_memory(job->input.shape) && !job->weights.shape ? lw_items_in(16, item, 16) : 1;
    const lw_constant_macro constants[] = {
        {"RULE", job->rule},
        {"CACHES", job->caches},
        {"VALUES", job->counts_values ? LW_BYTE_VALUES : 0},
        {"INPUT_WORD", lw_is_memory(job->input.shape) ? job->input.word : 0},
        {"PACK", pack},
        {"LOADS", lw_items_in(LW_COUNTING_BYTES_IN_FLIGHT / pack, item, LW_COUNTING_LOADS)},
        {"TABLE_LOADS", LW_SUMMED_TABLES},
        {"PART_GAP", lw_gap_tallies(job)},
        {"COPIES", LW_CPU_TALLY_COPIES},
        {"PREFETCH_BYTES", LW_CPU_PREFETCH_BYTES},
        {"BATCH", LW_CPU_COUNTING_BATCH}};
    lw_emit_strided(program, job->threads);
    lw_emit_constants(program, constants, sizeof constants / sizeof *constants);
}

static void define_comparisons(lw_program *program, lw_type item, lw_type edge) {
    lw_emit_alias(program, "LW_EDGE_PRECEDES_ITEM", lw_emit_order(program, (lw_node){0}, edge, item));
    lw_emit_alias(program, "LW_ITEM_PRECEDES_EDGE", lw_emit_order(program, (lw_node){0}, item, edge));
}

static void define_edges(lw_program *program, const lw_histogram_job *job) {
    const lw_type edge = job->edges.shape->type;
    define_comparisons(program, job->input.shape->type, edge);
    lw_emit_typedef(program, "lw_key", edge);
    lw_emit_typedef(program, "lw_place", LW_U32);
    lw_emit_alias(program, "LW_KEY", lw_emit_reader(program, "edges", job->edges, LW_DIRECTLY));
    lw_emit_alias(program, "LW_EDGE_PRECEDES_EDGE", lw_emit_order(program, (lw_node){0}, edge, edge));
    lw_emit_alias(program, "LW_WIDENED", lw_emit_converter(program, edge, lw_working_type(edge)));
}

static void define_step(lw_program *program, const lw_histogram_job *job) {
    define_comparisons(program, job->input.shape->type, lw_edge_type(job));
    lw_emit_typedef(program, "lw_real", lw_real_type(job));
    lw_emit_typedef(program, "lw_real_bits", lw_real_type(job) == LW_F64 ? LW_U64 : LW_U32);
    lw_emit_typedef(program, "lw_edge", lw_edge_type(job));
    lw_emit_alias(program, "LW_TO_EDGE", lw_emit_converter(program, job->input.shape->type, lw_edge_type(job)));
    /* Adding this leaves no bit for a fraction. */
    lw_emit(program, "#define LW_ROUNDING_TERM %s\n", lw_real_type(job) == LW_F64 ? "0x1.8p52" : "0x1.8p23F");
}

void lw_generate_histogram(lw_program *program, const void *data) {
    const lw_histogram_job *job = data;
    const lw_type item = job->input.shape->type;
    define_constants(program, job);
    lw_emit_typedef(program, "lw_needle", item);
    lw_emit_typedef(program, "lw_unsigned", lw_size_of(item) == 8 ? LW_U64 : LW_U32);
    lw_emit_typedef(program, "lw_tally", job->tally);
    lw_emit_alias(program, "LW_INPUT", lw_emit_reader(program, "input", job->input, LW_DIRECTLY));
    lw_emit_alias(program, "LW_PUT", lw_emit_number_writer(program, "counts", job->counts, job->tally));
    if (job->weights.shape)
        lw_emit(program, "#define LW_WEIGHT(env, i) ((lw_tally)%s(env, i, 0))\n",
                lw_emit_reader(program, "weights", job->weights, LW_DIRECTLY).text);
    else
        lw_emit(program, "#define LW_WEIGHT(env, i) 1\n");
    if (job->rule == LW_BY_EDGES) define_edges(program, job);
    if (job->rule == LW_BY_STEP) define_step(program, job);
    lw_emit_file(program, program->device->backend->run_loop ? "algorithms/histogram/kernel/loop.h"
                                                             : "algorithms/histogram/kernel/block.h");
}
