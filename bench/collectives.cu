// The warp and block sums and sorts of <lanework/device.h> beside CUB's, repeated so that memory does not count.
#include "device.cuh"

#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <lanework/device/sort.h>

namespace {

enum collective { reduce, inclusive, exclusive };
const std::string collective_names[] = {"reduce", "inclusive_scan", "exclusive_scan"};
constexpr int warp_threads = 256;

// The items are small whole numbers, so that floats add to the same result in any order.
template <class T, int Items, class Step> __device__ void repeat_sum(T *data, const int *table, int count, Step step) {
    T given[Items], kept = 0;
    for (int k = 0; k < Items; k++) given[k] = T(table[threadIdx.x * Items + k] % 16);
#pragma unroll 2
    for (int round = 0; round < count; round++) {
        T items[Items];
        for (int k = 0; k < Items; k++) items[k] = given[k] += T(1);
        step(items);
        for (int k = 0; k < Items; k++) kept += items[k];
    }
    data[blockIdx.x * blockDim.x + threadIdx.x] = kept;
}

template <collective Kind, class T, int Width> __global__ void lanework_warp(T *data, const int *table) {
    repeat_sum<T, 1>(data, table, 4 * rounds, [&](auto &items) {
        if (Kind == reduce) items[0] = lw_warp_reduce(items[0], lw_op_add, Width);
        if (Kind == inclusive) items[0] = lw_warp_inclusive_scan(items[0], lw_op_add, Width);
        if (Kind == exclusive) items[0] = lw_warp_exclusive_scan(items[0], 0, lw_op_add, Width);
    });
}

// CUB's reduction reaches the first lane alone, so it is broadcast.
template <collective Kind, class T, int Width> __global__ void cub_warp(T *data, const int *table) {
    __shared__ typename cub::WarpReduce<T, Width>::TempStorage reduce_storage[warp_threads / Width];
    __shared__ typename cub::WarpScan<T, Width>::TempStorage scan_storage[warp_threads / Width];
    cub::WarpReduce<T, Width> reducer(reduce_storage[threadIdx.x / Width]);
    cub::WarpScan<T, Width> scanner(scan_storage[threadIdx.x / Width]);
    repeat_sum<T, 1>(data, table, 4 * rounds, [&](auto &items) {
        if (Kind == reduce) items[0] = scanner.Broadcast(reducer.Sum(items[0]), 0);
        if (Kind == inclusive) scanner.InclusiveSum(items[0], items[0]);
        if (Kind == exclusive) scanner.ExclusiveSum(items[0], items[0]);
    });
}

template <collective Kind, class T, int Threads, int Items>
__global__ void __launch_bounds__(Threads) lanework_block(T *data, const int *table) {
    __shared__ LW_SCAN_STORAGE(T, Threads) storage;
    repeat_sum<T, Items>(data, table, rounds, [&](auto &items) {
        LW_CARRY(T) carry = {0};
        if (Kind == reduce) lw_block_reduce_items(items, lw_op_add, LW_FULL_TILE, &carry, &storage);
        if (Kind == inclusive) lw_block_inclusive_scan_items(items, lw_op_add, LW_FULL_TILE, &carry, &storage);
        if (Kind == exclusive) lw_block_exclusive_scan_items(items, 0, lw_op_add, LW_FULL_TILE, &carry, &storage);
        if (Kind == reduce) items[0] = carry.value;
        __syncthreads();
    });
}

// CUB's reduction reaches the first thread alone, which passes it on behind the barrier that ends the round anyway.
template <class T, int Threads, int Items, cub::BlockReduceAlgorithm Algorithm>
__global__ void __launch_bounds__(Threads) cub_block_reduce(T *data, const int *table) {
    using reducer = cub::BlockReduce<T, Threads, Algorithm>;
    __shared__ typename reducer::TempStorage storage;
    __shared__ T total;
    repeat_sum<T, Items>(data, table, rounds, [&](auto &items) {
        const T sum = reducer(storage).Sum(items);
        if (threadIdx.x == 0) total = sum;
        __syncthreads();
        items[0] = total;
    });
}

template <collective Kind, class T, int Threads, int Items, cub::BlockScanAlgorithm Algorithm>
__global__ void __launch_bounds__(Threads) cub_block_scan(T *data, const int *table) {
    using scanner = cub::BlockScan<T, Threads, Algorithm>;
    __shared__ typename scanner::TempStorage storage;
    repeat_sum<T, Items>(data, table, rounds, [&](auto &items) {
        if (Kind == inclusive) scanner(storage).InclusiveSum(items, items);
        if (Kind == exclusive) scanner(storage).ExclusiveSum(items, items);
        __syncthreads();
    });
}

template <collective Kind, class T, int Width> void warp_row(const report &out, const char *type) {
    compare<T>(out, {"warp_" + collective_names[Kind], type, "width " + std::to_string(Width), warp_threads, 0},
               warp_threads, lanework_warp<Kind, T, Width>, cub_warp<Kind, T, Width>);
}

// CUB's default algorithm comes first. Its memoizing scan is left out, as it is no faster here.
template <collective Kind, class T, int Threads, int Items> void block_row(const report &out, const char *type) {
    const row r = {"block_" + collective_names[Kind], type, std::to_string(Threads) + " x " + std::to_string(Items),
                   Threads * Items, 0};
    const auto beside = [&](const char *peer, kernel<T> theirs) {
        compare<T>(out, r, Threads, lanework_block<Kind, T, Threads, Items>, theirs, peer);
    };
    if constexpr (Kind == reduce) {
        beside("CUB", cub_block_reduce<T, Threads, Items, cub::BLOCK_REDUCE_WARP_REDUCTIONS>);
        beside("CUB raking", cub_block_reduce<T, Threads, Items, cub::BLOCK_REDUCE_RAKING>);
        beside("CUB commutative", cub_block_reduce<T, Threads, Items, cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>);
    } else {
        beside("CUB", cub_block_scan<Kind, T, Threads, Items, cub::BLOCK_SCAN_RAKING>);
        beside("CUB warp scans", cub_block_scan<Kind, T, Threads, Items, cub::BLOCK_SCAN_WARP_SCANS>);
    }
}

template <class T, collective... Kinds> void sum_rows(const report &out, const char *type) {
    (warp_row<Kinds, T, 32>(out, type), ...);
    (warp_row<Kinds, T, 8>(out, type), ...);
    (block_row<Kinds, T, 128, 1>(out, type), ...);
    (block_row<Kinds, T, 256, 8>(out, type), ...);
    (block_row<Kinds, T, 384, 2>(out, type), ...);
    (block_row<Kinds, T, 1024, 4>(out, type), ...);
}

// Each round scrambles the last one's sorted keys, to 16 bits so that some repeat.
template <int Items, class Sort> __device__ void repeat_sort(uint32_t *data, const int *table, Sort sort) {
    uint32_t keys[Items], values[Items], kept = 0;
    for (int k = 0; k < Items; k++) keys[k] = values[k] = table[threadIdx.x * Items + k];
#pragma unroll 1
    for (int round = 0; round < rounds / 8; round++) {
        for (int k = 0; k < Items; k++) keys[k] = (keys[k] + threadIdx.x * Items + k) * 0x9E3779B1U >> 16;
        sort(keys, values);
        __syncthreads();
    }
    for (int k = 0; k < Items; k++) kept = kept * 31 + keys[k] + values[k];
    data[blockIdx.x * blockDim.x + threadIdx.x] = kept;
}

// A width of 0 is the whole block.
template <bool HasValues, int Threads, int Items, int Width>
__global__ void __launch_bounds__(Threads) lanework_sort(uint32_t *data, const int *table) {
    repeat_sort<Items>(data, table, [&](auto &keys, auto &values) {
        if constexpr (HasValues) {
            __shared__ LW_SORT_PAIRS_STORAGE(uint32_t, uint32_t, Threads, Items) storage;
            if constexpr (Width != 0)
                lw_warp_sort_pairs(keys, values, lw_op_less, Width, LW_FULL_TILE, &storage);
            else
                lw_block_sort_pairs(keys, values, lw_op_less, LW_FULL_TILE, &storage);
        } else {
            __shared__ LW_SORT_STORAGE(uint32_t, Threads, Items) storage;
            if constexpr (Width != 0)
                lw_warp_sort(keys, lw_op_less, Width, LW_FULL_TILE, &storage);
            else
                lw_block_sort(keys, lw_op_less, LW_FULL_TILE, &storage);
        }
    });
}

template <bool HasValues, int Threads, int Items, int Width>
__global__ void __launch_bounds__(Threads) cub_sort(uint32_t *data, const int *table) {
    using value = std::conditional_t<HasValues, uint32_t, cub::NullType>;
    constexpr int group = Width ? Width : Threads;
    using sorter = std::conditional_t<Width != 0, cub::WarpMergeSort<uint32_t, Items, Width ? Width : 1, value>,
                                      cub::BlockMergeSort<uint32_t, Threads, Items, value>>;
    __shared__ typename sorter::TempStorage storage[Threads / group];
    repeat_sort<Items>(data, table, [&](auto &keys, auto &values) {
        if constexpr (HasValues)
            sorter(storage[Width ? threadIdx.x / group : 0]).StableSort(keys, values, cuda::std::less<>());
        else
            sorter(storage[Width ? threadIdx.x / group : 0]).StableSort(keys, cuda::std::less<>());
    });
}

template <int Threads, int Items, int Width = 0> void sort_rows(const report &out) {
    const std::string shape = std::to_string(Width ? Width : Threads) + " x " + std::to_string(Items);
    const char *job = Width ? "warp_sort" : "block_sort";
    compare<uint32_t>(out, {job, "u32", shape, Threads * Items, 0}, Threads,
                      lanework_sort<false, Threads, Items, Width>, cub_sort<false, Threads, Items, Width>);
    compare<uint32_t>(out, {job, "u32 pairs", shape, Threads * Items, 0}, Threads,
                      lanework_sort<true, Threads, Items, Width>, cub_sort<true, Threads, Items, Width>);
}

} // namespace

void collective_rows(const report &out) {
    sum_rows<uint32_t, reduce, inclusive, exclusive>(out, "u32");
    sum_rows<uint64_t, reduce, inclusive, exclusive>(out, "u64");
    sum_rows<float, reduce, inclusive, exclusive>(out, "f32");
    sort_rows<warp_threads, 1, 32>(out);
    sort_rows<warp_threads, 4, 32>(out);
    sort_rows<warp_threads, 7, 8>(out);
    sort_rows<128, 1>(out);
    sort_rows<256, 8>(out);
    sort_rows<256, 17>(out);
    sort_rows<1024, 4>(out);
}
