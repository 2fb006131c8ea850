/* NVIDIA GPUs, under nvcc and NVRTC. Included by thread.h. */
#ifndef LANEWORK_DEVICE_TARGET_CUDA_H
#define LANEWORK_DEVICE_TARGET_CUDA_H

#define LW_KERNEL extern "C" __global__
#define LW_MAX_THREADS(threads) __launch_bounds__(threads)
#define LW_GLOBAL
#define LW_LOCAL
#define LW_SHARED __shared__

LW_DEVICE lw_u32 lw_thread_index(int axis) { return axis == 0 ? threadIdx.x : axis == 1 ? threadIdx.y : threadIdx.z; }
LW_DEVICE lw_u32 lw_block_index(int axis) { return axis == 0 ? blockIdx.x : axis == 1 ? blockIdx.y : blockIdx.z; }
LW_DEVICE lw_u32 lw_block_size(int axis) { return axis == 0 ? blockDim.x : axis == 1 ? blockDim.y : blockDim.z; }
LW_DEVICE lw_u32 lw_grid_size(int axis) { return axis == 0 ? gridDim.x : axis == 1 ? gridDim.y : gridDim.z; }

LW_DEVICE void lw_sync(void) { __syncthreads(); }
LW_DEVICE void lw_fence(void) { __threadfence(); }

LW_DEVICE void *lw_dynamic_shared(void) {
    extern __shared__ __align__(16) char lw_dynamic_shared_[];
    return lw_dynamic_shared_;
}

#endif
