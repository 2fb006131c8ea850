/* The hip back end's host code and the real hiprtc, over mock_hip.c. No kernel runs. */
#include "mock_hip.h"
#include "support.h"

/* LLVM's numbers for these targets. */
enum { GFX90A = 0x3F, GFX1100 = 0x41 };

LW_STRUCT(wide_key, int64_t high, low;);

static const lw_dim3 one;

static lw_status launch_needing(lw_context *on, int warp_size) {
    char source[128];
    snprintf(source, sizeof source, "LW_KERNEL void k(void) { _Static_assert(LW_WARP_SIZE == %d, \"\"); }", warp_size);
    return lw_launch(on, source, "k", one, one, NULL);
}

TEST(each_gpu_gets_code_for_its_own_target_and_warps) {
    const int before = mock.live_objects;
    lw_context *second;
    OK(lw_open("hip:1", &second));
    assert_true(warp_size() == 64 && lw_device_of(second)->warp_size == 32);
    assert_string_equal(device()->description, "Mock 0, 16384 MiB, gfx90a:sramecc+:xnack-, hiprtc 6.3");
    OK(launch_needing(second, 32));
    assert_int_equal(mock.machine, GFX1100);
    FAILS(launch_needing(ctx, 32), LW_ERROR_COMPILE, "source, line 1");
    OK(lw_close(second));
    assert_int_equal(mock.live_objects, before);
    OK(launch_needing(ctx, 64));
    assert_int_equal(mock.machine, GFX90A);
}

TEST(the_callers_device_and_last_error_are_left_alone) {
    static uint32_t given[5 << 20], got[LENGTH(given)];
    for (uint32_t k = 0; k < LENGTH(given); k++) given[k] = k;
    lw_array array;
    mock.current_device = 1;
    OK(lw_alloc(ctx, LW_U32, LENGTH(given), &array));
    OK(lw_copy(ctx, ALL(given), array));
    OK(lw_copy(ctx, array, ALL(got)));
    assert_memory_equal(got, given, sizeof got);
    OK(lw_fill(ctx, array, LW_VALUE(1)));
    OK(lw_free(ctx, array));
    assert_true(mock.current_device == 1 && mock.misplaced_calls == 0 && mock.last_error == 0);
}

TEST(an_adopted_stream_names_its_gpu_and_stays_the_callers) {
    const int before = mock.live_objects;
    int stream_of_second = 1;
    lw_context *adopted;
    mock.current_device = 0;
    REFUSED(lw_adopt("hip:0", &stream_of_second, &adopted), "it is on hip:1, not hip:0");
    OK(lw_adopt("hip", &stream_of_second, &adopted));
    assert_string_equal(lw_device_of(adopted)->name, "hip:1");
    assert_ptr_equal(lw_stream(adopted), &stream_of_second);
    OK(launch_needing(adopted, 32));
    OK(lw_close(adopted));
    for (mock.current_device = 1; mock.current_device >= 0; mock.current_device--) {
        OK(lw_adopt("hip", NULL, &adopted));
        assert_int_equal(lw_device_of(adopted)->name[strlen("hip:")] - '0', mock.current_device);
        OK(lw_close(adopted));
    }
    mock.current_device = 0;
    OK(lw_adopt("hip:1", NULL, &adopted));
    assert_true(lw_device_of(adopted)->warp_size == 32 && !lw_stream(adopted));
    OK(lw_close(adopted));
    assert_true(mock.current_device == 0 && mock.misplaced_calls == 0 && mock.live_objects == before);
}

static lw_status bound(lw_context *on, lw_array keys, uint64_t count) {
    return lw_lower_bound(on, lw_slice(keys, 0, count), lw_indices(count), lw_discard(count), NULL);
}

