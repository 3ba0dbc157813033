"""Datetimes and timedeltas, against NumPy and pandas."""

import datetime
import io
import operator
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from command import evaluate, refusal
from random_tables import assert_column, assert_columns, random_times, with_gaps

clave = pytest.importorskip("clave")

FIELDS = ["year", "month", "day", "weekday", "hour", "minute", "second"]


def times(seed, unit="ns", rows=2000, gaps=0.1):
    random = np.random.default_rng(seed)
    return with_gaps(random, random_times(random, rows, unit), gaps)


@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_fields(unit, gaps):
    t = times(0, unit, gaps=gaps)
    found = clave.evaluate(", ".join(f"{field}(t)" for field in FIELDS), t=t)
    assert_columns(found, [getattr(t.dt, f.replace("weekday", "day_of_week")) for f in FIELDS])
    assert {column.dtype.kind for column in found} == {"f" if gaps else "i"}


def test_every_day_of_two_eras_and_some_far_ones(place):
    days = np.r_[-146097:146097, -(10**8) : 10**8 : 9973].view("M8[D]")
    y, m, d, again = clave.evaluate(
        "y = year(t); m = month(t); y, m, day(t), date(y, m, day(t))", t=days
    )
    assert_array_equal(y, days.astype("M8[Y]").view(int) + 1970)
    assert_array_equal(m, days.astype("M8[M]").view(int) % 12 + 1)
    assert_array_equal(d, (days - days.astype("M8[M]")).view(int) + 1)
    assert_array_equal(again, days, strict=True)


def test_floors():
    t = times(1)
    periods = dict(
        zip(
            ["year", "quarter", "month", "week", *FIELDS[2::2], "minute"],
            ["Y", "Q", "M", "W", "D", "h", "s", "min"],
            strict=True,
        )
    )
    for period, code in periods.items():
        expected = t.dt.to_period(code).dt.start_time
        assert_column(clave.evaluate("floor_date(t, p)", t=t, p=period), expected)
        found = clave.evaluate("m = floor_date(t, p); unique(m), sum(1, by=m)", t=t, p=period)
        sizes = t.groupby(expected, dropna=False).size()
        assert_columns(found, [sizes.index, sizes])


@pytest.mark.parametrize("unit", ["Y", "M", "W", "D", "h", "m", "s", "ms", "us", "ns"])
def test_every_unit(unit, tmp_path):
    t = times(2, rows=300).to_numpy().astype(f"M8[{unit}]")
    other = times(3, "s", 300).to_numpy()
    assert_array_equal(
        clave.evaluate("sort(t)", t=t.astype(t.dtype.newbyteorder())), np.sort(t), strict=True
    )
    assert_array_equal(clave.evaluate("t - u", t=t, u=other), t - other, strict=True)
    assert_array_equal(clave.evaluate("datetime(t, 'h')", t=t), t.astype("M8[h]"), strict=True)
    np.save(tmp_path / "t.npy", t)
    for name in ["u.npy", "v.npy.lz4"]:
        evaluate("t[::-1]", "t=t.npy", "-o", name, cwd=tmp_path)
    assert_array_equal(np.load(tmp_path / "u.npy"), t[::-1], strict=True)
    printed = evaluate("t[::-1]", "t=v.npy.lz4", cwd=tmp_path).split()
    assert_array_equal(np.array(printed, t.dtype), t)


def test_arithmetic():
    t, u = times(4, "us"), times(5, "s")
    d, e = t - u, (u - u.shift()).abs()
    expected = {
        "t + d": t + d,
        "e + u": e + u,
        "t - days(3) + hours(1.5)": t - pd.Timedelta(hours=70.5),
        "-d": -d,
        "3 * e - d": 3 * e - d,
        "e / 4": e.dt.as_unit("us") / 4,
        "abs(d)": d.abs(),
        "diff(t, prepend='NaT')": t.diff(),
        "days(d)": d / pd.Timedelta(days=1),
        "seconds(d)": d.dt.total_seconds(),
        "d / days(7)": d / pd.Timedelta(days=7),
        "d // days(7)": d // pd.Timedelta(days=7),
        "d % days(7)": d % pd.Timedelta(days=7),
        "cumsum(e[not isnan(e)])": e.dropna().cumsum(),
        "where(isnat(t), u, t)": t.fillna(u),
        "where(t > u, t, nan)": t.where(t > u),
        "concat(t, u)[1999:]": pd.concat([t, u])[1999:],
    }
    for formula, column in expected.items():
        assert_column(clave.evaluate(formula, t=t, u=u, d=d, e=e), column)


def test_comparisons():
    t, u = (
        times(6),
        times(6, "s").shift(fill_value=pd.NaT).where(lambda u: u.index % 2 == 0, times(6, "s")),
    )
    for name, symbol in dict(lt="<", le="<=", eq="==", ne="!=", gt=">", ge=">=").items():
        holds = getattr(operator, name)
        assert_array_equal(clave.evaluate(f"t {symbol} u", t=t, u=u), holds(t, u))
        for text in ["2000-02-29", "1969-12-31T19:00-05:00", "9999-12-31", "1500"]:
            moment = pd.Timestamp(text, tz="UTC").tz_localize(None)
            assert_array_equal(clave.evaluate(f"s {symbol} t", t=t, s=text), holds(moment, t))
    assert_array_equal(clave.evaluate("t == 'NaT'", t=t), t.isna())


