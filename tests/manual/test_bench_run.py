"""The benchmark that `bench/run` starts. No test asserts a time."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from command import REPOSITORY

pytestmark = pytest.mark.not_sanitized


def bench(*arguments):
    """Without the script, which would build while other tests run."""
    return subprocess.run(
        [sys.executable, REPOSITORY / "bench" / "main.py", *arguments],
        env=os.environ | {"PYTHONPATH": str(REPOSITORY / "tests" / "bindings")},
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )


def test_the_manuals_comparison_of_tunings():
    page = (REPOSITORY / "docs/reference/device-settings.md").read_text()
    arguments = shlex.split(re.search("^bench/run (.*)", page, re.MULTILINE)[1])
    result = bench(*arguments)
    assert result.returncode == 0, result.stderr
    rows = [line.strip("| ").split(" | ") for line in result.stdout.splitlines()[4:]]
    assert [row[0] for row in rows] == [
        f"sum {shape}, axis {axis}" for shape in ["Nx3", "3xN", "square"] for axis in [0, 1]
    ]
    tunings = arguments[arguments.index("--tuning") + 1 :]
    for row in rows:
        timed = [entry.rsplit(" ", 1)[0] for entry in row[-1].split(", ")]
        assert timed == [f"Clave {tuning}" for tuning in tunings]


@pytest.mark.parametrize(
    ("only", "words"),
    [("(", "--only is not a regular expression: missing )"), ("abacus", "matches 'abacus'")],
)
def test_a_choice_of_no_rows_is_refused(only, words):
    result = bench("--no-peers", "--only", only)
    assert result.returncode != 0
    assert words in result.stderr and "Traceback" not in result.stderr