TEST(a_capture_refuses_what_would_spoil_it_and_keeps_its_scratch) {
    const int before = mock.live_objects;
    int on_host[4];
    lw_context *own, *none;
    lw_array keys, other;
    OK(lw_open(NULL, &own));
    OK(lw_alloc(own, LW_I32, 1 << 24, &keys));
    OK(lw_fill(own, ALL(on_host), LW_VALUE(0)));
    OK(bound(own, keys, 1 << 20));
    mock.is_capturing = 1;
    OK(bound(own, keys, 1 << 20));
    REFUSED(bound(own, keys, 1 << 22), "being captured, and it would allocate");
    REFUSED(lw_copy(own, keys, keys), "it would compile");
    REFUSED(lw_fill(own, ALL(on_host), LW_VALUE(0)), "it would touch host memory");
    REFUSED(lw_copy(own, lw_slice(keys, 0, 4), ALL(on_host)), "it would touch host memory");
    REFUSED(lw_alloc(own, LW_I32, 1, &other), "it would allocate");
    REFUSED(lw_free(own, keys), "it would be freed");
    REFUSED(lw_wait(own), "it would wait");
    REFUSED(lw_close(own), "it would wait");
    REFUSED(lw_adopt("hip", lw_stream(own), &none), "adopt the stream before");
    mock.is_capturing = 0;
    assert_int_equal(mock.captured_syncs, 0);

    const int with_one_scratch = mock.live_objects;
    OK(bound(own, keys, 1 << 22));
    OK(bound(own, keys, 1 << 24));
    assert_int_equal(mock.live_objects, with_one_scratch + 1);
    OK(lw_close(own));
    assert_int_equal(mock.live_objects, before);
}

TEST(no_launch_has_two_to_the_32_threads_in_a_row) {
    mock.launches = 0;
    OK(lw_for_each(ctx, (uint64_t)1 << 34, LW_FN("0")));
    assert_true(mock.launches > 1 && mock.most_row_threads <= UINT32_MAX);
    REFUSED(lw_launch(ctx, "", "k", (lw_dim3){.x = 1 << 22}, (lw_dim3){.x = 1024}, NULL), "past the limit of 4194303");
}

TEST(shared_memory_counts_the_kernels_variables) {
    const char *source = "LW_KERNEL void k(LW_LOCAL lw_u8 *p) {}";
    OK(lw_launch(ctx, source, "k", one, one, LW_ARGS(lw_shared(LW_U8, 64536))));
    REFUSED(lw_launch(ctx, source, "k", one, one, LW_ARGS(lw_shared(LW_U8, 64537))), "at most 65536 bytes");
}

TEST(mistakes_are_reported_against_the_text) {
    const char *const mistakes[] = {"x > treshold", "{ if (x) return 1; }", "max(x, typo)", "{ x = 1;\n return y; }"};
    int data[] = {1};
    for (size_t k = 0; k < LENGTH(mistakes); k++)
        FAILS(lw_replace_if(ctx, ALL(data), LW_FN(mistakes[k]), LW_VALUE(0)), LW_ERROR_COMPILE,
              k < 3 ? "predicate, line 1" : "predicate, line 2");
}

TEST(wide_rooms_still_leave_a_tile_some_items) {
    wide_key keys[6] = {0};
    float first[6] = {0}, second[6] = {0};
    double sums[6], others[6];
    mock.most_row_threads = 0;
    OK(lw_reduce_by_key(ctx, lw_host(LW_TYPE(wide_key), keys, 6), LW_ZIP(ALL(first), ALL(second)), lw_discard(6),
                        LW_ZIP(ALL(sums), ALL(others)), lw_discard(1), LW_SUM, NULL));
    assert_in_range(mock.most_row_threads, 64, 256);
}

TEST(the_nth_gpu_counts_round_unless_the_name_has_a_number) {
    const char *const names[] = {NULL, "hip", "hip:1"};
    for (uint32_t n = 0; n < 4; n++) {
        for (size_t k = 0; k < LENGTH(names); k++) {
            lw_context *opened;
            OK(lw_open_nth(names[k], n, &opened));
            assert_int_equal(strcmp(lw_device_of(opened)->name, "hip:1") == 0, n % 2 || k == 2);
            OK(lw_close(opened));
        }
    }
}

SUITE(T(the_nth_gpu_counts_round_unless_the_name_has_a_number), T(each_gpu_gets_code_for_its_own_target_and_warps),
      T(the_callers_device_and_last_error_are_left_alone), T(an_adopted_stream_names_its_gpu_and_stays_the_callers),
      T(a_capture_refuses_what_would_spoil_it_and_keeps_its_scratch), T(no_launch_has_two_to_the_32_threads_in_a_row),
      T(shared_memory_counts_the_kernels_variables), T(mistakes_are_reported_against_the_text),
      T(wide_rooms_still_leave_a_tile_some_items))
