"""Formulas: compiling them, and calling them on anything that holds an array."""

from __future__ import annotations

import os
import threading
import weakref
from collections import deque
from functools import cached_property, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _context, _core
from ._array import Array, context_among, handle_in
from ._context import Context, ContextLike, context_for
from ._errors import ArgumentError
from ._handles import as_result
from ._host import Pixels, as_data, as_numbers, time_in, writable, write_back
from ._interface import DTYPES, make, texts_from
from ._library import Owned, encode, error_for, library, make_options
from ._text import upload_text
from ._types import I64, TYPE_OF_DTYPE
from ._workers import name_this_process

if TYPE_CHECKING:
    from ._core import Operand

# Where NumPy's own header finds them.
_NUMPY_CORE = "numpy.core" if np.__version__.startswith("1.") else "numpy._core"
_ARRAY_API = import_module(f"{_NUMPY_CORE}._multiarray_umath")._ARRAY_API

_core.know_numpy(np.ndarray, _ARRAY_API, tuple(DTYPES))
_core.know_main_thread(threading.main_thread().ident)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _core.know_main_thread(threading.get_ident()))


def _literal(text: str, name: str) -> bytes:
    """A raw string holds any text as it is."""
    return encode('r"' + text.replace('"', '""') + '"', f"'{name}'")


def _as_input(context: Context, value: object, name: str) -> Operand:
    """As in NumPy, its numbers keep their types, and Python's adapt to the arrays beside them."""
    if isinstance(value, Array):
        return handle_in(context, value, name)
    if isinstance(value, Pixels):
        return value._type, as_numbers(value.array, name)
    if isinstance(value, bool):
        return b"true" if value else b"false"
    if isinstance(value, str):
        return _literal(value, name)
    if isinstance(value, float) and not isinstance(value, np.generic):
        return value
    if isinstance(value, int) and -(2**63) <= value < 2**63:
        return value
    if isinstance(value, complex) and not isinstance(value, np.generic):
        return f"complex({value.real!r}, {value.imag!r})".encode()
    if value is None:
        raise ArgumentError(f"'{name}' is None, where an array or a number is needed")
    data = as_data(value, name)
    if not isinstance(data, np.ndarray):
        return upload_text(context, data, name)
    if time := time_in(data):
        return I64, data, time
    return TYPE_OF_DTYPE[data.dtype], data


def _as_output(context: Context, output: Any) -> Operand:
    if isinstance(output, Array):
        if not output.flags.writeable:
            raise ArgumentError("out is read-only")
        return handle_in(context, output, "out")
    if isinstance(output, Pixels):
        return output._type, writable(output.array)
    memory = writable(output)
    return TYPE_OF_DTYPE[memory.dtype], memory


def _for_numpy(context: Context, handle: _core.Handle) -> Any:
    result = as_result(context, handle)
    return result if result.ndim else result[()]


