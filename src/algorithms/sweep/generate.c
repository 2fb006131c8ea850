/* Writes the definitions that the files in kernel/ build on. */
#include "algorithms/sweep/job.h"

#include "core/tuning.h"

static lw_type type_of(lw_node array) { return array.shape ? array.shape->type : 0; }

static bool is_computed(const lw_shape *view) {
    for (unsigned k = 0; view->kind == LW_SHAPE_ZIP && k < view->child_count; k++)
        if (is_computed(view->children[k].shape)) return true;
    return view->kind == LW_SHAPE_MAP || view->kind == LW_SHAPE_PERMUTE;
}

static void define_constants(lw_program *program, const lw_sweep_plan *plan) {
    const lw_sweep_job *job = plan->job;
    const lw_sweep *request = job->request;
    const lw_built_in built_in = job->function.shape ? job->function.shape->built_in : LW_NOT_BUILT_IN;
    const bool is_of_numbers = job->accumulator && !lw_is_record(job->accumulator) && job->accumulator != LW_BOOL;
    const size_t size = lw_size_of(job->accumulator);
    /* A compiler regroups sums of integer fields by itself. */
    const bool is_short_sum =
        built_in == LW_BUILT_IN_SUM && (size == 8 || size == 16) && !lw_has_only_integers(job->accumulator);
    const lw_constant_macro constants[] = {
        {"KIND", request->kind},
        {"MARKS", job->marks},
        {"MEASURE", request->measure},
        {"IS_REVERSED", request->is_reversed},
        {"IS_PARTITION", request->is_partition},
        {"STOPS_EARLY", plan->stops_early},
        {"MAY_SKIP", !LW_COMPACTS(request->kind) && lw_may_stop_early(&job->call)},
        {"IS_DIRECT", plan->is_direct},
        {"INTERLEAVES", plan->interleaves},
        {"HAS_INIT", request->init != NULL},
        {"COMMUTES", is_of_numbers ? lw_has_identity(built_in) : is_short_sum},
        {"ADDS", is_of_numbers && built_in == LW_BUILT_IN_SUM},
        {"ADDS_INTEGERS", is_of_numbers && built_in == LW_BUILT_IN_SUM && lw_is_integer(job->accumulator)},
        {"IS_SERIAL", plan->is_serial},
        {"IS_LOOP", program->device->backend->run_loop != NULL},
        {"WAITS", plan->waits},
        {"THREADS", plan->threads},
        {"INPUT_IS_COMPUTED", is_computed(job->input.shape)},
        {"PREFETCHES_TILE", plan->prefetches_tile},
        {"HAS_KEYS", job->keys.shape != NULL},
        {"OFFSET_SIZE", (uint32_t)lw_size_of(type_of(job->offsets))},
        {"RESIDENT_BLOCKS", plan->resident_blocks},
        {"SHORT_ITEMS", LW_SHORT_SEGMENT_ITEMS},
        {"SHORT_MEAN_ITEMS", LW_SHORT_SEGMENT_MEAN},
        {"FEW_ITEMS", LW_FEW_RESULTS},
        {"IDLE_NANOSECONDS", LW_POLL_NANOSECONDS},
        {"PACK", plan->pack},
        {"GROUP", plan->group},
        {"RADIX_BITS", plan->radix_bits},
        {"SNAP", plan->snap},
        {"STATE_SIZE", plan->state_size},
        {"INPUT_ROOM", plan->rooms.input},
        {"KEYS_ROOM", plan->rooms.keys},
        {"RESULTS_ROOM", plan->rooms.results},
        {"REST_ROOM", plan->rooms.rest},
        {"BYTES_IN_FLIGHT", LW_SWEEP_BYTES_IN_FLIGHT},
        {"FEWEST_VECTOR_ITEMS", LW_CPU_FEWEST_VECTOR_ITEMS},
        {"TILE_BYTES", LW_CPU_TILE_BYTES},
        {"BATCH_BYTES", LW_CPU_SWEEP_BATCH_BYTES},
        {"PREFETCH_BYTES", LW_CPU_PREFETCH_BYTES}};
    lw_emit_constants(program, constants, sizeof constants / sizeof *constants);

    lw_emit_typedef(program, "lw_input_item", type_of(plan->source));
    lw_emit_typedef(program, "lw_key_item", lw_tested_type(job));
    lw_emit_typedef(program, "lw_accumulator", job->accumulator);
    lw_emit_typedef(program, "lw_result_item", plan->result);
    lw_emit_typedef(program, "lw_side_item", lw_moved_type(job));
    lw_emit_typedef(program, "lw_tally", lw_tally_type(job));
}

