"""Seeded random programs of views, broadcasts, reductions and stencils, which are Python too.

Every step keeps values of about 1, and is continuous, so rounding errors stay small.
"""

import random
from collections.abc import Callable

from harness.work import Shape


class Generator:
    """A chain of steps on arrays of about `size` elements. A step may use any earlier array."""

    def __init__(self, seed: int, size: int) -> None:
        self.random = random.Random(seed)
        self.inputs: dict[str, Shape] = {}
        self.statements: list[str] = []
        self.shape = self.first_shape(size)
        self.name = self.new_input(self.shape)
        self.shapes = {self.name: self.shape}

    def first_shape(self, size: int) -> Shape:
        short = self.random.choice([3, 5, 12, 33, 100])
        side, face = round(size**0.5), round((size / short) ** 0.5)
        shapes = [(side, side), (side - 1, side + 2), (size // short, short)]
        return self.random.choice([*shapes, (short, face, face + 1), (face, face + 1, short)])

    def new_input(self, shape: Shape) -> str:
        name = f"x{len(self.inputs)}"
        self.inputs[name] = shape
        return name

    def add(self, text: str, shape: Shape | None = None) -> None:
        self.name, self.shape = f"t{len(self.statements)}", shape or self.shape
        self.statements.append(f"{self.name} = {text}")
        self.shapes[self.name] = self.shape

    def other(self) -> str:
        alike = [name for name, shape in self.shapes.items() if shape == self.shape]
        return (
            self.random.choice(alike) if self.random.random() < 0.7 else self.new_input(self.shape)
        )

    def long_axes(self) -> list[int]:
        return [axis for axis, length in enumerate(self.shape) if length > 8]

    def per_element(self) -> None:
        form = self.random.choice(
            [
                "0.5 * ({a} + {b})",
                "{a} * tanh({b})",
                "exp(-{a} * {a}) - 0.5 * {b}",
                "abs({a} - {b})",
            ]
        )
        self.add(form.format(a=self.name, b=self.other()))

    def broadcast(self) -> None:
        kept = self.random.randrange(len(self.shape))
        line = self.new_input(tuple(n if i == kept else 1 for i, n in enumerate(self.shape)))
        self.add(f"{self.name} * {self.random.choice([line, f'cos({line})', f'erf({line})'])}")

    def normalize(self) -> None:
        rank = len(self.shape)
        axes = self.random.choice([-1, -1, 0, 1, tuple(self.random.sample(range(rank), 2))])
        form = self.random.choice(
            [
                "{a} - mean({b}, {over})",
                "{a} / (1 + std({b}, {over}))",
                "exp({a} - max({a}, {over}))",
                "{a} / sqrt(1 + mean({b} * {b}, {over}))",
            ]
        )
        self.add(form.format(a=self.name, b=self.other(), over=f"axis={axes}, keepdims=true"))

    def permute(self) -> None:
        order = tuple(self.random.sample(range(len(self.shape)), len(self.shape)))
        self.add(f"transpose({self.name}, {order})", tuple(self.shape[axis] for axis in order))

    def window(self, name: str, axes: list[int], moved: int = -1, by: int = 0) -> str:
        """Of an array with one more element at each end of these axes."""
        starts = [1 + by * (axis == moved) for axis in range(len(self.shape))]
        parts = [f"{at}:{at - 2 or ''}" if i in axes else ":" for i, at in enumerate(starts)]
        return f"{name}[{', '.join(parts)}]"

    def neighbours(self, name: str, axes: list[int]) -> str:
        terms = [self.window(name, axes, axis, by) for axis in axes for by in (-1, 1)]
        return f"({' + '.join([self.window(name, axes), *terms])}) / {1 + len(terms)}"

    def shrinking_stencil(self) -> None:
        axes = self.long_axes()
        smaller = tuple(n - 2 * (axis in axes) for axis, n in enumerate(self.shape))
        self.add(self.neighbours(self.name, axes), smaller)

    def padded_stencil(self) -> None:
        mode = self.random.choice(["constant", "edge", "wrap", "reflect"])
        self.statements.append(f"p = pad({self.name}, 1, '{mode}')")
        self.add(self.neighbours("p", list(range(len(self.shape)))))

    def rolled_stencil(self) -> None:
        axis, by = self.random.randrange(len(self.shape)), self.random.choice([1, 2])
        near = [f"roll({self.name}, {sign * by}, axis={axis})" for sign in (1, -1)]
        self.add(f"({' + '.join(near)} + {self.other()}) / 3")

    def assigned_stencil(self) -> None:
        axes, old = self.long_axes(), self.name
        self.add(f"1 * {self.other()}")
        self.statements.append(f"{self.window(self.name, axes)} = {self.neighbours(old, axes)}")

    def program(self) -> str:
        stencils = [
            self.shrinking_stencil,
            self.padded_stencil,
            self.rolled_stencil,
            self.assigned_stencil,
        ]
        steps: list[Callable[[], None]] = [self.per_element, self.broadcast, self.permute]
        steps += self.random.choice(
            [2 * stencils, 4 * [self.normalize], [*stencils, self.normalize]]
        )
        for _ in range(self.random.randint(3, 7)):
            self.random.choice(steps)()
        axis = self.random.randrange(len(self.shape))
        end = self.random.choice(
            ["{}", "{}", f"mean({{}}, axis={axis})", f"max({{}}, axis={axis})"]
        )
        return "; ".join([*self.statements, end.format(self.name)])
