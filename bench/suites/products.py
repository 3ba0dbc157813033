"""Times matrix products, linear algebra, and the examples that are made of them."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from binding import Context
from harness.kernels import Kernel, kernel_rows, noise
from harness.report import Row
from harness.work import Call, Shape
from peers import clblast
from suites.updates import example

COMPONENTS, EPOCHS, RATE = 10, 20, 0.1


def arrays(dtype: str, **shapes: Shape) -> Callable[[], dict[str, Any]]:
    return lambda: {name: noise(dtype, *shape) for name, shape in shapes.items()}


def definite(dtype: str, *stack: int, side: int, has_b: bool = False) -> dict[str, Any]:
    a = noise(dtype, *stack, side, side)
    a = (a + a.swapaxes(-1, -2)) / side**0.5 + 9 * np.eye(side, dtype=dtype)
    return {"a": a} | ({"b": noise(dtype, *stack, side, 1)} if has_b else {})


def multiply(_: Any, a: Any, b: Any) -> Any:
    return a @ b


def products(on_gpu: bool) -> Iterator[Kernel]:
    squares = {"f4": 1.08, "f8": 1.2, "f2": 1.6} if on_gpu else {"f4": 1.05, "f8": 1.05}
    for dtype, reach in squares.items():
        for side in (1024, 2001, 4096, 8192) if on_gpu else (1024, 2001, 4096):
            has_clblast = dtype != "f2" and (on_gpu or side == 1024)
            yield Kernel(
                f"product: square {dtype}, {side}",
                "f16(a @ b)" if dtype == "f2" else "a @ b",
                multiply,
                arrays(dtype, a=(side, side), b=(side, side)),
                reach,
                3e-3,
                others={"CLBlast": clblast.product} if has_clblast else {},
            )
    reach, size = (1.0, 2**26) if on_gpu else (1.05, 2**24)
    side = int(size**0.5)
    shapes: dict[str, tuple[Shape, Shape]] = {
        "matrix by vector": ((side, side), (side,)),
        "vector by matrix": ((side,), (side, side)),
        "tall by 32x32": ((size // 32, 32), (32, 32)),
    }
    shapes |= {f"stacks of {n}x{n}": ((size // 4 // n**2, n, n),) * 2 for n in (3, 8, 21, 64)}
    for title, (a, b) in shapes.items():
        yield Kernel(f"product: {title}", "a @ b", multiply, arrays("f4", a=a, b=b), reach)
    for n in (4, 50):
        inputs = arrays("f4", a=(size // n, n), b=(size // n, n))
        yield Kernel(f"product: thin, {n} wide", "a.T @ b", lambda _, a, b: a.T @ b, inputs, reach)
    yield Kernel(
        "product: tanh(a @ b + c), 1024",
        "tanh(a @ b + c)",
        lambda xp, a, b, c: xp.tanh(a @ b + c),
        arrays("f4", a=(1024, 1024), b=(1024, 1024), c=(1024,)),
        reach,
    )


def linalg(name: str, xp: Any, *inputs: Any) -> Any:
    return getattr(xp.linalg, name)(*inputs)


def by_lapack(name: str, context: Context, a: Any, *b: Any) -> Call | None:
    """The quickest route through SciPy, for a symmetric matrix that it need not transpose."""
    scipy = import_module("scipy.linalg")
    calls = {
        "solve": lambda: scipy.lu_solve(scipy.lu_factor(a.T, check_finite=False), *b),
        "cholesky": lambda: scipy.cholesky(a.T, check_finite=False).T,
        "lstsq": lambda: scipy.get_lapack_funcs("gels", [a])(a.T, *b, lwork=64 * len(a))[1],
    }
    return calls[name] if context.uses_own_maths else None


def factorizations(on_gpu: bool) -> Iterator[Kernel]:
    for dtype in ("f4", "f8"):
        for name, formula, reach in [
            ("solve", "solve(a, b)", 1.5),
            ("cholesky", "cholesky(a)", 2.5),
            ("lstsq", "lstsq(a, b)[0]", 1.5),
        ]:
            yield Kernel(
                f"linear algebra: {name} {dtype}, 4096",
                formula,
                partial(linalg, name),
                partial(definite, dtype, side=4096, has_b=name != "cholesky"),
                reach if on_gpu else 1.1,
                # The others' lstsq is a whole SVD, which takes ten times as long.
                only=("PyTorch",) if name == "lstsq" else (),
                others={"SciPy": partial(by_lapack, name)},
            )
    formulas = {"solve": "solve(a, b)", "inv": "inv(a)", "det": "det(a)"}
    for name, formula in (formulas | {"eigh": "w, v = eigh(a); w, v"}).items():
        for side, dtype in [(3, "f8"), (4, "f4")]:
            yield Kernel(
                f"linear algebra: {name}, 10^6 of {side}x{side} {dtype}",
                formula,
                partial(linalg, name),
                partial(definite, dtype, 10**6, side=side, has_b=name == "solve"),
                0.5 if on_gpu else 0.3,
            )


def regression(xp: Any, features: Any, y: Any) -> Any:
    design = xp.column_stack([xp.ones_like(y), features])
    weights = xp.linalg.lstsq(design, y, rcond=None)[0]
    return weights, 1 - xp.sum((y - design @ weights) ** 2) / xp.sum((y - xp.mean(y)) ** 2)


def pca(xp: Any, x: Any) -> Any:
    centred = x - xp.mean(x, axis=0)
    variances, directions = xp.linalg.eigh(centred.T @ centred / (len(x) - 1))
    return variances[::-1][:COMPONENTS], centred @ directions[:, ::-1][:, :COMPONENTS]


def network(xp: Any, x: Any, y: Any, v: Any, w: Any) -> Any:
    b, c = xp.zeros_like(v[0]), xp.zeros_like(w[0])
    for _ in range(EPOCHS):
        hidden = xp.tanh(x @ v + b)
        error = (hidden @ w + c - y) / len(x)
        back = error @ w.T * (1 - hidden**2)
        v, b = v - RATE * (x.T @ back), b - RATE * xp.sum(back, axis=0)
        w, c = w - RATE * (hidden.T @ error), c - RATE * xp.sum(error, axis=0)
    return v, b, w, c


def examples(on_gpu: bool) -> Iterator[Kernel]:
    count, peer = (2**20, "JAX") if on_gpu else (2**17, "NumPy")
    layers = arrays("f4", x=(count // 16, 256), y=(count // 16, 10), v=(256, 128), w=(128, 10))
    settings = f"k, epochs, rate = {COMPONENTS}, {EPOCHS}, {RATE}\n"
    jobs: dict[Callable[..., Any], Callable[[], dict[str, Any]]] = {
        regression: arrays("f8", features=(4 * count, 20), y=(4 * count,)),
        pca: arrays("f4", x=(count, 300)),
        network: lambda: {name: each / 16 for name, each in layers().items()},
    }
    for code, inputs in jobs.items():
        formula = settings + example(code.__name__)
        yield Kernel(f"example: {code.__name__}", formula, code, inputs, 1.0, only=(peer,))


def rows(contexts: dict[str, Context], only: str, has_peers: bool, _: float) -> Iterator[Row]:
    on_gpu = not contexts["Clave"].uses_own_maths
    kernels = [*products(on_gpu), *factorizations(on_gpu), *examples(on_gpu)]
    return kernel_rows(kernels, contexts, only, has_peers)
