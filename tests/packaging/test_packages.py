"""Each way of getting Clave, and each language, runs the same job."""

import re
import shutil
import subprocess
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from command import CLAVE, REPOSITORY, succeed
from packaged import (
    EXAMPLES,
    SCORES,
    from_build,
    lacking,
    make_package,
    new_environment,
    output_of,
    require,
)
from viewing import pixels_of
from x_server import XServer

pytestmark = from_build


@pytest.fixture(scope="module")
def debs(tmp_path_factory):
    require("dpkg-shlibdeps", "file")
    made = make_package("deb", "clave*.deb", tmp_path_factory.mktemp("debs"))
    return {path.name.split("_")[0]: path for path in made}


@pytest.fixture(scope="module")
def prefix(debs, tmp_path_factory):
    """The packages' files, at another prefix than they were made for."""
    root = tmp_path_factory.mktemp("root")
    for deb in debs.values():
        output_of("dpkg-deb", "-x", deb, root)
    return root / "usr"


def test_the_deb_recommends_a_driver_and_needs_no_mpi(debs):
    depends = output_of("dpkg-deb", "-f", debs["clave"], "Depends")
    recommends = output_of("dpkg-deb", "-f", debs["clave"], "Recommends")
    assert "pocl-opencl-icd | opencl-icd" in recommends and "opencl" not in depends
    assert "libc6" in depends
    assert "libuchardet0" in depends and "libopenblas0" in depends
    assert "mpi" not in depends
    assert "Inst clave " in output_of("apt-get", "install", "--simulate", *debs.values())


def test_the_debs_command(prefix, tmp_path):
    clave = prefix / "bin" / "clave"
    assert str(REPOSITORY) not in output_of("ldd", clave)
    output_of(clave, "eval", "(a - mean(a)) / std(a)", "a=[1, 3]", "-o", "z.npy", cwd=tmp_path)
    assert output_of(clave, "eval", "z", "z=z.npy", cwd=tmp_path) == "-1.0\n1.0\n"
    if (prefix / "lib" / "libclave_mpi.so").exists():
        launcher = "mpirun", "--allow-run-as-root", "--oversubscribe", "-n", 2
        assert output_of(*launcher, clave, "eval", "--mpi", "sum(arange(5))") == "10\n"


def test_installing_gives_what_the_debs_have(prefix, tmp_path):
    output_of("cmake", "--install", CLAVE.parent, "--prefix", tmp_path)
    installed, packed = (
        {path.relative_to(root) for path in root.rglob("*")} for root in (tmp_path, prefix)
    )
    assert installed == packed
    assert "libclave.so.0" in output_of("objdump", "-p", tmp_path / "lib" / "libclave.so")


@pytest.mark.parametrize(("compiler", "example"), [("cc", "scores.c"), ("c++", "scores.cpp")])
def test_pkg_config(prefix, tmp_path, compiler, example):
    require("pkg-config", compiler)
    flags = output_of(
        "pkg-config", "--cflags", "--libs", "clave", PKG_CONFIG_PATH=prefix / "lib" / "pkgconfig"
    )
    standard = "-std=c11" if compiler == "cc" else "-std=c++17"
    output_of(
        compiler, standard, "-Wall", "-Werror", EXAMPLES / example, *flags.split(), cwd=tmp_path
    )
    assert output_of(tmp_path / "a.out", LD_LIBRARY_PATH=prefix / "lib") == SCORES


CONSUMER = """
cmake_minimum_required(VERSION 3.18)
project(consumer C)
{finding}
add_executable(scores {examples}/scores.c)
target_link_libraries(scores PRIVATE clave::clave)
"""

# The library has functions of these names too, which must not clash.
STATIC_USER = """
#include <clave/image.h>
#include <clave/window.h>
#include <stdio.h>
int mutex_lock, text_add, file_load;
int main(void)
{
    clave_context *context;
    clave_array *image;
    clave_context_create(NULL, &context);
    clave_image_read(context, "absent.png", &image);
    clave_window_close(NULL);
    return puts(clave_last_error()) < 0;
}
"""


def build_consumer(folder, finding, *options, more=""):
    (folder / "CMakeLists.txt").write_text(
        CONSUMER.format(finding=finding, examples=EXAMPLES) + more
    )
    output_of("cmake", "-S", folder, "-B", folder / "build", "-GNinja", *options)
    output_of("cmake", "--build", folder / "build")
    assert output_of(folder / "build" / "scores") == SCORES


def test_find_package(prefix, tmp_path):
    (tmp_path / "whole.c").write_text(STATIC_USER)
    more = "add_executable(whole whole.c)\n"
    more += "target_link_libraries(whole clave::io_static clave::gl_static)\n"
    has_mpi = (prefix / "lib" / "libclave_mpi.so").exists()
    if has_mpi:
        more += (
            f"add_executable(ranks {EXAMPLES}/ranks.c)\ntarget_link_libraries(ranks clave::mpi)\n"
        )
    finding = f"find_package(clave 0.1 REQUIRED {'COMPONENTS mpi' * has_mpi})"
    build_consumer(tmp_path, finding, f"-DCMAKE_PREFIX_PATH={prefix}", more=more)
    assert "libclave" not in output_of("ldd", tmp_path / "build" / "whole")
    assert "cannot read 'absent.png'" in output_of(tmp_path / "build" / "whole")


