/* OpenCL devices that lack something. It runs under opencl_layer.c, on a device whose sub-group size can be chosen. */
#include "support.h"

LW_STRUCT(wide_item, uint8_t bytes[248];);

static lw_context *lesser;
static const lw_dim3 one, block = {.x = 64};

static const lw_device_info *open_without(const char *extensions) {
    setenv("HIDDEN_EXTENSIONS", extensions, 1);
    OK(lw_open("opencl", &lesser));
    return lw_device_of(lesser);
}

static int close_lesser(__attribute__((unused)) void **state) {
    return unsetenv("LANEWORK_WARP_SIZE") || lw_close(lesser);
}

#define LACKS(call, text) FAILS(call, LW_ERROR_UNAVAILABLE, text)

/* Keeps the odd numbers in place, and adds them up in rows. */
static void check_sweeps(void) {
    static int32_t numbers[60000], sums[3];
    for (int32_t k = 0; k < 60000; k++) numbers[k] = k;
    int32_t count = 0;
    OK(lw_select(lesser, ALL(numbers), ALL(numbers), LW_HOST(&count, 1), LW_FN("x % 2"), NULL));
    assert_int_equal(count, 30000);
    OK(lw_reduce(lesser, LW_HOST(numbers, count), ALL(sums), LW_SUM, &(lw_reduce_options){.row_length = 10000}));
    HOLDS(sums, int32_t, 100000000, 300000000, 500000000);
}

TEST(without_fp64_only_doubles_are_refused) {
    assert_false(open_without("fp64")->has_f64);
    float data[] = {4, 9};
    double wide[] = {1, 2};
    const double scale = 2;
    const char *const doubles[] = {
        "x * 0.1", "x * 1e3", "x + 0x1p0", "sqrt(i)", "pow(x, 2)", "{ double y = x; return y; }", "(lw_f64)x"};
    for (size_t k = 0; k < LENGTH(doubles); k++)
        LACKS(lw_transform(lesser, ALL(data), ALL(data), LW_FN(doubles[k])),
              "lw_transform: the call needs fp64, which opencl lacks");
    LACKS(lw_transform(lesser, ALL(data), ALL(data), LW_FN("x * scale", scale)), "needs fp64");
    LACKS(lw_copy(lesser, ALL(data), ALL(wide)), "needs fp64");
    HOLDS(wide, double, 1, 2);
    FAILS(lw_transform(lesser, ALL(data), ALL(data), LW_FN("typo")), LW_ERROR_COMPILE, "line 1");

    OK(lw_transform(lesser, ALL(data), ALL(data), LW_FN("max(sqrt(x), 0.5f) + isnormal(x) + 0x1e /* 0.5 */ + 1e1F")));
    OK(lw_replace(lesser, ALL(data), LW_VALUE(43.0), LW_VALUE(0.25)));
    HOLDS(data, float, 0.25F, 44);
    int16_t counted[3];
    OK(lw_sequence(lesser, ALL(counted), LW_VALUE(1), LW_VALUE(2)));
    HOLDS(counted, int16_t, 1, 3, 5);
}

TEST(without_fp64_integers_still_round_once) {
    open_without("fp64");
    const int64_t beyond_midpoint[] = {(1L << 40) + (1L << 32) + 1, -(1L << 40) - (1L << 32) - 1,
                                       (1L << 40) + (1L << 32)};
    lw_bf16 narrow[3];
    OK(lw_copy(lesser, ALL(beyond_midpoint), ALL(narrow)));
    HOLDS(narrow, uint16_t, 0x5381, 0xD381, 0x5380);
    OK(lw_transform(lesser, ALL(narrow), ALL(narrow), LW_FN("-x")));
    HOLDS(narrow, uint16_t, 0xD381, 0x5381, 0xD380);
}

TEST(without_fp64_floats_still_find_their_bins) {
    open_without("fp64");
    const float input[] = {0, 49, 48.99F, 98, 147, 147.01F};
    const int64_t weights[] = {UINT32_MAX, -1, 2, 3, 4, 5};
    int64_t counts[3];
    OK(lw_histogram(lesser, ALL(input), ALL(counts),
                    &(lw_histogram_options){.lower = LW_VALUE(0), .upper = LW_VALUE(147), .weights = ALL(weights)}));
    HOLDS(counts, int64_t, UINT32_MAX + 2L, -1, 7);
}

TEST(without_wide_atomics_narrow_ones_work) {
    assert_false(open_without("int64_base_atomics")->has_64_bit_atomics);
    int32_t narrow = 0;
    int64_t wide = 0;
    double real = 0;
    LACKS(lw_for_each(lesser, 9, LW_FN("lw_atomic_max(p, i)", LW_AS(p, LW_HOST(&wide, 1)))), "needs 64-bit atomics");
    LACKS(lw_for_each(lesser, 9, LW_FN("lw_atomic_add(p, i)", LW_AS(p, LW_HOST(&real, 1)))), "needs 64-bit atomics");
    OK(lw_for_each(lesser, 9, LW_FN("lw_atomic_add(p, i)", LW_AS(p, LW_HOST(&narrow, 1)))));
    assert_true(narrow == 36 && wide == 0);
    check_sweeps();
}

