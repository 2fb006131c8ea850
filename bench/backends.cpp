// The same Lanework calls on two back ends of one device, in turns. backends [ROWS [DEVICE PEER]] writes CSV; the
// defaults are opencl and cuda.
#include "report.hpp"

LW_STRUCT(bytes12, uint32_t word[3];);
LW_STRUCT(bytes16, uint64_t word[2];);
LW_STRUCT(bytes32, uint32_t word[8];);
LW_STRUCT(bytes256, uint64_t word[32];);

namespace {

constexpr size_t large = size_t(1) << 30;

// One back end, with three buffers. Calls read the first two and write the last.
struct side {
    lw_context *ctx = nullptr;
    lw_array buffers[3];

    explicit side(const char *device) {
        must(lw_open(device, &ctx));
        for (lw_array &buffer : buffers) must(lw_alloc(ctx, LW_U64, large / 8 + 512, &buffer));
        std::fprintf(stderr, "%s: %s\n", device, lw_device_of(ctx)->description);
    }
    side(const side &) = delete;
    side &operator=(const side &) = delete;
    ~side() { lw_close(ctx); }

    lw_array at(int buffer, lw_type type, size_t count, size_t byte = 0) const {
        if (void *handle = lw_cl_mem(buffers[buffer], nullptr)) return lw_wrap_cl_mem(type, handle, byte, count);
        return lw_wrap(type, static_cast<char *>(lw_data(buffers[buffer])) + byte, count);
    }

    // No byte is zero, and no float is a NaN.
    void scramble() const {
        const char *code =
            "{ lw_u64 h = 3 * i + seed; for (int k = 0; k < 3; k++) h = (h ^ h >> 29) * 0xD1342543DE82EF95UL + 1;"
            "  return (h ^ h >> 32) & 0x3F3F3F3F3F3F3F3FUL | 0x2020202020202020UL; }";
        for (int seed = 0; seed < 3; seed++)
            must(lw_transform(ctx, lw_indices(lw_count(buffers[seed])), buffers[seed], LW_FN(code, seed)));
    }

    uint64_t digest() const {
        uint64_t sum = 0;
        const char *code =
            "{ lw_u64 h = 0; for (lw_i64 k = i; k < n; k += 65536) h += (words[k] ^ words[k] >> 31) * (2 * k + 1);"
            "  lw_atomic_add(sum, h); }";
        must(lw_for_each(
            ctx, 65536,
            LW_FN(code, LW_AS(words, buffers[2]), LW_AS(n, lw_count(buffers[2])), LW_AS(sum, LW_HOST(&sum, 1)))));
        return sum;
    }
};

using job = std::function<lw_status(const side &)>;

struct contest : report {
    const char *peer;
    side sides[2];

    contest(int argc, char **argv)
        : report(argc, argv),
          peer(argc > 3 ? argv[3] : "cuda"), sides{side(argc > 3 ? argv[2] : "opencl"), side(peer)} {}

    // Large calls are queued ten at a time; a small one is a call and a wait.
    static double time(const side &s, const job &work, size_t items) {
        const int batch = items < 1 << 22 ? 1 : 10;
        std::vector<double> times(batch == 1 ? 101 : 1);
        for (double &us : times)
            us = wall_us([&] {
                for (int k = 0; k < batch; k++) must(work(s));
                must(lw_wait(s.ctx));
            });
        return median(times) / batch;
    }

