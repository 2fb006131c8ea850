#!/bin/sh
# mpi.sh PROGRAM RESULTS: weak scaling on 1 to 16 cores of one node, as CSV in RESULTS. The options are Open MPI's.
set -eu
program=$1
on_ranks() { mpirun --bind-to none -n "$1" "$program" "$2"; }
export LANEWORK_DEVICE=cpu OMP_NUM_THREADS=1
{
    for ranks in 16 8 4 2 1; do on_ranks $ranks 4194304; done
    on_ranks 12 1000003
    on_ranks 16 1024
} | awk 'NR == 1 || !/^job,/' >"$2/mpi_cpu.csv"
