"""No control character from a file, or from its name, reaches the terminal in a message."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from command import CLAVE

# ESC, BEL, backspace, carriage return, DEL and, in UTF-8, the C1 control CSI.
CODES = "\x1b[2J\x07\x08\r\x7f\x9b"
SPELT = r"\x1b[2J\x07\x08\x0d\x7f\xc2\x9b"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shown(*words):
    """All that the command prints, which must be UTF-8 and free of controls."""
    result = subprocess.run([CLAVE, *words], capture_output=True, timeout=300, check=False)
    text = (result.stdout + result.stderr).decode()
    assert not re.search("[\0-\x08\x0b-\x1f\x7f-\x9f]", text)
    return text


def test_names_of_files():
    name = f"é数🎹{CODES}.csv"
    assert f"cannot read 'é数🎹{SPELT}.csv'" in shown("eval", "a", f"a={name}")
    assert f"cannot write 'no/é数🎹{SPELT}.csv'" in shown("eval", "1", "-o", f"no/{name}")
    assert SPELT in shown("compress", name)
    assert SPELT in shown("run", name)


def test_bytes_that_are_not_utf8():
    """An 8-bit CSI, an ESC spelt in two bytes, a surrogate, and a character that is cut short."""
    name = os.fsdecode(b"\x9b \xc0\x9b \xed\xa0\x80 \xe6\x95.csv")
    assert r"'\x9b \xc0\x9b \xed\xa0\x80 \xe6\x95.csv'" in shown("eval", "a", f"a={name}")


def test_cells_and_headers():
    Path("t.csv").write_text("x,c,mass\x9b\n1,re\x1b[2Jd,2\n2,blue,3\n")
    picture = 'circle(canvas(9, 9, "white"), x, 1, 1, c)'
    assert r"unknown colour 're\x1b[2Jd'" in shown("eval", picture, "t.csv")
    assert "[2Jd' in column 'c'" in shown("eval", "c + 1", "t.csv")
    assert "are 'x', 'c', 'mass' (" in shown("eval", "unknown", "t.csv")
    assert r"unknown name 'mass\xc2\x9b'" in shown("eval", "`mass\x9b` + 1", "t.csv")
    assert r"mass\xc2\x9b" in shown("explain", "`mass\x9b` + 1", "mass\x9b=t.csv:mass")


def test_a_formulas_line_keeps_its_marks_in_place():
    Path("f.clave").write_text("x = '\x1b\x9b\x7f'; nowhere")
    line, marks = shown("eval", "-f", "f.clave").splitlines()[-2:]
    assert line.index("nowhere") == marks.index("^^^^^^^")


def test_a_compilers_log():
    Path("k.cl").write_text("#error stop \x1b[2J\nkernel void k(global int *a) {}")
    assert "stop" in shown("run", "k.cl", "--global", "1", "-o", "a")
