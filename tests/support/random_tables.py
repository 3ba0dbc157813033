"""Seeded tables, and the questions of them that pandas can answer too."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal

WORDS = np.array(
    ["ash", "Birch", "cedar", "dogwood", "élm", "fir", "a much longer name than these"]
)


def with_gaps(random, column, share=0.1):
    return pd.Series(column).mask(random.random(len(column)) < share)


def random_times(random, rows, unit="ns"):
    """From 1890 to 2110, with many on leap days and at the ends of months."""
    days = random.integers(-29_000, 51_000, rows)
    edges = np.array(
        ["1896-02-29", "1900-03-01", "1969-12-31", "2000-02-29", "2100-02-28"], "M8[D]"
    )
    days = np.where(random.random(rows) < 0.3, random.choice(edges.view(int), rows), days)
    clock = random.integers(86400 * 10**9, size=rows) * (random.random(rows) < 0.8)
    return (days * 86400 * 10**9 + clock).view("M8[ns]").astype(f"M8[{unit}]")


def random_keys(random, kind, rows, distinct):
    picks = random.integers(distinct, size=rows)
    if kind == "close":
        return pd.Series(picks - 3)
    if kind == "far":
        return pd.Series((picks - 3) * 10**13 + 2**55)
    columns = {
        "float": picks / 4 - 1,
        "text": np.char.add(WORDS[picks % len(WORDS)], (picks // len(WORDS)).astype(str)),
        "date": np.datetime64("1969-12-25T06", "s") + picks * np.timedelta64(30, "h"),
    }
    return with_gaps(random, columns[kind])


KINDS = ["close", "far", "float", "text", "date"]


def assert_column(found, expected):
    expected = pd.Series(expected)
    if found.dtype.kind == "f":
        assert_allclose(found, expected.to_numpy(float), rtol=1e-11, atol=1e-11)
    else:
        assert_array_equal(found, expected.fillna("") if found.dtype.kind == "U" else expected)


def assert_columns(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        assert_column(ours, theirs)


def check_groups(evaluate, table, keys):
    names = ", ".join(keys)
    means = table.groupby(keys, dropna=False).v.mean().reset_index()
    found = evaluate(f"m = mean(v, by=[{names}]); {names} = unique({names}); {names}, m", **table)
    assert_columns(found, [means[name] for name in means])


WITHIN = {
    "cumsum(v, by=BY)": lambda v: v.cumsum(),
    "cumprod(sign(v), by=BY)": lambda v: v.transform(lambda own: np.sign(own).cumprod()),
    "cummax(v, by=BY)": lambda v: v.cummax(),
    "cummin(v, by=BY)": lambda v: v.cummin(),
    "diff(v, by=BY)": lambda v: v.diff(),
    "shift(v, 2, by=BY)": lambda v: v.shift(2),
    "shift(v, -1, by=BY, fill=7)": lambda v: v.shift(-1, fill_value=7),
    "rank(v, by=BY)": lambda v: v.rank(),
    "moving_mean(v, 3, by=BY)": lambda v: v.transform(lambda own: own.rolling(3).mean()),
    "moving_max(v, 4, by=BY)": lambda v: v.transform(lambda own: own.rolling(4).max()),
}


def check_within(evaluate, table, keys, formulas=WITHIN):
    groups = table.groupby(keys, dropna=False).v
    for formula in formulas:
        found = evaluate(formula.replace("BY", f"[{', '.join(keys)}]"), **table)
        assert_column(found, WITHIN[formula](groups))


def check_join(evaluate, left, right, keys, how):
    """pandas does not always keep the order of the left rows."""
    pairs = (
        left[keys]
        .assign(i=range(len(left)))
        .merge(right[keys].assign(j=range(len(right))), how, keys)
    )
    pairs = pairs.sort_values(["i", "j"])
    sides = (f"[{', '.join(f'{side}.{key}' for key in keys)}]" for side in "ab")
    found = evaluate(f"i, j = join({', '.join(sides)}, how='{how}')", a=left, b=right)
    assert_columns(found, [pairs.i, pairs.j.fillna(-1)])
