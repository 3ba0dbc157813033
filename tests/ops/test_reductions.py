"""Reductions: their values, their accuracy, and every way that their work is divided."""

import math

import numpy as np
import pytest

from binding import ClaveError
from reference import PLAIN_TYPES, assert_all_same, assert_same, sample

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

LENGTHS = sorted(
    {
        edge + nudge
        for edge in (2, 4, 8, 16, 96, 384, 1024, 2048, 16384, 32768, 2**20)
        for nudge in (-1, 0, 1)
    }
)


def exact_cases(a, axis, functions=("sum", "min", "argmax")):
    return {f"{f}(a, axis={axis})": getattr(np, f)(a, axis=axis) for f in functions}


def test_lengths_around_every_width(each_shape):
    generator = np.random.default_rng(0)
    for length in LENGTHS:
        a = generator.integers(-1000, 1000, length, dtype=np.int32)
        assert_all_same(each_shape, exact_cases(a, None), a=a)


@pytest.mark.parametrize(
    "shape", [(5000, 3), (3, 5000), (2001, 8), (9, 700), (130, 131), (40000, 17), (17, 40000)]
)
def test_each_axis_of_a_matrix(each_shape, shape):
    a = np.random.default_rng(1).integers(-1000, 1000, shape, dtype=np.int32)
    assert_all_same(each_shape, exact_cases(a, 0) | exact_cases(a, 1), a=a)


def test_several_axes(each_shape):
    a = np.random.default_rng(2).integers(-9, 9, (37, 5, 41, 3), dtype=np.int16)
    expected = {}
    for axes in [(0, 2), (1, 3), (0, 1, 2), ()]:
        expected |= exact_cases(a, axes, ["sum"])
    assert_all_same(each_shape, expected | {"argmax(transpose(a))": np.argmax(a.T)}, a=a)


@pytest.mark.parametrize("name", PLAIN_TYPES)
def test_every_type(each_shape, name):
    a = sample(np.random.default_rng(3), 70_001, PLAIN_TYPES[name], special=0.5)
    functions = ["min", "max", "argmin", "argmax", "any", "all", "count_nonzero"]
    functions += ["nanmin", "nanmax", "nanargmax"] if a.dtype.kind == "f" else ["sum", "prod"]
    assert_all_same(each_shape, exact_cases(a, None, functions), a=a)


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.uint16])
def test_narrow_sums_do_not_overflow(each_shape, dtype):
    limits = np.iinfo(dtype)
    a = np.full((9001, 7), limits.min or limits.max, dtype)
    assert_all_same(
        each_shape, {"sum(a)": a.sum(), "sum(a[:, ::-1])": a.sum(), "sum(a, axis=0)": a.sum(0)}, a=a
    )


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_sum_is_within_its_bound(each_shape, dtype):
    generator, n = np.random.default_rng(4), 3_000_017
    eps = float(np.finfo(dtype).eps)
    swamped = np.full(n, eps / 2)
    swamped[::4099] = 1
    for values in [
        np.full(n, 0.1),
        generator.lognormal(0, 4, n),
        generator.normal(0, 1, n),
        swamped,
    ]:
        a = values.astype(dtype)
        total, mean = each_shape.evaluate("sum(a), mean(a)", a=a)
        exact, bound = math.fsum(a.tolist()), (math.log2(n) + 16) * eps * float(np.abs(a).sum())
        assert abs(float(total) - exact) <= bound
        assert abs(float(mean) - exact / n) <= bound / n
        assert_same(each_shape.evaluate("sum(a), mean(a)", a=a)[0], total, "the same bits each run")


