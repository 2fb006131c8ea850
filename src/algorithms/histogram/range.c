/* Turns a range into the numbers that find an item's even bin. */
#include "algorithms/histogram/job.h"

#include "core/value.h"
#include <float.h>
#include <math.h>

__extension__ typedef __int128 wide;

static lw_status read_edge(const char *name, const lw_value *value, long double *number) {
    const lw_term as_float = lw_convert_value(&value->term, LW_F64);
    LW_TRY(lw_check_term(name, &as_float));
    *number = lw_number_of(&value->term);
    return isfinite(*number) ? LW_OK : lw_refuse("%s: it is not finite", name);
}

/* False unless 128 bits make the bins exact. */
static bool divide_integers(lw_histogram_job *job, long double low, long double high) {
    const lw_type type = job->input.shape->type;
    if (!lw_is_integer(type) || low != floorl(low) || high != floorl(high) || fmaxl(-low, high) > 0x1p64L) return false;
    const wide lower = (wide)low, upper = (wide)high, width = upper - lower, unit = (wide)1 << 64;
    const wide greatest = lw_greatest_of(type), least = lw_least_of(type);
    const wide first = lower > least ? lower : least, last = upper < greatest ? upper : greatest;
    if (width > unit || last - lower >= unit) return false;
    if (first > last) job->count = 0;

    const bool is_narrow = width <= (wide)1 << 32 && last - lower <= UINT32_MAX;
    __extension__ const unsigned __int128 scaled = (unsigned __int128)job->bins << (is_narrow ? 0 : 64),
                                          divisor = (unsigned __int128)width;
    uint64_t *words = job->call.words;
    job->rule = is_narrow ? LW_BY_NARROW_RATIO : LW_BY_WIDE_RATIO;
    words[LW_FIRST_WORD] = (uint64_t)first;
    words[LW_SPAN_WORD] = (uint64_t)(last - first);
    words[LW_SKIP_WORD] = (uint64_t)(first - lower);
    words[LW_RATIO_HIGH_WORD] = (uint64_t)(scaled / divisor);
    words[LW_RATIO_LOW_WORD] = (uint64_t)(((scaled % divisor << 64) + divisor - 1) / divisor);
    return true;
}

static void set_real(lw_histogram_job *job, int word, double number) {
    const lw_value value = lw_real_type(job) == LW_F64 ? LW_VALUE(number) : LW_VALUE((float)number);
    job->call.words[word] = value.term.words[0];
}

/* Rounding must leave each edge nearer its own place than its neighbours'. */
static lw_status divide_reals(lw_histogram_job *job, double lower, double upper) {
    const bool is_double = lw_edge_type(job) == LW_F64;
    const double step = (upper - lower) / (double)job->bins, size = fmax(fabs(lower), fabs(upper));
    const double epsilon = (is_double ? DBL_EPSILON : FLT_EPSILON) * (lw_edge_type(job) == lw_real_type(job) ? 8 : 1);
    const char *name = lw_info(lw_edge_type(job))->name;
    if (size > (is_double ? DBL_MAX : FLT_MAX) || upper - lower > (lw_real_type(job) == LW_F64 ? DBL_MAX : FLT_MAX) / 2)
        return lw_refuse("the range from %g to %g is too wide to divide in %s; give edges", lower, upper, name);
    if (step <= fmax(size * epsilon, is_double ? DBL_MIN : FLT_MIN))
        return lw_refuse("bins %g wide near %g are too narrow for %s; give fewer, or edges", step, size, name);
    job->rule = LW_BY_STEP;
    set_real(job, LW_LOWER_WORD, lower);
    set_real(job, LW_UPPER_WORD, upper);
    set_real(job, LW_STEP_WORD, step);
    set_real(job, LW_INVERSE_STEP_WORD, 1 / step);
    return LW_OK;
}

lw_status lw_divide_range(lw_histogram_job *job, const lw_value *lower, const lw_value *upper) {
    long double low, high;
    LW_TRY(read_edge("lower", lower, &low));
    LW_TRY(read_edge("upper", upper, &high));
    if (low >= high) return lw_refuse("lower is %.17Lg, which is not less than upper, %.17Lg", low, high);
    return divide_integers(job, low, high) ? LW_OK : divide_reals(job, (double)low, (double)high);
}
