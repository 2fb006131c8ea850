"""Times lw_top_k beside torch.topk on the same tensors, checks the results, and prints the CSV of report.hpp.

    python3 bench/top_k.py build/liblanework.so cuda|cpu [PATTERN]

PATTERN is a regular expression for "job,type,layout,items". As in harness.hpp, a GPU's rows of fewer than 2^22 items
are timed from the call until the device is idle, and larger ones by events between calls that are queued.
"""

import ctypes
import itertools
import os
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import torch

Work = Callable[[], object]
TYPES = {
    "i32": (torch.int32, 4),
    "i64": (torch.int64, 5),
    "f16": (torch.float16, 10),
    "bf16": (torch.bfloat16, 11),
    "f32": (torch.float32, 12),
    "f64": (torch.float64, 13),
}


class Array(ctypes.Structure):
    _fields_ = (("shape", ctypes.c_void_p), ("count", ctypes.c_uint64), ("words", ctypes.c_uint64 * 32))


class Options(ctypes.Structure):
    _fields_ = (("indices", Array), ("smallest", ctypes.c_bool), ("row_length", ctypes.c_uint64))


class Case(NamedTuple):
    rows: int
    width: int
    k: int
    type: str = "f32"
    spread: str = "normal"

    def label(self) -> str:
        return f"top {self.k},{self.type},{self.spread} in rows of {self.width},{self.rows * self.width}"


class Lanework:
    def __init__(self, path: str, device: str) -> None:
        self.library = ctypes.CDLL(path)
        self.library.lw_last_error.restype = ctypes.c_char_p
        self.library.lw_stream.restype = ctypes.c_void_p
        self.library.lw_wrap.restype = Array
        self.context = ctypes.c_void_p()
        self.must(self.library.lw_open(device.encode(), ctypes.byref(self.context)))

    def must(self, status: int) -> None:
        if status:
            sys.exit(self.library.lw_last_error().decode())

    def wrap(self, tensor: torch.Tensor) -> Array:
        number = dict(TYPES.values())[tensor.dtype]
        array: Array = self.library.lw_wrap(number, ctypes.c_void_p(tensor.data_ptr()), ctypes.c_uint64(tensor.numel()))
        return array

    def top_k(self, keys: torch.Tensor, best: torch.Tensor, places: torch.Tensor) -> Work:
        options = ctypes.pointer(Options(self.wrap(places), False, keys.shape[1]))
        operands = (self.context, self.wrap(keys), self.wrap(best), options)
        return lambda: self.must(self.library.lw_top_k(*operands))


