// The exchanges and shuffles of <lanework/device.h> beside CUB's, repeated in registers so that memory does not count.
// Writes CSV. Kernel names start with lanework_ or cub_, for the profiler.
#include "device.cuh"

#include <cub/block/block_exchange.cuh>
#include <cub/util_ptx.cuh>

namespace {

enum exchange {
    blocked_to_striped,
    striped_to_blocked,
    blocked_to_warp_striped,
    warp_striped_to_blocked,
    scatter_to_blocked,
    scatter_to_striped,
    scatter_guarded,
    scatter_flagged
};
const char *const exchange_names[] = {
    "blocked_to_striped", "striped_to_blocked", "blocked_to_warp_striped",    "warp_striped_to_blocked",
    "scatter_to_blocked", "scatter_to_striped", "scatter_to_striped_guarded", "scatter_to_striped_flagged"};

// Ranks and flags come from memory, so that the compiler cannot know them.
template <class T, int Threads, int Items, class Step>
__device__ void repeat_exchange(T *data, const int *table, Step step) {
    T items[Items];
    int ranks[Items], valid[Items];
    for (int k = 0; k < Items; k++) {
        items[k] = T(k * Threads + threadIdx.x);
        ranks[k] = table[k * Threads + threadIdx.x];
        valid[k] = ranks[k] >= 0;
    }
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
        step(items, ranks, valid);
        __syncthreads();
    }
    T sum = 0;
    for (int k = 0; k < Items; k++) sum = T(sum * 3 + items[k]);
    data[blockIdx.x * Threads + threadIdx.x] = sum;
}

template <exchange Kind, class T, int Threads, int Items>
__global__ void __launch_bounds__(Threads) lanework_exchange(T *data, const int *table) {
    __shared__ LW_EXCHANGE_STORAGE(T, Threads, Items) storage;
    repeat_exchange<T, Threads, Items>(data, table, [&](auto &items, auto &ranks, auto &valid) {
        if (Kind == blocked_to_striped) lw_blocked_to_striped(items, items, &storage);
        if (Kind == striped_to_blocked) lw_striped_to_blocked(items, items, &storage);
        if (Kind == blocked_to_warp_striped) lw_blocked_to_warp_striped(items, items, &storage);
        if (Kind == warp_striped_to_blocked) lw_warp_striped_to_blocked(items, items, &storage);
        if (Kind == scatter_to_blocked) lw_scatter_to_blocked(items, items, ranks, &storage);
        if (Kind == scatter_to_striped) lw_scatter_to_striped(items, items, ranks, &storage);
        if (Kind == scatter_guarded) lw_scatter_to_striped_guarded(items, items, ranks, &storage);
        if (Kind == scatter_flagged) lw_scatter_to_striped_flagged(items, items, ranks, valid, &storage);
    });
}

template <exchange Kind, class T, int Threads, int Items>
__global__ void __launch_bounds__(Threads) cub_exchange(T *data, const int *table) {
    using block = cub::BlockExchange<T, Threads, Items>;
    __shared__ typename block::TempStorage storage;
    repeat_exchange<T, Threads, Items>(data, table, [&](auto &items, auto &ranks, auto &valid) {
        if (Kind == blocked_to_striped) block(storage).BlockedToStriped(items, items);
        if (Kind == striped_to_blocked) block(storage).StripedToBlocked(items, items);
        if (Kind == blocked_to_warp_striped) block(storage).BlockedToWarpStriped(items, items);
        if (Kind == warp_striped_to_blocked) block(storage).WarpStripedToBlocked(items, items);
        if (Kind == scatter_to_blocked) block(storage).ScatterToBlocked(items, items, ranks);
        if (Kind == scatter_to_striped) block(storage).ScatterToStriped(items, items, ranks);
        if (Kind == scatter_guarded) block(storage).ScatterToStripedGuarded(items, items, ranks);
        if (Kind == scatter_flagged) block(storage).ScatterToStripedFlagged(items, items, ranks, valid);
    });
}

