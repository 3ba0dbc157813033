"""Numbers that no type holds as they are written, against Python's exact arithmetic."""

import math
import operator
import random
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from binding import ClaveError, Formula
from command import evaluate, refusal, succeed
from table_reader import Table, cells_of

clave = pytest.importorskip("clave")

COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}
EDGES = [0, 2**53, 2**63, 2**64, 9 * 10**19, 10**30]


@pytest.fixture
def compute(context, tmp_path):
    """Runs formulas on columns of cells, and gives a list for each formula."""

    def computing(formulas, **columns):
        rows = [columns, *zip(*columns.values(), strict=True)]
        (tmp_path / "t.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
        arrays = Table(context, tmp_path / "t.csv", delimiter=b",").arrays
        return [cells_of(result) for result in Formula(context, formulas).set(**arrays).run()]

    return computing


def near(chance, edges):
    return chance.choice([1, -1]) * chance.choice(edges) + chance.randrange(-2, 3)


def random_cells(chance, count):
    forms = ["{}", "{}", "{:05}", "{}.5", "{}.0"]
    return [chance.choice(forms).format(near(chance, EDGES)) for _ in range(count)]


@pytest.mark.parametrize(
    ("cells", "is_kept"),
    [
        (["1", "007"], True),
        (["1.5", "-01.5"], True),
        (["1", "9223372036854775808"], True),
        (["9007199254740993", "NA"], True),
        (["0.5", "-9007199254740993"], True),
        (["1", "12345678901234567890.0"], True),
        (["0", "-0", "0.5", "1e300", "9007199254740992", "NA"], False),
        (["9223372036854775807", "-9223372036854775808"], False),
    ],
)
@pytest.mark.parametrize("depth", [0, 200_000])
def test_which_columns_keep_their_spelling(context, tmp_path, cells, is_kept, depth):
    (tmp_path / "t.csv").write_text("a,n\n" + "2,12345\n" * depth + ",1\n".join([*cells, ""]))
    found = Table(context, tmp_path / "t.csv").columns["a"][depth:]
    if is_kept:
        assert found == [cell.replace("NA", "nan") for cell in cells]
    else:
        assert not any(isinstance(cell, str) for cell in found)


def test_keys_go_by_spelling_and_order_by_value(compute):
    chance = random.Random(1)
    a, b = random_cells(chance, 500), random_cells(chance, 500)
    formulas = "sort(a), unique(a), sum(n, by=a), find(a, b), a == b, a < b, max(a), argmin(a), +a"
    ordered, keys, sums, found, equal, less, most, least_at, numbers = compute(
        formulas, a=a, b=b, n=range(500)
    )
    assert ordered == sorted(a, key=lambda cell: (Fraction(cell), cell))
    assert keys == list(dict.fromkeys(ordered))
    assert sums == [sum(i for i, cell in enumerate(a) if cell == key) for key in keys]
    assert found == [a.index(cell) if cell in a else -1 for cell in b]
    assert equal == list(map(operator.eq, a, b))
    assert less == [Fraction(x) < Fraction(y) for x, y in zip(a, b, strict=True)]
    assert (most, least_at) == (ordered[-1], a.index(min(a, key=Fraction)))
    assert numbers == list(map(float, a))


def test_comparisons_with_plain_numbers_are_exact(compute):
    chance = random.Random(2)
    a = [*random_cells(chance, 600), "90000000000000000001", "-90000000000000000001", "NA"]
    k = [max(-(2**63), min(near(chance, EDGES[:3]), 2**63 - 1)) for _ in a]
    others = {"k": k, "u64(k)": [value % 2**64 for value in k]}
    for value in [9 * 10**19 + 1, -(9 * 10**19) - 1, 2**63 + 1, 0.5]:
        others[str(value)] = [value] * len(a)
    exact = [math.nan if cell == "NA" else Fraction(cell) for cell in a]
    expected = {
        f"a {symbol} {other}": list(map(holds, exact, values))
        for turn, (other, values) in enumerate(others.items())
        for symbol, holds in [*COMPARISONS.items()][turn % 2 :: 2]
    }
    expected["find(a, k)"] = [exact.index(value) if value in exact else -1 for value in k]
    expected["find(a, [90000000000000000001, 5])"] = [exact.index(9 * 10**19 + 1), -1]
    assert dict(zip(expected, compute(", ".join(expected), a=a, k=k), strict=True)) == expected


def test_a_missing_cell_is_nan(compute):
    low, high = "9100000000000000001", "9100000000000000002"
    expected = {
        "sort(a)": [low, high, "nan", "nan"],
        "sort(a, descending=true)": [high, low, "nan", "nan"],
        "topk(a, 1)": [high],
        "min(a)": "nan",
        "max(a)": "nan",
        "nanmin(a)": low,
        "nanargmax(a)": 0,
        "maximum(a, 9100000000000000002)": [high, "nan", high, "nan"],
        "a == a": [True, False, True, False],
        "where(isnan(a), 0, a)": [high, "0", low, "0"],
        "i64(a)": [int(high), 0, int(low), 0],
    }
    found = compute(", ".join(expected), a=[high, "", low, "NA"], n=range(4))
    assert dict(zip(expected, found, strict=True)) == expected


def test_arithmetic_keeps_the_last_digits(compute):
    a, long = [9100000000000000007, 9100000000000000001], [9 * 10**19 + 5, 9 * 10**19 + 2]
    formulas = "a - a[1], a % 10, a // 10**17, a + a, diff(a), long - 90000000000000000001"
    found = compute(formulas, a=[*a, "NA"], long=[*long, "NA"])
    expected = [[6, 0], [7, 1], [91, 91], [float(2 * x) for x in a], [-6], [4, 1]]
    for cells, wanted in zip(found, expected, strict=True):
        assert_array_equal(cells, [*wanted, np.nan])


def test_padded_numbers_work_as_numbers_do(compute):
    expected = {
        "m + 1": [2, 3, 11, 2],
        "m == 1": [True, False, False, True],
        "m == '01'": [True, False, False, False],
        "m < '9'": [True, True, False, True],
        "sum(n, by=m, groups=11)[:3]": [0, 3, 1],
        "arange(20)[m]": [1, 2, 10, 1],
        "concat(m, n)": [1, 2, 10, 1, 0, 1, 2, 3],
        "find(s, m)": [1, -1, -1, 2],
        "where(n < 2, m, 'none')": ["01", "02", "none", "none"],
    }
    columns = {"m": ["01", "02", "10", "1"], "n": range(4), "s": ["x", "01", "1", "y"]}
    assert dict(zip(expected, compute(", ".join(expected), **columns), strict=True)) == expected
    loop = "y = 0; z = m; repeat 3 { y = m; z = z + y }; z"
    assert compute(loop, **columns) == [[4, 8, 40, 4]]


def test_nothing_rounds_keys_in_silence(compute):
    with pytest.raises(ClaveError, match=r"i64\(\)"):
        compute("unique(concat(a, k))", a=[2**60 + 1, "NA"], k=[2**60, 1])


def test_outputs(tmp_path):
    (tmp_path / "t.csv").write_text("zip;id\n00420;9100000000000000001\n420;\n-01,5;3\n")
    printed = evaluate(
        "z = zip; i = id; z, i", "t.csv", "--append", "--where", "zip > 0", cwd=tmp_path
    )
    assert printed.split()[1:] == [
        "00420,9100000000000000001,00420,9100000000000000001",
        "420,,420,nan",
    ]
    evaluate("zip", "t.csv", "-o", "zip.npy", cwd=tmp_path)
    assert np.load(tmp_path / "zip.npy").tolist() == [420, 420, -1.5]
    assert "save them as .csv" in refusal("id", "t.csv", "-o", "id.npy", cwd=tmp_path)
    assert "nanmean" in succeed("eval", "+id", "t.csv", cwd=tmp_path).stderr


def holders(low, high):
    dtype = "Int64" if high < 2**63 else "UInt64"
    yield [high, None, low]
    yield [high, math.nan, low]
    yield np.array([high, None, low], object)
    if high < 2**64:
        yield pd.Series([high, None, low], dtype=dtype)
        yield pd.Series([high, None, low], dtype=dtype).astype("category")
        yield np.ma.array(np.array([high, 0, low], dtype.lower()), mask=[0, 1, 0])


@pytest.mark.parametrize("low", [-(2**63), 2**53, 2**63 - 2, 2**64 - 2, 10**22])
def test_long_integers_from_python(low):
    high = low + 1
    for a in holders(low, high):
        formula = "a, nanmax(a), sum(n, by=a), a == high, a - a[2]"
        same, most, sums, equal, gaps = clave.evaluate(formula, a=a, n=[1, 2, 4], high=high)
        assert (same[0], math.isnan(same[1]), same[2], most) == (high, True, low, high), a
        assert (sums.tolist(), equal.tolist()) == ([4, 1, 2], [True, False, False])
        assert_array_equal(gaps, [1, np.nan, 0])


def test_long_integers_on_the_device():
    cells = [2**64 - 1, -1]
    resident = clave.Array(cells)
    assert (resident.dtype, resident.numpy().tolist()) == (object, cells)
    assert clave.Array([2**60 + 1, None], np.int64).numpy().tolist() == [2**60 + 1, 0]
    assert clave.evaluate("a", a=pd.Series([2**53, None], dtype="Int64")).dtype == float
