"""What is timed: each formula, its inputs, the same in array code, and the ratio to reach."""

from collections.abc import Callable
from math import isqrt
from typing import Any

from harness.work import Shape, Work


def polynomial(_: Any, a: Any, b: Any) -> Any:
    return 2 * a * a + 3 * b * b - 4 * a * b + 1


def trigonometric(xp: Any, a: Any, b: Any) -> Any:
    return xp.sin(a) * xp.sin(a) + xp.cos(b) * xp.exp(-a * b)


def z_score(xp: Any, a: Any) -> Any:
    return (a - xp.mean(a)) / (a.std(correction=0) if xp.__name__ == "torch" else a.std())


POLYNOMIAL = "2*a*a + 3*b*b - 4*a*b + 1"
TRIGONOMETRIC = "sin(a)*sin(a) + cos(b)*exp(-a*b)"


def formulas(size: int, on_gpu: bool) -> list[Work]:
    pair: dict[str, Shape] = {"a": (size,), "b": (size,)}
    rows: list[tuple[str, str, Callable[..., Any], float, float]] = [
        ("a+b", "a+b", lambda _, a, b: a + b, 1.02, 1.1),
        ("polynomial", POLYNOMIAL, polynomial, 1.0, 1.0),
        ("trigonometric", TRIGONOMETRIC, trigonometric, 1.0, 0.25),
        (
            "root mean square",
            "sqrt(mean((a-b)^2))",
            lambda xp, a, b: xp.sqrt(xp.mean((a - b) ** 2)),
            1.0,
            0.3,
        ),
        ("z-score", "(a-mean(a))/std(a)", z_score, 1.0, 0.3),
    ]
    works = []
    for name, formula, code, gpu_reach, cpu_reach in rows:
        cpu_peers = ("NumPy",) if "mean" in formula else ("NumPy", "numexpr", "Numba")
        works.append(
            Work(
                name,
                formula,
                code,
                {"a": (size,)} if code is z_score else pair,
                reads=2 if code is z_score else 1,
                peers=("PyTorch", "torch.compile", "JAX", "CuPy") if on_gpu else cpu_peers,
                reach=gpu_reach if on_gpu else cpu_reach,
            )
        )
    return works


def maths_mixes(size: int) -> list[Work]:
    rows: list[tuple[str, Callable[..., Any]]] = [
        ("exp(a)*log(b+1)", lambda xp, a, b: xp.exp(a) * xp.log(b + 1)),
        ("log1p(a)*tanh(b)+a**b", lambda xp, a, b: xp.log1p(a) * xp.tanh(b) + a**b),
        ("atan2(a,b)+hypot(a,b)", lambda xp, a, b: xp.arctan2(a, b) + xp.hypot(a, b)),
        ("tan(a)-asin(b)*cbrt(a)", lambda xp, a, b: xp.tan(a) - xp.arcsin(b) * xp.cbrt(a)),
        ("sqrt(a)*tanh(b)", lambda xp, a, b: xp.sqrt(a) * xp.tanh(b)),
    ]
    pair: dict[str, Shape] = {"a": (size,), "b": (size,)}
    return [Work(text, text, code, pair, peers=("NumPy",), reach=0.5) for text, code in rows]


def shapes_and_types(size: int, on_gpu: bool) -> list[Work]:
    side, long = isqrt(size), size // 4
    square, tall, wide = (side, side), (long, 3), (3, long)

    def add(_: Any, a: Any, b: Any) -> Any:
        return a + b

    def transposed(xp: Any, a: Any) -> Any:
        return a.T.contiguous() if xp.__name__ == "torch" else a.T.copy()

    def total(axis: int | None) -> Callable[..., Any]:
        return lambda _, a: a.sum() if axis is None else a.sum(axis)

    rows: list[tuple[str, str, Callable[..., Any], list[Shape], str]] = [
        ("matrix + row", "a+b", add, [square, (side,)], "float32"),
        ("matrix + column", "a+b", add, [square, (side, 1)], "float32"),
        ("column + row", "a+b", add, [(side, 1), (side,)], "float32"),
        ("Nx3 + row", "a+b", add, [tall, (3,)], "float32"),
        ("Nx3 + column", "a+b", add, [tall, (long, 1)], "float32"),
        ("transpose", "transpose(a)", transposed, [square], "float32"),
        ("transpose, odd sides", "transpose(a)", transposed, [(side - 1, side + 3)], "float32"),
        ("transpose Nx3", "transpose(a)", transposed, [tall], "float32"),
        ("sum Nx3, axis 0", "sum(a, axis=0)", total(0), [tall], "float32"),
        ("sum Nx3, axis 1", "sum(a, axis=1)", total(1), [tall], "float32"),
        ("sum 3xN, axis 0", "sum(a, axis=0)", total(0), [wide], "float32"),
        ("sum 3xN, axis 1", "sum(a, axis=1)", total(1), [wide], "float32"),
        ("sum square, axis 0", "sum(a, axis=0)", total(0), [square], "float32"),
        ("sum square, axis 1", "sum(a, axis=1)", total(1), [square], "float32"),
        ("f64 a+b", "a+b", add, [(size,), (size,)], "float64"),
        ("f64 sum", "sum(a)", total(None), [(size,)], "float64"),
        ("u8 a+b", "a+b", add, [(4 * size,), (4 * size,)], "uint8"),
        ("u8 sum", "sum(a)", total(None), [(4 * size,)], "uint8"),
    ]
    peers = ("PyTorch",) if on_gpu else ("NumPy",)
    return [
        Work(name, formula, code, dict(zip("ab", shapes, strict=False)), dtype, peers=peers)
        for name, formula, code, shapes, dtype in rows
    ]
