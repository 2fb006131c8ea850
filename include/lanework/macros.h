/* The macros of <lanework.h>, which is the header to include. They are sugar over its functions, in C11 and C++17. */
#ifndef LANEWORK_MACROS_H
#define LANEWORK_MACROS_H

/* Host memory. LW_HOST takes the type from the pointer. Neither is ever written through a const pointer. */
#define LW_HOST(pointer, count) lw_host(LW_TYPE_AT_(pointer), pointer, count)
#define lw_host(type, pointer, count) lw_host_memory(type, (void *)(uintptr_t)(pointer), count, LW_IS_CONST_(pointer))

#define LW_ZIP(...) lw_zip(LW_LIST_(0, __VA_ARGS__))
#define LW_MAP(type, source, function) lw_map(type, source, function)

/* LW_FN(code, captures...) */
#define LW_FN(...) lw_make_function(LW_FIRST_(__VA_ARGS__, 0), LW_LIST_(__VA_ARGS__))
#define LW_ARGS(...) LW_STORABLE_LIST_(0, __VA_ARGS__)

#define LW_SUM lw_sum()
#define LW_PRODUCT lw_product()
#define LW_MIN lw_minimum()
#define LW_MAX lw_maximum()
#define LW_BIT_AND lw_bit_and()
#define LW_BIT_OR lw_bit_or()
#define LW_BIT_XOR lw_bit_xor()
#define LW_DIFFERENCE lw_difference()

/* LW_VALUE(scalar) is defined for each language below. */
#define LW_AS(name, value) lw_named(#name, LW_VALUE(value))
#define LW_TYPED(type, variable) lw_named(#variable, lw_value_of(type, &(variable), sizeof(variable)))
/* An item of a zip or struct, field by field. */
#define LW_ITEM(...) lw_item(LW_LIST_(0, __VA_ARGS__))

/* At file scope, declares the C type `name`, whose lw_type is LW_TYPE(name). It is registered before main starts so
 * that later structs can hold it. A failure is not kept, since it may be a lack of memory. */
