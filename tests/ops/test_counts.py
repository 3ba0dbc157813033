"""bincount and histogram."""

import math

import numpy as np
import pytest

from binding import ClaveError, Context
from reference import around, assert_all_same, assert_same


def test_counts_at_the_thresholds(each_twin):
    generator = np.random.default_rng(0)
    for bins in [1, 7, 1024, 1025, 8192, 8193, 300_000]:
        for length in [2, *around(2**13), 200_003]:
            a = (generator.random(length) ** 4 * bins).astype(np.int32)
            a[0] = bins - 1
            assert_same(each_twin.evaluate("bincount(a)", a=a), np.bincount(a))


def test_other_inputs(context):
    a = np.array([3, 0, 255, 3], np.uint8)
    expected = {
        "bincount(a)": np.bincount(a),
        "bincount(a > 0, minlength=5)": np.bincount(a > 0, minlength=5),
        "bincount(a, a)": np.bincount(a, a),
        "bincount([], minlength=2)": np.zeros(2, np.int64),
    }
    assert_all_same(context, expected, a=a)


@pytest.mark.parametrize(
    ("dtype", "bins"), [(np.float32, 2048), (np.float32, 2049), (np.float64, 9)]
)
def test_weights_add_up_accurately_on_each_bins_own_scale(each_twin, dtype, bins):
    generator = np.random.default_rng(1)
    a = generator.integers(0, 9, 100_003, np.int32)
    w = (generator.normal(0.3, 1, a.size) * 1000.0 ** (2 * a - 8)).astype(dtype)
    w[a == 3] *= -1
    text = f"bincount(a, weights=w, minlength={bins})"
    sums = each_twin.evaluate(text, a=a, w=w)
    assert sums.dtype == dtype
    for index, found in enumerate(sums[:10]):
        own = w[a == index].tolist()
        assert abs(found - math.fsum(own)) <= 4 * np.finfo(dtype).eps * math.fsum(map(abs, own))
    assert_same(each_twin.evaluate(text, a=a, w=w), sums)


def test_weights_that_are_not_finite(each_twin):
    a = np.array([0, 0, 1, 1, 2, 2, 3, 3, 5, 6, 6], np.int32)
    w = np.array([np.inf, 1, -np.inf, -np.inf, np.inf, -np.inf, np.nan, 2, 5e-324, 7, -7])
    assert_same(each_twin.evaluate("bincount(a, weights=w)", a=a, w=w), np.bincount(a, w))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_values_on_the_edges_of_bins(each_shape, dtype):
    generator = np.random.default_rng(2)
    edges = np.linspace(-0.7, 2.3, 31).astype(dtype)
    near = [edges, np.nextafter(edges, 9), np.nextafter(edges, -9), generator.normal(size=9001)]
    a = np.concatenate(near).astype(dtype)
    wild = np.append(a, [np.nan, np.inf, -np.inf]).astype(dtype)
    given = each_shape.evaluate("histogram(a, 30, range=[-0.7, 2.3])", a=wild)
    assert_same(given, np.histogram(a, 30, (-0.7, 2.3))[0])
    a = a[(a >= edges[0]) & (a <= edges[-1])]
    assert_same(each_shape.evaluate("histogram(a, 30)", a=a), np.histogram(a, 30)[0])


def test_other_histograms(context):
    a = np.random.default_rng(3).integers(-5, 50, (40, 30))
    expected = {
        "histogram(a)": np.histogram(a)[0],
        "histogram(a, [0, 1, 1, 7.5, 20])": np.histogram(a, [0, 1, 1, 7.5, 20])[0],
        "histogram(a, 4, weights=a)": np.histogram(a, 4, weights=a)[0],
        "histogram(a, 3, [0, 9], density=true)": np.histogram(a, 3, (0, 9), True)[0],
        "histogram(a * 0, 3)": np.histogram(a * 0, 3)[0],
        "histogram([], 2)": np.zeros(2, np.int64),
    }
    assert_all_same(context, expected, a=a)


def test_f32_needs_no_double(monkeypatch):
    monkeypatch.setenv("CLAVE_TUNING", "has_double=0")
    text = "histogram(a, 5), histogram(a, 5, [0, 1], weights=a), median(a), quantile(a, 0.3)"
    plan = Context().compile(text).set(a=np.zeros(2**16, np.float32)).explain()
    assert "double" not in "".join(line for line in plan.splitlines() if "const " in line)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("bincount([1, -3])", "the negative value -3"),
        ("bincount([1.5])", "counts integers"),
        ("bincount([1, 2], [1])", "the weights have shape"),
        ("bincount([2^62])", "past the limit"),
        ("histogram([1, nan])", "give range="),
        ("histogram([1], 0)", "from 1 to"),
        ("histogram([1], 3, [2, 1])", "lower end first"),
        ("histogram([1], 3, 5)", "two numbers"),
        ("histogram([1], [3, 2, 4])", "rising order"),
    ],
)
def test_errors(context, text, words):
    with pytest.raises(ClaveError, match=words):
        context.evaluate(text)
