// What a call costs besides its work: warm beside an empty launch, compiling, and from the disk cache. Writes CSV.
#include "cuda_timer.cuh"

#include <filesystem>

__global__ void empty() {}

namespace {

constexpr size_t count = 1024;

struct fixture {
    lw_context *ctx = nullptr;
    lw_array data{};
    fixture(const char *device, lw_type type) {
        must(lw_open(device, &ctx));
        must(lw_alloc(ctx, type, count, &data));
        must(lw_wait(ctx));
    }
    ~fixture() { lw_close(ctx); }
    void replace_if() const {
        const int limit = 5;
        must(lw_replace_if(ctx, data, LW_FN("x < limit", limit), LW_VALUE(1)));
    }
    void replace_copy(lw_array output) const { must(lw_replace_copy(ctx, data, output, LW_VALUE(2), LW_VALUE(1))); }
};

// The host's time for one of many calls that are queued without waiting.
double queue_us(cudaStream_t stream, const std::function<void()> &work) {
    constexpr int calls = 100;
    std::vector<double> times(200);
    for (double &us : times) {
        us = wall_us([&] {
                 for (int k = 0; k < calls; k++) work();
             }) /
             calls;
        must(cudaStreamSynchronize(stream));
    }
    return median(times);
}

void warm_rows(const report &out) {
    const fixture s("cuda", LW_U32);
    const auto stream = static_cast<cudaStream_t>(lw_stream(s.ctx));
    const lw_array wrapped = lw_wrap(LW_U32, lw_data(s.data), count);
    const char *source = "LW_KERNEL void touch(LW_GLOBAL lw_u32 *data, int k) { if (k) data[0] = k; }";
    const std::pair<const char *, std::function<void()>> calls[] = {
        {"replace_if", [&] { s.replace_if(); }},
        {"replace of wrapped memory", [&] { must(lw_replace(s.ctx, wrapped, LW_VALUE(2), LW_VALUE(1))); }},
        {"lw_launch", [&] { must(lw_launch(s.ctx, source, "touch", {}, {}, LW_ARGS(s.data, 0))); }}};
    const auto launch = [&] { empty<<<1, 1, 0, stream>>>(); };
    for (const auto &[name, call] : calls) {
        out.add({name, "u32", "call and wait", count, 0}, call_and_wait_us(stream, call), "empty launch",
                call_and_wait_us(stream, launch));
        out.add({name, "u32", "call alone", count, 0}, queue_us(stream, call), "empty launch",
                queue_us(stream, launch));
    }
}

// The cache starts empty, so the first context compiles and the second loads.
void first_call_rows(const report &out, const char *device) {
    const std::pair<const char *, lw_type> types[] = {{"f32", LW_F32}, {"u8", LW_U8}, {"f16", LW_F16}, {"i64", LW_I64}};
    for (const auto &[name, type] : types) {
        for (const char *way : {"compiled", "from disk"}) {
            const fixture s(device, type);
            lw_array output;
            must(lw_alloc(s.ctx, type, count, &output));
            const std::string layout = std::string(device) + " " + way;
            out.add({"first replace_if", name, layout, count, 0},
                    wall_us([&] { s.replace_if(), must(lw_wait(s.ctx)); }), "", 0);
            lw_array wide;
            must(lw_alloc(s.ctx, LW_F64, count, &wide));
            out.add({"first transform to f64", name, layout, count, 0}, wall_us([&] {
                        must(lw_transform(s.ctx, s.data, wide, LW_FN("sqrt(x) + i"))), must(lw_wait(s.ctx));
                    }),
                    "", 0);
            out.add({"first replace_copy", name, layout, count, 0},
                    wall_us([&] { s.replace_copy(output), must(lw_wait(s.ctx)); }), "", 0);
        }
    }
}

} // namespace

int main(int argc, char **argv) {
    std::string cache = std::filesystem::temp_directory_path() / "lanework-bench-XXXXXX";
    if (!mkdtemp(cache.data()) || setenv("XDG_CACHE_HOME", cache.c_str(), 1)) stop("cannot make a cache folder");
    const report out(argc, argv);
    must(cudaFree(nullptr));
    first_call_rows(out, "cuda");
    first_call_rows(out, "cpu");
    warm_rows(out);
    std::filesystem::remove_all(cache);
}
