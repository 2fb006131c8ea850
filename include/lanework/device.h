/* Lanework for people who write kernels. Header-only, for CUDA, HIP and OpenCL C; see docs/kernels.md. */
#ifndef LANEWORK_DEVICE_H
#define LANEWORK_DEVICE_H

#include <lanework/decompose.h>
#include <lanework/device/atomic.h>
#include <lanework/device/block_scan.h>
#include <lanework/device/exchange.h>
#include <lanework/device/load_store.h>
#include <lanework/device/radix_rank.h>
#include <lanework/device/shuffle.h>
#include <lanework/device/sort.h>
#include <lanework/device/thread.h>
#include <lanework/device/vote.h>
#include <lanework/device/warp_scan.h>
#include <lanework/half.h>

#endif
