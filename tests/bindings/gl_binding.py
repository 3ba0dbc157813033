"""A thin ctypes layer over <clave/gl.h> and <clave/window.h>, for the tests and the benchmark."""

from __future__ import annotations

import ctypes
from ctypes import byref, c_char_p, c_double, c_int64, c_size_t, c_uint, c_void_p
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from binding import BUILD, Array, Context, Formula, check

library = ctypes.CDLL(str(BUILD / "libclave_gl.so"))
for _name in ["gl_texture_path", "window_path", "window_renderer", "window_next_key"]:
    getattr(library, f"clave_{_name}").restype = c_char_p

GL_TEXTURE_2D, GL_RGBA, GL_RGBA8, GL_UNSIGNED_BYTE = 0x0DE1, 0x1908, 0x8058, 0x1401


@cache
def gl(name: str) -> Any:  # noqa: ANN401
    """OpenGL's function of this name, less its "gl". It acts on the current context."""
    find = ctypes.CDLL("libEGL.so.1").eglGetProcAddress
    find.restype = c_void_p
    return ctypes.CFUNCTYPE(c_uint)(find(f"gl{name}".encode()))


def gl_object(kind: str) -> int:
    name = c_uint()
    gl(f"Gen{kind}s")(1, byref(name))
    return name.value


def _pair(function: Any, handle: c_void_p) -> tuple[int, int]:  # noqa: ANN401
    width, height = c_int64(), c_int64()
    function(handle, byref(width), byref(height))
    return width.value, height.value


class Texture:
    def __init__(self, context: Context) -> None:
        self.handle = c_void_p()
        check(library.clave_gl_texture_create(context.handle, byref(self.handle)))
        self.name: int = library.clave_gl_texture_name(self.handle)

    def close(self) -> None:
        library.clave_gl_texture_release(self.handle)

    @property
    def path(self) -> str:
        path: bytes = library.clave_gl_texture_path(self.handle)
        return path.decode()

    def queue(self, picture: Array) -> None:
        check(library.clave_gl_texture_queue(self.handle, picture.handle))

    def queue_formula(self, formula: Formula, count: int = 1) -> list[Array]:
        """Gives the results after the first."""
        handles = (c_void_p * count)()
        check(
            library.clave_gl_texture_queue_formula(
                self.handle, formula.handle, c_size_t(count), handles
            )
        )
        return [Array(c_void_p(handle)) for handle in handles[1:]]

    def update(self) -> None:
        check(library.clave_gl_texture_update(self.handle))

    def read(self) -> NDArray[np.uint8]:
        """From OpenGL. It leaves the texture bound."""
        width, height = _pair(library.clave_gl_texture_size, self.handle)
        pixels = np.empty((height, width, 4), np.uint8)
        gl("BindTexture")(GL_TEXTURE_2D, self.name)
        gl("GetTexImage")(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, c_void_p(pixels.ctypes.data))
        return pixels


class Window:
    """It is offscreen unless it has a title."""

    def __init__(self, width: int, height: int, title: str | None = None) -> None:
        self.handle = c_void_p()
        opener = library.clave_window_open if title else library.clave_window_open_offscreen
        check(opener(title and title.encode(), c_int64(width), c_int64(height), byref(self.handle)))

    def close(self) -> None:
        library.clave_window_close(self.handle)

    @property
    def size(self) -> tuple[int, int]:
        return _pair(library.clave_window_size, self.handle)

    @property
    def renderer(self) -> str:
        renderer: bytes = library.clave_window_renderer(self.handle)
        return renderer.decode()

    @property
    def path(self) -> str:
        path: bytes = library.clave_window_path(self.handle)
        return path.decode()

    def present(self, picture: Array) -> None:
        check(library.clave_window_present(self.handle, picture.handle))

    def queue_formula(self, formula: Formula) -> None:
        check(library.clave_window_queue_formula(self.handle, formula.handle, c_size_t(1), None))

    def show_next(self) -> None:
        check(library.clave_window_show_next(self.handle))

    def wait(self) -> None:
        """It leaves the window's OpenGL context current."""
        library.clave_window_wait(self.handle)

    def read(self, context: Context) -> NDArray[np.uint8]:
        handle = c_void_p()
        check(library.clave_window_read(self.handle, context.handle, byref(handle)))
        return Array(handle).read()

    def poll(self, seconds: float = 0) -> bool:
        return bool(library.clave_window_poll(self.handle, c_double(seconds)))

    def next_key(self) -> str | None:
        key: bytes | None = library.clave_window_next_key(self.handle)
        return key.decode() if key else None

    def key_is_down(self, key: str) -> bool:
        return bool(library.clave_window_key_is_down(self.handle, key.encode()))

    @property
    def mouse(self) -> tuple[float, float, int]:
        x, y = c_double(), c_double()
        buttons = library.clave_window_mouse(self.handle, byref(x), byref(y))
        return x.value, y.value, buttons
