#!/bin/sh
# run.sh PROGRAMS RESULTS: runs the benchmarks in the folder PROGRAMS (build-bench/bench), and writes CSV to RESULTS.
set -eu
mkdir -p "$2"
for benchmark in gpu gpu_sweeps gpu_search gpu_sort gpu_merge gpu_survey device latency backends cpu cpu_sweeps cpu_search cpu_sort cpu_merge cpu_survey; do
    "$1/$benchmark" >"$2/$benchmark.csv"
done
