"""Runs the built `clave` command."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAMS = REPOSITORY / "tests/support/programs"
IMPORTS = [str(REPOSITORY / "tests" / name) for name in ("bindings", "support", "support/programs")]
CLAVE = Path(os.environ.get("CLAVE_BUILD", REPOSITORY / "build")).resolve() / "clave"
HAS_MPI = bool(shutil.which("mpirun")) and (CLAVE.parent / "libclave_mpi.so").exists()


def run(*arguments, stdin="", **options):
    options.setdefault("stdout", subprocess.PIPE)
    result = subprocess.run(
        [CLAVE, *map(str, arguments)],
        input=stdin,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        timeout=300,
        check=False,
        **options,
    )
    # A sanitizer exits with status 1, as a refusal does.
    assert "Sanitizer" not in result.stderr, result.stderr
    assert "runtime error" not in result.stderr, result.stderr
    return result


def succeed(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result


def evaluate(*arguments, **options):
    """What `clave eval` prints."""
    return succeed("eval", *arguments, **options).stdout


def refusal(*arguments, status=1, **options):
    """The message of a `clave eval` that must fail, having printed nothing."""
    result = run("eval", *arguments, **options)
    assert result.returncode == status, result.stderr
    assert not result.stdout
    assert result.stderr.startswith("clave: ")
    return result.stderr


def shell(script, folder):
    """Runs a script in which `clave` is the built command. Standard error joins the output."""
    environment = os.environ | {"PATH": f"{CLAVE.parent}:{os.environ['PATH']}"}
    environment.pop("LD_PRELOAD", None)  # or the shell would be checked for leaks
    return subprocess.run(
        ["sh", "-c", script],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
        check=False,
    )


def run_script(name, *arguments, env):
    """Runs a Python program of the tests', which must succeed. Python leaks on its own."""
    settings = {
        "PYTHONPATH": os.pathsep.join(IMPORTS),
        "ASAN_OPTIONS": f"{os.environ['ASAN_OPTIONS']}:detect_leaks=0",
    }
    result = subprocess.run(
        [sys.executable, "-X", "faulthandler", PROGRAMS / name, *arguments],
        env=env | settings,
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
    assert result.returncode == 0, result.stdout[-200:] + result.stderr
