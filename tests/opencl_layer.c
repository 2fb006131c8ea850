/* An OpenCL layer for test_lacks.c. Under it a device has memory of its own and small limits; lacks the extensions
 * whose names hold a word of HIDDEN_EXTENSIONS; and gives every kernel sub-groups of CHOSEN_SUB_GROUP_SIZE, if that is
 * set. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch below, layer;

static void hide_extensions(char *extensions) {
    const char *given = getenv("HIDDEN_EXTENSIONS");
    char *words = strdup(given ? given : ""), *rest = words;
    for (const char *word; (word = strsep(&rest, " "));)
        for (char *at = extensions; *word && (at = strstr(at, word));) *at = '?';
    free(words);
}

static cl_int get_device_info(cl_device_id id, cl_device_info name, size_t size, void *value, size_t *size_out) {
    const cl_int result = below.clGetDeviceInfo(id, name, size, value, size_out);
    if (result || !value) return result;
    if (name == CL_DEVICE_EXTENSIONS) hide_extensions(value);
    if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE) *(cl_ulong *)value = 64 << 20;
    if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE) *(size_t *)value = 128;
    if (name == CL_DEVICE_MAX_PARAMETER_SIZE) *(size_t *)value = 256;
    if (name == CL_DEVICE_HOST_UNIFIED_MEMORY) *(cl_bool *)value = CL_FALSE;
    return result;
}

static cl_int get_sub_group_info(cl_kernel kernel, cl_device_id id, cl_kernel_sub_group_info name, size_t input_size,
                                 const void *input, size_t size, void *value, size_t *size_out) {
    const cl_int result = below.clGetKernelSubGroupInfo(kernel, id, name, input_size, input, size, value, size_out);
    const char *chosen = getenv("CHOSEN_SUB_GROUP_SIZE");
    if (!result && chosen) *(size_t *)value = strtoul(chosen, NULL, 10);
    return result;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof(cl_layer_api_version)))
        return CL_INVALID_VALUE;
    if (param_value) *(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
    if (param_value_size_ret) *param_value_size_ret = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                   const cl_icd_dispatch **layer_dispatch_ret) {
    const cl_uint known = sizeof layer / sizeof(void *);
    *num_entries_ret = num_entries < known ? num_entries : known;
    memcpy(&below, target_dispatch, *num_entries_ret * sizeof(void *));
    layer = below;
    layer.clGetDeviceInfo = get_device_info;
    layer.clGetKernelSubGroupInfo = get_sub_group_info;
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}
