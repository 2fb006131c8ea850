// survey [ROWS [BITS [compile]]] times every call on inputs that nothing was tuned for, and writes CSV. Arrays have up
// to 2^BITS bytes. With `compile` it only fills the kernel cache, which several processes can do at once.
#include "surveyor.hpp"

const form plain_u8 = {"u8", {LW_U8}, "key >> 24"}, plain_u32 = {"u32", {LW_U32}, "key"},
           plain_i32 = {"i32", {LW_I32}, "key"};

namespace {

constexpr size_t most_host_items = 1 << 23, spare_bytes = 4096;

// Skewed keys have every magnitude as often, so that a few are most of them. Skewed segments grow along the array.
std::string key_text(const form &items) {
    return std::string(
               "{ lw_u64 h = i + 1, g = i * 3 / 19;"
               "  for (int k = 0; k < 3; k++) h = (h ^ h >> 29) * 0xD1342543DE82EF95UL + seed;"
               "  lw_u64 rank = (lw_u32)(h >> 20) >> (h >> 59), rising = (((lw_u64)i << 32) + (h >> 32)) / n;"
               "  lw_u64 steep = rising * rising >> 32; steep = steep * steep >> 32; steep = steep * steep >> 32;"
               "  lw_u32 key = 0;"
               "  if (content == 1 || content == 6) key = is_skewed ? (rank + 1) * 2654435761U : h >> 32;"
               "  if (content == 6) key |= 0x10001;"
               "  if (content == 2) key = is_skewed ? steep : rising;"
               "  if (content == 3) key = (is_skewed ? steep >> 10 : g) * 2654435761U;"
               "  if (content == 4) key = is_skewed ? rank % range : i * 2654435761UL % range;"
               "  if (content == 5) key = i == 0 ? 0 : i == n - 1 ? range : (is_skewed ? steep : rising) * range >> 32;"
               "  return ") +
           items.from_key + "; }";
}

size_t alignment_of(lw_type type) { return std::min<size_t>(lw_size_of(type), 4); }

// The median of as many calls as fit a short time.
double quick_us(const std::function<void()> &work) {
    std::vector<double> times;
    for (double total = 0; total < 500; total += times.back()) times.push_back(wall_us(work));
    return median(times);
}

} // namespace

size_t form::item_bytes() const { return map ? 4 : columns.size() * lw_size_of(columns[0]); }

surveyor::surveyor(int argc, char **argv)
    : sweeper(argc, argv, size_t(1) << (argc > 2 ? atoi(argv[2]) : 32)), only_compiles(argc > 3) {
    sides.push_back({device, ctx, [this](buffer place, lw_type type, size_t byte, size_t count) {
                         return lw_wrap(type, at<char>(place, byte), count);
                     }});
#if defined(__CUDACC__)
    lw_context *opencl;
    must(lw_open("opencl", &opencl));
    std::vector<lw_array> buffers(buffer_count);
    for (int k = 0; k < buffer_count; k++) {
        must(lw_alloc(opencl, LW_U8, (k == counter ? 0 : large) + spare_bytes, &buffers[k]));
        host_buffers[k].reset(new char[large + spare_bytes]);
    }
    sides.push_back({"opencl", opencl, [buffers](buffer place, lw_type type, size_t byte, size_t count) {
                         return lw_wrap_cl_mem(type, lw_cl_mem(buffers[place], nullptr), byte, count);
                     }});
    on_host = {device, ctx, [this](buffer place, lw_type type, size_t byte, size_t count) {
                   return lw_host(type, host_buffers[place].get() + byte, count);
               }};
#endif
    for (const side &s : sides) must(lw_set_dry_run(s.ctx, only_compiles));
}

surveyor::~surveyor() {
    for (size_t k = 1; k < sides.size(); k++) lw_close(sides[k].ctx);
}

void surveyor::for_each_count(const form &f, const std::function<void(int)> &jobs) {
    items = &f;
    for (const setting kind : {setting::uniform, setting::skewed, setting::host}) {
        const bool is_plain = f.columns == plain_u32.columns && !f.map;
        if (kind != setting::uniform && !is_plain) continue;
        if (kind == setting::host && !on_host.ctx) continue;
        data = kind;
        const size_t most = std::min<size_t>(large / std::max<size_t>(f.item_bytes(), 4), 1 << 30) - 3;
        for (const size_t count : {most, size_t(61000007), size_t(7600003), size_t(950009), size_t(120011),
                                   size_t(15013), size_t(2003), size_t(251)})
            if (count <= most && (kind != setting::host || count <= most_host_items)) jobs(int(item_count = count));
    }
}

lw_array surveyor::stored(const side &s, const operand &o) const {
    lw_value columns[3] = {};
    lw_array last = {};
    for (size_t k = 0; k < o.items.columns.size(); k++) {
        const lw_type type = o.items.columns[k];
        last = s.memory(o.place, type, offset(o.place, k, alignment_of(type)), o.count);
        columns[k] = lw_named(k ? "q" : "p", lw_array_value(last));
    }
    return o.items.columns.size() > 1 ? lw_zip(columns) : last;
}

