"""A result that its type can hold comes out right, whatever the intermediates would do."""

import bisect
import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

import exact
from exact import FLOATS, assert_near, assert_statistics, extreme_floats, fractions
from reference import assert_same
from tuning import tuned_context

each_float = pytest.mark.parametrize("dtype", FLOATS)


def statistics(arguments, prefix=""):
    return ", ".join(f"{prefix}{name}({arguments})" for name in ("sum", "mean", "var", "std"))


def assert_each_row(rows, results):
    for index, row in enumerate(rows):
        assert_statistics(fractions(row), *(each[index] for each in results), note=f"row {index}")


@each_float
def test_reductions_along_rows_and_columns(each_shape, dtype):
    generator = np.random.default_rng(1)
    for length in (37, 301):
        rows = extreme_floats(generator, dtype, length)
        assert_each_row(rows, each_shape.evaluate(statistics("a, axis=1"), a=rows))
    assert_each_row(rows, each_shape.evaluate(statistics("a, axis=0"), a=rows.T.copy()))


@each_float
def test_reductions_of_long_arrays_with_nans(each_shape, dtype):
    """Equal stretches change no mean or deviation, and make the parts differ in scale."""
    for row in extreme_floats(np.random.default_rng(2), dtype, 64):
        long = np.repeat(np.append(row, dtype(np.nan)), 1024)
        total, *others = each_shape.evaluate(statistics("a", "nan"), a=long)
        values = fractions(row)
        assert_near(total, 1024 * sum(values), 1024 * sum(map(abs, values)))
        assert_near(others[0], exact.mean(values), exact.mean([abs(x) for x in values]))
        assert_near(others[1], exact.variance(values))
        assert_near(others[2], exact.root(exact.variance(values)))


@each_float
@pytest.mark.parametrize("groups", [17, 20_000])
def test_groups_of_every_size_side_by_side(each_shape, dtype, groups):
    generator = np.random.default_rng(3)
    rows = extreme_floats(generator, dtype, 70)
    order = generator.permutation(rows.size)
    results = each_shape.evaluate(
        statistics("a, by=k, groups=n"), a=rows.ravel()[order], k=order // 70, n=groups
    )
    assert_each_row(rows, results)


@each_float
def test_reductions_in_chunks(dtype):
    small = tuned_context("", memory_limit="64K")
    rows = extreme_floats(np.random.default_rng(4), dtype, 16)
    formula = small.compile("mean(a), var(a), std(a)")
    for row in rows:
        results = formula.set(a=small.borrow(np.repeat(row, 2048))).run()
        mean, variance, deviation = (result.read() for result in results)
        values = fractions(row)
        assert_near(mean, exact.mean(values), exact.mean([abs(x) for x in values]))
        assert_near(variance, exact.variance(values))
        assert_near(deviation, exact.root(exact.variance(values)))
    factors = np.repeat(np.array([2.0**100, 3, 2.0**-100, 1 / 4], dtype), [20_000, 5, 20_000, 3])
    assert small.evaluate("prod(a)", a=small.borrow(factors)) == 3**5 / 4**3


def test_infinities_and_nans_stay_what_they_are(each_shape):
    huge, inf, nan = 1.7e308, np.inf, np.nan
    rows = np.array([[huge, huge, -inf], [inf, 1, -inf], [1, nan, huge], [inf, inf, inf]])
    sums, means, variances, deviations = each_shape.evaluate(
        statistics("a, axis=1"), a=np.tile(rows, 13)
    )
    for found in sums, means:
        np.testing.assert_array_equal(found, [-inf, nan, nan, inf])
    assert np.isnan(variances).all()
    assert np.isnan(deviations).all()


@each_float
def test_products(each_shape, dtype):
    generator = np.random.default_rng(5)
    limits = np.finfo(dtype)
    exponents = generator.integers(limits.minexp, limits.maxexp - 2, (12, 40))
    exponents = np.hstack([exponents, -exponents])
    rows = np.ldexp(
        generator.choice([-1.0, 1], (12, 80)) * generator.uniform(0.7, 1.4, (12, 80)), exponents
    )
    last = [1, limits.max / 1e3, limits.smallest_subnormal * 1000, limits.max, 0, limits.tiny] * 2
    rows = np.column_stack([rows, last]).astype(dtype)
    keys = np.arange(rows.size) // 81
    results = each_shape.evaluate(
        "prod(a, axis=1), prod(reshape(a, -1), by=k, groups=12)", a=rows, k=keys
    )
    for found in results:
        for product, row in zip(found, rows, strict=True):
            assert_near(product, math.prod(fractions(row)), epsilons=81)


@each_float
def test_correlations(each_shape, dtype):
    generator = np.random.default_rng(6)
    rows = extreme_floats(generator, dtype, 90)[:14]
    first, second = (
        rows[list(at)] for at in zip(*itertools.product(range(14), [0, 3, 6, 11]), strict=True)
    )
    found = each_shape.evaluate("corr(a, b, axis=1)", a=first, b=second)
    for correlation, a, b in zip(found, map(fractions, first), map(fractions, second), strict=True):
        expected = exact.covariance(a, b) / exact.root(exact.variance(a) * exact.variance(b))
        assert_near(correlation, expected, 1)


@each_float
def test_moving_windows(each_shape, dtype):
    """One series runs through every magnitude, so most windows have extreme neighbours."""
    generator = np.random.default_rng(7)
    for window, stretch in [(2, 40), (7, 40), (16, 50), (45, 150), (4500, 5000)]:
        series = extreme_floats(generator, dtype, stretch).ravel()
        results = each_shape.evaluate(statistics("a, n", "moving_"), a=series, n=window)
        ends = generator.integers(window, series.size + 1, 250 if window < 100 else 0)
        for end in [*ends, *range(stretch - 1, series.size, stretch)]:
            values = fractions(series[end - window : end])
            assert_statistics(values, *(each[end - 1] for each in results), note=f"{window} {end}")


