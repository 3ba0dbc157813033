"""Your own OpenCL C kernels."""

from __future__ import annotations

import ctypes
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from . import _checking
from ._arguments import portable, set_argument
from ._array import as_shape
from ._context import ContextLike, context_for
from ._errors import ArgumentError, DataError
from ._interface import lengths, make
from ._library import Owned, encode, library
from ._signature import parameters_of

Path: TypeAlias = str | os.PathLike[str]
Size: TypeAlias = int | Iterable[int]


class _WorkItems(NamedTuple):
    global_size: tuple[int, ...] = ()
    local_size: tuple[int, ...] = ()
    global_offset: tuple[int, ...] = ()
    round_up: bool = False


def _names_a_file(source: object) -> bool:
    """Text that could hold a kernel has a brace, or a directive or a macro that gives one."""
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    if not source or any(mark in source for mark in "\n\0"):
        return False
    return os.path.isfile(source) or not any(mark in source for mark in "{#(;")


class Kernel:
    """Builds OpenCL C, and takes the kernel of this name from it, or the only one.

    `source` is the text, or a file's path. `defines` are as -D, `substitutions` replace each [KEY],
    `include` are folders as -I, and `flags` go to the compiler. `guard` and `check` are the
    defaults of its calls. It pickles.
    """

    def __init__(
        self,
        source: Path,
        name: str | None = None,
        *,
        context: ContextLike = None,
        defines: Mapping[str, object] | None = None,
        substitutions: Mapping[str, object] | None = None,
        include: Path | Iterable[Path] = (),
        flags: str = "",
        guard: bool = True,
        check: bool = False,
    ) -> None:
        self.context = context_for(context)
        self.guard, self.check = guard, check
        folders = [include] if isinstance(include, str | os.PathLike) else list(include)
        self._definition: dict[str, Any] = {
            "source": source,
            "name": name,
            "defines": dict(defines or {}),
            "substitutions": dict(substitutions or {}),
            "include": folders,
            "flags": flags,
        }
        self._given_context = context
        wanted = None if name is None else encode(name, "the kernel's name")
        self._handle = Owned(self._take(self._make_program(), wanted), library.kernel_release)
        self._lock = threading.Lock()
        self._settings: tuple[_WorkItems, bool] | None = None
        self._parameters = parameters_of(self._handle)
        self.name: str = library.kernel_name(self._handle).decode()
        self.parameters: tuple[str, ...] = tuple(each.name for each in self._parameters)

    def _make_program(self) -> Owned:
        source = self._definition["source"]
        is_file = _names_a_file(source)
        text = encode(os.fspath(source) if is_file else source, "the source")
        create = library.program_load if is_file else library.program_create
        program = Owned(make(create, self.context._handle, text), library.program_release)
        for apply, pairs in (
            (library.program_define, self._definition["defines"]),
            (library.program_substitute, self._definition["substitutions"]),
        ):
            for key, value in pairs.items():
                spelling = str(int(value) if isinstance(value, bool) else value)
                apply(program, encode(key, "a key"), encode(spelling, key))
        for folder in self._definition["include"]:
            library.program_add_include_folder(program, encode(os.fspath(folder), "a folder"))
        library.program_add_flags(program, encode(self._definition["flags"], "the flags"))
        return program

    def _take(self, program: Owned, name: bytes | None) -> int:
        return make(library.program_get_kernel, program, name)

    def __reduce__(self) -> tuple[Callable[[], Kernel], tuple[()]]:
        again = partial(Kernel, context=self._given_context, guard=self.guard, check=self.check)
        return partial(again, **self._definition), ()

    def __repr__(self) -> str:
        declarations = ", ".join(each.declaration for each in self._parameters)
        return f"<clave.Kernel {self.name}({declarations})>"

    def __call__(
        self,
        /,
        *arguments: object,
        global_size: Size = (),
        local_size: Size = (),
        global_offset: Size = (),
        round_up: bool = False,
        **named: object,
    ) -> None:
        """Launches it. NumPy arrays are written in place, and are done when this returns.

        The range follows the arrays unless `global_size` gives it. With `round_up` it is rounded up
        to a multiple of `local_size`, and the kernel must check its bounds.

        A write outside an array raises DataError, unless there is `guard=False`. `check=True` first
        runs it on a simulator, and raises DataError for any race, stray access or uninitialised
        read. A parameter of the kernel's own that has either name comes first.
        """
        sizes = as_shape(global_size), as_shape(local_size), as_shape(global_offset)
        self._launch(arguments, named, _WorkItems(*sizes, round_up), None)

    def time(
        self,
        /,
        *arguments: object,
        global_size: Size = (),
        local_size: Size = (),
        global_offset: Size = (),
        round_up: bool = False,
        **named: object,
    ) -> float:
        """As a call, but waits, and gives the seconds that the kernel took on the device."""
        seconds = ctypes.c_double()
        sizes = as_shape(global_size), as_shape(local_size), as_shape(global_offset)
        self._launch(arguments, named, _WorkItems(*sizes, round_up), seconds)
        return seconds.value

    def _option(self, named: dict[str, object], name: str, default: bool) -> bool:
        return bool(named.pop(name)) if name in named and name not in self.parameters else default

    def _launch(
        self,
        arguments: tuple[object, ...],
        named: dict[str, object],
        work_items: _WorkItems,
        seconds: ctypes.c_double | None,
    ) -> None:
        library.check_process()
        guard = self._option(named, "guard", self.guard)
        check = self._option(named, "check", self.check)
        values = self._bind(arguments, named)
        with self._lock:
            found = [
                set_argument(self.context, self._handle, parameter, value)
                for parameter, value in zip(self._parameters, values, strict=True)
            ]
            loans = [loan for loan in found if loan]
            self._arrange(work_items, guard)
            if check:
                _checking.check(self._trial(values, work_items))
            try:
                self._start(seconds)
            finally:
                for loan in loans:
                    library.array_wait(loan.handle)
        for loan in loans:
            loan.settle()

    def _arrange(self, work_items: _WorkItems, guard: bool) -> None:
        if self._settings == (work_items, guard):
            return
        self._settings = None
        whole, group, offset, round_up = work_items
        library.kernel_set_range(self._handle, len(whole), lengths(whole))
        library.kernel_set_group(self._handle, len(group), lengths(group))
        library.kernel_set_offset(self._handle, len(offset), lengths(offset))
        library.kernel_set_round_up(self._handle, round_up)
        library.kernel_set_guards(self._handle, guard)
        self._settings = work_items, guard

    def _start(self, seconds: ctypes.c_double | None) -> None:
        try:
            if seconds is None:
                library.kernel_launch(self._handle, None)
            else:
                library.kernel_time(self._handle, ctypes.byref(seconds))
        except DataError as error:
            if "wrote outside" in str(error):
                error.args = (
                    f"{error}\nCheck the sizes and global_size; check=True finds the line.",
                )
            raise

    def _trial(self, values: list[object], work_items: _WorkItems) -> _checking.Trial:
        """An array that is given twice stays one array."""
        forms: dict[int, object] = {}
        arguments = tuple(
            forms.setdefault(id(value), portable(parameter, value))
            if hasattr(value, "shape")
            else portable(parameter, value)
            for parameter, value in zip(self._parameters, values, strict=True)
        )
        return partial(_run_checked, self._definition, arguments, work_items)

    def _bind(self, arguments: tuple[object, ...], named: dict[str, object]) -> list[object]:
        """Every launch takes all its arguments, since borrowed memory may be gone by the next."""
        if len(arguments) > len(self.parameters):
            raise ArgumentError(f"{len(arguments)} arguments are too many for {self!r}")
        values = dict(enumerate(arguments))
        position = ctypes.c_size_t()
        for name, value in named.items():
            library.kernel_find_parameter(
                self._handle, encode(name, "a name"), ctypes.byref(position)
            )
            if position.value in values:
                raise ArgumentError(f"'{name}' is given twice")
            values[position.value] = value
        missing = [each.declaration for at, each in enumerate(self._parameters) if at not in values]
        if missing:
            raise ArgumentError(f"the kernel '{self.name}' is missing: {', '.join(missing)}")
        return [values[at] for at in range(len(values))]


class _CheckedKernel(Kernel):
    def __init__(self, checker: int, definition: dict[str, Any]) -> None:
        self._checker = checker
        super().__init__(**definition)

    def _take(self, program: Owned, name: bytes | None) -> int:
        return make(library.checker_get_kernel, self._checker, program, name)


def _run_checked(
    definition: dict[str, Any], arguments: tuple[object, ...], work_items: _WorkItems, checker: int
) -> Owned:
    kernel = _CheckedKernel(checker, definition)
    kernel._launch(arguments, {}, work_items, None)
    kernel.context.wait()
    return kernel._handle
