/* The user's own kernels: arguments, numbering, shared memory, atomics, and what the simulator reports. */
#include "support.h"

LW_STRUCT(affine, float scale; int16_t shift;);

static const lw_dim3 one;

static lw_status launch(const char *name, lw_dim3 grid, lw_dim3 block, const lw_value *arguments) {
    char *source = kernel_source("", "tests/kernels/launch.h");
    const lw_status status = lw_launch(ctx, source, name, grid, block, arguments);
    free(source);
    return status;
}

TEST(threads_and_blocks_count_x_fastest) {
    enum { THREADS = 5 * 7 * 2, BLOCKS = 2 * 3 * 2 };
    static uint32_t out[BLOCKS * THREADS * 16];
    OK(launch("numbers", (lw_dim3){2, 3, 2}, (lw_dim3){5, 7, 2}, LW_ARGS(ALL(out))));
    for (uint32_t k = 0; k < BLOCKS * THREADS; k++) {
        const uint32_t t = k % THREADS, b = k / THREADS, w = warp_size();
        HOLDS(out + (size_t)16 * k, uint32_t, t % 5, t / 5 % 7, t / 35, b % 2, b / 2 % 3, b / 6, 5, 7, 2, 2, 3, 2,
              t % w, t / w, t < THREADS / w * w ? w : THREADS % w, BLOCKS);
    }
}

TEST(dynamic_shared_memory_may_be_large) {
    const uint32_t spacings[] = {1, 50, (device()->max_shared_bytes - 64) / (6 * sizeof(double))};
    for (size_t k = 0; k < LENGTH(spacings); k++) {
        const uint32_t spacing = spacings[k];
        double out[6];
        OK(launch("next_number", one, (lw_dim3){3, 2, 0},
                  LW_ARGS(lw_shared(LW_U8, 7), lw_shared(LW_F64, 6UL * spacing), spacing, ALL(out))));
        HOLDS(out, double, 1, 2, 3, 4, 5, 0);
    }
    REFUSED(launch("next_number", one, one, LW_ARGS(lw_shared(LW_U8, 7), lw_shared(LW_F64, 1UL << 61))),
            "argument 2: a block has at most");
}

TEST(each_block_has_its_own_shared_variables) {
    /* Enough blocks that a CPU's threads surely overlap; fibers are slower. */
    static int totals[200000];
    const uint32_t blocks = runs_on("opencl") ? LENGTH(totals) : 2000, threads = 64;
    OK(launch("tally", (lw_dim3){.x = blocks}, (lw_dim3){.x = threads}, LW_ARGS(LW_HOST(totals, blocks))));
    for (uint32_t block = 0; block < blocks; block++) assert_int_equal(totals[block], block + threads);
}

TEST(a_kernel_may_call_another) {
    const char *source = "LW_KERNEL void outer(LW_GLOBAL int *out);\n"
                         "LW_KERNEL void inner(LW_GLOBAL int *out) { *out = 7; }\n"
                         "LW_KERNEL void outer(LW_GLOBAL int *out) { inner(out); }";
    int out = 0;
    const lw_status status = lw_launch(ctx, source, "outer", one, one, LW_ARGS(LW_HOST(&out, 1)));
    if (strstr(device()->description, "Portable Computing Language")) {
        FAILS(status, LW_ERROR_UNAVAILABLE, "calls between kernels");
    } else {
        OK(status);
        assert_int_equal(out, 7);
    }
}

TEST(atomics_lose_nothing) {
    int64_t wide[5] = {0};
    uint32_t narrow[5] = {0, UINT32_MAX};
    float single = 0;
    double twice = 0;
    OK(launch("count", (lw_dim3){.x = 20}, (lw_dim3){.x = 50},
              LW_ARGS(ALL(wide), ALL(narrow), LW_HOST(&single, 1), LW_HOST(&twice, 1))));
    HOLDS(wide, int64_t, (int64_t)20 * 1225 << 32, -999, 994, 999, 1);
    HOLDS(narrow, uint32_t, 0xFFFFF, 0xFFF00000, 1000, 9, 1);
    assert_true(single == 500 && twice == 250);
}

TEST(a_thread_may_wait_for_another) {
    /* OpenCL on a CPU runs a block's threads one after another. */
    if (!device()->is_gpu && !runs_on_fibers()) skip();
    for (int way = 1; way <= 2; way++) {
        int flags[2] = {0};
        OK(launch("poll", one, (lw_dim3){.x = 70}, LW_ARGS(ALL(flags), way)));
        assert_int_equal(flags[1], 7);
    }
}

TEST(arguments_convert_as_in_a_call) {
    const char *source =
        "\xEF\xBB\xBF#include <math.h>\r\n"
        "LW_KERNEL void LW_MAX_THREADS(2) apply(const LW_GLOBAL float *in, LW_GLOBAL float *out, affine f, double "
        "bias) {\r\n"
        "    out[lw_thread()] = f.scale * sqrt(in[lw_thread()]) + f.shift + bias; // no newline follows";
    char text[512];
    snprintf(text, sizeof text, "%s\r\n}", source);
    const float in[] = {4, 9};
    float out[2];
    const affine f = {2, -1};
    OK(lw_launch(ctx, text, "apply", one, (lw_dim3){.x = 2},
                 LW_ARGS(ALL(in), ALL(out), LW_TYPED(LW_TYPE(affine), f), 10)));
    HOLDS(out, float, 13, 15);
}

