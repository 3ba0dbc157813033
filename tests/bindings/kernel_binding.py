"""<clave/kernel.h>, for the tests."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from ctypes import byref, c_double, c_int32, c_int64, c_size_t
from ctypes import c_char_p as text
from ctypes import c_void_p as pointer
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from binding import Array, Context, Handle, load
from interface import DTYPES, ParameterInfo, lengths, make, status

core = load(
    "clave",
    {
        "program_build": (status, pointer),
        "program_kernel_count": (c_size_t, pointer),
        "program_kernel_name": (text, pointer, c_size_t),
        "kernel_parameter_count": (c_size_t, pointer),
        "kernel_set_input": (status, pointer, text, pointer),
        "kernel_set_output": (status, pointer, text, pointer),
        "kernel_set_integer": (status, pointer, text, c_int64),
        "kernel_set_float": (status, pointer, text, c_double),
        "kernel_describe_launch": (status, pointer, pointer),
        "kernel_run": (status, pointer),
        "event_wait": (status, pointer),
        "event_is_done": (c_int32, pointer),
        "event_release": (None, pointer),
    },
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


def blank(context: Context, dtype: Any, *shape: int) -> Array:  # noqa: ANN401
    """An array made with no data."""
    number = DTYPES.index(np.dtype(dtype))
    return Array(make(core.array_create, context, number, len(shape), lengths(shape), None))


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


def _encoded(value: str | None) -> bytes | None:
    return None if value is None else value.encode()


class Event(Handle):
    def wait(self) -> None:
        core.event_wait(self)

    @property
    def is_done(self) -> bool:
        return bool(core.event_is_done(self))


class Kernel(Handle):
    def __init__(self, program: Program, name: str | None) -> None:
        address = make(core.program_get_kernel, program, _encoded(name))
        super().__init__(address, core.kernel_release)
        self.context = program.context
        self.arguments: dict[str, Argument] = {}  # keeps borrowed memory alive

    @property
    def parameters(self) -> dict[str, ParameterInfo]:
        positions = range(core.kernel_parameter_count(self))
        infos = [ParameterInfo.from_address(core.kernel_parameter_at(self, i)) for i in positions]
        return {info.name.decode(): info for info in infos}

    def _set(self, name: str, value: Argument) -> None:
        key = name.encode()
        if isinstance(value, np.ndarray):
            value = self.context.borrow(value)
        if isinstance(value, Array):
            core.kernel_set_array(self, key, value)
        elif isinstance(value, Input):
            core.kernel_set_input(self, key, value.array)
        elif isinstance(value, Output):
            core.kernel_set_output(self, key, value.array)
        elif isinstance(value, Local):
            core.kernel_set_local(self, key, value.bytes)
        elif isinstance(value, Vector):
            values, number = value.values, DTYPES.index(value.values.dtype)
            core.kernel_set_vector(self, key, number, values.size, values.tobytes())
        elif isinstance(value, bytes):
            core.kernel_set_bytes(self, key, value, len(value))
        elif isinstance(value, str):
            core.kernel_set_sampler(self, key, value.encode())
        elif isinstance(value, int):
            core.kernel_set_integer(self, key, value)
        else:
            core.kernel_set_float(self, key, value)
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
        core.kernel_set_range(self, len(sizes), lengths(sizes))
        core.kernel_set_group(self, len(group), lengths(group))
        core.kernel_set_offset(self, len(offset), lengths(offset))
        core.kernel_set_round_up(self, round_up)
        return self

    def describe(self) -> LaunchInfo:
        info = LaunchInfo()
        core.kernel_describe_launch(self, byref(info))
        return info

    def launch(self) -> None:
        core.kernel_launch(self, None)

    def launch_with_event(self) -> Event:
        return Event(make(core.kernel_launch, self), core.event_release)

    def run(self) -> None:
        core.kernel_run(self)

    def time(self) -> float:
        seconds = c_double()
        core.kernel_time(self, byref(seconds))
        return seconds.value


class Program(Handle):
    def __init__(self, context: Context, source: str | Path) -> None:
        create = core.program_load if isinstance(source, Path) else core.program_create
        super().__init__(make(create, context, str(source).encode()), core.program_release)
        self.context = context

    def define(self, name: str, value: str | None = None) -> Program:
        core.program_define(self, _encoded(name), _encoded(value))
        return self

    def substitute(self, key: str, value: str) -> Program:
        core.program_substitute(self, _encoded(key), _encoded(value))
        return self

    def include(self, folder: Path) -> Program:
        core.program_add_include_folder(self, str(folder).encode())
        return self

    def flags(self, flags: str) -> Program:
        core.program_add_flags(self, _encoded(flags))
        return self

    @property
    def names(self) -> list[str]:
        core.program_build(self)
        indices = range(core.program_kernel_count(self))
        return [core.program_kernel_name(self, index).decode() for index in indices]

    def kernel(self, name: str | None = None) -> Kernel:
        return Kernel(self, name)
