"""numpy.random, giving Arrays.

With a seed, NumPy's own generator draws the numbers, so that a program gives what it always has.
With none, large uniform and normal arrays are drawn on the device.
"""

import math
import os
from collections.abc import Callable
from typing import Any

import numpy

from .._array import Array, as_shape
from .._context import default_context
from ._fallback import Visit
from ._operands import PYTHON_NUMBERS, DType, Shape, formula, upload

_MANY = 1 << 12


def _is_many(size: Shape | None, *parameters: Any) -> bool:
    are_numbers = all(isinstance(value, int | float) for value in parameters)
    return are_numbers and size is not None and math.prod(as_shape(size)) >= _MANY


def _draw(function: str, size: Any, dtype: DType = None) -> Array:
    name = {"float32": "f32", "float64": "f64"}[numpy.dtype(dtype).name]
    seed = numpy.int64(int.from_bytes(os.urandom(7)))
    return formula(f"{function}({list(as_shape(size))}, seed=$0, dtype={name})", seed)


def _uniform(size: Shape | None = None, dtype: DType = None) -> Array | None:
    return _draw("random", size, dtype) if _is_many(size) else None


def _normal(size: Shape | None = None, dtype: DType = None) -> Array | None:
    return _draw("randn", size, dtype) if _is_many(size) else None


def _between(low: Any = 0.0, high: Any = 1.0, size: Shape | None = None) -> Array | None:
    is_plain = _is_many(size, low, high) and 0 <= high - low < math.inf
    return low + (high - low) * _draw("random", size) if is_plain else None


def _around(loc: Any = 0.0, scale: Any = 1.0, size: Shape | None = None) -> Array | None:
    return loc + scale * _draw("randn", size) if _is_many(size, loc, scale) and scale >= 0 else None


_ON_DEVICE: dict[str, Callable[..., Array | None]] = {
    "random": _uniform,
    "random_sample": _uniform,
    "rand": lambda *size: _uniform(size),
    "standard_normal": _normal,
    "randn": lambda *size: _normal(size),
    "uniform": _between,
    "normal": _around,
}


class Generator:
    """Has the methods of the generator of NumPy's that it is made from."""

    def __init__(self, bit_generator: Any, is_seeded: bool = True) -> None:
        is_bits = isinstance(bit_generator, numpy.random.BitGenerator)
        self._source = numpy.random.Generator(bit_generator) if is_bits else bit_generator
        self._is_seeded = is_seeded

    def __reduce__(self) -> tuple[Any, ...]:
        return Generator, (self._source, self._is_seeded)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._source, name)
        # Whoever has the state expects to draw the same again from it.
        self._is_seeded |= name == "bit_generator"
        if name.startswith("_") or isinstance(found, type) or not callable(found):
            return found

        def method(*arguments: Any, **keywords: Any) -> Any:
            self._is_seeded |= name in ("seed", "get_state", "set_state")
            may_be_many = not self._is_seeded and (arguments or keywords) and "out" not in keywords
            if may_be_many and name in _ON_DEVICE:
                drawn = _ON_DEVICE[name](*arguments, **keywords)
                if drawn is not None:
                    return drawn
            if keywords or not PYTHON_NUMBERS.issuperset(map(type, arguments)):
                visit = Visit(arguments, keywords)
                result = found(*visit.arguments, **visit.keywords)
                if name == "shuffle":
                    visit.write_back(visit.arguments[0])
                return result if name == "get_state" else visit.results(result)
            result = found(*arguments)
            return upload(result, default_context()) if type(result) is numpy.ndarray else result

        method.__name__, method.__doc__ = name, found.__doc__
        setattr(self, name, method)
        return method


def default_rng(seed: Any = None) -> Generator:
    if isinstance(seed, Generator):
        return seed
    [own] = Visit((seed,), {}).arguments
    return Generator(numpy.random.default_rng(own), seed is not None)


class RandomState(Generator):
    def __init__(self, seed: Any = None) -> None:
        [own] = Visit((seed,), {}).arguments
        super().__init__(numpy.random.RandomState(own), seed is not None)


_global = Generator(numpy.random, is_seeded=False)


def __getattr__(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    globals()[name] = found = getattr(_global, name)
    return found
