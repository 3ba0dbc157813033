"""Files laid out as instruments and agencies do it. Each is read short, and past the sample."""

import csv
import math
import os
import re

import pytest

from binding import ClaveError
from command import evaluate, refusal, run
from table_reader import Table
from tuning import gpu_shape

SETTINGS = "".join(f"Setting {i}   value {i}, mode A, slit 2\n" for i in range(60))
PROSE = "".join(f"{'Some words about it ' * (1 + i % 3)}here\n" for i in range(70))

# The name of the column of {v}; what lies above the rows; a row; and what lies below.
LAYOUTS = {
    "logger": (
        "AirT",
        '"TOA5","mast","CR1000","77","os.31"\n"TIMESTAMP","RECORD","AirT","RH","Flag"\n'
        '"TS","RN","Deg C","%",""\n"","","Avg","Smp",""\n',
        '"2022-05-01 10:00:00",{i},{v},"NAN",0\n',
        "",
    ),
    "spectrum-with-settings": (
        "column2",
        "TITLE\tsample 4\nDATA TYPE\tINFRARED\nORIGIN\tLab\nOWNER\t\nDATE\t24/01/31\n"
        "TIME\t10:15:00\nRESOLUTION\t\nDELTAX\t-0.5\nXUNITS\tNANOMETERS\nYUNITS\tABSORBANCE\n"
        "FIRSTX\t  800.0\nLASTX\t  400.0\nNPOINTS\t 801\nFIRSTY\t0.1\nMAXY\t1\nMINY\t0\nXYDATA\n",
        "{i}.5\t{v}\n",
        "\n##### Extended Information\n[Comments]\nSample name\tfour\nUser\t\n\n[Measurement]\n"
        "Data interval\t0.5 nm\nCycles\t1\nSpeed\t200\nStart\t800 nm\n",
    ),
    "settings-without-a-marker": (
        "column2",
        "TITLE\tsample 4\nXUNITS\tNM\nFIRSTX\t400\nNPOINTS\t3\n",
        "{i}\t{v}\n",
        "",
    ),
    "settings-above-names": (
        "Abs",
        "Operator,Ada\nScans,4\nMode,fast\nWavelength,Abs\n",
        "{i},{v}\n",
        "Operator,Ada\nScans,4\n",
    ),
    "spectrum-between-markers": (
        "column2",
        "Data from run 7 Node\n\nDate: Mon Jan 01 10:00:00 CET 2024\nIntegration Time (sec): 0.1\n"
        "Scans to average: 1\nNumber of Pixels: 2048\n>>>>>Begin Spectral Data<<<<<\n",
        "{i}.25\t{v}\n",
        ">>>>>End Spectral Data<<<<<\n",
    ),
    "long-footer": ("Abs", "Sample 1,,\nWavelength (nm),Abs,\n", "{i},{v},\n", "\n" + SETTINGS),
    "attached-footer": ("abs", "nm,abs\n", "{i},{v}\n", SETTINGS),
    "footer-past-a-sample": ("abs", "nm,abs\n", "{i},{v}\n", "\n" + PROSE * 20),
    "preamble-past-a-sample": ("abs", PROSE * 20 + "nm,abs\n", "{i},{v}\n", ""),
    "numeric-preamble": (
        "column5",
        " Table Hill\n   40.13 -105.24 1689 m version 1\n",
        " 2021 1 {i} 0 {v} 0 -9999.9 1\n",
        "",
    ),
    "counts-above": ("column2", "Run 7\n3\n0.5 1.5 2.5\n", "{i} {v}\n", ""),
    "settings-line": ("re", "0,2,0,1,40,1e5\nfreq,re,im,ampl,bias,t\n", "{i},{v},1,2,3,4\n", ""),
    "wider-metadata": (
        "GHI",
        "Source,Id,City,Latitude,Longitude,Zone,Height,GHI Units\n"
        "model,1493,-,40.5,-105.2,-7,1500,w/m2\nYear,Month,GHI,DNI,,,,\n",
        "2020,{i},{v},3,,,,\n",
        "",
    ),
    "metadata-mostly-words": (
        "GHI",
        "Source,Id,City,Sky 0,Sky 1,Latitude,GHI Units,Version\n"
        "model,1493,Hill,Clear,Fog,40.5,w/m2,v3\nYear,Month,GHI,DNI,Dew Point,,,\n",
        "2020,{i},{v},3,-10.8,,,\n",
        "",
    ),
    "station-line": (
        "GHI (W/m^2)",
        '723650,"HILL FIELD",NM,-7.0,35.04,-106.6,1619\nDate,Time,GHI (W/m^2),Source\n',
        "01/01/1990,01:00,{v},A\n",
        "",
    ),
    "weather-year": (
        "column7",
        "LOCATION,Hill,CO,USA,TMY3,724666,39.7,-105.1,-7.0,1829.0\nDESIGN CONDITIONS,0\n"
        "GROUND TEMPERATURES,3,.5,,,,1.0,2.0\nCOMMENTS 1,none\nDATA PERIODS,1,1,Data,Sunday,1/1\n",
        "1999,1,1,{i},0,?9?9E0,{v},-3.0,70\n",
        "",
    ),
    "climate-station": (
        "rain",
        "Hilltop\nLocation: 450900E 207200N, Lat 51.761 Lon -1.262, 63 metres amsl\n"
        "Estimated data is marked with a * after the value.\nAll others have no mark at all\n"
        "   yyyy  mm   tmax    tmin      af    rain     sun\n"
        "              degC    degC    days      mm   hours\n",
        "   {i}   1    8.4     2.7     ---    {v}    0.5*{remark}\n",
        "Site closed\n",
    ),
    "buoy": (
        "WSPD",
        "#YY  MM DD hh WDIR WSPD  WVHT   PRES\n#yr  mo dy hr degT m/s      m    hPa\n",
        "2022 01 02 {i} {mark}  {v}  MM 1013.2\n",
        "",
    ),
    "river-gauge": (
        "flow",
        "# Provisional\n#\n# agency_cd\tthe agency\n#\nagency_cd\tsite_no\tdatetime\tflow\tcd\n"
        "5s\t15s\t20d\t14n\t10s\n",
        "USGS\t01646500\t2020-01-02\t{v}\tA\n",
        "",
    ),
    "names-in-a-comment": (
        "TG",
        "SOURCE: THE OFFICE\nTG = Daily mean (in 0.1 degrees), or -1\n\n# STN,YYYYMMDD,   TG\n\n",
        "  260,{i},  {v}\n",
        "",
    ),
    "potentiostat": (
        "Re(Z)/Ohm",
        "ASCII\nNb header lines : 9\n\nEi (V)              0,000\nfi                  100,000\n"
        "Cycle\tDefinition\nunit fi             kHz\n\nfreq/Hz\tRe(Z)/Ohm\t-Im(Z)/Ohm\t\n",
        "1,0E+005\t{comma}\t2,5E-001\n",
        "",
    ),
    "indented-table": (
        "Zreal",
        "EXPLAIN\nTAG\tEISPOT\nTITLE\tLABEL\tA cell\tTest\nVDC\tPOTEN\t0.0\tF\tDC Voltage\n"
        "FREQ\tQUANT\t1E+005\tInitial\nPTS\tQUANT\t10\tPoints\nZCURVE\tTABLE\n"
        "\tPt\tFreq\tZreal\n\t#\tHz\tohm\n",
        "\t{i}\t100\t{v}\n",
        "EXPERIMENTABORTED\tTOGGLE\tT\tAborted\n",
    ),
    "years-as-names": (
        "2000",
        '"Data Source","Indicators",\n\n"Last Updated Date","2024-01-31",\n\n'
        '"Country","Code","1990","2000","2010",\n',
        '"Land {i}","L","","{v}","7",\n',
        "",
    ),
    "series-below-its-facts": (
        "value",
        '"Title","Prices"\n"Base",2015\n"Stations",12\n"date","value"\n',
        '"2020-01-02","{v}"\n',
        '\n"Notes:"\n"Rows",3\n',
    ),
    "delimited-header-block": (
        "T2M",
        "-BEGIN HEADER-\nDates: 01/01/2020 through 01/31/2020\nLatitude 40.0 Longitude -105.0\n"
        "T2M     Temperature at 2 Meters (C)\n-END HEADER-\nYEAR,DOY,T2M\n",
        "2020,{i},{v}\n",
        "\nT2M: air temperature (degree Celsius)\n\n(c) The agency, 2001-2024\n",
    ),
    "marker-under-names": (
        "Z",
        "ASCII\n  Points:  41\n  Freq\tAmpl\tZ\nEnd Comments\n",
        "{i}\t0.01\t{v}\n",
        "",
    ),
    "names-in-one-cell": (
        "column3",
        'Data File\n""\n0,2,0,1,0.1,10000\n41\n"  Freq (Hz)  Ampl  Z"\n',
        "{i}, 0.01, {v}\n",
        "",
    ),
    "ruled": ("y", "   x     y\n----- -----\n", "  {i}  {v}\n", "-----------\n(3 rows)\n"),
    "other-comments": ("column2", "! made today\n! freq re im\n", "{i} {v} 0.5\n", "! end\n"),
    "twice-ended-lines": ("b", "name,a,b\r\r\n", "x,{mark},{v}\r\r\n", ""),
    "rows-leave-out-cells": ("b", "a,b,c,comment\n", "{i},{v},3\n", ""),
    "list": (
        "sales",
        "Report of 2024\n\ncompany,sales\n",
        "Firm {i},{v}\n",
        "\nSource: us, 2024\n",
    ),
    "footnotes": ("n", "year,n,m\n", "{i},{v},1\n", "2020 is provisional,,\n1) Estimated.,,\n"),
}


