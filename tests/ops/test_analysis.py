"""Statistics, calculus, polynomials and sets, against NumPy.

They are made of reductions, sorts and searches, whose kernels have tests of their own.
"""

import numpy as np
import pytest

from numpy_twin import assert_agree, assert_refused, strided
from reference import sample


@pytest.fixture(params=["finite", "nan", "empty"])
def data(request):
    """The first two have the same shapes, and so share their kernels."""
    generator, n = np.random.default_rng(5), 0 if request.param == "empty" else 41
    arrays = {
        "m": generator.normal(3, 2, (5, n)),
        "y": generator.normal(0, 1, n),
        "x": np.cumsum(generator.uniform(0.1, 1, n)),
        "k": generator.integers(1, 4, n),
    }
    if request.param == "nan":
        arrays["m"][1, 7] = arrays["y"][20] = np.nan
    return {name: strided(values) for name, values in arrays.items()}


def test_averages(context, data):
    cases = ["average(m, axis=1, returned=true)", "ptp(m, axis=0)", "cumulative_sum(k)"]
    cases += ["average(m, axis=0, weights=[1, 2, 3, 4, 5], returned=true, keepdims=true)"]
    cases += ["cumulative_sum(m, axis=1, include_initial=true)"]
    if len(data["x"]):
        cases += ["average(k, weights=k)", "average(m, axis=(1, 0), weights=transpose(m * 0 + x))"]
    assert_agree(context, cases, 1e-14, **data)


def test_percentiles(context, data):
    cases = ["percentile(m, 30, axis=0)"]
    if len(data["x"]):
        cases += ["nanpercentile(y, [0, 12.5, 100])"]
    assert_agree(context, cases, **data)


def test_covariance(context, data):
    cases = ["cov(m)", "cov(k, y, bias=true)", "corrcoef(transpose(m), y, rowvar=false)"]
    if len(data["x"]):
        cases += ["cov(m, ddof=2, fweights=k, aweights=x)"]
    assert_agree(context, cases, 1e-14, **data)


def test_calculus(context, data):
    cases = ["trapezoid(y, x)", "trapezoid(m, dx=0.5, axis=0)", "trapezoid(m, m * m)"]
    cases += ["gradient(m, 0.5, axis=0, edge_order=2)", "gradient(m, [0, 1, 3, 4, 9], axis=0)"]
    if len(data["x"]):
        cases += ["gradient(m, 2, x, edge_order=2)", "gradient(y, arange(41) * 2)", "gradient(k)"]
    assert_agree(context, cases, 1e-14, **data)


def test_narrow_and_wide_integers_lose_nothing(context):
    times = 1_700_000_000_000_000_000 + np.array([0, 1, 3, 7])
    levels = np.array([250, 255, 3, 200], np.uint8)
    cases = [
        ("trapezoid(levels, t)", "trapezoid(levels * 1.0, t - t[0])"),
        ("gradient(levels, t)", "gradient(levels, t - t[0])"),
        ("cov(t)", "cov(t - t[0])"),
    ]
    assert_agree(context, cases, 1e-15, t=times, levels=levels)


def test_polyval(context, data):
    cases = ["polyval([2, 0, -1.5, 3], y)", "polyval([3, 1], k)", "polyval([], y)", "polyval(m, 2)"]
    assert_agree(context, cases, **data)


@pytest.mark.parametrize("data", ["finite", "nan"], indirect=True)
def test_polyfit(context, data):
    cases = [("polyfit(x, transpose(m), 3, w=k)", "stack([polyfit(x, r, 3, w=k) for r in m], 1)")]
    assert_agree(context, [*cases, "polyfit(k, y, 0)"], 1e-13, **data)


def test_polyfit_far_from_the_origin_and_where_it_is_unsettled(context):
    text, years = "polyfit(x, y, 3)", np.arange(1950.0, 2030)
    exact = np.array([1.0, -6000, 12_000_001, -8_000_002_000])
    fitted = context.evaluate(text, x=years, y=np.polyval(exact, years))
    np.testing.assert_allclose(fitted, exact, 1e-13)
    for x in [years % 3 / 7, years * 0, np.where(years == 2000, np.nan, years)]:
        assert_refused(context, text, "lower the degree", x=x, y=years)


