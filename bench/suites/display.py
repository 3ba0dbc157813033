"""Checks and times the tunnel, with every frame delivered to an OpenGL texture and drawn."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from ctypes import c_void_p
from pathlib import Path
from unittest import mock

import numpy as np
from numpy.typing import NDArray

from binding import ClaveError, Context, Formula, core
from gl_binding import GL_RGBA, GL_RGBA8, GL_TEXTURE_2D, GL_UNSIGNED_BYTE, Window, gl, gl_object
from harness.report import Row, median_seconds

NAME = "display tunnel 1920x1080, a frame"
TUNNEL = Path(__file__).resolve().parents[2] / "examples" / "tunnel.clave"
WIDTH, HEIGHT = 1920, 1080
FRAMES_AHEAD = 2
MIN_FRAMES_ON_A_GPU = 1000  # a second

GL_READ_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 = 0x8CA8, 0x8CA9, 0x8CE0
GL_COLOR_BUFFER_BIT, GL_NEAREST = 0x4000, 0x2600

# Of the tunnel's last statement. It fuses as the display's own conversion does.
AS_BYTES = """rgb = {}; k = arange(4)
color = where(k == 0, rgb[..., :1], where(k == 1, rgb[..., 1:2], rgb[..., 2:]))
unorm8(where(k < 3, color, 1))"""


def tunnel(context: Context, last_statement: str = "{}") -> Formula:
    """With the names that `clave view` gives it, and as there the same bricks in every frame."""
    start, last = TUNNEL.read_text().rstrip().rsplit("\n", 1)
    spread = "zeros([height, width], dtype=f32)"
    formula = context.compile(f"{start}\n{last_statement.format(last)}", f32="true")
    core.formula_fix_random_numbers(formula)
    return formula.set(
        x=f"f32(arange(width)) + {spread}",
        y=f"f32(arange(height))[:, None] + {spread}",
        width=float(WIDTH),
        height=float(HEIGHT),
    )


class ClaveLoop:
    """As in `clave view --offscreen`: two more frames are queued before each one is drawn."""

    def __init__(self, context: Context, window: Window, frames: int) -> None:
        self.context, self.window, self.frames = context, window, frames
        self.formula = tunnel(context)

    def __call__(self) -> None:
        for frame in range(self.frames):
            self.window.queue_formula(self.formula.set(t=frame / 60))
            if frame >= FRAMES_AHEAD:
                self.window.show_next()
        for _ in range(FRAMES_AHEAD):
            self.window.show_next()
        self.window.wait()

    def last_frame(self) -> NDArray[np.uint8]:
        return self.window.read(self.context)


class PlainLoop:
    """The same kernels, then clave_array_read and glTexSubImage2D, and the same drawing."""

    def __init__(self, context: Context, window: Window, frames: int) -> None:
        self.window, self.frames = window, frames
        self.formula = tunnel(context, AS_BYTES)
        self.pixels = np.ones((HEIGHT, WIDTH, 4), np.uint8)
        self.address = c_void_p(self.pixels.ctypes.data)
        window.wait()
        self.drawn, self.uploaded = map(self.attach, [GL_DRAW_FRAMEBUFFER, GL_READ_FRAMEBUFFER])

    @staticmethod
    def attach(target: int) -> int:
        texture = gl_object("Texture")
        gl("BindTexture")(GL_TEXTURE_2D, texture)
        gl("TexImage2D")(
            GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, None
        )
        gl("BindFramebuffer")(target, gl_object("Framebuffer"))
        gl("FramebufferTexture2D")(target, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0)
        return texture

    def __call__(self) -> None:
        self.window.wait()
        gl("BindTexture")(GL_TEXTURE_2D, self.uploaded)
        for frame in range(self.frames):
            (result,) = self.formula.set(t=frame / 60).run()
            core.array_read(result, self.address, self.pixels.size)
            gl("TexSubImage2D")(
                GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, self.address
            )
            gl("BlitFramebuffer")(
                0, 0, WIDTH, HEIGHT, 0, HEIGHT, WIDTH, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST
            )
            gl("Flush")()
        self.window.wait()

    def last_frame(self) -> NDArray[np.uint8]:
        self.pixels.fill(0)
        gl("BindTexture")(GL_TEXTURE_2D, self.drawn)
        gl("GetTexImage")(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, self.address)
        return self.pixels[::-1, :, :3]


def checked(name: str, loop: ClaveLoop | PlainLoop, expected: NDArray[np.float32]) -> None:
    loop()
    if not np.abs(loop.last_frame() - expected).max() <= 1:
        raise SystemExit(f"{NAME}: the last frame of '{name}' is wrong")


def measure(contexts: dict[str, Context], has_peers: bool, windows: ExitStack) -> Row:
    def window() -> Window:
        return windows.enter_context(closing(Window(WIDTH, HEIGHT)))

    context = contexts["Clave"]
    on_gpu = not context.uses_own_maths
    frames = 200 if on_gpu else 10
    loops: dict[str, ClaveLoop | PlainLoop] = {
        name: ClaveLoop(each, window(), frames) for name, each in contexts.items()
    }
    if has_peers:
        loops["read then upload"] = PlainLoop(context, window(), frames)
    expected = 255 * tunnel(context).set(t=(frames - 1) / 60).run()[0].read().clip(0, 1)
    for name, loop in loops.items():
        checked(name, loop, expected)
    if on_gpu:
        # What a GPU gets whose driver neither shares nor imports memory.
        with mock.patch.dict(os.environ, CLAVE_GL_PATH="copied"):
            loops["Clave copied"] = ClaveLoop(context, window(), frames)
            checked("Clave copied", loops["Clave copied"], expected)
    seconds = {name: time / frames for name, time in median_seconds(loops).items()}
    rate, shown = 1 / seconds["Clave"], loops["Clave"].window
    verdict = " MISSED" if on_gpu and rate < MIN_FRAMES_ON_A_GPU else ""
    notes = f"{rate:.0f} frames a second{verdict}", f"{shown.path} path to {shown.renderer}"
    return Row(NAME, seconds, notes=notes)


def rows(
    contexts: dict[str, Context], only: str, has_peers: bool, bytes_per_second: float
) -> Iterator[Row]:
    if not re.search(only, NAME):
        return
    try:
        Window(1, 1).close()
    except ClaveError as error:
        print(f"{NAME} is left out: {error}", file=sys.stderr)
        return
    with ExitStack() as windows:
        row = measure(contexts, has_peers, windows)
    yield row
