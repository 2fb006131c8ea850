/* <lanework/intel_subgroups.h> in a plain OpenCL build, against the extension's specification, and against the
 * device's own implementation where it has one. */
#include "opencl_support.h"

enum { SLOT = 128, FORMS = 4, LENGTHS = 6, MAX_THREADS = 256 };

typedef struct {
    char name[16];
    size_t size;    /* without the padding of three components */
    bool is_native; /* the extension itself lists it */
} type;

static bool has_extension(const char *name) {
    static char extensions[16384];
    CL_OK(clGetDeviceInfo(suite_device(), CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    return strstr(extensions, name);
}

static size_t list_types(type *types) {
    const type scalars[] = {{"int", 4, true},    {"uint", 4, true},    {"float", 4, true}, {"long", 8, true},
                            {"ulong", 8, true},  {"double", 8, true},  {"char", 1, false}, {"uchar", 1, false},
                            {"short", 2, false}, {"ushort", 2, false}, {"half", 2, true}};
    const size_t lengths[LENGTHS] = {1, 2, 3, 4, 8, 16};
    size_t count = 0;
    for (size_t k = 0; k < LENGTH(scalars) - !has_extension("cl_khr_fp16"); k++)
        for (size_t n = 0; n < LENGTH(lengths); n++, count++) {
            types[count] =
                (type){"", scalars[k].size * lengths[n], scalars[k].is_native && (!n || scalars[k].size == 4)};
            snprintf(types[count].name, sizeof types->name, n ? "%.8s%zu" : "%.8s", scalars[k].name, lengths[n]);
        }
    return count;
}

/* The program, or NULL and its log. */
static cl_program try_build(own_queue own, const char *prefix, const char *options, char *log, size_t log_size) {
    cl_device_id id = suite_device();
    char *source = kernel_source(prefix, "tests/kernels/intel_subgroups.cl");
    cl_program program = clCreateProgramWithSource(own.context, 1, (const char **)&source, NULL, NULL);
    free(source);
    if (clBuildProgram(program, 1, &id, options, NULL, NULL) == CL_SUCCESS) return program;
    CL_OK(clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, log_size, log, NULL));
    CL_OK(clReleaseProgram(program));
    return NULL;
}

static char log_text[1 << 20];

static cl_program build(own_queue own, const type *types, size_t count, uint32_t size, bool is_native) {
    char prefix[2048] = "#define TYPES", options[256];
    for (size_t k = 0; k < count; k++)
        if (!is_native || types[k].is_native)
            snprintf(prefix + strlen(prefix), sizeof prefix - strlen(prefix), " SHUFFLES(%.15s)", types[k].name);
    snprintf(prefix + strlen(prefix), sizeof prefix - strlen(prefix), "\n");
    snprintf(options, sizeof options, "-I include -DSIZE=%u -DLW_SUB_GROUP_SIZE=%u -DLW_WARP_SIZE=%u %s", size, size,
             warp_size(), is_native ? "" : "-DLW_EMULATE_INTEL_SUBGROUPS");
    cl_program program = try_build(own, prefix, options, log_text, sizeof log_text);
    if (!program) fail_msg("%s", log_text);
    return program;
}

/* Runs one block on copies of `arrays`, and brings the last of them back. */
static void run(own_queue own, cl_program program, const char *name, const size_t block[2], void *const *arrays,
                const size_t *sizes, cl_uint count) {
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    cl_mem buffers[4];
    for (cl_uint k = 0; k < count; k++) {
        buffers[k] = make_buffer(own, CL_MEM_COPY_HOST_PTR, sizes[k], arrays[k]);
        CL_OK(clSetKernelArg(kernel, k, sizeof(cl_mem), &buffers[k]));
    }
    CL_OK(clEnqueueNDRangeKernel(own.queue, kernel, 2, NULL, block, block, 0, NULL, NULL));
    read_buffer(own, buffers[count - 1], sizes[count - 1], arrays[count - 1]);
    for (cl_uint k = 0; k < count; k++) CL_OK(clReleaseMemObject(buffers[k]));
    CL_OK(clReleaseKernel(kernel));
}

static uint8_t first[MAX_THREADS][SLOT], second[MAX_THREADS][SLOT];
static uint32_t operands[MAX_THREADS][FORMS];

/* Every operand that the specification gives a meaning, which for a delta goes past the size. The size itself comes
 * often. */
static void draw_case(size_t threads, uint32_t size) {
    for (size_t t = 0; t < threads; t++) {
        const uint32_t lane = t % size;
        for (size_t k = 0; k < SLOT; k++) {
            first[t][k] = (uint8_t)random_below(256);
            second[t][k] = (uint8_t)random_below(256);
        }
        operands[t][0] = (uint32_t)random_below(size);
        operands[t][1] = (uint32_t)random_below(size);
        operands[t][2] = random_below(4) ? (uint32_t)random_below(size + lane + 1) : size;
        operands[t][3] = random_below(4) ? (uint32_t)random_below(2 * size - lane) : size;
    }
}

static const uint8_t *specified(size_t t, int form, size_t size) {
    const size_t lane = t % size, start = t - lane, operand = operands[t][form];
    if (form < 2) return first[start + (form ? lane ^ operand : operand)];
    const size_t in_both = form == 2 ? size + lane - operand : lane + operand;
    return (in_both < size ? first : second)[start + in_both % size];
}

static void check_type(own_queue own, const cl_program programs[2], const type *of, uint32_t size) {
    static uint8_t out[2][MAX_THREADS][FORMS][SLOT];
    const size_t block[] = {warp_size(), 2}, threads = block[0] * block[1];
    const int builds = programs[1] && of->is_native ? 2 : 1;
    char name[32];
    snprintf(name, sizeof name, "shuffle_%.15s", of->name);
    draw_case(threads, size);
    for (int b = 0; b < builds; b++)
        run(own, programs[b], name, block, (void *[]){first, second, operands, out[b]},
            (size_t[]){sizeof first, sizeof second, sizeof operands, sizeof out[b]}, 4);
    for (size_t t = 0; t < threads; t++)
        for (int form = 0; form < FORMS; form++) {
            if (memcmp(out[0][t][form], specified(t, form, size), of->size) != 0)
                fail_msg("%s, form %d, thread %zu of sub-groups of %u", of->name, form, t, size);
            if (builds == 2 && memcmp(out[0][t][form], out[1][t][form], of->size) != 0)
                fail_msg("%s, form %d, thread %zu differs from the device's own", of->name, form, t);
        }
}

static void check_types(const type *types, size_t count, uint32_t size) {
    const own_queue own = make_queue(0);
    const cl_program programs[] = {build(own, types, count, size, false),
                                   has_extension("cl_intel_subgroups") ? build(own, types, count, size, true) : NULL};
    for (size_t k = 0; k < count; k++)
        for (int round = 0; round < 4; round++) check_type(own, programs, &types[k], size);
    print_message("%zu types in sub-groups of %u%s\n", count, size,
                  programs[1] ? ", also beside the device's own" : "");
    for (int b = 0; b < 2 && programs[b]; b++) CL_OK(clReleaseProgram(programs[b]));
    release_queue(own);
}

TEST(every_type_shuffles_as_specified) {
    type types[66];
    const size_t count = list_types(types);
    size_t kept = 0;
    /* OpenCL for CPUs is slow to compile them all. There each scalar gets one vector, and the lengths take turns. */
    for (size_t k = 0; k < count; k++)
        if (k / LENGTHS % kernel_stride() == 0 &&
            (device()->is_gpu || k % LENGTHS == 0 || k % LENGTHS == 1 + k / LENGTHS % (LENGTHS - 1)))
            types[kept++] = types[k];
    check_types(types, kept, warp_size());
}

TEST(sub_groups_may_be_smaller_than_warps) {
    type types[66];
    list_types(types);
    for (uint32_t size = 8; size < warp_size(); size *= 2) check_types(types, 4, size);
}

static void run_alone(const char *name, uint32_t size, size_t threads, void *data, size_t bytes) {
    const own_queue own = make_queue(0);
    cl_program program = build(own, NULL, 0, size, false);
    run(own, program, name, (size_t[]){threads, 1}, &data, &bytes, 1);
    CL_OK(clReleaseProgram(program));
    release_queue(own);
}

TEST(sub_groups_know_their_numbers) {
    enum { SIZE = 8, THREADS = 75 };
    uint32_t out[THREADS][8] = {{0}};
    run_alone("numbers", SIZE, THREADS, out, sizeof out);
    for (uint32_t t = 0; t < THREADS; t++) {
        const uint32_t group = t / SIZE;
        HOLDS(out[t], uint32_t, t % SIZE, group, group == 9 ? 3 : SIZE, SIZE, 10, group * SIZE + 1,
              (group == 1) + 2 * (group == 0), group * SIZE);
    }
}

TEST(some_lanes_may_shuffle_alone) {
    if (!device()->has_independent_warps) skip();
    enum { THREADS = 128 };
    uint32_t given[THREADS], got[THREADS], sums[THREADS];
    for (uint32_t t = 0; t < THREADS; t++) got[t] = given[t] = (uint32_t)random_below(UINT32_MAX);
    run_alone("diverge", warp_size(), THREADS, got, sizeof got);
    for (uint32_t t = 0; t < THREADS; t++) {
        sums[t] = given[t % 2 ? t ^ 2 : t] + (given[t] % 3 ? 0 : given[t / 2]);
        for (uint32_t k = given[t] % 7; k; k--) sums[t] += given[k];
    }
    for (uint32_t t = 0; t < THREADS; t++) assert_int_equal(got[t], sums[t ^ 1] ^ (given[t] % 3 ? 0 : given[t / 3]));
}

TEST(a_kernel_for_another_size_does_not_compile) {
    const own_queue own = make_queue(0);
    char options[128];
    snprintf(options, sizeof options, "-I include -DSIZE=4 -DLW_WARP_SIZE=%u -DLW_EMULATE_INTEL_SUBGROUPS",
             warp_size());
    assert_null(try_build(own, "#define TYPES\n", options, log_text, sizeof log_text));
    assert_non_null(strstr(log_text, "define LW_SUB_GROUP_SIZE as the size that this kernel asks for"));
    release_queue(own);
}

TEST(lw_launch_has_the_header_too) {
    const char *source = "#include <lanework/intel_subgroups.h>\n"
                         "LW_KERNEL void rotate_lanes(LW_GLOBAL int *v) {\n"
                         "    const int own = v[get_sub_group_local_id()];\n"
                         "    v[get_sub_group_local_id()] = intel_sub_group_shuffle_down(own, -own, 1);\n"
                         "}";
    int values[64];
    const int size = (int)warp_size();
    for (int k = 0; k < size; k++) values[k] = k + 1;
    OK(lw_launch(ctx, source, "rotate_lanes", (lw_dim3){0}, (lw_dim3){.x = warp_size()}, LW_ARGS(ALL(values))));
    for (int k = 0; k < size; k++) assert_int_equal(values[k], k + 1 < size ? k + 2 : -1);
}

SUITE(T(every_type_shuffles_as_specified), T(sub_groups_may_be_smaller_than_warps), T(sub_groups_know_their_numbers),
      T(some_lanes_may_shuffle_alone), T(a_kernel_for_another_size_does_not_compile), T(lw_launch_has_the_header_too))