#define LW_STRUCT(name, ...) LW_STRUCT_(name, __VA_ARGS__)
#define LW_TYPE(name) lw_struct_type_##name()
#define LW_STRUCT_(name, ...)                                                                          \
    typedef struct name {                                                                              \
        __VA_ARGS__                                                                                    \
    } name;                                                                                            \
    static lw_type LW_TYPE_FUNCTION_(name)(void) {                                                     \
        static lw_type lw_type_;                                                                       \
        if (lw_type_) return lw_type_;                                                                 \
        const lw_type lw_made_ = lw_struct_type(#name, #__VA_ARGS__, sizeof(name), __alignof__(name)); \
        return lw_size_of(lw_made_) ? lw_type_ = lw_made_ : lw_made_;                                  \
    }                                                                                                  \
    __attribute__((constructor)) static void lw_register_##name(void) { (void)LW_TYPE(name); }         \
    struct name
#define LW_TYPE_FUNCTION_(name) lw_struct_type_##name

/* The rest is the machinery. */

#define LW_SCALARS_(X)                          \
    X(bool, lw_bool, LW_BOOL)                   \
    X(char, char, (char)-1 < 0 ? LW_I8 : LW_U8) \
    X(i8, lw_i8, LW_I8)                         \
    X(i16, lw_i16, LW_I16)                      \
    X(i32, lw_i32, LW_I32)                      \
    X(i64, lw_i64, LW_I64)                      \
    X(llong, long long, LW_I64)                 \
    X(u8, lw_u8, LW_U8)                         \
    X(u16, lw_u16, LW_U16)                      \
    X(u32, lw_u32, LW_U32)                      \
    X(u64, lw_u64, LW_U64)                      \
    X(ullong, unsigned long long, LW_U64)       \
    X(f16, lw_f16, LW_F16)                      \
    X(bf16, lw_bf16, LW_BF16)                   \
    X(f32, lw_f32, LW_F32)                      \
    X(f64, lw_f64, LW_F64)

#if defined(__cplusplus)
extern "C++" {
#include <initializer_list>

#define LW_OVERLOADS_(suffix, scalar, type)                                                     \
    inline lw_value lw_to_value_(scalar item) { return lw_value_of(type, &item, sizeof item); } \
    inline lw_type lw_type_at_(const scalar *) { return type; }
LW_SCALARS_(LW_OVERLOADS_)
inline lw_value lw_to_value_(const lw_array &array) { return lw_array_value(array); }
inline lw_value lw_to_value_(const lw_value &value) { return value; }
template <class T> lw_value lw_to_value_(T *) = delete; /* or a pointer would become a bool */
char lw_const_test_(void *);
long lw_const_test_(...);
inline lw_status lw_launch(lw_context *ctx, const char *source, const char *name, lw_dim3 grid, lw_dim3 block,
                           std::initializer_list<lw_value> arguments) {
    return lw_launch(ctx, source, name, grid, block, arguments.size() ? arguments.begin() : nullptr);
}
}

#define LW_VALUE(value) lw_to_value_(value)
#define LW_TYPE_AT_(pointer) lw_type_at_(decltype (&*(pointer))())
#define LW_IS_CONST_(pointer) (sizeof(lw_const_test_(pointer)) > 1)
#define LW_STORABLE_LIST_(...) (std::initializer_list<lw_value>{LW_VALUES_(__VA_ARGS__) lw_value()})
#define LW_LIST_(...) LW_STORABLE_LIST_(__VA_ARGS__).begin()

#else

#define LW_CONSTRUCTOR_(suffix, scalar, type) \
    static inline lw_value lw_##suffix##_value_(scalar item) { return lw_value_of(type, &item, sizeof item); }
LW_SCALARS_(LW_CONSTRUCTOR_)
static inline lw_value lw_same_value_(lw_value value) { return value; }

// NOLINTBEGIN(bugprone-macro-parentheses): `scalar` is a type
#define LW_CONSTRUCTOR_CASE_(suffix, scalar, type) , scalar : lw_##suffix##_value_
#define LW_TYPE_CASE_(suffix, scalar, type) , scalar : (type)
// NOLINTEND(bugprone-macro-parentheses)
#define LW_VALUE(value) \
    _Generic((value)LW_SCALARS_(LW_CONSTRUCTOR_CASE_), lw_array : lw_array_value, lw_value : lw_same_value_)(value)
#define LW_TYPE_AT_(pointer) _Generic(*(pointer)LW_SCALARS_(LW_TYPE_CASE_))
#define LW_IS_CONST_(pointer) _Generic(1 ? (pointer) : (void *)"", const void * : true, default : false)
#define LW_LIST_(...) ((const lw_value[]){LW_VALUES_(__VA_ARGS__){.name = NULL}})
#define LW_STORABLE_LIST_ LW_LIST_

#endif

/* Each argument after the first as a value with its spelling, followed by a comma. */
#define LW_LISTED_(value) lw_spelled(__extension__ #value, LW_VALUE(value))
#define LW_FIRST_(first, ...) first
#define LW_VALUES_(...)                                                                                              \
    LW_PICK_(__VA_ARGS__, LW_LIST_32_, LW_LIST_31_, LW_LIST_30_, LW_LIST_29_, LW_LIST_28_, LW_LIST_27_, LW_LIST_26_, \
             LW_LIST_25_, LW_LIST_24_, LW_LIST_23_, LW_LIST_22_, LW_LIST_21_, LW_LIST_20_, LW_LIST_19_, LW_LIST_18_, \
             LW_LIST_17_, LW_LIST_16_, LW_LIST_15_, LW_LIST_14_, LW_LIST_13_, LW_LIST_12_, LW_LIST_11_, LW_LIST_10_, \
             LW_LIST_9_, LW_LIST_8_, LW_LIST_7_, LW_LIST_6_, LW_LIST_5_, LW_LIST_4_, LW_LIST_3_, LW_LIST_2_,         \
             LW_LIST_1_, LW_LIST_0_, 0)                                                                              \
    (__VA_ARGS__, 0)
#define LW_PICK_(_0, _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, _19, _20, _21, \
                 _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, picked, ...)                                 \
    picked
