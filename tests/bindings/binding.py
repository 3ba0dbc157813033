"""A thin ctypes layer over <clave/clave.h>, for the tests and the benchmark."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Sequence
from ctypes import (
    POINTER,
    byref,
    c_char_p,
    c_double,
    c_int32,
    c_int64,
    c_size_t,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

BUILD = Path(os.environ.get("CLAVE_BUILD", Path(__file__).resolve().parents[2] / "build"))
library = ctypes.CDLL(str(BUILD / "libclave.so"))

# In the order of clave_type. NumPy has no unorm, so those are seen as their bits.
TYPE_NAMES = "bool i8 i16 i32 i64 u8 u16 u32 u64 f16 f32 f64 unorm8 unorm16".split()  # noqa: SIM905
DTYPES = [np.dtype(code) for code in "?bhiqBHIQefdBH"]

for _name, _result in {
    "last_error": c_char_p,
    "context_device_name": c_char_p,
    "context_device_failure": c_char_p,
    "context_member": c_void_p,
    "formula_result_name": c_char_p,
    "formula_result_count": c_size_t,
    "array_rank": c_size_t,
    "array_shape": POINTER(c_int64),
}.items():
    getattr(library, f"clave_{_name}").restype = _result


class ClaveError(Exception):
    def __init__(self, status: int) -> None:
        super().__init__(library.clave_last_error().decode())
        self.status = status


def check(status: int) -> None:
    if status:
        raise ClaveError(status)


def _lengths(values: Sequence[int]) -> ctypes.Array[c_int64]:
    return (c_int64 * len(values))(*values)


def _type_number(data: NDArray[Any], type_name: str | None) -> int:
    return TYPE_NAMES.index(type_name) if type_name else DTYPES.index(data.dtype)


def _make_options(settings: dict[str, str]) -> c_void_p:
    handle = c_void_p()
    check(library.clave_options_create(byref(handle)))
    for name, value in settings.items():
        status = library.clave_options_set(handle, name.replace("_", "-").encode(), value.encode())
        if status:
            library.clave_options_release(handle)
        check(status)
    return handle


class Statistics(ctypes.Structure):
    _fields_ = (
        ("plans_made", c_uint64),
        ("programs_built", c_uint64),
        ("programs_from_disk", c_uint64),
        ("launches", c_uint64),
        ("bytes_held", c_uint64),
        ("peak_bytes_held", c_uint64),
        ("build_seconds", c_double),
    )


class Array:
    def __init__(self, handle: c_void_p, memory: object = None) -> None:
        self.handle = handle
        self.memory = memory  # what it borrows
        self._release = library.clave_array_release

    def __del__(self) -> None:
        self._release(self.handle)

    @property
    def type_name(self) -> str:
        number: int = library.clave_array_type(self.handle)
        return TYPE_NAMES[number]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(
            library.clave_array_shape(self.handle)[: library.clave_array_rank(self.handle)]
        )

    def read(self) -> NDArray[Any]:
        data = np.empty(self.shape, DTYPES[TYPE_NAMES.index(self.type_name)])
        check(
            library.clave_array_read(self.handle, c_void_p(data.ctypes.data), c_size_t(data.nbytes))
        )
        return data

    def write(self, data: NDArray[Any]) -> None:
        data = np.asarray(data, order="C")
        check(
            library.clave_array_write(
                self.handle, c_void_p(data.ctypes.data), c_size_t(data.nbytes)
            )
        )

    def copy(self, context: Context) -> Array:
        handle = c_void_p()
        check(library.clave_array_copy(self.handle, context.handle, byref(handle)))
        return Array(handle)

    def copy_into(self, destination: Array) -> None:
        check(library.clave_array_copy_into(self.handle, destination.handle))

    def view(self, shape: Sequence[int], strides: Sequence[int], offset: int = 0) -> Array:
        handle = c_void_p()
        check(
            library.clave_array_view(
                self.handle,
                c_size_t(len(shape)),
                _lengths(shape),
                _lengths(strides),
                c_int64(offset),
                byref(handle),
            )
        )
        return Array(handle, self.memory)


Input = Array | NDArray[Any] | int | float | str


class Formula:
    def __init__(self, context: Context, text: str, **options: str) -> None:
        self.context = context
        self.handle = c_void_p()
        self.inputs: dict[str, Input] = {}
        self._release = library.clave_formula_release
        settings = _make_options(options)
        status = library.clave_formula_create(
            context.handle, text.encode(), settings, byref(self.handle)
        )
        library.clave_options_release(settings)
        check(status)

    def __del__(self) -> None:
        self._release(self.handle)

    def set(self, **inputs: Input) -> Formula:
        """NumPy arrays are borrowed, and a string is another formula."""
        for name, value in inputs.items():
            key = name.encode()
            if isinstance(value, np.ndarray):
                value = self.context.borrow(value)
            if isinstance(value, Array):
                check(library.clave_formula_set_array(self.handle, key, value.handle))
            elif isinstance(value, str):
                check(library.clave_formula_set_formula(self.handle, key, value.encode()))
            elif isinstance(value, int):
                check(library.clave_formula_set_integer(self.handle, key, c_int64(value)))
            else:
                check(library.clave_formula_set_float(self.handle, key, c_double(value)))
            self.inputs[name] = value
        return self

    def run(self) -> list[Array]:
        count = library.clave_formula_result_count(self.handle)
        handles = (c_void_p * count)()
        check(library.clave_formula_run(self.handle, c_size_t(count), handles))
        return [Array(c_void_p(handle), dict(self.inputs)) for handle in handles]

    def run_into(self, *outputs: Array) -> None:
        handles = (c_void_p * len(outputs))(*(output.handle for output in outputs))
        check(library.clave_formula_run_into(self.handle, c_size_t(len(outputs)), handles))

    def explain(self) -> str:
        text = c_char_p()
        check(library.clave_formula_explain(self.handle, byref(text)))
        return (text.value or b"").decode()


class Context:
    def __init__(self, device: str | None = None, **options: str) -> None:
        self.handle = c_void_p()
        self._release = library.clave_context_release
        settings = _make_options(options)
        status = library.clave_context_create_with_options(
            device.encode() if device else None, settings, byref(self.handle)
        )
        library.clave_options_release(settings)
        check(status)

    def __del__(self) -> None:
        self._release(self.handle)

    @property
    def device_name(self) -> str:
        name: bytes = library.clave_context_device_name(self.handle)
        return name.decode()

    @property
    def uses_own_maths(self) -> bool:
        return "#define OWN_MATHS 1" in self.compile("1").explain()

    @property
    def statistics(self) -> Statistics:
        statistics = Statistics()
        library.clave_context_statistics(self.handle, byref(statistics))
        return statistics

    @property
    def chunks(self) -> list[int]:
        """How many each device has done."""
        counts: list[int] = []
        count = c_uint64()
        while library.clave_context_member(self.handle, c_size_t(len(counts)), byref(count)):
            counts.append(count.value)
        return counts

    @property
    def failure(self) -> str:
        """Of the first device that has failed."""
        return (library.clave_context_device_failure(self.handle, c_size_t(0)) or b"").decode()

    def wait(self) -> None:
        check(library.clave_context_wait(self.handle))

    def upload(self, data: NDArray[Any], type_name: str | None = None) -> Array:
        data = np.asarray(data, order="C")
        handle = c_void_p()
        check(
            library.clave_array_create(
                self.handle,
                _type_number(data, type_name),
                c_size_t(data.ndim),
                _lengths(data.shape),
                c_void_p(data.ctypes.data),
                byref(handle),
            )
        )
        return Array(handle)

    def borrow(self, data: NDArray[Any], type_name: str | None = None) -> Array:
        handle = c_void_p()
        check(
            library.clave_array_borrow(
                self.handle,
                _type_number(data, type_name),
                c_size_t(data.ndim),
                _lengths(data.shape),
                _lengths(data.strides),
                c_void_p(data.ctypes.data),
                byref(handle),
            )
        )
        return Array(handle, data)

    def compile(self, text: str, **options: str) -> Formula:
        return Formula(self, text, **options)

    def evaluate(self, text: str, /, **inputs: Input) -> Any:  # noqa: ANN401
        """A NumPy array, or a tuple of them for several results."""
        results = tuple(result.read() for result in self.compile(text).set(**inputs).run())
        return results[0] if len(results) == 1 else results

    def evaluate_host(self, text: str, output: NDArray[Any], /, **inputs: NDArray[Any]) -> None:
        """From contiguous vectors to a contiguous vector."""
        count = len(inputs)
        arrays = inputs.values()
        check(
            library.clave_eval_host(
                self.handle,
                text.encode(),
                c_size_t(count),
                (c_char_p * count)(*(name.encode() for name in inputs)),
                (c_int32 * count)(*(DTYPES.index(array.dtype) for array in arrays)),
                _lengths([array.size for array in arrays]),
                (c_void_p * count)(*(array.ctypes.data for array in arrays)),
                DTYPES.index(output.dtype),
                c_int64(output.size),
                c_void_p(output.ctypes.data),
            )
        )
