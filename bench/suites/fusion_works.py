"""Everyday formulas, by their kind of work. Each text is Python too."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import isqrt

from harness.work import Shape


@dataclass(frozen=True)
class Everyday:
    kind: str
    name: str
    text: str
    shapes: dict[str, Shape]
    steps: int = 0  # if not 0, the text is one step, and assigns to the inputs
    native: str = ""  # the same by one of PyTorch's own functions

    @property
    def title(self) -> str:
        shapes = dict.fromkeys("x".join(map(str, shape)) for shape in self.shapes.values())
        return f"fusion, {self.kind}: {self.name}, {' and '.join(list(shapes)[:2])}"


# The most for the ratio, on a GPU and on a CPU.
REACHES = {
    "maths": (1.0, 0.5),
    "rows": (1.0, 0.7),
    "axes": (1.0, 0.7),
    "pairs": (0.7, 0.7),
    "stencils": (0.9, 0.7),
    "steps": (0.5, 0.5),
    "generated": (1.0, 1.0),
}


def maths(size: int) -> Iterator[Everyday]:
    for name, text in {
        "three functions": "log1p(a) * tanh(b) + a**b",
        "GELU": "0.5 * a * (1 + erf(a * 0.70710678)) * b",
        "Mish": "a * tanh(log1p(exp(a)))",
        "gamma": "where(a < 0.04, a / 12.92, ((a + 0.055) / 1.055)**2.4)",
        "haversine": "arcsin(sqrt(sin(a / 2)**2 + cos(a) * cos(b) * sin(b / 2)**2))",
        "Box-Cox": "expm1(a * log1p(b)) + erfc(a) * (b + 1)**1.5",
    }.items():
        yield Everyday("maths", name, text, dict.fromkeys("ab" if "b" in text else "a", (size,)))


ROW = "axis=-1, keepdims=true"
SOFTMAX = f"e = exp(x - max(x, {ROW})); e / sum(e, {ROW})"
ROWS = {
    "softmax": (SOFTMAX, "softmax(x, -1)", (3, 10, 128, 1000, 4096, 32_768, 100_000)),
    "log-softmax": (
        f"s = x - max(x, {ROW}); s - log(sum(exp(s), {ROW}))",
        "log_softmax(x, -1)",
        (33, 50_257),
    ),
    "log-sum-exp": (
        f"m = max(x, {ROW}); m + log(sum(exp(x - m), {ROW}))",
        "logsumexp(x, -1, True)",
        (512, 8191),
    ),
    "layer norm": (
        f"(x - mean(x, {ROW})) / sqrt(var(x, {ROW}) + 1e-5) * g + h",
        "layer_norm(x, g.shape, g, h)",
        (64, 768, 12_288),
    ),
    "RMS norm": (f"x / sqrt(mean(x * x, {ROW}) + 1e-6) * g", "", (16, 1023, 8192)),
    "min-max": (f"low = min(x, {ROW}); (x - low) / (max(x, {ROW}) - low + 1)", "", (5, 300)),
}


def rows(size: int) -> Iterator[Everyday]:
    for name, (text, native, lengths) in ROWS.items():
        for length in lengths:
            weights = {weight: (length,) for weight in "gh" if f" {weight}" in text}
            shapes = {"x": (size // length, length), **weights}
            yield Everyday("rows", name, text, shapes, native=native)


def axes(size: int) -> Iterator[Everyday]:
    side, cube = isqrt(size), round(size ** (1 / 3))
    for name, text, shape in [
        ("sum, axis 0", "sum(x, axis=0)", (side - 1, side + 1)),
        ("max, axis 1 of 3", "max(x, axis=1)", (size // 17 // 33, 17, 33)),
        ("mean, axes 0 and 2", "mean(x, axis=(0, 2))", (size // 64 // 49, 64, 49)),
        ("variance, short rows", "var(x, axis=1)", (size // 13, 13)),
        ("argmax, axis 0", "argmax(x, axis=0)", (size // 100, 100)),
        ("cumsum, axis 0", "cumsum(x, axis=0)", (side, side)),
        ("cumsum, axis 1 of 3", "cumsum(x, axis=1)", (size // 50 // 21, 50, 21)),
        ("cumsum, short rows", "cumsum(x, axis=1)", (size // 37, 37)),
        ("axes 2, 0, 1", "transpose(x, (2, 0, 1))", (cube - 1, cube, cube + 1)),
        ("axes 0, 2, 3, 1", "transpose(x, (0, 2, 3, 1))", (size // 24 // 57**2, 24, 57, 57)),
        ("axes 1, 0, 2", "transpose(x, (1, 0, 2))", (side // 3, side // 3, 9)),
    ]:
        yield Everyday("axes", name, text, {"x": shape})


def pairs(size: int) -> Iterator[Everyday]:
    n = 2 * isqrt(size) + 1
    squares = "sum((x[:, None] - y[None])**2, axis=2)"
    forces = """
        d = x[None] - x[:, None]
        r2 = sum(d * d, axis=2) + 0.01
        sum(d * (m / (r2 * sqrt(r2)))[:, :, None], axis=1)
    """
    potential = "sum(m / sqrt((x[:, None] - x)**2 + (y[:, None] - y)**2 + 0.01), axis=1)"
    line = (n,)
    works: list[tuple[str, str, dict[str, Shape]]] = [
        ("forces", forces, {"x": (n // 2, 3), "m": (n // 2,)}),
        ("potential", potential, {"x": line, "y": line, "m": line}),
        ("density", "mean(exp(-50 * (x[:, None] - y)**2), axis=1)", {"x": line, "y": line}),
        ("nearest centre", f"min({squares}, axis=1)", {"x": (size // 64, 8), "y": (64, 8)}),
        ("neighbours", f"sum({squares} < 5, axis=1)", {"x": (n // 4, 32), "y": (n // 4, 32)}),
        ("mean difference", "mean(abs(x[:, None] - y))", {"x": line, "y": line}),
    ]
    for name, text, shapes in works:
        yield Everyday("pairs", name, text, shapes)


NEIGHBOURS = "p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:]"
SHRINKING = f"p = 0.2 * ({NEIGHBOURS} + p[1:-1, 1:-1]);"
INSULATED = f"p = pad(u, 1, 'edge'); u = u + 0.2 * ({NEIGHBOURS} - 4 * u);"
IN_SPACE = """p = (p[:-2, 1:-1, 1:-1] + p[2:, 1:-1, 1:-1] + p[1:-1, :-2, 1:-1] + \
    p[1:-1, 2:, 1:-1] + p[1:-1, 1:-1, :-2] + p[1:-1, 1:-1, 2:] + p[1:-1, 1:-1, 1:-1]) * 0.14;"""
NINE = " + ".join(f"p[{i}:{i - 2 or ''}, {j}:{j - 2 or ''}]" for i in range(3) for j in range(3))
VELOCITIES = [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)]
STREAMED = ", ".join(f"roll(f[{i}], {c}, axis=(0, 1))" for i, c in enumerate(VELOCITIES))
BOLTZMANN = f"""
    rho = sum(f, axis=0)
    ux, uy = sum(f * cx, axis=0) / rho, sum(f * cy, axis=0) / rho
    cu = 3 * (cx * ux + cy * uy)
    f = f + 0.6 * (w * rho * (1 + cu + 0.5 * cu * cu - 1.5 * (ux * ux + uy * uy)) - f)
    stack([{STREAMED}])
