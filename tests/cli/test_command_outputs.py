"""What the command prints and saves, and what it leaves behind when that fails."""

import os
import resource
import shutil
import signal
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

from command import CLAVE, evaluate, refusal, run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, holding a.npy, b.npy, big.npy and old.csv."""
    monkeypatch.chdir(tmp_path)
    np.save("a.npy", [1.5, -2.0])
    np.save("b.npy", [True, False])
    np.save("big.npy", np.arange(300_000) / 7)
    Path("old.csv").write_text("old")
    return tmp_path


def assert_untouched():
    assert sorted(os.listdir()) == ["a.npy", "b.npy", "big.npy", "old.csv"]
    assert Path("old.csv").read_text() == "old"


@pytest.mark.parametrize(
    ("shape", "printed"),
    [
        ((), "0.0\n"),
        ((0,), ""),
        ((2,), "0.0\n1.0\n"),
        ((2, 2), "0.0,1.0\n2.0,3.0\n"),
        ((2, 1, 2), "0.0,1.0\n2.0,3.0\n"),
        ((2, 0), ""),
    ],
)
def test_one_result(shape, printed):
    np.save("a.npy", np.arange(np.prod(shape), dtype=float).reshape(shape))
    assert evaluate("a", "a=a.npy") == printed


def test_a_large_matrix_keeps_its_rows():
    matrix = np.load("big.npy").reshape(-1, 300)
    np.save("a.npy", matrix)
    assert evaluate("a", "a=a.npy").split() == [",".join(map(repr, row)) for row in matrix.tolist()]


def test_several_results_have_a_header_and_scalars_repeat():
    np.save("k.npy", 7)
    assert evaluate("a, b", "a=a.npy", "b=k.npy") == "a,b\n1.5,7\n-2.0,7\n"
    assert evaluate("a, b", "a=k.npy", "b=k.npy") == "a,b\n7,7\n"


def test_headings_stay_text():
    assert evaluate("-a, 2, min(a, 0)", "a=a.npy").split("\n")[0] == '(-a),(2),"min(a, 0)"'


def test_results_that_make_no_table_are_refused():
    np.save("m.npy", np.ones((2, 2)))
    assert "equal lengths" in refusal("a, b", "a=a.npy", "b=big.npy")
    assert "2 dimensions" in refusal("a, b", "a=a.npy", "b=m.npy")
    assert "-o NAME=FILE" in refusal("a, b", "a=a.npy", "b=b.npy", "-o", "out.npy")


@pytest.mark.parametrize(("name", "delimiter"), [("o.csv", ","), ("o.TSV", "\t"), ("o.txt", " ")])
def test_the_extension_picks_the_format_and_it_reads_back(name, delimiter):
    printed = "a,b\n1.5,true\n-2.0,false\n"
    assert evaluate("a, b", "a=a.npy", "b=b.npy", "-o", name) == ""
    assert Path(name).read_text() == printed.replace(",", delimiter)
    assert evaluate("a, b", name) == printed


def test_named_values():
    printed = evaluate("c = -a; c * 2", "a=a.npy", "-o", "c=c.npy", "-o", "a=a.txt", "-o", "-")
    assert printed == "-3.0\n4.0\n"
    assert np.load("c.npy").tolist() == [-1.5, 2.0]
    assert Path("a.txt").read_text() == "1.5\n-2.0\n"


def test_a_replaced_file_keeps_its_permissions_and_links():
    os.chmod("old.csv", 0o600)
    os.symlink("old.csv", "link.csv")
    evaluate("a", "a=a.npy", "-o", "link.csv")
    assert Path("link.csv").is_symlink()
    assert Path("old.csv").read_text() == "1.5\n-2.0\n"
    assert os.stat("old.csv").st_mode & 0o777 == 0o600


as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can make another's file")


def ownership(path):
    facts = os.stat(path)
    return facts.st_uid, facts.st_gid, facts.st_mode & 0o7777


@as_root
@pytest.mark.parametrize("command", [["eval", "a", "a=a.npy"], ["compress", "a.npy", "--force"]])
def test_a_replaced_file_keeps_its_owner_and_group(command):
    os.chown("old.csv", 1234, 5678)
    os.chmod("old.csv", 0o640)
    assert run(*command, "-o", "old.csv").returncode == 0
    assert Path("old.csv").read_bytes() != b"old"
    assert ownership("old.csv") == (1234, 5678, 0o640)


@as_root
@pytest.mark.skipif(not shutil.which("setpriv"), reason="needs util-linux's setpriv")
@pytest.mark.parametrize("old", ["old", "longer than what takes its place"])
def test_a_user_who_cannot_give_files_away_keeps_the_owner_too(old):
    Path("old.csv").write_text(old)
    os.chown("old.csv", 1234, 5678)
    before = ownership("old.csv")
    command = ["setpriv", "--bounding-set=-chown", CLAVE, "eval", "a", "a=a.npy", "-o", "old.csv"]
    assert subprocess.run([*command, "-o", "no.png"], check=False).returncode == 1
    assert Path("old.csv").read_text() == old
    subprocess.run(command, check=True)
    assert Path("old.csv").read_text() == "1.5\n-2.0\n"
    assert ownership("old.csv") == before
    assert len(os.listdir()) == 4


def attributes(path):
    return {name: os.getxattr(path, name) for name in os.listxattr(path)}


def test_a_replaced_file_keeps_its_extended_attributes_and_gains_none():
    entries = [(1, 6, -1), (2, 4, 1234), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    access = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr("old.csv", "user.origin", b"survey\0 7")
        os.setxattr("old.csv", "system.posix_acl_access", access)
        os.setxattr(".", "system.posix_acl_default", access)
    except OSError:
        pytest.skip("the file system has no extended attributes")
    before = [(attributes(name), ownership(name)) for name in ("old.csv", "b.npy")]
    evaluate("a", "a=a.npy", "-o", "old.csv", "-o", "b.npy")
    assert np.load("b.npy").tolist() == [1.5, -2.0]
    assert [(attributes(name), ownership(name)) for name in ("old.csv", "b.npy")] == before


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("new.csv", "./new.csv"),
        ("new.csv", "real/../new.csv"),
        ("new.csv", "dangling.csv"),
        ("real/new.csv", "linked/new.csv"),
        ("old.csv", "symbolic.csv"),
        ("hard.csv", "old.csv"),
        ("-", "old.csv"),
        ("symbolic.csv", "/dev/stdout"),
        ("/dev/fd/1", "-"),
    ],
)
def test_two_names_for_one_output_are_refused(first, second):
    os.mkdir("real")
    os.link("old.csv", "hard.csv")
    for link, target in {
        "linked": "real",
        "symbolic.csv": "old.csv",
        "dangling.csv": "new.csv",
    }.items():
        os.symlink(target, link)
    before = sorted(Path().rglob("*"))
    with open("old.csv", "a") as old:
        words = ["x = 1; y = 2", "-o", f"x={first}", "-o", f"y={second}"]
        assert "are the same file" in refusal(*words, status=2, stdout=old)
    assert sorted(Path().rglob("*")) == before
    assert Path("old.csv").read_text() == "old"


def test_the_other_commands_refuse_them_too():
    Path("k.cl").write_text("kernel void k(global int *x, global int *y) {}")
    result = run("run", "k.cl", "--global", "4", "-o", "x=old.csv", "-o", "y=./old.csv")
    assert (result.returncode, "are the same file" in result.stderr) == (2, True)
    with open("plot.svg", "w") as plot:
        result = run("bench", "-o", "plot.svg", stdout=plot)
    assert (result.returncode, "is standard output too" in result.stderr) == (2, True)


def test_outputs_that_only_look_alike_are_all_written():
    os.mkdir("other")
    words = ["-o", "a=new.csv", "-o", "a=other/new.csv", "-o", "a=-", "-o", "a=/dev/stdout"]
    with open("old.csv", "w") as old:
        evaluate("a", "a=a.npy", *words, stdout=old)
    assert Path("new.csv").read_text() == Path("other/new.csv").read_text() == "1.5\n-2.0\n"
    assert Path("old.csv").read_text() == "1.5\n-2.0\n" * 2


@pytest.mark.parametrize(
    ("formula", "output", "words"),
    [
        ("a", "out.gif", "unsupported file format"),
        ("a", "out.png", "height x width"),
        ("a", "out", "unsupported file format"),
        ("a", "nowhere/out.csv", "folder does not exist"),
        ("a", "c=out.csv", "'c'"),
        ("a +", "out.csv", "a +"),
        ("a, b", "out.csv", "equal lengths"),
    ],
)
def test_a_failure_leaves_every_output_as_it_was(formula, output, words):
    assert words in refusal(formula, "a=a.npy", "b=big.npy", "-o", "a=old.csv", "-o", output)
    assert_untouched()


def test_running_out_of_room_leaves_the_old_file():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2 << 20, 2 << 20))

    evaluate("a", "a=big.npy")  # so that the compiler does not meet the limit
    assert "old.csv" in refusal("a", "a=big.npy", "-o", "old.csv", preexec_fn=limit_file_size)
    assert_untouched()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["eval", "a", "a=a.npy"], ["--help"]], ids=str)
def test_a_full_standard_output_is_an_error(arguments):
    with open("/dev/full", "w") as full:
        result = run(*arguments, stdout=full)
    assert result.returncode == 1
    assert "standard output" in result.stderr


def start_writing():
    """Returns with old.csv's new content written, and the command blocked on a full pipe."""
    process = subprocess.Popen(
        [CLAVE, "eval", "a", "a=big.npy", "-o", "old.csv", "-o", "-"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    assert process.stdout.readline() == b"0.0\n"
    return process


def test_a_reader_may_leave_early():
    with start_writing() as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0
    assert len(Path("old.csv").read_text().split()) == 300_000


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_no_partial_file(number):
    # A test run in the background ignores Ctrl-C, and its children would too.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with start_writing() as process:
        signal.signal(signal.SIGINT, previous)
        process.send_signal(number)
        assert process.wait(timeout=60) == -number
    assert_untouched()
