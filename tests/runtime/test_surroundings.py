"""Disks that are full or read-only, and a locale with a decimal comma."""

import os
import shlex
import shutil
import subprocess

import numpy as np
import pytest

from command import evaluate, run_script, shell


def on_a_small_disk(folder, script):
    """What a shell prints, for which `disk` is a file system of 2 MiB."""
    (folder / "disk").mkdir()
    script = f"mount -t tmpfs -o size=2m none disk && echo mounted || exit\n{script}"
    command = f"unshare --map-root-user --mount sh -c {shlex.quote(script)}"
    output = shell(command, folder).stdout.splitlines()
    if output[:1] != ["mounted"]:
        pytest.skip(f"no file system can be mounted here: {output}")
    return output[1:]


@pytest.mark.parametrize("name", ["old.csv", "old.npy", "old.npy.lz4"])
def test_a_full_disk_leaves_the_old_file(tmp_path, name):
    np.save(tmp_path / "a.npy", np.random.default_rng(1).random(10**6))
    message, *rest = on_a_small_disk(
        tmp_path,
        f"echo old > disk/{name}; clave eval a a=a.npy -o disk/{name}; echo $?; "
        f"ls -A disk; cat disk/{name}",
    )
    assert name in message and "No space left" in message
    assert rest == ["1", name, "old"]


def test_a_cache_on_a_full_or_read_only_disk(tmp_path):
    output = on_a_small_disk(
        tmp_path,
        """export CLAVE_CACHE_DIR=disk/cache
        clave eval 'arange(1) + 30'
        cat /dev/zero > disk/filling 2> /dev/null
        clave eval 'sum(arange(5) ^ 2)'
        rm disk/filling; mount -o remount,bind,ro disk
        clave eval 'arange(1) + 30'; clave eval 'sum(arange(5) ^ 2)'
        ls -A disk/cache | wc -l""",
    )
    assert output == ["30"] * 4 + ["1"]


def test_a_locale_with_a_decimal_comma(tmp_path):
    if not shutil.which("localedef") or not os.path.exists("/usr/share/i18n/locales/de_DE"):
        pytest.skip("Debian's locales is not installed")
    making = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"]
    subprocess.run(making, env={"PATH": os.environ["PATH"]}, check=True)
    german = os.environ | {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE"}
    assert evaluate("x * 1.5", "-", stdin="x\n0.5\n", env=german) == "0.75\n"
    run_script("in_a_locale.py", env=german)
