"""The Windows packages: what both hold, and the 64-bit one at work under Wine."""

import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import command
from command import REPOSITORY
from packaged import (
    EXAMPLES,
    SCORES,
    from_build,
    lacking,
    make_package,
    output_of,
    require,
    taking_turns,
)

pytestmark = from_build

FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
TOOLS = {64: "x86_64-w64-mingw32-", 32: "i686-w64-mingw32-"}


def unpacked(bits, folder):
    require(*(f"{tools}gcc" for tools in TOOLS.values()))
    (package,) = make_package(f"windows{bits}", f"*-win{bits}.zip", folder)
    zipfile.ZipFile(package).extractall(folder)
    return folder / package.stem


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    def __init__(self, prefix):
        self.prefix = prefix
        self.settings = os.environ | {
            "WINEPREFIX": str(REPOSITORY / "build" / "wine"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree=;mshtml=",
            "WINEPATH": windows_path(prefix / "bin"),
            "LC_ALL": "C.UTF-8",
            "DISPLAY": "",
        }
        # Its services would otherwise hold the pipes of whichever command started them.
        with taking_turns("wine"):
            quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
            subprocess.run(["wineboot"], env=self.settings, timeout=600, check=True, **quiet)

    def start(self, *arguments, program=None, settings=None, **options):
        words = ["wine", program or self.prefix / "bin" / "clave.exe", *arguments]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen(
            list(map(str, words)), env=self.settings | (settings or {}), **pipes, **options
        )

    def run(self, *arguments, stdin=b"", status=0, **options):
        """What it prints, or its message if it is to fail."""
        process = self.start(*arguments, **options)
        output, errors = process.communicate(stdin, timeout=600)
        assert process.returncode == status, errors
        return errors.decode() if status else output


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    require("wine", "wineboot")
    return Wine(unpacked(64, tmp_path_factory.mktemp("windows")))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current one, with a name that no single code page has."""
    path = tmp_path / "données 数据 🎹"
    path.mkdir()
    monkeypatch.chdir(path)
    return path


@pytest.mark.parametrize("bits", TOOLS)
def test_what_a_package_holds(bits, tmp_path):
    prefix, tools = unpacked(bits, tmp_path), TOOLS[bits]
    library, program = (
        output_of(f"{tools}objdump", "-p", prefix / "bin" / name)
        for name in ("clave.dll", "clave.exe")
    )
    needed = {name.lower() for name in re.findall(r"DLL Name: (\S+)\.dll", library + program)}
    assert needed == {"clave", "kernel32", "gdi32", "msvcrt", "shell32", "advapi32"}
    # With cdecl the names have no decoration.
    exported = set(re.findall(r"^\t\[ *\d+\] (\S+)$", library, re.MULTILINE))
    assert all(re.fullmatch(r"clave_\w+", name) for name in exported)
    headers = "".join(path.read_text() for path in (prefix / "include" / "clave").glob("*.h"))
    public = set(re.findall(r"^CLAVE_API[^(]*\b(clave_\w+)\(", headers, re.MULTILINE))
    assert set((prefix / "lib" / "clave.def").read_text().split()[3:]) == public <= exported


def test_names_that_differ_in_case_are_one_output(wine, folder):
    for second in ["É.CSV", ".\\é.csv", windows_path(folder / "é.csv")]:
        words = ["eval", "x = 1; y = 2", "-o", "x=é.csv", "-o", f"y={second}"]
        assert "are the same file" in wine.run(*words, status=2)
    assert not os.listdir()


def test_a_program_linked_through_the_def_file(wine, tmp_path):
    tools, prefix = TOOLS[64], wine.prefix
    output_of(
        f"{tools}dlltool", "-d", prefix / "lib" / "clave.def", "-l", "clave.lib", cwd=tmp_path
    )
    output_of(
        f"{tools}gcc", EXAMPLES / "scores.c", f"-I{prefix}/include", "clave.lib", cwd=tmp_path
    )
    assert wine.run(program=tmp_path / "a.exe").decode().replace("\r", "") == SCORES


def test_tables_in_other_encodings(wine, folder):
    text = "ville,n\r\nZoë €,1\r\n"
    files = {"cp1252": text, "utf-16": text, "utf-16-be": text, "utf-32": text + "🎹,2\r\n"}
    for encoding, content in files.items():
        Path(f"{encoding}.csv").write_bytes(content.encode(encoding))
    inputs = [f"a{i}={encoding}.csv:ville" for i, encoding in enumerate(files)]
    printed = wine.run("eval", "concat(a0, a1, a2, a3)", *inputs)
    assert printed.decode().splitlines() == ["Zoë €"] * 4 + ["🎹"]
    for name, word in {"shift_jis": "東京", "cp1251": "Москва"}.items():
        Path("t.csv").write_bytes(f"s,n\n{word},1\n".encode(name))
        assert wine.run("eval", "s", "t.csv", "--encoding", name).decode() == f"{word}\n"
    assert "no encoding" in wine.run("eval", "s", "t.csv", "--encoding", "klingon", status=1)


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
    assert not list((REPOSITORY / "build" / "wine" / "drive_c" / "users").rglob("clv*"))


def test_the_cache_in_a_folder_of_any_name(wine, folder):
    settings = {"CLAVE_CACHE_DIR": windows_path(folder / "new" / "çache")}
    times = []
    for _ in range(2):
        assert wine.run("eval", "sum(arange(100))", "--device", "0", settings=settings) == b"4950\n"
        times.append([path.stat().st_mtime_ns for path in (folder / "new" / "çache").iterdir()])
    assert times[0] == times[1] != []


def test_your_own_kernel(wine, folder):
    Path("ядро").mkdir()
    Path("ядро/step.h").write_text("#define STEP 3\n")
    Path("ядро/k.cl").write_text(
        '#include "step.h"\nkernel void k(global int *a) { a[get_global_id(0)] *= STEP; }'
    )
    assert wine.run("run", "ядро\\k.cl", "a=[1, 2]", "-o", "a") == b"3\n6\n"
    Path("bad.cl").write_text("kernel void k(global int *a)\n{ a[0] = b; }")
    assert "bad.cl:2:" in wine.run("run", "bad.cl", "a=[1]", status=1)
    Path("loop.cl").write_text("kernel void k(volatile global int *a) { while (a[0]); }")
    assert "within 1 s" in wine.run("run", "loop.cl", "a=[1]", "--timeout", "1", status=1)


def test_doctor(wine):
    assert b"passed the known-answer test" in wine.run("doctor")


def test_with_no_driver(wine):
    settings = {"CLAVE_DRIVER": "no.dll"}
    assert wine.run("eval", "sum(arange(100))", settings=settings) == b"4950\n"
    assert "Intel's CPU Runtime" in wine.run(
        "eval", "1", "--device", "0", settings=settings, status=1
    )


def inks(wine, words, size, more=""):
    """By GDI and by FreeType."""
    if not FONT.exists():
        lacking("DejaVu Sans")
    shutil.copy(FONT, "字.ttf")
    formula = f'text(zeros([90, 300]), 3.3, 66, "{words}", {size}, "white", font="字.ttf"{more})'
    wine.run("eval", formula, "-o", "gdi.npy")
    command.evaluate(formula, "-o", "freetype.npy")
    return np.load("gdi.npy"), np.load("freetype.npy")


@pytest.mark.parametrize(("size", "more"), [(13, ""), (60, ""), (60, ", stroke=2")])
def test_glyphs_are_as_freetype_draws_them(wine, folder, size, more):
    ink, expected = inks(wine, "Hüg λ8", size, more)
    assert size < ink.sum() == pytest.approx(expected.sum(), rel=0.02)
    assert np.abs(ink - expected).max() < (0.25 if more else 0.1)


def test_text_is_kerned(wine, folder):
    """Each pair is 3 pixels closer for it."""
    own, expected = (np.average(range(300), weights=ink.sum(0)) for ink in inks(wine, "AVAVAV", 50))
    assert own == pytest.approx(expected, abs=0.25)


def test_fonts_by_name(wine, folder):
    def ink(font, **options):
        return wine.run(
            "eval",
            f'sum(text(zeros([30, 60]), 3, 22, "Hi", 20, "white", font="{font}"))',
            **options,
        )

    assert 20 < float(ink("")) == float(ink("sans-serif")) < float(ink("sans-serif:bold"))
    assert "no font called 'Nonesuch'" in ink("Nonesuch", status=1)
    Path("bad.ttf").write_bytes(b"\0\1\0\0" + b"\xff" * 99)
    assert "not a TrueType or OpenType font" in ink("bad.ttf", status=1)


@pytest.mark.parametrize(
    "arguments",
    [
        ["view", "x"],
        ["eval", "--mpi", "1"],
        ["run", "--check", EXAMPLES / "race.cl", "values=[1]", "total=0"],
    ],
)
def test_what_is_left_out_says_so(wine, arguments):
    assert "not part of Clave for Windows" in wine.run(*arguments, status=1)
