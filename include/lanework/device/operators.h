/* Ready-made operators for the collectives, and the shortcuts that they allow. */
#ifndef LANEWORK_DEVICE_OPERATORS_H
#define LANEWORK_DEVICE_OPERATORS_H

#include <lanework/platform.h>

/* A NaN wins, or the minimum and maximum would not be associative. */
#define lw_op_add(a, b) ((a) + (b))
#define lw_op_min(a, b) ((b) < (a) || (b) != (b) ? (b) : (a))
#define lw_op_max(a, b) ((a) < (b) || (b) != (b) ? (b) : (a))
#define lw_op_equal(a, b) ((a) == (b))
#define lw_op_difference(a, b) ((b) - (a))

/* Each shortcut changes `variable` and gives true, or gives false where it does not apply. LW_REDUCE_AT_ONCE_ reduces
 * over the lanes that take part. LW_TAKE_BACK_ removes the last operand of a result, which saves a shuffle.
 * LW_PREPEND_IF_ is a step of a scan. */
#if defined(LW_TARGET_CUDA) && LW_PTX_ARCH >= 800
/* An operator is known by its name: only these push a kind into second place. */
enum { LW_OP_OTHER_, LW_OP_ADD_, LW_OP_MIN_, LW_OP_MAX_ };
#define LW_OP_NAMED_lw_op_add ~, LW_OP_ADD_
#define LW_OP_NAMED_lw_op_min ~, LW_OP_MIN_
#define LW_OP_NAMED_lw_op_max ~, LW_OP_MAX_
#define LW_OP_SECOND_(first, second, ...) second
#define LW_OP_PICK_(...) LW_OP_SECOND_(__VA_ARGS__)
#define LW_OP_KIND_(op) LW_OP_PICK_(LW_OP_NAMED_##op, LW_OP_OTHER_, ~)

template <class T> LW_DEVICE bool lw_reduce_at_once_(T &, bool, int) { return false; }
#define LW_DEFINE_REDUCE_AT_ONCE_(type, least, greatest)                                         \
    LW_DEVICE bool lw_reduce_at_once_(type &value, bool takes_part, int kind) {                  \
        if (kind == LW_OP_ADD_) value = __reduce_add_sync(~0U, takes_part ? value : 0);          \
        if (kind == LW_OP_MIN_) value = __reduce_min_sync(~0U, takes_part ? value : (greatest)); \
        if (kind == LW_OP_MAX_) value = __reduce_max_sync(~0U, takes_part ? value : (least));    \
        return kind != LW_OP_OTHER_;                                                             \
    }
LW_DEFINE_REDUCE_AT_ONCE_(lw_i32, -0x7FFFFFFF - 1, 0x7FFFFFFF)
LW_DEFINE_REDUCE_AT_ONCE_(lw_u32, 0U, ~0U)

template <class T> LW_DEVICE bool lw_take_back_(T &, const T &) { return false; }
#define LW_DEFINE_TAKE_BACK_(type) \
    LW_DEVICE bool lw_take_back_(type &sum, const type &last) { return sum -= last, true; }
LW_DEFINE_TAKE_BACK_(lw_i32)
LW_DEFINE_TAKE_BACK_(lw_u32)
LW_DEFINE_TAKE_BACK_(lw_i64)
LW_DEFINE_TAKE_BACK_(lw_u64)

/* The compiler would select between the operand and zero, and then regroup the sums into twice as many. */
template <class T> LW_DEVICE bool lw_add_if_(T &, const T &, bool) { return false; }
#define LW_DEFINE_ADD_IF_(type)                                              \
    LW_DEVICE bool lw_add_if_(type &sum, const type &other, bool adds) {     \
        asm("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p add.u32 %0, %0, %1; }" \
            : "+r"(sum)                                                      \
            : "r"(other), "r"((int)adds));                                   \
        return true;                                                         \
    }
LW_DEFINE_ADD_IF_(lw_i32)
LW_DEFINE_ADD_IF_(lw_u32)

/* The instruction would serve narrower groups one after another. */
#define LW_REDUCE_AT_ONCE_(variable, takes_part, op, width) \
    ((width) == 32 && lw_reduce_at_once_(variable, takes_part, LW_OP_KIND_(op)))
#define LW_TAKE_BACK_(variable, last, op) (LW_OP_KIND_(op) == LW_OP_ADD_ && lw_take_back_(variable, last))
#define LW_PREPEND_IF_(variable, earlier, prepends, op) \
    (LW_OP_KIND_(op) == LW_OP_ADD_ && lw_add_if_(variable, earlier, prepends))
#else
#define LW_PREPEND_IF_(variable, earlier, prepends, op) false
#define LW_REDUCE_AT_ONCE_(variable, takes_part, op, width) false
#define LW_TAKE_BACK_(variable, last, op) ((void)(last), false)
#endif

#endif
