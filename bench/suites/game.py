"""Checks and times a game's frame at 1920x1080, beside Cairo on one core: 2,000 turned sprites, 200
paths and ten lines of text. Both make 8-bit pictures."""

import ctypes
import json
import re
from collections.abc import Callable, Iterator
from ctypes import byref, c_char_p, c_size_t, c_void_p
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from binding import Array, Context, check
from draw_binding import Batch
from harness.calls import run_and_wait
from harness.report import Row, median_seconds
from suites.drawing import compare, scene_library
from suites.drawing_works import HEIGHT, WIDTH

SPRITES, PATHS, CELL, CELLS_ACROSS = 2000, 200, 64, 8
# GamePath of game_frame.c.
PATH = np.dtype([("points", "f4", (12, 2)), ("stroke", "f4"), ("color", "f4", 4)])
LINES = [f"Score {1234 * i:06} of level {i}" for i in range(10)]


class NativeFrame(ctypes.Structure):
    """As Frame in game_frame.c."""

    _fields_ = (
        *((name, c_void_p) for name in ("sprites", "paths")),
        *((name, ctypes.POINTER(c_char_p)) for name in ("path_data", "lines")),
        *((name, c_size_t) for name in ("sprite_count", "path_count", "line_count")),
    )


class Frame:
    """Sprites are from 32 to 64 pixels across, and paths from 40 to 160. Half are stroked."""

    def __init__(self) -> None:
        random = np.random.default_rng(29)
        side = CELL * CELLS_ACROSS
        self.sheet = random.integers(0, 256, (side, side, 4), np.uint8)
        distance = np.hypot(*(np.indices((side, side)) % CELL - (CELL - 1) / 2))
        self.sheet[..., 3] = 255 * np.clip((CELL / 2 - 2 - distance) / 4, 0, 1)
        x, y, size, angle, opacity = random.uniform(
            [0, 0, 32, 0, 0.5], [WIDTH, HEIGHT, 64, 360, 1], (SPRITES, 5)
        ).T
        corners, cell = (
            CELL * random.integers(CELLS_ACROSS, size=(2, SPRITES)),
            np.full(SPRITES, CELL),
        )
        self.sprites = np.stack(
            [x, y, size, size, angle, opacity, *corners, cell, cell], 1, dtype="f4"
        )
        self.paths = np.zeros(PATHS, PATH)
        turns = np.exp(2j * np.pi * (np.arange(12) / 12 + random.random((PATHS, 1))))
        points = turns * random.uniform(20, 65, (PATHS, 1)) * random.uniform(0.8, 1.25, (PATHS, 12))
        points += random.uniform(0, WIDTH, (PATHS, 1)) + 1j * random.uniform(0, HEIGHT, (PATHS, 1))
        self.paths["points"] = np.stack([points.real, points.imag], -1).round(1)
        self.paths["stroke"][PATHS // 2 :] = random.uniform(1, 6, PATHS // 2)
        self.paths["color"] = random.uniform([0, 0, 0, 0.3], 1, (PATHS, 4))
        self.path_data = [
            f"M {own[-1, 0]:g} {own[-1, 1]:g} C {' '.join(f'{n:g}' for n in own.flat)} Z"
            for own in self.paths["points"]
        ]
        texts = [(c_char_p * len(each))(*map(str.encode, each)) for each in (self.path_data, LINES)]
        self.native = NativeFrame(
            self.sprites.ctypes.data, self.paths.ctypes.data, *texts, SPRITES, PATHS, len(LINES)
        )


def cairo_call(frame: Frame) -> Callable[[], NDArray[np.uint8]]:
    library, sheet = scene_library("suites/game_frame.c"), frame.sheet.copy()
    sheet[..., :3] = np.rint(sheet[..., 2::-1] * (sheet[..., 3:] / 255))
    pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)

    def draw() -> NDArray[np.uint8]:
        addresses = (c_void_p(each.ctypes.data) for each in (sheet, pixels))
        library.draw_with_cairo(byref(frame.native), *addresses, WIDTH, HEIGHT)
        return pixels[..., 2::-1]

    return draw


def batch_call(context: Context, frame: Frame) -> Callable[[], Array]:
    library, batch = scene_library("suites/game_frame.c"), Batch(context)
    white = np.full((HEIGHT, WIDTH, 3), 255, np.uint8)
    background, picture, sheet = (context.upload(a, "unorm8") for a in (white, white, frame.sheet))

    def draw() -> Array:
        check(library.collect_in_batch(byref(frame.native), sheet.handle, batch.handle))
        batch.draw_into(background, picture)
        context.wait()
        return picture

    return draw


def formula_call(context: Context, frame: Frame) -> Callable[[], Array]:
    half = PATHS // 2
    text = f"""
        c = canvas({WIDTH}, {HEIGHT}, "white")
        c = blend(c, sheet, s[:, 0], s[:, 1], s[:, 2], angle=s[:, 4], opacity=s[:, 5],
                  source=s[:, 6:])
        c = path(c, {json.dumps(frame.path_data[:half])}, colors[:{half}])
        c = path(c, {json.dumps(frame.path_data[half:])}, colors[{half}:], stroke=strokes[{half}:])
        unorm8(text(c, 20, 40 + 30 * arange({len(LINES)}), {json.dumps(LINES)}, 24, "black"))"""
    arrays: dict[str, Any] = {
        "s": frame.sprites,
        "colors": frame.paths["color"],
        "strokes": frame.paths["stroke"],
    }
    inputs = {name: context.upload(np.ascontiguousarray(values)) for name, values in arrays.items()}
    formula = context.compile(text).set(sheet=context.upload(frame.sheet, "unorm8"), **inputs)
    return partial(run_and_wait, formula)


def rows(
    contexts: dict[str, Context], only: str, has_peers: bool, _bytes_per_second: float
) -> Iterator[Row]:
    for way, prepare in [("call by call", batch_call), ("as a formula", formula_call)]:
        title = f"game frame, {way}"
        if not re.search(only, title):
            continue
        frame = Frame()
        cairo = cairo_call(frame)
        calls: dict[str, Any] = {name: prepare(each, frame) for name, each in contexts.items()}
        for call in calls.values():
            compare(title, 1, call().read(), cairo())
        seconds = median_seconds(calls | {"Cairo": cairo} if has_peers else calls)
        yield Row(title, seconds, 0.3 if contexts["Clave"].uses_own_maths else 0.02)
