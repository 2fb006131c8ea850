"""Searches of sorted arrays, and histograms."""

from typing import Any

from lanework._native import begin
from lanework._shared import Value, flat


def is_sorted(a: Any, /, *, descending: bool = False, less: str | None = None, out: Any = None, **captures: Any) -> Any:
    """Whether no item goes before the one on its left."""
    call = begin(a, ..., captures)
    result = call.output(out, (), call.framework.dtype("bool"))
    call.run("lw_is_sorted", flat(call.lead), result, descending=descending, less=less)
    return result.result


def _bound(
    name: str, keys: Any, needles: Any, descending: bool, less: str | None, out: Any, captures: dict[str, Any]
) -> Any:
    call = begin(keys, ..., captures)
    sought = call.input(needles, "needles", ...)
    result = call.output(out, sought.shape, call.framework.dtype("int64"))
    call.run(name, flat(call.lead), sought, result, descending=descending, less=less)
    return result.result


def lower_bound(
    keys: Any, needles: Any, /, *, descending: bool = False, less: str | None = None, out: Any = None, **captures: Any
) -> Any:
    """For each needle, how many of the sorted keys go before it."""
    return _bound("lw_lower_bound", keys, needles, descending, less, out, captures)


def upper_bound(
    keys: Any, needles: Any, /, *, descending: bool = False, less: str | None = None, out: Any = None, **captures: Any
) -> Any:
    """For each needle, how many of the sorted keys do not go after it."""
    return _bound("lw_upper_bound", keys, needles, descending, less, out, captures)


def histogram(
    a: Any, /, bins: Any, range: tuple[Value, Value] | None = None, *, weights: Any = None, out: Any = None
) -> Any:
    """How many of all items lie in each bin. `bins` is an array of edges, or a number of equal parts of `range`."""
    call = begin(a)
    if hasattr(bins, "__dlpack__") == (range is not None):
        raise TypeError("histogram takes a number of bins and a range, or else an array of edges")
    lower, upper = (None, None) if range is None else range
    edges = flat(call.input(bins, "bins", ...), "bins") if range is None else None
    count = bins if edges is None else max(edges.shape[0] - 1, 0)
    result = call.output(out, (count,), call.framework.dtype("int64"))
    added = call.input(weights, "weights")
    call.run("lw_histogram", call.lead, result, lower=lower, upper=upper, edges=edges, weights=added)
    return result.result


def bincount(a: Any, /, bins: int, *, weights: Any = None, out: Any = None) -> Any:
    """How often each number below `bins` occurs, or the sum of its integer weights. Any other raises DataError."""
    call = begin(a)
    result = call.output(out, (bins,), call.framework.dtype("int64"))
    call.run("lw_bincount", call.lead, result, weights=call.input(weights, "weights"))
    return result.result
