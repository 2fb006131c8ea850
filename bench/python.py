"""Times the Python package, and prints the CSV of report.hpp.

    python3 bench/python.py cpu [PATTERN]            beside NumPy
    python3 bench/python.py gpu [PATTERN]            at 2^10 items, beside CuPy and PyTorch
    python3 bench/python.py BASELINE.so [PATTERN]    at 2^28 items on the GPU, beside the C call

PATTERN is a regular expression for "job,type,layout,items". Each time is a median, from the call until the result is
ready. All on a GPU use its default stream, and wait for it by the same call. Contestants take turns.
"""

import ctypes
import importlib
import re
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from python_jobs import JOBS, Data

Timer = Callable[[], float]
PATTERN = sys.argv[2] if len(sys.argv) > 2 else ""


def timer(work: Callable[[Data], Any], data: Data, wait: Callable[[], object] = lambda: None) -> Timer:
    def once() -> float:
        start = time.perf_counter()
        result = work(data)
        wait()
        seconds = time.perf_counter() - start
        del result
        return seconds

    return once


def medians(timers: dict[str, Timer], turn_seconds: float = 0.004) -> dict[str, float]:
    """In microseconds. The first call of each turn is a warm-up, and one that takes over 50 ms gets fewer turns."""
    samples: dict[str, list[float]] = {name: [] for name in timers}
    for turn in range(5):
        for name, once in timers.items():
            if turn and samples[name][0] > 0.05:
                continue
            once()
            end = time.perf_counter() + turn_seconds
            samples[name].append(once())
            while time.perf_counter() < end:
                samples[name].append(once())
    return {name: statistics.median(times) * 1e6 for name, times in samples.items()}


def report(label: str, own: float, peer: str, other: float) -> None:
    print(f"{label},{own:.2f},{peer},{other:.2f},{other / own:.3f},", flush=True)


def short(dtype: str) -> str:
    return dtype[0] + dtype[-2:]


def on_cpu() -> None:
    for count in (1 << 16, 300007, 1 << 22):
        for dtype in ("float32", "float64", "int32"):
            data = Data(np, dtype, count)
            for name, job in JOBS.items():
                if re.search(PATTERN, label := f"{name},{short(dtype)},numpy,{count}"):
                    times = medians({"own": timer(job.lanework, data), "NumPy": timer(job.numpy, data)})
                    report(label, times["own"], "NumPy", times["NumPy"])


def gpu_data(count: int) -> tuple[dict[str, Data], Callable[[], object]]:
    cupy, torch = importlib.import_module("cupy"), importlib.import_module("torch")
    data = {"cupy": Data(cupy, "float32", count)}
    data["torch"] = data["cupy"].shared_with(torch)
    return data, cupy.cuda.Stream.null.synchronize


def on_gpu(count: int = 1 << 10) -> None:
    data, wait = gpu_data(count)
    for name, job in JOBS.items():
        if not re.search(PATTERN, name):
            continue
        peers = {"CuPy": timer(job.numpy, data["cupy"], wait), "PyTorch": timer(job.torch, data["torch"], wait)}
        times = medians(peers | {kind: timer(job.lanework, own, wait) for kind, own in data.items()})
        best = min(peers, key=times.__getitem__)
        for kind in data:
            report(f"{name},f32,{kind},{count}", times[kind], best, times[best])


def beside_c(path: str, count: int = 1 << 28) -> None:
    data, wait = gpu_data(count)
    own = data["torch"]
    places = own.order.clone()
    addresses = [ctypes.c_void_p(array.data_ptr()) for array in (own.items, own.sorted, own.order, own.spare, places)]
    time_c_call = ctypes.CDLL(path).time_c_call
    time_c_call.restype = ctypes.c_double
    for name, job in JOBS.items():
        in_c = partial(time_c_call, name.encode(), ctypes.c_uint64(count), *addresses)
        if re.search(PATTERN, name) and in_c() > 0:
            times = medians({"C": in_c} | {kind: timer(job.lanework, each, wait) for kind, each in data.items()})
            for kind in data:
                report(f"{name},f32,{kind},{count}", times[kind], "C", times["C"])


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print("job,type,layout,items,lanework_us,peer,peer_us,speedup,of_copy")
    {"cpu": on_cpu, "gpu": on_gpu}.get(sys.argv[1], partial(beside_c, sys.argv[1]))()


if __name__ == "__main__":
    main()
