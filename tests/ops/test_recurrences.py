"""cumprod, cummax, cummin, ewma and lfilter.

Building kernels takes nearly all the time, so the tests put many cases through few programs.
"""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import signal

from binding import ClaveError
from command import succeed
from reference import around, assert_same, programs, sample
from tuning import tuned_context

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

CUMPROD, EWMA, LFILTER = "cumprod(x)", "ewma(x, alpha)", "lfilter(b, a, x)"
LONG = 40_001
ORDER = 8


def stretch_length(context, text, **inputs):
    plan = context.compile(text).set(**inputs).explain()
    return int(re.findall(r"in stretches of (\d+)$", plan, re.MULTILINE)[-1])


def lengths_for(context, text, dtype, **inputs):
    """Around a vector, a batch, a stretch, and the stretches of a vector and of a level."""
    stretch = stretch_length(context, text, x=np.ones(9001, dtype), **inputs)
    assert stretch < 9001
    return [2, 3, *around(16, 64, stretch, 2 * stretch, 8 * stretch, 16 * stretch), 300_007]


def pandas_ewma(x, alpha, axis=-1):
    columns = np.moveaxis(x, axis, 0)
    table = pd.DataFrame(columns.reshape(len(columns), -1))
    means = table.ewm(alpha=alpha, adjust=False).mean().to_numpy()
    return np.moveaxis(means.reshape(columns.shape), 0, axis)


def with_gaps(generator, shape):
    x = generator.normal(size=shape)
    missing = generator.choice([np.nan, np.nan, np.inf, -np.inf], shape)
    return np.where(generator.random(shape) < 0.1, missing, x)


def of_order(b, a):
    """Zeros at the end change nothing, and let filters share a program."""
    return {"b": np.pad(b, (0, ORDER + 1 - len(b))), "a": np.pad(a, (0, ORDER + 1 - len(a)))}


def assert_close(found, expected, tolerance, note=""):
    """To a share of the largest result, with the same NaNs and infinities."""
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    np.testing.assert_allclose(found, expected, 0, tolerance * largest, err_msg=note, strict=True)


# ---- Products and extremes


def test_products_of_every_length(each_shape):
    generator = np.random.default_rng(0)
    for length in lengths_for(each_shape, CUMPROD, np.float64):
        x = np.exp(generator.normal(0, 0.1, length)) * generator.choice([-1, 1], length)
        found = each_shape.evaluate(CUMPROD, x=x)
        np.testing.assert_allclose(found, np.cumprod(x), 1e-12, err_msg=f"{length}", strict=True)