def test_long_columns_do_not_stall(each_shape):
    assert each_shape.evaluate("sum(ones([20000000, 3], dtype=f32), axis=0)").tolist() == [2e7] * 3


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_deviation_ignores_an_offset(each_shape, dtype):
    noise = np.random.default_rng(5).normal(0, 1, 1_000_003)
    eps = float(np.finfo(dtype).eps)
    for values in [noise, noise + 0.01 / eps, np.concatenate([[1e6], noise]), np.sort(noise)]:
        a = values.astype(dtype)
        expected = (a.astype(np.longdouble) - a[-1]).std(ddof=1)
        assert abs(each_shape.evaluate("std(a, ddof=1)", a=a) - expected) <= 16 * eps * expected
    assert each_shape.evaluate("std(a, ddof=1)", a=np.full(9999, 0.1, dtype)) == 0


@pytest.mark.parametrize("axis", [None, 0, 1])
def test_floats_with_nan_and_infinity(each_shape, axis):
    generator = np.random.default_rng(6)
    a = generator.uniform(0.9, 1.1, (90, 50))
    a[generator.random(a.shape) < 0.01] = np.nan
    a[3], a[:, 4], a[7, 7], a[8, 8:10] = np.nan, np.nan, np.inf, (np.inf, -np.inf)
    names = ["sum", "prod", "mean", "var", "nansum", "nanprod", "nanmean", "nanstd", "nanmin"]
    for part in [a, np.ascontiguousarray(a[9:]), np.ascontiguousarray(a[5:, 5:])]:
        results = each_shape.evaluate(", ".join(f"{f}(a, axis={axis})" for f in names), a=part)
        for name, result in zip(names, results, strict=True):
            np.testing.assert_allclose(
                result, getattr(np, name)(part, axis=axis), 1e-12, err_msg=name
            )


def test_few_degrees_of_freedom(context):
    for a in [np.array([1.0, 3.0]), np.array([1.0, np.nan]), np.array([2.0, 2.0])]:
        expected = {"var(a, ddof=2)": np.var(a, ddof=2), "nanvar(a, ddof=1)": np.nanvar(a, ddof=1)}
        assert_all_same(context, expected, a=a)


def test_where(context):
    a = np.arange(12.0).reshape(3, 4)
    expected = {
        "sum(a, where=a > 4)": a.sum(where=a > 4),
        "mean(a, axis=1, where=[1, 0, 1, 0])": a[:, ::2].mean(1),
        "all(a > 5, where=a > 6)": np.True_,
    }
    assert_all_same(context, expected, a=a)


def test_empty_ranges(context):
    a = np.zeros((0, 3), np.float32)
    assert_all_same(
        context, exact_cases(a, 0, ["sum", "prod", "mean", "std", "any", "all", "nanmean"]), a=a
    )
    assert context.evaluate("max(a, axis=1)", a=a).shape == (0,)
    for name in ["min", "max", "argmin", "nanmax", "nanargmax"]:
        with pytest.raises(ClaveError, match="empty"):
            context.evaluate(f"{name}(a, axis=0)", a=a)


def test_position_of_nothing_but_nan(context):
    with pytest.raises(ClaveError, match="every value is NaN"):
        context.evaluate("nanargmin(a, axis=1)", a=np.array([[1, np.nan], [np.nan, np.nan]]))


def test_dot(context):
    generator = np.random.default_rng(7)
    for shapes in [
        (40, 40),
        ((5, 40), 40),
        (40, (40, 6)),
        ((70, 30), (30, 50)),
        ((2, 3, 4), (5, 4, 6)),
    ]:
        a, b = (generator.integers(-99, 99, shape, dtype=np.int32) for shape in shapes)
        assert_same(context.evaluate("dot(a, b)", a=a, b=b), np.dot(a, b))


def test_reductions_feed_each_other(each_shape):
    a = np.random.default_rng(8).normal(5, 2, (300, 70))
    text = "z = (a - mean(a, axis=0)) / std(a, axis=0);"
    text += "z, max(abs(z), axis=1) - mean(z*z), a[argmax(a[:, 0])]"
    z = (a - a.mean(0)) / a.std(0)
    expected = z, abs(z).max(1) - (z * z).mean(), a[a[:, 0].argmax()]
    for result, values in zip(each_shape.evaluate(text, a=a), expected, strict=True):
        np.testing.assert_allclose(result, values, atol=1e-13)
