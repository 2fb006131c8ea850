/* Generates the C for types, functions and views. Each call emits whole declarations and returns the name of the last,
 * so none may be made in the middle of another declaration. */
#ifndef LW_JIT_EMIT_H
#define LW_JIT_EMIT_H

#include "core/built_in.h"
#include "core/claims.h"
#include "jit/program.h"

/* Declared on first use; after that this emits nothing. */
lw_name lw_emit_type(lw_program *program, lw_type type);
/* Fields for the padding between two offsets of a struct, where a compiler gains by them. */
void lw_emit_padding(lw_program *program, uint64_t begin, uint64_t end);
/* Nothing for type 0. */
void lw_emit_typedef(lw_program *program, const char *alias, lw_type type);
/* Typedefs that give the structs within a declared type the names that their user gave them: inside a function, unless
 * a capture has the name, or at file scope if `function` is NULL. */
void lw_emit_struct_names(lw_program *program, lw_type type, const lw_shape *function);
/* to NAME(from item) */
lw_name lw_emit_converter(lw_program *program, lw_type from, lw_type to);
/* lw_bool NAME(type a, type b): equal field by field, with any NaN equal to any other. */
lw_name lw_emit_matcher(lw_program *program, lw_type type);

/* The function that makes a scalar a C number, or "" if it is one. */
const char *lw_widener(lw_type type);

/* T NAME(const lw_env *env): a value, or a pointer to plain memory, from the kernel's arguments. */
lw_name lw_emit_unpacker(lw_program *program, lw_node node, bool is_writable);
/* result NAME(lw_env *env, item x, lw_i64 i). Without a result type it may write through its captures. */
lw_name lw_emit_function(lw_program *program, const char *label, lw_node function, lw_type item, lw_type result);
/* result NAME(lw_env *env, operand a, operand b). A built-in's result is an operand. */
lw_name lw_emit_operator(lw_program *program, const char *label, lw_node function, lw_type operand, lw_type result);
lw_name lw_emit_built_in(lw_program *program, lw_built_in built_in, lw_type operand);
/* lw_bool NAME(lw_env *env, first a, second b): whether a is less than b. With a function `less`, the types are the
 * same. Without, numbers compare by value, with NaNs greatest, and records field by field. */
lw_name lw_emit_order(lw_program *program, lw_node less, lw_type first, lw_type second);

/* A key's code is one or more words, which compare as the key does in the order above, the first word first. A word has
 * lw_code_bits that matter, and the rest are zero. */
uint32_t lw_code_words(lw_type key);
uint32_t lw_code_bits(lw_type key);
static inline lw_type lw_code_type(lw_type key) { return lw_code_bits(key) > 32 ? LW_U64 : LW_U32; }
/* code NAME(key, lw_u32 word) */
lw_name lw_emit_code(lw_program *program, lw_type key);
/* key NAME(code), for a scalar or a zip whose code is one word. It gives back any key but a twin. */
bool lw_has_decoder(lw_type key);
lw_name lw_emit_decoder(lw_program *program, lw_type key);
/* lw_bool NAME(key), for the same: whether it has a -0, or a NaN but the usual one. */
lw_name lw_emit_twin_test(lw_program *program, lw_type key);

/* Views reach item i of plain memory through an lw_row, which has a member stream_WORD for each such region, so that
 * the kernel decides how memory is moved. Or they reach it directly, and ignore the row. */
typedef enum { LW_THROUGH_ROW, LW_DIRECTLY } lw_reach;

/* item NAME(lw_env *env, lw_i64 i, lw_row *row), for an array or a value. */
lw_name lw_emit_reader(lw_program *program, const char *label, lw_node view, lw_reach reach);

/* void NAME(lw_env *env, lw_i64 i, lw_row *row, item value) */
lw_name lw_emit_writer(lw_program *program, const char *label, lw_node view, lw_reach reach, const lw_claims *claims);
/* void NAME(lw_env *env, lw_i64 i, lw_row *row), for the pass that makes the claims. */
lw_name lw_emit_claimer(lw_program *program, const char *label, lw_node view, lw_reach reach, const lw_claims *claims);
/* void NAME(lw_env *env, lw_i64 i, number value), for an output of integers, which needs no claims. */
lw_name lw_emit_number_writer(lw_program *program, const char *label, lw_node view, lw_type number);

#endif
