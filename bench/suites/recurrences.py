"""Checks and times the recurrences, beside NumPy, SciPy and pandas on the host."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from binding import Context
from harness.calls import run_and_wait
from harness.report import Row, median_seconds
from harness.work import Call

Array = NDArray[Any]
COLUMNS = 4096
ALPHA = 0.01


@dataclass(frozen=True)
class RecurrenceWork:
    name: str
    formula: str  # of x, and of any coefficients
    values: str  # a formula of the length n
    peer: str
    code: Callable[..., Array]  # of the same inputs; in f64 it is also the reference
    tolerance: float  # as a share of the largest result
    coefficients: dict[str, Array] = field(default_factory=dict)


def pandas_ewma(x: Array) -> Array:
    import pandas as pd

    table = pd.Series(x, copy=False) if x.ndim == 1 else pd.DataFrame(x, copy=False)
    means: Array = table.ewm(alpha=ALPHA, adjust=False).mean().to_numpy()
    return means


def scipy_lfilter(x: Array, b: Array, a: Array, axis: int) -> Array:
    from scipy.signal import lfilter

    filtered: Array = lfilter(b, a, x, axis=axis)
    return filtered


def matrix(values: str) -> str:
    return f"reshape({values}, -1, {COLUMNS})"


def cumprod(name: str, values: str, tolerance: float) -> RecurrenceWork:
    formula = "cumprod(x, axis=0)"
    return RecurrenceWork(name, formula, values, "NumPy", lambda x: x.cumprod(0), tolerance)


def ewma(name: str, values: str, tolerance: float) -> RecurrenceWork:
    formula = f"ewma(x, {ALPHA}, axis=0)"
    return RecurrenceWork(name, formula, values, "pandas", pandas_ewma, tolerance)


def lfilter(name: str, values: str, order: int, dtype: type, axis: int = -1) -> RecurrenceWork:
    """A Butterworth filter, or for order 0 a window of 32 weights."""
    from scipy.signal import butter, firwin

    b, a = butter(order, 0.2) if order else (firwin(32, 0.2), np.ones(1))
    return RecurrenceWork(
        name,
        f"lfilter(b, a, x, axis={axis})",
        values,
        "SciPy",
        partial(scipy_lfilter, axis=axis),
        1e-5 if dtype is np.float32 else 1e-11,
        {"b": b.astype(dtype), "a": a.astype(dtype)},
    )


def recurrence_works() -> list[RecurrenceWork]:
    single = "random(n, seed=1) - 0.5"
    double = f"f64({single})"
    return [
        cumprod("cumprod f32", f"1 + ({single}) / 1000", 1e-2),
        cumprod("cumprod f64", f"1 + {double} / 1000", 1e-10),
        cumprod("cumprod f64 columns", matrix(f"1 + {double} / 1000"), 1e-12),
        RecurrenceWork(
            "cummax f32", "cummax(x)", single, "NumPy", lambda x: np.maximum.accumulate(x), 0
        ),
        ewma("ewma f32", single, 1e-6),
        ewma("ewma f64", double, 1e-12),
        ewma("ewma f64 5% NaN", f"where(random(n, seed=2) < 0.05, nan, {double})", 1e-12),
        ewma("ewma f64 columns", matrix(double), 1e-12),
        lfilter("lfilter f32 order 2", single, 2, np.float32),
        lfilter("lfilter f64 order 2", double, 2, np.float64),
        lfilter("lfilter f64 order 8", double, 8, np.float64),
        lfilter("lfilter f64 order 8 rows", matrix(double), 8, np.float64),
        lfilter("lfilter f64 order 8 columns", matrix(double), 8, np.float64, axis=0),
        lfilter("lfilter f64 FIR 32", double, 0, np.float64),
    ]


def check(work: RecurrenceWork, inputs: dict[str, Array], result: Array) -> None:
    expected = work.code(**{name: array.astype(np.float64) for name, array in inputs.items()})
    error = work.tolerance * np.nanmax(np.abs(expected))
    if not np.allclose(result, expected, rtol=0, atol=error, equal_nan=True):
        raise SystemExit(f"{work.name}: Clave's result is wrong")


def rows(
    contexts: dict[str, Context], only: str, has_peers: bool, bytes_per_second: float
) -> Iterator[Row]:
    size = 2**24 if contexts["Clave"].uses_own_maths else 2**26
    for work in recurrence_works():
        name = f"recurrence {work.name}"
        if not re.search(only, name):
            continue
        inputs = {"x": contexts["Clave"].evaluate(work.values, n=size), **work.coefficients}
        calls: dict[str, Call] = {}
        for label, context in contexts.items():
            arrays = {key: context.upload(array) for key, array in inputs.items()}
            calls[label] = partial(run_and_wait, context.compile(work.formula).set(**arrays))
            check(work, inputs, calls[label]().read())
        if has_peers:
            calls[work.peer] = partial(work.code, **inputs)
        yield Row(name, median_seconds(calls), None, 2 * inputs["x"].nbytes / bytes_per_second)
