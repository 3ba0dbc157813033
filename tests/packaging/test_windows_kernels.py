"""Users' own kernels on Windows, and their checks, under Wine."""

import re
import shutil
from pathlib import Path

import pytest

import command
from command import PROGRAMS, REPOSITORY
from packaged import EXAMPLES, from_build
from wine import MACHINE, windows_path

pytestmark = from_build

RACE = "race.cl", "values=[1, 2]", "total=0"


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


def test_guard_zones_catch_a_stray_write(wine, folder):
    Path("k.cl").write_text("kernel void k(global int *a) { a[get_global_id(0) + 3] = 1; }")
    on_linux = command.run("run", "k.cl", "a=[1, 2]").stderr
    assert "a[4]" in on_linux and on_linux in wine.run("run", "k.cl", "a=[1, 2]", status=1)


def test_checking_says_how_to_get_oclgrind(wine, folder):
    shutil.copy(EXAMPLES / "race.cl", folder)
    assert "run install.bat" in wine.run("run", "--check", *RACE, status=1)


@pytest.fixture
def with_oclgrind(wine, tmp_path, oclgrind_environment):
    """Settings in which a stand-in for its Windows driver lies where install.bat puts that."""
    headers = REPOSITORY / "build" / "windows64" / "opencl"
    table = (headers / "CL" / "cl_icd.h").read_text().split("struct _cl_icd_dispatch")[1]
    names = ",".join(f'"{name}"' for name in re.findall(r"(\w+);", table.split("}")[0]))
    driver = tmp_path / "Oclgrind" / "x64" / "lib" / "oclgrind-rt-icd.dll"
    driver.parent.mkdir(parents=True)
    log = tmp_path / "log"
    options = "-shared", f"-I{headers}", f"-DNAMES={names}", f'-DREAL_LOG="Z:{log}"'
    wine.compile(PROGRAMS / "windows" / "oclgrind.c", driver, *options)
    return {
        "OCL_ICD_VENDORS": oclgrind_environment["OCL_ICD_VENDORS"],
        "OCLGRIND_LOG": str(log),
        "OCLGRIND_DATA_RACES": "1",
        "OCLGRIND_BUILD_OPTIONS": "-cl-opt-disable -w",
        "WINEPATH": windows_path(tmp_path / "Oclgrind" / "x64" / "bin"),
    }


def test_checking_reports_what_it_does_on_linux(wine, folder, tmp_path, monkeypatch, with_oclgrind):
    shutil.copy(EXAMPLES / "race.cl", folder)
    # With several threads, how often a race is seen depends on their timing.
    monkeypatch.setenv("OCLGRIND_NUM_THREADS", "1")
    with_oclgrind = with_oclgrind | {"OCLGRIND_NUM_THREADS": "1"}
    on_linux = command.run("run", "--check", *RACE).stderr
    assert "race" in on_linux
    assert on_linux in wine.run("run", "--check", *RACE, settings=with_oclgrind, status=1)

    Path("k.cl").write_text("kernel void k(global int *a) { a[get_global_id(0)] *= 2; }")
    script = f"set ProgramW6432={windows_path(tmp_path)}&& clave run --check k.cl a=[1,2] -o a"
    installed = with_oclgrind | {"WINEPATH": wine.settings["WINEPATH"]}
    assert wine.run("/c", script, program="cmd", settings=installed) == b"2\n4\n"
    assert len(list((MACHINE / "drive_c" / "users").rglob("clave-checks/*"))) == 1
    assert not (MACHINE / "drive_c" / "dev").exists()
