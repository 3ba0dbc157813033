"""Columns that come through Arrow's C data interface."""

import datetime
import gc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from random_tables import assert_column, random_keys

clave = pytest.importorskip("clave")
pa = pytest.importorskip("pyarrow")
pl = pytest.importorskip("polars")
pytest.importorskip("nanoarrow")

from clave._host import as_data  # noqa: E402

TYPES = [
    *[pa.bool_(), pa.int8(), pa.uint16(), pa.int64(), pa.float32(), pa.float64(), pa.date32()],
    *[pa.timestamp("ns", "Asia/Tokyo"), pa.timestamp("s"), pa.duration("us")],
    *[pa.string(), pa.large_string(), pa.string_view(), pa.dictionary(pa.int8(), pa.string())],
]


def column_of(kind, rows=300):
    random = np.random.default_rng(0)
    if "string" in str(kind):
        return pa.array(random_keys(random, "text", rows, 100).tolist(), kind, from_pandas=True)
    values = random.integers(3 if kind == pa.bool_() else 100, size=rows)
    narrow = values.astype("i4" if kind == pa.date32() else "i8")
    return pa.array(narrow, mask=random.random(rows) < 0.2).cast(kind)


def as_pandas(column):
    series = column.to_pandas(date_as_object=False)
    return (
        series.dt.tz_convert(None)
        if hasattr(series.dtype, "tz")
        else series.astype(object)
        if "string" in str(column.type)
        else series
    )


@pytest.mark.parametrize("kind", TYPES, ids=str)
def test_nulls_slices_and_chunks(kind):
    whole = column_of(kind)
    for column in [
        whole,
        whole[13:],
        whole[:0],
        pa.chunked_array([whole[5:77], whole[:0], whole[3:]]),
    ]:
        assert_column(clave.evaluate("a", a=column), as_pandas(column))
    assert_column(clave.evaluate("a", a=pl.Series(whole)), as_pandas(whole))
    assert_column(
        clave.evaluate("a", a=pd.Series(pd.arrays.ArrowExtensionArray(whole))), as_pandas(whole)
    )


@pytest.mark.parametrize("distinct", [300, 90_000])
def test_many_strings_on_several_threads(distinct):
    random = np.random.default_rng(1)
    words = random_keys(random, "text", 600_001, distinct)
    chunks = pa.chunked_array(
        [pa.array(words[i : i + 70_001]) for i in range(0, len(words), 70_001)]
    )
    for column in (chunks, pl.Series(chunks), pl.Series(chunks).cast(pl.Categorical)):
        assert_column(clave.evaluate("a", a=column), words)


def test_many_dates_in_words_sort_by_time():
    days = pd.date_range("1900-01-01", periods=70_000)
    words = days.strftime("%d/%m/%Y").tolist()
    mixed = np.random.default_rng(3).permutation([*words, "NA"]).tolist()
    assert clave.evaluate("sort(a)", a=pa.array(mixed)).tolist() == [*words, "NA"]
    assert_array_equal(clave.evaluate("date(sort(a))", a=pa.array(mixed))[:-1], days)


def test_short_strings_are_told_apart():
    words = ["", "a", "aa", "aaa", "aaaa", "aaaaa", "aba", "abba", "a\0b", "aaaaaaaa", "aaaaaaaaa"]
    assert clave.evaluate("a", a=pa.array(words * 2)).tolist() == words * 2


@pytest.mark.parametrize(("count", "ends"), [(5000, 300), (150_000, 100_000)])
def test_words_sort_by_their_bytes(count, ends):
    """Many share starts, of every length about those of the keys that sort them."""
    random = np.random.default_rng(2)
    starts = random.choice([0, 1, 7, 8, 9, 16, 127, 128, 140], count)
    words = ["é" * (n // 2) + "x" * (n % 2) + f"{random.integers(ends):x}" for n in starts]
    found = clave.evaluate("sort(a)", a=pa.array([None, "NA", *words]))
    assert found.tolist() == [*sorted(words, key=str.encode), "", "NA"]


@pytest.mark.parametrize("dtype", ["f4", "i8", "M8[ns]", "m8[us]"])
def test_no_copy_where_the_layout_allows(dtype):
    values = np.arange(1000).astype(dtype)
    for column in (
        pa.array(values)[7:],
        pl.Series(pa.array(values))[7:],
        pd.Series(values[7:], copy=False),
    ):
        assert np.shares_memory(as_data(column, "a"), values)


def test_a_view_keeps_its_column_alive():
    data = as_data(pa.compute.add(pa.array(np.arange(10**6)), 1), "a")
    gc.collect()
    others = [pa.compute.add(pa.array(np.arange(10**6)), 7) for _ in range(3)]
    assert_array_equal(data + 6, others[0])


def test_whole_tables():
    columns = {"day": [datetime.date(2024, 2, 29), None], "n": [2**60 + 1, None]}
    for table in (pa.table(columns), pl.DataFrame(columns), columns):
        days, ids = clave.evaluate("day(t.day), t.n", t=table)
        assert (days[0], ids[0]) == (29, 2**60 + 1)
    with pytest.raises(clave.ArgumentError, match="'a' holds lists"):
        clave.evaluate("a", a=pa.array([[1], [2, 3]]))
