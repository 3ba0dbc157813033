"""The -1 of `find`, and of a group with no rows, is never taken for the last row."""

import numpy as np
import pytest

from binding import ClaveError

START = "rate = [1.5, 2.5]; m = [[1, 2], [3, 4]]; w = [20, 30, 10]; i = find([10, 20], w)\n"


@pytest.mark.parametrize(
    "text",
    [
        "rate[i]",
        "rate[find([10, 20], 30)]",
        "rate[find([10, 20], arange(40))]",
        "rate[find(zeros(0), w)]",
        "m[:, i32(i[::-1])]",
        "rate[concat(i, i)]",
        "rate[i[w > 15]]",
        "where(i > 0, 0, rate[i])",
        "where(w > 0, rate[i], 0)",
        "where(i >= 0, rate[i], 0) + rate[i]",
    ],
)
def test_an_absent_key_is_an_error(context, text):
    with pytest.raises(ClaveError, match="find gave -1 for a value that is absent"):
        context.evaluate(START + text)


def test_a_group_with_no_rows_is_an_error(context):
    with pytest.raises(ClaveError, match="argmax gave -1 for a group with no rows"):
        context.evaluate("a = [5, 6, 7]; a[argmax(a, by=[0, 0, 2], groups=3)]")


def test_formulas_that_test_for_absence(context):
    expected = {
        "i": [1, -1, 0],
        "where(i >= 0, rate[i], 0)": [2.5, 0, 1.5],
        "where(i == -1, nan, 2 * rate[i] + w)": [25, np.nan, 13],
        "where((i < 0)[:, None], 0, m[i])": [[3, 4], [0, 0], [1, 2]],
        "i >= 0 and rate[i] > 2": [True, False, False],
        "i < 0 or rate[i] > 2": [True, True, False],
        "sum(rate[i], where=i >= 0)": 4,
        "rate[i[i >= 0]]": [2.5, 1.5],
        "rate[i][i >= 0]": [2.5, 1.5],
        "rate[max(i, 0)]": [2.5, 1.5, 1.5],
        "rate[[-1, 0]]": [2.5, 1.5],
    }
    results = context.evaluate(START + ", ".join(expected))
    for found, (text, values) in zip(results, expected.items(), strict=True):
        np.testing.assert_array_equal(found, values, text)
