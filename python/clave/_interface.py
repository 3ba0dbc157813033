"""The C interface as ctypes sees it: its types, structs and prototypes, and how to call them.

tests/bindings loads this file by itself, to call the shared libraries. So it imports nothing from
the package.
"""

import ctypes
from collections.abc import Callable, Mapping, Sequence
from ctypes import POINTER, c_double, c_float, c_int, c_int32, c_int64, c_size_t, c_uint32, c_uint64
from ctypes import c_char_p as text
from ctypes import c_void_p as pointer
from typing import Any

import numpy as np

# Both in the order of clave_type. NumPy has no unorm, so those are seen as their bits.
TYPE_NAMES = (
    *("bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"),
    *("f16", "f32", "f64", "unorm8", "unorm16", "c64", "c128"),
)
DTYPES: tuple[np.dtype[Any], ...] = tuple(
    map(
        np.dtype,
        (
            "?",
            "i1",
            "i2",
            "i4",
            "i8",
            "u1",
            "u2",
            "u4",
            "u8",
            "f2",
            "f4",
            "f8",
            "u1",
            "u2",
            "c8",
            "c16",
        ),
    )
)


class DeviceInfo(ctypes.Structure):
    """The start of clave_device_info. A platform's first member is its name."""

    _fields_ = (
        ("platform", POINTER(text)),
        *((name, text) for name in ("name", "vendor", "version", "driver_version")),
        ("kind", text),
        ("problem", text),
        ("memory_bytes", c_uint64),
        ("largest_buffer_bytes", c_uint64),
        ("local_memory_bytes", c_uint64),
        ("largest_group", c_uint64),
        ("compute_units", c_uint32),
        ("clock_mhz", c_uint32),
        ("has_double", c_int32),
    )


class TypeInfo(ctypes.Structure):
    """As clave_type_info."""


class FieldInfo(ctypes.Structure):
    """As clave_field_info."""


TypeInfo._fields_ = (
    ("element", c_int32),
    *((name, c_size_t) for name in ("width", "bytes", "alignment", "field_count")),
    ("fields", POINTER(FieldInfo)),
)
FieldInfo._fields_ = (("name", text), ("offset", c_size_t), ("type", TypeInfo))


class ParameterInfo(ctypes.Structure):
    """As clave_parameter_info."""

    _fields_ = (
        *((name, text) for name in ("name", "type_name", "declaration")),
        ("kind", c_int),
        ("type", TypeInfo),
        ("is_read_only", c_int32),
        ("is_write_only", c_int32),
        ("image_axes", c_size_t),
    )


class StringChunk(ctypes.Structure):
    """As clave_strings."""

    _fields_ = (
        ("length", c_int64),
        ("offset", c_int64),
        ("validity", pointer),
        ("places", pointer),
        ("place_bytes", c_size_t),
        ("data", POINTER(pointer)),
    )


class Verdict(ctypes.Structure):
    """As clave_verdict."""

    _fields_ = tuple((name, text) for name in ("obstacle", "findings", "summary"))


class status(c_int32):
    """A result that becomes an exception unless it is CLAVE_OK."""


# The result, and then the parameters.
Signatures = Mapping[str, tuple[Any, ...]]

