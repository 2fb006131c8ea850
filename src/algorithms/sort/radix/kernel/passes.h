/* Sorts from the lowest digit up, in one launch whose time hardly depends on the keys. In each pass blocks count their
 * strips, wait for each other, scatter them, and wait again. A digit that no keys differ in gets no pass. */
#include "algorithms/sort/radix/kernel/scatter.h"

/* In the first pass a block takes strips until none is left, so every strip that it waits for has a running owner. As
 * a rule it gets one. Returns whether it has a kth. */
LW_DEVICE lw_bool lw_owns(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 k, lw_pass pass) {
    if (pass.number == 0) {
        if (lw_thread() == 0) bench->strips[k] = (lw_u16)lw_atomic_add(&lw_census_of(env)->taken, 1U);
        lw_sync();
    }
    return lw_agreed(bench->strips[k] < lw_strip_count(env));
}

/* Returns how many strips the block has. The last stays in shared memory if it is one tile. */
LW_DEVICE lw_u32 lw_count_own_strips(lw_env *env, LW_LOCAL lw_bench *bench, lw_pass pass, lw_code first,
                                     lw_u32 *held_start) {
    lw_u32 owned = 0;
    for (; lw_owns(env, bench, owned, pass); owned++) {
        const lw_u32 number = bench->strips[owned];
        if (lw_strip_tiles(env) == 1) {
            lw_sync();
            lw_stage_tile(env, bench, pass.from, number);
            *held_start = lw_order_staged(env, bench, lw_items_in_tile(env, number), pass, &number, first).start;
        } else {
            lw_code varying = 0;
            const lw_u32 count = lw_count_strip(env, bench, lw_strip_at(env, number), pass, first, &varying);
            lw_publish_strip(env, bench, number, pass, count, varying);
        }
    }
    return owned;
}

/* For strips of one tile. Only a block that has several must load any again. */
LW_DEVICE void lw_scatter_own_tiles(lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 owned, lw_pass pass, lw_u32 start) {
    LW_NO_UNROLL
    for (lw_u32 k = owned; k--;) {
        const lw_u32 tile = bench->strips[k], count = lw_items_in_tile(env, tile);
        const lw_place place = lw_first_place(env, bench, tile, pass);
        if (lw_agreed(k + 1 < owned)) {
            lw_stage_tile(env, bench, pass.from, tile);
            start = lw_order_staged(env, bench, count, pass, 0, 0).start;
        }
        lw_scatter_ordered(env, bench, count, pass, place - start);
    }
}

LW_DEVICE void lw_publish_places(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 owned, lw_pass pass) {
    LW_NO_UNROLL
    for (lw_u32 k = 0; k < owned; k++) {
        const lw_place place = lw_first_place(env, bench, bench->strips[k], pass);
        if (lw_thread() < LW_DIGITS) lw_census_of(env)->places[bench->strips[k]][lw_thread()] = place;
        lw_report_done(&lw_census_of(env)->done, 1);
    }
}

/* Passes take turns with the stores so that the last reaches the target. In place, the first must not write home, so an
 * odd number of them ends in the spare store. */
LW_DEVICE void lw_run_passes(lw_env *env, LW_LOCAL lw_bench *bench) {
    LW_GLOBAL lw_census *census = lw_census_of(env);
    const lw_code first = lw_code_of(env, lw_load_key(env, lw_source(env), 0));
    lw_pass pass = {0, lw_source(env), 0};
    lw_u32 left = 0, wanted = 0, owned; /* `left` has a bit for each pass to come */
    lw_bool ends_in_spare = false;
    if (lw_thread() == 0) bench->varying = 0;
    LW_NO_UNROLL
    for (;; pass.number = lw_lowest_bit(left)) {
        lw_u32 held_start = 0;
        owned = lw_count_own_strips(env, bench, pass, first, &held_start);
        if (lw_agreed(!owned)) return;
        lw_await_done(&census->done, wanted += lw_strip_count(env));
        if (pass.number == 0) {
            left = census->varying;
            ends_in_spare = lw_word(env, LW_IN_PLACE_WORD) && lw_count_bits(left) % 2;
        }
        if (LW_CODES_SAY_ALL && lw_agreed(LW_ONLY_FILLS || (!(left & ~(1U << pass.number)) && pass.from == LW_INPUT))) {
            lw_fill_strips(env, bench, owned, pass, first);
            return;
        }
        if (lw_agreed(left >> pass.number & 1)) {
            left &= left - 1;
            pass.to = (lw_count_bits(left) + ends_in_spare) % 2 ? LW_SPARE : left ? LW_HOME : lw_target(env);
            if (lw_strip_tiles(env) == 1) {
                lw_scatter_own_tiles(env, bench, owned, pass, held_start);
            } else {
                lw_publish_places(env, bench, owned, pass);
                lw_await_done(&census->done, wanted += lw_strip_count(env));
                lw_scatter_tiles(env, bench, pass);
            }
            if (lw_agreed(!left && !ends_in_spare)) return;
            lw_report_done(&census->done, owned);
            lw_await_done(&census->done, wanted += lw_strip_count(env));
            pass.from = pass.to;
        }
        if (lw_agreed(!left)) break;
    }
    for (lw_u32 k = 0; k < owned && !lw_is_target(env, pass.from); k++)
        lw_move_strip(env, bench, lw_strip_at(env, bench->strips[k]), pass.from);
}

LW_ENTRY(LW_RESIDENT_BOUND) {
    lw_env env;
    LW_ENTER(env);
    lw_note_registers();
    lw_await_earlier_kernels();
    if (lw_is_left_to_rival(&env)) return;
    if (lw_word(&env, LW_PASS_WORD) == LW_PASS_START)
        lw_clear_census(&env);
    else
        lw_run_passes(&env, (LW_LOCAL lw_bench *)env.shared);
    lw_report_fault(&env);
}
