"""Sorts, merges and top-k. All are stable, NaNs are greatest, and `less` is C text of `a` and `b`."""

import operator
from typing import Any

from lanework._native import begin
from lanework._shared import A, B, flat, keep_outside, pair


def sort(
    a: A,
    /,
    *,
    axis: int | None = -1,
    descending: bool = False,
    less: str | None = None,
    segments: Any = None,
    out: A | None = None,
    **captures: Any,
) -> A:
    """Each row or segment in order. Columns compare by the first, then the second, and so on."""
    call = begin(a, axis, captures)
    result = call.output(out)
    if segments is not None and out is None:
        keep_outside(call, call.lead, result)
    call.run("lw_sort", call.lead, result, descending=descending, less=less, segments=segments)
    return result.result


def sort_by_key(
    keys: A,
    values: B,
    /,
    *,
    axis: int | None = -1,
    descending: bool = False,
    less: str | None = None,
    segments: Any = None,
    out: tuple[A | None, B | None] | None = None,
    **captures: Any,
) -> tuple[A, B]:
    """The sorted keys, and the values in the same order."""
    call = begin(keys, axis, captures)
    items = call.input(values, "values")
    first, second = pair(out)
    ordered, moved = call.output(first), call.output(second, None, None, values)
    if segments is not None and first is None:
        keep_outside(call, call.lead, ordered)
    if segments is not None and second is None:
        keep_outside(call, items, moved)
    call.run(
        "lw_sort",
        call.lead,
        ordered,
        values=items,
        values_out=moved,
        descending=descending,
        less=less,
        segments=segments,
    )
    return ordered.result, moved.result


def argsort(
    a: Any,
    /,
    *,
    axis: int | None = -1,
    descending: bool = False,
    less: str | None = None,
    segments: Any = None,
    out: Any = None,
    **captures: Any,
) -> Any:
    """Where in its row each sorted item comes from. With segments, places count from the array's start."""
    call = begin(a, axis, captures)
    result = call.output(out, None, call.framework.dtype("int64"))
    places = call.places()
    if segments is not None and out is None:
        keep_outside(call, places, result)
    call.run(
        "lw_sort",
        call.lead,
        call.discard(),
        values=places,
        values_out=result,
        descending=descending,
        less=less,
        segments=segments,
    )
    return result.result


def merge(
    first: A, second: A, /, *, descending: bool = False, less: str | None = None, out: A | None = None, **captures: Any
) -> A:
    """Two sorted arrays as one. Among equal keys, those of `first` come first."""
    call = begin(first, ..., captures)
    other = flat(call.input(second, "second", ...), "second")
    result = call.output(out, (flat(call.lead).shape[0] + other.shape[0],))
    call.run("lw_merge", call.lead, other, result, descending=descending, less=less)
    return result.result


def merge_by_key(
    first: A,
    second: A,
    first_values: B,
    second_values: B,
    /,
    *,
    descending: bool = False,
    less: str | None = None,
    out: tuple[A | None, B | None] | None = None,
    **captures: Any,
) -> tuple[A, B]:
    """The merged keys, and the values in the same order."""
    call = begin(first, ..., captures)
    other = flat(call.input(second, "second", ...), "second")
    shape = (flat(call.lead).shape[0] + other.shape[0],)
    keys_out, values_out = pair(out)
    merged, moved = call.output(keys_out, shape), call.output(values_out, shape, None, first_values)
    call.run(
        "lw_merge",
        call.lead,
        other,
        merged,
        first_values=first_values,
        second_values=second_values,
        values_out=moved,
        descending=descending,
        less=less,
    )
    return merged.result, moved.result


def top_k(
    a: A, /, k: int, *, axis: int | None = -1, smallest: bool = False, out: tuple[A | None, Any] | None = None
) -> tuple[A, Any]:
    """The `k` greatest items of each row, the greatest first, and their places in it."""
    call = begin(a, axis)
    *rows, length = call.lead.shape
    if not 0 <= operator.index(k) <= length:
        raise ValueError(f"k is {k}, but a row has {length} items")
    shape = (*rows, k)
    first, second = pair(out)
    best, places = call.output(first, shape), call.output(second, shape, call.framework.dtype("int64"))
    call.run("lw_top_k", call.lead, best, indices=places, smallest=smallest)
    return best.result, places.result