static void define_state_padding(lw_program *program, const lw_sweep_plan *plan) {
    const uint64_t marks = lw_marks_offset(plan->job);
    lw_emit(program, "#define LW_AFTER_VALUE");
    lw_emit_padding(program, lw_size_of(plan->job->accumulator), marks);
    lw_emit(program, "\n#define LW_AFTER_MARKS");
    lw_emit_padding(program, marks + lw_size_of(lw_tally_type(plan->job)), plan->state_size);
    lw_emit(program, "\n");
}

static void define_row(lw_program *program, const lw_sweep_job *job) {
    const lw_region *end = job->call.regions + job->call.region_count;
    for (const lw_region *region = job->call.regions; region < end; region++)
        if (lw_is_stream_of(region, job->input) || lw_is_stream_of(region, job->keys))
            lw_emit_type(program, type_of(region->node));
    lw_emit(program, "typedef struct {");
    for (const lw_region *region = job->call.regions; region < end; region++)
        if (lw_is_stream_of(region, job->input) || lw_is_stream_of(region, job->keys))
            lw_emit(program, " %s stream_%u;", lw_emit_type(program, type_of(region->node)).text, region->node.word);
    lw_emit(program, " char never_empty; } lw_row;\n");
}

/* lw_NAME_word is where the words of plain memory start, or 0. */
static void define_word(lw_program *program, const char *name, lw_node array, bool is_plain) {
    lw_emit(program, "#define lw_%s_word %u\n", name, is_plain ? array.word : 0);
}

/* lw_NAME_at(env, i), and for a block lw_NAME_fill. */
static void define_source(lw_program *program, const lw_sweep_plan *plan, const char *name, const char *label,
                          lw_node source) {
    define_word(program, name, source, lw_is_plain(source, type_of(source)));
    if (!source.shape) return;
    const lw_call *call = &plan->job->call;
    lw_emit_alias(program, "LW_SOURCE_READ", lw_emit_reader(program, label, source, LW_THROUGH_ROW));
    lw_emit_alias(program, "LW_SOURCE_ITEM", lw_emit_type(program, type_of(source)));
    lw_emit(program, "#define LW_SOURCE(part) lw_%s_##part\n#define LW_SOURCE_STREAMS(X)", name);
    for (const lw_region *region = call->regions; region < call->regions + call->region_count; region++)
        if (lw_is_stream_of(region, source))
            lw_emit(program, " X(%u, %s)", region->node.word, lw_emit_type(program, type_of(region->node)).text);
    lw_emit(program, "\n");
    lw_emit_template(program, "algorithms/sweep/kernel/source.h");
}

/* lw_NAME_put(env, i, item), which converts, or only claims. */
static void define_sink(lw_program *program, const lw_sweep_plan *plan, const char *name, lw_node sink, lw_type item) {
    const lw_claims *claims = &plan->job->claims;
    const bool is_kept = sink.shape && type_of(sink) != LW_DISCARDED;
    const bool is_place = plan->job->request->measure == LW_AS_ITEM_AND_PLACE;
    lw_name put = {""}, convert = {""};
    if (is_kept && plan->is_claiming) {
        put = lw_emit_claimer(program, name, sink, LW_DIRECTLY, claims);
    } else if (is_kept) {
        put = lw_emit_writer(program, name, sink, LW_DIRECTLY, claims);
        convert = lw_emit_converter(program, is_place ? lw_info(item)->fields[1].type : item, type_of(sink));
    }
    define_word(program, name, sink, !plan->is_claiming && lw_is_plain(sink, item));
    lw_emit(program, "LW_DEVICE void lw_%s_put(lw_env *env, lw_u64 i, %s item) { ", name,
            lw_emit_type(program, item).text);
    if (*convert.text)
        lw_emit(program, "%s(env, (lw_i64)i, 0, %s(item%s));", put.text, convert.text, is_place ? ".place" : "");
    else if (*put.text)
        lw_emit(program, "%s(env, (lw_i64)i, 0);", put.text);
    lw_emit(program, " }\n");
}

