"""Inputs that shrink, or are written again, while the command has them open."""

import contextlib
import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from command import CLAVE

COUNT = 300_000
EVAL = ["eval", "a + b", "a=a.npy", "b=gate.csv"]
COMMANDS = {
    "eval": EVAL,
    "in chunks": [*EVAL, "--memory-limit", "600K"],
    "a table": ["eval", "sum(a + b)", "a=a.csv", "b=gate.csv"],
    "run": ["run", "k.cl", "a=a.npy", "b=gate.csv"],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("a.npy", np.ones(COUNT))
    Path("a.csv").write_text("a\n" + "11\n" * COUNT)
    Path("k.cl").write_text("kernel void k(global float *a, global float *b) {}")
    Path("old.npy").write_text("old")
    os.mkfifo("gate.csv")


def start(*words):
    return subprocess.Popen([CLAVE, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def run_with_change(words, change):
    """The change comes when the first input is mapped, and the command waits for the second."""
    with start(*words) as process:
        with open("gate.csv", "w") as gate:
            change()
            gate.write("b\n1\n")
        output, errors = process.communicate(timeout=300)
    return process.returncode, output, errors.decode()


def complaint(name):
    return f"clave: '{name}' shrank or was rewritten while it was being read\n"


@pytest.mark.parametrize("lost", [3, COUNT * 2], ids=["within a page", "many pages"])
@pytest.mark.parametrize("command", COMMANDS)
def test_a_shrinking_input_is_named(command, lost):
    words = COMMANDS[command]
    name, before = words[2].removeprefix("a="), sorted(os.listdir())
    status, output, errors = run_with_change(
        [*words, "-o", "a=old.npy", "-o", "a=-"],
        lambda: os.truncate(name, os.path.getsize(name) - lost),
    )
    assert (status, output) == (1, b"")
    assert errors.endswith(complaint(name))
    assert Path("old.npy").read_text() == "old"
    assert sorted(os.listdir()) == before


@pytest.mark.parametrize("count", [COUNT, 2 * COUNT])
def test_an_input_that_is_saved_again_is_named(count):
    result = run_with_change(EVAL, lambda: np.save("a.npy", np.arange(count, dtype=float)))
    assert result == (1, b"", complaint("a.npy"))


def test_adding_rows_and_giving_the_name_to_another_file_do_no_harm():
    def change():
        with open("a.csv", "a") as table:
            table.write("5\n")
        os.replace("old.npy", "a.csv")

    assert run_with_change(COMMANDS["a table"], change) == (0, b"%d\n" % (12 * COUNT), "")


def has_begun_reading(process, name):
    with contextlib.suppress(OSError):
        for link in Path(f"/proc/{process.pid}/fd").iterdir():
            facts = Path(f"/proc/{process.pid}/fdinfo/{link.name}").read_text().split()
            if link.readlink().name == name and int(facts[1]) > 0:
                return True
    return False


@pytest.mark.skipif(not os.path.exists("/proc/self/fdinfo"), reason="needs Linux's /proc")
def test_compressing_a_file_that_shrinks():
    os.truncate("a.npy", 1 << 36)
    with start("compress", "a.npy", "-o", "old.npy", "--force") as process:
        while process.poll() is None and not has_begun_reading(process, "a.npy"):
            time.sleep(0.01)
        os.truncate("a.npy", 100)
        assert process.communicate(timeout=300) == (b"", complaint("a.npy").encode())
    assert process.returncode == 1
    assert Path("old.npy").read_text() == "old"