def test_order_and_statistics_skip_or_keep_nat():
    t = times(7, "s")
    d, k = t - t.shift(), np.arange(len(t)) % 3
    exact = {
        "sort(t, descending=true)": t.sort_values(ascending=False),
        "argsort(t)": t.sort_values(kind="stable").index,
        "topk(t, 3)": t.nlargest(3),
        "topk(t, 3, largest=false)": t.nsmallest(3),
        "min(t, by=k)": t.groupby(k).min(),
        "max(d, by=k)": d.groupby(k).max(),
        "argmin(t, by=k)": t.groupby(k).idxmin(),
        "nanmedian(t, by=k)": t.dt.as_unit("us").groupby(k).median(),
        "nansum(d, by=k)": d.groupby(k).sum(),
        "sum(d, by=k)": d.groupby(k).sum(skipna=False),
        "mean(t, by=k)": t.groupby(k).mean(skipna=False),
        "searchsorted(sort(t), t[:9])": np.searchsorted(np.sort(t), t[:9]),
    }
    for formula, column in exact.items():
        assert_column(clave.evaluate(formula, t=t, d=d, k=k), column)
    mean, spread = clave.evaluate("nanmean(t), nanstd(d, ddof=1)", t=t, d=d)
    assert abs(mean - t.mean()) < pd.Timedelta("1s") > abs(spread - d.std())


def test_running_extremes_are_exact():
    t, k = times(12, rows=300, gaps=0.01), np.arange(300) % 7
    windows = np.lib.stride_tricks.sliding_window_view(t.to_numpy(), 3)
    for name, extreme in dict(min=np.minimum, max=np.maximum).items():
        moving, running, grouped = clave.evaluate(
            f"moving_{name}(t, 3), cum{name}(t), cum{name}(t, by=k)", t=t, k=k
        )
        assert np.isnat(moving[:2]).all()
        assert_array_equal(moving[2:], extreme.reduce(windows, 1), strict=True)
        assert_array_equal(running, extreme.accumulate(t.to_numpy()), strict=True)
        assert_array_equal(grouped[::7], extreme.accumulate(t.to_numpy()[::7]))


def test_what_python_holds():
    moment = np.datetime64("1969-07-20T20:17:40.000000001")
    zoned = pd.Timestamp(moment, tz="UTC").tz_convert("Asia/Kolkata")
    for value in [moment, zoned, pd.Series([zoned]), pd.Series([zoned], dtype="category")]:
        assert clave.evaluate("max(t)", t=value) == moment
    plain = [zoned.to_pydatetime(warn=False), None, datetime.date(1969, 7, 21)]
    assert clave.evaluate("hour(t + d)", t=plain, d=datetime.timedelta(hours=1))[::2].tolist() == [
        21,
        1,
    ]
    resident = pickle.loads(pickle.dumps(clave.Array(np.array([moment, "NaT"], "M8[ns]"))))
    later = clave.evaluate("t + seconds(1)", t=resident)
    assert (later.dtype, later[0]) == (moment.dtype, moment + np.timedelta64(1, "s"))
    with pytest.raises(clave.ArgumentError, match="from weeks to nanoseconds"):
        clave.evaluate("d", d=np.timedelta64(1, "M"))


def test_times_pass_through_loops():
    assert evaluate("t = date('2024-02-27'); repeat 3 { t += days(1) }") == "2024-03-01\n"
    assert "must start as" in refusal("t = date('2024-02-27'); repeat 3 { t += hours(1) }")


def test_timedeltas_print_as_pandas_reads_them(tmp_path):
    for d in (times(8) - times(9), times(8, "s") - times(9, "s"), times(8).diff().dt.floor("D")):
        np.save(tmp_path / "d.npy", d.to_numpy())
        printed = evaluate("d", "d=d.npy", cwd=tmp_path).splitlines()
        assert_array_equal(pd.to_timedelta(printed), d)


SPELLINGS = [
    *["%Y-%m-%d", "%Y/%m/%d %H:%M", "%Y.%m.%d", "%Y%m%dT%H%M%SZ", "%Y-%m-%d %H:%M:%S.%f UTC"],
    *[
        "%d/%m/%Y",
        "%-m/%-d/%Y %-I:%M %p",
        "%d.%m.%Y %H:%M:%S",
        "%d-%m-%Y",
        "%-m/%-d/%y",
        "%d.%m.%y",
    ],
    *[
        "%d-%b-%y",
        "%-d %B %Y",
        "%b %-d, %Y",
        "%A, %B %d, %Y",
        "%B %Y",
        "%m/%d/%Y, %I:%M:%S\u202f%p",
    ],
]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_dates_as_spreadsheets_write_them(spelling):
    cells = (
        times(10, "us", 200)
        .where(lambda t: t.dt.year.between(1969, 2068) | ("%y" not in spelling))
        .dt.strftime(spelling)
    )
    t = pd.to_datetime(cells, format=spelling.replace("%-", "%"))
    table = pd.DataFrame({"t": cells, "n": 1}).to_csv(index=False)
    printed = evaluate("date(t), argsort(t), t >= '2000-02-29', days(t - min(t))", "-", stdin=table)
    found = pd.read_csv(io.StringIO(printed), header=0, names=range(4))
    assert_array_equal(pd.to_datetime(found[0]), t)
    assert_array_equal(found[1], t.sort_values(kind="stable").index)
    assert_array_equal(found[2], t >= "2000-02-29")
    assert_column(found[3].to_numpy(), (t - t.min()) / pd.Timedelta(days=1))