    void compare(const row &r, const job &work, const job &prepare = nullptr) const {
        if (!wants(r)) return;
        for (const side &s : sides) {
            s.scramble();
            if (prepare) must(prepare(s));
            must(work(s));
        }
        if (sides[0].digest() != sides[1].digest()) stop(label(r) + ": the back ends disagree");
        std::vector<double> times[2];
        for (int turn = 0; turn < 6; turn++) times[turn % 2].push_back(time(sides[turn % 2], work, r.items));
        add(r, median(times[0]), peer, median(times[1]));
    }
};

struct kind {
    const char *name;
    lw_type type;
    size_t alignment;
    const char *is_odd, *changed;
    lw_value absent, odd;
};

void streaming_rows(const contest &c, const kind &k, bool is_offset) {
    const size_t n = large / lw_size_of(k.type), from = is_offset ? 3 * k.alignment : 0, to = 2 * from;
    const auto named = [&](const char *name) { return row{name, k.name, is_offset ? "offset" : "aligned", n, 0}; };
    const auto in = [&](const side &s) { return s.at(0, k.type, n, from); };
    const auto out = [&](const side &s) { return s.at(2, k.type, n, to); };
    c.compare(named("replace no hits"), [&](const side &s) { return lw_replace(s.ctx, out(s), k.absent, k.odd); });
    c.compare(named("replace_if 50% hits"),
              [&](const side &s) { return lw_replace_if(s.ctx, out(s), LW_FN(k.is_odd), k.odd); });
    c.compare(named("replace_copy_if"),
              [&](const side &s) { return lw_replace_copy_if(s.ctx, in(s), out(s), LW_FN(k.is_odd), k.odd); });
    c.compare(named("transform"), [&](const side &s) { return lw_transform(s.ctx, in(s), out(s), LW_FN(k.changed)); });
}

constexpr const char *change_struct = "{ x.word[0] += x.word[1]; return x; }";

void view_rows(const contest &c) {
    constexpr size_t n = large / 4;
    for (const lw_type type : {LW_TYPE(bytes12), LW_TYPE(bytes32), LW_TYPE(bytes256)}) {
        const size_t size = lw_size_of(type), count = large / size;
        c.compare({"transform", std::to_string(size) + "-byte struct", "aligned", count, 0}, [&](const side &s) {
            return lw_transform(s.ctx, s.at(0, type, count), s.at(2, type, count), LW_FN(change_struct));
        });
    }
    c.compare({"copy", "u8 to f32", "aligned", n, 0},
              [](const side &s) { return lw_copy(s.ctx, s.at(0, LW_U8, n), s.at(2, LW_F32, n)); });
    c.compare({"copy", "f32 to f16", "aligned", n, 0},
              [](const side &s) { return lw_copy(s.ctx, s.at(0, LW_F32, n), s.at(2, LW_F16, n)); });
    c.compare({"fill", "u32", "aligned", n, 0},
              [](const side &s) { return lw_fill(s.ctx, s.at(2, LW_U32, n), LW_VALUE(7)); });
    c.compare({"transform of a zip", "f32", "aligned", n, 0}, [](const side &s) {
        return lw_transform(s.ctx, LW_ZIP(s.at(0, LW_F32, n), s.at(1, LW_F32, n)), s.at(2, LW_F32, n),
                            LW_FN("sqrt(x._0) * 3 + x._0 / x._1"));
    });
    c.compare({"for_each", "u32", "aligned", n, 0}, [](const side &s) {
        return lw_for_each(s.ctx, n, LW_FN("p[i] += q[i]", LW_AS(p, s.at(2, LW_U32, n)), LW_AS(q, s.at(0, LW_U32, n))));
    });
}

void sparse_rows(const contest &c, uint32_t one_in) {
    constexpr size_t n = large / 4;
    const std::string rate = " 1 in " + std::to_string(one_in);
    const auto mark = [&](int buffer) {
        return [&, buffer](const side &s) {
            const char *code = "{ lw_u64 h = x * 0x9E3779B97F4A7C15UL; h = (h ^ h >> 29) * 0xD1342543DE82EF95UL; "
                               "return (h >> 32) % one_in == 0; }";
            return lw_transform(s.ctx, lw_indices(large), s.at(buffer, LW_U8, large), LW_FN(code, one_in));
        };
    };
    c.compare(
        {"replace_if_stencil" + rate, "f32 by u8", "aligned", n, 0},
        [](const side &s) {
            return lw_replace_if_stencil(s.ctx, s.at(2, LW_F32, n), s.at(0, LW_U8, n), LW_FN("x == 1"), LW_VALUE(0));
        },
        mark(0));
    c.compare(
        {"replace_if" + rate, "u8", "aligned", large, 0},
        [](const side &s) { return lw_replace_if(s.ctx, s.at(2, LW_U8, large), LW_FN("x != 0"), LW_VALUE(2)); },
        mark(2));
}

void indexed_rows(const contest &c, const char *layout, uint32_t stride) {
    for (const lw_type type : {lw_type(LW_U32), LW_TYPE(bytes12)}) {
        const size_t n = type == LW_U32 ? large / 4 : large / 16;
        const char *name = type == LW_U32 ? "u32" : "12-byte struct";
        const job number = [&](const side &s) {
            return lw_transform(s.ctx, lw_indices(n), s.at(1, LW_U32, n), LW_FN("(x * stride + 5) % n", stride, n));
        };
        c.compare(
            {"gather", name, layout, n, 0},
            [&](const side &s) {
                return lw_gather(s.ctx, s.at(0, type, n), s.at(1, LW_U32, n), s.at(2, type, n), nullptr);
            },
            number);
        c.compare(
            {"scatter", name, layout, n, 0},
            [&](const side &s) {
                return lw_scatter(s.ctx, s.at(0, type, n), s.at(1, LW_U32, n), s.at(2, type, n), nullptr);
            },
            number);
    }
}

constexpr const char *kernels = R"(
LW_KERNEL void prefix(const LW_GLOBAL lw_u64 *in, LW_GLOBAL lw_u64 *out) {
    const lw_u64 i = lw_block() * lw_threads() + lw_thread();
    lw_u64 sum = in[i];
    for (lw_u32 step = 1; step < 32; step *= 2) {
        const lw_u64 before = lw_shuffle_up(sum, step, 32);
        if (lw_lane() >= step) sum += before;
    }
    out[i] = sum;
}
LW_KERNEL void transpose(const LW_GLOBAL lw_u64 *in, LW_GLOBAL lw_u64 *out) {
    LW_SHARED LW_EXCHANGE_STORAGE(lw_u64, 256, 4) storage;
    lw_u64 items[4];
    lw_load_transposed(in + lw_block() * 1024, items, LW_FULL_TILE, &storage);
    lw_store_striped(items, out + lw_block() * 1024, LW_FULL_TILE);
})";

