"""The command of the 64-bit Windows package, under Wine."""

import math
import os
import re
from glob import glob
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import command
from packaged import from_build
from wine import MACHINE, windows_path

pytestmark = from_build


def test_names_that_differ_in_case_are_one_output(wine, folder):
    for second in ["É.CSV", ".\\é.csv", windows_path(folder / "é.csv")]:
        words = ["eval", "x = 1; y = 2", "-o", "x=é.csv", "-o", f"y={second}"]
        assert "are the same file" in wine.run(*words, status=2)
    assert not os.listdir()


def test_files_with_any_name(wine, folder):
    a = np.random.default_rng(0).normal(size=(300, 7)).astype(">f4")
    np.save("größe 大.npy", a)
    whole = windows_path(folder / "größe 大.npy")
    wine.run("eval", "(a - mean(a)) / std(a)", f"a={whole}", "-o", ".\\résultat 🎹.npy")
    np.testing.assert_allclose(np.load("résultat 🎹.npy"), (a - a.mean()) / a.std(), atol=1e-5)

    Path("表.csv").write_bytes("ville,größe\r\nZürich,1.5\r\n東京,2\r\nZürich,4\r\n".encode())
    wine.run("eval", "ville, s = unique(ville), sum(größe, by=ville)", "表.csv", "-o", "和.csv")
    assert pd.read_csv("和.csv").values.tolist() == [["Zürich", 5.5], ["東京", 2]]
    assert wine.run("eval", "sum(x)", f"x={windows_path(folder)}\\表.csv:größe") == b"7.5\n"
    assert "'no\\né.npy': no such file" in wine.run("eval", "a", "a=no\\né.npy", status=1)

    deep = Path(*["d" * 100] * 3)
    deep.mkdir(parents=True)
    wine.run("eval", "[1, 2]", "-o", deep / "x.npy")
    assert wine.run("eval", "sum(a)", f"a={deep}/x.npy") == b"3\n"


def test_an_output_is_replaced_whole_or_not_at_all(wine, folder):
    np.save("a.npy", np.arange(100_000))
    wine.run("eval", "a + 1", "a=a.npy", "-o", "a.npy")
    assert "out of range" in wine.run("eval", "a[a]", "a=a.npy", "-o", "a.npy", status=1)
    assert "its folder does not exist" in wine.run("eval", "1", "-o", "no\\a.npy", status=1)
    np.testing.assert_array_equal(np.load("a.npy"), np.arange(100_000) + 1)
    assert os.listdir() == ["a.npy"]


def test_pipes_pass_any_bytes(wine, folder):
    content = bytes(range(256)) * 9000 + b"\r\n\x1a"
    frame = wine.run("compress", stdin=content)
    Path("é.lz4").write_bytes(frame)
    command.succeed("decompress", "é.lz4", "-o", "from Linux")
    assert Path("from Linux").read_bytes() == wine.run("decompress", "é.lz4") == content
    assert "the input itself" in wine.run(
        "compress", "é.lz4", "-o", ".\\é.lz4", "--force", status=1
    )
    assert wine.run("eval", "sum(a)", "-", stdin=b"a\n1\n2\n") == b"3\n"
    reader_leaves = wine.start("eval", "arange(1e6)")
    assert reader_leaves.stdout.readline() == b"0.0\n"
    reader_leaves.stdout.close()
    assert reader_leaves.wait(300) == 0


def test_every_functions_example(wine):
    listing = wine.run("functions").decode()
    assert listing == command.succeed("functions").stdout
    examples = dict(re.findall(r"^    (.*)  ->  (.*)$", listing, re.MULTILINE))
    assert len(examples) > 100
    for formula, expected in examples.items():
        assert wine.run("eval", "--", formula).decode().split() == expected.split(), formula


def test_work_in_chunks(wine, folder):
    a = np.random.default_rng(0).random(1_000_000, np.float32)
    np.save("a.npy", a)
    settings = {"CLAVE_TUNING": "host_bytes=0"}
    wine.run("eval", "sort(a)", "a=a.npy", "-o", "b.npy", "--memory-limit", "2M", settings=settings)
    np.testing.assert_array_equal(np.load("b.npy"), np.sort(a))
    assert not list((MACHINE / "drive_c" / "users").rglob("clv*"))


