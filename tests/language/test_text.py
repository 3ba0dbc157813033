"""Columns of text, against pandas and Python's own strings and dates."""

import csv
import io
import operator
import os
import pty
import random
import tty
from datetime import UTC, datetime, timedelta, timezone

import pandas as pd
import pytest

from command import evaluate, refusal, run, succeed

COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
WORDS = ["a", "B", "a b", "Zoë", "東京", 'say "x"', "x,y", "two\nlines", " pad ", "#1", "007", "-"]


def save(path, **columns):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([list(columns), *zip(*columns.values(), strict=True)])
    return path


def columns_of(*arguments, **options):
    _, *rows = csv.reader(io.StringIO(evaluate(*arguments, **options), newline=""))
    return [list(column) for column in zip(*rows, strict=True)]


def spelt(truths):
    return [str(truth).lower() for truth in truths]


def test_random_words(tmp_path):
    """Enough rows for several threads, and for the cuts between them to land inside quotes."""
    choices = random.Random(0)
    words = WORDS + [f"w{choices.randrange(10**9)}" for _ in range(3000)]
    s, t = (choices.choices(words, [300] * len(WORDS) + [1] * 3000, k=90_000) for _ in "st")
    t[:5] = ["only in t"] * 5
    path = save(tmp_path / "t.csv", s=s, t=t, n=range(len(s)))
    expected = {
        "s": s,
        "s[::-1]": s[::-1],
        "sort(s)": sorted(s),
        "argsort(s)": [str(i) for i in sorted(range(len(s)), key=s.__getitem__)],
        "s == 'Zoë'": spelt(word == "Zoë" for word in s),
        "'x,y' != s": spelt(word != "x,y" for word in s),
        "s == 'absent'": ["false"] * len(s),
        "s == t": spelt(map(operator.eq, s, t)),
        "where(n % 2, s, t)": [(s if i % 2 else t)[i] for i in range(len(s))],
        "where(n > 1, s, 'new')": ["new"] * 2 + s[2:],
        "s[7]": [s[7]] * len(s),
        "find(s, 'B')": [str(s.index("B"))] * len(s),
    }
    assert dict(zip(expected, columns_of(", ".join(expected), path), strict=True)) == expected
    distinct, counts = columns_of("v, k = unique(concat(s, t), return_counts=true)", path)
    reference = pd.Series(s + t).value_counts().sort_index()
    assert (distinct, counts) == (list(reference.index), [str(count) for count in reference])


def test_dates_compare_as_instants(tmp_path):
    choices = random.Random(1)

    def date():
        instant = datetime(1999, 12, 30, tzinfo=UTC) + timedelta(hours=6 * choices.randrange(280))
        zone = timezone(timedelta(minutes=choices.choice([-480, 0, 330])))
        spellings = [instant.astimezone(zone).isoformat(), f"{instant:%Y-%m-%d %H:%M}"]
        spellings += [f"{instant:%Y-%m-%d}"] if instant.hour == 0 else []
        spellings += [f"{instant:%Y-%m-%dT%H:%M:%S}.000Z"]
        return (instant, choices.choice(spellings)) if choices.random() < 0.9 else (None, "NA")

    (a, a_cells), (b, b_cells) = (zip(*(date() for _ in range(900)), strict=True) for _ in "ab")
    path = save(tmp_path / "t.csv", a=a_cells, b=b_cells)
    expected = {}
    for symbol, holds in COMPARISONS.items():
        for text, other in {
            "'2000-02-29'": [datetime(2000, 2, 29, tzinfo=UTC)] * 900,
            "'2000'": [datetime(2000, 1, 1, tzinfo=UTC)] * 900,
            "'2000-01-09T06:00:00.5'": [datetime(2000, 1, 9, 6, 0, 0, 500_000, tzinfo=UTC)] * 900,
            "b": b,
        }.items():
            expected[f"a {symbol} {text}"] = spelt(
                holds(x, y) if (x and y) or symbol in ("==", "!=") else False
                for x, y in zip(a, other, strict=True)
            )
    expected["isnan(a)"] = spelt(x is None for x in a)
    assert dict(zip(expected, columns_of(", ".join(expected), path), strict=True)) == expected

    instants = dict(zip(a_cells, a, strict=True))
    ordered, first, last = columns_of("sort(a), min(a), max(a)", path)
    present = sorted(filter(None, a))
    assert [instants[cell] for cell in ordered] == present + [None] * a.count(None)
    assert (instants[first[0]], instants[last[0]]) == (present[0], present[-1])


