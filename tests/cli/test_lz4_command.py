"""clave compress, clave decompress, and .lz4 files in clave eval."""

import contextlib
import io
import os
import pty
import shutil
import signal
import subprocess

import numpy as np
import pytest

from command import CLAVE, evaluate, refusal, run, succeed
from lz4_reference import lz4, sample
from x_server import heed_interrupts

pytestmark = pytest.mark.skipif(not shutil.which("lz4"), reason="Debian's lz4 is not installed")


def test_files_are_kept_and_replaced_only_by_force(tmp_path):
    plain, packed, data = tmp_path / "plain", tmp_path / "packed", sample(0, 200_000) * 60
    plain.write_bytes(data)
    succeed("compress", plain, "-o", packed)
    assert lz4(packed.read_bytes(), "-d") == data == plain.read_bytes()
    plain.write_bytes(b"old")
    assert "--force" in run("decompress", packed, "-o", plain).stderr
    assert "the input itself" in run("compress", plain, "-o", plain, "--force").stderr
    assert plain.read_bytes() == b"old"
    succeed("decompress", packed, "-o", plain, "--force", "--memory-limit", "1M")
    assert plain.read_bytes() == data
    assert "No space left" in run("decompress", packed, "-o", "/dev/full").stderr
    packed.write_bytes(packed.read_bytes()[:-99])
    result = run("decompress", packed, "-o", tmp_path / "new")
    assert result.returncode == 1 and "block 184" in result.stderr and "cut short" in result.stderr
    assert sorted(os.listdir(tmp_path)) == ["packed", "plain"]


@pytest.mark.parametrize(("given", "made"), [(0o600, 0o600), (0o440, 0o440), (0o777, 0o644)])
def test_an_output_is_no_more_public_than_its_input(tmp_path, given, made):
    plain, packed, back, old = (tmp_path / name for name in ["plain", "packed", "back", "old"])
    for path, mode in [(plain, given), (old, 0o644)]:
        path.write_bytes(b"secret")
        path.chmod(mode)
    succeed("compress", plain, "-o", packed, umask=0o022)
    succeed("decompress", packed, "-o", back, umask=0o022)
    succeed("decompress", packed, "-o", old, "--force", umask=0o022)
    assert [path.stat().st_mode & 0o777 for path in (packed, back, old)] == [made] * 3


def test_a_pipe_does_not_pass_on_its_permissions(tmp_path):
    succeed("compress", "-o", tmp_path / "out", stdin="text", umask=0o022)
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o644


def test_only_linked_and_legacy_frames_need_liblz4(tmp_path):
    (tmp_path / "liblz4.so.1").touch()  # found first, and cannot be loaded
    folders = filter(None, [str(tmp_path), os.environ.get("LD_LIBRARY_PATH")])
    environment = os.environ | {"LD_LIBRARY_PATH": os.pathsep.join(folders)}
    packed, text = tmp_path / "packed", "text" * 50_000
    for option, kind in {"-BD": "a frame of linked blocks", "-l": "the legacy format"}.items():
        packed.write_bytes(lz4(text.encode(), "-B4", option))
        result = run("decompress", packed, env=environment)
        assert result.returncode == 1 and f"{kind} needs liblz4: install liblz4-1" in result.stderr
    packed.write_bytes(lz4(text.encode()))
    assert succeed("decompress", packed, env=environment).stdout == text


def test_a_pipe_gets_the_blocks_before_a_cut(tmp_path):
    text = "text" * 50_000
    (tmp_path / "cut").write_bytes(lz4(text.encode(), "-B4")[:-20])
    result = run("decompress", tmp_path / "cut")
    assert (result.returncode, result.stdout) == (1, text[: 3 * 2**16])


def test_a_closed_pipe_ends_endless_input():
    with subprocess.Popen([CLAVE, "compress", "/dev/zero"], stdout=subprocess.PIPE) as process:
        assert process.stdout.read(4) == b"\x04\x22\x4d\x18"
        process.stdout.close()
        assert process.wait(60) == 0


def test_a_terminal_gets_progress_but_no_frames_and_may_interrupt(tmp_path):
    screen, terminal = pty.openpty()
    assert run("compress", stdout=terminal).returncode == 2
    command = [CLAVE, "compress", "/dev/zero", "-o", tmp_path / "out"]
    with subprocess.Popen(command, stderr=terminal, preexec_fn=heed_interrupts) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while b"MiB/s" not in shown:
                shown += os.read(screen, 100)
        process.send_signal(signal.SIGINT)
    os.close(screen)
    assert b"compressing: " in shown and process.returncode == -signal.SIGINT
    assert not os.listdir(tmp_path)


@pytest.mark.not_sanitized
def test_past_4_gib_in_bounded_memory():
    source = f"(head -c {2**32} /dev/zero; seq 99999)"
    ours, theirs = f"'{CLAVE}' compress --memory-limit 64M", f"'{CLAVE}' decompress"
    pipes = f"{source} | {ours} | lz4 -d | lz4 | {theirs} | cmp - <{source}"
    process = subprocess.Popen(["bash", "-o", "pipefail", "-c", pipes])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert status == 0 and usage.ru_maxrss < 2 * 2**20


def test_eval_reads_and_writes_arrays(tmp_path):
    values = np.arange(60_000, dtype=np.int32).reshape(200, 300) // 9
    for name, array in {"a": values, "b": values.astype(">i4"), "c": values.copy("F")}.items():
        np.save(file := io.BytesIO(), array)
        (tmp_path / f"{name}.npy.lz4").write_bytes(lz4(file.getvalue()))
    inputs = [f"{name}={name}.npy.lz4" for name in "abc"]
    evaluate("a + b + c", *inputs, "-o", "sum.npy.lz4", cwd=tmp_path)
    written = (tmp_path / "sum.npy.lz4").read_bytes()
    assert np.array_equal(np.load(io.BytesIO(lz4(written, "-d"))), 3 * values)
    (tmp_path / "a.npy.lz4").write_bytes(written[:-20])
    assert "cannot read 'a.npy.lz4': frame 1, block 4" in refusal("a", inputs[0], cwd=tmp_path)
    assert "unsupported" in refusal("1", "-o", "a.png.lz4", cwd=tmp_path)


def test_eval_reads_and_writes_tables(tmp_path):
    (tmp_path / "t.csv.lz4").write_bytes(lz4(b"x,y\n1,2\n3,4\n"))
    arguments = ["t.csv.lz4", "a=t.csv.lz4:y", "--append", "-o", "out.TSV.LZ4"]
    evaluate("z = x + a", *arguments, cwd=tmp_path)
    assert lz4((tmp_path / "out.TSV.LZ4").read_bytes(), "-d") == b"x\ty\tz\n1\t2\t3\n3\t4\t7\n"
