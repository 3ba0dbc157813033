"""Handing a call to NumPy: one that Clave lacks, or one that it has refused.

A refused call is most often a mistake, and NumPy then raises its own exception for it.
"""

import inspect
import os
import sys
import warnings
from collections.abc import Callable
from functools import reduce, wraps
from typing import Any, TypeVar, cast

import numpy

from .._array import Array
from .._context import Context, default_context
from .._errors import DataError, Error
from ._operands import context_of, upload, write_out

REFUSALS = TypeError, ValueError, IndexError, OverflowError, NotImplementedError

# Those that write to their first argument.
_WRITERS = {"copyto", "fill_diagonal", "place", "put", "put_along_axis", "putmask"}
_WRITERS |= {"at", "__setitem__"}

natives: dict[str, Callable[..., Any]] = {}
"""By their names in NumPy, such as "linalg.solve"."""

_warned: set[str] = set()


class FallbackWarning(RuntimeWarning):
    """A call was handed to NumPy. Each function warns once."""


class FallbackError(Error):
    """A call would be handed to NumPy, and CLAVE_STRICT forbids that."""


class CopyError(Error, ValueError):
    """`copy=False` cannot be kept, and NumPy could not keep it either."""


def in_numpy(name: str) -> Any:
    return reduce(getattr, name.split("."), numpy)


def _users_place() -> tuple[int, str]:
    """The first frame outside the package, as a stack level and as text."""
    package = os.path.dirname(os.path.dirname(__file__)) + os.sep
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        level, frame = level + 1, frame.f_back
    return level, f"{frame.f_code.co_filename}, line {frame.f_lineno}"


def report(name: str, reason: object = None) -> None:
    what = f"numpy.{name}" + (f" with these arguments ({reason})" if reason else "")
    if os.environ.get("CLAVE_STRICT", "0") not in ("", "0"):
        raise FallbackError(f"Clave lacks {what}, and CLAVE_STRICT forbids handing it to NumPy")
    if name not in _warned:
        _warned.add(name)
        message = f"Clave lacks {what}, so NumPy computes it, on the host"
        warnings.warn(message, FallbackWarning, stacklevel=_users_place()[0])


def _mapped(function: Callable[[Any], Any], value: Any) -> Any:
    if type(value) is dict:
        return {key: _mapped(function, item) for key, item in value.items()}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return type(value)(*(_mapped(function, item) for item in value))
    if type(value) in (list, tuple):
        return type(value)(_mapped(function, item) for item in value)
    return function(value)


class Visit:
    """One call of NumPy's, on copies of its Arrays."""

    def __init__(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        self._copies: dict[int, tuple[Array, Any]] = {}
        self._context: Context | None = None
        if isinstance(keywords.get("device"), Context):
            keywords = dict(keywords)
            self._context = context_of(keywords.pop("device"))
        self.arguments, self.keywords = _mapped(self._copy, (arguments, keywords))

    def _copy(self, value: Any) -> Any:
        if not isinstance(value, Array):
            return value
        if id(value) not in self._copies:
            copy = value._on_host()
            if value._is_read_only:
                copy.flags.writeable = False
            self._copies[id(value)] = value, copy
            self._context = self._context or value.context
        return self._copies[id(value)][1]

    def write_back(self, value: Any) -> Any:
        for array, copy in self._copies.values():
            if copy is value and isinstance(copy, numpy.ndarray) and array.flags.writeable:
                array[...] = copy
                return array
        return value

    def _bring_back(self, value: Any) -> Any:
        value = self.write_back(value)
        is_scalar = isinstance(value, numpy.generic) and self._copies
        if not (is_scalar or type(value) is numpy.ndarray) or not _is_for_clave(value):
            return value
        array = upload(numpy.asarray(value), self._context or default_context())
        return array[()] if is_scalar else array

    def results(self, value: Any) -> Any:
        return _mapped(self._bring_back, value)


def _is_for_clave(value: Any) -> bool:
    return value.dtype.char in "?bhilqBHILQefdFD" and value.ndim + (value.dtype.kind == "c") <= 8


def hand_over(
    name: str,
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    keywords: dict[str, Any],
    refusal: Exception | None = None,
) -> Any:
    if refusal is None:
        report(name)
    visit = Visit(arguments, keywords)
    try:
        result = function(*visit.arguments, **visit.keywords)
    except Exception as error:
        if isinstance(refusal, DataError) and len(error.args) == 1:
            error.args = (f"{error.args[0]} (at {_users_place()[1]})",)
        raise error.with_traceback(None) from None
    if refusal is not None:
        report(name, str(refusal).partition("\n")[0] or "which it does not take")
    if name.rpartition(".")[2] in _WRITERS:
        visit.write_back(visit.arguments[0])
    return visit.results(result)


_Function = TypeVar("_Function", bound=Callable[..., Any])


def native(function: _Function, name: str = "") -> _Function:
    """Marks NumPy's function of this name, or of the same, as Clave's own, and gives it `out=`.

    It need take only what it can do: for anything else it raises one of REFUSALS.
    """
    function = inspect.unwrap(function)
    module = function.__module__.rpartition(".")[2]
    own_name = name or function.__name__
    name = own_name if module.startswith("_") else f"{module}.{own_name}"

    @wraps(function)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        try:
            if "out" not in keywords:
                return function(*arguments, **keywords)
            others = dict(keywords)
            out = others.pop("out")
            return write_out(out, function(*arguments, **others))
        except CopyError:
            raise
        except REFUSALS as error:
            refusal = error.with_traceback(None)
        return hand_over(name, in_numpy(name), arguments, keywords, refusal)

    guarded.__name__ = guarded.__qualname__ = name.rpartition(".")[2]
    guarded.__module__ = ".".join(["clave.numpy", *name.split(".")[:-1]])
    natives[name] = guarded
    return cast(_Function, guarded)


def on_host(name: str) -> Callable[..., Any]:
    """For a function that is the host's by its nature, such as reading a file."""

    def function(*arguments: Any, **keywords: Any) -> Any:
        visit = Visit(arguments, keywords)
        return visit.results(in_numpy(name)(*visit.arguments, **visit.keywords))

    return wraps(in_numpy(name))(function)


def lacking(name: str) -> Any:
    """Anything of NumPy's that Clave has not. Only its functions need a stand-in."""
    found = in_numpy(name)
    if isinstance(found, type) or not callable(found):
        return found

    @wraps(found)
    def function(*arguments: Any, **keywords: Any) -> Any:
        return hand_over(name, found, arguments, keywords)

    return function
