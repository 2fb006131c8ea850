#!/bin/sh
# bank_conflicts.sh PROGRAMS: the shared-memory bank conflicts of the four transposes and CUB's, by Nsight Compute.
# Writes CSV: for one launch, the wavefronts (passes through the banks) beyond the fewest possible, and all of them.
set -eu
conflicts=derived__memory_l1_wavefronts_shared_excessive
wavefronts=memory_l1_wavefronts_shared
echo library,exchange,type,threads,items,conflicts,wavefronts
LANEWORK_BENCH_ONCE=1 ncu --clock-control none --csv --page raw --section SourceCounters --kernel-name regex:_exchange \
    "$1/device" '^(blocked|striped|warp_striped)_to_[a-z_]*,[48] bytes' |
    python3 -c '
import csv, re, sys
names = ["blocked_to_striped", "striped_to_blocked", "blocked_to_warp_striped", "warp_striped_to_blocked"]
for row in csv.DictReader(line for line in sys.stdin if line.startswith("\"")):
    kernel = re.search(r"(\w+)_exchange<\D*(\d), ([\w ]+), \D*(\d+), \D*(\d+)>", row["Kernel Name"])
    if kernel:
        counts = [row[metric].replace(",", "").split()[0] for metric in sys.argv[1:]]
        print(kernel[1], names[int(kernel[2])], kernel[3], kernel[4], kernel[5], *counts, sep=",")
' $conflicts $wavefronts
