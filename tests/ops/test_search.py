"""searchsorted and find."""

import numpy as np
import pytest

from binding import ClaveError
from reference import PLAIN_TYPES, around, assert_all_same, assert_same, sample


def check_both_sides(context, a, v):
    expected = {
        "searchsorted(a, v)": np.searchsorted(a, v),
        'searchsorted(a, v, side="right")': np.searchsorted(a, v, "right"),
    }
    assert_all_same(context, expected, a=a, v=v)


def test_lengths_at_the_thresholds(each_shape):
    """Where a tree begins to be built, and where it gains a level."""
    generator = np.random.default_rng(0)
    for length in [0, 1, 2, *around(16, 2**12, 2**13, 2**16, 2**19), 300_007]:
        a = np.sort(sample(generator, length, np.float32))
        for count in {0, 2, *around(max(3, length // 128)), 5001}:
            v = np.append(
                sample(generator, count, np.float32), a[:: length // 50 + 1][: count // 2]
            )
            check_both_sides(each_shape, a, v[-count:] if count else v[:0])


@pytest.mark.parametrize("name", ["u8", "i16", "u64", "f64"])
def test_types(each_shape, name):
    generator = np.random.default_rng(1)
    a = np.sort(sample(generator, 20_001, PLAIN_TYPES[name]))
    v = sample(generator, (30, 41), PLAIN_TYPES[name])
    found = each_shape.evaluate('searchsorted(a, v, "right")', a=a, v=v)
    assert_same(found, np.searchsorted(a, v, "right"))


def test_mixed_types_and_a_sorter(context):
    a = np.array([9, 200, 3, 3], np.uint8)
    expected = {
        "searchsorted(sort(a), 300)": np.int64(4),
        "searchsorted(sort(a), [3.5, -1])": np.array([2, 0]),
        "searchsorted(a, 9, sorter=argsort(a))": np.int64(2),
    }
    assert_all_same(context, expected, a=a)


def test_unsorted_values_give_places_in_range(each_shape):
    a, v = sample(np.random.default_rng(2), (2, 9001), np.float32)
    places = each_shape.evaluate("searchsorted(a, v)", a=a, v=v)
    assert 0 <= places.min() <= places.max() <= a.size


@pytest.mark.parametrize("shape", [(), (4, 4), (17,)])
def test_find(context, shape):
    generator = np.random.default_rng(3)
    a = generator.integers(0, 30, (10, 4)).astype(np.float32)
    a[0, :2] = np.nan, -0.0
    v = generator.choice(np.array([np.nan, *range(30)], np.float32), shape)
    listed = a.ravel().tolist()
    expected = [listed.index(x) if x in listed else -1 for x in np.ravel(v).tolist()]
    assert_same(context.evaluate("find(a, v)", a=a, v=np.asarray(v)), np.reshape(expected, shape))


def test_find_in_nothing_or_out_of_range(context):
    assert context.evaluate("find(zeros(0), 0), find(u8([44]), 300)") == (-1, -1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("searchsorted([[1]], 1)", "must be a vector"),
        ('searchsorted([1], 1, side="middle")', 'side must be "left" or "right"'),
        ("searchsorted([1, 2], 1, sorter=[0])", "an index for each value"),
        ("searchsorted(arange(9), 0, sorter=arange(1, 10))", "index 9 is out of range"),
    ],
)
def test_errors(context, text, words):
    with pytest.raises(ClaveError, match=words):
        context.evaluate(text)