def values(count):
    return [i % 97 + 0.25 for i in range(count)]


def rows(form, count):
    return "".join(
        form.format(
            i=i,
            v=v,
            comma=str(v).replace(".", ","),
            mark="MM" if i % 5 == 0 else 1,
            remark="  Provisional" * (i >= count - 2),
        )
        for i, v in enumerate(values(count))
    )


@pytest.fixture
def read(context, tmp_path):
    def reading(text, **options):
        path = tmp_path / "table.xyz"
        path.write_bytes(text.encode())
        return Table(context, path, **options)

    return reading


@pytest.mark.parametrize("count", [3, 50, 2500])
@pytest.mark.parametrize("kind", LAYOUTS)
def test_finds_the_block_and_its_names(read, kind, count):
    name, above, form, below = LAYOUTS[kind]
    table = read(above + rows(form, count) + below)
    assert table.columns.get(name) == values(count), (list(table.columns), table.notes)
    assert ("footer" in table.notes) == bool(below), table.notes


@pytest.mark.parametrize("tuning", ["", "gpu"])
def test_the_shared_cases(shared, tuning):
    with (shared / "tables" / "cases.tsv").open() as file:
        _, *cases = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    assert cases
    environment = os.environ | {"CLAVE_TUNING": tuning and gpu_shape()}
    for name, formula, options, expected in cases:
        result = run("eval", formula, shared / "tables" / name, *options.split(), env=environment)
        if expected.startswith("error: "):
            assert result.returncode == 1 and expected[len("error: ") :] in result.stderr, name
        else:
            assert result.stdout.split() == expected.split(), (name, result.stderr)