@pytest.fixture(params=[300, 0], ids=["full", "empty"])
def repeats(request):
    generator = np.random.default_rng(6)
    return {
        "a": strided(sample(generator, request.param, float, 0.3).round() + 0.0),
        "k": strided(generator.integers(-3, 4, request.param, np.int8)),
    }


def test_membership(each_shape, repeats):
    cases = ["isin(a, a[:40])", "isin(a, [1, nan, -0.0])", "isin(k, [300, 2], invert=true)"]
    assert_agree(each_shape, [*cases, "isin(a, [])", "isin([1, 2], k[:0])"], **repeats)


@pytest.mark.parametrize("edges", [[-5, 0, 0, 3, 9], [9, 3, 0, 0, -5]])
def test_digitize(context, repeats, edges):
    cases = ["digitize(a, b)", "digitize(a, b, right=true)", "digitize(a, b[:0])"]
    assert_agree(context, cases, b=np.array(edges, float), **repeats)


def test_lexsort(each_shape, repeats):
    assert_agree(each_shape, ["lexsort((a, k))"], **repeats)


def test_lexsort_takes_the_rows_of_an_array(context):
    keys = np.random.default_rng(7).integers(0, 3, (3, 20, 2), np.uint8)
    assert_agree(context, ["lexsort(keys, axis=0)"], keys=keys)


def test_unique_keeps_every_nan(context, repeats):
    """NumPy's own unique_ functions promise no order."""
    returns = "return_index=true, return_inverse=true, return_counts=true"
    cases = [
        ("unique_all(a)", f"unique(a, equal_nan=false, {returns})"),
        ("unique_counts(a)", "unique(a, equal_nan=false, return_counts=true)"),
        ("unique_inverse(a)", f"unique(a, equal_nan=false, {returns})[::2]"),
        ("unique_values(a)", "sort(unique_values(a))"),
    ]
    assert_agree(context, cases, **repeats)


def test_histogram2d(context, data):
    counted = ["x, k, 4", "y, x, [[-1, 0, 0.5, 2], 3], [[0, 1], [1, 15]]"]
    cases = [(f"histogram2d({text})", f"histogram2d({text})[0].astype(i64)") for text in counted]
    weighed = "histogram2d(y, x, [2, 3], [[-1, 1], [0, 20]], weights=x, density=true)"
    assert_agree(context, [*cases, (weighed, f"{weighed}[0]")], 1e-14, **data)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("average(m, weights=v)", "that of the axes in axis="),
        ("average(v, weights=v - 1)", "add up to 0"),
        ("cumulative_sum(m)", "needs axis="),
        ("percentile(v, 101)", "from 0 to 100"),
        ("ptp(v[:0])", "empty range"),
        ("cov(m[None])", "a vector or a matrix"),
        ("cov(m, v[1:])", "3 and 2 observations"),
        ("cov(v, aweights=v[1:])", "each of the 3 observations"),
        ("cov(v, fweights=v / 2)", "must be whole"),
        ("corrcoef(m, dtype=i32)", "f32 or f64"),
        ("gradient(v[:0])", "2 or more values"),
        ("gradient(m, edge_order=2)", "3 or more values"),
        ("gradient(v, edge_order=3)", "1 or 2"),
        ("gradient(m, v)", "each of the 2"),
        ("gradient(v, v[1:])", "2 coordinates for 3 values"),
        ("trapezoid(v, 0.5)", "write dx="),
        ("polyval(1, v)", "coefficients"),
        ("polyfit(v[:0], v[:0], 0)", "more points than its degree"),
        ("polyfit(v, v, 21)", "from 0 to 20"),
        ("polyfit(v, m, 1)", "a vector of 2 values"),
        ("digitize(v, [1, 3, 2])", "rising or in falling order"),
        ("digitize(v, m)", "must be a vector"),
        ("lexsort(v)", "arrays of one shape"),
        ("lexsort([v, m])", "arrays of one shape"),
        ("lexsort([])", "at least one key"),
        ("histogram2d(v, m)", "need the same"),
        ("histogram2d(v, v, range=[0, 1])", "a pair for each axis"),
        ("histogram2d(v, v, v[1:])", "as a list"),
        ("histogram2d(v, v, 2^16)", "2^30 bins in all"),
    ],
)
def test_refusals(context, text, words):
    assert_refused(context, text, words, m=np.ones((2, 3)), v=np.ones(3))