TEST(plain_c_works_on_every_compiler) {
    const char *source = "static const int weights[] = {2, 3, 5};\n"
                         "static int weigh(int k) { return weights[k]; }\n"
                         "LW_KERNEL void normalize(LW_GLOBAL int64_t *out, size_t n, ptrdiff_t step) {\n"
                         "    const int local = lw_thread();\n"
                         "    if (local < n) out[local] = step * weigh(local);\n"
                         "}";
    int64_t out[3] = {0};
    OK(lw_launch(ctx, source, "normalize", one, (lw_dim3){.x = 3}, LW_ARGS(ALL(out), 2, -10)));
    HOLDS(out, int64_t, -20, -30, 0);
}

TEST(the_largest_block_runs) {
    static uint32_t out[1024 * 16];
    const uint32_t threads = device()->max_block_threads;
    OK(launch("numbers", one, (lw_dim3){threads / 8, 4, 2}, LW_ARGS(ALL(out))));
    HOLDS(out + (size_t)16 * (threads - 1), uint32_t, threads / 8 - 1, 3, 1);
}

TEST(aliased_host_arguments_stay_aliased) {
    const char *source = "LW_KERNEL void chain(LW_GLOBAL int *p, LW_GLOBAL int *q) { p[1] = 5; q[1] = q[0] + 1; }";
    int data[] = {1, 2, 3};
    OK(lw_launch(ctx, source, "chain", one, one, LW_ARGS(LW_HOST(data, 2), LW_HOST(data + 1, 2))));
    HOLDS(data, int, 1, 5, 6);
}

TEST(mistakes_are_named) {
    const char *source = "LW_KERNEL void set(LW_GLOBAL int *out, int value) {\n    *out = value;\n}";
    int out = 1;
    const int constant = 1;
    float other = 1;
    const lw_array target = LW_HOST(&out, 1);
    FAILS(lw_launch(ctx, source, "sett", one, one, LW_ARGS(target, 2)), LW_ERROR_COMPILE, "sett(lw_i32 *, lw_i32)");
    FAILS(lw_launch(ctx, source, "set", one, one, LW_ARGS(target)), LW_ERROR_COMPILE, "set(lw_i32 *)");
    FAILS(lw_launch(ctx, source, "set", one, one, LW_ARGS(LW_HOST(&other, 1), 2)), LW_ERROR_COMPILE,
          "set(lw_f32 *, lw_i32)");
    FAILS(lw_launch(ctx, source, "set", one, one, LW_ARGS(LW_HOST(&constant, 1), 2)), LW_ERROR_COMPILE,
          "set(const lw_i32 *, lw_i32)");
    FAILS(lw_launch(ctx, "LW_KERNEL void k(void) {\n    typo = 1;\n}", "k", one, one, NULL), LW_ERROR_COMPILE,
          "source, line 2");
    FAILS(lw_launch(ctx, "#include \"mine.h\"\nLW_KERNEL void k(void) {}", "k", one, one, NULL), LW_ERROR_COMPILE,
          "paste others in");
    REFUSED(lw_launch(ctx, source, "set(); x", one, one, NULL), "name");
    REFUSED(lw_launch(ctx, NULL, "set", one, one, NULL), "source");
    REFUSED(lw_launch(ctx, source, "set", one, (lw_dim3){64, 32, 1}, LW_ARGS(target, 2)), "block: 2048 threads");
    REFUSED(lw_launch(ctx, source, "set", (lw_dim3){.y = 1 << 20}, one, LW_ARGS(target, 2)), "grid");
    REFUSED(lw_launch(ctx, source, "set", one, one, LW_ARGS(lw_indices(1), 2)), "argument 1: it is a view");
    assert_true(out == 1 && other == 1);
}

TEST(fibers_report_divergence) {
    if (!runs_on_fibers()) skip();
    int out[64];
    const lw_dim3 block = {.x = 64};
    FAILS(launch("misbehave", one, block, LW_ARGS(ALL(out), 0)), LW_ERROR_FAULT, "but thread 5 has returned");
    FAILS(launch("misbehave", one, block, LW_ARGS(ALL(out), 1)), LW_ERROR_FAULT, "misbehave: block 0: threads diverge");
    FAILS(launch("misbehave", one, block, LW_ARGS(ALL(out), 2)), LW_ERROR_FAULT, "a shuffle of width 8, but thread 3");
    FAILS(launch("misbehave", one, block, LW_ARGS(ALL(out), 3)), LW_ERROR_FAULT, "width 9");
}

TEST(the_simulator_exposes_races_and_deadlocks) {
    if (!runs_on("sim")) skip();
    int out[2][64], poisoned = 0;
    for (int run = 0; run < 2; run++) OK(launch("misbehave", one, (lw_dim3){.x = 64}, LW_ARGS(ALL(out[run]), 4)));
    for (int t = 0; t < 64; t++) poisoned += out[1][t] == (int)0xA5A5A5A5;
    assert_in_range(poisoned, 10, 54);
    assert_memory_not_equal(out[0], out[1], sizeof out[0]);
    int flags[2] = {0};
    FAILS(launch("poll", one, (lw_dim3){.x = 70}, LW_ARGS(ALL(flags), 0)), LW_ERROR_FAULT, "deadlock: thread 0");
}

SUITE(T(threads_and_blocks_count_x_fastest), T(dynamic_shared_memory_may_be_large),
      T(each_block_has_its_own_shared_variables), T(a_kernel_may_call_another), T(atomics_lose_nothing),
      T(a_thread_may_wait_for_another), T(arguments_convert_as_in_a_call), T(plain_c_works_on_every_compiler),
      T(the_largest_block_runs), T(aliased_host_arguments_stay_aliased), T(mistakes_are_named),
      T(fibers_report_divergence), T(the_simulator_exposes_races_and_deadlocks))