# Rows above the trouble: a few, some past the sample, and enough for several threads.
DEPTHS = [3, 1500, 150_000]
NUMBERED, NAMED = "{i},{v},7\n", "item {i},{v},7\n"


@pytest.mark.parametrize("depth", DEPTHS)
@pytest.mark.parametrize(
    ("form", "trouble", "more", "note"),
    [
        (NUMBERED, "a,b,c\n", [], "repeats the header"),
        (NAMED, "\n\ufeffa,b,c\n", [], "repeats the header"),
        (NUMBERED, "#4,5,6\n", [], "is a comment with the cells of a row"),
        (NAMED, "#c33,5,6\n", [5], ""),
        (NAMED, "Total,5,6\n", [5], ""),
        (NAMED, '"Open,5,6\nplain,8,9\nsize 12",1,2\n', [5, 8, 1], "stray quote"),
        (NAMED, '"Open,5,6\n"Shut,8,9\n', [5, 8], ""),
        (NAMED, "short,5\n", [5], "too few cells"),
        (NAMED, '"two\nlines, 3",5,6\n', [5], ""),
    ],
)
def test_what_lies_among_the_rows(read, form, trouble, more, note, depth):
    table = read("a,b,c\n" + rows(form, depth) + trouble + rows(form, 4))
    assert table.columns["b"] == values(depth) + more + values(4)
    assert note in table.notes
    if note:
        assert f"line {depth + 2 + trouble.startswith(chr(10))} " in table.notes


