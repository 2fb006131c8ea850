"""Types and steps that the algorithms' wrappers share."""

from typing import Any, TypeVar

from lanework._frameworks import Framework
from lanework._native import Array, Call

# An array, or a tuple or dict of arrays of one shape.
A = TypeVar("A")
B = TypeVar("B")
# A number, an array of one item, or for columns a tuple of those.
Value = Any

# By lw_type. Sums and products of integers have 64 bits, as in NumPy.
_WIDE = dict.fromkeys((1, 2, 3, 4), "int64") | dict.fromkeys((6, 7, 8), "uint64")


def total_dtype(framework: Framework, items: Array, op: str, dtype: Any) -> Any:
    if dtype is None and op in ("sum", "product") and items.type in _WIDE:
        return framework.dtype(_WIDE[items.type])
    return dtype


def flat(array: Array, name: str = "the array") -> Array:
    if len(array.shape) != 1:
        raise ValueError(f"{name} must have one axis, but has the shape {array.shape}")
    return array


def keep_outside(call: Call, items: Array, result: Array) -> None:
    """Segments need not cover their input, and a new result has the input's items outside them."""
    call.run("lw_copy", items, result)


def pair(out: tuple[Any, Any] | None) -> tuple[Any, Any]:
    if out is not None and not (isinstance(out, tuple) and len(out) == 2):
        raise TypeError("out must be a tuple of two, one for each result")
    return out or (None, None)
