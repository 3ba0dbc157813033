"""The binary interface is the one in include/exports.txt, and the headers suit C and C++."""

import re
import shutil
import subprocess

import pytest

import exports
from binding import BUILD

LISTED = (exports.INCLUDE / "exports.txt").read_text()
HEADERS = [
    path.relative_to(exports.INCLUDE).as_posix() for path in sorted(exports.INCLUDE.rglob("*.h"))
]


@pytest.fixture(autouse=True)
def plain_tools(monkeypatch):
    """Or the compilers would be checked for leaks."""
    monkeypatch.delenv("LD_PRELOAD", raising=False)


def test_the_headers_declare_what_is_listed():
    listed, declared = LISTED.splitlines(), "\n".join(exports.listing()).splitlines()
    assert [line for line in listed if line not in declared] == [], "these have changed or gone"
    assert declared == listed, "add what is new to include/exports.txt"


@pytest.mark.parametrize("suffix", [".so", ".a"])
def test_the_libraries_export_that_and_no_more(suffix):
    libraries = [
        path
        for part in ("", "_io", "_gl", "_mpi")
        for path in BUILD.glob(f"libclave{part}{suffix}")
    ]
    scope = "--dynamic" if suffix == ".so" else "--extern-only"
    symbols = subprocess.check_output(["nm", scope, "--defined-only", *libraries], text=True)
    found = set(re.findall(r"^\w+ \w (\w+)$", symbols, re.MULTILINE))
    listed = set(re.findall(r"^(?!typedef)[^(\n]*\b(clave_\w+)\(", LISTED, re.MULTILINE))
    if not (BUILD / f"libclave_mpi{suffix}").exists():
        listed = {name for name in listed if not name.startswith("clave_mpi_")}
    assert found == listed


@pytest.mark.parametrize(("language", "standard"), [("c", "c11"), ("c++", "c++17")])
def test_each_header_compiles_alone_and_cleanly(language, standard):
    compiler = "cc" if language == "c" else "c++"
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    flags = [
        f"-std={standard}",
        "-Wall",
        "-Wextra",
        "-Wpedantic",
        "-Wconversion",
        "-Wshadow",
        "-Werror",
    ]
    headers = [header for header in HEADERS if header != "clave/mpi.h"]
    if (BUILD / "libclave_mpi.so").exists():
        folders = re.findall(r"-I(\S+)", subprocess.check_output(["mpicc", "-show"], text=True))
        flags += [f"-isystem{folder}" for folder in folders]
        headers = HEADERS
    for header in headers:
        subprocess.run(
            [compiler, f"-x{language}", *flags, f"-I{exports.INCLUDE}", "-fsyntax-only", "-"],
            input=f"#include <{header}>\n#include <{header}>\n".encode(),
            check=True,
        )
