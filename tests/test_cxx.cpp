// <lanework.h> and its macros, as C++17.
#include <cstdio>
#include <lanework.h>
#include <vector>

LW_STRUCT(reading, float value; int station;);

static lw_function above(float limit) { return LW_FN("x.value > limit", limit); }

int main() {
    std::vector<reading> readings = {{1, 7}, {9, 8}};
    const std::vector<int> order = {1, 0};
    std::vector<double> values(2);
    std::vector<long long> stations(2);
    const reading blank = {0, -1};
    const lw_array all = lw_host(LW_TYPE(reading), readings.data(), 2), value = LW_HOST(values.data(), 2);
    const lw_gather_options options = {};
    lw_scan_options from_ten = {};
    from_ten.init = LW_VALUE(10);
    const char *source = "LW_KERNEL void add(LW_GLOBAL double *to, double more) { to[lw_thread()] += more; }";

    const auto arguments = LW_ARGS(value, 0.5);

    lw_context *ctx = nullptr;
    const bool has_failed = lw_open(nullptr, &ctx) ||
                            lw_replace_if(ctx, all, above(5), LW_TYPED(LW_TYPE(reading), blank)) ||
                            lw_gather(ctx, all, LW_HOST(order.data(), 2),
                                      LW_ZIP(value, LW_AS(id, LW_HOST(stations.data(), 2))), &options) ||
                            lw_copy(ctx, LW_MAP(LW_F64, value, LW_FN("2 * x")), value) ||
                            lw_launch(ctx, source, "add", {}, {2, 1, 1}, arguments) ||
                            lw_inclusive_scan(ctx, value, value, LW_SUM, &from_ten);
    const bool guards_const = lw_fill(ctx, LW_HOST(order.data(), 2), LW_VALUE(0)) == LW_ERROR_ARGUMENT;
    const bool is_right = !has_failed && guards_const && values == std::vector<double>{10.5, 13} &&
                          stations == std::vector<long long>{-1, 7};
    if (!is_right) std::fprintf(stderr, "wrong: %s\n", lw_last_error());
    return lw_close(ctx) != LW_OK || !is_right;
}
