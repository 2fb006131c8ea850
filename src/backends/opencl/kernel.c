/* Building, loading and launching OpenCL kernels. Their parameters are as jit/kernel/entry.h declares them. */
#include "backends/opencl/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* OpenCL refuses dynamic shared memory of no size. */
enum { LEAST_SHARED_BYTES = 16 };

struct lw_kernel {
    cl_kernel kernel;
    cl_ulong static_bytes;  /* of its shared variables */
    size_t checked_threads; /* the last size of block whose warps were as expected */
};

static lw_status fetch_log(const opencl_device *opencl, cl_program program, lw_bytes *log) {
    LW_TRY(CALL(GetProgramBuildInfo, program, opencl->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &log->size));
    log->data = calloc(log->size + 1, 1);
    if (!log->data) return lw_out_of_memory();
    LW_TRY(CALL(GetProgramBuildInfo, program, opencl->id, CL_PROGRAM_BUILD_LOG, log->size, log->data, NULL));
    return LW_ERROR_COMPILE;
}

/* A program has a binary for each device of its context, and the caller's context may have several. */
static lw_status fetch_binary(const opencl_device *opencl, cl_program program, lw_bytes *binary) {
    cl_device_id devices[LW_CL_MAX_DEVICES];
    size_t sizes[LW_CL_MAX_DEVICES], bytes, own = 0;
    void *binaries[LW_CL_MAX_DEVICES] = {0};
    LW_TRY(CALL(GetProgramInfo, program, CL_PROGRAM_DEVICES, sizeof devices, devices, &bytes));
    const size_t count = bytes / sizeof(cl_device_id);
    while (own + 1 < count && devices[own] != opencl->id) own++;
    LW_TRY(CALL(GetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL));
    binary->size = sizes[own];
    binary->data = binaries[own] = calloc(binary->size + 1, 1);
    if (!binary->data) return lw_out_of_memory();
    return CALL(GetProgramInfo, program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries, NULL);
}

/* OpenCL C has no way to limit a kernel's registers, but NVIDIA's compiler has an option. */
static cl_int build(opencl_device *opencl, const char *text, size_t size) {
    const size_t length = strlen(LW_MOST_REGISTERS);
    const char *note = opencl->base.takes_register_note ? memmem(text, size, LW_MOST_REGISTERS, length) : NULL;
    char options[sizeof opencl->options + 48];
    snprintf(options, sizeof options, note ? "%s -cl-nv-maxrregcount=%ld" : "%s", opencl->options,
             note ? strtol(note + length, NULL, 10) : 0);
    return lw_cl.BuildProgram(opencl->last_built, 1, &opencl->id, options, NULL, NULL);
}

lw_status lw_cl_compile(lw_device *device, const char *source, lw_bytes *output) {
    opencl_device *opencl = opencl_of(device);
    RELEASE(Program, opencl->last_built);
    opencl->last_binary = (lw_hash){0};
    LW_TRY(CREATE(opencl->last_built, CreateProgramWithSource, opencl->context, 1, &source, NULL));
    const cl_int result = build(opencl, source, strlen(source));
    if (result == CL_BUILD_PROGRAM_FAILURE) return fetch_log(opencl, opencl->last_built, output);
    LW_TRY(lw_cl_status(result, "clBuildProgram"));
    LW_TRY(fetch_binary(opencl, opencl->last_built, output));
    opencl->last_binary = lw_hash_of(output->data, output->size, 0);
    return LW_OK;
}

static lw_status build_binary(opencl_device *opencl, lw_bytes binary) {
    const lw_hash hash = lw_hash_of(binary.data, binary.size, 0);
    if (hash.low == opencl->last_binary.low && hash.high == opencl->last_binary.high) return LW_OK;
    const unsigned char *bytes = binary.data;
    RELEASE(Program, opencl->last_built);
    opencl->last_binary = (lw_hash){0};
    LW_TRY(CREATE(opencl->last_built, CreateProgramWithBinary, opencl->context, 1, &opencl->id, &binary.size, &bytes,
                  NULL));
    return lw_cl_status(build(opencl, binary.data, binary.size), "clBuildProgram");
}

