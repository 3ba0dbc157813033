"""A thin ctypes layer over <clave/kernel.h>, for the tests."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from ctypes import POINTER, byref, c_char_p, c_double, c_int32, c_int64, c_size_t, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from binding import DTYPES, Array, Context, check, library


class TypeInfo(ctypes.Structure):
    pass


class FieldInfo(ctypes.Structure):
    pass


TypeInfo._fields_ = (
    ("element", c_int32),
    ("width", c_size_t),
    ("bytes", c_size_t),
    ("alignment", c_size_t),
    ("field_count", c_size_t),
    ("fields", POINTER(FieldInfo)),
)
FieldInfo._fields_ = (("name", c_char_p), ("offset", c_size_t), ("type", TypeInfo))


class ParameterInfo(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type_name", c_char_p),
        ("declaration", c_char_p),
        ("kind", c_int32),
        ("type", TypeInfo),
        ("is_read_only", c_int32),
        ("is_write_only", c_int32),
        ("image_axes", c_size_t),
    )


class LaunchInfo(ctypes.Structure):
    _fields_ = (
        ("dimensions", c_size_t),
        ("asked", c_int64 * 3),
        ("range", c_int64 * 3),
        ("group", c_int64 * 3),
        ("launches", c_size_t),
        ("offset", c_int64 * 3),
    )


library.clave_kernel_parameter_at.restype = POINTER(ParameterInfo)
library.clave_kernel_parameter_count.restype = c_size_t
library.clave_program_kernel_count.restype = c_size_t
library.clave_program_kernel_name.restype = c_char_p


def _sizes(sizes: Sequence[int]) -> tuple[c_size_t, ctypes.Array[c_int64]]:
    return c_size_t(len(sizes)), (c_int64 * len(sizes))(*sizes)


def blank(context: Context, dtype: Any, *shape: int) -> Array:  # noqa: ANN401
    """An array made with no data."""
    handle, number = c_void_p(), DTYPES.index(np.dtype(dtype))
    check(library.clave_array_create(context.handle, number, *_sizes(shape), None, byref(handle)))
    return Array(handle)


@dataclass(frozen=True)
class Input:
    array: Array


@dataclass(frozen=True)
class Output:
    array: Array


@dataclass(frozen=True)
class Local:
    bytes: int


@dataclass(frozen=True)
class Vector:
    values: NDArray[Any]


# A NumPy array is borrowed, bytes are a struct, and a string is a sampler.
Argument = Array | Input | Output | NDArray[Any] | Local | Vector | int | float | bytes | str


class Handle:
    def __init__(self, kind: str) -> None:
        self.handle = c_void_p()
        self._kind = kind
        self._release = getattr(library, f"clave_{kind}_release")

    def __del__(self) -> None:
        self._release(self.handle)

    def _call(self, name: str, *arguments: object) -> None:
        encoded = [each.encode() if isinstance(each, str) else each for each in arguments]
        check(getattr(library, f"clave_{self._kind}_{name}")(self.handle, *encoded))


class Event(Handle):
    def wait(self) -> None:
        self._call("wait")

    @property
    def is_done(self) -> bool:
        return bool(library.clave_event_is_done(self.handle))


class Kernel(Handle):
    def __init__(self, program: Program, name: str | None) -> None:
        super().__init__("kernel")
        self.context = program.context
        self.arguments: dict[str, Argument] = {}  # keeps borrowed memory alive
        program._call("get_kernel", name, byref(self.handle))

    @property
    def parameters(self) -> dict[str, ParameterInfo]:
        count = library.clave_kernel_parameter_count(self.handle)
        infos = [
            library.clave_kernel_parameter_at(self.handle, c_size_t(i)).contents
            for i in range(count)
        ]
        return {info.name.decode(): info for info in infos}

    def _set(self, name: str, value: Argument) -> None:
        if isinstance(value, np.ndarray):
            value = self.context.borrow(value)
        if isinstance(value, Array):
            self._call("set_array", name, value.handle)
        elif isinstance(value, Input | Output):
            self._call(f"set_{type(value).__name__.lower()}", name, value.array.handle)
        elif isinstance(value, Local):
            self._call("set_local", name, c_size_t(value.bytes))
        elif isinstance(value, Vector):
            values, number = value.values, DTYPES.index(value.values.dtype)
            self._call("set_vector", name, number, c_size_t(values.size), values.tobytes())
        elif isinstance(value, bytes):
            self._call("set_bytes", name, value, c_size_t(len(value)))
        elif isinstance(value, str):
            self._call("set_sampler", name, value)
        elif isinstance(value, int):
            self._call("set_integer", name, c_int64(value))
        else:
            self._call("set_float", name, c_double(value))
        self.arguments[name] = value

    def set(self, *by_position: Argument, **by_name: Argument) -> Kernel:
        for name, value in ({str(i): each for i, each in enumerate(by_position)} | by_name).items():
            self._set(name, value)
        return self

    def over(
        self,
        *sizes: int,
        group: Sequence[int] = (),
        offset: Sequence[int] = (),
        round_up: bool = False,
    ) -> Kernel:
        self._call("set_range", *_sizes(sizes))
        self._call("set_group", *_sizes(group))
        self._call("set_offset", *_sizes(offset))
        self._call("set_round_up", int(round_up))
        return self

    def describe(self) -> LaunchInfo:
        info = LaunchInfo()
        self._call("describe_launch", byref(info))
        return info

    def launch(self) -> None:
        self._call("launch", None)

    def launch_with_event(self) -> Event:
        event = Event("event")
        self._call("launch", byref(event.handle))
        return event

    def run(self) -> None:
        self._call("run")

    def time(self) -> float:
        seconds = c_double()
        self._call("time", byref(seconds))
        return seconds.value


class Program(Handle):
    def __init__(self, context: Context, source: str | Path) -> None:
        super().__init__("program")
        self.context = context
        make = (
            library.clave_program_load if isinstance(source, Path) else library.clave_program_create
        )
        check(make(context.handle, str(source).encode(), byref(self.handle)))

    def define(self, name: str, text: str | None = None) -> Program:
        self._call("define", name, text)
        return self

    def substitute(self, key: str, text: str) -> Program:
        self._call("substitute", key, text)
        return self

    def include(self, folder: Path) -> Program:
        self._call("add_include_folder", str(folder))
        return self

    def flags(self, flags: str) -> Program:
        self._call("add_flags", flags)
        return self

    @property
    def names(self) -> list[str]:
        self._call("build")
        count = library.clave_program_kernel_count(self.handle)
        return [
            library.clave_program_kernel_name(self.handle, c_size_t(i)).decode()
            for i in range(count)
        ]

    def kernel(self, name: str | None = None) -> Kernel:
        return Kernel(self, name)