arrays surveyor::prepare(const side &s, const std::vector<operand> &operands) {
    lw_array list[buffer_count] = {};
    for (const operand &o : operands) {
        const lw_array array = stored(s, o);
        const uint64_t n = o.count, range = std::max<size_t>(o.range, 1), seed = 2 * o.place + 1;
        const int content = int(o.content), is_skewed = data == setting::skewed;
        must(lw_transform(s.ctx, lw_indices(n), array,
                          LW_FN(key_text(o.items).c_str(), n, range, seed, content, is_skewed)));
        list[o.place] = o.items.map ? LW_MAP(LW_U32, array, LW_FN(o.items.map)) : array;
    }
    must(lw_wait(s.ctx));
    answer = 0;
    return {s.ctx, list[input], list[other], list[buffer::output], list[other_output], list[counter]};
}

uint64_t surveyor::digest(const side &s, const std::vector<operand> &operands) const {
    uint64_t total = answer;
    for (const operand &o : operands)
        for (size_t k = 0; k < o.items.columns.size() && o.access != use::read; k++) {
            const lw_type type = o.items.columns[k];
            const lw_array bytes =
                s.memory(o.place, LW_U8, offset(o.place, k, alignment_of(type)), o.count * lw_size_of(type));
            uint64_t sum = 0;
            must(lw_reduce(
                s.ctx,
                LW_MAP(LW_U64, bytes, LW_FN("(lw_u64)x * (lw_u32)(((lw_u32)i ^ (lw_u32)i >> 11) * 2654435761U | 1)")),
                LW_HOST(&sum, 1), LW_SUM, nullptr));
            total = 31 * total + sum;
        }
    return total;
}

// As a careful user would: the peer's buffers are there beforehand, and only results come back.
void surveyor::run_from_host(const contender &peer, const std::vector<operand> &operands) {
    const auto move = [&](const operand &o, size_t count, bool is_upload) {
        const lw_type type = o.items.columns[0];
        const size_t byte = offset(o.place, 0, alignment_of(type));
        char *host = host_buffers[o.place].get() + byte, *gpu = at<char>(o.place, byte);
        copy(is_upload ? gpu : host, is_upload ? host : gpu, count * lw_size_of(type));
        return host;
    };
    for (const operand &o : operands)
        if (o.access == use::read || o.access == use::changed) move(o, o.count, true);
    peer.run();
    int results = 0;
    for (const operand &o : operands)
        if (o.place == counter) std::memcpy(&results, move(o, 1, false), sizeof results);
    for (const operand &o : operands)
        if (o.place != counter && o.access != use::read)
            move(o, o.access == use::filled_to_count ? results : o.count, false);
}

// A GPU takes some 150 us to turn from one back end to the other.
void surveyor::wake(const side &s) const {
    const side &owner = &s == &on_host ? sides[0] : s;
    must(lw_fill(s.ctx, owner.memory(counter, LW_U8, 0, 1), LW_VALUE(0)));
    must(lw_wait(s.ctx));
}

void surveyor::time(const char *job, const std::vector<operand> &operands,
                    const std::function<lw_status(const arrays &)> &ours, const contender &peer) {
    const bool is_host = data == setting::host;
    const side &peer_side = is_host ? on_host : sides[0];
    const auto row_on = [&](const side &s) {
        return row{job, items->name, s.name + std::vector{" uniform", " skewed", " host"}[int(data)], item_count, 0};
    };
    struct entry {
        const side *place;
        std::function<void()> call_and_wait;
        std::vector<double> times;
    };
    std::vector<entry> entries;
    const auto call_peer = [&] { is_host ? run_from_host(peer, operands) : peer.run(), wait_for_peer(); };
    uint64_t wanted = 0;
    // A call that takes long is timed just once, or twice if the first may have compiled or allocated.
    const auto enter = [&](const side &s, const std::function<void()> &work, bool is_warm) {
        const double us = wall_us(work);
        const uint64_t got = digest(s, operands);
        if (entries.empty()) wanted = got;
        if (got != wanted) fail(row_on(s), "Lanework and " + peer.name + " disagree");
        entries.push_back({&s, work, is_warm && us > 10 * slow_us ? std::vector{us} : std::vector<double>()});
    };
    for (const side &each : sides) {
        const side &s = is_host ? on_host : each;
        if (!wants(row_on(s)) || (is_host && !entries.empty())) continue;
        if (only_compiles) {
            must(ours(prepare(s, operands)));
            continue;
        }
        if (entries.empty()) prepare(peer_side, operands), enter(peer_side, call_peer, GPU_OR_CPU(false, true));
        const arrays a = prepare(s, operands);
        enter(
            s, [a, &ours] { must(ours(a)), must(lw_wait(a.ctx)); }, false);
    }
    for (int turn = 0; turn < 3; turn++)
        for (entry &e : entries)
            if (e.times.empty() || e.times[0] < slow_us) wake(*e.place), e.times.push_back(quick_us(e.call_and_wait));
    for (size_t k = 1; k < entries.size(); k++)
        add(row_on(*entries[k].place), median(entries[k].times), peer.name, median(entries[0].times));
}

int main(int argc, char **argv) {
    surveyor h(argc, argv);
    elementwise_jobs(h);
    sweep_jobs(h);
    order_jobs(h);
}
