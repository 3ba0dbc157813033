"""The conformance set: what it covers, what it finds, and what follows for a device that fails."""

import os
import re
import subprocess
import sys

import pytest

from command import REPOSITORY, run, succeed
from conformance_binding import CASES, compiled, inputs
from mock_machine import Machine, build_driver
from tuning import tuned_context

# A CPU's kernels, a plain GPU's, and NVIDIA's.
TUNINGS = [
    "",
    "gpu optimize=0 has_double=0",
    "gpu optimize=0 inline_ptx=1 clang_builtins=1 unrolled_radius=16 tensor_cores=1"
    " declared_bytes=225280 held_bytes=49152 tile_bytes=49152",
]
# The host's and the checker's own, and those of the two cases that go on past their formulas.
IN_NO_FORMULA = re.compile(r"^(jit|user_kernel|lz4)/|prepare_records")


def all_programs():
    plain_cpu, plain_gpu, nvidia = (tuned_context(tuning, device="cpu") for tuning in TUNINGS)
    for name in CASES:
        yield compiled(plain_cpu, name).explain()
        launches = plain_gpu.statistics.launches
        yield compiled(plain_gpu, name).explain()
        # A first stage has to run, and NVIDIA's instructions can crash another's compiler.
        if plain_gpu.statistics.launches == launches:
            yield compiled(nvidia, name).explain()
    running_sum = CASES["scans"].split(",")[0]  # without the selection, which needs a first stage
    yield nvidia.compile(running_sum).set(**inputs()).explain()


@pytest.mark.not_sanitized
def test_every_template_is_in_it():
    programs = "".join(all_programs())
    missing = []
    for path in sorted((REPOSITORY / "src").rglob("*.cl")):
        name = path.relative_to(REPOSITORY / "src").as_posix()
        lines = path.read_text().splitlines()
        heading = next(line for line in lines if "#include" not in line and len(line) > 30)
        if not IN_NO_FORMULA.search(name) and heading not in programs:
            missing.append(name)
    assert not missing, " ".join(missing)


@pytest.mark.parametrize("vector_bytes", [64, 32, 16])
def test_the_host_passes(vector_bytes):
    settings = os.environ | {"CLAVE_VECTOR_BYTES": str(vector_bytes)}
    report = succeed("doctor", "--full", "--device", "host", env=settings).stdout
    assert f"passed {len(CASES)} of {len(CASES)} cases" in report


def test_the_report_names_each_crash(tmp_path):
    machine = Machine(tmp_path)
    machine.register(machine.install("libmock.so", on_launch="abort()"))
    result = machine.run("doctor", "--full")
    assert result.returncode == 1 and "devices that failed: 1 of 2" in result.stderr
    host, device = result.stdout.split("## ")[1:]
    assert f"passed {len(CASES)} of" in host
    assert "Mock GPU" in device and "Mock Silicon" in device and "driver 9.8.7" in device
    assert re.findall(r"FAILED ([^:]+):", device) == list(CASES)
    assert "the process crashed" in device


@pytest.mark.not_sanitized
def test_a_device_that_gives_a_wrong_answer_is_not_used(tmp_path):
    driver = build_driver("careless.c", tmp_path / "libcareless.so")
    sound = os.environ | {
        "CLAVE_DRIVER": str(driver),
        "CLAVE_CACHE_DIR": str(tmp_path / "cache"),
        "CLAVE_DEVICE": "",
        "CARELESS_GPU": "1",
    }
    careless = sound | {"CARELESS_BYTES": str(70_001 * 4)}
    work = ["eval", "sum(arange(5))", "--device", "gpu"]

    refusal = run(*work, env=careless)
    assert refusal.returncode == 1 and not refusal.stdout
    assert "Careless GPU is not used" in refusal.stderr
    assert re.search(r"'arithmetic'.* element 100 is 0, .* 1 of 70001", refusal.stderr)
    # The verdict stands, though the device would now pass.
    assert run(*work, env=sound).stderr == refusal.stderr
    assert "a wrong answer" in run("doctor", env=sound).stdout
    assert succeed(*work, env=sound | {"CLAVE_TUNING": "trust=2"}).stdout == "10\n"

    # With no device named, a large array would have gone to the GPU.
    program = """if True:
        import numpy as np
        from binding import Context
        context = Context()
        ones = context.upload(np.ones(2**20))
        print(context.evaluate("sum(a)", a=ones), context.device_name, context.failure)"""
    printed = subprocess.check_output(
        [sys.executable, "-c", program], env=sound, cwd=REPOSITORY / "tests/bindings", text=True
    )
    assert printed.startswith("1048576.0 the host") and "Careless GPU is not used" in printed


@pytest.mark.not_sanitized
def test_passing_the_whole_set_lifts_a_verdict(tmp_path):
    driver = build_driver("careless.c", tmp_path / "libcareless.so")
    settings = os.environ | {
        "CLAVE_DRIVER": str(driver),
        "CLAVE_CACHE_DIR": str(tmp_path / "cache"),
        # The programs are those of test_back_ends.py, which PoCL keeps.
        "CLAVE_TUNING": "trust=0 share_memory=0 product_columns=32 blas_length=0",
    }
    work = ["eval", "1 + 1", "--device", "0"]
    assert run(*work, env=settings | {"CARELESS_BYTES": str(70_001 * 4)}).returncode == 1
    assert "FAILED" not in succeed("doctor", "--full", "--device", "0", env=settings).stdout
    assert succeed(*work, env=settings).stdout == "2\n"