static lw_status launch_body(const char *body, int *data) {
    char source[512];
    snprintf(source, sizeof source,
             "LW_KERNEL void k(LW_GLOBAL int *p) { int v[1] = {p[lw_thread()]}; %s; p[lw_thread()] = *v; }", body);
    return lw_launch(lesser, source, "k", one, block, LW_ARGS(LW_HOST(data, block.x)));
}

static void check_large_replace(void) {
    static uint8_t bytes[3 << 23];
    for (size_t k = 0; k < sizeof bytes; k++) bytes[k] = (uint8_t)(k % 251);
    OK(lw_replace(lesser, LW_HOST(bytes + 3, sizeof bytes - 9), LW_VALUE(7), LW_VALUE(255)));
    size_t wrong = 0;
    for (size_t k = 0; k < sizeof bytes; k++) wrong += bytes[k] != (k % 251 == 7 ? 255 : k % 251);
    assert_int_equal(wrong, 0);
}

TEST(without_sub_groups_only_shuffles_and_votes_are_refused) {
    assert_false(open_without("subgroup")->has_shuffles);
    int data[64] = {0};
    const char *const bodies[] = {"*v = lw_shuffle_xor(*v, 1, 2)", "*v = lw_any(*v, 2)", "lw_sync_warp()",
                                  "*v = lw_warp_reduce(*v, lw_op_add, 2)"};
    for (size_t k = 0; k < LENGTH(bodies); k++) LACKS(launch_body(bodies[k], data), "needs sub-groups with shuffles");
    OK(launch_body("LW_SHARED LW_EXCHANGE_STORAGE(int, 64, 1) s; LW_SHARED LW_SCAN_STORAGE(int, 64) sums;"
                   "*v = lw_lane(); lw_blocked_to_warp_striped(v, v, &s);"
                   "*v += 100 * lw_block_segmented_reduce(*v, *v % 4 == 0, lw_op_add, &sums)",
                   data));
    assert_int_equal(data[37], 5 + 100 * (4 + 5 + 6 + 7));
    check_large_replace();
    check_sweeps();
    int keys[] = {3, 1, 2};
    OK(lw_sort(lesser, ALL(keys), ALL(keys), NULL));
    HOLDS(keys, int, 1, 2, 3);
    lw_context *none;
    setenv("LANEWORK_WARP_SIZE", "16", 1);
    LACKS(lw_open("opencl", &none), "has no sub-groups of 16");
    setenv("LANEWORK_WARP_SIZE", "24", 1);
    REFUSED(lw_open("opencl", &none), "must be 8, 16, 32 or 64");
}

TEST(sub_groups_of_a_size_that_the_compiler_chose_are_checked) {
    setenv("LANEWORK_WARP_SIZE", "16", 1);
    assert_false(open_without("required_subgroup_size")->has_independent_warps);
    int data[64] = {0, 1};
    OK(launch_body("*v = lw_shuffle_xor(*v, 1, 2)", data));
    HOLDS(data, int, 1, 0);
    setenv("CHOSEN_SUB_GROUP_SIZE", "8", 1);
    LACKS(launch_body("*v = lw_shuffle_xor(*v, 1, 4)", data), "sub-groups of 8, not 16");
    check_large_replace();
}

TEST(small_limits_are_kept_to_and_named) {
    open_without("");
    lw_array array;
    FAILS(lw_alloc(lesser, LW_U8, (64 << 20) + 1, &array), LW_ERROR_MEMORY, "its largest is 67108864");
    static uint8_t host[65 << 20];
    const wide_item item = {{1}};
    FAILS(lw_fill(lesser, ALL(host), LW_VALUE(1)), LW_ERROR_MEMORY, "its largest is 67108864");
    REFUSED(lw_fill(lesser, lw_host(LW_TYPE(wide_item), host, 1), LW_TYPED(LW_TYPE(wide_item), item)),
            "takes at most 256");
    assert_int_equal(host[0], 0);
    REFUSED(lw_launch(lesser, "", "k", one, (lw_dim3){16, 16, 1}, NULL), "past the limit of 128");
    check_large_replace();
}

#define LESSER(name) cmocka_unit_test_teardown(name, close_lesser)
SUITE(LESSER(without_fp64_only_doubles_are_refused), LESSER(without_fp64_integers_still_round_once),
      LESSER(without_fp64_floats_still_find_their_bins), LESSER(without_wide_atomics_narrow_ones_work),
      LESSER(without_sub_groups_only_shuffles_and_votes_are_refused),
      LESSER(sub_groups_of_a_size_that_the_compiler_chose_are_checked), LESSER(small_limits_are_kept_to_and_named))
