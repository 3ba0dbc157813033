"""The wheels, installed by pip: Linux's on glibc 2.17 too, and Windows's under Wine."""

import io
import os
import re
import shlex
import shutil
from contextlib import closing

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin
from scipy.io import wavfile

from command import REPOSITORY, evaluate
from packaged import (
    EXAMPLES,
    SCORES,
    from_build,
    make_package,
    new_environment,
    output_of,
    pip,
    require,
)
from wine import Wine, windows_path
from x_server import XServer

pytestmark = from_build

WHEELS = REPOSITORY / "build" / "wheels"
README = (REPOSITORY / "README.md").read_text()
RANDOM = np.random.default_rng(0)
PHOTO = RANDOM.integers(256, size=(90, 120, 3), dtype=np.uint8)
# Too large for the method that does without LAPACK.
MATRIX = np.cov(RANDOM.normal(size=(300, 400)))

READMES_PYTHON = "".join(re.findall(r"```python\n(.*?)```", README, re.DOTALL))
PROGRAM = f"""
import numpy, clave
table = dict(mass=numpy.array([1.0, 3.0]))
{READMES_PYTHON}
assert z.tolist() == [-1, 1]
matrix = np.asarray(numpy.load("matrix.npy"))
numpy.save("values.npy", np.linalg.eigh(matrix + 0)[0])
grid = np.zeros((64, 64))
grid[0] = 1
for _ in range(3):
    grid[1:-1] = (grid[:-2] + grid[2:]) / 2
assert float(grid.sum()) == 128
clave.imwrite("flipped é.png", clave.imread("photo.png")[::-1])
clave.imwrite("copy.tiff", clave.imread("photo.png"))
"""


@pytest.fixture
def folder(tmp_path, monkeypatch, no_driver):
    """The current one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLAVE_STRICT", "1")
    np.save("matrix.npy", MATRIX)
    Image.fromarray(PHOTO).save("photo.png")
    return tmp_path


def check_what_the_program_made():
    np.testing.assert_allclose(np.load("values.npy"), np.linalg.eigvalsh(MATRIX), atol=1e-12)
    assert np.array_equal(Image.open("flipped é.png"), PHOTO[::-1])
    assert np.array_equal(Image.open("copy.tiff"), PHOTO)


# ---- Linux ---------------------------------------------------------------------------------------


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    (made,) = make_package("wheel", "*manylinux*.whl", tmp_path_factory.mktemp("wheel"))
    return made


@pytest.fixture(scope="module")
def programs(wheel):
    return new_environment(wheel.with_name("an environment"), wheel)


@pytest.fixture(scope="module")
def package(programs):
    (found,) = programs.parent.glob("lib/*/site-packages/clave")
    return found


@pytest.fixture(scope="module")
def on_old_system(package, tmp_path_factory):
    """Runs the command on glibc 2.17, where no library but libstdc++ and the wheel's is found."""
    system, tools = tmp_path_factory.mktemp("system"), WHEELS / "tools"
    glibc = tools / "x86_64-conda-linux-gnu" / "sysroot" / "lib64"
    for name in "libstdc++.so.6", "libgcc_s.so.1":
        (system / name).symlink_to(tools / "lib" / name)
    # It would find this machine's libraries through their cache.
    loader = shutil.copy(glibc / "ld-linux-x86-64.so.2", system / "loader")
    loader.write_bytes(loader.read_bytes().replace(b"/etc/ld.so.cache", b"/absent/ld.cache"))
    command = shutil.copy(package / "clave", package / "on_old_system")
    output_of(tools / "bin" / "patchelf", "--set-interpreter", loader, command)

    def run(*words):
        return output_of(command, *words, LD_LIBRARY_PATH=f"{glibc}:{system}")

    return run


def test_what_the_wheel_holds(wheel, package):
    assert wheel.name.endswith("-cp311-abi3-manylinux_2_17_x86_64.whl")
    assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
    installed = {path.name.split("-")[0] for path in package.parent.glob("*.dist-info")}
    assert installed == {"clave", "nanoarrow", "numpy"}
    (licences,) = package.parent.glob("clave-*.dist-info/licenses")
    notices = re.findall(r"^(\S.*): (\S+) \d", (licences / "NOTICE").read_text(), re.MULTILINE)
    assert all(any((licences / name).iterdir()) for _, name in notices)
    credited = {file for files, _ in notices for file in files.split(", ")}
    carried = {path.name for path in [*package.glob("clave-*"), *package.glob("*.ttf")]}
    assert carried - credited == {"clave-libLerc.so.4"}  # which is Clave's own


def test_python_takes_no_library_of_the_systems(programs, folder):
    ending = 'print(open("/proc/self/maps").read())'
    mapped = output_of(programs / "python", "-c", PROGRAM + ending)
    check_what_the_program_made()
    files = set(re.findall(r" (/.*(?:png|jpeg|tiff|blas|OpenCL|libclave).*)", mapped))
    assert len(files) >= 7 and all(file.startswith(str(programs.parent)) for file in files), files
    assert "clave-libopenblas" not in mapped  # NumPy's serves


