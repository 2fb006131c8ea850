#!/bin/sh
# compute_sanitizer.sh PROGRAM...: runs test programs on the GPU under NVIDIA's memcheck and racecheck.
set -eu
export LANEWORK_DEVICE=cuda
for tool in memcheck racecheck; do
    # Some tests make the driver fail on purpose, so its error codes are not findings.
    printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" compute-sanitizer --tool $tool --error-exitcode 1 --report-api-errors no
done