def test_the_cache_in_a_folder_of_any_name(wine, folder):
    settings = {"CLAVE_CACHE_DIR": windows_path(folder / "new" / "çache")}
    times = []
    for _ in range(2):
        assert wine.run("eval", "sum(arange(100))", "--device", "0", settings=settings) == b"4950\n"
        times.append([path.stat().st_mtime_ns for path in (folder / "new" / "çache").iterdir()])
    assert times[0] == times[1] != []


def test_doctor(wine):
    assert b"passed the known-answer test" in wine.run("doctor")


@pytest.mark.parametrize("vector_bytes", ["64", "32", "16"])
def test_the_host_gives_the_bits_that_it_does_on_linux(wine, folder, vector_bytes):
    """As machine code of both widths, and in the interpreter."""
    settings = {"CLAVE_VECTOR_BYTES": vector_bytes}
    np.save("a.npy", np.random.default_rng(0).uniform(0.1, 60, 5000))
    functions = ["sin", "tan", "exp", "log", "tanh", "arctan", "sqrt", "cbrt", "cumsum", "sort"]
    for x in ("a", "f32(a)"):
        calls = ", ".join(f"{name}({x})" for name in functions)
        words = f"stack([{calls}, {x} ^ 1.7])", "a=a.npy", "--device", "host"
        wine.run("eval", *words, "-o", "windows.npy", settings=settings)
        command.evaluate(*words, "-o", "linux.npy", env=os.environ | settings)
        np.testing.assert_array_equal(np.load("windows.npy"), np.load("linux.npy"), strict=True)


def test_numbers_are_folded_accurately(wine):
    """These never reach a kernel, but go to the C library."""
    calls = ["sin(1e18)", "cos(2147483647.0)", "sin(3.141592653589793)", "tan(1e22)", "exp(700.1)"]
    calls += [
        "expm1(1e-9)",
        "log1p(-1e-12)",
        "sinh(1e-9)",
        "tanh(0.3)",
        "erf(0.4)",
        "log10(7e-300)",
    ]
    printed = wine.run("eval", f"[{', '.join(calls)}]").split()
    expected = [eval(call, vars(math).copy()) for call in calls]
    np.testing.assert_allclose(list(map(float, printed)), expected, rtol=5e-16)


def test_the_conformance_set(wine):
    assert re.search(rb"passed (\d+) of \1 cases", wine.run("doctor", "--full", "--device", "host"))


def test_with_no_driver(wine):
    settings = {"CLAVE_DRIVER": "no.dll"}
    assert wine.run("eval", "sum(arange(100))", settings=settings) == b"4950\n"
    assert "Intel's CPU Runtime" in wine.run(
        "eval", "1", "--device", "0", settings=settings, status=1
    )


def test_mpi_is_left_out(wine):
    assert "not part of Clave for Windows" in wine.run("eval", "--mpi", "1", status=1)


@pytest.mark.parametrize(
    "pattern",
    ["*.npy", "./?.npy", "*/*.npy", "./s*/[a-b]?.npy", "./[!a]*.npy", "./*[]é]*.npy", "*/x/a.npy"],
)
def test_patterns_fit_what_pythons_do(wine, folder, pattern):
    names = [
        "a",
        "b",
        "é",
        "🎹",
        ".h",
        "a.npy.old/c",
        "sub/a1",
        "sub/b2",
        "sub/c3",
        "sub/x/a",
        "such/b]",
        "such/x/b",
        "b]",
    ]
    for number, name in enumerate(names):
        Path(name).parent.mkdir(exist_ok=True)
        np.save(name + ".npy", [number])
    Path("a.npyx").touch()
    printed = wine.run("eval", "sum(a)", f"a={pattern}").decode()
    expected = {str(path): np.load(path)[0] for path in map(Path, glob(pattern))}
    lines = [line.split("\t") for line in printed.splitlines()]
    assert {str(Path(name)): int(number) for name, number in lines} == expected != {}


def test_patterns_in_windows_spelling(wine, folder):
    Path("Sub").mkdir()
    np.save("Sub/Élan.npy", [1, 2])
    pattern = windows_path(folder / "s*" / "é*.NPY")
    wine.run("eval", "a + 1", f"a={pattern}", "-o", "new\\deep\\{name}.npy")
    assert np.load("new/deep/Élan.npy").tolist() == [2, 3]
    assert "no file fits" in wine.run("eval", "a", "a=no\\*\\*.npy", status=1)
