"""Real ranks, started by mpirun, agree with NumPy and fail as one."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from command import CLAVE, HAS_MPI, IMPORTS, PROGRAMS, evaluate
from spread_cases import case, inputs_of

pytestmark = pytest.mark.skipif(not HAS_MPI, reason="Open MPI is not installed")

INPUTS = inputs_of(200_003)
MPIRUN = ["mpirun", "--quiet", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(IMPORTS))
    # Open MPI leaks, from modules that it has unloaded by the time that anyone looks.
    monkeypatch.setenv("ASAN_OPTIONS", os.environ["ASAN_OPTIONS"] + ":detect_leaks=0")
    for name, data in INPUTS.items():
        np.save(f"{name}.npy", data)
    return tmp_path


def mpirun(*arguments, before=()):
    result = subprocess.run(
        [*before, *MPIRUN, *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
    assert "Sanitizer" not in result.stderr and "runtime error" not in result.stderr, result.stderr
    return result


def on_ranks(count, *arguments):
    result = mpirun("-n", count, CLAVE, "eval", "--mpi", *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def message_of(result):
    assert result.returncode != 0 and not result.stdout
    (message,) = [line for line in result.stderr.splitlines() if line.startswith("clave: ")]
    return message


def strays():
    return sorted(set(os.listdir()) - {f"{name}.npy" for name in INPUTS})


def test_the_c_interface_on_one_to_four_ranks(folder):
    result = mpirun("-n", 4, sys.executable, PROGRAMS / "on_ranks.py", folder)
    assert result.returncode == 0, result.stderr


THREAD_LEVELS = """
import ctypes, sys, threading
import on_ranks
from binding import ClaveError

def create():
    world = ctypes.addressof(ctypes.c_int.in_dll(on_ranks.library, "ompi_mpi_comm_world"))
    try:
        on_ranks.library.clave_mpi_release(on_ranks.Ranks(ctypes.c_void_p(world)).mpi)
        print("made")
    except ClaveError as error:
        print(error)

on_ranks.library.MPI_Init_thread(None, None, int(sys.argv[1]), ctypes.byref(ctypes.c_int()))
create()
other = threading.Thread(target=create)
other.start()
other.join()
on_ranks.library.MPI_Finalize()
"""


@pytest.mark.parametrize(
    ("level", "on_main", "on_other"),
    [(0, "MPI_THREAD_FUNNELED", "only the thread"), (1, "made", "SERIALIZED"), (2, "made", "made")],
    ids=["single", "funneled", "serialized"],
)
def test_the_thread_level_is_checked(level, on_main, on_other):
    first, second = mpirun("-n", 1, sys.executable, "-c", THREAD_LEVELS, level).stdout.splitlines()
    assert on_main in first and on_other in second


def test_the_command_refuses_an_mpi_without_threads(tmp_path_factory):
    """Through MPI's profiling interface, it is granted less than it asks for."""
    library = tmp_path_factory.mktemp("single") / "libsingle.so"
    source = b"""#include <mpi.h>
        int MPI_Init_thread(int *count, char ***words, int wanted, int *granted)
        { return PMPI_Init_thread(count, words, MPI_THREAD_SINGLE, granted); }"""
    command = ["mpicc", "-shared", "-fPIC", "-xc", "-", "-o", library]
    subprocess.run(command, input=source, env={"PATH": os.environ["PATH"]}, check=True)
    preload = f"LD_PRELOAD={os.environ.get('LD_PRELOAD', '')} {library}"
    result = mpirun("-n", 2, "env", preload, CLAVE, "eval", "--mpi", "1")
    assert "does not grant MPI_THREAD_FUNNELED" in message_of(result)


def test_example_ranks():
    assert sorted(mpirun("-n", 2, CLAVE.parent / "examples" / "ranks").stdout.splitlines()) == [
        "rank 0 has 0 1 2 4, of a total of 36",
        "rank 1 has 5 7 8 9, of a total of 36",
    ]


@pytest.mark.parametrize(
    ("count", "text"),
    [(1, "sort(a)"), (2, "transpose(m - max(m, axis=0))"), (3, "cumsum(k)"), (4, "a[early][::-1]")],
)
def test_the_command_writes_a_file_together(count, text):
    used, check = case(text, INPUTS)
    on_ranks(count, text, *(f"{name}={name}.npy" for name in used), "-o", "out.npy")
    check(np.load("out.npy"))
    assert strays() == ["out.npy"]


def test_parts_go_to_disk(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("CLAVE_TUNING", "host_bytes=0")
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("spill")))
    on_ranks(3, "argsort(skewed)", "skewed=skewed.npy", "-o", "out.npy", "--memory-limit", "1M")
    case("argsort(skewed)", INPUTS)[1](np.load("out.npy"))


