/* What a sweep knows of a span of items, and what it does with one item, on any device. generate.c defines the LW_
 * names that this folder uses. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_STATE_H
#define LW_ALGORITHMS_SWEEP_KERNEL_STATE_H

#include "algorithms/sweep/protocol.h"
#include "jit/kernel/entry.h"

#define LW_FOLDS (LW_KIND != LW_SELECTION)
#define LW_ENDS_AT_HEADS (LW_KIND == LW_SEGMENT_TOTALS || LW_KIND == LW_RUN_TOTALS)
#define LW_IS_MARKED (LW_MARKS != LW_BY_NOTHING)
#if LW_HAS_KEYS
#define lw_key_at lw_keys_at
#else
#define lw_key_at lw_input_at
#endif

typedef struct {
#if LW_FOLDS
    lw_accumulator value; /* of the items from the last head on */
#endif
#if LW_IS_MARKED
    LW_AFTER_VALUE
    lw_tally marks; /* how many; or, unless the sweep compacts, whether there are any */
    LW_AFTER_MARKS
#endif
} lw_state;
LW_STATIC_ASSERT(sizeof(lw_state) == LW_STATE_SIZE, "the plan has another size of state");

/* With no identity, the state of no items must be told apart. */
typedef struct {
    lw_state state;
#if defined(LW_TARGET_OPENCL)
    lw_u32 exists; /* for less padding: see lw_emit_padding */
#else
    lw_bool exists;
#endif
} lw_prefix;

/* The marks of a tile that has no items. With sound offsets a head follows, but bad ones must not make it an operand.
 */
#define LW_VOID (LW_HAS_BOUNDS(LW_MARKS) ? 1U << 31 : 0)

LW_DEVICE lw_state lw_combine(lw_env *env, lw_state a, lw_state b) {
#if LW_IS_DIRECT && LW_MEASURE == LW_AS_ITEM_AND_PLACE
    /* The lanes' items are interleaved, and the earlier place wins a tie. */
    const lw_bool is_in_order = a.value.place < b.value.place;
    b.value = LW_OPERATOR(env, is_in_order ? a.value : b.value, is_in_order ? b.value : a.value);
#elif LW_FOLDS && LW_KIND != LW_NEIGHBOURS && LW_IS_MARKED
    if (!b.marks && !(a.marks & LW_VOID)) b.value = LW_OPERATOR(env, a.value, b.value);
#elif LW_FOLDS && LW_KIND != LW_NEIGHBOURS
    b.value = LW_OPERATOR(env, a.value, b.value);
#endif
#if LW_IS_MARKED
    b.marks = LW_COMPACTS(LW_KIND) ? a.marks + b.marks : b.marks ? b.marks : a.marks != 0;
#endif
    return b;
}

LW_DEVICE lw_prefix lw_unless_void(lw_prefix prefix) {
#if LW_HAS_BOUNDS(LW_MARKS)
    prefix.exists &= !(prefix.state.marks & LW_VOID);
#endif
    return prefix;
}

LW_DEVICE lw_state lw_after(lw_env *env, lw_prefix prefix, lw_state state) {
    if (prefix.exists) state = lw_combine(env, prefix.state, state);
    return state;
}

LW_DEVICE void lw_append(lw_env *env, lw_prefix *prefix, lw_state state) {
    prefix->state = lw_after(env, *prefix, state);
    prefix->exists = true;
}

/* What a tile without items publishes. */
LW_DEVICE lw_state lw_empty_state(const lw_env *env) {
    lw_state state = {0};
#if defined(LW_EMPTY)
    state.value = LW_EMPTY(env);
#endif
#if LW_IS_MARKED
    state.marks = LW_VOID;
#endif
    return state;
}

LW_DEVICE lw_prefix lw_no_prefix(void) {
    const lw_prefix none = {0};
    return none;
}

/* The arrays' index of the first in memory of `count` items, from a position in the sweep's order. */
LW_DEVICE lw_i64 lw_index_of(const lw_env *env, lw_u64 position, lw_u32 count) {
    return (lw_i64)(LW_IS_REVERSED ? lw_word(env, LW_COUNT_WORD) - position - count : position);
}

#if LW_FOLDS
LW_DEVICE lw_accumulator lw_operand(lw_env *env, lw_input_item kept, lw_i64 i) {
    const LW_TYPEOF(LW_MAPPED(kept, i)) item = LW_MAPPED(kept, i);
#if LW_MEASURE == LW_AS_HIT
    return LW_PREDICATE(env, item, i);
#elif LW_MEASURE == LW_AS_HIT_PLACE
    return LW_PREDICATE(env, item, i) ? (lw_accumulator)i : LW_EMPTY(env);
#elif LW_MEASURE == LW_AS_ITEM_AND_PLACE
    lw_accumulator placed;
    placed.item = LW_TO_OPERAND(item);
    placed.place = i;
    return placed;
#else
    return LW_TO_OPERAND(item);
#endif
}

/* Takes one more operand into `running`, which is unset unless `has_left`, and returns the item's result. For the
 * totals of segments and runs, only a head has one: the total before it. */
LW_DEVICE lw_accumulator lw_advance(lw_env *env, lw_accumulator *running, lw_bool has_left, lw_bool is_head,
                                    lw_accumulator operand) {
    const lw_accumulator before = *running;
    lw_accumulator left = before, folded = operand;
#if LW_HAS_INIT || LW_KIND == LW_EXCLUSIVE
    if (is_head) left = LW_EMPTY(env);
#endif
    if (is_head ? LW_HAS_INIT : has_left) folded = LW_OPERATOR(env, left, operand);
    *running = LW_KIND == LW_NEIGHBOURS ? operand : folded;
    return LW_KIND == LW_EXCLUSIVE ? left : LW_ENDS_AT_HEADS ? before : folded;
}
#endif

#endif
