"""Parquet and .npz files, against pyarrow and NumPy."""

import datetime
import decimal
import random
import struct
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from command import evaluate, refusal, run, shell
from random_tables import random_keys, random_times

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

# conda's DuckDB needs a newer C++ library than the one that the sanitizers load first.
needs_duckdb = pytest.mark.not_sanitized


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def columns(rows):
    generator = np.random.default_rng(rows)
    numbers = generator.normal(size=rows) * 50
    found = {
        code: numbers.astype(int).astype(code)
        for code in ["bool", "i1", "i2", "u1", "uint64", "int32"]
    }
    times = {unit: random_times(generator, rows, unit) for unit in ["D", "ms", "us", "ns"]}
    return {
        f"c_{name}": column
        for name, column in (found | times | {"f": numbers, "s": numbers.astype("f4")}).items()
    }


@needs_duckdb
@pytest.mark.parametrize(
    ("rows", "compression"), [(0, "none"), (1, "gzip"), (5000, "zstd"), (130_000, "snappy")]
)
def test_parquet_there_and_back(rows, compression):
    generator = np.random.default_rng(0)
    gappy = {
        name: pa.array(column, mask=generator.random(rows) < 0.2)
        for name, column in columns(rows).items()
        if column.dtype.kind in "fM"
    }
    text = pa.array(random_keys(generator, "text", rows, 5000), pa.string())
    table = pa.table(
        columns(rows) | {f"{name}_gaps": column for name, column in gappy.items()} | {"text": text}
    )
    pq.write_table(table, "in.parquet", compression=compression, row_group_size=2000)
    evaluate(", ".join(table.column_names), "in.parquet", "-o", "out.parquet")
    found = pq.read_table("out.parquet")
    assert found.equals(table.cast(found.schema))
    assert [str(field.type) for field in found.schema] == [
        str(field.type).replace("[ms]", "[us]") for field in table.schema
    ]


@needs_duckdb
def test_parquet_types_that_become_others():
    table = {
        "n": [1, None],
        "N": [2**60 + 1, None],
        "b": [None, True],
        "s": pa.array(["NA", None]).dictionary_encode(),
        "z": pa.array([-1500, None], pa.timestamp("ms", "Asia/Tokyo")),
        "d": pa.array([90, None], pa.duration("s")),
        "e": pa.array([1, 2], pa.duration("ms")),
        "p": [decimal.Decimal("1.25"), None],
        "c": [datetime.time(1, 2, 3), None],
        "nothing": [None, None],
        "list": [[1], []],
    }
    pq.write_table(pa.table({"nested": [{"a": 1, "b": [2]}] * 2} | table), "t.parquet")
    assert evaluate(
        "n, N, b, s, isnan(s), z, seconds(d), seconds(e), p, c, nothing", "t.parquet"
    ).splitlines()[1:] == [
        "1.0,1152921504606846977,nan,NA,false,1969-12-31T23:59:58.500,"
        "90.0,0.001,1.25,0 days 01:02:03,nan",
        "nan,nan,1.0,,true,NaT,nan,0.002,nan,NaT,nan",
    ]
    assert "'list' in 't.parquet' holds BIGINT[]" in refusal("list", "t.parquet")
    evaluate("N, s", "t.parquet", "-o", "u.parquet")
    assert pq.read_table("u.parquet").to_pydict() == {"N": table["N"], "s": ["NA", None]}


@needs_duckdb
def test_a_table_of_text_becomes_parquet(shared):
    path = shared / "data/tables/penguins_raw.csv"
    evaluate(
        "Sex = sample_number * 2",
        path,
        "--append",
        "--where",
        "Island != 'Dream'",
        "-o",
        "p.parquet",
    )
    expected = pd.read_csv(path, parse_dates=["Date Egg"]).query("Island != 'Dream'")
    expected = expected.assign(Sex_2=expected["Sample Number"] * 2).reset_index(drop=True)
    found = pd.read_parquet("p.parquet").astype({"Date Egg": expected["Date Egg"].dtype})
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)
    assert evaluate("n = 1", "p.parquet", "--append").splitlines()[1].endswith(",2,1")


@needs_duckdb
@pytest.mark.parametrize("name", ["it's*.parquet", "[a]?.parquet", "~/x=1/t.pq", "s3:/t.PARQUET"])
def test_names_and_paths_stay_text(name, tmp_path):
    column = 'x"); DROP TABLE t; --'
    for value, path in enumerate(["it's more.parquet", "ab.parquet", name]):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table({column: [value], "x": [value]}), tmp_path / path)
    evaluate(f"`{column}`, x", name, "-o", "./[it's].parquet")
    assert pq.read_table(tmp_path / "[it's].parquet").to_pydict() == {column: [2], "x": [2]}


