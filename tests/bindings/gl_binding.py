"""<clave/gl.h> and <clave/window.h> in libclave_gl, for the tests and the benchmark."""

from __future__ import annotations

import ctypes
from ctypes import byref, c_double, c_int32, c_int64, c_size_t, c_uint, c_uint32
from ctypes import c_char_p as text
from ctypes import c_void_p as pointer
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from binding import Array, Context, Formula, load
from interface import make, status

display = load(
    "clave_gl",
    {
        "gl_texture_create": (status, pointer, pointer),
        "gl_texture_queue": (status, pointer, pointer),
        "gl_texture_queue_formula": (status, pointer, pointer, c_size_t, pointer),
        "gl_texture_update": (status, pointer),
        "gl_texture_name": (c_uint32, pointer),
        "gl_texture_size": (None, pointer, pointer, pointer),
        "gl_texture_path": (text, pointer),
        "gl_texture_release": (None, pointer),
        "window_open": (status, text, c_int64, c_int64, pointer),
        "window_open_offscreen": (status, text, c_int64, c_int64, pointer),
        "window_size": (None, pointer, pointer, pointer),
        "window_renderer": (text, pointer),
        "window_path": (text, pointer),
        "window_present": (status, pointer, pointer),
        "window_queue_formula": (status, pointer, pointer, c_size_t, pointer),
        "window_show_next": (status, pointer),
        "window_wait": (None, pointer),
        "window_read": (status, pointer, pointer, pointer),
        "window_poll": (c_int32, pointer, c_double),
        "window_next_key": (text, pointer),
        "window_key_is_down": (c_int32, pointer, text),
        "window_mouse": (c_int32, pointer, pointer, pointer),
        "window_close": (None, pointer),
    },
)
library = display.file

GL_TEXTURE_2D, GL_RGBA, GL_RGBA8, GL_UNSIGNED_BYTE = 0x0DE1, 0x1908, 0x8058, 0x1401


@cache
def gl(name: str) -> Any:  # noqa: ANN401
    """OpenGL's function of this name, less its "gl". It acts on the current context."""
    find = ctypes.CDLL("libEGL.so.1").eglGetProcAddress
    find.restype = pointer
    return ctypes.CFUNCTYPE(c_uint)(find(f"gl{name}".encode()))


def gl_object(kind: str) -> int:
    name = c_uint()
    gl(f"Gen{kind}s")(1, byref(name))
    return name.value


def _pair(function: Any, handle: pointer) -> tuple[int, int]:  # noqa: ANN401
    width, height = c_int64(), c_int64()
    function(handle, byref(width), byref(height))
    return width.value, height.value


class Texture:
    def __init__(self, context: Context) -> None:
        self.handle = pointer(make(display.gl_texture_create, context))
        self.name: int = display.gl_texture_name(self.handle)

    def close(self) -> None:
        display.gl_texture_release(self.handle)

    @property
    def path(self) -> str:
        path: bytes = display.gl_texture_path(self.handle)
        return path.decode()

    def queue(self, picture: Array) -> None:
        display.gl_texture_queue(self.handle, picture)

    def queue_formula(self, formula: Formula, count: int = 1) -> list[Array]:
        """Gives the results after the first."""
        handles = (pointer * count)()
        display.gl_texture_queue_formula(self.handle, formula, count, handles)
        return [Array(pointer(handle)) for handle in handles[1:]]

    def update(self) -> None:
        display.gl_texture_update(self.handle)

    def read(self) -> NDArray[np.uint8]:
        """From OpenGL. It leaves the texture bound."""
        width, height = _pair(display.gl_texture_size, self.handle)
        pixels = np.empty((height, width, 4), np.uint8)
        gl("BindTexture")(GL_TEXTURE_2D, self.name)
        gl("GetTexImage")(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pointer(pixels.ctypes.data))
        return pixels


class Window:
    """It is offscreen unless it has a title."""

    def __init__(self, width: int, height: int, title: str | None = None) -> None:
        opener = display.window_open if title else display.window_open_offscreen
        self.handle = pointer(make(opener, title.encode() if title else None, width, height))

    def close(self) -> None:
        display.window_close(self.handle)

    @property
    def size(self) -> tuple[int, int]:
        return _pair(display.window_size, self.handle)

    @property
    def renderer(self) -> str:
        renderer: bytes = display.window_renderer(self.handle)
        return renderer.decode()

    @property
    def path(self) -> str:
        path: bytes = display.window_path(self.handle)
        return path.decode()

    def present(self, picture: Array) -> None:
        display.window_present(self.handle, picture)

    def queue_formula(self, formula: Formula) -> None:
        display.window_queue_formula(self.handle, formula, 1, None)

    def show_next(self) -> None:
        display.window_show_next(self.handle)

    def wait(self) -> None:
        """It leaves the window's OpenGL context current."""
        display.window_wait(self.handle)

    def read(self, context: Context) -> NDArray[np.uint8]:
        return Array(make(display.window_read, self.handle, context)).read()

    def poll(self, seconds: float = 0) -> bool:
        return bool(display.window_poll(self.handle, seconds))

    def next_key(self) -> str | None:
        key: bytes | None = display.window_next_key(self.handle)
        return key.decode() if key else None

    def key_is_down(self, key: str) -> bool:
        return bool(display.window_key_is_down(self.handle, key.encode()))

    @property
    def mouse(self) -> tuple[float, float, int]:
        x, y = c_double(), c_double()
        buttons = display.window_mouse(self.handle, byref(x), byref(y))
        return x.value, y.value, buttons
