"""A formula to time, as the suites and the peers both see it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

Inputs = list[NDArray[Any]]
Call = Callable[[], Any]
Shape = tuple[int, ...]


@dataclass(frozen=True)
class Work:
    name: str
    formula: str
    code: Callable[..., Any]  # of an array module and the inputs
    shapes: dict[str, Shape]
    dtype: str = "float32"
    reads: int = 1  # how many times the inputs must be read
    peers: tuple[str, ...] = ()
    reach: float | None = None  # the most for Clave's time over the fastest peer's
