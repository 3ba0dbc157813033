"""Each OpenCL call, and each request for host memory, fails in turn."""

import itertools
import os
import shutil

import numpy as np
import pytest

from command import run, run_script
from mock_machine import build_driver
from under_faults import CAUSE, WORKS

TABLE = "day;size\n2012-01-30;1,5\n2012-02-01;NA\n2012-02-02;4\n".encode("utf-16")
COMMANDS = {
    "table": ["eval", "2 * size", "in.csv", "--where", "day > '2012-02'", "--append", "-o"],
    "array": ["eval", "a + b", "a=in.npy", "b=arange(3)", "-o"],
    "archive": ["eval", "a = i64(a) + month(t)", "in.npz", "-o"],
    "compress": ["compress", "--force", "in.npy", "-o"],
}


@pytest.fixture(scope="module", params=["calls", "allocations"])
def layer(request, tmp_path_factory):
    library = tmp_path_factory.mktemp("layer") / f"lib{request.param}.so"
    return build_driver(f"{request.param}.c", library)


def environment_with(layer, **settings):
    if "calls" in layer.name:
        settings["CLAVE_DRIVER"] = str(layer)
    return os.environ | {"CLAVE_DEVICE": "cpu"} | settings


@pytest.mark.parametrize(
    "tuning", ["", "gpu optimize=0 staging_bytes=4096 workers=2"], ids=["own", "gpu_shaped"]
)
@pytest.mark.parametrize("work", [work.__name__ for work in WORKS])
def test_the_library_is_right_or_says_why_not(layer, work, tuning):
    run_script("under_faults.py", layer, work, env=environment_with(layer, CLAVE_TUNING=tuning))


@pytest.mark.not_sanitized
@pytest.mark.parametrize("work", ["chunks_in_place", "write_before_a_reader"])
def test_nothing_is_computed_from_what_a_failed_write_has_changed(work, tmp_path):
    layer = build_driver("calls.c", tmp_path / "libcalls.so")
    environment = environment_with(
        layer, CLAVE_TUNING="share_memory=0 small_bytes=0 interpret_us=0"
    )
    run_script("under_faults.py", layer, work, env=environment)


@pytest.mark.parametrize("name", COMMANDS)
def test_the_command_is_right_or_says_why_not(layer, name, tmp_path):
    (tmp_path / "in.csv").write_bytes(TABLE)
    np.save(tmp_path / "in.npy", np.arange(3.0))
    np.savez_compressed(tmp_path / "in.npz", a=np.arange(2.0), t=["2012-01-30", "2012-02-01"])
    output = tmp_path / {"array": "out.npy", "compress": "out.lz4"}.get(name, "out.csv")
    report = tmp_path / "report"
    environment = environment_with(layer, FAULT_REPORT=str(report))
    if "allocations" in layer.name:
        environment["LD_PRELOAD"] = f"{os.environ.get('LD_PRELOAD', '')} {layer}"
    assert run(*COMMANDS[name], output, cwd=tmp_path, env=environment).returncode == 0
    expected, files = output.read_bytes(), {*tmp_path.iterdir(), report}
    for after in itertools.count():
        output.write_bytes(b"old")
        result = run(
            *COMMANDS[name], output, cwd=tmp_path, env=environment | {"FAULT_AT": str(after)}
        )
        if not report.exists():
            break
        story = f"{report.read_text()}, after {after}: {result.stderr}"
        outcome = result.returncode, output.read_bytes()
        assert outcome in [(0, expected), (1, b"old")], story
        assert result.returncode == 0 or CAUSE.search(result.stderr), story
        assert set(tmp_path.iterdir()) == files
        report.unlink()
    assert after > 20


@pytest.mark.not_sanitized
def test_a_refused_build_is_tried_again_without_unstated_features(tmp_path):
    layer, report = build_driver("calls.c", tmp_path / "libcalls.so"), tmp_path / "report"
    environment = environment_with(
        layer, FAULT_REPORT=str(report), CLAVE_CACHE_DIR=str(tmp_path / "cache")
    )

    def run_with(tuning, after):
        settings = {"CLAVE_TUNING": tuning, "FAULT_AT": str(after)}
        return run("eval", "sum(arange(5))", env=environment | settings)

    for after in itertools.count():
        result = run_with("", after)
        if "clBuildProgram" in report.read_text():
            break
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)
    assert result.returncode == 1
    result = run_with("declared_bytes=200000", after)
    assert result.stdout.split() == ["10"], result.stderr
