"""Disks that are full or read-only, a locale with a decimal comma, and the processor's cores."""

import json
import os
import shlex
import shutil
import subprocess
import sys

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
        """export CLAVE_CACHE_DIR=disk/cache CLAVE_DEVICE=0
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


THREADS_AND_CORES = """
import json, os, clave
before = os.sched_getaffinity(0)
assert clave.compile("a + 1", context="cpu")([1, 2]).tolist() == [2, 3]
assert os.sched_getaffinity(0) == before
allowed = [os.sched_getaffinity(int(thread)) for thread in os.listdir("/proc/self/task")]
print(json.dumps(sorted(core for cores in allowed if cores != before for core in cores)))
"""


def test_the_drivers_threads_each_keep_to_a_core(context):
    pytest.importorskip("clave")
    cores = sorted(os.sched_getaffinity(0))
    if (
        not context.device_name.startswith(("pthread", "cpu"))
        or not 1 < len(cores) == os.cpu_count()
    ):
        pytest.skip("it takes PoCL, with a thread for each of several cores")

    def held_cores(**settings):
        command = [sys.executable, "-c", THREADS_AND_CORES]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | settings
        environment["ASAN_OPTIONS"] = "detect_leaks=0"  # Python leaks on its own
        return json.loads(subprocess.check_output(command, env=environment))

    assert any(held_cores() == cores for _ in range(5))  # threads that are slow to come stay free
    assert held_cores(CLAVE_TUNING="hold_threads=0") == []
    assert held_cores(POCL_MAX_PTHREAD_COUNT="1", POCL_CPU_MAX_CU_COUNT="1") == []
