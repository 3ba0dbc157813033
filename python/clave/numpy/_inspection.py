"""Questions about shapes and types, which need no elements."""

from collections.abc import Callable
from typing import Any

import numpy

from .._array import Array
from .._context import Context, default_context
from ._fallback import natives

__all__ = [
    "__array_namespace_info__", "can_cast", "finfo", "iinfo", "iscomplexobj", "isrealobj",
    "isscalar", "may_share_memory", "ndim", "result_type", "shape", "shares_memory", "size",
]  # fmt: skip


def stand_in(value: Any) -> Any:
    """One of NumPy's, of the same shape and type."""
    if type(value) is not Array:
        return value
    element = numpy.zeros((), value.dtype)
    return element[()] if value._is_scalar else numpy.broadcast_to(element, value.shape)


def _asking(name: str) -> Callable[..., Any]:
    original = getattr(numpy, name)

    def function(*arguments: Any, **keywords: Any) -> Any:
        return original(*map(stand_in, arguments), **keywords)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = original.__doc__
    natives[name] = function
    return function


shape, ndim, size, isscalar = map(_asking, ["shape", "ndim", "size", "isscalar"])
result_type, can_cast = map(_asking, ["result_type", "can_cast"])
iscomplexobj, isrealobj = map(_asking, ["iscomplexobj", "isrealobj"])


def finfo(dtype: Any, /) -> Any:
    return numpy.finfo(dtype.dtype if isinstance(dtype, Array) else dtype)


def iinfo(dtype: Any, /) -> Any:
    return numpy.iinfo(dtype.dtype if isinstance(dtype, Array) else dtype)


def _sharing(name: str) -> Callable[..., bool]:
    def placed(array: Array) -> Any:
        """At its offset from one address, where it is never read."""
        start = 2**40 + array._offset * array.itemsize
        layout = {"shape": array.shape, "strides": array.strides, "data": (start, True)}
        interface = {"version": 3, "typestr": array.dtype.str, **layout}
        return numpy.asarray(type("Placed", (), {"__array_interface__": interface})())

    def function(a: Any, b: Any, /, *arguments: Any, **keywords: Any) -> bool:
        if type(a) is not Array or type(b) is not Array:
            return bool(getattr(numpy, name)(numpy.asarray(a), numpy.asarray(b)))
        are_kin = (a if a.base is None else a.base) is (b if b.base is None else b.base)
        return are_kin and bool(getattr(numpy, name)(placed(a), placed(b), *arguments, **keywords))

    function.__name__ = function.__qualname__ = name
    natives[name] = function
    return function


shares_memory, may_share_memory = map(_sharing, ["shares_memory", "may_share_memory"])


class __array_namespace_info__:
    """The Array API's inspection. Its devices are Contexts."""

    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 8}

    def default_device(self) -> Context:
        return default_context()

    def devices(self) -> tuple[Context, ...]:
        return tuple(dict.fromkeys([default_context(), *Context._open.values()]))

    def default_dtypes(self, *, device: Context | None = None) -> Any:
        return numpy.__array_namespace_info__().default_dtypes()

    def dtypes(self, *, device: Context | None = None, kind: Any = None) -> Any:
        return numpy.__array_namespace_info__().dtypes(kind=kind)
