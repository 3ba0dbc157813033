"""<clave/clave.h> in libclave, for the tests and the benchmark."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Sequence
from ctypes import POINTER, byref, c_double, c_int32, c_int64, c_size_t, c_uint64
from ctypes import c_char_p as text
from ctypes import c_void_p as pointer
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from interface import DTYPES as DTYPES
from interface import SIGNATURES, Functions, Signatures, lengths, make, status
from interface import TYPE_NAMES as TYPE_NAMES

BUILD = Path(os.environ.get("CLAVE_BUILD", Path(__file__).resolve().parents[2] / "build"))


class ClaveError(Exception):
    def __init__(self, status: int) -> None:
        super().__init__(core.last_error().decode())
        self.status = status


def load(name: str, signatures: Signatures) -> Functions:
    """A library of the build. Only the prototypes that the package lacks need be given."""
    return Functions(str(BUILD / f"lib{name}.so"), {**SIGNATURES, **signatures}, ClaveError)


core = load(
    "clave",
    {
        "context_device_name": (text, pointer),
        "context_member": (pointer, pointer, c_size_t, pointer),
        "context_statistics": (None, pointer, pointer),
        "array_type": (c_int32, pointer),
        "array_rank": (c_size_t, pointer),
        "array_shape": (POINTER(c_int64), pointer),
        "array_copy_into": (status, pointer, pointer),
        "array_release": (None, pointer),
        "eval_host": (status, pointer, text, c_size_t, *[pointer] * 4, c_int32, c_int64, pointer),
        "formula_set_array": (status, pointer, text, pointer),
        "formula_set_integer": (status, pointer, text, c_int64),
        "formula_set_float": (status, pointer, text, c_double),
        "formula_set_formula": (status, pointer, text, text),
        "formula_fix_random_numbers": (None, pointer),
        "formula_result_count": (c_size_t, pointer),
        "formula_run": (status, pointer, c_size_t, pointer),
        "formula_run_into": (status, pointer, c_size_t, pointer),
        "formula_explain": (status, pointer, pointer),
    },
)
# Its bare functions, for a test that wants the status itself, or to pass what no prototype would.
library = core.file


def check(result: int) -> None:
    """For the status of a bare function."""
    if result:
        raise ClaveError(result)


class Handle:
    """It is released with this object, which ctypes takes in its place."""

    handle = pointer()

    def __init__(self, address: int | pointer, release: Callable[[pointer], None]) -> None:
        self.handle = address if isinstance(address, pointer) else pointer(address)
        self._release = release

    def __del__(self) -> None:
        if self.handle:
            self._release(self.handle)

    @property
    def _as_parameter_(self) -> pointer:
        return self.handle


def _type_number(data: NDArray[Any], type_name: str | None) -> int:
    return TYPE_NAMES.index(type_name) if type_name else DTYPES.index(data.dtype)


def _make_options(settings: dict[str, str]) -> Handle:
    options = Handle(make(core.options_create), core.options_release)
    for name, value in settings.items():
        core.options_set(options, name.replace("_", "-").encode(), value.encode())
    return options


class Statistics(ctypes.Structure):
    _fields_ = (
        ("plans_made", c_uint64),
        ("programs_built", c_uint64),
        ("programs_from_disk", c_uint64),
        ("launches", c_uint64),
        ("bytes_held", c_uint64),
        ("peak_bytes_held", c_uint64),
        ("build_seconds", c_double),
        ("host_launches", c_uint64),
    )


class Array(Handle):
    def __init__(self, address: int | pointer, memory: object = None) -> None:
        super().__init__(address, core.array_release)
        self.memory = memory  # what it borrows

    @property
    def type_name(self) -> str:
        number: int = core.array_type(self)
        return TYPE_NAMES[number]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(core.array_shape(self)[: core.array_rank(self)])

    def read(self) -> NDArray[Any]:
        data = np.empty(self.shape, DTYPES[core.array_type(self)])
        core.array_read(self, data.ctypes.data, data.nbytes)
        return data

    def write(self, data: NDArray[Any]) -> None:
        data = np.asarray(data, order="C")
        core.array_write(self, data.ctypes.data, data.nbytes)

    def copy(self, context: Context) -> Array:
        return Array(make(core.array_copy, self, context))

    def copy_into(self, destination: Array) -> None:
        core.array_copy_into(self, destination)

    def view(self, shape: Sequence[int], strides: Sequence[int], offset: int = 0) -> Array:
        layout = len(shape), lengths(shape), lengths(strides), offset
        return Array(make(core.array_view, self, *layout), self.memory)


Input = Array | NDArray[Any] | int | float | str


class Formula(Handle):
    def __init__(self, context: Context, source: str, **options: str) -> None:
        address = make(core.formula_create, context, source.encode(), _make_options(options))
        super().__init__(address, core.formula_release)
        self.context = context
        self.inputs: dict[str, Input] = {}

    def set(self, **inputs: Input) -> Formula:
        """NumPy arrays are borrowed, and a string is another formula."""
        for name, value in inputs.items():
            key = name.encode()
            if isinstance(value, np.ndarray):
                value = self.context.borrow(value)
            if isinstance(value, Array):
                core.formula_set_array(self, key, value)
            elif isinstance(value, str):
                core.formula_set_formula(self, key, value.encode())
            elif isinstance(value, int):
                core.formula_set_integer(self, key, value)
            else:
                core.formula_set_float(self, key, value)
            self.inputs[name] = value
        return self

    def run(self) -> list[Array]:
        addresses = (pointer * core.formula_result_count(self))()
        core.formula_run(self, len(addresses), addresses)
        return [Array(address, dict(self.inputs)) for address in addresses]

    def run_into(self, *outputs: Array) -> None:
        handles = (pointer * len(outputs))(*(output.handle for output in outputs))
        core.formula_run_into(self, len(outputs), handles)

    def explain(self) -> str:
        explanation = text()
        core.formula_explain(self, byref(explanation))
        return (explanation.value or b"").decode()


class Context(Handle):
    def __init__(self, device: str | None = None, **options: str) -> None:
        request = device.encode() if device else None
        address = make(core.context_create_with_options, request, _make_options(options))
        super().__init__(address, core.context_release)

    @property
    def device_name(self) -> str:
        name: bytes = core.context_device_name(self)
        return name.decode()

    @property
    def uses_own_maths(self) -> bool:
        return "#define OWN_MATHS 1" in self.compile("1").explain()

    @property
    def statistics(self) -> Statistics:
        statistics = Statistics()
        core.context_statistics(self, byref(statistics))
        return statistics

    @property
    def chunks(self) -> list[int]:
        """How many each device has done."""
        counts: list[int] = []
        count = c_uint64()
        while core.context_member(self, len(counts), byref(count)):
            counts.append(count.value)
        return counts

    @property
    def failure(self) -> str:
        """Of the first device that has failed."""
        return (core.context_device_failure(self, 0) or b"").decode()

    def wait(self) -> None:
        core.context_wait(self)

    def upload(self, data: NDArray[Any], type_name: str | None = None) -> Array:
        data = np.asarray(data, order="C")
        layout = _type_number(data, type_name), data.ndim, lengths(data.shape)
        return Array(make(core.array_create, self, *layout, data.ctypes.data))

    def borrow(self, data: NDArray[Any], type_name: str | None = None) -> Array:
        layout = _type_number(data, type_name), data.ndim, lengths(data.shape)
        address = make(core.array_borrow, self, *layout, lengths(data.strides), data.ctypes.data)
        return Array(address, data)

    def compile(self, source: str, **options: str) -> Formula:
        return Formula(self, source, **options)

    def evaluate(self, source: str, /, **inputs: Input) -> Any:  # noqa: ANN401
        """A NumPy array, or a tuple of them for several results."""
        results = tuple(result.read() for result in self.compile(source).set(**inputs).run())
        return results[0] if len(results) == 1 else results

    def evaluate_host(self, source: str, output: NDArray[Any], /, **inputs: NDArray[Any]) -> None:
        """From contiguous vectors to a contiguous vector."""
        count = len(inputs)
        arrays = inputs.values()
        core.eval_host(
            self,
            source.encode(),
            count,
            (text * count)(*(name.encode() for name in inputs)),
            (c_int32 * count)(*(DTYPES.index(array.dtype) for array in arrays)),
            lengths([array.size for array in arrays]),
            (pointer * count)(*(array.ctypes.data for array in arrays)),
            DTYPES.index(output.dtype),
            output.size,
            output.ctypes.data,
        )