@each_float
def test_quantiles(context, dtype):
    rows = extreme_floats(np.random.default_rng(8), dtype, 6)
    shares = [0, 0.3, 0.5, 0.95, 1]
    text = "median(a, axis=1), quantile(a, q, axis=1)"
    medians, quantiles = context.evaluate(text, a=rows, q=np.array(shares, dtype))
    for index, row in enumerate(rows):
        values = sorted(fractions(row))
        assert_near(medians[index], (values[2] + values[3]) / 2, epsilons=1)
        for found, share in zip(quantiles[:, index], np.array(shares, dtype), strict=True):
            rank, part = divmod(Fraction(float(share * dtype(5))), 1)
            low, high = values[rank], values[min(rank + 1, 5)]
            assert_near(found, low + (high - low) * part, max(abs(low), abs(high)), 3)
    inf = np.inf
    rows = np.resize(
        np.array([[-inf, 1, 2, 4, inf, inf], [-inf] * 3 + [inf] * 3], dtype), rows.shape
    )
    medians, quantiles = context.evaluate(text, a=rows, q=np.array([0, 0.1, 0.2, 0.7, 1], dtype))
    np.testing.assert_array_equal(medians[:2], [3, np.nan])
    np.testing.assert_array_equal(
        quantiles.T[:2], [[-inf, -inf, 1, inf, inf], [-inf] * 3 + [inf] * 2]
    )


@each_float
def test_interpolation(each_shape, dtype):
    generator = np.random.default_rng(9)
    for points, heights in itertools.product(
        *(extreme_floats(generator, dtype, 4)[:14] for _ in "xy")
    ):
        points = np.unique(points)
        if points.size < 2:
            continue
        points = np.append(points, [points[-1]] * (4 - points.size))
        x = np.concatenate(
            [points[:-1] * dtype(t) + points[1:] * dtype(1 - t) for t in (0.25, 0.5)]
        )
        found = each_shape.evaluate("interp(x, xp, fp)", x=x, xp=points, fp=heights)
        xp, fp = fractions(points), fractions(heights)
        for value, at in zip(found, fractions(x), strict=True):
            if xp[0] <= at < xp[-1]:
                i = bisect.bisect_right(xp, at) - 1
                expected = fp[i] + (fp[i + 1] - fp[i]) * (at - xp[i]) / (xp[i + 1] - xp[i])
                assert_near(value, expected, max(abs(fp[i]), abs(fp[i + 1])), 8)


@each_float
def test_even_steps(context, dtype):
    rows = extreme_floats(np.random.default_rng(10), dtype, 8)
    starts, stops = rows[:, :4].ravel(), rows[:, 4:].ravel()
    found = context.evaluate("linspace(a, b, 38)", a=starts, b=stops)
    assert_same(found[[0, -1]], np.array([starts, stops]))
    for column, start, stop in zip(found.T, fractions(starts), fractions(stops), strict=True):
        for step, value in enumerate(column):
            assert_near(value, start + (stop - start) * step / 37, max(abs(start), abs(stop)), 4)


def test_steps_over_the_whole_range(context):
    found = context.evaluate(
        "arange(-1.5e308, 1.6e308, 1e308), arange(0, 1e-300, 1e300), linspace(0, inf, 3)"
    )
    np.testing.assert_allclose(found[0], [-1.5e308, -0.5e308, 0.5e308, 1.5e308], 1e-15)
    assert found[1].tolist() == [0]
    assert found[2].tolist() == [0, np.inf, np.inf]


@each_float
def test_histograms(each_shape, dtype):
    """A value may go either way only if it is within rounding of an edge."""
    limits = np.finfo(dtype)
    for row in extreme_floats(np.random.default_rng(11), dtype, 200):
        counts = each_shape.evaluate("histogram(a, 8)", a=row)
        values = sorted(fractions(row))
        low, width = values[0], values[-1] - values[0]
        if width == 0:
            assert counts[3:5].sum() == counts.sum() == 200
            continue
        slack = width * Fraction(float(limits.eps)) * 4 + Fraction(float(limits.smallest_subnormal))
        assert counts.sum() == 200
        for index, below in enumerate(np.cumsum(counts)[:-1], 1):
            edge = low + width * index / 8
            fewest, most = (bisect.bisect_left(values, edge + side * slack) for side in (-1, 1))
            assert fewest <= below <= most


@each_float
def test_rounding_floats(context, dtype):
    """NumPy's way may take a value that is within rounding of a tie to either side."""
    limits = np.finfo(dtype)
    values = extreme_floats(np.random.default_rng(12), dtype, 6).ravel()
    most = int(math.log10(limits.max))
    for decimals in [1, 2, 7, most, most + 3, 400, 10**6, -1, -5, -most, -most - 1, -(10**6)]:
        found = context.evaluate(
            "round(a, n)", a=np.append(values, dtype([np.inf, np.nan])), n=decimals
        )
        np.testing.assert_array_equal(found[-2:], [np.inf, np.nan])
        unit = Fraction(10) ** -max(-400, min(400, decimals))
        for rounded, value in zip(found[:-2], fractions(values), strict=True):
            units = value / unit
            if abs(units) >= 2 ** (limits.nmant + 2):
                assert rounded == value
            elif abs(units % 1 - Fraction(1, 2)) > abs(units) * 4 * Fraction(float(limits.eps)):
                assert_near(rounded, round(units) * unit, epsilons=3, note=f"{decimals}")
            else:
                assert_near(rounded, value, abs(value), 16, note=f"{decimals}")
