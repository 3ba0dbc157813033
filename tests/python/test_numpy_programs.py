"""Random programs with views and writes, run on NumPy and on clave.numpy side by side."""

import os
import random

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

clave = pytest.importorskip("clave")

TYPES = ["float64", "float64", "float32", "int64", "int32", "int16"]
SHAPES = [(24,), (6, 4), (4, 6), (2, 3, 4), (12, 12), (300,), (20, 18), (5,), ()]


class Program:
    """Each statement runs in both namespaces. Values stay small and whole, so all is exact."""

    def __init__(self, xp, seed):
        self.random = random.Random(seed)
        # NumPy misses an overlap of two vectors whose steps differ, unless it is given a copy.
        self.theirs, self.ours = {"np": np, "safely": np.copy}, {"np": xp, "safely": lambda a: a}
        self.names, self.lines = [], []

    def run(self, line):
        self.lines.append(line)
        exec(line, self.theirs)
        exec(line, self.ours)

    def bind(self, expression):
        name = self.random.choice("abcdefg")
        self.run(f"{name} = {expression}")
        self.names = sorted({*self.names, name})

    def pick(self):
        name = self.random.choice(self.names)
        return name, self.theirs[name]

    def slice_of(self, length, count=None):
        if count is None:
            count = self.random.choice([length, length - 1, length - 2, length // 2, 1])
        count = max(min(count, length), 0)
        step = self.random.choice([1, 1, 1, -1, *[2] * (2 * count <= length)])
        start = self.random.randint(0, length - max(abs(step) * (count - 1) + 1, 0))
        if step > 0 or not count:
            return f"{start}:{start + count * abs(step)}:{abs(step)}"
        return f"{start + count - 1}:{start - 1 if start else ''}:-1"

    def subscript(self, shape):
        parts = [
            str(self.random.randrange(-n, n))
            if n and self.random.random() < 0.2
            else self.slice_of(n)
            for n in shape
        ]
        return f"[{', '.join([*parts, '...'])}]"

    def operand(self, shape):
        """Something that broadcasts to the shape."""
        for _ in range(6):
            name, array = self.pick()
            name, lengths = (
                (f"{name}.T", array.shape[::-1])
                if self.random.random() < 0.2
                else (name, array.shape)
            )
            own = shape[len(shape) - len(lengths) :]
            if len(lengths) <= len(shape) and all(map(int.__ge__, lengths, own)):
                return f"{name}[{', '.join([*map(self.slice_of, lengths, own), '...'])}]"
        return str(self.random.randint(-3, 3))

    def expression(self, target, shape):
        x, y = self.operand(shape), self.operand(shape)
        return self.random.choice(
            [
                f"({target} + {x} - {y}) % 17",
                f"({target} * {x}) % 13",
                f"np.maximum({target}, {x})",
                f"np.where({target} > {x}, {y}, -{target})",
                f"abs({target} - {x}) // 2",
                f"({target} + np.sum({x})) % 11",
            ]
        )

    def create(self):
        shape, dtype = self.random.choice(SHAPES), self.random.choice(TYPES)
        count, salt = int(np.prod(shape)), self.random.randint(1, 9)
        listed = [k * salt % 19 for k in range(count)]
        self.bind(
            self.random.choice(
                [
                    f"np.array({listed}, '{dtype}').reshape({shape})",
                    f"(np.arange({count}) * {salt} % 7).astype('{dtype}').reshape({shape})",
                    f"np.zeros({shape}, '{dtype}')",
                ]
            )
        )

    def derive(self):
        name, array = self.pick()
        axis = self.random.randrange(array.ndim) if array.ndim else None
        choices = [
            f"{name}{self.subscript(array.shape)}",
            f"{name}{self.subscript(array.shape)}",
            f"{name}.T",
            f"{name}.copy()",
            f"{name}.astype('{self.random.choice(TYPES)}', order='C')",
            f"np.array({self.expression(name, array.shape)}, order='C')",
            f"np.array({self.expression(name, array.shape)}, order='C')",
            f"np.array(({name} % 5).sum({axis}) % 19, order='C')",
            f"{name}.reshape(-1)",
            f"{name}[{name} > 3] + 1",
        ]
        self.bind(self.random.choice(choices))

    def write(self):
        name, array = self.pick()
        part = name + self.random.choice(["[...]", *[self.subscript(array.shape)] * 3])
        shape = eval(part, self.theirs).shape
        choices = [
            f"{part} = safely({self.operand(shape)})",
            f"{part} = {self.expression(part, shape)}",
            f"{part} = {self.expression(part, shape)}",
            f"{part} += np.asarray({self.operand(shape)}, {name}.dtype); {part} %= 23",
            f"np.minimum({part}, np.asarray({self.operand(shape)}, {name}.dtype), out={part})",
            f"{name}[{name} > 5] = {self.random.randint(0, 4)}",
            f"{name}[{name} < 3] += 2",
            f"m = {name} % 2 == 0; {name}[m] = ({name}[m] * (2 + {name})[m]) % 9",
            f"{name}[{name} > 2] = {name}[{name} > 2] // 2",
            f"s = {name}[{name} > 1]; {part} = 0; {name}[...] = ((s + 1) * s).sum() % 7",
            f"m = {name} > 1; s = {name}[m]; {name}[m] = s[::-1]",
        ]
        if array.ndim and len(array):
            rows = [self.random.randrange(len(array)) for _ in range(self.random.choice([2, 20]))]
            choices.append(f"{name}[{rows}] = {name}[{rows[::-1]}]")
        self.run(self.random.choice(choices))

    def force(self, name=None):
        name = name or self.pick()[0]
        way = self.random.choice([np.asarray, np.array, lambda a: clave.evaluate("a", a=a).numpy()])
        message = "\n".join([*self.lines, name])
        assert_array_equal(way(self.ours[name]), self.theirs[name], message, strict=True)

    def lend(self):
        """NumPy keeps an alias for a while, which ends all laziness for that array."""
        self.ours["lent"] = self.random.choice([np.asarray(self.ours[self.pick()[0]]), None])


def check_programs(xp, count, steps):
    for seed in range(int(os.environ.get("CLAVE_TEST_PROGRAMS", count))):
        program = Program(xp, seed)
        program.create()
        kinds = [program.create, program.derive, program.write, program.force, program.lend]
        for step in program.random.choices(kinds, [2, 6, 8, 1, 0.3], k=steps):
            step()
        for name in program.names:
            program.force(name)


@pytest.mark.parametrize("xp", ["default", "loops"], indirect=True)
def test_many_programs(xp):
    check_programs(xp, 60, 40)


@pytest.mark.parametrize("xp", ["host kernels", "chunks"], indirect=True)
def test_programs_as_kernels(xp):
    check_programs(xp, 20, 40)


@pytest.mark.not_sanitized
@pytest.mark.parametrize("xp", ["device", "moving"], indirect=True)
def test_programs_on_a_device(xp):
    check_programs(xp, 2, 30)


@pytest.mark.parametrize("xp", ["default", "host kernels", "moving"], indirect=True)
def test_the_rows_of_a_triangle(xp):
    def covariance(np, data):
        result = np.zeros((300, 300))
        for i in range(0, 290, 23):
            result[i:, i] = result[i, i:] = data[:, i] @ data[:, i:] + data[0, i:]
            result[i + 1, :i] = result[:i, i + 1] = 2 * (data.T[:i] @ data[:, 0])
        return result

    data = np.random.default_rng(0).integers(-9, 9, (40, 300)).astype(float)
    assert_array_equal(covariance(xp, xp.array(data)), covariance(np, data))


WORK_ON_VIEWS = [
    "np.sum(a * a, 0), np.max(a), a.T + 1",
    "np.sort(a), np.cumsum(a, 1), np.argsort(a[0])",
    "a @ a.T, a[0] @ a.T, np.einsum('ij,ij->i', a, a)",
    "np.fft.fft(a), np.fft.rfft(a[0]), np.fft.fft(a + 1j * a)",
    "np.linalg.solve(a[:, :40], a), np.linalg.svdvals(a), np.linalg.det(a[:, :40])",
    "np.convolve(a[0], a[1, :9]), np.histogram(a[0], 5)[0], np.median(a, 0), np.pad(a, 1)",
    "a[a > 0.9], a[[3, 1]], np.searchsorted(np.sort(a[0]), a[1]), np.roll(a, 1, 0) - a",
]


def check_sliding_views(xp, lines):
    data = np.random.default_rng(0).random((90, 420))
    ours = xp.array(data)
    for line in lines:
        for top, left in (16, 64), (45, 3), (0, 101):
            part = np.s_[top : top + 40, left : left + 300]
            found = eval(line, {"np": xp, "a": ours[part]})
            clave.wait(*found)
            for pair in zip(found, eval(line, {"np": np, "a": data[part]}), strict=True):
                assert_allclose(*pair, 1e-8, 1e-9, err_msg=line)


@pytest.mark.parametrize("xp", ["host kernels", "chunks"], indirect=True)
def test_a_plan_holds_for_a_view_at_any_offset(xp):
    check_sliding_views(xp, WORK_ON_VIEWS)


@pytest.mark.not_sanitized
@pytest.mark.parametrize("xp", ["remote"], indirect=True)
def test_so_does_a_gpus(xp):
    check_sliding_views(xp, WORK_ON_VIEWS)
