"""Replace, copy, compute, gather and scatter."""

from typing import Any

from lanework._frameworks import framework_of
from lanework._native import Array, Call, begin
from lanework._shared import A, Value, flat


def replace(a: A, old: Value, new: Value, /, *, out: A | None = None) -> A:
    """`a` with `new` in place of each item that equals `old`. Any NaN equals any other."""
    call = begin(a)
    result = call.output(out)
    call.run("lw_replace_copy", call.lead, result, old, new)
    return result.result


def replace_if(a: A, predicate: str, new: Value, /, *, stencil: Any = None, out: A | None = None, **captures: Any) -> A:
    """`a` with `new` where the predicate holds for the item `x`, or for the stencil's."""
    call = begin(a, ..., captures)
    result = call.output(out)
    if stencil is None:
        call.run("lw_replace_copy_if", call.lead, result, predicate, new)
    else:
        call.run("lw_replace_copy_if_stencil", call.lead, call.input(stencil, "stencil"), result, predicate, new)
    return result.result


def copy(a: A, /, *, dtype: Any = None, out: A | None = None) -> A:
    """The items of `a`, converted as in C."""
    call = begin(a)
    result = call.output(out, None, dtype)
    call.run("lw_copy", call.lead, result)
    return result.result


def fill(out: A, value: Value, /) -> A:
    """Sets each item of `out`, and returns it."""
    call = begin(out)
    call.run("lw_fill", call.output(out), value)
    return out


def sequence(out: A, /, start: Value = 0, step: Value = 1) -> A:
    """Sets item `i` of `out` to `start + i * step`, and returns it."""
    call = begin(out)
    call.run("lw_sequence", call.output(out), start, step)
    return out


def transform(a: Any, function: str, /, *, dtype: Any = None, out: Any = None, **captures: Any) -> Any:
    """The function of each item `x` and its index `i`. Columns give one array, of the first one's type by default."""
    call = begin(a, ..., captures)
    result = call.output(out, None, dtype, call.first)
    call.run("lw_transform", call.lead, result, function)
    return result.result


def for_each(count: int, function: str, /, **captures: Any) -> None:
    """Runs the function for each `i` below `count`, where its first captured array is. It may write to them all."""
    for capture in captures.values():
        if hasattr(capture, "__dlpack__"):
            begin(capture, ..., captures).run("lw_for_each", count, function)
            return
    raise TypeError("for_each needs an array to capture")


def _zeros(call: Call, shape: tuple[int, ...]) -> Array:
    result = call.output(None, shape)
    call.run("lw_fill", result, framework_of(call.lead.result.__class__).zero(call.lead.result))
    return result


def gather(
    a: A, indices: Any, /, *, stencil: Any = None, predicate: str | None = None, out: A | None = None, **captures: Any
) -> A:
    """`a[indices]`, with no negative indices. Where the stencil is not met, `out` is left alone, or else is 0."""
    call = begin(a, ..., captures)
    places = call.input(indices, "indices", ...)
    shape = places.shape
    result = _zeros(call, shape) if out is None and stencil is not None else call.output(out, shape)
    call.run(
        "lw_gather", flat(call.lead), places, result, stencil=call.input(stencil, "stencil", shape), predicate=predicate
    )
    return result.result


def scatter(
    a: A,
    indices: Any,
    /,
    *,
    size: int | None = None,
    stencil: Any = None,
    predicate: str | None = None,
    indices_are_unique: bool = False,
    out: A | None = None,
    **captures: Any,
) -> A:
    """Does `out[indices] = a`. Without `out` it starts from `size` zeros, or as many as `a` has items."""
    call = begin(a, None, captures)
    shape = call.lead.shape if size is None else (size,)
    result = _zeros(call, shape) if out is None else call.output(out, ... if size is None else shape)
    flat(result, "out")
    call.run(
        "lw_scatter",
        call.lead,
        call.input(indices, "indices"),
        result,
        stencil=call.input(stencil, "stencil"),
        predicate=predicate,
        indices_are_unique=indices_are_unique,
    )
    return result.result
