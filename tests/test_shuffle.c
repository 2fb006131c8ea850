/* Shuffles and votes, against their definitions. */
#include "support.h"

enum { SLOT = 128, KINDS = 16, MODES = 6, MAX_THREADS = 200 };
enum { INDEXED, UP, DOWN, XOR, UP2, DOWN2 };

/* OpenCL for CPUs is slow to compile a shuffle of many words. */
static uint32_t widest_in_all_modes(void) { return runs_on("opencl") && !device()->is_gpu ? 8 : SLOT; }

static void launch(const char *name, lw_dim3 block, const lw_value *arguments) {
    char defines[80];
    snprintf(defines, sizeof defines, "#define WIDEST_IN_ALL_MODES %u\n#define KIND_STRIDE %zu\n",
             widest_in_all_modes(), kernel_stride());
    launch_only("tests/kernels/shuffle.h", name, defines, (lw_dim3){0}, block, arguments);
}

static lw_dim3 random_block(void) {
    const uint32_t z = 1 + (uint32_t)random_below(2), y = 1 + (uint32_t)random_below(5);
    return (lw_dim3){1 + (uint32_t)random_below(MAX_THREADS / (y * z)), y, z};
}

static uint32_t random_width(void) { return warp_size() >> random_below(1 + (uint64_t)__builtin_ctz(warp_size())); }

/* The lane within the group to read, and whether from the neighbouring register. */
static int64_t source_lane(int mode, int64_t lane, int64_t operand, int64_t width, bool *is_neighbour) {
    const int64_t lanes[] = {operand % width, lane - operand, lane + operand,
                             lane ^ operand,  lane - operand, lane + operand};
    const bool is_outside = lanes[mode] < 0 || lanes[mode] >= width;
    *is_neighbour = is_outside && mode >= UP2;
    return !is_outside ? lanes[mode] : mode < UP2 ? lane : (lanes[mode] + width) % width;
}

static void check_shuffle(int kind, int mode) {
    static _Alignas(SLOT) uint8_t current[MAX_THREADS * SLOT], neighbour[MAX_THREADS * SLOT], out[MAX_THREADS * SLOT];
    const lw_dim3 block = random_block();
    const uint32_t threads = block.x * block.y * block.z, width = random_width();
    uint32_t operands[MAX_THREADS] = {0}, size = 0;
    for (uint32_t k = 0; k < threads * SLOT; k++) {
        current[k] = (uint8_t)random_below(256);
        neighbour[k] = (uint8_t)random_below(256);
    }
    for (uint32_t t = 0; t < threads; t++)
        operands[t] = (uint32_t)random_below(mode >= UP2 || random_below(2) ? width + 1
                                             : random_below(2)              ? 140
                                                                            : UINT32_MAX);
    launch("shuffle_any", block,
           LW_ARGS(ALL(current), ALL(neighbour), ALL(operands), ALL(out), LW_HOST(&size, 1), kind, mode, width));
    assert_in_range(size, 1, SLOT);
    if (size > widest_in_all_modes() && mode != INDEXED && mode != UP2) return;
    for (size_t t = 0; t < threads; t++) {
        bool is_neighbour;
        const size_t source =
            t / width * width + (size_t)source_lane(mode, (int64_t)(t % width), operands[t], width, &is_neighbour);
        if (source < threads)
            assert_memory_equal(out + t * SLOT, (is_neighbour ? neighbour : current) + source * SLOT, size);
    }
}

TEST(every_type_moves_bit_for_bit) {
    for (int kind = (int)kernel_stride() / 2; kind < KINDS; kind += (int)kernel_stride())
        for (int mode = 0; mode < MODES; mode++)
            for (int round = 0; round < 4; round++) check_shuffle(kind, mode);
}

TEST(known_faults_are_absent) {
    int out[6][32];
    launch("known_answers", (lw_dim3){.x = 32}, LW_ARGS(LW_HOST(out[0], sizeof out / sizeof(int))));
    HOLDS(out[0], int, 1, 2, 3, 3, 5, 6, 7, 7);
    HOLDS(out[1], int, 13, 20, 21, 22);
    HOLDS(out[2], int, 10, 11, 12, 13);
    for (int lane = 0; lane < 32; lane++) {
        assert_int_equal(out[3][lane], lane);
        assert_int_equal(out[4][lane], lane / 8 * 8 + 2);
        assert_int_equal(out[5][lane], 111);
    }
}

TEST(a_group_may_shuffle_alone) {
    if (!device()->has_independent_warps) skip();
    int out[128];
    launch("one_group", (lw_dim3){.x = LENGTH(out)}, LW_ARGS(ALL(out)));
    for (int t = 0; t < 128; t++) assert_int_equal(out[t], t / 8 == 1 ? 92 : t);
}

TEST(votes_count_the_lanes_that_exist) {
    for (int round = 0; round < 60; round++) {
        const lw_dim3 block = random_block();
        const uint32_t threads = block.x * block.y * block.z, width = random_width(), bias = (uint32_t)random_below(3);
        uint8_t votes[MAX_THREADS], verdicts[MAX_THREADS];
        uint64_t ballots[MAX_THREADS];
        for (uint32_t t = 0; t < MAX_THREADS; t++)
            votes[t] = bias == 2 ? random_below(2) * 6 : (random_below(50) == 0) != bias;
        launch("vote", block, LW_ARGS(ALL(votes), ALL(ballots), ALL(verdicts), width));
        for (uint32_t t = 0; t < threads; t++) {
            uint64_t ballot = 0;
            bool all = true;
            for (uint32_t k = t / width * width; k < threads && k / width == t / width; k++) {
                ballot |= (uint64_t)(votes[k] != 0) << k % width;
                all &= votes[k] != 0;
            }
            assert_int_equal(ballots[t], ballot);
            assert_int_equal(verdicts[t], (ballot != 0) + 2 * all);
        }
    }
}

SUITE(T(every_type_moves_bit_for_bit), T(known_faults_are_absent), T(a_group_may_shuffle_alone),
      T(votes_count_the_lanes_that_exist))
