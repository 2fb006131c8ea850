#!/bin/sh
# portability.sh BUILD: the GPU kernels of the whole suite, which has compiled them as C, also compile with NVRTC, with
# hiprtc and as OpenCL C; the header alone compiles to each vendor's own shuffle, with no local memory; and the tables of
# CUDA and HIP agree with the vendors' headers. Needs no GPU, and finds hiprtc through ROCM_PATH.
set -eu
build=$1
out=$build/portability
mkdir -p "$out"

expect() { grep -q "$1" "$2" || { echo "$2 lacks $1" && exit 1; }; }
forbid() { ! grep -E "$1" "$2" || { echo "$2 uses local memory" && exit 1; }; }
each() { xargs -P "$(nproc)" -n 8 "$@" <"$out/list"; }
# Of these files, the first with each kernel's name and then one in LANEWORK_TEST_STRIDE.
some_of() { printf '%s\n' "$@" | awk -F '-[0-9a-f]*[.]c$' -v stride="${LANEWORK_TEST_STRIDE:-1}" 'seen[$1]++ % stride == 0'; }
opencl() { clang-19 -x cl -cl-no-stdinc -Xclang -finclude-default-header -Iinclude -Wall -Werror -O2 "$@"; }

some_of "$build"/kernels/sim/*.c >"$out/list"
each "$build/tests/compile_rtc" sm_90
# The tests' own kernels go to every target; the algorithms' many kernels, and the many shapes of exchange, take turns.
mv "$out/list" "$out/all"
turn=0
for target in gfx90a gfx942 gfx1100; do
    awk -v turn=$turn '(/lw_launch_/ && !/exchange_all|load_and_store/) || NR % 3 == turn' "$out/all" >"$out/list"
    each "$build/tests/compile_rtc" $target
    turn=$((turn + 1))
done
echo "$(wc -l <"$out/all") kernels compile with NVRTC, and with hiprtc for one or all of three GPUs"
some_of "$build"/kernels/intel/*.c "$build"/kernels/intel:8/*.c "$build"/kernels/sim:8/lw_sort_*.c >"$out/list"
each clang-19 -x cl -cl-std=CL2.0 -Xclang -finclude-default-header -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -fsyntax-only
echo "$(wc -l <"$out/list") kernels compile as OpenCL C for AMD"

for gpu in gfx90a gfx942 gfx1100; do
    for kernel in shuffle_any known_answers one_group vote exchange_all load_and_store convert heat_step \
        warp_forms block_forms single_values running; do
        llvm-readelf-19 --notes "$build"/kernels/sim/lw_launch_"$kernel"-*.c.$gpu >"$out/$kernel.$gpu.notes"
        expect 'private_segment_fixed_size: 0' "$out/$kernel.$gpu.notes"
        forbid 'private_segment_fixed_size: [1-9]|uses_dynamic_stack: *true' "$out/$kernel.$gpu.notes"
    done
    llvm-objdump-19 -d "$build"/kernels/sim/lw_launch_shuffle_any-*.c.$gpu >"$out/shuffle_any.$gpu.s"
    expect ds_bpermute "$out/shuffle_any.$gpu.s"
done
expect 'wavefront_size: 64' "$out/shuffle_any.gfx942.notes"
expect 'wavefront_size: 32' "$out/shuffle_any.gfx1100.notes"
echo "hiprtc's shuffles, exchanges and collectives use no scratch memory"

for source in tests/kernels/*.h examples/heat_kernel.h; do
    name=$out/$(basename "$source" .h)
    opencl -cl-std=CL1.2 -target spir64 -DLW_WARP_SIZE=16 -S -emit-llvm "$source" -o "$name.ll"
    opencl -cl-std=CL2.0 -target amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -S "$source" -o "$name.amd.s"
    opencl -cl-std=CL1.2 -target nvptx64-nvidia-nvcl -march=sm_70 -Xclang -cl-ext=+all -S "$source" -o "$name.nvidia.ptx"
    nvcc -x cu -arch=sm_90 -Iinclude -Werror all-warnings -ptx "$source" -o "$name.ptx"
    forbid '\.local' "$name.ptx"
    clang-19 -x hip --offload-arch=gfx90a --cuda-device-only -nogpuinc -nogpulib -Iinclude -Wall -Werror -O3 -S "$source" -o "$name.hip.s"
    forbid 'ScratchSize: [1-9]' "$name.hip.s"
done
expect sub_group_shuffle "$out/shuffle.ll"
expect ds_bpermute "$out/shuffle.amd.s"
expect shfl.sync "$out/shuffle.nvidia.ptx"
expect shfl.sync "$out/shuffle.ptx"
expect ds_bpermute "$out/shuffle.hip.s"
opencl -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -DSIZE=16 -DLW_SUB_GROUP_SIZE=16 '-DTYPES=SHUFFLES(float4)' -S \
    tests/kernels/intel_subgroups.cl -o "$out/intel_subgroups.amd.s"
expect ds_bpermute "$out/intel_subgroups.amd.s"
nvcc -Iinclude -Werror all-warnings examples/heat_cuda_hip.cu -o "$build/examples/heat_cuda"
nvcc -Iinclude -Werror all-warnings examples/cublas.cu -L"$build" -llanework -lcublas -o "$build/examples/cublas"
env -u ROCM_PATH HIP_PLATFORM=amd hipcc --offload-arch=gfx90a -Iinclude -Wall -Werror examples/heat_cuda_hip.cu -o "$build/examples/heat_hip"
echo "the header alone compiles for OpenCL, NVIDIA and AMD"

# The layer under test_lacks only hides what a device has. Here the compiler truly has no extension, not even fp64.
rm -f "$out"/lw_*.c
LANEWORK_DUMP=$out LANEWORK_DEVICE=sim "$build/examples/demo" >/dev/null
opencl -cl-std=CL1.2 -target spir64 -Xclang -cl-ext=-all,+cl_intel_subgroups -DLW_WARP_SIZE=8 -fsyntax-only "$out"/lw_*.c
opencl -cl-std=CL1.2 -target spir64 -Xclang -cl-ext=-all -fsyntax-only include/lanework/device.h -Wno-unused-function
echo "kernels compile without fp64, and the header without any extension"

LANEWORK_DEVICE=cpu LANEWORK_CC=clang-19 LANEWORK_CFLAGS=-O1 LANEWORK_TEST_FILTER='*_either_*' "$build/tests/test_merge" >"$out/merge"
echo "the CPU's vector merges pass with clang too"

nvcc -Isrc -c tests/vendor_headers.c -o "$out/cuda_headers.o"
cc -Isrc -DCHECK_HIP -Wno-deprecated-declarations -fsyntax-only tests/vendor_headers.c
echo "the tables of CUDA and HIP agree with the vendors' headers"

# A sort of few wide keys takes another engine where launches can start early, and a bundle must take the same.
printf '%s\n' 'lanework record 1' \
    'lw_sort keys=memory(struct wide(a=u64 b=u8) 100 0) output=memory(struct wide(a=u64 b=u8) 100 0)' >"$out/record"
"$build/lanework" precompile --target sm_90 --output "$out/bundle" "$out/record"
expect lw_sort_lone "$out/bundle"
echo "a bundle for NVIDIA has the kernel for few wide keys"
