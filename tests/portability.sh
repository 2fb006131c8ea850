#!/bin/sh
# portability.sh BUILD: the GPU kernels of the whole suite, which has compiled them as C, also compile with NVRTC and
# as OpenCL C; and the header alone compiles to each vendor's own shuffle, with no local memory. Needs no GPU.
set -eu
build=$1
out=$build/portability
mkdir -p "$out"

ls "$build"/kernels/sim/*.c >"$out/list"
xargs -P "$(nproc)" -n 8 "$build/tests/compile_nvrtc" 90 <"$out/list"
opencl='-x cl -cl-std=CL2.0 -Xclang -finclude-default-header -target spir64 -DLW_WARP_SIZE=32'
# shellcheck disable=SC2086
xargs -P "$(nproc)" -n 8 clang-19 $opencl -fsyntax-only -w <"$out/list"
echo "$(wc -l <"$out/list") kernels compile with NVRTC and as OpenCL C"

expect() { grep -q "$1" "$2" || { echo "$2 lacks $1" && exit 1; }; }
forbid() { ! grep -E "$1" "$2" || { echo "$2 uses local memory" && exit 1; }; }

for source in tests/kernels/*.h examples/heat_kernel.h; do
    name=$out/$(basename "$source" .h)
    # shellcheck disable=SC2086
    clang-19 $opencl -Iinclude -Wall -Werror -O2 -S -emit-llvm "$source" -o "$name.ll"
    nvcc -x cu -arch=sm_90 -Iinclude -Werror all-warnings -ptx "$source" -o "$name.ptx"
    forbid '\.local' "$name.ptx"
    for gpu in gfx90a gfx1030; do
        clang-19 -x hip --offload-arch=$gpu --cuda-device-only -nogpuinc -nogpulib -Iinclude -Wall -Werror -O3 -S "$source" -o "$name.$gpu.s"
        forbid 'ScratchSize: [1-9]' "$name.$gpu.s"
    done
done
expect sub_group_shuffle "$out/shuffle.ll"
expect shfl.sync "$out/shuffle.ptx"
expect ds_bpermute "$out/shuffle.gfx90a.s"
expect 'wavefront_size: 64' "$out/shuffle.gfx90a.s"
expect ds_bpermute "$out/shuffle.gfx1030.s"
expect 'wavefront_size: 32' "$out/shuffle.gfx1030.s"
cat >"$out/constants.c" <<'END'
#include "backends/cuda/driver.h"
#include <cuda.h>
#define SAME(ours, theirs, value) _Static_assert((int)ours == (int)theirs, #theirs);
LW_DRIVER_CONSTANTS(SAME)
END
nvcc -Iinclude -Isrc -c "$out/constants.c" -o "$out/constants.o"
nvcc -Iinclude -Werror all-warnings examples/heat_nvcc.cu -o "$build/examples/heat_nvcc"
echo "the header alone compiles for OpenCL, NVIDIA and AMD"
