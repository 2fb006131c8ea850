/* What an OpenCL device can do, and the options that tell the kernel headers. */
#include "backends/opencl/device.h"

#include "core/text.h"
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char name[256], driver[256], version[256], language[256], platform[256], extensions[16384];
} device_texts;

static lw_status read_texts(cl_device_id id, device_texts *texts) {
    LW_TRY(CALL(GetDeviceInfo, id, CL_DEVICE_NAME, sizeof texts->name, texts->name, NULL));
    LW_TRY(CALL(GetDeviceInfo, id, CL_DRIVER_VERSION, sizeof texts->driver, texts->driver, NULL));
    LW_TRY(CALL(GetDeviceInfo, id, CL_DEVICE_VERSION, sizeof texts->version, texts->version, NULL));
    LW_TRY(CALL(GetDeviceInfo, id, CL_DEVICE_OPENCL_C_VERSION, sizeof texts->language, texts->language, NULL));
    LW_TRY(CALL(GetDeviceInfo, id, CL_DEVICE_EXTENSIONS, sizeof texts->extensions, texts->extensions, NULL));
    return CALL(GetPlatformInfo, DEVICE_INFO(id, cl_platform_id, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME,
                sizeof texts->platform, texts->platform, NULL);
}

static bool has(const device_texts *texts, const char *extension) {
    for (const char *at = texts->extensions; (at = strstr(at, extension)); at++)
        if (lw_starts_with_word(at, extension)) return true;
    return false;
}

static bool is_pocl(const device_texts *texts) {
    return lw_starts_with(texts->platform, "Portable Computing Language");
}

/* The newest dialect, for its static tables and generic pointers. From 3.0 on a device reports an older one than it
 * has. */
static const char *choose_language(const device_texts *texts) {
    if (strcmp(texts->version, "OpenCL 3") > 0) return "3.0";
    if (strcmp(texts->language, "OpenCL C 2") > 0) return "2.0";
    return strcmp(texts->language, "OpenCL C 1.2") >= 0 ? "1.2" : NULL;
}

/* The sizes of warp that a device offers are powers of two from 8 to 64, held as their sum. */
static uint32_t as_warp_size(size_t size) {
    return size >= 8 && size <= 64 && !(size & (size - 1)) ? (uint32_t)size : 0;
}

static lw_status add_sizes_on_request(cl_device_id id, uint32_t *offered) {
    size_t bytes = 0;
    lw_cl.GetDeviceInfo(id, CL_DEVICE_SUB_GROUP_SIZES_INTEL, 0, NULL, &bytes);
    size_t *sizes = calloc(bytes + 1, 1);
    if (!sizes) return lw_out_of_memory();
    if (!lw_cl.GetDeviceInfo(id, CL_DEVICE_SUB_GROUP_SIZES_INTEL, bytes, sizes, NULL))
        for (size_t k = 0; k < bytes / sizeof *sizes; k++) *offered |= as_warp_size(sizes[k]);
    free(sizes);
    return LW_OK;
}

static lw_status find_warp_sizes(opencl_device *opencl, const device_texts *texts, uint32_t *offered) {
    cl_device_id id = opencl->id;
    *offered = 0;
    if (has(texts, "cl_nv_device_attribute_query")) {
        *offered = as_warp_size(DEVICE_INFO(id, cl_uint, CL_DEVICE_WARP_SIZE_NV));
    } else if (has(texts, "cl_amd_device_attribute_query") && lw_is_cl_gpu(id)) {
        *offered = as_warp_size(DEVICE_INFO(id, cl_uint, CL_DEVICE_WAVEFRONT_WIDTH_AMD));
    } else if (has(texts, "cl_khr_subgroup_shuffle") || has(texts, "cl_intel_subgroups")) {
        if (has(texts, "cl_intel_required_subgroup_size")) return add_sizes_on_request(id, offered);
        opencl->chooses_warp_size = true;
        *offered = as_warp_size(DEVICE_INFO(id, size_t, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
    }
    return LW_OK;
}

static lw_status choose_warps(opencl_device *opencl, const device_texts *texts) {
    lw_device_info *info = &opencl->base.info;
    const char *given = getenv("LANEWORK_WARP_SIZE");
    uint32_t sizes;
    LW_TRY(find_warp_sizes(opencl, texts, &sizes));
    if (given && *given) {
        char *end;
        const uint32_t wanted = as_warp_size(strtoul(given, &end, 10));
        if (!wanted || *end) return lw_refuse("LANEWORK_WARP_SIZE must be 8, 16, 32 or 64");
        if (!(sizes & wanted) && !opencl->chooses_warp_size)
            return lw_fail(LW_ERROR_UNAVAILABLE, "LANEWORK_WARP_SIZE: %s has no sub-groups of %u", texts->name, wanted);
        sizes = wanted;
    }
    info->has_shuffles = sizes != 0;
    /* The best is 32, as on CUDA. */
    info->warp_size = !sizes || sizes & 32 ? 32 : sizes & 16 ? 16 : sizes & 64 ? 64 : 8;
    /* PoCL makes each shuffle a barrier of the whole block, and gives wrong values when only some warps reach it. */
    info->has_independent_warps = info->has_shuffles && !is_pocl(texts) && !opencl->chooses_warp_size;
    /* Intel's compiler for CPUs cuts the offsets where it gathers 8 words with AVX2. */
    opencl->cuts_offsets = !info->is_gpu && info->has_independent_warps && info->warp_size == 8;
    return LW_OK;
}

static uint32_t at_most(size_t value, uint32_t limit) { return value < limit ? (uint32_t)value : limit; }

/* No limit is past CUDA's, so that a launch that works here works there. */
static lw_status find_limits(opencl_device *opencl) {
    lw_device *device = &opencl->base;
    cl_device_id id = opencl->id;
    size_t row[16];
    LW_TRY(CALL(GetDeviceInfo, id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof row, row, NULL));
    const uint32_t threads = at_most(DEVICE_INFO(id, size_t, CL_DEVICE_MAX_WORK_GROUP_SIZE), at_most(row[0], 1024));
    device->info.max_block_threads = threads;
    device->info.max_shared_bytes = at_most(DEVICE_INFO(id, cl_ulong, CL_DEVICE_LOCAL_MEM_SIZE), 227 * 1024);
    /* NVIDIA's driver offers a block only a part, and no query gives the whole. */
    const cl_uint nvidia_major = DEVICE_INFO(id, cl_uint, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
    device->multiprocessor_shared_bytes = nvidia_major == 9 ? 228 * 1024
                                          : nvidia_major    ? 96 * 1024
                                                            : device->info.max_shared_bytes;
    device->max_block = (lw_dim3){threads, threads, at_most(threads, 64)};
    /* No query gives this limit, and drivers keep the number in 32 bits. */
    device->max_row_threads = INT32_MAX;
    device->info.multiprocessors = DEVICE_INFO(id, cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS);
    opencl->max_allocation = DEVICE_INFO(id, cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    opencl->max_argument_bytes = DEVICE_INFO(id, size_t, CL_DEVICE_MAX_PARAMETER_SIZE);
    return LW_OK;
}

static void write_options(opencl_device *opencl, const device_texts *texts) {
    const lw_device_info *info = &opencl->base.info;
    const cl_uint ptx = 100 * DEVICE_INFO(opencl->id, cl_uint, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                        10 * DEVICE_INFO(opencl->id, cl_uint, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    const bool can_round =
        DEVICE_INFO(opencl->id, cl_device_fp_config, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    /* A CPU's compiler can take minutes over unrolled exchanges. PoCL gets them all the same, since it misruns loops.
     */
    const bool keeps_loops = !info->is_gpu && info->has_independent_warps;
    snprintf(opencl->options, sizeof opencl->options,
             "-cl-std=CL%s%s -DLW_FLATTENED_BLOCKS -DLW_WARP_SIZE=%u -DLW_HAS_SHUFFLES=%d -DLW_HAS_F64=%d "
             "-DLW_HAS_64_BIT_ATOMICS=%d -DLW_PTX_ARCH=%u%s",
             choose_language(texts), can_round ? " -cl-fp32-correctly-rounded-divide-sqrt" : "", info->warp_size,
             info->has_shuffles, info->has_f64, info->has_64_bit_atomics, ptx, keeps_loops ? " -DLW_KEEP_LOOPS" : "");
}

static void write_description(opencl_device *opencl, const device_texts *texts) {
    lw_device_info *info = &opencl->base.info;
    char warps[64] = "no sub-groups";
    if (info->has_shuffles)
        snprintf(warps, sizeof warps, "warps of %u%s", info->warp_size,
                 info->has_independent_warps ? "" : " that shuffle as a block");
    snprintf(info->description, sizeof info->description, "%.128s, %zu MiB, %.64s %.64s, %s%s%s", texts->name,
             (size_t)(DEVICE_INFO(opencl->id, cl_ulong, CL_DEVICE_GLOBAL_MEM_SIZE) >> 20), texts->platform,
             texts->driver, warps, info->has_f64 ? "" : ", no fp64",
             info->has_64_bit_atomics ? "" : ", no 64-bit atomics");
}

lw_status lw_cl_describe(opencl_device *opencl) {
    lw_device *device = &opencl->base;
    cl_device_id id = opencl->id;
    device_texts texts = {0};
    LW_TRY(read_texts(id, &texts));
    const char *lack = !choose_language(&texts) || !DEVICE_INFO(id, cl_bool, CL_DEVICE_COMPILER_AVAILABLE)
                           ? "a compiler for OpenCL C 1.2"
                       : DEVICE_INFO(id, cl_uint, CL_DEVICE_ADDRESS_BITS) != 64 ? "64-bit addresses"
                       : !DEVICE_INFO(id, cl_bool, CL_DEVICE_ENDIAN_LITTLE)     ? "little-endian numbers"
                                                                                : NULL;
    if (lack) return lw_fail(LW_ERROR_UNAVAILABLE, "%s lacks %s", texts.name, lack);

    device->speaks_opencl_c = true;
    device->finds_shared_by_name = is_pocl(&texts);
    device->takes_register_note = has(&texts, "cl_nv_compiler_options");
    device->info.is_gpu = lw_is_cl_gpu(id);
    /* OpenCL promises no such thing, but this is the hardware of CUDA and HIP. */
    device->keeps_blocks_running = device->info.is_gpu && (has(&texts, "cl_nv_device_attribute_query") ||
                                                           has(&texts, "cl_amd_device_attribute_query"));
    device->info.has_f64 = has(&texts, "cl_khr_fp64");
    device->info.has_64_bit_atomics =
        has(&texts, "cl_khr_int64_base_atomics") && has(&texts, "cl_khr_int64_extended_atomics");
    device->keeps_blocks_running &= device->info.has_64_bit_atomics;
    opencl->places_buffers = has(&texts, "cl_nv_create_buffer");
    opencl->is_discrete = !lw_shares_host_memory(id);
    LW_TRY(choose_warps(opencl, &texts));
    LW_TRY(find_limits(opencl));
    write_options(opencl, &texts);
    write_description(opencl, &texts);
    device->compiler = lw_hash_of(&texts, sizeof texts, lw_hash_of(opencl->options, strlen(opencl->options), 0).low);
    return LW_OK;
}
