"""Reductions and scans. `op` is sum, product, min, max, and, or, xor, or C text of `a` and `b` that is associative."""

from typing import Any, Protocol

from lanework._native import Array, Call, begin
from lanework._shared import A, Value, flat, keep_outside, total_dtype


def _totals(call: Call, segments: Any) -> tuple[Array | None, tuple[int, ...]]:
    """The offsets, and the shape of the results."""
    if segments is None:
        return None, call.lead.shape[:-1]
    flat(call.lead)
    offsets = flat(call.input(segments, "segments", ...), "segments")
    return offsets, (max(offsets.shape[0] - 1, 0),)


def reduce(
    a: Any,
    /,
    op: str = "sum",
    *,
    axis: int | None = -1,
    segments: Any = None,
    init: Value = None,
    map: str | None = None,
    dtype: Any = None,
    out: Any = None,
    **captures: Any,
) -> Any:
    """The items of each row or segment, combined in order. With `map`, that function of each item `x` is."""
    call = begin(a, axis, captures)
    items = call.lead
    offsets, shape = _totals(call, segments)
    result = call.output(out, shape, total_dtype(call.framework, items, op, dtype), None if map is None else call.first)
    call.run(
        "lw_reduce", items if map is None else call.map(items, map, result), result, op, segments=offsets, init=init
    )
    return result.result


def _test(name: str, dtype: str, a: Any, predicate: str | None, out: Any, captures: dict[str, Any]) -> Any:
    call = begin(a, ..., captures)
    result = call.output(out, (), call.framework.dtype(dtype))
    call.run(name, call.lead, result, predicate)
    return result.result


def count_if(a: Any, predicate: str | None = None, /, *, out: Any = None, **captures: Any) -> Any:
    """For how many of all items `x` the predicate holds. The default is `x != 0`."""
    return _test("lw_count_if", "int64", a, predicate, out, captures)


def any_of(a: Any, predicate: str | None = None, /, *, out: Any = None, **captures: Any) -> Any:
    """Whether the predicate holds for any item."""
    return _test("lw_any_of", "bool", a, predicate, out, captures)


def all_of(a: Any, predicate: str | None = None, /, *, out: Any = None, **captures: Any) -> Any:
    """Whether the predicate holds for every item."""
    return _test("lw_all_of", "bool", a, predicate, out, captures)


def find_if(a: Any, predicate: str | None = None, /, *, out: Any = None, **captures: Any) -> Any:
    """The first flat index where the predicate holds, or else the number of items."""
    return _test("lw_find_if", "int64", a, predicate, out, captures)


def _extreme(name: str, a: Any, axis: int | None, segments: Any, out: Any) -> Any:
    call = begin(a, axis)
    offsets, shape = _totals(call, segments)
    result = call.output(out, shape, call.framework.dtype("int64"))
    call.run(name, call.lead, result, segments=offsets)
    return result.result


def argmin(a: Any, /, *, axis: int | None = -1, segments: Any = None, out: Any = None) -> Any:
    """The first place of the least item, or of a NaN, in each row or segment."""
    return _extreme("lw_argmin", a, axis, segments, out)


def argmax(a: Any, /, *, axis: int | None = -1, segments: Any = None, out: Any = None) -> Any:
    """The first place of the greatest item, or of a NaN, in each row or segment."""
    return _extreme("lw_argmax", a, axis, segments, out)


def _scan(name: str, default: str, about: str) -> "_Scan":
    def scan(
        a: A,
        /,
        op: str = default,
        *,
        axis: int | None = -1,
        segments: Any = None,
        keys: Any = None,
        equal: str | None = None,
        init: Value = None,
        reverse: bool = False,
        dtype: Any = None,
        out: A | None = None,
        **captures: Any,
    ) -> A:
        call = begin(a, axis, captures)
        items = call.lead
        result = call.output(out, None, total_dtype(call.framework, items, op, dtype))
        if segments is not None and out is None:
            keep_outside(call, items, result)
        marks = None if keys is None else call.input(keys, "keys")
        call.run(name, items, result, op, segments=segments, keys=marks, equal=equal, init=init, reverse=reverse)
        return result.result

    scan.__name__ = scan.__qualname__ = name.removeprefix("lw_")
    scan.__doc__ = about + " Rows, `segments`, or runs of equal `keys` are each taken by themselves."
    return scan


class _Scan(Protocol):
    def __call__(
        self,
        a: A,
        /,
        op: str = ...,
        *,
        axis: int | None = -1,
        segments: Any = None,
        keys: Any = None,
        equal: str | None = None,
        init: Value = None,
        reverse: bool = False,
        dtype: Any = None,
        out: A | None = None,
        **captures: Any,
    ) -> A: ...


inclusive_scan = _scan("lw_inclusive_scan", "sum", "For each item, those up to and with it, combined in order.")
exclusive_scan = _scan("lw_exclusive_scan", "sum", "For each item, `init` and those before it, combined in order.")
adjacent_difference = _scan(
    "lw_adjacent_difference",
    "difference",
    "`op` of each item `b` and the one before it. The first follows `init`, or is copied.",
)
