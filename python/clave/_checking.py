"""`check=True`. Oclgrind has to be a process's only driver and may crash it, so it gets its own."""

from __future__ import annotations

import ctypes
import os
import pickle
import subprocess
import sys
import warnings
from collections.abc import Callable
from ctypes import c_char_p
from typing import Any

from ._errors import DataError, DeviceError, Error
from ._interface import Verdict, make
from ._library import Owned, library

# Takes a checker, and gives the kernel that it has run there.
Trial = Callable[[int], Owned]


class _GaveUp(DeviceError):
    """Oclgrind met something that it cannot follow."""


@ctypes.CFUNCTYPE(None, c_char_p, c_char_p)  # type: ignore[untyped-decorator]
def _set_variable(name: bytes, value: bytes | None) -> None:
    if value is None:
        os.environ.pop(os.fsdecode(name), None)
    else:
        os.environ[os.fsdecode(name)] = os.fsdecode(value)


def _judge(trial: Trial, seeks_uninitialised: bool) -> None:
    library.checker_choose_driver(_set_variable)
    checker = make(library.checker_create, _set_variable, seeks_uninitialised)
    verdict = Verdict()
    library.checker_judge(checker, trial(checker), ctypes.byref(verdict))
    if verdict.obstacle:
        raise _GaveUp(verdict.obstacle.decode(errors="replace"))
    if verdict.summary:
        report = b"the check found %s:\n%s" % (verdict.summary, verdict.findings.rstrip())
        raise DataError(report.decode(errors="replace"))


def serve() -> None:
    """In the other process. What the kernel prints is dropped, since it will run again."""
    answer: Error | None = None
    with os.fdopen(os.dup(1), "wb") as channel, open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        try:
            _judge(*pickle.load(sys.stdin.buffer))
        except Error as error:
            answer = error
        pickle.dump(answer, channel)
    os._exit(0)  # so that a driver that fails while tidying up cannot undo the answer


def _ask(trial: Trial, seeks_uninitialised: bool) -> Any:
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    finished = subprocess.run(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        input=pickle.dumps((trial, seeks_uninitialised)),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": path},
        check=False,
    )
    if finished.returncode == 0:
        return pickle.loads(finished.stdout)
    message = finished.stderr.decode(errors="replace").strip()[-1000:]
    return _GaveUp(f"Oclgrind crashed with status {finished.returncode}. {message}".strip())


def check(trial: Trial) -> None:
    """Raises whatever it finds."""
    error = _ask(trial, seeks_uninitialised=True)
    if isinstance(error, _GaveUp):
        warnings.warn(
            "Oclgrind cannot follow uninitialised values in this kernel; checking for the rest",
            stacklevel=4,
        )
        error = _ask(trial, seeks_uninitialised=False)
    if error:
        raise DeviceError(*error.args) if isinstance(error, _GaveUp) else error
