"""Your own OpenCL C kernels."""

from __future__ import annotations

import ctypes
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from ctypes import c_char_p, c_int, c_int32, c_size_t, c_void_p
from enum import IntEnum
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from ._array import Array, as_shape, handle_in
from ._context import Context, ContextLike, context_for
from ._errors import ArgumentError
from ._host import Pixels, as_numbers, borrow
from ._library import Owned, encode, lengths, library, make
from ._types import TYPE_OF_DTYPE

Path: TypeAlias = str | os.PathLike[str]
Size: TypeAlias = int | Iterable[int]


class _Kind(IntEnum):
    """As clave_parameter_kind."""

    VALUE = 0
    GLOBAL = 1
    CONSTANT = 2
    LOCAL = 3
    IMAGE = 4
    SAMPLER = 5


class _TypeInfo(ctypes.Structure):
    _fields_ = (
        ("element", c_int32),
        *((name, c_size_t) for name in ("width", "bytes", "alignment", "field_count")),
        ("fields", c_void_p),
    )


class _ParameterInfo(ctypes.Structure):
    """The start of clave_parameter_info."""

    _fields_ = (
        *((name, c_char_p) for name in ("name", "type_name", "declaration")),
        ("kind", c_int),
        ("type", _TypeInfo),
        ("is_read_only", c_int32),
    )


class _Loan:
    """Host memory in a launch. A kernel may write whatever is not const."""

    def __init__(self, context: Context, value: object, name: str, is_const: bool) -> None:
        self.name, self.is_const = name, is_const
        pixel_type = value._type if isinstance(value, Pixels) else None
        value = value.array if isinstance(value, Pixels) else value
        self.is_writable = isinstance(value, np.ndarray) and value.flags.writeable
        is_record = (
            isinstance(value, np.ndarray) and value.dtype.names and not value.dtype.hasobject
        )
        self.memory = np.ascontiguousarray(value) if is_record else as_numbers(value, name)
        self.original = value if isinstance(value, np.ndarray) else self.memory
        if not self.is_writable and not is_const:
            self.original, self.memory = self.memory, self.memory.copy()
        lent = self.memory.reshape(-1).view(np.uint8) if is_record else self.memory
        self.handle = borrow(context, lent, pixel_type)

    def settle(self) -> None:
        """After the launch, for memory that stood in for the caller's."""
        if self.is_const or np.may_share_memory(self.memory, self.original):
            return
        if self.is_writable:
            self.original[...] = self.memory
        elif self.memory.tobytes() != self.original.tobytes():
            raise ArgumentError(
                f"the kernel wrote '{self.name}', which is not a writable NumPy array or an Array"
            )


