"""Tables as people save them: each reads as its clean twin does, or is refused with the cause."""

import csv
import io
import random

import pytest

from command import evaluate, refusal, run, succeed

CLEAN = "name,a,b\nAda,1234.5,10\nBob,-2.25,20\nZoë,3.0,30\n"
PRINTED = "a,b\n1234.5,10\n-2.25,20\n3.0,30\n"
SEMICOLONS = CLEAN.replace(",", ";")
BODY = CLEAN.partition("\n")[2]

TWINS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "aligned": " name    a  b\n Ada  1234.5  10 # first\n  'B'\t-2.25  20\n\"Z z\" 3.0 30 \n",
    "markdown": "```\n|name|a|b|\n|---|---|---|\n|A|1234.5|10|\n|B|-2.25|20|\n|C|3.0|30|\n```\n",
    "r-row-names": '"a" "b"\n"1" 1234.5 10\n"2" -2.25 20\n"3" 3 30\n',
    "declared-delimiter": "sep=;\n" + SEMICOLONS,
    "decimal-commas": SEMICOLONS.replace(".", ","),
    "decimal-commas-tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "decimal-commas-spaces": "a b\n1234,5 10\n-2,25 20\n3,0 30\n",
    "decimal-commas-title": "Birds, 2024\nSecond draft, June\n" + SEMICOLONS.replace(".", ","),
    "thousands-points": SEMICOLONS.replace(".", ",").replace("1234", "1.234"),
    "thousands-spaces": SEMICOLONS.replace(".", ",").replace("1234", "1\u00a0234"),
    "thousands-commas": CLEAN.replace("1234.5", '"$1,234.50"'),
    "typographic-minus": CLEAN.replace("-", "\u2212"),
    "full-width-digits": CLEAN.replace("-2.25", "\uff0d\uff12\uff0e25"),
    "fortran-exponent": CLEAN.replace("1234.5", "1.2345D+03"),
    "utf-8-mark": "\ufeffa,b\n1234.5,10\n-2.25,20\n3,30\n",
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16-unmarked": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "windows-1252": SEMICOLONS.replace("1234.5", "1\u00a0234.5 €").encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no-final-line-end": CLEAN.rstrip(),
    "dos-end-of-file": CLEAN + "\x1a",
    "all-quoted": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "quoted-text": CLEAN.replace("Ada", '"A, ""the\n1,2,3\n\n# first"""'),
    "quoted-last-cell": 'a,b,c\n1234.5,10,x\n-2.25,20,y\n3,30,"one\ntwo"\n',
    "stray-quotes": CLEAN.replace("Ada", '"Ada').replace("Bob", '5" Bob'),
    "list-in-text": CLEAN.replace("Ada", "1;2;3").replace("Bob", "4;5;6").replace("Zoë", "7;8;9"),
    "hash-in-text": CLEAN.replace("Bob", "#c33"),
    "spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "title": "Birds of 2024\n\n" + CLEAN,
    "padded-title": "Birds,,\n,,\n" + CLEAN,
    "export-details": "Exported by,Ada\nRows,3\n\n" + CLEAN,
    "padded-export-details": "Exported by,Ada,\nRows,3,\n,,\n" + CLEAN,
    "group-names": "Who,Values,\n" + CLEAN,
    "comments": "# one, it's \"odd\n" + CLEAN.replace("Bob", "# two, or 3\nBob") + "# end\n",
    "header-in-comment": "# made today\n# a b\n1234.5 10\n-2.25 20\n3 30\n",
    "units": "name,a,b\n,kg,(m/s)\n" + BODY,
    "no-units": "name,a,b\n,-,-\n" + BODY,
    "no-units-beside-years": "year,a,b\n,-,-\n1,1234.5,10\n2,-2.25,20\n3,3,30\n",
    "blank-rows": CLEAN.replace("Bob", "\n  \n,,\nBob") + ",,\n\n",
    "footer": CLEAN + "\nSource: a survey, 2024 edition\n",
    "totals": CLEAN + "Total,1235.25,60\n",
    "trailing-delimiter": CLEAN.replace("\n", ",\n"),
    "trailing-delimiter-in-rows": "name,a,b\n" + BODY.replace("\n", ",\n"),
    "empty-name": ",a,b\n" + BODY,
    "repeated-unused-name": "x,a,b,x\n" + BODY.replace("\n", ",y\n"),
    "full-width-brackets": "name,\uff08a\uff09,b\n" + BODY,
    "header-case": "Name,A,B\n" + BODY,
}


