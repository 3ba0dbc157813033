"""NumPy's universal functions."""

from collections.abc import Callable
from typing import Any

import numpy

from .. import _core
from .._array import UFUNCS, Array
from . import _reductions
from ._fallback import REFUSALS, hand_over, lacking, natives
from ._indexing import scatter_add
from ._operands import (
    PYTHON_NUMBERS,
    Axes,
    DType,
    arrays,
    as_array,
    call,
    cast,
    context_of,
    promoted,
    viewable,
    write_out,
)

_NUMBERS = PYTHON_NUMBERS | set(numpy.sctypeDict.values())

# The functions that ufuncs give as they reduce, and as they accumulate.
_REDUCTIONS: dict[str, Callable[..., Array]] = {
    "add": _reductions.sum,
    "multiply": _reductions.prod,
    "minimum": _reductions.min,
    "maximum": _reductions.max,
    "fmin": _reductions.nanmin,
    "fmax": _reductions.nanmax,
    "logical_and": _reductions.all,
    "logical_or": _reductions.any,
}
_SCANS = {"add": "cumsum", "multiply": "cumprod", "minimum": "cummin", "maximum": "cummax"}


def _as_operands(values: tuple[Any, ...], out: Any = None) -> list[Any]:
    context = context_of(None, (out, *values))
    operands = [v if type(v) in PYTHON_NUMBERS else as_array(v, context) for v in values]
    if any(type(v) is int and not -(2**63) <= v < 2**64 for v in values):
        return promoted(*operands)
    if not any(type(operand) is Array for operand in operands):
        return promoted(as_array(operands[0], context), *operands[1:])
    return operands


def apply(name: str, *operands: Any) -> Array:
    result = _core.apply(UFUNCS[name], None, *operands)
    if result is None:
        result = _core.apply(UFUNCS[name], None, *_as_operands(operands))
    assert result is not None
    return result


class Ufunc:
    """Has the methods and attributes of NumPy's ufunc of the same name."""

    def __init__(self, name: str, compute: Callable[..., Any] | None = None) -> None:
        self._name, self._original = name, getattr(numpy, name)
        self.__name__: str = self._original.__name__
        self.__module__ = __package__
        self.__doc__, self.nin = self._original.__doc__, self._original.nin
        self._address = UFUNCS.get(self.__name__, 0)
        self._compute = compute
        if self._address or compute:
            natives[name] = self

    def __repr__(self) -> str:
        return repr(self._original)

    def __reduce__(self) -> str:
        return self._name

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._original, name)
        return lacking(f"{self.__name__}.{name}") if name == "reduceat" else found

    def __call__(self, *arguments: Any, **keywords: Any) -> Array:
        if not keywords and len(arguments) == self.nin:
            try:
                result = _core.apply(self._address, None, *arguments)
            except REFUSALS:
                result = None
            if result is not None:
                return result
            if _NUMBERS.issuperset(map(type, arguments)):
                return self._original(*arguments)
        return self._guarded("__call__", self._call, arguments, keywords)

    def _guarded(
        self,
        method: str,
        own: Callable[..., Any],
        arguments: tuple[Any, ...],
        keywords: dict[str, Any],
    ) -> Any:
        name = self.__name__ if method == "__call__" else f"{self.__name__}.{method}"
        refusal = None
        if self._address or self._compute:
            try:
                return own(*arguments, **keywords)
            except REFUSALS as error:
                refusal = error.with_traceback(None)
        return hand_over(name, getattr(self._original, method), arguments, keywords, refusal)

    def _call(
        self,
        *arguments: Any,
        out: Any = None,
        where: Any = True,
        dtype: DType = None,
        casting: str = "same_kind",
        order: str = "K",
        subok: bool = True,
        **options: Any,
    ) -> Any:
        values, outs = arguments[: self.nin], arguments[self.nin :] or out
        if len(values) < self.nin or casting not in ("same_kind", "unsafe"):
            raise TypeError("it has too few operands, or a stricter casting")
        [out] = outs if type(outs) is tuple else [outs]
        operands = _as_operands(values, out)
        if dtype is not None:
            operands = self._typed(operands, dtype, casting)
        if self._compute:
            result = self._compute(*operands, **options)
        elif options:
            raise TypeError(f"it does not take {', '.join(options)}")
        else:
            result = apply(self.__name__, *operands)
        if out is None:
            return result
        if casting == "unsafe":
            result = cast(result, out.dtype)
        if where is not True:
            mask, old = as_array(where, result.context), as_array(out, result.context)
            if mask.dtype != bool or not numpy.can_cast(result.dtype, old.dtype, "same_kind"):
                raise TypeError("the mask or the output has another kind of type")
            result = apply("where", mask, cast(result, old.dtype), old)
        if result.shape != out.shape and not self._compute:
            result = call("broadcast_to", result, out.shape)
        return write_out(out, result)

    def _typed(self, operands: list[Any], dtype: DType, casting: Any) -> list[Any]:
        given = [v.dtype if type(v) is Array else numpy.result_type(v, dtype) for v in operands]
        signature = (None,) * self.nin + (numpy.dtype(dtype),)
        types = self._original.resolve_dtypes((*given, None), signature=signature, casting=casting)
        context = context_of(None, operands)
        return [as_array(v, context, own) for v, own in zip(operands, types, strict=False)]

    def reduce(self, *arguments: Any, **keywords: Any) -> Any:
        return self._guarded("reduce", self._reduce, arguments, keywords)

    def accumulate(self, *arguments: Any, **keywords: Any) -> Any:
        return self._guarded("accumulate", self._accumulate, arguments, keywords)

    def outer(self, *arguments: Any, **keywords: Any) -> Any:
        return self._guarded("outer", self._outer, arguments, keywords)

    def at(self, *arguments: Any) -> None:
        self._guarded("at", self._at, arguments, {})

    def _reduce(
        self, array: Any, axis: Axes = 0, dtype: DType = None, out: Any = None, **options: Any
    ) -> Any:
        if self.__name__ not in _REDUCTIONS:
            raise NotImplementedError("it has no such reduction")
        if dtype is not None:
            options["dtype"] = dtype
        result = _REDUCTIONS[self.__name__](array, axis, **options)
        return write_out(out[0] if type(out) is tuple else out, result)

    def _accumulate(self, array: Any, axis: int = 0, dtype: DType = None) -> Array:
        if self.__name__ not in _SCANS:
            raise NotImplementedError("it has no such scan")
        return _reductions.scan(_SCANS[self.__name__], as_array(array), axis, dtype)

    def _outer(self, a: Any, b: Any, /, **keywords: Any) -> Any:
        a, b = arrays(a, b)
        return self._call(viewable(a)[(..., *[None] * b.ndim)], b, **keywords)

    def _at(self, a: Any, indices: Any, b: Any, /) -> None:
        if self.__name__ not in ("add", "subtract") or type(a) is not Array:
            raise NotImplementedError("it can only add and subtract there")
        values = as_array(b, a.context)
        scatter_add(a, indices, values if self.__name__ == "add" else -values)
