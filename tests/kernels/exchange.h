/* Kernels for test_exchange.c, for THREADS threads with ITEMS items of PARTS times PART. It hides all but the one that
 * it launches, or OpenCL would compile each of them. */
#include <lanework/device.h>

#if !defined(THREADS)
#define THREADS 128
#define ITEMS 8
#define PART lw_u32
#define PARTS 1
#endif

#if PARTS == 1
typedef PART item;
#else
typedef struct {
    PART part[PARTS];
} item;
#endif

enum { TILE = THREADS * ITEMS };

#if !defined(ONLY) || defined(ONLY_exchange_all)
/* Runs every exchange on the same items, and keeps each result by thread and position. */
LW_KERNEL void exchange_all(const LW_GLOBAL lw_u8 *input, const LW_GLOBAL int *given_ranks,
                            const LW_GLOBAL lw_u8 *flags, LW_GLOBAL lw_u8 *output) {
    LW_SHARED union {
        LW_EXCHANGE_STORAGE(item, THREADS, ITEMS) exchange;
        char other;
    } storage;
    const lw_u32 first = lw_thread() * ITEMS;
    item in[ITEMS], out[ITEMS];
    int ranks[ITEMS], guarded[ITEMS];
    lw_u16 unsigned_guarded[ITEMS];
    lw_u8 valid[ITEMS];
    LW_UNROLL
    for (int k = 0; k < ITEMS; k++) {
        in[k] = ((const LW_GLOBAL item *)input)[first + k];
        ranks[k] = given_ranks[first + k];
        valid[k] = flags[first + k];
        guarded[k] = valid[k] ? ranks[k] : -1 - k;
        unsigned_guarded[k] = valid[k] ? (lw_u16)ranks[k] : 0xFFFF;
    }
    LW_GLOBAL item *kept = (LW_GLOBAL item *)output + first;
#define KEEP(items, exchange)                             \
    exchange;                                             \
    LW_UNROLL                                             \
    for (int k = 0; k < ITEMS; k++) kept[k] = (items)[k]; \
    kept += TILE;                                         \
    lw_sync()
    KEEP(out, lw_blocked_to_striped(in, out, &storage.exchange));
    KEEP(out, lw_striped_to_blocked(in, out, &storage.exchange));
    KEEP(out, lw_blocked_to_warp_striped(in, out, &storage.exchange));
    KEEP(out, lw_warp_striped_to_blocked(in, out, &storage.exchange));
    KEEP(out, lw_scatter_to_blocked(in, out, ranks, &storage.exchange));
    KEEP(out, lw_scatter_to_striped_guarded(in, out, guarded, &storage.exchange));
    KEEP(out, lw_gather_from_striped(in, out, ranks, &storage.exchange));
    KEEP(out, lw_scatter_to_striped_flagged(in, out, ranks, valid, &storage.exchange));
    KEEP(out, lw_scatter_to_striped(in, out, ranks, &storage.exchange));
    KEEP(in, lw_scatter_to_striped_guarded(in, in, unsigned_guarded, &storage.exchange));
}
#endif

#if !defined(ONLY) || defined(ONLY_load_and_store)
/* Loads a tile in one layout over `registers`, keeps what each thread then holds there, and stores it again. */
LW_KERNEL void load_and_store(const LW_GLOBAL lw_u8 *input, LW_GLOBAL lw_u8 *registers, LW_GLOBAL lw_u8 *output,
                              lw_i64 valid, int layout) {
    LW_SHARED LW_EXCHANGE_STORAGE(item, THREADS, ITEMS) storage;
    const LW_GLOBAL item *from = (const LW_GLOBAL item *)input;
    LW_GLOBAL item *to = (LW_GLOBAL item *)output, *held = (LW_GLOBAL item *)registers + lw_thread() * ITEMS;
    item items[ITEMS];
    LW_UNROLL
    for (int k = 0; k < ITEMS; k++) items[k] = held[k];
    if (layout == 0) lw_load_blocked(from, items, valid);
    if (layout == 1) lw_load_transposed(from, items, valid, &storage);
    if (layout == 2) lw_load_vectorized(from, items, valid);
    if (layout == 3) lw_load_striped(from, items, valid);
    if (layout == 4) lw_load_warp_striped(from, items, valid);
    LW_UNROLL
    for (int k = 0; k < ITEMS; k++) held[k] = items[k];
    lw_sync();
    if (layout == 0) lw_store_blocked(items, to, valid);
    if (layout == 1) lw_store_transposed(items, to, valid, &storage);
    if (layout == 2) lw_store_vectorized(items, to, valid);
    if (layout == 3) lw_store_striped(items, to, valid);
    if (layout == 4) lw_store_warp_striped(items, to, valid);
}
#endif

#if !defined(ONLY) || defined(ONLY_convert)
LW_KERNEL void convert(const LW_GLOBAL lw_i16 *input, LW_GLOBAL double *output) {
    LW_SHARED LW_EXCHANGE_STORAGE(int, 40, 4) storage;
    int narrow[4];
    double wide[4];
    lw_load_vectorized(input, narrow, LW_FULL_TILE);
    lw_blocked_to_striped(narrow, wide, &storage);
    lw_store_striped(wide, output, LW_FULL_TILE);
}
#endif
