"""What the Windows packages hold, and programs that use the 64-bit DLL under Wine."""

import re
import shutil

import numpy as np
import pytest
from PIL import Image

import command
from command import PROGRAMS
from packaged import EXAMPLES, SCORES, from_build, output_of
from wine import TOOLS, unpacked, windows_path

pytestmark = from_build

SYSTEM = {"advapi32", "gdi32", "kernel32", "msvcrt", "shell32", "user32"}


def imports_of(path):
    listing = output_of(f"{TOOLS[64]}objdump", "-p", path)
    return {name.lower() for name in re.findall(r"DLL Name: (\S+)\.dll", listing)}


@pytest.mark.parametrize("bits", TOOLS)
def test_what_a_package_holds(bits):
    prefix, tools = unpacked(bits), TOOLS[bits]
    library, program = (
        output_of(f"{tools}objdump", "-p", prefix / "bin" / name)
        for name in ("clave.dll", "clave.exe")
    )
    needed = {name.lower() for name in re.findall(r"DLL Name: (\S+)\.dll", library + program)}
    assert needed == SYSTEM | {"clave", "api-ms-win-crt-math-l1-1-0"}
    # With cdecl the names have no decoration.
    exported = set(re.findall(r"^\t\[ *\d+\] (\S+)$", library, re.MULTILINE))
    assert all(re.fullmatch(r"clave_\w+", name) for name in exported)
    headers = "".join(path.read_text() for path in (prefix / "include" / "clave").glob("*.h"))
    public = set(re.findall(r"^CLAVE_API[^(]*\b(clave_\w+)\(", headers, re.MULTILINE))
    assert {"clave_window_open", "clave_gl_texture_create"} < public
    assert (prefix / "include" / "clave" / "lazy.h").exists()
    assert set((prefix / "lib" / "clave.def").read_text().split()[3:]) == public <= exported


def test_the_carried_libraries_need_only_windows_and_each_other():
    prefix = unpacked(64)
    files = list((prefix / "bin").glob("*.dll"))
    needed = set().union(*map(imports_of, files)) - {path.stem.lower() for path in files}
    assert {name for name in needed if not name.startswith("api-ms-win-crt-")} <= SYSTEM | {
        "ole32",
        "winmm",
    }
    licences = list((prefix / "share" / "doc" / "clave" / "licenses").iterdir())
    assert len(licences) >= 20 and all(any(folder.iterdir()) for folder in licences)


def test_a_program_linked_through_the_def_file(wine, tmp_path):
    tools, prefix = TOOLS[64], wine.prefix
    output_of(
        f"{tools}dlltool", "-d", prefix / "lib" / "clave.def", "-l", "clave.lib", cwd=tmp_path
    )
    output_of(
        f"{tools}gcc", EXAMPLES / "scores.c", f"-I{prefix}/include", "clave.lib", cwd=tmp_path
    )
    assert wine.run(program=tmp_path / "a.exe").decode().replace("\r", "") == SCORES


@pytest.fixture(scope="module")
def elsewhere(wine, tmp_path_factory):
    """Runs a formula of an image's file, in a program whose PATH and folder have no DLL."""
    folder = tmp_path_factory.mktemp("elsewhere")
    program = wine.compile(PROGRAMS / "windows" / "elsewhere.c", folder / "a.exe")

    def run(formula, image, library=wine.prefix / "bin" / "clave.dll", status=0, **settings):
        words = windows_path(library), formula, image
        return wine.run(
            *words, program=program, settings=settings | {"WINEPATH": ""}, status=status
        )

    return run


PIXELS = np.random.default_rng(0).integers(0, 256, (40, 64, 3), np.uint8)


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.webp", "a.tif", "a.bmp"])
def test_libraries_are_found_beside_the_dll(elsewhere, folder, name):
    Image.fromarray(PIXELS).save(name)
    mean = float(elsewhere("mean(f64(a))", name).split()[0])
    assert mean == pytest.approx(np.mean(Image.open(name)) / 255, abs=1e-6)


def test_the_dll_works_alone_and_names_what_it_lacks(wine, elsewhere, folder, tmp_path):
    for name in ("clave.dll", "clave.exe"):
        shutil.copy(wine.prefix / "bin" / name, tmp_path)
    alone = {"program": tmp_path / "clave.exe", "settings": {"WINEPATH": ""}}
    assert (
        float(wine.run("eval", 'sum(text(zeros([30, 60]), 3, 22, "Hi", 20, "white"))', **alone))
        > 20
    )
    for name, library in {"a.png": "libpng16", "a.jpg": "jpeg8", "a.npz": "zip"}.items():
        message = wine.run("eval", "zeros([2, 2])", "-o", name, status=1, **alone)
        assert f"put {library}.dll beside clave.dll" in message
    Image.fromarray(PIXELS).save("a.png")
    assert "put libpng16.dll" in elsewhere("1.0", "a.png", tmp_path / "clave.dll", status=1)
    assert "glfw3.dll does not load" in wine.run("view", "x", status=1, **alone)


@pytest.mark.parametrize("vector_bytes", ["64", "32", "16"])
def test_machine_code_keeps_the_callers_registers(elsewhere, folder, vector_bytes):
    """The formula has more values alive at once than there are registers."""
    Image.fromarray(PIXELS).save("a.png")
    terms = [f"sin(b * {k})" for k in range(1, 37)]
    formula = f"b = f64(a); sum(({' + '.join(terms)}) * ({' - '.join(reversed(terms))}))"
    answer, changed = elsewhere(formula, "a.png", CLAVE_VECTOR_BYTES=vector_bytes).split()
    on_linux = command.evaluate(formula, "a=a.png", "--device", "host")
    assert (float(answer), int(changed)) == (pytest.approx(float(on_linux), rel=1e-12), 0)


def test_the_host_runs_the_code_that_it_does_on_linux(wine):
    def description(listing):
        return re.search(r"(?m)^ *host.*$", listing)[0]

    assert description(wine.run("devices").decode()) == description(
        command.succeed("devices").stdout
    )
