"""Integers keep all their digits, though a float has fewer."""

import bisect
from fractions import Fraction

import numpy as np
import pytest

import exact
from exact import INTEGERS, assert_near, extreme_integers, fractions

each_wide = pytest.mark.parametrize("dtype", [np.int64, np.uint64])


def test_rounding(context):
    """Python rounds its integers exactly. What the type cannot hold saturates."""
    generator = np.random.default_rng(1)
    inputs = {}
    for dtype in INTEGERS:
        ties = np.arange(0, 126, 5).astype(dtype)
        values = extreme_integers(generator, dtype, 40).ravel()
        inputs[np.dtype(dtype).name + "s"] = np.concatenate([values, ties, -ties, ties * 10])
    for digits in [1, 2, 3, 9, 10, 18, 19, 20, 400]:
        results = context.evaluate(
            ", ".join(f"round({name}, n)" for name in inputs), n=-digits, **inputs
        )
        for found, values in zip(results, inputs.values(), strict=True):
            limits = np.iinfo(values.dtype)
            rounded = [round(value, -digits) for value in values.tolist()]
            assert found.dtype == values.dtype
            assert found.tolist() == [max(limits.min, min(limits.max, x)) for x in rounded]


def test_rounding_numbers(context):
    found = context.evaluate(
        "[round(1600000000987654321, -3), round(-2500, -3), round(15, -1), round(7, -30)]"
    )
    assert found.tolist() == [1600000000987654000, -2000, 20, 0]


@pytest.mark.parametrize(("first", "second"), [("u8", "i8"), ("i8", "u8"), ("u8", "i1")])
def test_searching_with_mixed_signs(context, first, second):
    generator = np.random.default_rng(2)
    values = np.sort(extreme_integers(generator, np.dtype(first), 50).ravel())
    wanted = np.append(extreme_integers(generator, np.dtype(second), 50), values.astype(second))
    left, right, places = context.evaluate(
        'searchsorted(a, v), searchsorted(a, v, "right"), find(a, v)', a=values, v=wanted
    )
    values, wanted = values.tolist(), wanted.tolist()
    assert left.tolist() == [bisect.bisect_left(values, value) for value in wanted]
    assert right.tolist() == [bisect.bisect_right(values, value) for value in wanted]
    assert places.tolist() == [values.index(value) if value in values else -1 for value in wanted]


@each_wide
def test_statistics(context, dtype):
    generator = np.random.default_rng(3)
    rows, others = (extreme_integers(generator, dtype, 60) for _ in range(2))
    gaps = np.where(np.arange(60) % 7 == 0, dtype(0), rows)
    variances, masked, correlations, moving, grouped = context.evaluate(
        "var(a, axis=1), var(g, axis=1, where=g != 0), corr(a, b, axis=1), moving_var(a, 9)[:, -1],"
        "var(reshape(a, -1), by=arange(300) // 60, groups=5)",
        a=rows,
        b=others,
        g=gaps,
    )
    for index, (a, b) in enumerate(zip(map(fractions, rows), map(fractions, others), strict=True)):
        assert_near(variances[index], exact.variance(a))
        assert_near(grouped[index], exact.variance(a))
        assert_near(masked[index], exact.variance([x for x in fractions(gaps[index]) if x]))
        assert_near(moving[index], exact.variance(a[-9:]))
        spread = exact.root(exact.variance(a) * exact.variance(b))
        assert_near(correlations[index], exact.covariance(a, b) / spread, 1)


def test_means_that_cancel_or_would_wrap(context):
    rows = np.array([[2**63 - 1, 2 - 2**63], [2**63 - 1, 2**63 - 1], [-(2**63), -(2**63)]])
    assert context.evaluate("mean(a, axis=1)", a=rows).tolist() == [0.5, 2.0**63, -(2.0**63)]


@each_wide
def test_histograms(context, dtype):
    start = np.iinfo(dtype).max - 80
    values = start + np.arange(81, dtype=dtype)
    weights = np.full(81, 2**55 + 1)
    even, ranged, weighed = context.evaluate(
        f"histogram(a, 4), histogram(a, 2, [{start + 11}, {start + 17}]), "
        "histogram(a, 4, weights=w)",
        a=values,
        w=weights,
    )
    assert even.tolist() == [20, 20, 20, 21]
    assert ranged.tolist() == [3, 4]
    assert weighed.tolist() == [count * (2**55 + 1) for count in (20, 20, 20, 21)]


@each_wide
def test_interpolating_between_timestamps(context, dtype):
    limits, start = np.iinfo(dtype), 1_700_000_000_000_000_001
    x = np.array([limits.min, start - 1, start, start + 1, start + 6, start + 9, limits.max], dtype)
    points = np.array([start, start + 4, start + 8], dtype)
    found = context.evaluate("interp(x, xp, [0, 8, 4], left=-1, right=-2)", x=x, xp=points)
    assert found.tolist() == [-1, -1, 0, 2, 6, -2, -2]


def test_even_steps(context):
    cases = [(2**61, 2**61 + 9, "i64"), (2**63 - 1, -(2**63), "i64"), (3, 2**64 - 1, "u64")]
    results = context.evaluate(", ".join(f"linspace({a}, {b}, 8, dtype={t})" for a, b, t in cases))
    for found, (start, stop, _) in zip(results, cases, strict=True):
        assert found.tolist() == [(start + Fraction(stop - start, 7) * i) // 1 for i in range(8)]
