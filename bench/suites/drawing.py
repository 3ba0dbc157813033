"""Checks and times drawing at 1920x1080, beside Cairo on one core. Both make 8-bit pictures."""

import ctypes
import re
from collections.abc import Callable, Iterator
from ctypes import byref, c_char_p, c_size_t, c_void_p
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from binding import BUILD, Array, Context, check
from draw_binding import Batch
from harness.calls import run_and_wait
from harness.native import PeerError, need
from harness.report import Row, median_seconds
from suites.drawing_works import HEIGHT, WIDTH, WORKS, DrawingWork, Scene

# In 255ths, over the pixels that either has painted. Cairo rounds to 8 bits after each shape,
# and makes polygons of circles.
MAX_MEAN_ERROR = 3
MAX_ERROR_OF_99_PERCENT = 24


class NativeScene(ctypes.Structure):
    """As in drawing_scene.c."""

    _fields_ = (
        ("shapes", c_void_p),
        ("count", c_size_t),
        ("x", c_void_p),
        ("y", c_void_p),
        ("words", ctypes.POINTER(c_char_p)),
    )


def native_of(scene: Scene) -> NativeScene:
    words = (c_char_p * len(scene.words))(*(word.encode() for word in scene.words))
    x, y = (row.ctypes.data for row in scene.points)
    native = NativeScene(scene.shapes.ctypes.data, len(scene.shapes), x, y, words)
    native.owner = scene  # of the memory that it points to
    return native


def scene_library(source: str = "suites/drawing_scene.c") -> ctypes.CDLL:
    include = Path(__file__).resolve().parents[2] / "include"
    libraries = (f"-L{BUILD}", "-lclave", "-l:libcairo.so.2")
    return need(source, "cc", "-fPIC", f"-I{include}", *libraries)


def cairo_call(scene: Scene) -> Callable[[], NDArray[np.uint8]]:
    library, native = scene_library(), native_of(scene)
    pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)

    def draw() -> NDArray[np.uint8]:
        library.draw_with_cairo(byref(native), c_void_p(pixels.ctypes.data), WIDTH, HEIGHT)
        return pixels[..., 2::-1]

    return draw


def formula_call(context: Context, scene: Scene) -> Callable[[], Array]:
    arrays = {name: context.upload(values) for name, values in scene.inputs.items()}
    return partial(run_and_wait, context.compile(f"unorm8({scene.formula})").set(**arrays))


def batch_call(context: Context, scene: Scene) -> Callable[[], Array]:
    library, native, batch = scene_library(), native_of(scene), Batch(context)
    white = np.full((HEIGHT, WIDTH, 3), 255, np.uint8)
    background, picture = context.upload(white, "unorm8"), context.upload(white, "unorm8")

    def draw() -> Array:
        check(library.collect_in_batch(byref(native), batch.handle))
        batch.draw_into(background, picture)
        context.wait()
        return picture

    return draw


def compare(name: str, block: int, picture: NDArray[Any], expected: NDArray[Any]) -> None:
    blocks = (HEIGHT // block, block, WIDTH // block, block, 3)
    ours, theirs = (each.reshape(blocks).mean(axis=(1, 3)) for each in (picture, expected))
    errors = np.abs(ours - theirs)[(np.minimum(ours, theirs) < 255).any(axis=2)]
    mean, high = errors.mean(), np.quantile(errors, 0.99)
    if mean > MAX_MEAN_ERROR or high > MAX_ERROR_OF_99_PERCENT:
        raise SystemExit(
            f"{name}: Clave's picture is not Cairo's: the mean error is {mean:.2f}/255, "
            f"and one in a hundred is past {high:.0f}/255"
        )


def measure(work: DrawingWork, contexts: dict[str, Context], has_peers: bool) -> Row:
    scene = work.make()
    if work.is_batch:
        scene.generator.shuffle(scene.shapes)
    cairo = cairo_call(scene)
    expected = cairo()
    prepare = batch_call if work.is_batch else formula_call
    ours = {name: prepare(context, scene) for name, context in contexts.items()}
    for call in ours.values():
        compare(work.name, work.block, call().read(), expected)
    seconds = median_seconds({**ours, "Cairo": cairo} if has_peers else ours)
    reach = 0.5 if contexts["Clave"].uses_own_maths else 0.02
    return Row(work.name, seconds, reach if work.has_reach else None)


def rows(
    contexts: dict[str, Context], only: str, has_peers: bool, _bytes_per_second: float
) -> Iterator[Row]:
    for work in WORKS:
        if re.search(only, work.name):
            try:
                yield measure(work, contexts, has_peers)
            except PeerError as error:
                raise SystemExit(f"{work.name}: {error}; it needs libcairo2") from error