def test_python_with_a_driver(programs, tmp_path):
    assert output_of(programs / "python", EXAMPLES / "scores.py", cwd=tmp_path) == SCORES


def test_python_refuses_another_release_in_its_process(programs, folder):
    (folder / "other.c").write_text('const char *clave_version(void) { return "0.0.9"; }')
    output_of("cc", "-shared", "-fPIC", "other.c", "-o", "other.so")
    with pytest.raises(AssertionError, match=r"ImportError: .* has loaded Clave 0\.0\.9"):
        output_of(programs / "python", "-c", "import clave", LD_PRELOAD=folder / "other.so")


def test_each_way_to_start_the_command(wheel, programs, folder):
    (folder / "link").symlink_to(programs / "clave")
    pip("install", "--no-deps", "--no-compile", "--target", "target", wheel)
    for command in (
        [programs / "clave"],
        [folder / "link"],
        ["target/bin/clave"],
        [programs / "python", "-m", "clave"],
    ):
        assert output_of(*command, "eval", "sum(arange(5))") == "10\n"
    shutil.rmtree(next((folder / "target").glob("clave-*.dist-info")))
    with pytest.raises(AssertionError, match="run 'python -m clave'"):
        output_of("target/bin/clave")


def test_the_doctor(programs):
    report = output_of(programs / "clave", "doctor")
    assert re.match(r"ok +the host", report) and re.search(r"\nok +device 0", report)


def test_the_readmes_formulas(on_old_system, folder):
    for name in "a", "b", "big", "plate":
        np.save(name, np.random.default_rng(1).standard_cauchy((20, 30)))
    for name in "a.jpg", "b.png":
        Image.fromarray(PHOTO).save(name)
    (folder / "penguins.csv").write_text("species,body_mass_g\nAdelie,3750\nGentoo,NA\n")
    (folder / "shops.csv").write_text("id,town\n1,Oslo\n2,Lima\n")
    days = np.array(["2024-01-01", "2025-02-01"], "datetime64[D]")
    np.savez_compressed("sales.npz", id=[2, 1], day=days, price=[5, 6])
    (folder / "examples").symlink_to(EXAMPLES)
    commands = re.findall(r"^clave (?:eval|explain|compress) .*", README, re.MULTILINE)
    assert len(commands) >= 5
    for command in commands:
        words = shlex.split(command, comments=True)[1:]
        printed = on_old_system(*words)
        if "-o" in words:
            assert os.path.getsize(words[words.index("-o") + 1])
        elif words[0] == "eval":
            assert printed == evaluate(*words[1:])


@pytest.mark.parametrize("kind", ["png", "jpg", "webp", "tiff", "bmp"])
def test_pictures(on_old_system, folder, kind):
    ramp = np.add.outer(np.arange(90), np.arange(120))[..., None] + [0, 20, 40]
    Image.fromarray(ramp.astype(np.uint8)).save(f"in.{kind}")
    on_old_system("eval", "a[::-1]", f"a=in.{kind}", "-o", f"out.{kind}")
    given, made = (np.asarray(Image.open(f"{name}.{kind}"), int) for name in ("in", "out"))
    np.testing.assert_allclose(made, given[::-1], atol=6 if kind in ("jpg", "webp") else 0)


def test_a_colour_profile(on_old_system, folder):
    linear = PngImagePlugin.PngInfo()
    linear.add(b"gAMA", (100_000).to_bytes(4))
    Image.new("RGB", (8, 8), (64, 64, 64)).save("linear.png", pnginfo=linear)
    on_old_system("eval", "a", "a=linear.png", "-o", "out.jpg")
    with Image.open("out.jpg") as made:
        profile = io.BytesIO(made.info["icc_profile"])
        shown = ImageCms.profileToProfile(made, profile, ImageCms.createProfile("sRGB"))
    np.testing.assert_allclose(shown, 255 * (1.055 * (64 / 255) ** (1 / 2.4) - 0.055), atol=1)


def test_linked_lz4_blocks(on_old_system, folder):
    require("lz4")
    (folder / "text").write_text("text" * 50_000)
    output_of("lz4", "-B4", "-BD", "text", "text.lz4")
    on_old_system("decompress", "text.lz4", "-o", "again")
    assert (folder / "again").read_text() == "text" * 50_000


def test_a_window(programs, folder):
    require("Xvfb", "xdotool")
    with closing(XServer(folder)) as desktop:
        words = "view", "a", "a=photo.png", "--frames", "2", "-o", "shown.png"
        desktop.start(programs / "clave", *words, LD_DEBUG="libs")
        assert desktop.ends_cleanly() and re.search("init: .*/clave-libglfw", desktop.log)
    assert np.array_equal(np.asarray(Image.open("shown.png"))[..., :3], PHOTO)


