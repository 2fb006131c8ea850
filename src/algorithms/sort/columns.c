/* Where each column of a sort's keys or values lies, in each store. */
#include "algorithms/sort/job.h"

static lw_node column_of(lw_node view, unsigned k) {
    return view.shape && view.shape->kind == LW_SHAPE_ZIP ? lw_child_of(view, k) : (lw_node){0};
}

static unsigned plain_word(lw_node view, lw_type type) {
    return view.shape && lw_is_memory(view.shape) && view.shape->type == type ? view.word : 0;
}

static void add_columns(lw_sorted_items *items, const lw_shape *guide, lw_node input, lw_node output) {
    if (guide->kind == LW_SHAPE_ZIP) {
        for (unsigned k = 0; k < guide->child_count; k++)
            add_columns(items, guide->children[k].shape, column_of(input, k), column_of(output, k));
        return;
    }
    items->columns[items->column_count].type = guide->type;
    unsigned *words = items->columns[items->column_count++].words;
    words[LW_INPUT] = plain_word(input, guide->type);
    words[LW_SPARE] = 0;
    words[LW_HOME] = plain_word(output, guide->type);
    items->is_input_plain &= words[LW_INPUT] != 0;
    items->is_home_output &= words[LW_HOME] != 0;
}

void lw_lay_out_columns(lw_sorted_items *items, lw_node guide) {
    items->type = guide.shape ? guide.shape->type : 0;
    items->column_count = 0;
    items->is_input_plain = items->is_home_output = true;
    if (guide.shape) add_columns(items, guide.shape, items->input, items->output);
}

lw_status lw_add_stores(lw_call *call, lw_sorted_items *items, uint64_t count) {
    for (unsigned k = 0; k < items->column_count; k++) {
        const size_t size = lw_scratch_bytes(count, lw_size_of(items->columns[k].type));
        for (unsigned store = LW_SPARE; store <= LW_HOME; store++)
            if (!items->columns[k].words[store])
                LW_TRY(lw_call_add_scratch(call, size, &items->columns[k].words[store]));
    }
    return LW_OK;
}
