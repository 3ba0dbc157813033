"""Some everyday formulas as a user of Numba would write them: parallel loops, in f32."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from numba import njit, prange

from harness.work import Call

f32 = np.float32


def softmax(x: Any) -> Any:
    out = np.empty_like(x)
    for i in prange(len(x)):
        row, into, top, total = x[i], out[i], x[i].max(), f32(0)
        for j in range(len(row)):
            into[j] = np.exp(row[j] - top)
            total += into[j]
        for j in range(len(row)):
            into[j] /= total
    return out


def rms_norm(x: Any, g: Any) -> Any:
    out = np.empty_like(x)
    for i in prange(len(x)):
        row, into, total = x[i], out[i], f32(0)
        for j in range(len(row)):
            total += row[j] * row[j]
        root = np.sqrt(total / f32(len(row)) + f32(1e-6))
        for j in range(len(row)):
            into[j] = row[j] / root * g[j]
    return out


def potential(x: Any, y: Any, m: Any) -> Any:
    out = np.empty_like(x)
    for i in prange(len(x)):
        total = f32(0)
        for j in range(len(x)):
            total += m[j] / np.sqrt((x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2 + f32(0.01))
        out[i] = total
    return out


def five_points(p: Any) -> Any:
    out = np.empty((p.shape[0] - 2, p.shape[1] - 2), f32)
    for i in prange(len(out)):
        up, mid, down, into = p[i], p[i + 1], p[i + 2], out[i]
        for j in range(len(into)):
            into[j] = f32(0.2) * (up[j + 1] + down[j + 1] + mid[j] + mid[j + 2] + mid[j + 1])
    return out


def jacobi(p: Any, steps: int) -> Any:
    p, new = p.copy(), p.copy()
    for _ in range(steps):
        for i in prange(len(p) - 2):
            up, mid, down, into = p[i], p[i + 1], p[i + 2], new[i + 1]
            for j in range(len(mid) - 2):
                into[j + 1] = f32(0.25) * (up[j + 1] + down[j + 1] + mid[j] + mid[j + 2])
        p, new = new, p
    return p


LOOPS: dict[str, Callable[..., Any]] = {
    "softmax": softmax,
    "RMS norm": rms_norm,
    "potential": potential,
    "five points": five_points,
    "Jacobi": jacobi,
}


@cache
def compiled(name: str) -> Any:
    return njit(parallel=True, fastmath={"reassoc"}, error_model="numpy")(LOOPS[name])


def ready(name: str, inputs: dict[str, Any], steps: int) -> Call:
    return partial(compiled(name), *inputs.values(), *([steps] if steps else []))