/* For a CPU, where the operator picks a float, a number with its place, or a record that starts with a number. */
static void define_contest(lw_program *program, const lw_sweep_job *job) {
    const lw_built_in built_in = job->function.shape->built_in;
    const bool has_place = job->request->measure == LW_AS_ITEM_AND_PLACE;
    const lw_type item = has_place ? lw_info(job->accumulator)->fields->type : job->accumulator;
    const lw_field *lead = lw_is_record(item) ? lw_info(item)->fields : NULL;
    const lw_type number = lead ? lead->type : item;
    if (!has_place && built_in != LW_BUILT_IN_MIN && built_in != LW_BUILT_IN_MAX) return;
    if (lead ? lead->bounds || lw_is_record(number) : !has_place && lw_is_integer(number)) return;
    lw_emit_typedef(program, "lw_number", number == LW_BOOL ? LW_U8 : lw_working_type(number));
    lw_emit(program, "#define LW_NUMBER_OF(operand) %s((operand)%s%s%s)\n", lw_widener(number),
            has_place ? ".item" : "", lead ? "." : "", lead ? lead->name : "");
    lw_emit(program, "#define %s %c\n", lead ? "LW_BEATS_LEAD" : "LW_BEATS_NUMBER",
            built_in == LW_BUILT_IN_MIN || built_in == LW_BUILT_IN_ARGMIN ? '<' : '>');
}

static void define_functions(lw_program *program, const lw_sweep_plan *plan) {
    const lw_sweep_job *job = plan->job;
    const lw_type input = type_of(job->input), key = lw_tested_type(job);
    if (job->predicate.shape)
        lw_emit_alias(program, "LW_PREDICATE", lw_emit_function(program, "predicate", job->predicate, key, LW_BOOL));
    if (job->equal.shape)
        lw_emit_alias(program, "LW_EQUAL", lw_emit_operator(program, "equal", job->equal, key, LW_BOOL));
    else if (job->marks == LW_BY_KEYS)
        lw_emit(program, "#define LW_EQUAL(env, a, b) %s(a, b)\n", lw_emit_matcher(program, key).text);
    if (job->offsets.shape)
        lw_emit_alias(program, "LW_OFFSET", lw_emit_reader(program, "segments", job->offsets, LW_DIRECTLY));
    define_word(program, "offsets", job->offsets, lw_is_plain(job->offsets, type_of(job->offsets)));
    if (job->empty.shape) lw_emit_alias(program, "LW_EMPTY", lw_emit_unpacker(program, job->empty, false));
    if (!job->function.shape) return;
    if (plan->source.shape == job->input.shape)
        lw_emit(program, "#define LW_MAPPED(item, i) (item)\n");
    else
        lw_emit(program, "#define LW_MAPPED(item, i) %s(env, item, (lw_i64)lw_word(env, %u) + (i))\n",
                lw_emit_function(program, "input", lw_child_of(job->input, 1), type_of(plan->source), input).text,
                job->input.word);

    const lw_type accumulator = job->accumulator;
    const uint8_t measure = job->request->measure;
    lw_emit_alias(program, "LW_OPERATOR",
                  lw_emit_operator(program, "function", job->function, accumulator, accumulator));
    if (program->device->backend->run_loop) define_contest(program, job);
    lw_emit_alias(program, "LW_TO_RESULT", lw_emit_converter(program, accumulator, plan->result));
    if (measure == LW_AS_ITEM || measure == LW_AS_ITEM_AND_PLACE)
        lw_emit_alias(program, "LW_TO_OPERAND",
                      lw_emit_converter(program, input,
                                        measure == LW_AS_ITEM ? accumulator : lw_info(accumulator)->fields->type));
}

void lw_generate_sweep(lw_program *program, const void *data) {
    const lw_sweep_plan *plan = data;
    const lw_sweep_job *job = plan->job;
    const lw_sweep *request = job->request;
    lw_emit_file(program, "algorithms/sweep/protocol.h");
    define_constants(program, plan);
    define_state_padding(program, plan);
    define_row(program, job);
    define_functions(program, plan);
    define_sink(program, plan, "output", job->output, plan->result);
    define_sink(program, plan, "side", request->is_partition ? job->output : job->side, lw_moved_type(job));
    if (job->counter.shape) define_sink(program, plan, "count", job->counter, LW_U64);
    if (program->device->backend->run_loop) lw_emit_file(program, "jit/kernel/cpu_compress.h");
    if (!plan->is_serial) lw_emit_file(program, "algorithms/sweep/kernel/copy.h");
    define_source(program, plan, "input", "input", plan->source);
    define_source(program, plan, "keys", request->keys_name, job->keys);
    lw_emit_file(program, plan->is_serial ? "algorithms/sweep/kernel/serial.h" : "algorithms/sweep/kernel/block.h");
}
