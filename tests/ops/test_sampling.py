"""Random f64, integers and samples, against the manual's definitions in Python's integers."""

import itertools
from collections import Counter

import numpy as np
import pytest
import scipy.stats

from numpy_twin import assert_refused
from philox import bits, uniform
from reference import assert_all_same, assert_same


def words(count, seed, stream, first, last):
    """Each element's words from `first` to `last`, as one integer."""
    joined = np.zeros(count, object)
    for word in range(first, last + 1):
        joined = joined << 32 | bits(count, seed, stream + word * 2**28).astype(object)
    return joined


def doubles(count, seed, stream):
    return (words(count, seed, stream, 0, 1) >> 11).astype(float) * 2.0**-53


def integers(low, high, count, seed, dtype=np.int64):
    length = 3 if np.ndim(low) == np.ndim(high) == 0 and high - low <= 2**32 else 4
    low, high = np.asarray(low, object), np.asarray(high, object)
    fraction = words(count, seed, 3, 0, length - 1)
    return (low + (fraction * (high - low) >> 32 * length)).astype(dtype)


def order(count, seed):
    return np.argsort(words(count, seed, 0, 2, 3), kind="stable")


def test_doubles_and_integers_have_the_bits_of_the_manual(each_shape):
    n = 1003
    ends = np.arange(n) ** 6 + 1
    expected = {
        "random(n, seed=5, dtype=f64)": doubles(n, 5, 0),
        "floor(random(n, seed=5, dtype=f64) * 2^24) / 2^24": uniform(n, 5).astype(float),
        "randint(-3, 4, n, seed=5)": integers(-3, 4, n, 5),
        "randint(256, size=n, seed=5, dtype=u8)": integers(0, 256, n, 5, np.uint8),
        "randint(0, 2, n, seed=5, dtype=bool)": integers(0, 2, n, 5, bool),
        "randint(0, 2^32, n, seed=5)": integers(0, 2**32, n, 5),
        "randint(0, 3e18, n, seed=5)": integers(0, 3 * 10**18, n, 5),
        "randint(-2^63, 2^63, n, seed=5)": integers(-(2**63), 2**63, n, 5),
        "randint(-2, ends, seed=5)": integers(-2, ends, n, 5),
        "choice(ends, n, seed=5)": ends[integers(0, n, n, 5)],
        "randint(0, 5, [3, 0])": np.zeros((3, 0), np.int64),
    }
    assert_all_same(each_shape, expected, n=n, ends=ends)


def test_randn_in_doubles(context):
    n = 50_000
    radius = np.sqrt(-2 * np.log(doubles(n, 5, 1) + 2.0**-53))
    result = context.evaluate("randn(n, seed=5, dtype=f64)", n=n)
    np.testing.assert_allclose(result, radius * np.cos(doubles(n, 5, 2) * 2 * np.pi), 1e-14)
    assert scipy.stats.kstest(result, "norm").pvalue > 0.01


def test_a_range_that_a_remainder_would_bias_is_even(context):
    """With 32 bits, the first third would come twice as often, or else the multiples of 3."""
    drawn = context.evaluate("randint(0, 3 * 2^30, 90000, seed=1)")
    for classes in [drawn >> 30, drawn % 3]:
        assert scipy.stats.chisquare(np.bincount(classes)).pvalue > 0.01


def test_permutations_and_samples(each_shape):
    m = np.arange(606.0).reshape(101, 6)[:, ::-2]
    m[3] = np.nan
    expected = {
        "permutation(101, seed=7)": order(101, 7),
        "permutation(m, seed=7)": m[order(101, 7)],
        "choice(m, [2, 5], replace=false, seed=7)": m[order(101, 7)[:10].reshape(2, 5)],
        "choice(101, seed=7)": integers(0, 101, 1, 7)[0],
        "permutation(0)": np.arange(0),
        "choice(m[:0], 0)": m[:0],
    }
    assert_all_same(each_shape, expected, m=m)


def test_calls_and_evaluations_draw_apart(context):
    text = "stack(randint(0, 2^62, 4), randint(0, 2^62, 4))"
    drawn = np.array([context.evaluate(text) for _ in range(2)])
    assert len(set(drawn.ravel())) == drawn.size


def test_chances_with_replacement(context):
    p = np.array([0, 0.5, 0, 0.2, 0.3, 0])
    drawn = context.evaluate("choice(6, 20000, p=p, seed=2)", p=p)
    assert_same(drawn, np.searchsorted(np.cumsum(p), doubles(20000, 2, 3), "right"))
    assert scipy.stats.chisquare(np.bincount(drawn)[[1, 3, 4]], 20000 * p[p > 0]).pvalue > 0.01
    for wrong in [p * 2, np.array([-1, 2.0, 0, 0, 0, 0]), p * np.nan]:
        assert_refused(context, "choice(6, 20000, p=p, seed=2)", "add up to 1", p=wrong)


def test_chances_without_replacement(context):
    p, text = np.array([0.5, 0, 0.2, 0.3]), "choice(4, 2, false, p, seed=seed)"
    formula = context.compile(text).set(p=p)
    seen = Counter(tuple(formula.set(seed=seed).run()[0].read()) for seed in range(1000))
    pairs = list(itertools.permutations([0, 2, 3], 2))
    expected = [1000 * p[first] * p[second] / (1 - p[first]) for first, second in pairs]
    assert set(seen) == set(pairs)
    assert scipy.stats.chisquare([seen[pair] for pair in pairs], expected).pvalue > 0.01
    assert_refused(context, text, "too few rows", p=np.array([0, 1.0, 0, 0]), seed=1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("random(3, dtype=i32)", "use randint"),
        ("randint(0, 5, 3, dtype=f32)", "use random"),
        ("randint(5, 5, 3)", "low < high"),
        ("randint(0, [1, 0])", "low < high"),
        ("randint(0, 257, 3, dtype=u8)", "that u8 can hold"),
        ("randint(-1, 5, 3, dtype=u8)", "that u8 can hold"),
        ("randint(0, 2.5, 3)", "whole number"),
        ("randint(0, [2.0, 3.0])", "must be integers"),
        ("randint(0, [2, 3], 3)", "do not broadcast"),
        ("permutation(-1)", "cannot be negative"),
        ("choice([], 1)", "cannot choose 1 out of 0"),
        ("choice(3, 4, replace=false)", "4 out of 3 with replace=false"),
        ("choice(3, 4, p=[0.5, 0.5])", "each of the 3 rows"),
    ],
)
def test_refusals(context, text, words):
    assert_refused(context, text, words)