def test_other_outputs_pass_through_one_rank():
    Path("t.csv").write_text("name,x\n" + "".join(f"n{i % 7},{i}\n" for i in range(300)))
    arguments = ["y = cumsum(x); y, name", "t.csv", "--append", "--where", "x % 3 > 0"]
    assert on_ranks(3, *arguments) == evaluate(*arguments)
    saved = ["-o", "z=z.npy", "-o", "u=u.npy", "-o", "e=e.npy", "-o", "p=p.npy.lz4"]
    text = "z = sum(k); u = unorm8(b); e = k[k > 99]; p = -k; z"
    assert on_ranks(3, text, "k=k.npy", "b=b.npy", *saved, "-o", "-") == f"{INPUTS['k'].sum()}\n"
    assert np.load("z.npy") == INPUTS["k"].sum() and np.load("e.npy").shape == (0,)
    np.testing.assert_allclose(np.load("u.npy"), INPUTS["b"], atol=0.51 / 255)
    assert evaluate("all(p == -k)", "p=p.npy.lz4", "k=k.npy") == evaluate("true")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["a +", "a=a.npy"], "clave: expected a value"),
        (["a", "--sharpen"], "clave: unknown option '--sharpen'"),
        (["a", "a=-"], "cannot read standard input"),
        (["[1, 2][9 * (arange(999) > 900)]"], "on rank 2: index 9 is out of range"),
        (["abs(fft(a))", "a=a.npy", "--memory-limit", "256K"], "It needs"),
        (["a", "a=a.npy", "-o", "absent/b.npy"], "its folder does not exist"),
    ],
)
def test_a_failure_is_told_once_and_leaves_nothing(arguments, words):
    result = mpirun("-n", 3, CLAVE, "eval", "--mpi", *arguments, "-o", "out.npy")
    assert words in message_of(result)
    assert not strays()


def test_a_rank_that_cannot_write_leaves_the_old_file():
    command = [CLAVE, "eval", "--mpi", "zeros(2^24, f32)", "-o", "a.npy"]
    limited = ["prlimit", f"--fsize={2**25 + 2**20}", *command]
    result = mpirun("-n", 1, *command, ":", "-n", 1, *limited)
    assert message_of(result) == "clave: on rank 1: cannot write 'a.npy': File too large"
    np.testing.assert_array_equal(np.load("a.npy"), INPUTS["a"])
    assert not strays()


def test_a_rank_that_is_killed_leaves_nothing():
    """Rank 0 has named the draft, and is stuck at a later output that nobody reads."""
    os.mkfifo("pipe.csv")
    command = [CLAVE, "eval", "--mpi", "x = -a; x", "a=a.npy", "-o", "x=out.npy", "-o", "pipe.csv"]
    first = ["sh", "-c", 'echo $$ >pid; exec "$@"', "sh", *command]
    with (
        subprocess.Popen([*MPIRUN, "-n", "1", *first, ":", "-n", "1", *command]) as job,
        Path("pipe.csv").open("rb") as pipe,
    ):
        pipe.read(1)
        assert strays()[0].startswith(".clave-")
        os.kill(int(Path("pid").read_text()), signal.SIGKILL)
        assert job.wait(timeout=60) != 0
    assert strays() == ["pid", "pipe.csv"]


def test_the_command_starts_without_mpi(folder):
    for name in "clave", "libclave.so.0", "libclave_io.so.0", "libclave_gl.so.0":
        shutil.copy(CLAVE.parent / name, folder)
    assert "mpi" not in subprocess.check_output(["ldd", "clave"], text=True).replace(
        str(folder), ""
    )
    environment = os.environ | {"LD_LIBRARY_PATH": str(folder)}
    command = [folder / "clave", "eval", "1 + 1"]
    assert subprocess.check_output(command, env=environment) == b"2\n"
    result = subprocess.run([*command, "--mpi"], env=environment, capture_output=True, check=False)
    assert result.returncode == 1 and b"apt install openmpi-bin" in result.stderr


@pytest.fixture
def hosts():
    """Two network namespaces, joined by a cable."""
    names = [f"clave{os.getpid()}-{side}" for side in "ab"]
    commands = [f"netns add {name}" for name in names]
    commands += [f"-n {names[0]} link add cable type veth peer name cable netns {names[1]}"]
    for number, name in enumerate(names, 1):
        commands += [f"-n {name} address add 10.77.0.{number}/24 dev cable"]
        commands += [f"-n {name} link set {link} up" for link in ("cable", "lo")]
    try:
        for command in commands:
            if not shutil.which("ip") or subprocess.call(["ip", *command.split()]) != 0:
                pytest.skip("network namespaces cannot be made here")
        yield names
    finally:
        for name in names if shutil.which("ip") else []:
            subprocess.call(["ip", "netns", "delete", name])


def test_across_two_network_namespaces(hosts, tmp_path_factory):
    agent = tmp_path_factory.mktemp("agent") / "enter"
    agent.write_text(
        f'#!/bin/sh\nshift\nexec ip netns exec {hosts[1]} unshare --uts sh -c "hostname far; $*"\n'
    )
    agent.chmod(0o755)
    counter = ["ip", "netns", "exec", hosts[0], "cat", "/sys/class/net/cable/statistics/rx_bytes"]
    options = {
        "plm_rsh_agent": agent,
        "pml": "ob1",
        "btl": "tcp,self",
        "btl_tcp_if_include": "cable",
    }
    settings = [word for name, value in options.items() for word in ("--mca", name, value)]
    command = [CLAVE, "eval", "--mpi", "sort(a)", "a=a.npy", "-o", "out.npy"]
    result = mpirun(
        *settings, "--host", "10.77.0.1:2,10.77.0.2:1", "-n", 3, *command, before=counter[:4]
    )
    assert result.returncode == 0, result.stderr
    case("sort(a)", INPUTS)[1](np.load("out.npy"))
    # The far rank sends two thirds of its third, and no more than a little besides.
    assert 0.2 < int(subprocess.check_output(counter)) / INPUTS["a"].nbytes < 0.33


def test_a_picture_keeps_its_profile_and_resolution():
    Image.new("RGB", (8, 9)).save("a.jpg", icc_profile=b"profile", dpi=(300, 150))
    on_ranks(2, "a[::-1]", "a=a.jpg", "-o", "out.jpg")
    with Image.open("out.jpg") as saved:
        assert (saved.info["icc_profile"], saved.info["dpi"]) == (b"profile", (300, 150))