def test_where_keeps_whole_rows(shared):
    path = shared / "data" / "tables" / "seattle-weather.csv"
    table = pd.read_csv(path)
    mask = '"2014-02" <= date < "2015-01-15" and weather != "sun"'
    expected = table.query(mask).reset_index(drop=True)
    printed = evaluate("date, weather, wind", path, "--where", mask)
    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(printed)), expected[["date", "weather", "wind"]]
    )
    printed = evaluate("before = roll(weather, 1)", path, "--append", "--where", mask)
    expected["before"] = [expected.weather.iloc[-1], *expected.weather[:-1]]
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(printed)), expected)


@pytest.mark.parametrize("name", ["airports.csv", "penguins_raw.csv"])
def test_public_text_comes_back_as_it_was(shared, name):
    path = shared / "data" / "tables" / name
    words = pd.read_csv(path).select_dtypes(exclude="number").columns
    cells = pd.read_csv(path, dtype=str, keep_default_na=False)
    printed = columns_of(", ".join(f"`{column}`" for column in words), path)
    assert printed == [list(cells[column]) for column in words]


@pytest.mark.parametrize(
    ("content", "printed"),
    [
        ("s,t\nAda,x\nBob,y\n", "Ada\nBob\n"),
        ("s\nNew York\nParis\nSan Juan\n", "New York\nParis\nSan Juan\n"),
        ("s\n2012-01-01 10:00\n2012-01-02 11:00\n", "2012-01-01 10:00\n2012-01-02 11:00\n"),
        ("A title,\nt,s\nx,a\ny,b\n", "a\nb\n"),
        ("t s\nx a\ny b\n", "a\nb\n"),
        ("n;s\n1;Zoë\n2; a,b \n".encode("cp1252"), 'Zoë\n"a,b"\n'),
        ("n\ts\r\n1\tZoë\r\n2\t\r\n3\r\n".encode("utf-16"), 'Zoë\n""\n""\n'),
        ('n s\n1 "a b"\n2 c\n', "a b\nc\n"),
        ('n,s\n1,"1,234"\n2,true\n3,x\n4,y\n5,z', '"1,234"\ntrue\nx\ny\nz\n'),
        ("n;s\n" + "1;1,500\n" * 3000 + "2;2,5\n3;x\n", '"1,500"\n' * 3000 + '"2,5"\nx\n'),
    ],
    ids=range(10),
)
def test_layouts(tmp_path, content, printed):
    path = tmp_path / "t.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    assert evaluate("s", path) == printed


def test_missing_cells_keep_their_spelling_and_come_last():
    table = "n,s\n1,NA\n2,none\n3,\n4,a\n5,NA\n"
    assert columns_of("u = unique(s); u, isnan(u)", "-", stdin=table) == [
        ["a", "none", "", "NA"],
        spelt([False, False, True, True]),
    ]


def test_one_word_among_numbers_is_told_of():
    result = succeed("eval", "s", "-", stdin="s\n1\n2\n3x\n4\n")
    assert result.stdout == "1\n2\n3x\n4\n"
    assert "'3x' in column 's' (standard input, line 4)" in result.stderr


def test_groups_of_text(shared):
    path = shared / "data" / "tables" / "seattle-weather.csv"
    text = (
        "unique(weather), sum(1, by=weather), max(date, by=weather), date[argmin(wind, by=weather)]"
    )
    table = pd.read_csv(path).query("wind > 5")
    groups = table.groupby("weather")
    expected = [
        groups.size().index,
        groups.size(),
        groups.date.max(),
        table.date[groups.wind.idxmin()],
    ]
    assert columns_of(text, path, "--where", "wind > 5") == [list(map(str, c)) for c in expected]


def test_no_rows():
    assert evaluate("size(s)", "-", "--where", "s == 'x'", stdin="s,n\n") == "0\n"
    assert evaluate("unique(s)", "-", "--where", "s == 'x'", stdin="s,n\na,1\n") == ""


