"""Times NumPy on the kinds of keys in sort_data.hpp, as a peer for cpu_sort.cpp. NumPy sorts on one core."""

import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[Any]
LARGE = 1 << 26
MEDIUM = 1 << 23
random = np.random.default_rng(1)


def uniform(bits: int, count: int) -> Keys:
    keys: Keys = np.frombuffer(random.bytes(count * bits // 8), f"uint{bits}")
    return keys


def spreads(bits: int, count: int) -> dict[str, Keys]:
    keys = uniform(bits, count)
    is_stray = random.integers(100, size=count) == 0
    return {
        "uniform": keys,
        "below 10^6": keys % 1000000,
        "sorted": np.sort(keys),
        "reversed": np.sort(keys)[::-1],
        "all equal": np.full_like(keys, keys[0]),
        "16 distinct": keys[keys % 16],
        "Zipf": keys[(count ** random.random(count)).astype(np.int64) - 1],
        "clustered": keys[random.integers(1000, size=count)] + keys % 1024,
        "one huge bucket": np.where(is_stray, keys, keys >> bits // 2),
        "normal": random.standard_normal(count).astype(f"float{bits}"),
    }


def report(job: str, keys: Keys, layout: str, seconds: float) -> None:
    name = f"{keys.dtype.kind}{8 * keys.itemsize}"
    print(f"{job},{name},{layout},{keys.size},{seconds * 1e6:.0f}", flush=True)


def time_keys(keys: Keys, layout: str) -> None:
    copy = keys.copy()
    start = time.perf_counter()
    copy.sort()
    report("sort", keys, layout, time.perf_counter() - start)


def time_pairs(keys: Keys) -> None:
    """Only an argsort that is not stable, which is less than the job asks for."""
    start = time.perf_counter()
    keys.argsort()
    report("argsort", keys, "uniform", time.perf_counter() - start)


def main() -> None:
    print("job,type,layout,items,numpy_us")
    for bits in (32, 64):
        time_keys(uniform(bits, LARGE), "uniform")
        time_pairs(uniform(bits, MEDIUM))
        for layout, spread in spreads(bits, MEDIUM).items():
            time_keys(spread, layout)


if __name__ == "__main__":
    main()