def test_text_where_the_system_has_no_font(programs, folder):
    (folder / "fonts.conf").write_text("<fontconfig/>")
    drawing = "eval", 'text(zeros([40, 200]), 5, 30, "Wave سلام", 24, "white")'
    output_of(programs / "clave", *drawing, "-o", "a.npy", FONTCONFIG_FILE=folder / "fonts.conf")
    evaluate(drawing[1][:-1] + ', font="DejaVu Sans")', "-o", "expected.npy")
    assert np.load("a.npy").sum() > 200
    np.testing.assert_allclose(np.load("a.npy"), np.load("expected.npy"), atol=0.02)


def test_shaped_text(on_old_system, folder):
    on_old_system("eval", 'text(zeros([40, 99]), 5, 30, "سلام", 24, "white")', "-o", "a.npy")
    assert np.load("a.npy").sum() > 50


def test_an_encoding_is_recognised(on_old_system, folder):
    lines = ["слово", "Съешь же ещё этих мягких французских булок", "да выпей чаю", ""]
    (folder / "t.csv").write_bytes("\n".join(lines).encode("cp1251"))
    assert lines[1] in on_old_system("eval", "слово", "t.csv")


def test_a_sound(on_old_system, folder):
    samples = np.arange(-50, 50, dtype=np.int16)
    wavfile.write("in.wav", 8000, samples)
    on_old_system("eval", "a[::-1]", "a=in.wav", "-o", "out.wav")
    rate, made = wavfile.read("out.wav")
    assert rate == 8000 and np.array_equal(made, samples[::-1])


def test_large_factorizations_from_the_command(on_old_system, folder):
    formula = "w, v = eigh(a); u, s, t = svd(a); w, s"
    on_old_system("eval", formula, "a=matrix.npy", "-o", "w=w.npy", "-o", "s=s.npy")
    np.testing.assert_allclose(np.load("w.npy"), np.linalg.eigvalsh(MATRIX), atol=1e-12)
    np.testing.assert_allclose(np.load("s.npy"), np.linalg.svdvals(MATRIX), atol=1e-12)


# ---- Windows -------------------------------------------------------------------------------------


@pytest.fixture(scope="module")
def on_windows(tmp_path_factory):
    """Runs a program of an environment in which Windows's own pip has installed the wheel."""
    folder = tmp_path_factory.mktemp("windows")
    wine, python = Wine(folder), WHEELS / "windows-python"
    # NumPy calls functions that Wine's C library lacks, so this takes the one beside Python.
    wine.settings["WINEDLLOVERRIDES"] += ";ucrtbase=n,b"
    (wheel,) = make_package("wheel-windows", "*win_amd64.whl", folder)
    platform = "--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:"
    pip("download", *platform, "--dest", folder, wheel)
    environment = folder / "environnement 数据"
    wine.run(
        "-m", "venv", "--without-pip", windows_path(environment), program=python / "python.exe"
    )

    def run(program, *words, **options):
        return wine.run(*words, program=environment / "Scripts" / f"{program}.exe", **options)

    (installer,) = python.glob("Lib/ensurepip/_bundled/pip-*.whl")
    source = "--no-index", "--find-links", windows_path(folder)
    run("python", windows_path(installer / "pip"), "install", "--no-compile", *source, "clave")
    return run


def test_python_on_windows(on_windows, folder):
    ending = 'print(clave.Batch().rect(1, 0, 2, 1, color="white").draw(numpy.zeros((1, 4))))'
    (folder / "program.py").write_text(PROGRAM + ending)
    settings = {"CLAVE_DRIVER": "absent.dll", "CLAVE_STRICT": "1"}
    assert on_windows("python", "program.py", settings=settings) == b"[[0. 1. 1. 0.]]\r\n"
    check_what_the_program_made()


def test_python_on_windows_with_a_driver(on_windows):
    printed = on_windows("python", windows_path(EXAMPLES / "scores.py"))
    assert printed.decode().replace("\r\n", "\n") == SCORES


def test_the_command_on_windows(on_windows, folder):
    on_windows("clave", "eval", "a[::-1]", "a=photo.png", "-o", "flipped é.png")
    assert np.array_equal(Image.open("flipped é.png"), PHOTO[::-1])
    on_windows("clave", "eval", "w, v = eigh(a); w", "a=matrix.npy", "-o", "w.npy")
    np.testing.assert_allclose(np.load("w.npy"), np.linalg.eigvalsh(MATRIX), atol=1e-12)
    assert on_windows("clave", "eval", "sum(x)", "-", stdin=b"x\n1\n2\n").strip() == b"3"
    assert "unknown command" in on_windows("clave", "absent", status=2)