enum shuffle { indexed, up, down };
const char *const shuffle_names[] = {"shuffle", "shuffle_up", "shuffle_down"};

template <class Part, int Parts> struct record { Part part[Parts]; };

template <class Part, int Parts, class Step> __device__ void repeat_shuffle(Part *data, Step step) {
    record<Part, Parts> value;
    for (int k = 0; k < Parts; k++) value.part[k] = Part(threadIdx.x + k);
#pragma unroll 8
    for (int round = 0; round < 16 * rounds; round++) {
        value = step(value);
        value.part[0] += Part(round);
    }
    Part sum = 0;
    for (int k = 0; k < Parts; k++) sum = Part(sum * 3 + value.part[k]);
    data[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

template <shuffle Kind, class Part, int Parts, int Width>
__global__ void lanework_shuffle(Part *data, const int *table) {
    const int operand = table[1] % Width;
    repeat_shuffle<Part, Parts>(data, [&](auto value) {
        return Kind == indexed ? lw_shuffle(value, operand, Width)
               : Kind == up    ? lw_shuffle_up(value, operand, Width)
                               : lw_shuffle_down(value, operand, Width);
    });
}

template <shuffle Kind, class Part, int Parts, int Width> __global__ void cub_shuffle(Part *data, const int *table) {
    const int operand = table[1] % Width;
    const unsigned mask = cub::WarpMask<Width>(threadIdx.x % 32 / Width);
    repeat_shuffle<Part, Parts>(data, [&](auto value) {
        return Kind == indexed ? cub::ShuffleIndex<Width>(value, operand, mask)
               : Kind == up    ? cub::ShuffleUp<Width>(value, operand, 0, mask)
                               : cub::ShuffleDown<Width>(value, operand, Width - 1, mask);
    });
}

template <class T, int Threads, int Items, int... Kinds>
void exchange_rows(const report &out, std::integer_sequence<int, Kinds...>) {
    const std::string shape = std::to_string(Threads) + " x " + std::to_string(Items);
    (compare<T>(out, {exchange_names[Kinds], std::to_string(sizeof(T)) + " bytes", shape, Threads * Items, 0}, Threads,
                lanework_exchange<exchange(Kinds), T, Threads, Items>,
                cub_exchange<exchange(Kinds), T, Threads, Items>),
     ...);
}

template <class T> void exchange_rows(const report &out) {
    const std::make_integer_sequence<int, std::size(exchange_names)> all;
    exchange_rows<T, 128, 4>(out, all);
    exchange_rows<T, 256, 7>(out, all);
    exchange_rows<T, 128, 8>(out, all);
    exchange_rows<T, 192, 12>(out, all);
    exchange_rows<T, 256, 16>(out, all);
}

template <class Part, int Parts, int Width, shuffle... Kinds> void shuffle_rows(const report &out) {
    (compare<Part>(out,
                   {shuffle_names[Kinds], std::to_string(sizeof(Part) * Parts) + " bytes",
                    "width " + std::to_string(Width), 256, 0},
                   256, lanework_shuffle<Kinds, Part, Parts, Width>, cub_shuffle<Kinds, Part, Parts, Width>),
     ...);
}

template <class Part, int Parts> void shuffle_rows(const report &out) {
    shuffle_rows<Part, Parts, 32, indexed, up, down>(out);
    shuffle_rows<Part, Parts, 8, indexed, up, down>(out);
}

} // namespace

int main(int argc, char **argv) {
    const report out(argc, argv);
    exchange_rows<uint8_t>(out);
    exchange_rows<uint32_t>(out);
    exchange_rows<uint64_t>(out);
    shuffle_rows<uint8_t, 1>(out);
    shuffle_rows<uint16_t, 3>(out);
    shuffle_rows<uint32_t, 1>(out);
    shuffle_rows<uint64_t, 1>(out);
    shuffle_rows<uint32_t, 8>(out);
    collective_rows(out);
}