def test_mixed_offsets(tmp_path):
    t = times(11, "s", 500)
    zones = [datetime.timezone(datetime.timedelta(minutes=m)) for m in (-480, 0, 330, 765)]
    cells = [
        x if x is pd.NaT else x.tz_localize("UTC").tz_convert(zones[i % 4]).isoformat()
        for i, x in enumerate(t)
    ]
    pd.DataFrame({"t": cells, "n": 1}).to_csv(tmp_path / "t.csv", index=False)
    evaluate("t", "t.csv", "-o", "t.npy", "-o", "t=again.csv", cwd=tmp_path)
    assert_array_equal(np.load(tmp_path / "t.npy"), t)
    assert (tmp_path / "again.csv").read_text().split()[:3] == [
        c if c == c else '""' for c in cells[:3]
    ]
    evaluate("hour(t)", "t.csv", "-o", "h.npy", cwd=tmp_path)
    assert_array_equal(np.load(tmp_path / "h.npy"), t.dt.hour)


AMBIGUOUS = {"stdin": "t,n\n03/04/12,1\n05/05/12,2\n03/04/12,4\n"}


@pytest.mark.parametrize(
    "formula", ["month(t)", "max(t)", "t < '2012'", "t == '2012-04-03'", "t - t"]
)
def test_an_open_order_names_the_option(formula):
    message = refusal(formula, "-", **AMBIGUOUS)
    assert "'03/04/12'" in message and "--date-order dmy" in message and 'order="dmy"' in message


def test_an_open_order_is_still_text_and_can_be_settled():
    assert (
        evaluate("sum(n, by=t), t[t == '05/05/12'][0]", "-", **AMBIGUOUS).split()[-1]
        == "2,05/05/12"
    )
    for order, first in dict(dmy="2012-04-03", mdy="2012-03-04", ymd="2003-04-12").items():
        assert evaluate("date(min(t))", "-", "--date-order", order, **AMBIGUOUS).split() == [first]
        assert evaluate(f"date(t, order='{order}')[0]", "-", **AMBIGUOUS).split() == [first]
    literals = "month('3/4/12'), month(['3/4/12'])[0], month(where(true, '3/4/12', '1/1/12'))"
    assert evaluate(literals, "--date-order", "dmy").split()[-1] == "4,4,4"
    assert "dmy, mdy or ymd" in refusal("t", "-", "--date-order", "day", status=2, **AMBIGUOUS)


def test_columns_in_different_orders_compare_as_instants():
    table = "a,b\n13/01/2020,01/13/2020\n02/03/2020,02/03/2020\n"
    assert evaluate("a == b", "-", stdin=table).split() == ["true", "false"]


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("year(['13/01/2020', '01/14/2020'])", "'01/14/2020' is not a date"),
        ("year(['2020-01-01', '2020-02-30'])", "'2020-02-30' is not a date"),
        ("date('03/04/2012')", "just one way"),
        ("date(2023, 2, 29)", "make no date"),
        ("date(20120304)", "n // 10000"),
        ("year(2012)", "not numbers"),
        ("datetime(5)", "their unit"),
        ("date(2020) + date(2020)", "subtracted"),
        ("datetime(0, 's') + 1", "days(1)"),
        ("date(2020) < days(1)", "do not go together"),
        ("days(date(2020))", "day(t)"),
        ("sqrt(days(2))", "days(d) or seconds(d)"),
        ("sum(date([2020, 2021]))", "these are dates"),
        ("datetime(date(2263), 'ns')", "1678 to 2262"),
        ("datetime(date(2262), 'ns') + days(365)", "1678 to 2262"),
        ("timedelta(2^62, 's') * 4", "out of the range"),
        ("year(datetime(2^62, 's'))", "million years"),
        ("floor_date(date(2020), 'decade')", '"quarter"'),
    ],
)
def test_refusals(formula, words):
    assert words in refusal(formula)


def test_a_column_whose_cells_repeat_only_late(tmp_path):
    t = pd.Series(np.r_[0:70_000, 5:900] * 86_399, dtype="M8[s]").where(lambda t: t.index != 69_000)
    t.rename("t").to_csv(tmp_path / "t.csv")
    evaluate("unique(t)", "t.csv", "-o", "u.npy", cwd=tmp_path)
    assert_array_equal(np.load(tmp_path / "u.npy"), np.unique(t))