#define LW_LIST_0_(...)
#define LW_LIST_1_(skipped, value, ...) LW_LISTED_(value), LW_LIST_0_(skipped, __VA_ARGS__)
#define LW_LIST_2_(skipped, value, ...) LW_LISTED_(value), LW_LIST_1_(skipped, __VA_ARGS__)
#define LW_LIST_3_(skipped, value, ...) LW_LISTED_(value), LW_LIST_2_(skipped, __VA_ARGS__)
#define LW_LIST_4_(skipped, value, ...) LW_LISTED_(value), LW_LIST_3_(skipped, __VA_ARGS__)
#define LW_LIST_5_(skipped, value, ...) LW_LISTED_(value), LW_LIST_4_(skipped, __VA_ARGS__)
#define LW_LIST_6_(skipped, value, ...) LW_LISTED_(value), LW_LIST_5_(skipped, __VA_ARGS__)
#define LW_LIST_7_(skipped, value, ...) LW_LISTED_(value), LW_LIST_6_(skipped, __VA_ARGS__)
#define LW_LIST_8_(skipped, value, ...) LW_LISTED_(value), LW_LIST_7_(skipped, __VA_ARGS__)
#define LW_LIST_9_(skipped, value, ...) LW_LISTED_(value), LW_LIST_8_(skipped, __VA_ARGS__)
#define LW_LIST_10_(skipped, value, ...) LW_LISTED_(value), LW_LIST_9_(skipped, __VA_ARGS__)
#define LW_LIST_11_(skipped, value, ...) LW_LISTED_(value), LW_LIST_10_(skipped, __VA_ARGS__)
#define LW_LIST_12_(skipped, value, ...) LW_LISTED_(value), LW_LIST_11_(skipped, __VA_ARGS__)
#define LW_LIST_13_(skipped, value, ...) LW_LISTED_(value), LW_LIST_12_(skipped, __VA_ARGS__)
#define LW_LIST_14_(skipped, value, ...) LW_LISTED_(value), LW_LIST_13_(skipped, __VA_ARGS__)
#define LW_LIST_15_(skipped, value, ...) LW_LISTED_(value), LW_LIST_14_(skipped, __VA_ARGS__)
#define LW_LIST_16_(skipped, value, ...) LW_LISTED_(value), LW_LIST_15_(skipped, __VA_ARGS__)
#define LW_LIST_17_(skipped, value, ...) LW_LISTED_(value), LW_LIST_16_(skipped, __VA_ARGS__)
#define LW_LIST_18_(skipped, value, ...) LW_LISTED_(value), LW_LIST_17_(skipped, __VA_ARGS__)
#define LW_LIST_19_(skipped, value, ...) LW_LISTED_(value), LW_LIST_18_(skipped, __VA_ARGS__)
#define LW_LIST_20_(skipped, value, ...) LW_LISTED_(value), LW_LIST_19_(skipped, __VA_ARGS__)
#define LW_LIST_21_(skipped, value, ...) LW_LISTED_(value), LW_LIST_20_(skipped, __VA_ARGS__)
#define LW_LIST_22_(skipped, value, ...) LW_LISTED_(value), LW_LIST_21_(skipped, __VA_ARGS__)
#define LW_LIST_23_(skipped, value, ...) LW_LISTED_(value), LW_LIST_22_(skipped, __VA_ARGS__)
#define LW_LIST_24_(skipped, value, ...) LW_LISTED_(value), LW_LIST_23_(skipped, __VA_ARGS__)
#define LW_LIST_25_(skipped, value, ...) LW_LISTED_(value), LW_LIST_24_(skipped, __VA_ARGS__)
#define LW_LIST_26_(skipped, value, ...) LW_LISTED_(value), LW_LIST_25_(skipped, __VA_ARGS__)
#define LW_LIST_27_(skipped, value, ...) LW_LISTED_(value), LW_LIST_26_(skipped, __VA_ARGS__)
#define LW_LIST_28_(skipped, value, ...) LW_LISTED_(value), LW_LIST_27_(skipped, __VA_ARGS__)
#define LW_LIST_29_(skipped, value, ...) LW_LISTED_(value), LW_LIST_28_(skipped, __VA_ARGS__)
#define LW_LIST_30_(skipped, value, ...) LW_LISTED_(value), LW_LIST_29_(skipped, __VA_ARGS__)
#define LW_LIST_31_(skipped, value, ...) LW_LISTED_(value), LW_LIST_30_(skipped, __VA_ARGS__)
#define LW_LIST_32_(skipped, value, ...) LW_LISTED_(value), LW_LIST_31_(skipped, __VA_ARGS__)

#endif
