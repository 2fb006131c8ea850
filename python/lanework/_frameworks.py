"""What DLPack leaves to each framework: making arrays, copying strided ones, and naming the current stream."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

Shape = tuple[int, ...]


class Framework:
    """Any producer of DLPack. Its arrays must be contiguous, and results need `out`."""

    is_scalar = is_columns = is_immutable = has_streams = has_autograd = False

    def __init__(self, module: Any = None) -> None:
        self.module = module

    def dtype(self, name: str) -> Any:
        return name

    def empty(self, like: Any, shape: Shape, dtype: Any) -> Any:
        raise TypeError(f"Lanework cannot make a {type(like).__name__}; pass out=")

    def contiguous(self, array: Any) -> Any:
        return array

    def arranged(self, array: Any, axis: int) -> Any:
        if self.module is None:
            raise ValueError(f"a {type(array).__name__} can only be taken along its last axis")
        return self.module.moveaxis(array, axis, -1)

    def finish(self, result: Any, axis: int) -> Any:
        """For a new array that has no axes, or whose last one belongs at `axis`."""
        return result if axis < 0 else self.module.moveaxis(result, -1, axis)

    def head(self, array: Any, count: int) -> Any:
        return array[:count]

    def zero(self, like: Any) -> Any:
        return 0

    def assign(self, out: Any, copy: Any) -> None:
        """The call has written to `copy`, which may be `out` itself."""
        if copy is not out:
            out[...] = copy

    def stream_owner(self, device: int) -> Any:
        """What keeps the current stream alive, if it can die."""


class NumPyScalars(Framework):
    is_scalar = True


class NumPy(Framework):
    def empty(self, like: Any, shape: Shape, dtype: Any) -> Any:
        return self.module.empty(shape, like.dtype if dtype is None else dtype)

    def contiguous(self, array: Any) -> Any:
        return self.module.ascontiguousarray(array)

    def finish(self, result: Any, axis: int) -> Any:
        return result[()] if axis < 0 else self.module.moveaxis(result, -1, axis)


class CuPy(Framework):
    has_streams = True

    def __init__(self, module: Any) -> None:
        super().__init__(module)
        self.current_stream = module.cuda.get_current_stream
        self.current_device = module.cuda.runtime.getDevice

    def empty(self, like: Any, shape: Shape, dtype: Any) -> Any:
        if like.data.device_id == self.current_device():
            return self.module.ndarray(shape, like.dtype if dtype is None else dtype)
        with like.device:
            return self.empty(like, shape, dtype)

    def contiguous(self, array: Any) -> Any:
        with array.device:
            return self.module.ascontiguousarray(array)

    def assign(self, out: Any, copy: Any) -> None:
        with out.device:
            super().assign(out, copy)

    def stream(self, device: int) -> Any:
        return self.current_stream(device).ptr

    def stream_owner(self, device: int) -> Any:
        return self.current_stream(device)


class PyTorch(Framework):
    has_streams = has_autograd = True

    def dtype(self, name: str) -> Any:
        # PyTorch can do little with unsigned 64-bit tensors, and sums all integers as signed.
        return getattr(self.module, "int64" if name == "uint64" else name)

    def empty(self, like: Any, shape: Shape, dtype: Any) -> Any:
        # Without the keyword, PyTorch takes half a microsecond longer to parse a tuple.
        return like.new_empty(size=shape, dtype=dtype)

    def contiguous(self, array: Any) -> Any:
        if array.requires_grad and self.module.is_grad_enabled():
            raise ValueError("Lanework has no gradients; detach() the tensor, or use torch.no_grad()")
        return array.detach().resolve_neg().contiguous()

    def assign(self, out: Any, copy: Any) -> None:
        if copy is out:
            self.module.autograd.graph.increment_version(out)
        else:
            out.copy_(copy)

    def stream(self, device: int) -> Any:
        return self.module.cuda.current_stream(device).cuda_stream


class Jax(Framework):
    is_immutable = True

    def dtype(self, name: str) -> Any:
        return sys.modules["jax"].dtypes.canonicalize_dtype(name)

    def empty(self, like: Any, shape: Shape, dtype: Any) -> Any:
        return self.module.empty(shape, like.dtype if dtype is None else dtype, device=like.device)


class Columns(Framework):
    """A tuple or dict of arrays."""

    is_columns = True

    def each(self, columns: Any, change: Callable[[Framework, Any], Any]) -> Any:
        if isinstance(columns, dict):
            return dict(zip(columns, self.each(tuple(columns.values()), change), strict=True))
        return tuple(change(framework_of(column.__class__), column) for column in columns)

    def empty(self, like: Any, shape: Shape, dtype: Any) -> Any:
        return self.each(like, lambda own, column: own.empty(column, shape, dtype))

    def contiguous(self, array: Any) -> Any:
        return self.each(array, lambda own, column: own.contiguous(column))

    def arranged(self, array: Any, axis: int) -> Any:
        return self.each(array, lambda own, column: own.arranged(column, axis))

    def finish(self, result: Any, axis: int) -> Any:
        return self.each(result, lambda own, column: own.finish(column, axis))

    def head(self, array: Any, count: int) -> Any:
        return self.each(array, lambda own, column: own.head(column, count))

    def zero(self, like: Any) -> Any:
        return (0,) * len(like)

    def assign(self, out: Any, copy: Any) -> None:
        copies = iter(copy.values() if isinstance(copy, dict) else copy)
        self.each(out, lambda own, column: own.assign(column, next(copies)))


# A type's module, its name there, and its framework. Only modules that the program has imported are looked at.
_KNOWN = (
    ("numpy", "ndarray", NumPy),
    ("numpy", "generic", NumPyScalars),
    ("cupy", "ndarray", CuPy),
    ("torch", "Tensor", PyTorch),
    ("builtins", "tuple", Columns),
    ("builtins", "dict", Columns),
)


def _is_a(kind: type, module: str, name: str) -> bool:
    return issubclass(kind, getattr(sys.modules.get(module), name, ()))


@cache
def _shared(framework: type[Framework], module: str) -> Framework:
    return framework(sys.modules[module])


@cache
def framework_of(kind: type) -> Framework:
    if _is_a(kind, "numpy.ma", "MaskedArray"):
        raise TypeError("a masked array would lose its mask; pass its filled() or compressed()")
    # JAX's arrays are no true subclass of jax.Array, and their class has moved between releases.
    if kind.__module__.partition(".")[0] == "jaxlib":
        return _shared(Jax, "jax.numpy")
    if kind.__module__.partition(".")[0] == "jax" and _is_a(kind, "jax.core", "Tracer"):
        raise TypeError("Lanework needs an array's memory, so it cannot run under jit, grad or vmap")
    for module, name, framework in _KNOWN:
        if _is_a(kind, module, name):
            return _shared(framework, module)
    return Framework()