@pytest.mark.parametrize("depth", DEPTHS)
@pytest.mark.parametrize(
    ("form", "trouble", "words"),
    [
        (NAMED, "# 3 brush,5,6\n" + NAMED, "--comment none"),
        (NAMED, "# 3 brush,5,6\n", "--comment none"),
        (NUMBERED, "1,2,3,4\n" + NUMBERED, "4 cells"),
        (NAMED, "Smith, J,2,3\n", "4 cells"),
        (NUMBERED, "Annual\na,b,c\n" + NUMBERED, "more than one table"),
        (NUMBERED, "x,y,z\n1,2,3\n4,5,6\n", "more than one table"),
        (NUMBERED, "Paused\n" + NUMBERED * 2, "more than one table"),
        (NUMBERED, "\nb,z\n1,2\n3,4\n", "more than one table"),
        (NUMBERED, "\nx,y\n" + "1,2\n" * 30, "more than one table"),
        (NUMBERED, "\n" + "1,2.5\n" * 30, "more than one table"),
        (NUMBERED, PROSE * 20 + NUMBERED, "more than one table"),
        (NAMED, "\nAnnual\na,b,c\n" + NAMED, "more than one table"),
        (NAMED, "\nname,d,e\n" + NAMED * 2, "more than one table"),
    ],
    ids=range(13),
)
def test_what_could_be_more_rows_is_an_error_with_its_line(read, form, trouble, words, depth):
    with pytest.raises(ClaveError, match=words) as error:
        read("a,b,c\n" + rows(form, depth) + trouble.format(i=1, v=2.5))
    assert re.search(rf"line {depth + 2 + trouble.startswith(chr(10))}\b", str(error.value))


@pytest.mark.parametrize("counts", [(3, 2), (2, 3000), (3000, 2), (1170, 97)])
@pytest.mark.parametrize("names", [",mkt,rf\n", "t,mkt\n"])
def test_the_lines_that_an_error_gives_choose_each_table(read, counts, names):
    second = "{i},{v}" + ",1" * (names.count(",") - 1) + "\n"
    text = "Made, as always, by us\n\n,mkt,rf\n" + rows("{i},{v},1\n", counts[0])
    text += f"\n Annual Factors\n{names}{rows(second, counts[1])}\nCopyright 2024 Us\n"
    with pytest.raises(ClaveError) as error:
        read(text)
    choices = re.findall(r"--lines (\d+):(\d*)", str(error.value))
    for (first, last), count in zip(choices, counts, strict=True):
        table = read(text, first_line=int(first), last_line=int(last or 0))
        assert table.columns["mkt"] == values(count)


def test_names_repeat_between_pages(read):
    names = "Year   Jan  Feb    J-D  Year\n"
    pages = [rows("{i}  {v}  -13  ****  1990\n", count) for count in (21, 20, 900, 700, 3)]
    text = f"  INDEX in 0.01 degrees  base: 1951-1980\n\n     AnnMean\n{names}"
    text += f"\n{names}".join(pages) + f"{names}\nDivide by 100 to get changes.\nValue :  40\n"
    assert read(text).columns["Jan"] == [v for n in (21, 20, 900, 700, 3) for v in values(n)]


def test_blocks_under_commented_names_compete(read):
    with pytest.raises(ClaveError, match="line 5"):
        read("# x y\n1 2\n3 4\n\n# u v\n5 6\n")
    assert read("# x y\n1 2\n3 4\n\n# x y\n5 6\n").columns["y"] == [2, 4, 6]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ('"Open\t1\nplain\t2\n12"\t3\n', ['"Open', "plain", '12"']),
        ('"Open\t1\nplain\t2\n"\tNA\n', ['"Open', "plain", '"']),
        ('"a\tb"\t1\n"two\nlines"\t2\n', ["a\tb", "two\nlines"]),
    ],
)
def test_quotes_between_tabs(read, text, titles):
    assert read("title\tn\n" + text).columns["title"] == titles


