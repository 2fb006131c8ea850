"""summary.py RESULTS PLOT: prints the means that docs/performance.md gives, and plots the survey. Needs matplotlib."""

import csv
import re
import sys
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from matplotlib.figure import Figure

# The rows that the goal is set for, by file.
REFERENCE_ROWS = {
    "gpu": r"(replace 0%|replace 1%|replace_if 50%|replace_copy),(u8|u32|f64),aligned,\d{9,}",
    "gpu_sweeps": r"(reduce|scan|select 50%|select 1%),(u8|u32|f64),aligned,\d{9,}"
    r"|(reduce|reduce to the host|scan|select 50%),u32,call and wait,(1024|65536|1048576)"
    r"|segmented reduce,f32,length \d+,67108864|(reduce by key|scan by key|unique),[^,]*u32,runs of 8,\d{9}",
    "gpu_sort": r"sort (keys|pairs),u(32|64),uniform,(4096|65536|1048576|16777216|134217728)"
    r"|sort keys,u(32|64),below 10\^6,134217728|sort segments of keys,u32,uniform in \d+,67108864",
    "gpu_search": r"lower_bound,u32,\w+ among 134217728,134217728|histogram,u32,(256|65536) bins,134217728",
    "gpu_merge": r"sort by less,u32,uniform,134217728",
}
DEVICES = ("cuda", "opencl", "cpu")


class Row(NamedTuple):
    label: str
    layout: str
    items: int
    speedup: float
    behind_us: float
    of_copy: float | None

    @property
    def loses(self) -> bool:
        return self.speedup < 0.95 and self.behind_us > 1

    @property
    def has_room(self) -> bool:
        """Whether the peer uses under half of a copy's bandwidth, as a search does, whose traffic is not counted."""
        return self.of_copy / self.speedup < 0.5 if self.of_copy is not None else "bound" in self.label


def read(results: Path, name: str) -> list[Row]:
    with open(results / f"{name}.csv", newline="") as file:
        return [
            Row(
                ",".join(line[key] for key in ("job", "type", "layout", "items")),
                line["layout"],
                int(line["items"]),
                float(line["speedup"]),
                float(line["lanework_us"]) - float(line["peer_us"]),
                float(line["of_copy"]) if line["of_copy"] else None,
            )
            for line in csv.DictReader(file)
        ]


def describe(name: str, rows: list[Row]) -> None:
    mean, worst = geometric_mean(row.speedup for row in rows), min(rows, key=lambda row: row.speedup)
    losses = sum(row.loses for row in rows)
    print(f"{name}: {len(rows)} rows, mean {mean:.2f}, {losses} lose; the worst is {worst.speedup:.2f} ({worst.label})")


def plot(survey: list[Row], path: str) -> None:
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    for device, axes in zip(DEVICES, figure.subplots(1, len(DEVICES), sharey=True), strict=True):
        rows = [row for row in survey if row.layout.startswith(device)]
        colours = ["tab:red" if row.loses else "tab:blue" for row in rows]
        axes.scatter([row.items for row in rows], [row.speedup for row in rows], s=9, c=colours, alpha=0.4, lw=0)
        axes.axhline(1, color="black", lw=0.6)
        axes.set(title=device, xlabel="items", xscale="log", yscale="log")
    figure.axes[0].set_ylabel("speed relative to the peer")
    figure.axes[0].yaxis.set_major_formatter("{x:g}×")
    figure.savefig(path, dpi=96)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    results = Path(sys.argv[1])
    reference = [
        row for name, wanted in REFERENCE_ROWS.items() for row in read(results, name) if re.fullmatch(wanted, row.label)
    ]
    describe("reference rows", reference)
    describe("those with room", [row for row in reference if row.has_room])
    survey = read(results, "gpu_survey") + read(results, "cpu_survey")
    by_layout = defaultdict(list)
    for row in survey:
        by_layout[row.layout].append(row)
    for layout, rows in sorted(by_layout.items()):
        describe(layout, rows)
    plot(survey, sys.argv[2])


if __name__ == "__main__":
    main()