class Formula:
    """A compiled formula, from `clave.compile`. Any thread may call it, and it pickles."""

    def __init__(
        self,
        text: str,
        *inputs: str,
        context: ContextLike = None,
        f32: bool | None = None,
        fast_math: bool | None = None,
    ) -> None:
        state = {"text": text, "inputs": inputs, "f32": f32, "fast_math": fast_math}
        given = None if context is None else context_for(context)
        self.__setstate__(state | {"context": given and given._reopen})
        self._handle_for_questions()  # it checks the syntax

    def __getstate__(self) -> dict[str, Any]:
        return self._state

    def __setstate__(self, state: dict[str, Any]) -> None:
        """No device is opened yet, since a scheduler that only passes it on may have none."""
        self._state = state
        self._idle: dict[weakref.ref[Context], deque[Owned]] = {}
        self._watches: dict[weakref.ref[Context], weakref.ref[Context]] = {}

    def __repr__(self) -> str:
        return f"clave.compile({self.text!r})"

    @property
    def text(self) -> str:
        text: str = self._state["text"]
        return text

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The names that positional arguments take."""
        return self._state["inputs"] or texts_from(
            library.formula_input_name, self._handle_for_questions()
        )

    @cached_property
    def results(self) -> tuple[str, ...]:
        """The name of each result or, if it has none, its text."""
        return texts_from(library.formula_result_name, self._handle_for_questions())

    def __call__(self, /, *arrays: object, out: Any = None, **named: object) -> Any:
        """As `clave.evaluate`, but inputs may also come by position."""
        return self._call(self._bind(arrays, named) if arrays else named, out)

    def run(self, /, *arrays: object, **named: object) -> Any:
        """As a call, but the results stay on the device, as Arrays, whatever the inputs are."""
        return self._call(self._bind(arrays, named), None, wants_host=False)

    @cached_property
    def _dotted_names(self) -> list[str]:
        names = texts_from(library.formula_input_name, self._handle_for_questions())
        return [name for name in names if "." in name]

    def _with_columns(self, values: dict[str, object]) -> dict[str, object]:
        """`t.x` in the formula is the column x of the table t."""
        columns = {}
        for name in self._dotted_names if "." in self.text else ():
            owner, _, column = name.partition(".")
            table: Any = values.get(owner)
            if name in values or not (hasattr(table, "keys") or hasattr(table, "columns")):
                continue
            known = list(getattr(table, "column_names", None) or getattr(table, "columns", table))
            if column not in known:
                raise ArgumentError(f"'{owner}' has no column '{column}'; it has {known[:20]}")
            columns[name] = table[column]
        return values | columns

    @cached_property
    def _context(self) -> Context | None:
        return self._state["context"]() if self._state["context"] else None

    def _handle_for_questions(self) -> Owned:
        """It is not kept, since it would keep its context's memory."""
        return self._create(context_for(self._context))

    def _create(self, context: Context) -> Owned:
        options = make_options({"f32": self._state["f32"], "fast-math": self._state["fast_math"]})
        source = encode(self.text, "the formula")
        address = make(library.formula_create, context._handle, source, options)
        return Owned(address, library.formula_release)

    def _idle_handles(self, context: Context) -> deque[Owned]:
        """They go when their context does. A WeakKeyDictionary would slow every call."""
        key, formula = context._weakly, weakref.ref(self)

        def forget(_: weakref.ref[Context]) -> None:
            if alive := formula():
                alive._idle.pop(key, None)
                alive._watches.pop(key, None)

        self._watches.setdefault(key, weakref.ref(context, forget))
        return self._idle.setdefault(key, deque())

    def _bind(self, arrays: tuple[object, ...], named: dict[str, object]) -> dict[str, object]:
        """Positional arguments take the names that keywords have left."""
        names = [name for name in self.inputs if name not in named] if named else self.inputs
        if len(arrays) > len(names):
            raise ArgumentError(
                f"{len(arrays)} arguments are too many for the inputs ({', '.join(names)})"
            )
        named.update(zip(names, arrays))  # noqa: B905 (a keyword makes it slow)
        return named

    def _call(self, values: dict[str, object], out: Any, wants_host: bool = True) -> Any:
        """Tries the quick way first: an idle handle, and values that need no preparing."""
        outs = () if out is None else out if type(out) is tuple else (out,)
        context: Any = self._context or _context.default
        try:
            idle = self._idle[context._weakly]
            handle = idle.pop()
        except (LookupError, AttributeError):  # the context may be None
            answer = None
        else:
            answer = _core.run(handle.address, values, outs, wants_host, False)
            idle.append(handle)
        if answer is None:
            context = self._context or context_among(None, (*values.values(), *outs))
            answer = self._prepare_and_run(context, values, outs, wants_host)
        if type(answer) is not tuple:
            return answer
        status, made, wants_host = answer
        if status:
            raise error_for(status)
        if outs:
            return out
        finish = _for_numpy if wants_host else Array._over
        if len(made) == 1:
            return finish(context, made[0])
        return tuple(finish(context, result) for result in made)

    def _prepare_and_run(
        self, context: Context, values: dict[str, object], outs: tuple[Any, ...], wants_host: bool
    ) -> Any:
        """A value that the formula does not read is never looked at, so it can be anything."""
        library.check_process()
        values = self._with_columns(values)
        wants_host &= not any(isinstance(value, Array) for value in (*values.values(), *outs))
        outputs: tuple[Any, ...] = tuple(_as_output(context, output) for output in outs)
        idle = self._idle_handles(context)
        try:
            handle = idle.pop()
        except IndexError:
            name_this_process()
            handle = self._create(context)
        try:
            inputs = {
                name: _as_input(context, value, name)
                if library.formula_uses(handle, encode(name, "a name"))
                else None
                for name, value in values.items()
            }
            answer = _core.run(handle.address, inputs, outputs, wants_host, True)
        finally:
            idle.append(handle)
        assert answer is not None
        for output, written in zip(outs, outputs, strict=True):
            if isinstance(output, np.ndarray | Pixels):
                write_back(np.asarray(output), written[1])
        return answer


def compile(
    formula: str,
    /,
    *inputs: str,
    context: ContextLike = None,
    f32: bool | None = None,
    fast_math: bool | None = None,
) -> Formula:
    """Checks a formula's syntax. Its kernels are built at the first call, for the inputs' types.

    `inputs` are the names that positional arguments take; by default, the formula's own, in the
    order in which they first appear. Options that are None follow the context.
    """
    return Formula(formula, *inputs, context=context, f32=f32, fast_math=fast_math)


@lru_cache(maxsize=256)
def _remembered(text: str) -> Formula:
    formula = Formula.__new__(Formula)
    formula.__setstate__(
        {"text": text, "inputs": (), "f32": None, "fast_math": None, "context": None}
    )
    return formula


def evaluate(formula: str, out: Any = None, **arrays: object) -> Any:
    """Runs a formula on arrays, columns, numbers and strings, given by name.

    The result is a NumPy array or scalar, or an Array if any input is one. Several results come as
    a tuple. `out` is an array to write instead, or a tuple of them, and is returned.
    """
    if not isinstance(formula, str):
        raise ArgumentError(f"the formula must be a str, not {type(formula).__name__}")
    return _remembered(formula)._call(arrays, out)
