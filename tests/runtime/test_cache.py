"""The cache of programs on disk."""

import os
import stat
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from binding import Context
from command import evaluate
from mock_machine import build_driver

FORMULA = "sum(arange(5) ^ 2)"
MEBIBYTE = 2**20


@pytest.fixture(autouse=True)
def with_a_driver(context, monkeypatch):
    """The host keeps nothing on disk."""
    monkeypatch.setenv("CLAVE_DEVICE", context.device_name)


def built_and_loaded(cache, formula=FORMULA):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAVE_CACHE_DIR", str(cache))
        context = Context()
        assert context.evaluate(formula) == 30
    return context.statistics.programs_built, context.statistics.programs_from_disk


@pytest.fixture
def entry(tmp_path):
    cache = tmp_path / "new" / "cache"
    assert built_and_loaded(cache) == (1, 0)
    assert built_and_loaded(cache) == (0, 1)
    (only,) = cache.iterdir()
    return only


def test_damage_is_survived(entry):
    whole = entry.read_bytes()
    for damaged in [
        b"",
        whole[:-1],
        whole[:-1] + bytes([whole[-1] ^ 1]),
        whole[:30] + b"?" + whole[31:],
    ]:
        entry.write_bytes(damaged)
        assert built_and_loaded(entry.parent) == (1, 0)
    entry.unlink()
    os.mkfifo(entry)
    assert built_and_loaded(entry.parent) == (1, 0)
    assert built_and_loaded(entry.parent) == (0, 1)


def test_it_is_private(entry):
    assert not (entry.parent.stat().st_mode | entry.stat().st_mode) & (stat.S_IRWXG | stat.S_IRWXO)
    entry.chmod(0o622)
    assert built_and_loaded(entry.parent) == (1, 0)
    if os.geteuid() == 0:
        os.chown(entry, 12345, -1)
        assert built_and_loaded(entry.parent) == (1, 0)
    assert built_and_loaded(entry.parent) == (0, 1)


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    assert built_and_loaded(tmp_path / "file/x") == (1, 0)


@pytest.mark.parametrize(("setting", "scale"), [("", 100), ("26", 10)])
def test_it_is_bounded(entry, setting, scale):
    """Also where a killed process has left a draft, or a clock has gone back."""

    def plant(name, mebibytes, age):
        path = entry.parent / name
        with path.open("wb") as file:
            file.truncate(mebibytes * MEBIBYTE)
        os.utime(path, (time.time() - age,) * 2)
        return path

    doomed = [
        plant("1.clave-program", 2 * scale, 9000),
        plant("2.clave-program.aB3xYz", 2 * scale, 8000),
        plant("3.clave-program", 3 * scale, -(10**8)),
    ]
    kept = [entry, plant("4.clave-program", 2 * scale, 10), plant("notes.txt", 2 * scale, 9000)]
    environment = os.environ | {"CLAVE_CACHE_DIR": str(entry.parent), "CLAVE_CACHE_MIB": setting}
    assert evaluate("arange(1) + 30", env=environment) == "30\n"
    assert [path for path in doomed + kept if path.exists()] == kept


def test_twenty_processes_at_once(tmp_path):
    environment = os.environ | {"CLAVE_CACHE_DIR": str(tmp_path)}
    formulas = [FORMULA, "arange(1) + 30"] * 10
    with ThreadPoolExecutor(len(formulas)) as pool:
        assert set(pool.map(lambda text: evaluate(text, env=environment), formulas)) == {"30\n"}
    assert len(list(tmp_path.iterdir())) == 2
    assert [built_and_loaded(tmp_path, text) for text in formulas[:2]] == [(0, 1)] * 2


def test_a_binary_that_the_driver_left_hollow_is_not_kept(context, tmp_path):
    if not context.uses_own_maths:
        pytest.skip("it is PoCL that reads its binaries back from a shared cache")
    environment = os.environ | {
        "CLAVE_CACHE_DIR": str(tmp_path / "programs"),
        "POCL_CACHE_DIR": str(tmp_path / "kernels"),
    }
    rival = {"CLAVE_DRIVER": str(build_driver("rival.c", tmp_path / "librival.so"))}
    assert evaluate(FORMULA, env=environment | rival) == "30\n"
    assert evaluate(FORMULA, env=environment) == "30\n"
