"""The command line: usage, inputs, --where and --append."""

import json
import os
import re

import numpy as np
import pandas as pd
import pytest

from binding import BUILD
from command import evaluate, refusal, run, succeed

TABLE = 'name,a,b\n"Ada, A",1.5,10\nBob,-2.0,20\n"say ""hi""",3.0,30\n'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, holding t.csv."""
    (tmp_path / "t.csv").write_text(TABLE)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "command", ["", "eval", "explain", "functions", "run", "devices", "doctor", "bench"]
)
def test_help_has_examples(command):
    assert "Examples:\n  clave " in succeed(*command.split(), "--help").stdout


def test_version():
    assert re.fullmatch(r"clave \d+\.\d+\.\d+\n", succeed("--version").stdout)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "a command is needed"),
        ("evil 1", "unknown command 'evil'"),
        ("eval", "a formula is needed"),
        ("eval 1 --devise cpu", "did you mean '--device'"),
        ("eval 1 -x", "unknown option '-x'"),
        ("eval 1 -o", "needs a value"),
        ("eval 1 --f32=yes", "takes no value"),
        ("eval 1 --json", "no option --json"),
        ("eval 1 --memory-limit lots", "lots"),
        ("eval 1 --where 1 --where 2", "twice"),
        ("eval a a=1 a=2", "twice"),
        ("eval 1 -o x.csv -o x.csv", "twice"),
        ("eval a a=", "needs a file or a formula"),
        ("eval a t.csv:a", "a=t.csv:a"),
        ("eval 1 --append", "one input table"),
        ("eval a t.csv --append -o x.npy", "cannot hold"),
        ("eval a t.csv --header 0", "--header"),
        ("eval a t.csv --decimal x", "--decimal"),
        ("eval a t.csv --delimiter ab", "--delimiter"),
        ("run", "a file of OpenCL C is needed"),
        ("run t.csv --global 0", "whole numbers"),
        ("run t.csv --global 4,4,4,4", "whole numbers"),
        ("run t.csv --local 1x2x3x4", "whole numbers"),
        ("run t.csv --timeout soon", "seconds"),
        ("run t.csv -x", "unknown option '-x'"),
        ("bench -o plot.png", ".svg"),
        ("devices all", "unexpected argument"),
    ],
)
def test_bad_usage_exits_with_2(folder, line, words):
    result = run(*line.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr


def test_devices():
    devices = json.loads(succeed("devices", "--json").stdout)["devices"]
    assert [device["index"] for device in devices] == list(range(len(devices)))
    assert sum(device["is_fastest"] for device in devices) == 1
    assert devices[0]["name"] in succeed("devices").stdout
    assert "no-such-device" in refusal("1", "--device", "no-such-device")


def test_explain_shows_the_kernel_and_writes_nothing(folder):
    assert "kernel" in succeed("explain", "a + b", "t.csv", "-o", "out.csv").stdout
    assert not (folder / "out.csv").exists()


def test_time_goes_to_standard_error(folder):
    result = succeed("eval", "a", "t.csv", "--time")
    assert result.stdout == "1.5\n-2.0\n3.0\n"
    assert re.search(r"compute +\d+\.\d+ ms", result.stderr)


def test_a_formula_may_begin_with_minus_signs(folder):
    assert evaluate("-a", "t.csv") == "-1.5\n2.0\n-3.0\n"
    assert evaluate("-I", "I=t.csv:a") == "-1.5\n2.0\n-3.0\n"
    assert evaluate("--", "-f", "f=t.csv:a") == "-1.5\n2.0\n-3.0\n"
    assert evaluate("--", "--a", "t.csv") == "1.5\n-2.0\n3.0\n"


def test_formula_from_a_file(folder):
    (folder / "job.txt").write_text("# Sum\r\nc = a + b\r\nc\r\n", encoding="utf-16", newline="")
    assert evaluate("t.csv", "-f", "job.txt") == "11.5\n18.0\n33.0\n"
    assert evaluate("-f", "-", "t.csv", stdin="a + b") == "11.5\n18.0\n33.0\n"


@pytest.mark.parametrize(
    "inputs",
    [
        ["t.csv"],
        ["-"],
        ["a=t.csv:2", "b=t.csv:b"],
        ["a=-:a", "b=-:3"],
        ["a=t.csv:b", "b=t.csv:a", "t.csv"],
        ["a=one.txt", "t.csv"],
        ["a=a.npy", "year=2020/t:1.csv"],
        ["a=[1.5, -2, 3]", "b=k*arange(1, 4)", "k=10"],
    ],
    ids=str,
)
def test_ways_to_give_inputs(folder, inputs):
    (folder / "one.txt").write_text("1.5\n-2\n3\n")
    np.save("a.npy", [1.5, -2, 3])
    (folder / "year=2020").mkdir()
    (folder / "year=2020" / "t:1.csv").write_text(TABLE)
    (folder / "10").write_text("not what k=10 means")
    assert evaluate("a + b", *inputs, stdin=TABLE) == "11.5\n18.0\n33.0\n"


@pytest.mark.parametrize(
    "word", ["gone.csv", "a=gone.npy", "a=gone.csv:x", "a=in/gone.txt", "a=./gone", "a=gone.png"]
)
def test_a_missing_file_is_reported_as_one(folder, word):
    assert re.search("gone.*no such file", refusal("a", word))


def test_input_faults(folder):
    (folder / "t.bin").write_bytes(np.random.default_rng(0).normal(size=200).tobytes())
    assert "unsupported file format" in refusal("a", "t.bin")
    assert "directory" in refusal("a", ".")
    assert "t.csv:COLUMN" in refusal("a", "a=t.csv")
    assert "'name', 'a', 'b'" in refusal("a", "a=t.csv:4")


def test_a_misspelt_column_gets_a_suggestion():
    message = refusal("body_mas_g", "-", stdin="body_mass_g\n1\n")
    assert "did you mean 'body_mass_g'?" in message


def test_a_column_in_another_case_does_not_hide_a_constant():
    assert evaluate("e", "-", stdin="E\n1\n") == "2.718281828459045\n"


def test_where_filters_rows_before_the_formula_sees_them(folder):
    assert evaluate("sum(b)", "t.csv", "--where", "a > 0") == "40\n"
    assert evaluate("sum(b)", "t.csv", "--where", "a > k", "k=9") == "0\n"


def test_where_filters_arrays_with_as_many_rows(folder):
    np.save("m.npy", np.arange(6).reshape(3, 2))
    np.save("w.npy", [1, 10])
    assert evaluate("m * w", "m=m.npy", "w=w.npy", "t.csv", "--where", "a > 0") == "0,10\n4,50\n"


@pytest.mark.parametrize(
    ("mask", "words"),
    [("a", "true or false"), ("a >", "--where"), ("c > 0", "'c'"), ("[1, 2] > 1", "3 rows")],
)
def test_where_faults(folder, mask, words):
    assert words in refusal("b", "t.csv", "--where", mask)


def test_append_keeps_text_and_follows_where(folder):
    assert evaluate("c = a + b", "t.csv", "--append", "--where", "a > 0") == (
        'name,a,b,c\n"Ada, A",1.5,10,11.5\n"say ""hi""",3.0,30,33.0\n'
    )


def test_append_writes_a_clean_table(folder):
    (folder / "de.csv").write_bytes("Titel\r\nOrt;a\r\nKöln;1.234,5\r\n\r\n".encode("cp1252"))
    assert evaluate("a", "de.csv", "--append") == "Ort,a,a_2\nKöln,1234.5,1234.5\n"


def test_append_refuses_another_length(folder):
    assert "length" in refusal("a[1:]", "t.csv", "--append")


def test_append_to_a_public_table_in_place(shared, folder):
    original = shared / "data" / "tables" / "airports.csv"
    (folder / "t.csv").write_bytes(original.read_bytes())
    evaluate("c = latitude + longitude", "t.csv", "--append", "-o", "t.csv")
    expected = pd.read_csv(original)
    expected["c"] = expected.latitude + expected.longitude
    written = pd.read_csv("t.csv")
    pd.testing.assert_frame_equal(written, expected, rtol=1e-14, atol=0)


def test_no_library_is_sought_in_the_working_folder_or_beside_the_build():
    report = succeed("devices", env=os.environ | {"LD_DEBUG": "libs"}).stderr
    assert "trying file=/" in report
    assert not re.search("trying file=[^/]", report)
    assert f"trying file={BUILD}/../" not in report
