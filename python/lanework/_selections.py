"""Calls whose results have a length that depends on the items. They wait, and return the filled part of each output."""

from typing import Any

from lanework._frameworks import framework_of
from lanework._native import Array, Call, begin
from lanework._shared import A, B, Value, flat, pair, total_dtype


def _room(call: Call, out: A | None, dtype: Any = None, like: Any = None) -> "Array[A]":
    result = call.output(out, ..., dtype, like)
    return result if out is None else flat(result, "out")


def _head(result: "Array[A]", count: int) -> A:
    whole: Any = result.result
    head: A = framework_of(whole.__class__).head(whole, count)
    return head


def select(a: A, predicate: str | None = None, /, *, stencil: Any = None, out: A | None = None, **captures: Any) -> A:
    """The items that the predicate holds for, in order. It looks at any stencil instead; the default is `x != 0`."""
    call = begin(a, None, captures)
    result = _room(call, out)
    count = call.run("lw_select", call.lead, result, ..., predicate, stencil=call.input(stencil, "stencil"))
    return _head(result, count)


def partition(
    a: A, predicate: str | None = None, /, *, stencil: Any = None, out: A | None = None, **captures: Any
) -> tuple[A, int]:
    """What `select` gives followed by the other items, and how many were selected."""
    call = begin(a, None, captures)
    result = call.output(out)
    count = call.run("lw_partition", call.lead, result, ..., predicate, stencil=call.input(stencil, "stencil"))
    return result.result, count


def unique(a: A, /, *, keys: Any = None, equal: str | None = None, out: A | None = None, **captures: Any) -> A:
    """The first item of each run of equal neighbours, or of equal `keys`. Unlike NumPy's, it does not sort."""
    call = begin(a, ..., captures)
    result = _room(call, out)
    count = call.run("lw_unique", flat(call.lead), result, ..., keys=call.input(keys, "keys"), equal=equal)
    return _head(result, count)


def run_length_encode(
    a: A, /, *, equal: str | None = None, out: tuple[A | None, Any] | None = None, **captures: Any
) -> tuple[A, Any]:
    """The first item and the length of each run of equal neighbours."""
    call = begin(a, ..., captures)
    first, second = pair(out)
    values, lengths = _room(call, first), _room(call, second, call.framework.dtype("int64"))
    count = call.run("lw_run_length_encode", flat(call.lead), values, lengths, ..., equal=equal)
    return _head(values, count), _head(lengths, count)


def reduce_by_key(
    keys: A,
    values: B,
    /,
    op: str = "sum",
    *,
    equal: str | None = None,
    init: Value = None,
    dtype: Any = None,
    out: tuple[A | None, B | None] | None = None,
    **captures: Any,
) -> tuple[A, B]:
    """The first key, and the values combined by `op`, of each run of equal keys."""
    call = begin(keys, ..., captures)
    items = call.input(values, "values")
    first, second = pair(out)
    heads, totals = (
        _room(call, first),
        _room(call, second, total_dtype(framework_of(items.result.__class__), items, op, dtype), values),
    )
    count = call.run("lw_reduce_by_key", flat(call.lead), items, heads, totals, ..., op, equal=equal, init=init)
    return _head(heads, count), _head(totals, count)