"""


def stencils(size: int) -> Iterator[Everyday]:
    side, cube = isqrt(size), round(size ** (1 / 3))
    plane, odd, space = (side, side), (side - 1, side + 3), (cube, cube, cube)
    lattice = dict.fromkeys(["cx", "cy", "w"], (9, 1, 1))
    works: list[tuple[str, str, dict[str, Shape]]] = [
        ("five points", SHRINKING + "p", {"p": plane}),
        ("five points, 3 deep", 3 * SHRINKING + "p", {"p": plane}),
        ("nine points, 2 deep", 2 * f"p = ({NINE}) * 0.11;" + "p", {"p": odd}),
        ("insulated, 6 deep", 6 * INSULATED + "u", {"u": odd}),
        ("seven points", IN_SPACE + "p", {"p": space}),
        ("seven points, 3 deep", 3 * IN_SPACE + "p", {"p": space}),
        ("lattice Boltzmann", BOLTZMANN, {"f": (9, side // 3, side // 3), **lattice}),
    ]
    for name, text, shapes in works:
        yield Everyday("stencils", name, text, shapes)


def around(name: str) -> str:
    return " + ".join(f"roll({name}, {by}, axis={axis})" for axis in (0, 1) for by in (1, -1))


STEPS = {
    "heat": ("u", INSULATED),
    "Jacobi": ("p", f"p[1:-1, 1:-1] = 0.25 * ({NEIGHBOURS});"),
    "torus": ("u", f"u = u + 0.2 * ({around('u')} - 4 * u);"),
    "damped waves": ("uv", f"v = 0.99 * v + 0.1 * ({around('u')} - 4 * u); u = u + v;"),
    "Poisson": ("uf", f"p = pad(u, 1); u = 0.25 * ({NEIGHBOURS} + f);"),
}


def steps(sides: list[int]) -> Iterator[Everyday]:
    for name, (arrays, text) in STEPS.items():
        for side in sides:
            yield Everyday("steps", name, text, dict.fromkeys(arrays, (side, side)), 1000)


def everyday_works(on_gpu: bool) -> Iterator[Everyday]:
    """Each fills memory, and then a cache."""
    for kind in (maths, rows, axes, pairs, stencils):
        for size in (2**27, 2**21) if on_gpu else (2**24, 2**20):
            yield from kind(size)
    yield from steps([128, 1001, 2048, 8192] if on_gpu else [128, 501, 2048])