void kernel_rows(const contest &c) {
    for (const char *name : {"prefix", "transpose"})
        c.compare({std::string("lw_launch ") + name, "u64", "aligned", large / 8, 0}, [&](const side &s) {
            const lw_dim3 grid = {uint32_t(large / 8 / (*name == 'p' ? 256 : 1024)), 1, 1}, block = {256, 1, 1};
            return lw_launch(s.ctx, kernels, name, grid, block, LW_ARGS(s.buffers[0], s.buffers[2]));
        });
}

void latency_and_host_rows(const contest &c) {
    for (const size_t n : {1000, 70001, 1 << 20})
        c.compare({"transform and wait", "u32", "aligned", n, 0}, [&](const side &s) {
            return lw_transform(s.ctx, s.at(0, LW_U32, n), s.at(2, LW_U32, n), LW_FN("x * 3 + 1"));
        });
    std::vector<uint32_t> host(large / 16);
    c.compare({"copy there and back", "u32", "pageable host memory", host.size(), 0}, [&](const side &s) {
        must(lw_copy(s.ctx, s.at(0, LW_U32, host.size()), LW_HOST(host.data(), host.size())));
        return lw_copy(s.ctx, LW_HOST(host.data(), host.size()), s.at(2, LW_U32, host.size()));
    });
}

} // namespace

int main(int argc, char **argv) {
    const contest c(argc, argv);
    const bytes16 none = {{0, 0}}, odd = {{1, 1}};
    const kind kinds[] = {{"u8", LW_U8, 1, "x & 1", "x * 3 + 1", LW_VALUE(0), LW_VALUE(1)},
                          {"u16", LW_U16, 2, "x & 1", "x * 3 + 1", LW_VALUE(0), LW_VALUE(1)},
                          {"u32", LW_U32, 4, "x & 1", "x * 3 + 1", LW_VALUE(0), LW_VALUE(1)},
                          {"f64", LW_F64, 8, "x > 0x1p-256", "x * 3 + 1", LW_VALUE(0), LW_VALUE(1)},
                          {"16-byte struct", LW_TYPE(bytes16), 8, "x.word[0] & 1", change_struct,
                           LW_TYPED(LW_TYPE(bytes16), none), LW_TYPED(LW_TYPE(bytes16), odd)}};
    for (const bool is_offset : {false, true})
        for (const kind &k : kinds) streaming_rows(c, k, is_offset);
    view_rows(c);
    for (const uint32_t one_in : {2, 32, 256, 4096}) sparse_rows(c, one_in);
    indexed_rows(c, "in order", 1);
    indexed_rows(c, "spread", 2654435761U);
    kernel_rows(c);
    latency_and_host_rows(c);
}
