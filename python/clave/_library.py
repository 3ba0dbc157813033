"""The C library's functions, through ctypes, which lets go of the interpreter lock for each."""

import ctypes
import os
from collections.abc import Callable, Sequence
from ctypes import c_char_p as text
from ctypes import c_float, c_int32, c_int64, c_size_t, c_uint64
from ctypes import c_void_p as pointer
from typing import Any

from . import _core
from ._errors import ArgumentError, Error, ForkError, error_of


class status(c_int32):
    """A result that becomes an exception unless it is CLAVE_OK."""


# The result, and then the parameters.
SIGNATURES: dict[str, tuple[Any, ...]] = {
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
    "context_wait": (status, pointer),
    "context_release": (None, pointer),
    "array_create": (status, pointer, c_int32, c_size_t, pointer, pointer, pointer),
    "array_create_text": (status, pointer, c_size_t, pointer, c_int64, pointer, text, pointer),
    "array_create_numerals": (status, pointer, c_size_t, pointer, c_int64, pointer, pointer),
    "array_has_numerals": (c_int32, pointer),
    "array_borrow": (status, pointer, c_int32, c_size_t, pointer, pointer, pointer, pointer),
    "array_view": (status, pointer, c_size_t, pointer, pointer, c_int64, pointer),
    "array_words": (ctypes.POINTER(text), pointer, pointer),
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
    "batch_set_font": (status, pointer, text),
    "batch_set_align": (status, pointer, text),
    "batch_rect": (status, pointer, *[c_float] * 4),
    "batch_line": (status, pointer, *[c_float] * 4),
    "batch_circle": (status, pointer, *[c_float] * 3),
    "batch_ellipse": (status, pointer, *[c_float] * 4),
    "batch_polyline": (status, pointer, c_size_t, pointer, pointer),
    "batch_polygon": (status, pointer, c_size_t, pointer, pointer),
    "batch_text": (status, pointer, c_float, c_float, text, c_float),
    "batch_draw_into": (status, pointer, pointer, pointer),
    "batch_release": (None, pointer),
    "lz4_bound": (c_uint64, c_uint64),
    "lz4_compress": (status, pointer, pointer),
    "lz4_compress_to_host": (status, pointer, pointer, c_size_t, pointer),
    "lz4_decompress": (status, pointer, c_int32, pointer),
    "lz4_decompress_from_host": (status, pointer, pointer, c_size_t, c_int32, pointer),
}


def error_for(code: int) -> Error:
    return error_of(code, library.last_error().decode(errors="replace"))


def _raise_on_failure(result: status, *_: object) -> None:
    if result.value:
        raise error_for(result.value)


class Library:
    """Has each function as an attribute, named without its `clave_`, from its first use on."""

    _file = ctypes.CDLL(_core.__file__)
    is_forked = False

    def __getattr__(self, name: str) -> Any:
        if name not in SIGNATURES:
            raise AttributeError(name)
        self.check_process()
        function = self._file[f"clave_{name}"]
        function.restype, *parameters = SIGNATURES[name]
        function.argtypes = parameters
        if function.restype is status:
            function.errcheck = _raise_on_failure  # type: ignore[assignment]
        setattr(self, name, function)
        return function

    def check_process(self) -> None:
        if self.is_forked:
            raise ForkError(
                "this process is a fork of one that had already used Clave, and OpenCL's drivers "
                "do not survive a fork; start workers with multiprocessing.get_context('spawn')"
            )

    def note_fork(self) -> None:
        """A parent that had called nothing has loaded no driver."""
        if vars(self):
            vars(self).clear()
            self.is_forked = True
            _core.note_fork()


library = Library()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=library.note_fork)


def make(function: Callable[..., None], *arguments: object) -> int:
    """Calls a function whose last parameter takes a new handle, and gives that."""
    handle = pointer()
    function(*arguments, ctypes.byref(handle))
    return handle.value or 0


class Owned:
    """A handle that is released with this object."""

    def __init__(self, address: int, release: Callable[[int], None]) -> None:
        self._as_parameter_ = self.address = address
        self._release = release
        self._library = library  # the module's names may be gone by the time that this is

    def __del__(self) -> None:
        if not self._library.is_forked:
            self._release(self.address)


def encode(words: str, what: str) -> bytes:
    if not isinstance(words, str):
        raise ArgumentError(f"{what} must be a str, not {type(words).__name__}")
    if "\0" in words:
        raise ArgumentError(f"{what} cannot hold a NUL character")
    return words.encode(errors="surrogateescape")


def lengths(values: Sequence[int]) -> ctypes.Array[c_int64]:
    return (c_int64 * len(values))(*values)


def texts_from(function: Callable[[Any, int], bytes | None], handle: object) -> tuple[str, ...]:
    """What a function gives for the indices from 0 until it gives NULL."""
    found: list[str] = []
    while (words := function(handle, len(found))) is not None:
        found.append(words.decode(errors="replace"))
    return tuple(found)


def make_options(settings: dict[str, bool | int | str | None]) -> Owned:
    options = Owned(make(library.options_create), library.options_release)
    for name, value in settings.items():
        if value is not None:
            spelling = str(value).lower() if isinstance(value, bool) else str(value)
            library.options_set(options, name.encode(), encode(spelling, name))
    return options
