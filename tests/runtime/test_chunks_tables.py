"""Tables, and whatever picks from anywhere in an array, on data larger than the device."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from command import evaluate
from random_tables import (
    assert_column,
    check_groups,
    check_join,
    check_within,
    random_keys,
    random_times,
)

clave = pytest.importorskip("clave")

ROWS = 100_003
RANDOM = np.random.default_rng(5)
A, B = RANDOM.standard_normal((2, ROWS))
PICKS = RANDOM.integers(-ROWS, ROWS, ROWS)


@pytest.fixture(scope="module")
def in_chunks():
    """Every column of 64 bits is three times the limit."""
    context = clave.Context(memory_limit=2**18)
    return lambda text, **inputs: clave.compile(text, context=context)(**inputs)


def test_indices(in_chunks):
    assert_array_equal(
        in_chunks("a[i] + (2 * b)[::-1][i]", a=A, b=B, i=PICKS), A[PICKS] + 2 * B[::-1][PICKS]
    )
    assert_array_equal(in_chunks("sort(a)[i[i]]", a=A, i=PICKS), np.sort(A)[PICKS[PICKS]])
    m = np.asfortranarray(A[:100_000].reshape(-1, 4).astype("f4"))
    rows = PICKS[:500].reshape(20, 25) // 5
    assert_array_equal(in_chunks("m[i, 1:]", m=np.tile(m, 3), i=rows), np.tile(m, 3)[rows, 1:])
    with pytest.raises(clave.DataError, match="100003"):
        in_chunks("a[[0, 100003]]", a=A)


@pytest.mark.parametrize("count", [5, 20_000])
def test_topk(in_chunks, count):
    values, places = in_chunks("topk(a, k), argtopk(round(a), k)", a=A, k=count)
    assert_array_equal(values, -np.sort(-A)[:count])
    assert_array_equal(places, np.argsort(-np.round(A), kind="stable")[:count])


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("count", [1, 4, 501])
def test_convolve(in_chunks, mode, count):
    found = in_chunks("convolve(a, w, mode)", a=A, w=B[:count], mode=mode)
    assert_allclose(found, np.convolve(A, B[:count], mode), atol=1e-11)


def test_corr(in_chunks):
    a, b = 1e9 + A + np.arange(ROWS) / 3e4, 1e200 * (A + B)
    a[:30_000] = 1e9
    assert in_chunks("corr(a, b)", a=a, b=b) == pytest.approx(
        np.corrcoef(a - 1e9, A + B)[0, 1], rel=1e-11
    )
    a[20_000:70_000] = np.nan
    plain, skipping, flat = in_chunks("corr(a, b), nancorr(a, b), corr(0 * b, b)", a=a, b=b)
    assert skipping == pytest.approx(pd.Series(a - 1e9).corr(pd.Series(A + B)), rel=1e-11)
    assert np.isnan([plain, flat]).all()


@pytest.mark.parametrize("side", ["left", "right"])
def test_search_in_a_long_table(in_chunks, side):
    table, wanted = np.sort(A.round(2)), B.round(2)
    assert_array_equal(
        in_chunks("searchsorted(a, v, side)", a=table, v=wanted, side=side),
        np.searchsorted(table, wanted, side),
    )


def table_of(kind, distinct, rows=ROWS):
    random = np.random.default_rng(rows)
    return pd.DataFrame({"k": random_keys(random, kind, rows, distinct), "v": A[:rows].round(1)})


@pytest.mark.parametrize(("kind", "distinct"), [("text", 20), ("date", 200), ("text", 10**6)])
def test_groups(in_chunks, kind, distinct):
    table = table_of(kind, distinct).assign(n=PICKS % 3)
    check_groups(in_chunks, table, ["k", "n"])
    formulas = ["cumsum(v, by=BY)", "shift(v, 2, by=BY)", "rank(v, by=BY)"]
    check_within(
        in_chunks, table, ["k"], formulas + ["moving_mean(v, 3, by=BY)"] * (distinct == 20)
    )


def test_a_table_of_groups_larger_than_the_device(in_chunks):
    keys, pairs = PICKS // 4 * 7, np.stack([A, B], 1)[:, ::-1]
    groups = pd.DataFrame(pairs).groupby(keys)
    sums, peaks = in_chunks("sum(m, by=k), max(m, by=k)", m=pairs, k=keys)
    assert_allclose(sums, groups.sum(), atol=1e-13)
    assert_array_equal(peaks, groups.max())
    huge = in_chunks("mean(1e308 + 0 * a, by=k)", a=A, k=keys)
    assert_allclose(huge, np.full(len(sums), 1e308), rtol=1e-15)
    assert_array_equal(in_chunks("bincount(abs(k))", k=keys), np.bincount(abs(keys)))
    added = np.full(ROWS, -0.0)
    np.add.at(added, PICKS, B)
    found = in_chunks("add_at(-0.0 * abs(a), i, b)", a=A, i=PICKS, b=B)
    assert_allclose(found, added, atol=1e-13)
    assert_array_equal(np.signbit(found), np.signbit(added))


def test_products_of_groups(in_chunks):
    """Each group's product leaves the range of a float on the way, and comes back."""
    keys, steps = np.arange(ROWS - 3) % 50, np.repeat([2.0**300, 2.0**-300], ROWS // 2 - 1)
    factors = 1 + A[3:] / 100
    factors[:2] = 0, np.nan
    found = in_chunks("prod(a, by=k)", a=factors * steps, k=keys)
    assert_allclose(found, factors.reshape(-1, 50).prod(0), rtol=1e-12)
    odd = PICKS[3:] | 1
    assert_array_equal(in_chunks("prod(a, by=k)", a=odd, k=keys), odd.reshape(-1, 50).prod(0))


def test_a_scan_of_what_wraps(in_chunks):
    assert_array_equal(in_chunks("cummax(roll(a, 7))", a=A), np.maximum.accumulate(np.roll(A, 7)))


@pytest.mark.parametrize("kind", ["close", "far", "text"])
def test_joins_and_lookups(in_chunks, kind):
    left, right = table_of(kind, 90_000).dropna(), table_of(kind, 90_000, 80_000).dropna()
    check_join(in_chunks, left, right, ["k"], "left")
    right = right.drop_duplicates("k")
    check_join(in_chunks, left, right, ["k"], "inner")
    found = in_chunks("lookup(a.k, b.k, b.v, default=nan)", a=left, b=right)
    assert_column(found, left.merge(right, "left", "k").v_y)


def test_dates_in_a_file(tmp_path):
    t = pd.Series(random_times(RANDOM, ROWS, "s"))
    t.rename("t").to_csv(tmp_path / "t.csv")
    evaluate(
        "floor_date(t, 'month') + days(hour(t))",
        "t.csv",
        "-o",
        "u.npy",
        "--memory-limit",
        "256K",
        cwd=tmp_path,
    )
    expected = t.dt.to_period("M").dt.start_time + pd.to_timedelta(t.dt.hour, "D")
    assert_array_equal(np.load(tmp_path / "u.npy"), expected)
