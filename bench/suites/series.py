"""Checks and times the works of the series group."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from binding import Context
from harness.calls import run_and_wait
from harness.report import Row, median_seconds
from harness.work import Call, Inputs
from suites.order_works import UNIFORM

Code = Callable[..., Any]  # of the inputs

EPSILON = 2.0**-23
STRETCH = 2**16  # the results that are checked at each of a few places
POINTS = 1000


@dataclass(frozen=True)
class SeriesWork:
    name: str
    formula: str
    inputs: dict[str, str]  # formulas of the length n
    size: int
    reference: Code  # in f64, of a slice of the results and the inputs
    tolerance: float  # as a share of the largest result
    peers: dict[str, Code]  # on the CPU, of NumPy's arrays; on a GPU, of their own
    is_bound_by_memory: bool = True


def rolling(a: NDArray[Any], window: int, statistic: str) -> Any:
    import pandas as pd

    options = {"ddof": 0} if statistic == "std" else {}
    return getattr(pd.Series(a, copy=False).rolling(window), statistic)(**options).to_numpy()


def window_means(a: NDArray[Any], window: int) -> NDArray[Any]:
    """Exact but for the division, while the values are multiples of 2^-24 below 1."""
    totals = np.cumsum(np.append(0, a), dtype=np.float64)
    means: NDArray[Any] = (totals[window:] - totals[:-window]) / window
    return means


def moving_reference(window: int, statistic: str, part: slice, a: NDArray[Any]) -> Any:
    missing = max(0, window - 1 - part.start)
    values = a[part.start + missing - (window - 1) : part.stop].astype(np.float64)
    if len(values) < window:
        return np.full(part.stop - part.start, np.nan)
    if statistic == "mean":
        whole = window_means(values, window)
    else:
        whole = getattr(np.lib.stride_tricks.sliding_window_view(values, window), statistic)(1)
    return np.append(np.full(missing, np.nan), whole)


def torch_windows(a: Any, window: int, statistic: str) -> Any:
    """PyTorch has no such functions, so these are the usual ways round. They give no leading NaNs,
    and differences of a running sum let one NaN spoil all that follows."""
    if statistic == "max":
        return a.unfold(0, window, 1).amax(1)
    if statistic == "std":
        return a.unfold(0, window, 1).std(1, correction=0)
    if window <= 2:
        return a.unfold(0, window, 1).mean(1)
    totals = a.double().cumsum(0)
    return ((totals[window:] - totals[:-window]) / window).float()


def moving(size: int, on_gpu: bool, statistic: str, window: int) -> SeriesWork:
    peer, code = ("PyTorch", torch_windows) if on_gpu else ("pandas", rolling)
    return SeriesWork(
        f"series moving_{statistic} {window}",
        f"moving_{statistic}(a, {window})",
        {"a": UNIFORM},
        size,
        partial(moving_reference, window, statistic),
        0 if statistic == "max" else 16 * EPSILON,
        {peer: partial(code, window=window, statistic=statistic)},
    )


def torch_convolve(a: Any, w: Any) -> Any:
    import torch

    torch.backends.cudnn.allow_tf32 = False
    return torch.nn.functional.conv1d(a[None, None], w.flip(0)[None, None])


def convolve(size: int, on_gpu: bool, weights: int) -> SeriesWork:
    """NumPy's functions work on CuPy's arrays by calling CuPy's."""
    valid = partial(np.convolve, mode="valid")
    return SeriesWork(
        f"series convolve {weights}",
        'convolve(a, w, "valid")',
        {"a": UNIFORM, "w": f"random({weights}, seed=2)"},
        size,
        lambda part, a, w: valid(a[part.start : part.stop + weights - 1].astype(np.float64), w),
        16 * EPSILON,
        {"CuPy": valid, "PyTorch": torch_convolve} if on_gpu else {"NumPy": valid},
        is_bound_by_memory=weights < 64,
    )


def interp(size: int, on_gpu: bool) -> SeriesWork:
    points = {"xp": f"sort(random({POINTS}, seed=2))", "fp": f"random({POINTS}, seed=3)"}
    return SeriesWork(
        f"series interp {POINTS}",
        "interp(x, xp, fp)",
        {"x": UNIFORM, **points},
        size,
        lambda part, x, xp, fp: np.interp(x[part], xp, fp),
        4 * EPSILON,
        {"CuPy" if on_gpu else "NumPy": np.interp},
    )


def torch_corr(a: Any, b: Any) -> Any:
    import torch

    return torch.corrcoef(torch.stack([a, b]))


def corr(size: int, on_gpu: bool) -> SeriesWork:
    return SeriesWork(
        "series corr",
        "corr(a, b)",
        {"a": UNIFORM, "b": f"{UNIFORM} + random(n, seed=2)"},
        size,
        lambda _, a, b: np.corrcoef(a, b)[0, 1:],
        8 * EPSILON,
        {"PyTorch": torch_corr} if on_gpu else {"NumPy": np.corrcoef},
    )


def series_works(on_gpu: bool) -> list[SeriesWork]:
    size = 2**28 if on_gpu else 2**24
    return [
        *(moving(size, on_gpu, "mean", window) for window in (2, 100, 1_000_000)),
        moving(size, on_gpu, "max", 100),
        moving(size, on_gpu, "std", 100),
        convolve(size, on_gpu, 5),
        convolve(size // 16, on_gpu, 4096),
        interp(size, on_gpu),
        corr(size, on_gpu),
    ]


def check(work: SeriesWork, inputs: Inputs, result: NDArray[Any]) -> None:
    """At both ends, and at places between."""
    result = result.ravel()
    length = min(STRETCH, result.size)
    for start in set(np.linspace(0, result.size - length, 7, dtype=int).tolist()):
        part = slice(start, start + length)
        expected = work.reference(part, *inputs)
        error = work.tolerance * np.abs(np.nan_to_num(expected)).max()
        if not np.allclose(result[part], expected, rtol=0, atol=error, equal_nan=True):
            raise SystemExit(f"{work.name}: Clave's result is wrong")


def peer_call(name: str, code: Code, inputs: Inputs) -> Call:
    if name == "PyTorch":
        import torch

        tensors = [torch.from_numpy(array).cuda() for array in inputs]
        return lambda: (code(*tensors), torch.cuda.synchronize())
    if name == "CuPy":
        import cupy

        arrays = [cupy.asarray(array) for array in inputs]
        return lambda: (code(*arrays), cupy.cuda.runtime.deviceSynchronize())
    return partial(code, *inputs)


def rows(
    contexts: dict[str, Context], only: str, has_peers: bool, bytes_per_second: float
) -> Iterator[Row]:
    for work in series_works(on_gpu=not contexts["Clave"].uses_own_maths):
        if not re.search(only, work.name):
            continue
        inputs = [contexts["Clave"].evaluate(text, n=work.size) for text in work.inputs.values()]
        calls: dict[str, Call] = {}
        for name, context in contexts.items():
            arrays = dict(zip(work.inputs, map(context.upload, inputs), strict=True))
            calls[name] = partial(run_and_wait, context.compile(work.formula).set(**arrays))
            result = calls[name]().read()
            check(work, inputs, result)
        if has_peers:
            calls |= {name: peer_call(name, code, inputs) for name, code in work.peers.items()}
        limit = sum(array.nbytes for array in [*inputs, result]) / bytes_per_second
        yield Row(
            work.name, median_seconds(calls), None, limit if work.is_bound_by_memory else None
        )
