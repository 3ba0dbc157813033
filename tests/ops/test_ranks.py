"""median, quantile and topk, on rows that are sorted and on those too long for that."""

import re
import warnings

import numpy as np
import pytest

from binding import ClaveError
from reference import around, assert_same, sample
from test_sort import stable_order

LONG = 2**16


def assert_close(context, expected, /, **inputs):
    results = context.compile(", ".join(expected)).set(**inputs).run()
    for result, (text, values) in zip(results, expected.items(), strict=True):
        values = np.asarray(values)
        tolerance = 8 * np.finfo(values.dtype).eps if values.dtype.kind == "f" else 0
        np.testing.assert_allclose(result.read(), values, tolerance, err_msg=text, strict=True)


def test_median_at_the_threshold(each_twin):
    generator = np.random.default_rng(0)
    for length in [*around(LONG), 200_002]:
        halves = np.where(np.arange(length) % 2, -1e30, 3e-9)
        for a in [generator.normal(size=length), generator.integers(0, 3, length), halves]:
            a = a.astype(np.float32)
            assert_same(each_twin.evaluate("median(a)", a=a), np.median(a))


@pytest.mark.parametrize("text", ["median(a)", "quantile(a, [0.1, 0.9])"])
def test_long_rows_are_not_sorted(gpu_shaped, text):
    plan = gpu_shaped.compile(text).set(a=np.zeros(LONG, np.float32)).explain()
    assert "sort_by_digit" not in plan
    assert ". scatter_add" in plan


@pytest.mark.parametrize("dtype", [np.int8, np.float64])
def test_quantiles_of_long_rows(context, dtype):
    a = np.random.default_rng(1).normal(0, 30, (3, LONG + 6)).astype(dtype)
    q = [0, 0.37, 1]
    assert_close(context, {f"quantile(a, {q}, axis=1)": np.quantile(a, q, axis=1)}, a=a)


def test_axes_and_methods(context):
    a = np.random.default_rng(2).random((4, 11, 6))
    q = np.array([[0.3, 0.25], [1, 0.05]])
    expected = {
        "median(a, axis=1)": np.median(a, 1),
        "median(a, axis=(0, 2), keepdims=true)": np.median(a, (0, 2), keepdims=True),
        "median(a[0, 0, 0])": a[0, 0, 0],
        "quantile(f32(a), 0.3)": np.quantile(a.astype(np.float32), 0.3),
    }
    for method in ["linear", "lower", "higher", "nearest", "midpoint"]:
        expected[f'quantile(a, q, axis=1, method="{method}")'] = np.quantile(a, q, 1, method=method)
    assert_close(context, expected, a=a, q=q)


def test_nan(context):
    generator = np.random.default_rng(3)
    a = np.where(generator.random((9, 12)) < 0.4, np.nan, generator.random((9, 12)))
    a[0], a[1] = np.nan, 7
    with warnings.catch_warnings(action="ignore"):
        expected = {
            "median(a, axis=1)": np.median(a, 1),
            "quantile(a, 0, axis=1)": np.quantile(a, 0, 1),
            "nanmedian(a, axis=1)": np.nanmedian(a, 1),
            "nanquantile(a, [0.2, 1], axis=1)": np.nanquantile(a, [0.2, 1], 1),
            "median(a[:0])": np.float64(np.nan),
        }
    assert_close(context, expected, a=a)


def test_a_new_q_needs_no_new_plan(context):
    a = np.arange(11.0)
    formula = context.compile("quantile(a, q)").set(a=context.upload(a))
    assert formula.set(q=0.25).run()[0].read() == 2.5
    plans = context.statistics.plans_made
    assert formula.set(q=0.9).run()[0].read() == 9
    assert context.statistics.plans_made == plans


def test_topk_reads_its_values_once(each_shape):
    a = np.zeros(2**22, np.float32)
    moved = re.search(r"moving (\d+) bytes", each_shape.compile("topk(a, 100)").set(a=a).explain())
    assert int(moved[1]) < 1.5 * a.nbytes


def test_topk_of_long_rows_is_the_start_of_a_sort(each_twin):
    generator = np.random.default_rng(4)
    for length, k in [(4100, 2), (9007, 9007 // 32), (50_003, 100)]:
        for special in (0, 0.9):
            a = np.round(sample(generator, (3, length), np.float32, special))
            a[1, k // 2 :] = np.nan
            a[2] = np.arange(length)
            order = stable_order(a, descending=True)[:, :k]
            assert_same(each_twin.evaluate("argtopk(a, k)", a=a, k=k), order)


def test_topk(context):
    generator = np.random.default_rng(5)
    cases = [(length, 5) for length in around(4096)] + [(4096, k) for k in (1, *around(128))]
    for length, k in [*cases, (9, 9), (9, 0)]:
        a = generator.integers(-2000, 2000, length, np.int32)
        assert_same(context.evaluate("topk(a, k)", a=a, k=k), np.sort(a)[::-1][:k])
    m = sample(generator, (50, 3), np.int32)
    smallest = context.evaluate("topk(m, 4, axis=0, largest=false)", m=m)
    assert_same(smallest, np.sort(m, 0)[:4])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("quantile([1, 2], 50)", "q must be from 0 to 1"),
        ("quantile([1, 2], [0.5, nan])", "q must be from 0 to 1"),
        ("quantile([1], [0.5, 2])", "q must be from 0 to 1"),
        ('quantile([1, 2], 0.5, method="best")', 'method must be "linear"'),
        ("topk([1, 2], 3)", "k must be from 0 to the number of values, 2"),
    ],
)
def test_errors(context, text, words):
    with pytest.raises(ClaveError, match=words):
        context.evaluate(text)
