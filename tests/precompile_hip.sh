#!/bin/sh
# precompile_hip.sh LANEWORK REPLACE_BYTES MOCK_FOLDER: a call that was recorded on the CPU is built for an AMD GPU, and
# is then launched on the mock of HIP with no hiprtc.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
echo lane | LANEWORK_DEVICE=cpu LANEWORK_RECORD="$folder/record" "$2" l c
for target in gfx90a gfx1100; do "$1" precompile --target $target --output "$folder/$target" "$folder/record"; done

export LD_LIBRARY_PATH="$3" ROCM_PATH="$folder"
echo lane | "$2" l c 2>&1 | grep 'libhiprtc.so was not found'
echo lane | LANEWORK_BUNDLE="$folder/gfx1100" "$2" l c 2>&1 | grep 'the bundle has no kernel for this call on gfx90a'
echo lane | LANEWORK_BUNDLE="$folder/gfx90a" LANEWORK_LOG=calls "$2" l c 2>&1 | grep 'unbundled lw_elementwise'
