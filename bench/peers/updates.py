"""Updates and loops as a user of each peer would write them. A call ends when its work is done."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from harness.work import Call
from peers.libraries import EagerLibrary, JaxLibrary, TorchLibrary
from peers.translated import STEPS_UNROLLED, repeated


def neighbours(u: Any) -> Any:
    return u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]


def screened(pad: Any, p: Any) -> Any:
    """The matrix that the conjugate gradients solve for: a Laplacian, and a little of p."""
    return 4.01 * p - neighbours(pad(p, 1))


def gradient_step(pad: Any, state: Any) -> Any:
    x, r, p, error = state
    q = screened(pad, p)
    alpha = error / (p * q).sum()
    r = r - alpha * q
    new_error = (r * r).sum()
    return x + alpha * p, r, r + new_error / error * p, new_error


def solve(step: Callable[[Any], Any], tolerance: float, b: Any) -> Any:
    state = (0 * b, 1 * b, b, (b * b).sum())
    goal = tolerance**2 * state[3]
    while state[3] > goal:
        state = step(state)
    return state[0]


class Eager(EagerLibrary):
    def jacobi(self, u: Any, steps: int) -> Call:
        def run(u: Any) -> Any:
            u = u.copy()
            for _ in range(steps):
                u[1:-1, 1:-1] = neighbours(u) / 4
            return u

        return self.ready(run, u)

    def gradients(self, b: Any, tolerance: float) -> Call:
        return self.ready(partial(solve, partial(gradient_step, self.xp.pad), tolerance), b)

    def add_at(self, a: Any, indices: Any, v: Any) -> Call:
        def run(a: Any, indices: Any, v: Any) -> Any:
            a = a.copy()
            self.xp.add.at(a, indices, v)
            return a

        return self.ready(run, a, indices, v)

    def rows(self, m: Any, rounds: int) -> Call:
        def run(m: Any) -> Any:
            m = m.copy()
            for i in range(1, rounds):
                m[i % 1000] += m[i % 1000 - 1] / 2
            return m

        return self.ready(run, m)

    def substitution(self, L: Any, b: Any) -> Call:
        def run(lower: Any, b: Any) -> Any:
            x = 0 * b
            for i in range(len(b)):
                x[i] = (b[i] - lower[i, :i] @ x[:i]) / lower[i, i]
            return x

        return self.ready(run, L, b)


class Torch(TorchLibrary):
    """With `compiles`, each step is torch.compile's, and the loops stay in Python."""

    def __init__(self, compiles: bool) -> None:
        super().__init__()
        self.compiles = compiles

    def compiled(self, function: Callable[..., Any]) -> Any:
        return self.torch.compile(function, dynamic=False) if self.compiles else function

    def jacobi(self, u: Any, steps: int) -> Call:
        def some_steps(u: Any) -> Any:
            u = u.clone()
            for _ in range(STEPS_UNROLLED):
                u[1:-1, 1:-1] = neighbours(u) / 4
            return (u,)

        run = partial(repeated, self.compiled(some_steps), steps // STEPS_UNROLLED)
        return self.ready(lambda u: run(u)[0], u)

    def gradients(self, b: Any, tolerance: float) -> Call:
        pad = self.torch.nn.functional.pad
        step = self.compiled(lambda state: gradient_step(lambda p, n: pad(p, (n,) * 4), state))
        return self.ready(partial(solve, step, tolerance), b)

    def add_at(self, a: Any, indices: Any, v: Any) -> Call:
        add = self.compiled(lambda a, indices, v: a.index_add(0, indices, v))
        return self.ready(add, a, indices, v)


class Jax(JaxLibrary):
    def jacobi(self, u: Any, steps: int) -> Call:
        def step(_: Any, u: Any) -> Any:
            return u.at[1:-1, 1:-1].set(neighbours(u) / 4)

        return self.ready(partial(self.jax.lax.fori_loop, 0, steps, step), u)

    def gradients(self, b: Any, tolerance: float) -> Call:
        def run(b: Any) -> Any:
            error = (b * b).sum()
            return self.jax.lax.while_loop(
                lambda state: state[3] > tolerance**2 * error,
                partial(gradient_step, self.jax.numpy.pad),
                (0 * b, b, b, error),
            )[0]

        return self.ready(run, b)

    def add_at(self, a: Any, indices: Any, v: Any) -> Call:
        return self.ready(lambda a, indices, v: a.at[indices].add(v), a, indices, v)


class Numba:
    """Loops in f32, parallel where that is safe."""

    def __init__(self) -> None:
        import numba

        self.numba, self.parallel = numba, numba.njit(parallel=True, error_model="numpy")

    def jacobi(self, u: Any, steps: int) -> Call:
        prange, quarter = self.numba.prange, np.float32(0.25)

        def run(u: Any) -> Any:
            u, new = u.copy(), u.copy()
            for _ in range(steps):
                for i in prange(len(u) - 2):
                    up, mid, down, out = u[i], u[i + 1], u[i + 2], new[i + 1]
                    for j in range(len(mid) - 2):
                        out[j + 1] = (up[j + 1] + down[j + 1] + mid[j] + mid[j + 2]) * quarter
                u, new = new, u
            return u

        return partial(self.parallel(run), u)

    def gradients(self, b: Any, tolerance: float) -> Call:
        prange, f32, centre = self.numba.prange, np.float32, np.float32(4.01)

        def run(b: Any) -> Any:
            rows, columns = b.shape
            x, r, q = np.zeros_like(b), b.copy(), np.empty_like(b)
            p = np.zeros((rows + 2, columns + 2), f32)
            error, beta = (b * b).sum(), f32(0)
            goal = tolerance**2 * error
            while error > goal:
                for i in prange(rows):
                    for j in range(columns):
                        p[i + 1, j + 1] = r[i, j] + beta * p[i + 1, j + 1]
                curvature = f32(0)
                for i in prange(rows):
                    up, mid, down, part = p[i], p[i + 1], p[i + 2], f32(0)
                    for j in range(columns):
                        q[i, j] = centre * mid[j + 1] - (
                            up[j + 1] + down[j + 1] + mid[j] + mid[j + 2]
                        )
                        part += q[i, j] * mid[j + 1]
                    curvature += part
                alpha, new_error = error / curvature, f32(0)
                for i in prange(rows):
                    part = f32(0)
                    for j in range(columns):
                        x[i, j] += alpha * p[i + 1, j + 1]
                        r[i, j] -= alpha * q[i, j]
                        part += r[i, j] * r[i, j]
                    new_error += part
                error, beta = new_error, new_error / error
            return x

        return partial(self.numba.njit(parallel=True, fastmath=True, error_model="numpy")(run), b)

    def add_at(self, a: Any, indices: Any, v: Any) -> Call:
        def run(a: Any, indices: Any, v: Any) -> Any:
            a = a.copy()
            for k in range(len(v)):
                a[indices[k]] += v[k]
            return a

        return partial(self.numba.njit(run), a, indices, v)