SIGNATURES: Signatures = {
    "last_error": (text,),
    "options_create": (status, pointer),
    "options_set": (status, pointer, text, text),
    "options_release": (None, pointer),
    "device_count": (status, pointer),
    "device_at": (pointer, c_size_t),
    "context_create_with_options": (status, text, pointer, pointer),
    "context_device": (pointer, pointer),
    "context_device_failure": (text, pointer, c_size_t),
    "context_free_idle_memory": (None, pointer),
    "context_is_busy": (c_int32, pointer),
    "context_wait": (status, pointer),
    "context_release": (None, pointer),
    "array_create": (status, pointer, c_int32, c_size_t, pointer, pointer, pointer),
    "array_create_text": (status, pointer, c_size_t, pointer, c_int64, pointer, text, pointer),
    "array_create_numerals": (status, pointer, c_size_t, pointer, c_int64, pointer, pointer),
    "array_encode_strings": (status, pointer, c_size_t, pointer, text, pointer),
    "array_set_time": (status, pointer, text),
    "array_has_numerals": (c_int32, pointer),
    "array_borrow": (status, pointer, c_int32, c_size_t, pointer, pointer, pointer, pointer),
    "array_view": (status, pointer, c_size_t, pointer, pointer, c_int64, pointer),
    "array_words": (POINTER(text), pointer, pointer),
    "array_read": (status, pointer, pointer, c_size_t),
    "array_write": (status, pointer, pointer, c_size_t),
    "array_copy": (status, pointer, pointer, pointer),
    "array_wait": (status, pointer),
    "eval": (status, pointer, text, c_size_t, pointer, pointer, pointer),
    "eval_into": (status, pointer, text, c_size_t, pointer, pointer, pointer),
    "formula_create": (status, pointer, text, pointer, pointer),
    "formula_input_name": (text, pointer, c_size_t),
    "formula_result_name": (text, pointer, c_size_t),
    "formula_uses": (c_int32, pointer, text),
    "formula_release": (None, pointer),
    "program_create": (status, pointer, text, pointer),
    "program_load": (status, pointer, text, pointer),
    "program_define": (status, pointer, text, text),
    "program_substitute": (status, pointer, text, text),
    "program_add_include_folder": (status, pointer, text),
    "program_add_flags": (status, pointer, text),
    "program_get_kernel": (status, pointer, text, pointer),
    "program_release": (None, pointer),
    "kernel_name": (text, pointer),
    "kernel_parameter_at": (pointer, pointer, c_size_t),
    "kernel_find_parameter": (status, pointer, text, pointer),
    "kernel_set_array": (status, pointer, text, pointer),
    "kernel_set_null": (status, pointer, text),
    "kernel_set_vector": (status, pointer, text, c_int32, c_size_t, pointer),
    "kernel_set_bytes": (status, pointer, text, text, c_size_t),
    "kernel_set_local": (status, pointer, text, c_size_t),
    "kernel_set_sampler": (status, pointer, text, text),
    "kernel_set_range": (status, pointer, c_size_t, pointer),
    "kernel_set_group": (status, pointer, c_size_t, pointer),
    "kernel_set_offset": (status, pointer, c_size_t, pointer),
    "kernel_set_guards": (status, pointer, c_int32),
    "kernel_set_round_up": (status, pointer, c_int32),
    "kernel_launch": (status, pointer, pointer),
    "kernel_time": (status, pointer, pointer),
    "kernel_release": (None, pointer),
    "checker_choose_driver": (status, pointer),
    "checker_create": (status, pointer, c_int32, pointer),
    "checker_get_kernel": (status, pointer, pointer, text, pointer),
    "checker_judge": (status, pointer, pointer, pointer),
    "batch_create": (status, pointer, pointer),
    "batch_clear": (status, pointer),
    "batch_set_color": (status, pointer, text),
    "batch_set_rgba": (status, pointer, *[c_float] * 4),
    "batch_set_opacity": (status, pointer, c_float),
    "batch_set_stroke": (status, pointer, c_float),
    "batch_set_linear_gradient": (status, pointer, *[c_float] * 4, c_size_t, pointer, pointer),
    "batch_set_radial_gradient": (status, pointer, *[c_float] * 3, c_size_t, pointer, pointer),
    "batch_set_picture": (status, pointer, pointer),
    "batch_set_ends": (status, pointer, text, text),
    "batch_set_dash": (status, pointer, c_size_t, pointer, c_float),
    "batch_set_rule": (status, pointer, text),
    "batch_set_transform": (status, pointer, pointer),
    "batch_set_clip": (status, pointer, text),
    "batch_set_blending": (status, pointer, text, text),
    "batch_set_font": (status, pointer, text),
    "batch_set_align": (status, pointer, text),
    "batch_rect": (status, pointer, *[c_float] * 4),
    "batch_line": (status, pointer, *[c_float] * 4),
    "batch_circle": (status, pointer, *[c_float] * 3),
    "batch_ellipse": (status, pointer, *[c_float] * 4),
    "batch_rounded_rect": (status, pointer, *[c_float] * 5),
    "batch_arc": (status, pointer, *[c_float] * 5),
    "batch_pie": (status, pointer, *[c_float] * 5),
    "batch_path": (status, pointer, text),
    "batch_sprites": (status, pointer, pointer, c_size_t, pointer),
    "batch_polyline": (status, pointer, c_size_t, pointer, pointer),
    "batch_polygon": (status, pointer, c_size_t, pointer, pointer),
    "batch_text": (status, pointer, c_float, c_float, text, c_float),
    "batch_draw_into": (status, pointer, pointer, pointer),
    "batch_release": (None, pointer),
    "image_read": (status, pointer, text, pointer),
    "image_write": (status, pointer, text, c_int32),
    "window_open": (status, text, c_int64, c_int64, pointer),
    "window_open_offscreen": (status, text, c_int64, c_int64, pointer),
    "window_set_title": (status, pointer, text),
    "window_present": (status, pointer, pointer),
    "window_poll": (c_int32, pointer, c_double),
    "window_size": (None, pointer, pointer, pointer),
    "window_next_key": (text, pointer),
    "window_key_is_down": (c_int32, pointer, text),
    "window_set_key": (status, pointer, text, c_int32),
    "window_mouse": (c_int32, pointer, pointer, pointer),
    "window_read": (status, pointer, pointer, pointer),
    "window_close": (None, pointer),
    "lz4_bound": (c_uint64, c_uint64),
    "lz4_compress": (status, pointer, pointer),
    "lz4_compress_to_host": (status, pointer, pointer, c_size_t, pointer),
    "lz4_decompress": (status, pointer, c_int32, pointer),
    "lz4_decompress_from_host": (status, pointer, pointer, c_size_t, c_int32, pointer),
}


class Functions:
    """A library's functions as attributes, named without `clave_` and bound on first use.

    ctypes lets go of the interpreter lock for each call.
    """

    def __init__(
        self, path: str, signatures: Signatures, error_for: Callable[[int], Exception]
    ) -> None:
        self.file = ctypes.CDLL(path)
        self._signatures = signatures
        self._error_for = error_for

    def __getattr__(self, name: str) -> Any:
        if name not in self._signatures:
            raise AttributeError(name)
        function = self.file[f"clave_{name}"]
        function.restype, *parameters = self._signatures[name]
        function.argtypes = parameters
        if function.restype is status:
            function.errcheck = self._raise_on_failure  # type: ignore[assignment]
        setattr(self, name, function)
        return function

    def _raise_on_failure(self, result: status, *_: object) -> None:
        if result.value:
            raise self._error_for(result.value)


def make(function: Callable[..., None], *arguments: object) -> int:
    """Calls a function whose last parameter takes a new handle, and gives that."""
    handle = pointer()
    function(*arguments, ctypes.byref(handle))
    return handle.value or 0


def lengths(values: Sequence[int]) -> ctypes.Array[c_int64]:
    return (c_int64 * len(values))(*values)


def texts_from(function: Callable[[Any, int], bytes | None], handle: object) -> tuple[str, ...]:
    """What a function gives for the indices from 0 until it gives NULL."""
    found: list[str] = []
    while (words := function(handle, len(found))) is not None:
        found.append(words.decode(errors="replace"))
    return tuple(found)