def write(folder, content):
    path = folder / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("kind", TWINS)
def test_reads_as_its_clean_twin(tmp_path, kind):
    assert evaluate("a, b", write(tmp_path, TWINS[kind])) == PRINTED


@pytest.mark.parametrize("kind", ["units", "footer", "totals", "blank-rows", "header-case"])
def test_says_what_it_left_out_or_assumed(tmp_path, kind):
    assert "table.csv: " in succeed("eval", "a, b", write(tmp_path, TWINS[kind])).stderr


@pytest.mark.parametrize("kind", ["clean", "title", "comments", "decimal-commas"])
def test_is_silent_when_nothing_is_in_doubt(tmp_path, kind):
    assert succeed("eval", "a, b", write(tmp_path, TWINS[kind])).stderr == ""


@pytest.mark.parametrize(
    ("content", "options", "printed"),
    [
        ("1.5\n2\n", [], "1.5 2.0"),
        ("1.5,x\n2,y\n", [], "1.5 2.0"),
        ("NA\n2\n", [], "nan 2.0"),
        ("Birds of 2024\nmass\n1.5\n", [], "1.5"),
        ("Mass, kg\n1.5\n2.5\n", [], "1.5 2.5"),
        ("mass\n1,5\n2,25\n", [], "1.5 2.25"),
        ("1,5\n2,25\n", [], "1 2"),
        ("1,5\n2,25\n", ["--decimal", "comma"], "1.5 2.25"),
        ("1,5;2,5\n3,5;4,5\n", [], "1.5 3.5"),
        ("1,5 2,5\n3,5 4,5\n", [], "1.5 3.5"),
        ('x\n1\n\n""\n3\n', [], "1.0 nan 3.0"),
        ("x,y\n", [], ""),
        ("x,y\n1,2\nSource: a survey,\n", [], "1"),
        ("x\nTRUE\nfalse\n", [], "true false"),
        ("x\ntrue\nNA\n", [], "1.0 nan"),
        ("x\n-inf\nInfinity\n", [], "-inf inf"),
        ("x\n+7\n007\n", [], "7 007"),
        ("x\n1\n9223372036854775808\n", [], "1 9223372036854775808"),
        ("x\n0.1\n", ["--f32"], "0.1"),
        ("x\n16777217.0\n", ["--f32"], "16777216.0"),
        ("x\n16777217\n", ["--f32"], "16777217"),
        ("x\n16777217\nNA\n", ["--f32"], "16777217 nan"),
        ('x,y\n"1,234",1\n"1,234,567",2\n', [], "1234 1234567"),
        ('x,y\n"1,234",1\n', ["--decimal", "point"], "1234"),
        ("x;y\n1.234;2,5\n", [], "1234"),
        ("x;y\n1.234;2.5\n", [], "1.234"),
        ('x,y\n1.234,"1,2"\n0.5,"3,4"\n', [], "1.234 0.5"),
        ("1:2\n3:4\n", ["--delimiter", ":"], "1 3"),
        ("1,2\n3,4\n", ["--header", "1"], "3"),
        ("9,9\nx,y\n1,2\n", ["--header=2"], "1"),
    ],
)
def test_first_column(tmp_path, content, options, printed):
    assert evaluate("a", f"a={write(tmp_path, content)}:1", *options).split() == printed.split()


def test_a_named_column_is_found_by_its_place(tmp_path):
    assert evaluate("column3", write(tmp_path, CLEAN)).split() == ["10", "20", "30"]
    assert "unknown name" in refusal("column2", write(tmp_path, "Ada,x\nBob,y\n"))


def test_years_can_be_names(tmp_path):
    path = write(tmp_path, "country,2019,2020\nChad,1.5,2.5\nPeru,3.5,4.5\n")
    assert evaluate("a", f"a={path}:2020").split() == ["2.5", "4.5"]


@pytest.mark.parametrize("above", ["", "Survey, 2020\n\n"])
def test_a_last_row_of_missing_cells_is_no_footer(tmp_path, above):
    path = write(tmp_path, above + "time,a\n10:15,1\n10:30,2\n10:45,\n")
    assert evaluate("a", path).split() == ["1.0", "2.0", "nan"]


def test_a_total_among_categories_is_data(tmp_path):
    path = write(tmp_path, "kind,a\nMen,1\nTotal,2\nMen,3\nTotal,4\n")
    assert evaluate("a", path).split() == ["1", "2", "3", "4"]