def test_c_sharp(prefix, tmp_path):
    require("mcs", "mono")
    shipped = prefix / "share" / "doc" / "clave"
    sources = shipped / "examples" / "scores.cs", shipped / "csharp" / "Clave.cs"
    output_of("mcs", "-warnaserror", "-out:scores.exe", *sources, cwd=tmp_path)
    assert output_of("mono", tmp_path / "scores.exe", LD_LIBRARY_PATH=prefix / "lib") == SCORES


def test_pictures_in_c_sharp(prefix, tmp_path):
    require("mcs", "mono", "Xvfb", "xdotool")
    shipped = prefix / "share" / "doc" / "clave"
    sources = shipped / "examples" / "badge.cs", *(shipped / "csharp").glob("*.cs")
    output_of("mcs", "-warnaserror", "-out:badge.exe", *sources, cwd=tmp_path)
    photo = np.random.default_rng(0).integers(256, size=(90, 230, 3), dtype=np.uint8)
    Image.fromarray(photo).save(tmp_path / "photo.png")
    formula = """
        c = rect(a, 10, 10, 200, 60, linear_gradient(0, 10, 0, 70, ["gold", "tomato"]), radius=16)
        c = rect(c, 15, 15, 190, 50, "white", radius=12, stroke=2, dash=[6, 3])
        c = path(c, "M 175 40 l 8 9 l 12 -18", "white", stroke=4, cap="round")
        c = text(c, 75, 49, "Café", 26, "black")
        blend(c, a, 28, 25, 36, 30, angle=15, source=[0, 0, 230, 90])"""
    succeed("eval", formula, "a=photo.png", "-o", "expected.png", cwd=tmp_path)
    with closing(XServer(tmp_path)) as desktop:
        libraries = str(prefix / "lib")
        desktop.start(
            "mono", "badge.exe", "photo.png", "out.png", "show", LD_LIBRARY_PATH=libraries
        )
        desktop.find_window("Badge")
        saved = pixels_of(tmp_path / "out.png")
        desktop.until(lambda: np.array_equal(desktop.screenshot(230, 90), saved))
        desktop.xdotool("key", "k")
        assert desktop.ends_cleanly() and desktop.log.endswith("k\n"), desktop.log
    np.testing.assert_allclose(saved, pixels_of(tmp_path / "expected.png").astype(int), atol=1)


def test_luajit(prefix):
    require("luajit")
    assert output_of("luajit", EXAMPLES / "scores.lua", LD_LIBRARY_PATH=prefix / "lib") == SCORES


def test_the_manual_page_has_all_the_help(prefix):
    require("man")
    page = prefix / "share" / "man" / "man1" / "clave.1"
    shown = subprocess.run(
        ["man", "--warnings", "-l", page], capture_output=True, text=True, check=True
    )
    if "has been minimized" in shown.stdout:
        lacking("a real man")
    assert not shown.stderr
    for command in re.findall(r"^  (\w+)  ", succeed("--help").stdout, re.MULTILINE):
        assert f"clave {command} " in shown.stdout
        for words in re.findall(
            r"^  (clave .*|--?[\w-]+)", succeed(command, "--help").stdout, re.MULTILINE
        ):
            assert words in shown.stdout


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("clave de", "devices decompress"),
        ("clave eval --de", "--device --delimiter --decimal"),
        ("clave compress --f", "--force"),
        ("clave eval --device g", "gpu"),
        ("clave eval --device = c", "cpu"),
        ("clave functions cums", "cumsum"),
        ("clave eval a.np", ""),
    ],
)
def test_completion_in_bash(prefix, line, expected):
    script = f"""
        source {prefix}/share/bash-completion/completions/clave
        COMP_WORDS=({line}) COMP_CWORD={line.count(" ")}
        _clave clave "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[*]}}"
    """
    assert output_of("bash", "-c", script) == f"{expected}\n"


@pytest.fixture
def git_url(tmp_path):
    """Of the working tree as it is now."""
    require("git")
    copy = tmp_path / "repository"
    shutil.copytree(REPOSITORY, copy, ignore=shutil.ignore_patterns(".*", "build", "build-*"))
    identity = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for step in ["init", "-b", "main"], ["add", "."], [*identity, "commit", "-m", "All"]:
        output_of("git", *step, cwd=copy)
    return f"file://{copy}"


def test_fetch_content(git_url, tmp_path):
    finding = f"""include(FetchContent)
        FetchContent_Declare(clave GIT_REPOSITORY {git_url} GIT_TAG main)
        FetchContent_MakeAvailable(clave)"""
    build_consumer(tmp_path, finding)
    assert not (tmp_path / "build" / "_deps" / "clave-build" / "clave").exists()


def test_pip_from_git(git_url, tmp_path):
    """With the system's compiler, and without its optimiser, which takes most of the time."""
    programs = new_environment(tmp_path / "venv", f"git+{git_url}", SKBUILD_CMAKE_BUILD_TYPE="None")
    assert output_of(programs / "python", EXAMPLES / "scores.py", cwd=tmp_path) == SCORES
    output_of(programs / "clave", "eval", "ones([2, 3])", "-o", tmp_path / "white.png")
    assert np.array_equal(Image.open(tmp_path / "white.png"), np.full((2, 3), 255))