class Kernel:
    """Builds OpenCL C, and takes the kernel of this name from it, or the only one.

    `source` is the text, or a pathlib.Path. `defines` are as -D, `substitutions` replace each
    [KEY], `include` are folders as -I, and `flags` go to the compiler. It pickles.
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
    ) -> None:
        self.context = context_for(context)
        defines, substitutions = dict(defines or {}), dict(substitutions or {})
        folders = [include] if isinstance(include, str | os.PathLike) else list(include)
        settings: dict[str, Any] = {"defines": defines, "substitutions": substitutions}
        self._again = partial(
            Kernel, source, name, context=context, include=folders, flags=flags, **settings
        )
        is_file = isinstance(source, os.PathLike)
        text = encode(os.fspath(source) if is_file else source, "the source")  # type: ignore[arg-type]
        create = library.program_load if is_file else library.program_create
        program = Owned(make(create, self.context._handle, text), library.program_release)
        for apply, pairs in (
            (library.program_define, defines),
            (library.program_substitute, substitutions),
        ):
            for key, value in pairs.items():
                spelling = str(int(value) if isinstance(value, bool) else value)
                apply(program, encode(key, "a key"), encode(spelling, key))
        for folder in folders:
            library.program_add_include_folder(program, encode(os.fspath(folder), "a folder"))
        library.program_add_flags(program, encode(flags, "the flags"))
        wanted = None if name is None else encode(name, "the kernel's name")
        self._handle = Owned(
            make(library.program_get_kernel, program, wanted), library.kernel_release
        )
        self._lock = threading.Lock()
        self._infos: list[_ParameterInfo] = []
        while address := library.kernel_parameter_at(self._handle, len(self._infos)):
            self._infos.append(_ParameterInfo.from_address(address))
        self.name: str = library.kernel_name(self._handle).decode()
        self.parameters: tuple[str, ...] = tuple(info.name.decode() for info in self._infos)

    def __reduce__(self) -> tuple[Callable[[], Kernel], tuple[()]]:
        return self._again, ()

    def __repr__(self) -> str:
        declarations = b", ".join(info.declaration for info in self._infos).decode()
        return f"<clave.Kernel {self.name}({declarations})>"

    def __call__(
        self,
        /,
        *arguments: object,
        global_size: Size = (),
        local_size: Size = (),
        round_up: bool = False,
        **named: object,
    ) -> None:
        """Launches it. NumPy arrays are written in place, and are done when this returns.

        The range follows the first array unless `global_size` gives it. With `round_up` it is
        rounded up to a multiple of `local_size`, and the kernel must check its bounds.
        """
        self._launch(
            arguments, named, (global_size, local_size, round_up), library.kernel_launch, None
        )

    def time(
        self,
        /,
        *arguments: object,
        global_size: Size = (),
        local_size: Size = (),
        round_up: bool = False,
        **named: object,
    ) -> float:
        """As a call, but waits, and gives the seconds that the kernel took on the device."""
        seconds = ctypes.c_double()
        sizes = global_size, local_size, round_up
        self._launch(arguments, named, sizes, library.kernel_time, ctypes.byref(seconds))
        return seconds.value

    def _launch(
        self,
        arguments: tuple[object, ...],
        named: dict[str, object],
        sizes: tuple[Size, Size, bool],
        launch: Callable[[Owned, object], None],
        answer: object,
    ) -> None:
        library.check_process()
        values = self._bind(arguments, named)
        whole, group = as_shape(sizes[0]), as_shape(sizes[1])
        with self._lock:
            found = [
                self._set(info, value) for info, value in zip(self._infos, values, strict=True)
            ]
            loans = [loan for loan in found if loan]
            library.kernel_set_range(self._handle, len(whole), lengths(whole))
            library.kernel_set_group(self._handle, len(group), lengths(group))
            library.kernel_set_round_up(self._handle, sizes[2])
            try:
                launch(self._handle, answer)
            finally:
                for loan in loans:
                    library.array_wait(loan.handle)
        for loan in loans:
            loan.settle()

    def _bind(self, arguments: tuple[object, ...], named: dict[str, object]) -> list[object]:
        """Every launch takes all its arguments, since borrowed memory may be gone by the next."""
        if len(arguments) > len(self.parameters):
            raise ArgumentError(f"{len(arguments)} arguments are too many for {self!r}")
        values = dict(enumerate(arguments))
        position = c_size_t()
        for name, value in named.items():
            library.kernel_find_parameter(
                self._handle, encode(name, "a name"), ctypes.byref(position)
            )
            if position.value in values:
                raise ArgumentError(f"'{name}' is given twice")
            values[position.value] = value
        missing = [
            info.declaration.decode() for at, info in enumerate(self._infos) if at not in values
        ]
        if missing:
            raise ArgumentError(f"the kernel '{self.name}' is missing: {', '.join(missing)}")
        return [values[at] for at in range(len(values))]

    def _set(self, info: _ParameterInfo, value: Any) -> _Loan | None:
        name = info.name.decode()
        if info.kind == _Kind.VALUE:
            self._set_value(info, value)
        elif info.kind == _Kind.SAMPLER:
            library.kernel_set_sampler(self._handle, info.name, encode(value, f"'{name}'"))
        elif info.kind == _Kind.LOCAL:
            if not isinstance(value, int | np.integer) or value < 0:
                raise ArgumentError(f"'{name}' is local memory, so it takes a number of bytes")
            library.kernel_set_local(self._handle, info.name, int(value))
        elif isinstance(value, Array):
            library.kernel_set_array(self._handle, info.name, handle_in(self.context, value, name))
        else:
            loan = _Loan(self.context, value, name, bool(info.is_read_only))
            library.kernel_set_array(self._handle, info.name, loan.handle)
            return loan
        return None

    def _set_value(self, info: _ParameterInfo, value: Any) -> None:
        if info.type.element < 0:
            if not isinstance(value, bytes | np.void | np.ndarray | ctypes.Structure):
                raise ArgumentError(
                    f"'{info.name.decode()}' is a struct, so it takes a NumPy record or bytes"
                )
            content = value.tobytes() if isinstance(value, np.void | np.ndarray) else bytes(value)
            library.kernel_set_bytes(self._handle, info.name, content, len(content))
            return
        numbers = np.ascontiguousarray(as_numbers(value, info.name.decode()))
        layout = TYPE_OF_DTYPE[numbers.dtype], numbers.size, numbers.ctypes.data
        library.kernel_set_vector(self._handle, info.name, *layout)