def test_missing_cells_are_nan_with_one_hint(tmp_path):
    marks = ["", " ", '""', "NA", "n/a", "NaN", "null", "None", "***", "-", ".", "?", "#N/A"]
    path = write(tmp_path, "a,b\n1,1\n" + "".join(f"{mark},1\n" for mark in marks))
    result = succeed("eval", "a", path)
    assert result.stdout.split() == ["1.0"] + ["nan"] * len(marks)
    assert result.stderr.count("\n") == 1
    assert "nanmean" in result.stderr


def test_short_rows_lack_their_last_cells(tmp_path):
    result = succeed("eval", "a", write(tmp_path, "b,a\n1,2\n3\n4,5\n"))
    assert result.stdout.split() == ["2.0", "nan", "5.0"]
    assert "line 3" in result.stderr


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("a,b\nx,1\ny,2\n", ["line 2", "'x'", "column 'a'", "text"]),
        ("b,a\nx,oops\ny,2\nz,3\n", ["line 2", "'oops'", "column 'a'"]),
        ("a\n1\n2\nabout 3\n", ["line 4", "'about 3'"]),
        ('b,a\r\n"x\r\ny",1\r\nz,12%\r\n', ["line 4", "'12%'"]),
        ("a\n1\ntrue\n", ["line 3", "'true'"]),
        ("a\n1\nné\n".encode("cp1252"), ["line 3", "'né'"]),
        ("b,a\nx,1\nSmith, J,2\ny,3\n", ["line 3", "3 cells", "quotes"]),
        ("b,a\nx,1,5\ny,2,5\n", ["line 2", "3 cells"]),
        ("a b\n1 2\n3\n4 5\n", ["line 3", "1 cell,"]),
        ('a,b\n"1,234",1\n', ["line 2", "ambiguous", "--decimal"]),
        ("a;b\n1.234;1\n", ["line 2", "ambiguous", "--decimal"]),
        ("a;b\n1.5;1\n2.5;1\n3,5;1\n", ["line 4", "'3,5'", "--decimal comma"]),
        ("a,a\n1,2\n", ["column 1", "column 2", "table.csv:2"]),
        ("1,2\n3,4\n", ["unknown name", "column1", "--header"]),
        ("", ["empty"]),
        ("\n# nothing\n", ["empty"]),
        (b"PK\x03\x04\x14\x00", ["workbook"]),
    ],
)
def test_refusals_give_the_place_and_the_cause(tmp_path, content, words):
    message = refusal("a + 1", write(tmp_path, content))
    assert [word for word in words if word not in message] == [], message


def test_columns_have_a_limit(tmp_path):
    assert "1000000 columns" in refusal("a", write(tmp_path, "1;" * 1_000_000 + "1\n"))


def test_a_cell_far_down_settles_the_decimal_mark(tmp_path):
    path = write(tmp_path, "a;b\n" + "1,500;1\n" * 3000 + "2,5;1\n")
    assert evaluate("a", path).split() == ["1.5"] * 3000 + ["2.5"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=repr)
def test_large_table_with_rows_inside_quotes(tmp_path, line_end):
    """Cuts between threads land inside quotes, and one column turns float only near the end."""
    chance = random.Random(5)
    texts = ["plain", 'a "b", c', f"x{line_end}1,2,3{line_end}" * 20, f'{line_end}","{line_end}']
    rows = [[index, chance.choice(texts), chance.getrandbits(60)] for index in range(60_000)]
    rows[-2][0] = 0.5
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator=line_end)
    writer.writerows([["a", "text", "b"], *rows[:30_000], [], *rows[30_000:]])
    expected = ["a,b", *(f"{float(a)},{b}" for a, _, b in rows)]
    assert evaluate("a, b", write(tmp_path, stream.getvalue())).split() == expected
    broken = stream.getvalue() + f"oops,x,1{line_end}"
    assert f"line {broken.count(line_end)})" in refusal("a + b", write(tmp_path, broken))


def test_damaged_tables_never_crash(tmp_path):
    chance = random.Random(6)
    for _ in range(25):
        content = chance.choice(list(TWINS.values()))
        damaged = bytearray(content if isinstance(content, bytes) else content.encode())
        for _ in range(4):
            damaged[chance.randrange(len(damaged))] = chance.choice(b'",;\n\r #\0\xff1')
        path = write(tmp_path, bytes(damaged))
        assert run("eval", "a", f"a={path}:2", "--append", errors="replace").returncode in (0, 1)