@pytest.mark.parametrize("step", ["where(n > 1, s, 'a')", "roll(s, 1)"])
def test_text_passes_through_a_loop(step):
    printed = evaluate(f"repeat 4 {{ s = {step} }}", "-", stdin="s,n\nb,1\nc,2\na,3\n")
    assert printed.split() == (["a", "b", "c"] if "roll" in step else ["a", "c", "a"])


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        *[
            (text, ["'b' in column 's'", "line 4", "not a number"])
            for text in ["s + 1", "-s", "sum(s)", "i64(s)", "s == 1", "n[s]", "where(s, 1, 0)"]
        ],
        ("concat(s, n)", ["expected text"]),
        ("s < 'c'", ["dates", "'1' is not"]),
        ("max(s)", ["dates"]),
        ("d < '03/04/2012'", ["not a date"]),
        ("d < '2011-02-29'", ["not a date"]),
        ("n == '1'", ["holds numbers"]),
        ("sort('s')", ["backticks"]),
        ("repeat 2 { s = n + size(s) }", ["'s' passes from round to round"]),
    ],
)
def test_refusals(formula, words):
    message = refusal(formula, "-", stdin="s,n,d\n1,1,2012-01-01\nNA,2,\nb,3,\nc,4,\nd,5,\n")
    assert [word for word in words if word not in message] == [], message


def test_codes_never_pass_for_numbers(tmp_path):
    save(tmp_path / "t.csv", s=["a", "b"], n=[1, 2])
    assert "save it as .csv" in refusal("s", "t.csv", "-o", "s.npy", cwd=tmp_path)
    assert not (tmp_path / "s.npy").exists()
    assert "not text" in refusal("n", "t.csv", "--where", "s", cwd=tmp_path)
    (tmp_path / "k.cl").write_text("kernel void k(global int *s) { s[get_global_id(0)] += 1; }")
    result = run("run", "k.cl", "s=t.csv:s", "-o", "s", cwd=tmp_path)
    assert result.returncode == 1
    assert "'a' in column 's'" in result.stderr


def test_no_cell_becomes_a_spreadsheets_formula(tmp_path):
    live = ["=A1", '=HYPERLINK("x","y")', "-2+3", "+cmd|x!A0", "@SUM(A1)", "\uff1d1+1"]
    live += [f"{blank}{word}" for blank in [" ", "\t", "\n", " \t\u200b"] for word in live[:3]]
    inert = ["-", "=", "-5%", "+44 20", "@ada", "-1e+3", "'tis", "a=b", " -5", "\t="]
    path = save(tmp_path / "t.csv", **{"=s": live + inert, "n": range(len(live + inert))})
    guarded = [f"'{word}" for word in live] + inert
    assert columns_of("`=s`, n", path)[0] == guarded
    evaluate("n + 1", path, "--append", "-o", tmp_path / "again.csv")
    assert list(pd.read_csv(tmp_path / "again.csv")["'=s"]) == guarded
    assert evaluate("all(a == b)", f"a={path}:1", f"b={tmp_path}/again.csv:1") == "true\n"


def test_a_formula_after_a_carriage_return_is_made_safe(tmp_path):
    path = save(tmp_path / "t.csv", s=["\r=1+1", "\r\n@SUM(A1)"], n=[1, 2])
    evaluate("s", path, "--append", "-o", tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_bytes().count(b"\"'\r") == 4


def test_a_nul_is_part_of_its_cell():
    table = "s,n\na\0b,1\na\0c,2\n\0a,4\na\0b,8\na\0\0,16\n"
    words, sums = columns_of("u = unique(s); t = sum(n, by=s); u, t", "-", stdin=table)
    assert dict(zip(words, sums, strict=True)) == {"a\0b": "9", "a\0c": "2", "\0a": "4", "a": "16"}
    assert evaluate("m = n", "-", "--append", stdin=table).split()[1] == "a\0b,1,1"
    assert "line 3" in refusal("n + 1", "-", stdin="n\n1\n2\x003\n")


@pytest.mark.parametrize("options", [[], ["--append"]])
def test_escape_codes_reach_a_pipe_but_no_terminal(tmp_path, options):
    cells = ["\x1b]0;title\x07", "\x9b2J", "over\rwritten\x7f", "Zoë"]
    path = save(tmp_path / "t.csv", **{"s": cells, "n\x1b[31m\x9b": [1, 2, 3, 4]})
    arguments = "eval", "s, s == '\x1b[1m'", path, *options
    piped = succeed(*arguments).stdout
    assert [cell for cell in cells if cell.replace("\r", "\n") not in piped] == []
    assert ("n\x1b[31m\x9b" in piped) == bool(options)
    reader, terminal = pty.openpty()
    tty.setraw(terminal)
    succeed(*arguments, stdout=terminal)
    shown = os.read(reader, 4096).decode()
    os.close(reader)
    os.close(terminal)
    assert shown.replace("\n", "").isprintable()
    assert "\\x1b]0;title\\x07" in shown and "Zoë" in shown