def cases(large: int) -> Iterator[Case]:
    """`large` is the count of items that fills the device."""
    for width, ks in {16: (1, 4, 16), 64: (2, 8), 100: (50,), 256: (8, 256), 1000: (500,), 1024: (32,)}.items():
        for k in ks:
            yield Case(large // 4 // width, width, k)
    for width in 4096, 32000, 150000:
        for rows in 1, 64, min(16384, large // width):
            for k in 1, 50, 256, 2048:
                yield Case(rows, width, k)
    for k in 10, 2048, large >> 11, large >> 7, large >> 4:
        yield Case(1, large, k)
    yield Case(64, 150000, 15000)
    yield Case(64, 32000, 32000)
    shapes = (large // 4096 // 2, 4096, 50), (large // 50257 // 2, 50257, 1000), (1, large // 2, 100)
    for shape in *shapes, (8, 32000, 500):
        for spread in "rising", "falling", "all equal", "few":
            yield Case(*shape, "f32", spread)
        for name in "f16", "bf16", "f64":
            yield Case(*shape, name)
        for name in "i32", "i64":
            yield Case(*shape, name, "below 10^6")


def make_keys(case: Case, device: str) -> torch.Tensor:
    shape = case.rows, case.width
    if case.spread == "normal":
        keys = torch.randn(shape, device=device, dtype=torch.float64 if case.type == "f64" else torch.float32)
    elif case.spread in ("rising", "falling"):
        keys = torch.linspace(-1, 1, case.width, device=device).repeat(case.rows, 1)
        keys *= 1 if case.spread == "rising" else -1
    else:
        keys = torch.randint({"all equal": 1, "few": 8, "below 10^6": 10**6}[case.spread], shape, device=device)
    return keys.to(TYPES[case.type][0])


def is_right(keys: torch.Tensor, best: torch.Tensor, places: torch.Tensor, peer_best: torch.Tensor) -> bool:
    """PyTorch may pick any among equal keys, so the rule for ties is checked by itself."""
    if not (torch.equal(best, peer_best) and torch.equal(keys.gather(1, places), best)):
        return False
    is_in_order = (best[:, 1:] != best[:, :-1]) | (places[:, 1:] > places[:, :-1])
    tied = (keys == best[:, -1:]) & (torch.arange(keys.shape[1], device=keys.device) <= places[:, -1:])
    return bool(is_in_order.all()) and int(tied.count_nonzero()) == int((best == best[:, -1:]).count_nonzero())


def wall_us(work: Work, wait: Work, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        wait()
        times.append(1e6 * (time.perf_counter() - start))
    return statistics.median(times)


def queued_us(work: Work) -> float:
    events = [torch.cuda.Event(enable_timing=True) for _ in range(8)]
    for event in events:
        work()
        event.record()
    torch.cuda.synchronize()
    return 1e3 * float(statistics.median(a.elapsed_time(b) for a, b in itertools.pairwise(events)))


def median_us(work: Work, device: str, items: int) -> float:
    if device == "cpu":
        once = wall_us(work, lambda: None, 1)
        return once if once > 50e3 else wall_us(work, lambda: None, min(51, int(50e3 / once) | 3))
    return wall_us(work, torch.cuda.current_stream().synchronize, 101) if items < 1 << 22 else queued_us(work)


def compare(lanework: Lanework, case: Case, device: str, copy_bytes_per_us: float) -> bool:
    keys = make_keys(case, device)
    best, peer_best = (keys.new_zeros(case.rows, case.k) for _ in range(2))
    places, peer_places = (keys.new_zeros(case.rows, case.k, dtype=torch.int64) for _ in range(2))
    contenders = lanework.top_k(keys, best, places), lambda: torch.topk(keys, case.k, out=(peer_best, peer_places))
    for work in contenders:
        work()
    if not is_right(keys, best, places, peer_best):
        print(f"{case.label()}: Lanework and torch.topk disagree", file=sys.stderr)
        return False
    ours, theirs = (median_us(work, device, keys.numel()) for work in contenders)
    share = (keys.nbytes + best.nbytes + places.nbytes) / ours / copy_bytes_per_us
    print(f"{case.label()},{ours:.2f},torch.topk,{theirs:.2f},{theirs / ours:.3f},{share:.3f}", flush=True)
    return True


def compile_kernels(path: str, device: str, chosen: list[Case], large: int) -> None:
    """Fills the cache on disk from many contexts at once. No one reads their results, so they share the memory."""
    keys, best, places = torch.zeros(3, large, dtype=torch.int64, device=device)

    def run(case: Case) -> None:
        lanework, dtype, results = Lanework(path, device), TYPES[case.type][0], case.rows * case.k
        rows = keys.view(dtype)[: case.rows * case.width].view(case.rows, case.width)
        lanework.top_k(rows, best.view(dtype)[:results], places[:results])()
        lanework.must(lanework.library.lw_close(lanework.context))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(run, {case._replace(spread="") for case in chosen}))


def main() -> int:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    path, device, pattern = (*sys.argv[1:], "")[:3]
    large = 1 << (27 if device == "cuda" else 24)
    chosen = [case for case in cases(large) if re.search(pattern, case.label())]
    compile_kernels(path, device, chosen, large)
    lanework = Lanework(path, device)
    if device == "cuda":
        stream = lanework.library.lw_stream(lanework.context)
        torch.cuda.set_stream(torch.cuda.ExternalStream(stream))
    source, target = torch.rand(2, large, device=device)
    copy_bytes_per_us = 2 * source.nbytes / median_us(lambda: target.copy_(source), device, large)
    print(f"PyTorch {torch.__version__}; its copy moves {copy_bytes_per_us / 1e3:.0f} GB/s", file=sys.stderr)
    print("job,type,layout,items,lanework_us,peer,peer_us,speedup,of_copy")
    failures = sum(not compare(lanework, case, device, copy_bytes_per_us) for case in chosen)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
