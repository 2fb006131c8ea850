"""Each algorithm as the package spells it, beside the quickest way that we know in NumPy or CuPy, and in PyTorch."""

import copy
from collections.abc import Callable
from typing import Any, NamedTuple

import lanework as lw


class Data:
    """The arrays of one size, in one framework."""

    def __init__(self, xp: Any, dtype: str, count: int, *, is_awkward: bool = False) -> None:
        """`xp` is NumPy or CuPy. Awkward items are skewed, and no array of them starts on an aligned address."""
        xp.random.seed(count)
        self.xp, self.count = xp, count
        self.top = 1 if dtype.startswith("f") else min(1 << 30, xp.iinfo(dtype).max)
        self.limit = self.top / 2 if dtype.startswith("f") else self.top // 2
        self.items = (xp.random.random(count) ** (8 if is_awkward else 1) * self.top).astype(dtype)
        self.sorted, self.spare, self.mask = xp.sort(self.items), self.items.copy(), self.items < self.limit
        self.order, self.numbers = xp.random.permutation(count), xp.random.randint(100, size=count, dtype="int64")
        self.runs = xp.sort(xp.random.randint(min(count // 4, self.top if self.top > 1 else count), size=count)).astype(
            dtype
        )
        self.even, self.odd = self.sorted[::2].copy(), self.sorted[1::2].copy()
        for name, array in vars(self).items():
            if is_awkward and hasattr(array, "__dlpack__"):
                setattr(self, name, xp.concatenate((array[:3], array))[3:])
        self.rows = self.items[: count // 64 * 64].reshape(-1, 64)
        self.first = self.items[0].item()

    def shared_with(self, module: Any) -> "Data":
        """The same memory as another framework's arrays."""
        other = copy.copy(self)
        vars(other).update({name: module.from_dlpack(a) for name, a in vars(self).items() if hasattr(a, "__dlpack__")})
        other.xp = module
        return other


class Job(NamedTuple):
    lanework: Callable[[Data], Any]
    numpy: Callable[[Data], Any]  # also CuPy's, through `xp`
    torch: Callable[[Data], Any]


def heads(d: Data) -> Any:
    """Where each run starts."""
    marks = d.xp.empty(d.count, bool)
    marks[:1] = True
    d.xp.not_equal(d.runs[1:], d.runs[:-1], out=marks[1:])
    return marks


def run_lengths(d: Data) -> Any:
    starts = d.xp.flatnonzero(heads(d))
    return d.runs[starts], d.xp.diff(starts, append=d.count)


def run_totals(d: Data) -> Any:
    starts = d.xp.flatnonzero(heads(d))
    return d.runs[starts], d.xp.add.reduceat(d.items, starts)


def torch_run_totals(d: Data) -> Any:
    keys, lengths = d.runs.unique_consecutive(return_counts=True)
    return keys, d.xp.segment_reduce(d.items, "sum", lengths=lengths, unsafe=True)


def partition(d: Data) -> Any:
    hits = d.items < d.limit
    return d.xp.concatenate([d.items[hits], d.items[~hits]])


def scatter(d: Data) -> Any:
    d.spare[d.order] = d.items
    return d.spare


def top_ten(d: Data) -> Any:
    places = d.xp.argpartition(d.items, -10)[-10:]
    places = places[d.xp.argsort(d.items[places])[::-1]]
    return d.items[places], places


def sort_pairs(d: Data) -> Any:
    order = d.items.argsort()
    return d.items[order], d.numbers[order]


def torch_sort_pairs(d: Data) -> Any:
    keys, order = d.items.sort(stable=True)
    return keys, d.numbers[order]


def exclusive_sums(d: Data) -> Any:
    sums = d.items.cumsum(0)
    sums -= d.items
    return sums


# NumPy's sorts here are its fastest, which are not stable.
JOBS = {
    "replace": Job(
        lambda d: lw.replace(d.items, d.first, 0),
        lambda d: d.xp.where(d.items == d.first, 0, d.items),
        lambda d: d.items.masked_fill(d.items == d.first, 0),
    ),
    "replace_if": Job(
        lambda d: lw.replace_if(d.items, "x < limit", 0, limit=d.limit),
        lambda d: d.xp.where(d.items < d.limit, 0, d.items),
        lambda d: d.items.masked_fill(d.items < d.limit, 0),
    ),
    "copy": Job(lambda d: lw.copy(d.items), lambda d: d.items.copy(), lambda d: d.items.clone()),
    "fill": Job(lambda d: lw.fill(d.spare, 3), lambda d: d.spare.fill(3), lambda d: d.spare.fill_(3)),
    "sequence": Job(
        lambda d: lw.sequence(d.spare),
        lambda d: d.xp.arange(d.count, dtype=d.spare.dtype),
        lambda d: d.xp.arange(d.count, out=d.spare),
    ),
    "transform": Job(
        lambda d: lw.transform(d.items, "2 * x + 1"), lambda d: 2 * d.items + 1, lambda d: 2 * d.items + 1
    ),
    "for_each": Job(
        lambda d: lw.for_each(d.count, "p[i] = q[i] + q[i]", p=d.spare, q=d.items),
        lambda d: d.xp.add(d.items, d.items, out=d.spare),
        lambda d: d.xp.add(d.items, d.items, out=d.spare),
    ),
    "gather": Job(
        lambda d: lw.gather(d.items, d.order), lambda d: d.items.take(d.order), lambda d: d.items.take(d.order)
    ),
    "scatter": Job(
        lambda d: lw.scatter(d.items, d.order, out=d.spare), scatter, lambda d: d.spare.scatter_(0, d.order, d.items)
    ),
    "reduce": Job(lambda d: lw.reduce(d.items), lambda d: d.items.sum(), lambda d: d.items.sum()),
    "reduce max": Job(lambda d: lw.reduce(d.items, "max"), lambda d: d.items.max(), lambda d: d.items.max()),
    "reduce rows": Job(lambda d: lw.reduce(d.rows), lambda d: d.rows.sum(-1), lambda d: d.rows.sum(-1)),
    "count_if": Job(
        lambda d: lw.count_if(d.items, "x < limit", limit=d.limit),
        lambda d: d.xp.count_nonzero(d.items < d.limit),
        lambda d: (d.items < d.limit).sum(),
    ),
    "any_of": Job(lambda d: lw.any_of(d.items, "x < 0"), lambda d: (d.items < 0).any(), lambda d: (d.items < 0).any()),
    "all_of": Job(
        lambda d: lw.all_of(d.items, "x >= 0"), lambda d: (d.items >= 0).all(), lambda d: (d.items >= 0).all()
    ),
    "find_if": Job(
        lambda d: lw.find_if(d.items, "x < 0"),
        lambda d: (d.items < 0).argmax(),
        lambda d: (d.items < 0).byte().argmax(),
    ),
    "argmin": Job(lambda d: lw.argmin(d.items), lambda d: d.items.argmin(), lambda d: d.items.argmin()),
    "argmax": Job(lambda d: lw.argmax(d.items), lambda d: d.items.argmax(), lambda d: d.items.argmax()),
    "inclusive_scan": Job(
        lambda d: lw.inclusive_scan(d.items), lambda d: d.items.cumsum(), lambda d: d.items.cumsum(0)
    ),
    "exclusive_scan": Job(lambda d: lw.exclusive_scan(d.items), exclusive_sums, exclusive_sums),
    "adjacent_difference": Job(
        lambda d: lw.adjacent_difference(d.items), lambda d: d.items[1:] - d.items[:-1], lambda d: d.items.diff()
    ),
    "select": Job(
        lambda d: lw.select(d.items, "x < limit", limit=d.limit),
        lambda d: d.items.compress(d.items < d.limit),
        lambda d: d.items[d.items < d.limit],
    ),
    "select by mask": Job(
        lambda d: lw.select(d.items, stencil=d.mask), lambda d: d.items.compress(d.mask), lambda d: d.items[d.mask]
    ),
    "partition": Job(lambda d: lw.partition(d.items, "x < limit", limit=d.limit), partition, partition),
    "unique": Job(
        lambda d: lw.unique(d.runs), lambda d: d.runs.compress(heads(d)), lambda d: d.runs.unique_consecutive()
    ),
    "run_length_encode": Job(
        lambda d: lw.run_length_encode(d.runs), run_lengths, lambda d: d.runs.unique_consecutive(return_counts=True)
    ),
    "reduce_by_key": Job(lambda d: lw.reduce_by_key(d.runs, d.items), run_totals, torch_run_totals),
    "sort": Job(lambda d: lw.sort(d.items), lambda d: d.xp.sort(d.items), lambda d: d.items.sort()),
    "sort rows": Job(lambda d: lw.sort(d.rows), lambda d: d.xp.sort(d.rows), lambda d: d.rows.sort()),
    "argsort": Job(lambda d: lw.argsort(d.items), lambda d: d.items.argsort(), lambda d: d.items.argsort()),
    "sort_by_key": Job(lambda d: lw.sort_by_key(d.items, d.numbers), sort_pairs, torch_sort_pairs),
    "merge": Job(
        lambda d: lw.merge(d.even, d.odd),
        lambda d: d.xp.sort(d.xp.concatenate((d.even, d.odd)), kind="stable"),
        lambda d: d.xp.cat((d.even, d.odd)).sort(),
    ),
    "top_k": Job(lambda d: lw.top_k(d.items, 10), top_ten, lambda d: d.items.topk(10)),
    "is_sorted": Job(
        lambda d: lw.is_sorted(d.sorted),
        lambda d: (d.sorted[:-1] <= d.sorted[1:]).all(),
        lambda d: (d.sorted[:-1] <= d.sorted[1:]).all(),
    ),
    "lower_bound": Job(
        lambda d: lw.lower_bound(d.sorted, d.items),
        lambda d: d.xp.searchsorted(d.sorted, d.items),
        lambda d: d.xp.searchsorted(d.sorted, d.items),
    ),
    "upper_bound": Job(
        lambda d: lw.upper_bound(d.sorted, d.items),
        lambda d: d.xp.searchsorted(d.sorted, d.items, side="right"),
        lambda d: d.xp.searchsorted(d.sorted, d.items, right=True),
    ),
    "histogram": Job(
        lambda d: lw.histogram(d.items, 100, (0, d.top)),
        lambda d: d.xp.histogram(d.items, 100, (0, d.top)),
        lambda d: d.items.histc(100, 0, d.top),
    ),
    "bincount": Job(
        lambda d: lw.bincount(d.numbers, 100),
        lambda d: d.xp.bincount(d.numbers, minlength=100),
        lambda d: d.numbers.bincount(minlength=100),
    ),
}