def test_rounding_has_no_bias_among_factors_near_one(each_shape):
    """Multiplied in a plain tree, these come out a thousandth too small."""
    x = (1 + (np.random.default_rng(0).random(2**20) - 0.5) / 1000).astype(np.float32)
    expected = np.cumprod(x, dtype=np.float64)
    for formula in "prod(x)", "cumprod(x)", "prod(x, by=x > 0)", "cumprod(x, by=x > 0)":
        found = each_shape.evaluate(formula, x=x).ravel()
        np.testing.assert_allclose(found, expected[-len(found) :], 5e-5, err_msg=formula)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_products_leave_the_range_only_as_numpy_does(each_shape, dtype):
    """Powers of two multiply exactly. They lie side by side, and any number of stretches apart."""
    generator, limits = np.random.default_rng(1), np.finfo(dtype)
    large = 2.0 ** (limits.maxexp * 3 // 4)
    factors = [large, 1 / large] * 6 + [-1, 0, np.inf, np.nan]
    cases = [generator.choice(factors, 8) for _ in range(120)]
    cases += [
        [1 / large, large, large, 1 / large],
        [large, large, *[1 / large] * 5],
        [1 / large, 1 / large, *[large] * 5],
        [limits.max, 0.5, 2, 2, 0.5],
        [limits.smallest_subnormal, large, large, 1 / large],
        [large, limits.smallest_subnormal, 1 / large, 0.25, large],
        [-0.0, large, large, -1, np.inf],
    ]
    for case in cases:
        for spread in 12, 600, LONG - 9000:
            x = np.ones(LONG, dtype)
            x[np.sort(generator.choice(spread, len(case), replace=False)) + 4000] = case
            assert_same(each_shape.evaluate(CUMPROD, x=x), np.cumprod(x), f"{case}")


def test_products_of_integers_wrap(context):
    x = np.random.default_rng(2).integers(-99, 99, LONG, np.int32) | 1
    assert_same(context.evaluate(CUMPROD, x=x), np.cumprod(x))
    found = context.evaluate("cumulative_prod(x, dtype=i8, include_initial=true)", x=x)
    assert_same(found, np.cumulative_prod(x, dtype=np.int8, include_initial=True))


def test_maxima_of_every_length(each_shape):
    generator = np.random.default_rng(3)
    for length in lengths_for(each_shape, "cummax(x)", np.float32):
        x = (generator.normal(size=length) + np.arange(length) / 99 - 999).astype(np.float32)
        odd = x.copy()
        odd[[0, length // 2, length * 3 // 4]] = -np.inf, np.inf, np.nan
        for values in x, x[::-1].copy(), odd:
            assert_same(each_shape.evaluate("cummax(x)", x=values), np.maximum.accumulate(values))


@pytest.mark.parametrize("dtype", [np.uint64, np.bool_])
def test_minima_keep_the_type(context, dtype):
    x = sample(np.random.default_rng(4), (301, 7), dtype)
    assert_same(context.evaluate("cummin(x, axis=1)", x=x), np.minimum.accumulate(x, 1))


# ---- ewma


def test_averages_of_every_length(each_shape):
    generator = np.random.default_rng(5)
    for length in lengths_for(each_shape, EWMA, np.float64, alpha=0.5):
        for x in generator.normal(size=length), with_gaps(generator, length):
            for alpha in 1.0, 0.3, 1e-4:
                found = each_shape.evaluate(EWMA, x=x, alpha=alpha)
                assert_close(found, pandas_ewma(x, alpha), 1e-11, f"{length} {alpha}")


def test_averages_over_gaps_of_many_stretches(each_shape):
    x = np.random.default_rng(6).normal(size=LONG)
    x[:7000] = x[9000:20_000] = x[20_001:31_000] = x[-3000:] = np.nan
    for alpha in 1.0, 0.3, 1e-4:
        assert_close(each_shape.evaluate(EWMA, x=x, alpha=alpha), pandas_ewma(x, alpha), 1e-11)
    for constant in np.where(np.isnan(x), x, 0.1), np.full(LONG, np.nan):
        found = each_shape.evaluate(EWMA, x=constant, alpha=0.003)
        assert_same(found, pandas_ewma(constant, 0.003))


def test_a_slow_average_of_f32_does_not_stall(context):
    x = np.full(300_007, 1.001, np.float32)
    x[0] = 1
    found = context.evaluate(EWMA, x=x, alpha=1e-5)
    np.testing.assert_allclose(found, pandas_ewma(x, 1e-5).astype(np.float32), 2e-7, strict=True)


def test_a_device_without_double():
    x = with_gaps(np.random.default_rng(7), LONG).astype(np.float32)
    found = tuned_context("has_double=0").evaluate(EWMA, x=x, alpha=0.1)
    assert_close(found, pandas_ewma(x, 0.1).astype(np.float32), 1e-6)


# ---- lfilter


def test_filters_of_every_length(each_shape):
    generator = np.random.default_rng(8)
    b, a = (3 * side for side in signal.butter(ORDER, 0.3))
    for length in lengths_for(each_shape, LFILTER, np.float64, b=b, a=a):
        x = generator.normal(size=length)
        found = each_shape.evaluate(LFILTER, b=b, a=a, x=x)
        assert_close(found, signal.lfilter(b, a, x), 1e-12, f"{length}")


HARD_FILTERS = {
    "narrow low-pass": signal.butter(8, 0.01),
    "narrow high-pass": signal.butter(6, 0.003, "high"),
    "narrow band": signal.butter(4, [0.1, 0.102], "band"),
    "near Nyquist": signal.cheby1(8, 1, 0.97, "high"),
    "slow pole": ([1e-7], [1, 1e-7 - 1]),
    "oscillator": ([1.0], [1, -2 * np.cos(0.001), 1]),
    "triple integrator": ([1.0], [1.0, -3, 3, -1]),
    "comb": ([1.0], [1.0, 0, 0, 0, 0, 0, 0, 0, -1]),
    "growing": ([1.0], [1, -1.001]),
}


@pytest.mark.skipif(np.finfo(np.longdouble).nmant < 63, reason="it needs a wider float")
@pytest.mark.parametrize("name", HARD_FILTERS)
def test_filters_are_as_accurate_as_scipy(each_shape, name):
    inputs = of_order(*HARD_FILTERS[name])
    inputs["x"] = np.random.default_rng(9).normal(size=300_007) + 1
    exact = signal.lfilter(**{key: value.astype(np.longdouble) for key, value in inputs.items()})
    found = each_shape.evaluate(LFILTER, **inputs)
    assert np.abs(found - exact).max() <= 4 * np.abs(signal.lfilter(**inputs) - exact).max()
    assert_same(each_shape.evaluate(LFILTER, **inputs), found)


def test_an_unstable_filter_overflows_no_sooner_than_in_scipy(each_shape):
    x = np.zeros(300_007)
    x[200_000] = 1e-300
    inputs = of_order([1.0], [1, -1.02]) | {"x": x}
    found, expected = each_shape.evaluate(LFILTER, **inputs), signal.lfilter(**inputs)
    finite = np.isfinite(expected)
    np.testing.assert_allclose(found[finite], expected[finite], 1e-11)
    assert not finite[-1]
    assert not np.isfinite(found[~finite]).any()


def test_nans_and_infinities_spoil_what_they_do_in_scipy(each_shape):
    generator = np.random.default_rng(10)
    b = np.float32([1, 2, 1])
    # An infinity stays, changes sign in each step, or becomes NaN.
    filters = [(b, [1, -0.5, -0.25]), (b * [1, -1, 1], [1, 0.5, -0.25]), (b, [1, -0.5, 0.25])]
    stretch = stretch_length(each_shape, LFILTER, b=b, a=b, x=np.ones(LONG, np.float32))
    for b, a in np.float32(filters):
        for place in 0, *around(stretch - 1, 3 * stretch), LONG - 5002:
            for odd in [np.nan, 0], [np.inf, 0], [-np.inf, -np.inf], [-np.inf, np.inf]:
                x = generator.normal(size=LONG).astype(np.float32)
                x[[place, place + 5001]] = odd
                found = each_shape.evaluate(LFILTER, b=b, a=a, x=x)
                assert_close(found, signal.lfilter(b, a, x), 1e-5, f"{a} {place} {odd}")


def test_filters_with_no_feedback(each_shape):
    generator = np.random.default_rng(11)
    for shape, count in [((3, 5001), 5), ((2, 2049), 300), ((70, 3), 5)]:
        x, b = generator.normal(size=shape), generator.normal(size=count)
        x[0, -1], x[1, 1] = np.nan, np.inf
        found = each_shape.evaluate("lfilter(b, 4, x)", b=b, x=x)
        assert_close(found, signal.lfilter(b, 4, x), 1e-14, f"{shape}")


def test_long_numerators_and_denominators(context):
    generator = np.random.default_rng(12)
    x, b = generator.normal(size=300_007), generator.normal(size=300)
    a = np.append(2, generator.normal(0, 0.01, 40))
    a[-1] = -1.5
    assert_close(context.evaluate(LFILTER, b=b, a=a, x=x), signal.lfilter(b, a, x), 1e-13)


def test_new_coefficients_build_nothing(context):
    x = np.arange(LONG)
    context.evaluate("lfilter([p], [1, p - 1], x)", x=x, p=0.5)
    before = programs(context)
    found = context.evaluate("lfilter([p], [1, p - 1], x)", x=x, p=0.125)
    assert programs(context) == before
    assert_close(found, signal.lfilter([0.125], [1, -0.875], x), 1e-14)


# ---- Axes and layouts


def test_rows_of_any_length(each_shape):
    generator = np.random.default_rng(13)
    for shape in (1001, 3), (130, 33), (301, 62), (17, 257), (3, 9001):
        x = with_gaps(generator, shape)
        assert_close(each_shape.evaluate(EWMA, x=x, alpha=0.1), pandas_ewma(x, 0.1), 1e-13)


def test_columns_of_any_height(each_shape):
    generator = np.random.default_rng(14)
    b, a = signal.butter(2, 0.01)
    for shape in (2, 3, 17), (3, 50, 1301), (2, 1301, 19), (2, 20_001, 17):
        x = generator.normal(size=shape)
        x[1, shape[1] // 2, 5] = np.nan
        found = each_shape.evaluate("lfilter(b, a, x, axis=1)", b=b, a=a, x=x)
        assert_close(found, signal.lfilter(b, a, x, axis=1), 1e-11, f"{shape}")


@pytest.mark.parametrize("axis", [0, 1, -1, None])
def test_every_axis_of_a_strided_array(context, axis):
    x = np.random.default_rng(15).choice(np.float32([-2, -1, 0.5, 1]), (9, 14, 10))[::-1, ::2, 1:]
    formula = context.compile(f"cumprod(x * 1, axis={axis}) + 1").set(x=context.borrow(x))
    assert_same(formula.run()[0].read(), np.cumprod(x, axis) + 1)


def test_empty_arrays_and_single_values(context):
    x = np.zeros((2, 0), np.float32)
    for text in "cumprod(x, axis=1)", "cummin(x, axis=0)", "ewma(x, 1)", "lfilter(1, [1, 2], x)":
        assert_same(context.evaluate(text, x=x), x, text)
    assert_same(context.evaluate("lfilter([1, 2], 1, x)", x=x), x)
    assert_same(context.evaluate("cummax(x)", x=x), x.ravel())
    found = context.evaluate("cumulative_prod(x, axis=1, include_initial=true)", x=x)
    assert_same(found, np.ones((2, 1), np.float32))
    assert_same(context.evaluate("cumprod(2.5)"), np.cumprod(2.5))


# ---- Chunks


def in_chunks(text, **inputs):
    limit = 2**19
    small = tuned_context("", memory_limit=str(limit))
    borrowed = {name: small.borrow(data) for name, data in inputs.items()}
    found = small.compile(text).set(**borrowed).run()[0].read()
    assert small.statistics.peak_bytes_held <= limit < inputs["x"].nbytes
    return found


def test_a_long_row_in_chunks():
    x = np.random.default_rng(16).normal(size=200_003)
    b, a = signal.butter(2, 0.001)
    assert_close(in_chunks(LFILTER, b=b, a=a, x=x), signal.lfilter(b, a, x), 1e-10)
    assert_close(in_chunks("lfilter(b, 1, x)", b=b, x=x), signal.lfilter(b, 1, x), 1e-14)


@pytest.mark.parametrize(("shape", "axis"), [((701, 301), 1), ((301, 701), 0), ((9001, 17), 0)])
def test_matrices_in_chunks(shape, axis):
    x = with_gaps(np.random.default_rng(17), shape)
    found = in_chunks(f"ewma(x, 0.001, axis={axis})", x=x)
    assert_close(found, pandas_ewma(x, 0.001, axis), 1e-12)


# ---- Races and errors


@pytest.mark.not_sanitized
def test_no_race_or_stray_access(tmp_path, oclgrind_environment):
    x = np.random.default_rng(18).uniform(0.9, 1.1, (171, 17))
    np.save(tmp_path / "x.npy", x)
    expected = {
        "cumprod(x)": np.cumprod(x),
        "cummax(f32(x), axis=1)": np.maximum.accumulate(x, 1),
        "ewma(x, 0.1, axis=0)": pandas_ewma(x, 0.1, 0),
        "lfilter(1, [2, -1, 0.5], x, axis=None)": signal.lfilter(1, [2, -1, 0.5], x.ravel()),
        "lfilter([1, 2], 1, reshape(x, 3, -1))": signal.lfilter([1, 2], 1, x.reshape(3, -1)),
    }
    text = f"stack({', '.join(f'reshape({each}, -1)' for each in expected)})"
    tuning = {"OCLGRIND_DATA_RACES": "1", "CLAVE_TUNING": "gpu group_size=32"}
    arguments = ("eval", text, "x=x.npy", "-o", "out.npy")
    assert succeed(*arguments, cwd=tmp_path, env=oclgrind_environment | tuning).stderr == ""
    wanted = [each.ravel() for each in expected.values()]
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), wanted, rtol=1e-6)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("cumprod([1, 2], axis=1)", "axis 1 is out of range"),
        ("cumulative_prod([[1, 2]])", r"needs axis= for an array of shape \(1, 2\)"),
        ("ewma([1, 2], 0)", "alpha must be more than 0 and at most 1"),
        ("ewma([1, 2], 1.5)", "alpha must be more than 0 and at most 1"),
        ("ewma([1, 2], nan)", "alpha must be more than 0 and at most 1"),
        ("ewma([1, 2], sum([1, 2]))", "alpha must be more than 0 and at most 1"),
        ("ewma([1, 2], [0.5, 0.5])", "alpha must be a single number"),
        ("ewma([1, 2], None)", "alpha must be a number"),
        ("lfilter([1], [0, 1], [1, 2])", r"a\[0\] cannot be 0"),
        ("lfilter([1], zeros(1), [1, 2])", r"a\[0\] cannot be 0"),
        ("lfilter(zeros(0), [1], [1, 2])", "b is empty"),
        ("lfilter([1], [[1, 2]], [1, 2])", "a must be a vector"),
        ("lfilter([1], ones(258), [1, 2])", "a has 258 coefficients, and the limit is 257"),
    ],
)
def test_errors(context, text, words):
    with pytest.raises(ClaveError, match=words):
        context.evaluate(text)
