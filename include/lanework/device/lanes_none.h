/* An OpenCL device without shuffles, where warps are only a way to number threads. Included by thread.h. */
#ifndef LANEWORK_DEVICE_LANES_NONE_H
#define LANEWORK_DEVICE_LANES_NONE_H

#if !defined(LW_WARP_SIZE)
#define LW_WARP_SIZE 32
#endif

LW_NEEDS_SHUFFLES_ void lw_sync_warp(void);
LW_NEEDS_SHUFFLES_ lw_u32 lw_read_lane_(lw_u32 word, lw_u32 lane, lw_u32 width);
LW_NEEDS_SHUFFLES_ lw_u64 lw_warp_ballot_(lw_bool vote, lw_u32 width);

#endif
