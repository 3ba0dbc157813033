"""What the tests of the packages share. They work outside the checkout, as users do."""

import fcntl
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from command import CLAVE, REPOSITORY

EXAMPLES = REPOSITORY / "examples"
# What every examples/scores.* prints.
SCORES = """\
-1.5 -0.5 -0.5 -0.5 0 0 1 2
-15 -5 -5 -5 0 0 10 20
unknown function 'maen'; did you mean 'mean'?
  maen(a)
  ^^^^
"""

from_build = [
    pytest.mark.not_sanitized,
    pytest.mark.skipif(
        CLAVE.parent != REPOSITORY / "build", reason="packages are made from build/"
    ),
]


def lacking(what):
    """CI installs everything, so there nothing may be passed over."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not available")


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            lacking(program)


def output_of(*command, cwd=None, **settings):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name not in ("PYTHONPATH", "LD_LIBRARY_PATH")
    }
    finished = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=inherited | {name: str(value) for name, value in settings.items()},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=1200,
        check=False,
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


@contextmanager
def taking_turns(name):
    """Among the processes that run the tests."""
    with (REPOSITORY / "build" / f".{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def make_package(kind, pattern, folder):
    """Gives copies, in the folder, of the files that match."""
    with taking_turns(kind):
        output_of(REPOSITORY / "scripts" / "package", kind)
        made = sorted((REPOSITORY / "build" / "packages").glob(pattern))
        return [folder / shutil.copy(path, folder) for path in made]


def pip(*arguments, **settings):
    asking = [sys.executable, "-m", "pip", "index", "versions", "--retries=1", "numpy"]
    if subprocess.run(asking, capture_output=True, check=False).returncode:
        lacking("an index of Python packages")
    return output_of(sys.executable, "-m", "pip", *arguments, **settings)


def new_environment(folder, requirement, **settings):
    """Has only what the requirement brings. Gives its folder of programs."""
    output_of(sys.executable, "-m", "venv", "--without-pip", folder)
    pip("--python", folder, "install", "--no-compile", requirement, **settings)
    return folder / "bin"