void lw_cl_unload(lw_device *device, lw_kernel *kernel) {
    (void)device;
    RELEASE(Kernel, kernel->kernel);
    free(kernel);
}

/* A kernel keeps its program alive. */
static lw_status find_entry(opencl_device *opencl, lw_bytes binary, const char *entry, lw_kernel *kernel) {
    LW_TRY(build_binary(opencl, binary));
    LW_TRY(CREATE(kernel->kernel, CreateKernel, opencl->last_built, entry));
    return CALL(GetKernelWorkGroupInfo, kernel->kernel, opencl->id, CL_KERNEL_LOCAL_MEM_SIZE,
                sizeof kernel->static_bytes, &kernel->static_bytes, NULL);
}

lw_status lw_cl_load(lw_device *device, lw_bytes binary, const char *entry, lw_kernel **kernel) {
    lw_kernel *loaded = calloc(1, sizeof *loaded);
    if (!loaded) return lw_out_of_memory();
    const lw_status status = find_entry(opencl_of(device), binary, entry, loaded);
    if (status == LW_OK)
        *kernel = loaded;
    else
        lw_cl_unload(device, loaded);
    return status;
}

static lw_status check_warps(const opencl_device *opencl, lw_kernel *kernel, size_t threads) {
    const size_t wanted = opencl->base.info.warp_size;
    size_t size;
    if (kernel->checked_threads == threads) return LW_OK;
    LW_TRY(CALL(GetKernelSubGroupInfo, kernel->kernel, opencl->id, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                sizeof threads, &threads, sizeof size, &size, NULL));
    if (size != wanted && (size < threads || wanted < threads))
        return lw_fail(LW_ERROR_UNAVAILABLE, "%s gave it sub-groups of %zu, not %zu; set LANEWORK_WARP_SIZE",
                       opencl->base.info.name, size, wanted);
    kernel->checked_threads = threads;
    return LW_OK;
}

static lw_status set_arguments(lw_device *device, lw_kernel *kernel, uint32_t shared_bytes, lw_words arguments) {
    const size_t bytes = (arguments.count + arguments.buffer_count + 1) * sizeof(uint64_t);
    if (bytes > opencl_of(device)->max_argument_bytes)
        return lw_refuse("the call has %zu bytes of arguments, and %s takes at most %zu", bytes, device->info.name,
                         opencl_of(device)->max_argument_bytes);
    if (shared_bytes < LEAST_SHARED_BYTES) shared_bytes = LEAST_SHARED_BYTES;
    LW_TRY(lw_check_shared(device, kernel->static_bytes + shared_bytes));
    cl_uint k = 0;
    for (; k < arguments.buffer_count; k++)
        LW_TRY(CALL(SetKernelArg, kernel->kernel, k, sizeof(cl_mem), &arguments.words[arguments.buffer_words[k]]));
    LW_TRY(CALL(SetKernelArg, kernel->kernel, k, shared_bytes, NULL));
    return CALL(SetKernelArg, kernel->kernel, k + 1, arguments.count * sizeof(uint64_t), arguments.words);
}

/* A block goes as one row of threads, with its shape in the offsets: see LW_FLATTENED_BLOCKS in target_opencl.h. */
lw_status lw_cl_launch(lw_device *device, lw_kernel *kernel, const lw_grid *grid, lw_words arguments) {
    opencl_device *opencl = opencl_of(device);
    const size_t threads = (size_t)grid->block.x * grid->block.y * grid->block.z;
    const size_t local[] = {threads, 1, 1}, global[] = {threads * grid->grid.x, grid->grid.y, grid->grid.z};
    const size_t shape[] = {0, grid->block.x, grid->block.y};
    if (opencl->chooses_warp_size && device->info.has_shuffles && !grid->ignores_warps)
        LW_TRY(check_warps(opencl, kernel, threads));
    LW_TRY(set_arguments(device, kernel, grid->shared_bytes, arguments));
    LW_TRY(CALL(EnqueueNDRangeKernel, device->stream, kernel->kernel, 3, threads == grid->block.x ? NULL : shape,
                global, local, 0, NULL, NULL));
    /* A driver may hold commands back until it is told to send them. */
    return CALL(Flush, device->stream);
}
