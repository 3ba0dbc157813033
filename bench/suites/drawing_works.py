"""The scenes that are drawn: seeded, and the same for Clave and for Cairo."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 1920, 1080
RECT, LINE, CIRCLE, ELLIPSE, POLYLINE, POLYGON, TEXT = range(7)
# Shape of drawing_scene.c.
SHAPE = np.dtype(
    [(name, np.int32) for name in ("kind", "first", "count")]
    + [(name, np.float32) for name in ("x", "y", "a", "b", "stroke")]
    + [("color", np.float32, 4)]
)


@dataclass
class Scene:
    """As a list of shapes, and as a chain of calls on arrays."""

    generator: np.random.Generator = field(default_factory=lambda: np.random.default_rng(6))
    shapes: NDArray[Any] = field(default_factory=lambda: np.empty(0, SHAPE))
    points: NDArray[np.float32] = field(default_factory=lambda: np.empty((2, 0), np.float32))
    words: list[str] = field(default_factory=list)
    formula: str = f'canvas({WIDTH}, {HEIGHT}, "white")'
    inputs: dict[str, NDArray[np.float32]] = field(default_factory=dict)

    def uniform(self, low: float, high: float, *shape: int) -> NDArray[np.float32]:
        return self.generator.uniform(low, high, shape).astype(np.float32)

    def scatter(self, kind: int, count: int) -> NDArray[Any]:
        """Translucent shapes anywhere on the canvas."""
        shapes = np.zeros(count, SHAPE)
        shapes["kind"] = kind
        shapes["x"], shapes["y"] = self.uniform(0, WIDTH, count), self.uniform(0, HEIGHT, count)
        shapes["color"][:, :3] = self.uniform(0, 1, count, 3)
        shapes["color"][:, 3] = self.uniform(0.2, 0.9, count)
        return shapes

    def add(self, function: str, shapes: NDArray[Any], *arguments: NDArray[Any] | str) -> None:
        def text_of(argument: NDArray[Any] | str) -> str:
            if isinstance(argument, str):
                return argument
            name = f"a{len(self.inputs)}"
            self.inputs[name] = np.ascontiguousarray(argument)
            return name

        texts = [text_of(argument) for argument in (*arguments, shapes["color"])]
        if shapes["stroke"].any():
            texts.append(f"stroke={text_of(shapes['stroke'])}")
        self.formula = f"{function}({self.formula}, {', '.join(texts)})"
        self.shapes = np.append(self.shapes, shapes)

    def add_paths(self, kind: int, x: NDArray[Any], y: NDArray[Any], stroke: float = 0) -> None:
        shapes = self.scatter(kind, len(x))
        shapes["count"], shapes["stroke"] = x.shape[1], stroke
        shapes["first"] = self.points.shape[1] + x.shape[1] * np.arange(len(x))
        points = np.array([x, y], np.float32)
        self.points = np.append(self.points, points.reshape(2, -1), axis=1)
        self.add("polygon" if kind == POLYGON else "polyline", shapes, *points)


def mixed_shapes() -> Scene:
    """100,000 of seven sorts, from 4 to 40 pixels across."""
    scene = Scene()
    for function, kind, count, is_stroked in [
        ("rect", RECT, 15_000, False),
        ("circle", CIRCLE, 20_000, False),
        ("ellipse", ELLIPSE, 15_000, False),
        ("rect", RECT, 10_000, True),
        ("circle", CIRCLE, 10_000, True),
        ("line", LINE, 20_000, True),
    ]:
        shapes = scene.scatter(kind, count)
        shapes["a"], shapes["b"] = scene.uniform(4, 40, 2, count) / (1 if kind <= LINE else 2)
        if kind == LINE:
            length, angle = shapes["a"].copy(), scene.uniform(0, 2 * np.pi, count)
            shapes["a"] = shapes["x"] + length * np.cos(angle)
            shapes["b"] = shapes["y"] + length * np.sin(angle)
        shapes["stroke"] = scene.uniform(1, 3, count) * is_stroked
        scene.add(function, shapes, *(shapes[name] for name in "xyab"[: 4 - (kind == CIRCLE)]))
    x, y = (scene.uniform(0, side, 10_000, 1) for side in (WIDTH, HEIGHT))
    across, down = scene.uniform(-20, 20, 2, 10_000, 3)
    scene.add_paths(POLYGON, x + across, y + down)
    return scene


def small_circles() -> Scene:
    scene = Scene()
    shapes = scene.scatter(CIRCLE, 1_000_000)
    shapes["a"] = scene.uniform(1, 3, len(shapes))
    scene.add("circle", shapes, shapes["x"], shapes["y"], shapes["a"])
    return scene


def long_polyline() -> Scene:
    """The plot of a random walk."""
    scene = Scene()
    walk = np.cumsum(scene.generator.normal(size=1_000_000))
    y = (walk - walk.min()) / np.ptp(walk) * HEIGHT
    scene.add_paths(POLYLINE, np.linspace(0, WIDTH, len(y))[None], y[None], stroke=1.5)
    return scene


def long_polygon() -> Scene:
    """An island with a ragged coast."""
    scene = Scene()
    angle = np.linspace(0, 2 * np.pi, 100_000, endpoint=False)
    walk = np.cumsum(scene.generator.normal(size=len(angle)))
    walk -= np.linspace(0, walk[-1], len(walk))
    radius = 0.5 - 0.25 * (walk - walk.min()) / np.ptp(walk)
    x, y = WIDTH * (0.5 + radius * np.cos(angle)), HEIGHT * (0.5 + radius * np.sin(angle))
    scene.add_paths(POLYGON, x[None], y[None])
    return scene


def labels() -> Scene:
    scene = Scene()
    letters = list("abcdefghijklmnopqrstuvwxyz")
    scene.words = ["".join(scene.generator.choice(letters, 8)) for _ in range(100)]
    shapes = scene.scatter(TEXT, 10_000)
    shapes["first"], shapes["a"] = scene.generator.integers(0, 100, len(shapes)), 14
    # Whole pixels, where Clave puts text in any case.
    shapes["x"], shapes["y"] = np.round([shapes["x"], shapes["y"]])
    scene.inputs["chosen"] = shapes["first"].astype(np.float32)
    words = str(scene.words).replace("'", '"')
    scene.add("text", shapes, shapes["x"], shapes["y"], f"{words}[i32(chosen)]", "14")
    return scene


@dataclass(frozen=True)
class DrawingWork:
    name: str
    make: Callable[[], Scene]
    has_reach: bool = False
    is_batch: bool = False  # shuffled, and collected and sent again for every picture
    block: int = 1  # pictures are compared as means of blocks of this side


WORKS = [
    DrawingWork("draw 100,000 shapes", mixed_shapes, has_reach=True),
    DrawingWork("draw 100,000 shapes, call by call", mixed_shapes, has_reach=True, is_batch=True),
    DrawingWork("draw 1,000,000 small circles", small_circles),
    DrawingWork("draw a polyline of 1,000,000 points", long_polyline),
    DrawingWork("draw a polygon of 100,000 points", long_polygon),
    # Cairo does not kern, and rounds each glyph's place.
    DrawingWork("draw 10,000 labels", labels, block=8),
]
