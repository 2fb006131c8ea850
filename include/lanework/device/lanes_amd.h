/* The lanes of an AMD wavefront, under HIP and OpenCL. Included by thread.h. */
#ifndef LANEWORK_DEVICE_LANES_AMD_H
#define LANEWORK_DEVICE_LANES_AMD_H

#if defined(__AMDGCN_WAVEFRONT_SIZE)
#define LW_WAVEFRONT_SIZE_ __AMDGCN_WAVEFRONT_SIZE
#elif defined(__GFX8__) || defined(__GFX9__)
#define LW_WAVEFRONT_SIZE_ 64
#else
#define LW_WAVEFRONT_SIZE_ 32
#endif

#if !defined(LW_WARP_SIZE)
#define LW_WARP_SIZE LW_WAVEFRONT_SIZE_
#elif defined(__AMDGCN_WAVEFRONT_SIZE) && LW_WARP_SIZE != LW_WAVEFRONT_SIZE_
#error "LW_WARP_SIZE is not the wavefront size that this is compiled for"
#endif

LW_DEVICE void lw_sync_warp(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

LW_DEVICE lw_u32 lw_read_lane_(lw_u32 word, lw_u32 lane, lw_u32 width) {
    (void)width;
    return (lw_u32)__builtin_amdgcn_ds_bpermute((int)(lane * sizeof word), (int)word);
}

LW_DEVICE lw_u64 lw_warp_ballot_(lw_bool vote, lw_u32 width) {
    enum { not_equal = 33 }; /* LLVM's number for this comparison */
    (void)width;
    return __builtin_amdgcn_uicmp(vote, 0, not_equal);
}

#endif
