"""Times Fourier transforms, and the filters that are made of them."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from binding import Context
from harness.kernels import Kernel, kernel_rows
from harness.report import Row
from harness.work import Call
from suites.products import arrays

FRAME, HOP, WEIGHTS = 1024, 256, 4096
# Each of these takes a module of transforms, an array module, and the inputs.
Code = Callable[..., Any]


def by_scipy(code: Code, context: Context, *inputs: Any) -> Call | None:
    fft = import_module("scipy.fft")

    def call() -> Any:
        with fft.set_workers(-1):
            return code(fft, np, *inputs)

    return call if context.uses_own_maths else None


def kernel(title: str, formula: str, code: Code, inputs: Any, reach: float) -> Kernel:
    return Kernel(
        f"fourier: {title}",
        formula,
        lambda xp, *each: code(xp.fft, xp, *each),
        inputs,
        reach,
        others={"SciPy": partial(by_scipy, code)},
    )


def transform(name: str, fft: Any, _: Any, a: Any) -> Any:
    return getattr(fft, name)(a)


def transforms(on_gpu: bool) -> Iterator[Kernel]:
    bits = 26 if on_gpu else 22
    even, smooth, prime = (1.1, 1.3, 2.0) if on_gpu else (1.0, 1.2, 1.5)
    lengths = dict.fromkeys([64, 1024, 4096, 2**16, 2**bits], even)
    lengths |= dict.fromkeys([1000, 2205, 44_100], smooth)
    lengths |= dict.fromkeys([127, 1009, 65_537], prime)
    shapes = [("fft", "c8", (2**bits // n, n), reach) for n, reach in lengths.items()]
    shapes += [
        ("fft", "c16", (2**bits // 1024, 1024), even),
        ("rfft", "f4", (2**bits // 512, 1024), even),
        ("fft2", "c8", (2 ** (bits // 2),) * 2, even),
        ("rfft2", "f8", (2 ** (bits // 2),) * 2, even),
        ("fftn", "c8", (2 ** (bits // 3),) * 3, even),
    ]
    for name, dtype, shape, reach in shapes:
        title = f"{name} {dtype}, {' x '.join(map(str, shape))}"
        yield kernel(title, f"{name}(a)", partial(transform, name), arrays(dtype, a=shape), reach)


def filtered(fft: Any, _: Any, a: Any, h: Any) -> Any:
    return fft.irfft(fft.rfft(a) * h)


def spectrogram(fft: Any, xp: Any, a: Any, window: Any) -> Any:
    """Its frames are slices side by side, which every library can make."""
    hops, times = a.reshape(-1, HOP), FRAME // HOP
    frames = xp.hstack([hops[i : len(hops) - times + 1 + i] for i in range(times)])
    return xp.abs(fft.rfft(frames * window))


def convolved(fft: Any, _: Any, a: Any, w: Any) -> Any:
    length = len(a) + len(a) // 8
    return fft.irfft(fft.rfft(a, length) * fft.rfft(w, length))[: len(a) + len(w) - 1]


def by_overlap_add(context: Context, a: Any, w: Any) -> Call | None:
    def code(*_: Any) -> Any:
        return import_module("scipy.signal").oaconvolve(a, w)

    return by_scipy(code, context)


def filters(on_gpu: bool) -> Iterator[Kernel]:
    size, reach = (2**26, 0.9) if on_gpu else (2**22, 0.8)
    inputs = arrays("f4", a=(size // 4096, 4096), h=(2049,))
    yield kernel("a filter", "irfft(rfft(a) * h)", filtered, inputs, reach)
    formula, inputs = f"spectrogram(a, {FRAME}, {HOP}, w)", arrays("f4", a=(size // 2,), w=(FRAME,))
    yield kernel("a spectrogram", formula, spectrogram, inputs, reach)
    for dtype in "f4", "f8":
        inputs = arrays(dtype, a=(size,), w=(WEIGHTS,))
        row = kernel(f"convolve {dtype}, {WEIGHTS}", "convolve(a, w)", convolved, inputs, reach)
        row.others["SciPy's oaconvolve"] = by_overlap_add
        yield row


def rows(contexts: dict[str, Context], only: str, has_peers: bool, _: float) -> Iterator[Row]:
    on_gpu = not contexts["Clave"].uses_own_maths
    return kernel_rows([*transforms(on_gpu), *filters(on_gpu)], contexts, only, has_peers)