def test_two_stray_quotes_on_a_line_join_no_cells(read):
    table = read('s\tt\tn\nx\ty\t1\n"Gil\t"Gil\t2\n"a\t12"\t3\n')
    assert table.columns == {"s": ["x", '"Gil', '"a'], "t": ["y", '"Gil', '12"'], "n": [1, 2, 3]}


@pytest.mark.parametrize(
    ("last", "is_total"),
    [
        ("Total,50,3.5,2", True),
        ("Grand total:,50,,", True),
        ("All firms,50,1.75,1", True),
        ("Total,26,1.5,1", False),
        ("Total,26,1.5,2", False),
        ("Total,51,,", False),
        ("Eni,50,3.5,2", False),
    ],
)
def test_a_last_row_is_a_total_only_if_it_adds_up(read, last, is_total):
    table = read(f"firm,sales,rate,n\nShell,30,1.5,1\nBP,20,2,1\n{last}\n\nSource: us\n")
    assert len(table.columns["sales"]) == 3 - is_total


@pytest.mark.parametrize("depth", DEPTHS)
@pytest.mark.parametrize("excess", [0, 1])
def test_a_total_far_down(read, depth, excess):
    total = sum(values(depth)) * (1 + excess)
    table = read("a,b\n" + rows("{i},{v}\n", depth) + f"Total,{total}\n")
    assert table.columns["b"] == values(depth) + [total] * excess
    assert f"line {depth + 2} " in table.notes


def test_a_total_of_rounded_figures(read):
    assert read("area,n\nNorth,1200\nSouth,3400\nTotal,4601\n").columns["n"] == [1200, 3400]


def test_words_in_a_first_column_of_numbers_are_rows(read):
    table = read("chromosome,n\n" + rows("{i},{v}\n", 22) + "X,1\nY,2\n")
    assert table.columns["n"] == [*values(22), 1, 2]


def test_a_header_that_is_told(read):
    text = "a,b\n1,2\n3,4\n"
    assert read(text, header_line=-1).columns["column1"] == ["a", "1", "3"]
    assert read(text, header_line=2).columns == {"1": [3], "2": [4]}
    with pytest.raises(ClaveError, match="line 2: 'Scan, 1, 2' is unlike"):
        read("a,b\nScan, 1, 2\n" + rows("{i},{v}\n", 9), header_line=1)


def test_marks_for_missing_cells(read):
    text = "a;b;s\nMM;MM;x\n1;-999,0;MM\n2;3,5;y\n-999;4;z\n"
    columns = read(text, missing=[b"MM", b"-999"]).columns
    assert [[not math.isnan(cell) and cell for cell in columns[name]] for name in "ab"] == [
        [False, 1, 2, False],
        [False, False, 3.5, 4],
    ]
    assert columns["s"] == ["x", "NA", "y", "z"]


def test_marks_for_comments(read):
    text = "// s,n\n#1,1\n// x,5\n# 2,2\n"
    assert read(text, comment=b"//").columns == {"s": ["#1", "# 2"], "n": [1, 2]}
    assert read("s,n\na,1\n#b,2\n# c,3\n", comment=b"#").columns["n"] == [1]
    assert read("a s n\n1 # 2\n3 x 4\n", comment=b"").columns["n"] == [2, 4]


def test_the_options_of_the_command(tmp_path):
    path = tmp_path / "run.001"
    path.write_bytes("x;größe\n1;1\n% 2;2\n3;?!\n4;-9\n5;8\n6;16\n".encode("cp850"))
    options = ["--encoding", "cp850", "--comment", "%", "--missing", "?!", "--missing", "-9"]
    printed = evaluate("a", "a=run.001:größe", *options, "--lines=3:6", "--header=1", cwd=tmp_path)
    assert printed.split() == ["nan", "nan", "8.0"]
    assert "no line 9" in refusal("x", path, "--lines", "9:")
    assert "no encoding 'klingon'" in refusal("x", path, "--encoding", "klingon")
    for lines in ["3", "0:2", "5:4", "a:b", "1:2:3"]:
        assert "FIRST:LAST" in refusal("x", path, "--lines", lines, status=2)