@needs_duckdb
@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("days(1)", "days(d) or seconds(d)"),
        ("1j", "real(z)"),
        ("eye(2)", "2 dimensions"),
        ("a = 1; A = 2; a, A", "in case"),
        ("[1, 2], [3]", "equal lengths"),
    ],
)
def test_what_parquet_cannot_hold(formula, words, tmp_path):
    (tmp_path / "t.parquet").write_text("old")
    assert words in refusal(formula, "-o", "t.parquet")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz_there_and_back(save):
    arrays = columns(3000) | {
        "größe": np.eye(3, 4, order="F"),
        "none": np.zeros((0, 2)),
        "one": np.array(2j),
    }
    arrays["d"] = np.diff(arrays["c_us"])
    save("in.npz", **arrays, unread=np.array([{}]))
    evaluate(", ".join(arrays), "in.npz", "-o", "out.npz")
    with np.load("out.npz") as found:
        assert list(found) == list(arrays)
        for name, array in arrays.items():
            assert_array_equal(found[name], array, strict=True)
    assert "'in.npz:unread' holds Python objects" in refusal("unread", "in.npz")
    assert evaluate("sum(a) + sum(z.größe)", "a=in.npz:größe", "z=in.npz") == "6.0\n"


def test_strings_and_rows_of_npz():
    words = np.array([["é", "NA"], ["", "東京"], ["b\0c", "é"]])
    np.savez(
        "t.npz",
        s=words.astype(">U5", order="F"),
        b=np.char.encode(words[:, 0]),
        n=[1, 2, 4],
        w=[10, 20],
    )
    assert evaluate("s", "t.npz") == 'é,NA\n"",東京\nb\0c,é\n'
    assert evaluate("sum(n * (b == s[:, 0])) * sum(w)", "t.npz", "--where", "n > 1") == "180\n"
    evaluate("s, one, none = s, s[1, 1], s[:0]", "t.npz", "-o", "u.npz")
    with np.load("u.npz") as found:
        assert_array_equal(found["s"], words, strict=True)
        assert (found["one"].tolist(), found["none"].shape) == ("東京", (0, 2))


def test_a_table_of_text_becomes_npz(shared):
    path = shared / "data/tables/penguins.csv"
    evaluate("kg = body_mass_g / 1000", path, "--append", "-o", "p.npz")
    expected = pd.read_csv(path).fillna({"sex": ""}).assign(kg=lambda t: t.body_mass_g / 1000)
    with np.load("p.npz") as found:
        pd.testing.assert_frame_equal(pd.DataFrame(dict(found)), expected, check_dtype=False)


def write_sample(path):
    table = {"n": np.arange(3000), "s": np.arange(3000).astype(str)}
    if path.suffix == ".npz":
        np.savez_compressed(path, **table)
    else:
        pq.write_table(pa.table(table), path, row_group_size=1000)
    return path.read_bytes()


FORMATS = ["t.npz", pytest.param("t.parquet", marks=needs_duckdb)]


@pytest.mark.parametrize("name", FORMATS)
def test_damaged_files(name, tmp_path):
    """Parquet's values have no checksum, so a changed byte there may pass."""
    path, choices = tmp_path / name, random.Random(0)
    whole = write_sample(path)
    expected = evaluate("sum(n), s[-1]", name)
    for content in [b"", b"a,b\n1,2\n", whole[:4], whole[: len(whole) // 2], whole[:-3]]:
        path.write_bytes(content)
        assert f"'{name}' is a damaged" in refusal("n", name)
    for _ in range(25):
        place = len(whole) - 1 - choices.randrange(choices.choice([700, len(whole)]))
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        result = run("eval", "sum(n), s[-1]", name)
        assert result.returncode in (0, 1), result.stderr
        if result.returncode:
            assert result.stderr.startswith("clave: ") and name in result.stderr
        elif name == "t.npz":
            assert result.stdout == expected


@needs_duckdb
def test_parquet_on_standard_input_is_not_sought_by_that_name(tmp_path):
    pq.write_table(pa.table({"a": [1]}), "t.parquet")
    pq.write_table(pa.table({"a": [2]}), "standard input")
    finished = shell("clave eval a - < t.parquet", tmp_path)
    assert finished.returncode == 1 and "give the file itself" in finished.stdout


def test_an_npz_that_would_expand_past_memory(tmp_path):
    with zipfile.ZipFile("t.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.npy", b"x")
        archive.filelist[0].file_size = 2**50
    assert "'a' in 't.npz' would expand to 1" in refusal("a", "t.npz")


@needs_duckdb
def test_parquet_that_would_expand_past_memory(tmp_path):
    """Its counts of rows are patched, in Thrift's zigzag form."""
    pq.write_table(pa.table({"a": np.zeros(12345, "i1")}), "t.parquet")
    whole = (tmp_path / "t.parquet").read_bytes()
    start = len(whole) - 8 - struct.unpack("<I", whole[-8:-4])[0]
    footer = whole[start:-8].replace(b"\xf2\xc0\x01", b"\x80" * 6 + b"\x01")
    (tmp_path / "t.parquet").write_bytes(
        whole[:start] + footer + struct.pack("<I", len(footer)) + b"PAR1"
    )
    assert "'a' in 't.parquet' would expand to" in refusal("sum(a)", "t.parquet")


@needs_duckdb
def test_only_the_columns_in_use_are_read(tmp_path):
    whole = bytearray(write_sample(tmp_path / "t.parquet"))
    start = pq.read_metadata("t.parquet").row_group(0).column(1).dictionary_page_offset
    whole[start : start + 64] = b"\xff" * 64
    (tmp_path / "t.parquet").write_bytes(whole)
    assert evaluate("max(n)", "t.parquet") == "2999\n"
    assert "damaged" in refusal("s", "t.parquet")
