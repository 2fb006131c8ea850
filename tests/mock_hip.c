/* A stand-in for HIP's runtime, built against AMD's headers: two GPUs whose memory is the host's, and which count
 * launches without running them. */
#include "mock_hip.h"
#include "hip_headers.h"
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

mock_record mock;

static struct {
    const char *target;
    int warp_size;
} gpus[] = {{"gfx90a:sramecc+:xnack-", 64}, {"gfx1100", 32}};

/* Every object remembers its device. */
static hipError_t make(void *handle, size_t size) {
    int *object = calloc(1, size < sizeof(int) ? sizeof(int) : size);
    if (!object) return mock.last_error = hipErrorOutOfMemory;
    *object = mock.current_device;
    memcpy(handle, &object, sizeof object);
    mock.live_objects++;
    return hipSuccess;
}

static hipError_t destroy(void *object) {
    free(object);
    mock.live_objects--;
    return hipSuccess;
}

int hipGetStreamDeviceId(hipStream_t stream) { return stream ? *(const int *)stream : mock.current_device; }

static hipError_t use(void *stream) {
    mock.misplaced_calls += hipGetStreamDeviceId(stream) != mock.current_device;
    return hipSuccess;
}

static hipError_t use_uncaptured(void *stream) {
    mock.captured_syncs += mock.is_capturing;
    return use(stream);
}

static hipError_t copy(void *to, const void *from, size_t size, hipStream_t stream) {
    memcpy(to, from, size);
    return use_uncaptured(stream);
}

#define GIVE(place, value) (*(place) = (value), hipSuccess)

/* NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */
hipError_t hipInit(unsigned flags) { return flags ? hipErrorInvalidValue : hipSuccess; }
hipError_t hipDriverGetVersion(int *version) { return GIVE(version, 60342134); }
hipError_t hipGetDeviceCount(int *count) { return GIVE(count, 2); }
hipError_t hipDeviceGet(hipDevice_t *device, int ordinal) { return GIVE(device, ordinal); }
hipError_t hipDeviceTotalMem(size_t *size, hipDevice_t device) { return GIVE(size, (size_t)1 << 34); }
hipError_t hipDeviceGetName(char *name, int size, hipDevice_t device) {
    return snprintf(name, size, "Mock %d", device) < 0;
}
hipError_t hipDevicePrimaryCtxRetain(hipCtx_t *context, hipDevice_t device) {
    return GIVE(context, (hipCtx_t)&gpus[device]);
}
hipError_t hipDevicePrimaryCtxRelease(hipDevice_t device) { return hipSuccess; }
hipError_t hipCtxGetCurrent(hipCtx_t *context) { return hipDevicePrimaryCtxRetain(context, mock.current_device); }
hipError_t hipCtxSetCurrent(hipCtx_t context) { return GIVE(&mock.current_device, context == (hipCtx_t)&gpus[1]); }
hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) { return make(stream, 0); }
hipError_t hipStreamDestroy(hipStream_t stream) { return destroy(stream); }
hipError_t hipStreamSynchronize(hipStream_t stream) { return use_uncaptured(stream); }
hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *state) {
    return GIVE(state, mock.is_capturing ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone);
}
hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) { return make(event, 0); }
hipError_t hipEventDestroy(hipEvent_t event) { return destroy(event); }
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) { return use(stream); }
hipError_t hipEventSynchronize(hipEvent_t event) { return use(event); }
hipError_t hipMallocAsync(void **address, size_t size, hipStream_t stream) {
    return use_uncaptured(stream), make(address, size);
}
hipError_t hipMalloc(void **address, size_t size) { return make(address, size); }
hipError_t hipFreeAsync(void *address, hipStream_t stream) { return use_uncaptured(stream), destroy(address); }
hipError_t hipHostMalloc(void **address, size_t size, unsigned flags) { return make(address, size); }
hipError_t hipHostFree(void *address) { return destroy(address); }
hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, LW_HIP_SOURCE from, size_t size, hipStream_t stream) {
    return copy(to, from, size, stream);
}
hipError_t hipMemcpyDtoHAsync(void *to, hipDeviceptr_t from, size_t size, hipStream_t stream) {
    return copy(to, from, size, stream);
}
hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t size, hipStream_t stream) {
    return copy(to, from, size, stream);
}
hipError_t hipModuleUnload(hipModule_t module) { return destroy(module); }
hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) {
    return GIVE(function, (hipFunction_t)module);
}
hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function) {
    return GIVE(value, 1000);
}
const char *hipGetErrorString(hipError_t error) { return "mock error"; }

hipError_t hipPointerGetAttribute(void *value, hipPointer_attribute attribute, hipDeviceptr_t address) {
    return mock.last_error = hipErrorInvalidValue;
}

hipError_t hipGetLastError(void) {
    const hipError_t error = mock.last_error;
    mock.last_error = hipSuccess;
    return error;
}

hipError_t hipGetDeviceProperties(lw_hip_properties *properties, int device) {
    memset(properties, 'x', sizeof *properties);
    return snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s", gpus[device].target) < 0;
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
    switch (attribute) {
    case hipDeviceAttributeWarpSize: return GIVE(value, gpus[device].warp_size);
    case hipDeviceAttributeMaxSharedMemoryPerBlock: return GIVE(value, 65536);
    default: return GIVE(value, 1024);
    }
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
    const Elf64_Ehdr *header = image;
    if (header->e_machine != EM_AMDGPU) return hipErrorInvalidImage;
    mock.machine = header->e_flags & 0xFF;
    return make(module, 0);
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                 unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                 hipStream_t stream, void **parameters, void **extra) {
    const uint64_t row = (uint64_t)grid_x * block_x;
    mock.launches++;
    if (row > mock.most_row_threads) mock.most_row_threads = row;
    return use(function), use(stream);
}
/* NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */
