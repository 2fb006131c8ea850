/* Kernels for test_shuffle.c. It hides all but the one that it launches, or OpenCL would compile each of them.
 * Each thread has a slot of SLOT bytes in each array. */
#include <lanework/device.h>

enum { SLOT = 128 };

/* Wider types get one plain shuffle and one window. */
#if !defined(WIDEST_IN_ALL_MODES)
#define WIDEST_IN_ALL_MODES SLOT
#endif
#if !defined(KIND_STRIDE)
#define KIND_STRIDE 1
#endif
#define IN_ALL_MODES(type) (sizeof(type) <= WIDEST_IN_ALL_MODES)

typedef struct {
    lw_u8 part[3];
} three_bytes;
typedef struct {
    lw_u16 part[7];
} fourteen_bytes;
typedef struct {
    double re, im;
    float weight;
    lw_i32 label;
} record;

/* Each language's own vectors. */
#if defined(LW_TARGET_OPENCL)
#define VECTORS(X) \
    X(uchar2)      \
    X(short4)      \
    X(float4)      \
    X(int8)        \
    X(double16)
#elif defined(LW_TARGET_CUDA)
typedef struct {
    int4 half[2];
} int8;
typedef struct {
    double2 pair[8];
} double16;
#define VECTORS(X) \
    X(uchar2)      \
    X(short4)      \
    X(float4)      \
    X(int8)        \
    X(double16)
#else
#define VECTOR(type, count) typedef type type##_##count __attribute__((vector_size(sizeof(type) * (count))));
VECTOR(lw_u8, 2)
VECTOR(lw_i16, 4)
VECTOR(lw_f32, 4)
VECTOR(lw_i32, 8)
VECTOR(lw_f64, 16)
#define VECTORS(X) \
    X(lw_u8_2)     \
    X(lw_i16_4)    \
    X(lw_f32_4)    \
    X(lw_i32_8)    \
    X(lw_f64_16)
#endif

#define TYPES(X)      \
    X(lw_i8)          \
    X(lw_u16)         \
    X(lw_f16)         \
    X(lw_bf16)        \
    X(lw_i32)         \
    X(lw_f32)         \
    X(lw_u64)         \
    X(lw_f64)         \
    X(three_bytes)    \
    X(fourteen_bytes) \
    X(record)         \
    VECTORS(X)

#define SHUFFLE(type)                                                                            \
    if (++number % KIND_STRIDE == KIND_STRIDE / 2 && number == kind) {                           \
        type own = *(const LW_GLOBAL type *)(current + at);                                      \
        const type other = *(const LW_GLOBAL type *)(neighbour + at);                            \
        if (mode == 0) own = lw_shuffle(own, operand, width);                                    \
        if (IN_ALL_MODES(type) && mode == 1) own = lw_shuffle_up(own, operand, width);           \
        if (IN_ALL_MODES(type) && mode == 2) own = lw_shuffle_down(own, operand, width);         \
        if (IN_ALL_MODES(type) && mode == 3) own = lw_shuffle_xor(own, operand, width);          \
        if (mode == 4) own = lw_shuffle_up2(other, own, operand, width);                         \
        if (IN_ALL_MODES(type) && mode == 5) own = lw_shuffle_down2(own, other, operand, width); \
        *(LW_GLOBAL type *)(out + at) = own;                                                     \
        if (at == 0) *size = sizeof(type);                                                       \
    }

#if !defined(ONLY) || defined(ONLY_shuffle_any)
LW_KERNEL void shuffle_any(const LW_GLOBAL lw_u8 *current, const LW_GLOBAL lw_u8 *neighbour,
                           const LW_GLOBAL lw_u32 *operands, LW_GLOBAL lw_u8 *out, LW_GLOBAL lw_u32 *size, int kind,
                           int mode, lw_u32 width) {
    const lw_u32 at = lw_thread() * SLOT, operand = operands[lw_thread()];
    int number = -1;
    TYPES(SHUFFLE)
}
#endif

#if !defined(ONLY) || defined(ONLY_known_answers)
LW_KERNEL void known_answers(LW_GLOBAL int *out) {
    const int lane = (int)lw_thread();
    int values = 0, lanes = 0, widths = 0;
    out[lane] = lw_shuffle_down(lane, 1, 4);
    out[32 + lane] = lw_shuffle_up2(10 + lane % 4, 20 + lane % 4, 1, 4);
    out[64 + lane] = lw_shuffle_up2(10 + lane % 4, 20 + lane % 4, 4, 4);
    out[96 + lane] = lw_shuffle_xor(lw_shuffle_down(lane, LW_WARP_SIZE + 1, LW_WARP_SIZE), 4, 4);
    out[128 + lane] = lw_broadcast((values++, lane), (lanes++, 2), (widths++, 8));
    out[160 + lane] = 100 * widths + 10 * lanes + values;
}
#endif

#if !defined(ONLY) || defined(ONLY_one_group)
LW_KERNEL void one_group(LW_GLOBAL int *out) {
    int sum = (int)lw_thread();
    if (lw_thread() / 8 == 1)
        for (int mask = 4; mask; mask /= 2) sum += lw_shuffle_xor(sum, mask, 8);
    out[lw_thread()] = sum;
}
#endif

#if !defined(ONLY) || defined(ONLY_vote)
LW_KERNEL void vote(const LW_GLOBAL lw_u8 *votes, LW_GLOBAL lw_u64 *ballots, LW_GLOBAL lw_u8 *verdicts, lw_u32 width) {
    const lw_u32 t = lw_thread();
    ballots[t] = lw_ballot(votes[t], width);
    verdicts[t] = (lw_u8)(lw_any(votes[t], width) + 2 * lw_all(votes[t], width));
}
#endif
