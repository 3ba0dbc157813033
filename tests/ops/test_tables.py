"""Several keys, work within groups, lookups and joins, against pandas."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from command import evaluate, refusal
from random_tables import (
    KINDS,
    assert_column,
    assert_columns,
    check_groups,
    check_join,
    check_within,
    random_keys,
    with_gaps,
)

clave = pytest.importorskip("clave")


def table_of(seed, kinds, rows, distinct=9):
    random = np.random.default_rng(seed)
    keys = {f"k{i}": random_keys(random, kind, rows, distinct) for i, kind in enumerate(kinds)}
    return pd.DataFrame(keys | {"v": random.integers(-20, 20, rows) / 8}), list(keys)


def test_on_each_device(place):
    table, keys = table_of(0, ["date", "close"], 3001)
    check_groups(clave.evaluate, table, keys)
    check_within(clave.evaluate, table, keys[1:], ["cumsum(v, by=BY)", "shift(v, 2, by=BY)"])
    for key in keys:
        check_join(clave.evaluate, table, table[:40], [key], "left")


@pytest.mark.parametrize("rows", [1, 50, 70_001])
@pytest.mark.parametrize("kinds", [KINDS[:2], KINDS[2:], ["text", "close"], KINDS], ids="-".join)
def test_several_keys(kinds, rows):
    check_groups(clave.evaluate, *table_of(rows, kinds, rows))


@pytest.mark.parametrize(("kinds", "rows"), [(["text"], 5003), (KINDS[1:3], 700), (["date"], 1)])
def test_within_groups(kinds, rows):
    check_within(clave.evaluate, *table_of(1, kinds, rows))


def test_no_group_reaches_another():
    v, k = np.array([1e300, 1e-9, np.nan, 1e-9, np.inf, 1, 1]), np.array([0, 2, 1, 2, 0, 1, 3])
    expected = [1e300, 1e-9, np.nan, 2e-9, np.inf, np.nan, 1]
    assert_array_equal(clave.evaluate("cumsum(v, by=k)", v=v, k=k), expected)


def test_rows_and_types_within_groups():
    m, k = np.arange(12, dtype=np.int8).reshape(6, 2) * 11, np.array([5, 3, 5, 5, 3, 9])
    groups = pd.DataFrame(m.astype(int)).groupby(k)
    assert_array_equal(clave.evaluate("cumsum(m, by=k)", m=m, k=k), groups.cumsum(), strict=True)
    assert_array_equal(clave.evaluate("shift(m, by=k)", m=m, k=k), groups.shift())
    assert_array_equal(clave.evaluate("moving_sum(m, 2, by=k)", m=m, k=k), groups.shift() + m)
    steps = clave.evaluate("diff(n, by=k)", n=2**62 + np.arange(6), k=k)
    assert_array_equal(steps, [np.nan, np.nan, 2, 1, 3, np.nan])


@pytest.mark.parametrize("method", ["average", "min", "max", "first", "dense"])
@pytest.mark.parametrize("kind", ["close", "float", "text", "date"])
def test_ranks(kind, method):
    table, _ = table_of(2, [kind, "float"], 400)
    formula = f"rank(k0, method='{method}'), rank(k0, by=k1, method='{method}', descending=true)"
    groups = table.groupby("k1", dropna=False).k0
    expected = table.k0.rank(method=method), groups.rank(method, ascending=False)
    assert_columns(clave.evaluate(formula, **table), expected)


@pytest.mark.parametrize("kind", KINDS[2:])
@pytest.mark.parametrize("n", [1, -3, 0, 99])
def test_shifts(kind, n):
    table, _ = table_of(3, [kind, "close"], 40, 3)
    expected = table.k0.shift(n), table.groupby("k1").k0.shift(n)
    assert_columns(clave.evaluate("shift(k0, n), shift(k0, n, by=k1)", n=n, **table), expected)


@pytest.mark.parametrize("how", ["inner", "left"])
@pytest.mark.parametrize("kinds", [*([kind] for kind in KINDS), KINDS[::2]], ids="-".join)
def test_joins(kinds, how):
    distinct = 300 if len(kinds) == 1 else 6
    (left, keys), (right, _) = (table_of(rows, kinds, rows, distinct) for rows in (2000, 250))
    for ours, theirs in [
        (left, right),
        (left, right.drop_duplicates(keys)),
        (left[:0], right),
        (left, right[:0]),
    ]:
        check_join(clave.evaluate, ours, theirs, keys, how)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("values", KINDS[2:])
def test_lookups(kind, values):
    left, _ = table_of(4, [kind], 1000, 60)
    right = table_of(5, [kind, values], 80, 60)[0].drop_duplicates("k0")
    found = clave.evaluate("lookup(a.k0, b.k0, b.k1, default=None)", a=left, b=right)
    assert_column(found, left.merge(right, "left", "k0").k1)
    assert_column(clave.evaluate("lookup(k0[::-1], k0, k1)", **right), right.k1[::-1])


def test_keys_of_different_types_match_by_value():
    long = np.array([2**53, 2**53 + 1, -1, 3])
    assert clave.evaluate(
        "lookup(x, k, arange(4), default=9)", x=[2.0**53, 3, 3.5, np.nan], k=long
    ).tolist() == [0, 3, 9, 9]
    unsigned = np.array([2**64 - 1, 2**53 + 1, 3], np.uint64)
    assert clave.evaluate("lookup(x, k, arange(4), default=9)", x=unsigned, k=long).tolist() == [
        9,
        1,
        3,
    ]
    gappy = with_gaps(np.random.default_rng(1), pd.array(long, "Int64"), 0).shift()
    assert clave.evaluate("lookup(x, k, arange(4), default=9)", x=gappy, k=long).tolist() == [
        9,
        0,
        1,
        2,
    ]
    days = np.array(["2024-02-29", "1960-01-01"], "M8[D]")
    for wanted in (days.astype("M8[ns]"), ["2024-02-29T01:00+01:00", "1 Jan 1960"]):
        assert clave.evaluate("lookup(x, k, [5, 6])", x=wanted, k=days).tolist() == [5, 6]
    assert clave.evaluate("lookup('b', k, m)", k=["a", "b"], m=np.eye(2)).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ([3, -(2**60) - 1], "-1152921504606846977"),
        (np.float32([1, -2.5]), "-2.5"),
        ([1, np.nan], "nan"),
        (["a", "Zoë"], "'Zoë'"),
        (np.array(["2000", "1969-12-31T23:59"], "M8[ns]"), "1969-12-31T23:59:00"),
    ],
)
def test_errors_show_the_key(keys, shown):
    with pytest.raises(clave.DataError, match=f"the key {shown} is not among.*default="):
        clave.evaluate("lookup(k, k[:1], [0])", k=keys)
    with pytest.raises(clave.DataError, match=f"the key {shown} is there more than once"):
        clave.evaluate("lookup(k[:1], k[[0, 1, 1]], [0, 1, 2], default=0)", k=keys)
    with pytest.raises(clave.DataError, match=rf"the key \[7, {shown}\] is not among"):
        clave.evaluate("lookup([n, k], [n[:1], k[:1]], [0])", k=keys, n=[7, 7])


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("i, j = join(a, b, how='left'); b[j]", "where(j >= 0"),
        ("i, j = join(a, b, how='outer')", '"inner" or "left"'),
        ("i, j = join(zeros(1e6), zeros(1e6)); max(j)", "1000000000000 pairs"),
        ("unique(a, a)", "key1, key2 = ..."),
        ("lookup(a, b, a)", "each key needs a row"),
        ("lookup(a, [b, b], b)", "2 keys"),
        ("lookup(a, ['x', 'y'], b)", "this is text"),
        ("sum(a, by=[a, b])", "each needs one for each row"),
        ("sum(a, by=[a, a], groups=9)", "one array of whole numbers"),
        ("cumsum(a, by=b)", "a key for each row"),
        ("cumsum(a, by=a, axis=0)", "takes no axis"),
        ("diff(a, 2, by=a)", "shift(a, n"),
        ("p, q = unique(a, a, return_counts=true)", "sum(1, by="),
    ],
)
def test_refusals(formula, words):
    assert words in refusal(formula, "a=[1,2,3]", "b=[2,3]")


def test_lists_as_keys():
    assert evaluate("sum(1, by=[a, b])", "a=[1,1,2]", "b=[5,5,5]").split() == ["2", "1"]
    assert evaluate("sum(1, by=k)", "k=[[1,1,2],[5,5,5]]").split() == ["2", "1", "3"]


@pytest.fixture
def two_files(tmp_path):
    (tmp_path / "sales.csv").write_text("id,Unit Price,size\nb,2,1\na,3,1\nb,5,2\n")
    (tmp_path / "shops.csv").write_text("id,town,size\na,Oslo,10\nb,Lima,20\nc,Pune,30\n")
    return {"cwd": tmp_path}


def test_two_tables_with_a_column_of_one_name(two_files):
    for formula, *inputs in [
        ("lookup(sales.id, shops.id, town)", "sales.csv", "shops.csv"),
        ("lookup(id, s.id, s.town)", "sales.csv", "s=shops.csv"),
        ("i, j = join(a.id, b.ID); b.town[j]", "a=sales.csv", "b=./shops.csv"),
    ]:
        assert evaluate(formula, *inputs, **two_files).split() == ["Lima", "Oslo", "Lima"]
    assert evaluate("sum(a.`Unit Price` * `a.size`)", "a=sales.csv", **two_files) == "15\n"
    assert "b=shops.csv, and write b.id" in refusal("id", "sales.csv", "shops.csv", **two_files)
    assert "`a.COLUMN`" in refusal("a.size", "a=sales.csv", **two_files)
    assert "'Unit Price'" in refusal("a.cost", "a=sales.csv", **two_files)
    assert "'a' is no table" in refusal("a.cost", "a=[1]")
    with pytest.raises(clave.ArgumentError, match="'a' has no column 'cost'"):
        clave.evaluate("a.cost", a=pd.DataFrame({"price": [1]}))


def test_where_leaves_the_other_table_whole(two_files):
    """Even where the two happen to be equally long."""
    arguments = "town = lookup(id, s.id, s.town)", "sales.csv", "s=shops.csv", "--append"
    printed = evaluate(*arguments, "--where", "id == 'a'", **two_files)
    assert printed == "id,Unit Price,size,town\na,3,1,Oslo\n"
