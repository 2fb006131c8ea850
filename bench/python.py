"""Times the Python package, and prints the CSV of report.hpp.

    python3 bench/python.py cpu [PATTERN]            beside NumPy
    python3 bench/python.py BASELINE.so [PATTERN]    on a GPU: small calls beside CuPy and PyTorch, large ones beside C
    python3 bench/python.py survey [PATTERN]         awkward arrays of many sizes, on the CPU and any GPU

PATTERN is a regular expression for "job,type,layout,items". Each time is a median, from the call until the result is
ready. All on a GPU use its default stream, and wait for it by the same call. Contestants take turns.
"""

import ctypes
import importlib.util
import re
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from python_jobs import JOBS, Data, Job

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


def gpu_data(
    count: int, dtype: str = "float32", *, is_awkward: bool = False
) -> tuple[dict[str, Data], Callable[[], object]]:
    cupy, torch = importlib.import_module("cupy"), importlib.import_module("torch")
    data = {"cupy": Data(cupy, dtype, count, is_awkward=is_awkward)}
    data["torch"] = data["cupy"].shared_with(torch)
    return data, cupy.cuda.Stream.null.synchronize


def c_timer(baseline: str, job: str, data: Data) -> Timer:
    arrays = (data.items, data.sorted, data.order, data.spare, data.numbers)
    time_c_call = ctypes.CDLL(baseline).time_c_call
    time_c_call.restype = ctypes.c_double
    return partial(
        time_c_call, job.encode(), ctypes.c_uint64(data.count), *(ctypes.c_void_p(a.data.ptr) for a in arrays)
    )


def beside_frameworks(baseline: str, count: int = 1 << 10) -> None:
    data, wait = gpu_data(count)
    for name, job in JOBS.items():
        if not re.search(PATTERN, f"{name},f32,,{count}"):
            continue
        peers = {"CuPy": timer(job.numpy, data["cupy"], wait), "PyTorch": timer(job.torch, data["torch"], wait)}
        times = medians(peers | {kind: timer(job.lanework, own, wait) for kind, own in data.items()})
        best = min(peers, key=times.__getitem__)
        for kind in data:
            report(f"{name},f32,{kind},{count}", times[kind], best, times[best])
    print(f"empty kernel,,C,0,{medians({'C': c_timer(baseline, 'empty kernel', data['cupy'])})['C']:.2f},,,,")


def beside_c(baseline: str, count: int = 1 << 28) -> None:
    data, wait = gpu_data(count)
    for name, job in JOBS.items():
        in_c = c_timer(baseline, name, data["cupy"])
        if re.search(PATTERN, f"{name},f32,,{count}") and in_c() > 0:
            times = medians({"C": in_c} | {kind: timer(job.lanework, each, wait) for kind, each in data.items()})
            for kind in data:
                report(f"{name},f32,{kind},{count}", times[kind], "C", times["C"])


def works(once: Timer) -> bool:
    """A framework may lack a call for some type, or the memory for it."""
    try:
        once()
    except (MemoryError, RuntimeError, TypeError):
        return False
    return True


def survey_row(label: str, own: Timer, peers: dict[str, Timer]) -> None:
    if peers := {name: once for name, once in peers.items() if works(once)}:
        times = medians(peers | {"own": own}, turn_seconds=0.0005)
        best = min(peers, key=times.__getitem__)
        report(label, times["own"], best, times[best])


def empty_pools() -> None:
    """Each framework would keep what the other needs."""
    sys.modules["cupy"].get_default_memory_pool().free_all_blocks()
    sys.modules["torch"].cuda.empty_cache()


def survey_on_cpu(jobs: dict[str, Job], dtype: str, count: int) -> None:
    host = Data(np, dtype, count, is_awkward=True)
    for label, job in jobs.items():
        survey_row(label, timer(job.lanework, host), {"NumPy": timer(job.numpy, host)})


def survey_on_gpu(jobs: dict[str, Job], dtype: str, count: int) -> None:
    data, wait = gpu_data(count, dtype, is_awkward=True)
    for label, job in jobs.items():
        own = timer(job.lanework, data["torch"], wait)
        empty_pools()
        own()  # before the peers' pools take the room for its scratch
        peers = {"CuPy": timer(job.numpy, data["cupy"], wait), "PyTorch": timer(job.torch, data["torch"], wait)}
        survey_row(label, own, peers)


def survey() -> None:
    small = [(dtype, count) for dtype in ("float32", "int16") for count in (251, 15013, 950009)]
    large = [("float32", 61000007), ("int16", 61000007), ("int16", (1 << 30) - 3)]
    on_gpu = small + large if importlib.util.find_spec("cupy") else []
    for device, run, cases in (("cpu", survey_on_cpu, small), ("cuda", survey_on_gpu, on_gpu)):
        for dtype, count in cases:
            jobs = {f"{name},{short(dtype)},{device},{count}": job for name, job in JOBS.items()}
            if jobs := {label: job for label, job in jobs.items() if re.search(PATTERN, label)}:
                run(jobs, dtype, count)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print("job,type,layout,items,lanework_us,peer,peer_us,speedup,of_copy")
    if sys.argv[1] == "cpu":
        on_cpu()
    elif sys.argv[1] == "survey":
        survey()
    else:
        beside_frameworks(sys.argv[1])
        beside_c(sys.argv[1])


if __name__ == "__main__":
    main()
