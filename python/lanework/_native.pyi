from types import EllipsisType
from typing import Any, Generic, final

from typing_extensions import TypeVar

from lanework._frameworks import Framework

_A = TypeVar("_A", default=Any)

version: str

class CompileError(ValueError): ...
class DataError(IndexError, ValueError): ...

@final
class Array(Generic[_A]):
    """An operand. Its shape has the call's axis last."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def type(self) -> int: ...
    @property
    def result(self) -> _A: ...

# None stands for the lead's shape, and ... for any.
_Shape = tuple[int, ...] | EllipsisType | None

@final
class Call:
    @property
    def lead(self) -> Array: ...
    @property
    def first(self) -> Any:
        """The lead, or its first column."""
    @property
    def framework(self) -> Framework: ...
    def input(self, array: object, name: str, shape: _Shape = None, /) -> Any: ...
    def output(self, out: _A | None, shape: _Shape = None, dtype: object = None, like: object = None, /) -> Array[_A]:
        """Without `out` it makes an array of `dtype`, or else of the types of `like` or the lead."""
    def places(self) -> Array:
        """Each item's place in its row."""
    def discard(self) -> Array: ...
    def map(self, source: Array, function: str, like: Array, /) -> Array: ...
    def run(self, name: str, /, *operands: object, **options: object) -> int:
        """Takes what the C call does, and adds row_length. It returns the count for which ... stands."""

def begin(lead: object, axis: int | EllipsisType | None = ..., captures: dict[str, Any] | None = None, /) -> Call:
    """The call runs where `lead` is. An axis cuts it into rows, None flattens it, and ... leaves it as it is."""

def wait() -> None: ...
def release() -> None: ...
