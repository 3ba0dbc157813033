"""The example jobs as a user of each peer would write them. A call ends when its work is done."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from harness.work import Call
from peers.libraries import JaxLibrary, TorchLibrary

RATE, VOLATILITY = 0.02, 0.3
# So that a compiler can keep rounds in registers, and a call's own cost is spread.
MANDELBROT_ROUNDS_PER_CALL, HEAT_STEPS_PER_CALL = 32, 10

# ---- For PyTorch and JAX alike


def black_scholes(xp: Any, erf: Any, spot: Any, strike: Any, years: Any) -> Any:
    spread = VOLATILITY * xp.sqrt(years)
    d = (xp.log(spot / strike) + (RATE + VOLATILITY**2 / 2) * years) / spread
    discounted = strike * xp.exp(-RATE * years)
    call = spot * (0.5 + 0.5 * erf(d * 0.5**0.5)) - discounted * (
        0.5 + 0.5 * erf((d - spread) * 0.5**0.5)
    )
    return call, call - spot + discounted


def mandelbrot_round(real: Any, imaginary: Any, state: Any) -> Any:
    x, y, count = state
    x, y = x * x - y * y + real, 2 * x * y + imaginary
    return x, y, count + (x * x + y * y <= 4)


def axes(n: int) -> Any:
    line = np.arange(n, dtype=np.float32) * (3 / n)
    return line - 2, line[:, None] - 1.5


def padded_step(pad: Callable[[Any], Any], u: Any) -> Any:
    p = pad(u)
    return u + 0.2 * (p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:] - 4 * u)


def rolled_step(xp: Any, u: Any) -> Any:
    near = xp.roll(u, 1, 0) + xp.roll(u, -1, 0) + xp.roll(u, 1, 1) + xp.roll(u, -1, 1)
    return u + 0.2 * (near - 4 * u)


def repeated(step: Callable[[Any], Any], count: int, state: Any) -> Any:
    for _ in range(count):
        state = step(state)
    return state


class Torch(TorchLibrary):
    def __init__(self, steps_per_call: int = 1) -> None:
        super().__init__()
        self.steps_per_call = steps_per_call

    def compiled(self, function: Callable[..., Any]) -> Any:
        return self.torch.compile(lambda *arguments: function(*arguments), dynamic=False)

    def black_scholes(self, spot: Any, strike: Any, years: Any, **_: float) -> Call:
        function = partial(black_scholes, self.torch, self.torch.erf)
        return self.ready(self.compiled(function), spot, strike, years)

    def monte_carlo_pi(self, n: int) -> Call:
        def estimate() -> Any:
            x, y = self.torch.rand(n, device="cuda"), self.torch.rand(n, device="cuda")
            return (x * x + y * y <= 1).sum() * (4 / n)

        return self.ready(self.compiled(estimate))

    def mandelbrot(self, n: int, rounds: int) -> Call:
        some = self.compiled(
            lambda real, imaginary, state: repeated(
                lambda now: mandelbrot_round(real, imaginary, now),
                MANDELBROT_ROUNDS_PER_CALL,
                state,
            )
        )

        def run(real: Any, imaginary: Any, *zeros: Any) -> Any:
            calls = rounds // MANDELBROT_ROUNDS_PER_CALL
            return repeated(partial(some, real, imaginary), calls, zeros)[2]

        return self.ready(run, *axes(n), *(np.zeros((n, n), code) for code in "ffi"))

    def diffuse(self, step: Callable[[Any], Any], u: Any, steps: int) -> Call:
        some = self.compiled(partial(repeated, step, self.steps_per_call))
        return self.ready(partial(repeated, some, steps // self.steps_per_call), u)

    def heat(self, u: Any, steps: int) -> Call:
        def pad(plate: Any) -> Any:
            return self.torch.nn.functional.pad(plate[None], (1, 1, 1, 1), "replicate")[0]

        return self.diffuse(partial(padded_step, pad), u, steps)

    def heat_on_a_torus(self, u: Any, steps: int) -> Call:
        return self.diffuse(partial(rolled_step, self.torch), u, steps)


class Jax(JaxLibrary):
    def __init__(self, steps_per_call: int = 1) -> None:
        super().__init__()
        self.steps_per_call = steps_per_call

    def loop(self, step: Callable[[Any], Any], count: int, unroll: int, state: Any) -> Any:
        return self.jax.lax.fori_loop(0, count, lambda _, now: step(now), state, unroll=unroll)

    def black_scholes(self, spot: Any, strike: Any, years: Any, **_: float) -> Call:
        return self.ready(partial(black_scholes, self.xp, self.jax.lax.erf), spot, strike, years)

    def monte_carlo_pi(self, n: int) -> Call:
        def estimate(key: Any) -> Any:
            x, y = (self.jax.random.uniform(part, (n,)) for part in self.jax.random.split(key))
            return (x * x + y * y <= 1).sum() * (4 / n)

        return self.ready(estimate, self.jax.random.key(0))

    def mandelbrot(self, n: int, rounds: int) -> Call:
        def run(real: Any, imaginary: Any) -> Any:
            zeros = tuple(self.xp.zeros((n, n), code) for code in "ffi")
            step = partial(mandelbrot_round, real, imaginary)
            return self.loop(step, rounds, MANDELBROT_ROUNDS_PER_CALL, zeros)[2]

        return self.ready(run, *axes(n))

    def heat(self, u: Any, steps: int) -> Call:
        step = partial(padded_step, lambda plate: self.xp.pad(plate, 1, "edge"))
        return self.ready(partial(self.loop, step, steps, self.steps_per_call), u)

    def heat_on_a_torus(self, u: Any, steps: int) -> Call:
        step = partial(rolled_step, self.xp)
        return self.ready(partial(self.loop, step, steps, self.steps_per_call), u)


class Numba:
    """Parallel loops in f32 throughout, into memory that they have written before."""

    def __init__(self) -> None:
        import numba

        self.numba, self.parallel = numba, numba.njit(parallel=True, error_model="numpy")

    def black_scholes(self, spot: Any, strike: Any, years: Any, **_: float) -> Call:
        prange, f32 = self.numba.prange, np.float32

        def price(spot: Any, strike: Any, years: Any, call: Any, put: Any) -> Any:
            half, root = f32(0.5), f32(0.5**0.5)
            for i in prange(spot.size):
                spread = f32(VOLATILITY) * math.sqrt(years[i])
                drift = f32(RATE + VOLATILITY**2 / 2) * years[i]
                d = (math.log(spot[i] / strike[i]) + drift) / spread
                discounted = strike[i] * math.exp(f32(-RATE) * years[i])
                call[i] = spot[i] * (half + half * math.erf(d * root)) - discounted * (
                    half + half * math.erf((d - spread) * root)
                )
                put[i] = call[i] - spot[i] + discounted
            return call, put

        return partial(self.parallel(price), spot, strike, years, spot.copy(), spot.copy())

    def monte_carlo_pi(self, n: int) -> Call:
        prange = self.numba.prange

        def estimate(n: int) -> float:
            inside = 0
            for _ in prange(n):
                inside += np.random.random() ** 2 + np.random.random() ** 2 <= 1
            return 4 * inside / n

        return partial(self.parallel(estimate), n)

    def mandelbrot(self, n: int, rounds: int) -> Call:
        """It stops at a point's escape."""
        prange, f32 = self.numba.prange, np.float32

        def draw(real: Any, imaginary: Any, rounds: int, counts: Any) -> Any:
            for row in prange(n):
                for column in range(n):
                    x, y, count = f32(0), f32(0), 0
                    while count < rounds:
                        x, y = x * x - y * y + real[column], f32(2) * x * y + imaginary[row, 0]
                        if x * x + y * y > f32(4):
                            break
                        count += 1
                    counts[row, column] = count
            return counts

        return partial(self.parallel(draw), *axes(n), rounds, np.zeros((n, n), np.int32))

    def heat(self, u: Any, steps: int) -> Call:
        prange, rate, four = self.numba.prange, np.float32(0.2), np.float32(4)

        def advance(u: Any, new: Any) -> None:
            last = u.shape[1] - 1
            for i in prange(len(u)):
                row = np.int64(i)
                up, mid, down = u[max(row - 1, 0)], u[row], u[min(row + 1, len(u) - 1)]
                out = new[row]
                for j in range(last - 1):
                    near = up[j + 1] + down[j + 1] + mid[j] + mid[j + 2]
                    out[j + 1] = mid[j + 1] + rate * (near - four * mid[j + 1])
                for j in (0, last):
                    near = up[j] + down[j] + mid[max(j - 1, 0)] + mid[min(j + 1, last)]
                    out[j] = mid[j] + rate * (near - four * mid[j])

        step, buffers = self.parallel(advance), [u.copy(), u.copy()]

        def run() -> Any:
            now = u
            for number in range(steps):
                step(now, buffers[number % 2])
                now = buffers[number % 2]
            return now

        return run
