"""The host: working with no driver, sharing work with a device, and standing in for its f64."""

import os
import subprocess

import numpy as np
import pytest

from binding import Context
from choosing import GROUPS
from command import CLAVE, evaluate, refusal, run, run_script, succeed
from mock_machine import build_driver
from reference import assert_same
from tuning import gpu_shape, tuned_context

UNNAMED = {"CLAVE_DEVICE": "", "CLAVE_TUNING": ""}


@pytest.mark.parametrize("device", [[], ["--device", "host"], ["--device", "cpu"]])
def test_formulas_need_no_driver(no_driver, device):
    result = succeed("eval", "[1.5, 2] * 2", "--time", *device)
    assert result.stdout == "3.0\n4.0\n" and "time on the host" in result.stderr


def test_the_host_answers_to_its_own_name():
    name = Context("host").device_name
    assert Context(name).device_name == name


def test_compression_needs_no_driver(no_driver):
    data = b"the same few words, " * 100_000

    def through(command, given):
        return subprocess.check_output([CLAVE, command], input=given)

    frame = through("compress", data)
    assert len(frame) < len(data) / 50 and through("decompress", frame) == data


@pytest.mark.parametrize(
    ("has_driver", "advice"), [(False, "pocl-opencl-icd"), (True, "name another device")]
)
def test_a_kernel_says_that_it_needs_one(has_driver, advice, tmp_path, request):
    if not has_driver:
        request.getfixturevalue("no_driver")
    (tmp_path / "k.cl").write_text("kernel void k(global int *a) { a[0] = 1; }")
    result = run("run", tmp_path / "k.cl", "a=arange(3)", "--device", "host")
    assert result.returncode == 1
    assert "needs an OpenCL driver" in result.stderr and advice in result.stderr


def test_so_does_a_named_gpu(no_driver):
    assert "pocl-opencl-icd" in refusal("1", "--device", "gpu")


def test_the_doctor_says_what_a_driver_would_add(tmp_path, context):
    if "NVIDIA" in context.device_name:
        pytest.skip("NVIDIA's driver is found even when it is not registered")
    result = run("doctor", env=os.environ | {"OCL_ICD_VENDORS": str(tmp_path)})
    text = " ".join(result.stdout.split())
    assert text.startswith("ok the host") and "a driver would add your GPU" in text


@pytest.mark.parametrize("group", [group.__name__ for group in GROUPS])
def test_choosing(group, tmp_path, context):
    if "NVIDIA" in context.device_name:
        pytest.skip("the small GPU is made of a CPU's driver")
    driver = build_driver("poor.c", tmp_path / "libpoor.so")
    run_script("choosing.py", group, env=os.environ | UNNAMED | {"CLAVE_DRIVER": str(driver)})


@pytest.mark.parametrize(("size", "name"), [(16, "SSE2|NEON|portable"), (32, "AVX2|SSE2|NEON")])
def test_narrower_vectors_can_be_asked_for(size, name):
    environment = os.environ | UNNAMED | {"CLAVE_VECTOR_BYTES": str(size)}
    result = succeed("eval", "sum(arange(100))", "--time", env=environment)
    assert result.stdout == "4950\n"
    assert any(f"the host ({each})" in result.stderr for each in name.split("|"))


# ---- A device with no double --------------------------------------------------------------------

A = np.random.default_rng(0).random(3000)
WITH_DOUBLES = {
    "[1.5, 2] * 2": np.array([3.0, 4.0]),
    "a / 3": A / 3,
    "sort(a)": np.sort(A),
    "a[sort(f32(a)) > 0.5]": A[np.sort(A.astype(np.float32)) > 0.5],
    "f32(a / 3)[argsort(k)]": (A / 3).astype(np.float32)[::-1],
    "x = a; x[5:7] = 0.1; x": np.where(np.isin(np.arange(3000), [5, 6]), 0.1, A),
    "x = a; for i in range(3) { x = roll(x, 1) / 3 }; x": np.roll(A, 3) / 3 / 3 / 3,
    "max(a, by=k % 2)": np.array([A[1::2].max(), A[::2].max()]),
}
NEARLY = {
    "mean(k), std(a)": (1499.5, A.std()),
    "reshape(a, [50, 60]) @ reshape(a, [60, 50])": A.reshape(50, 60) @ A.reshape(60, 50),
    "abs(fft(a))": abs(np.fft.fft(A)),
    "solve(reshape(a[:400], [20, 20]), a[:20])": np.linalg.solve(A[:400].reshape(20, 20), A[:20]),
}


@pytest.fixture(scope="module", params=["own", "gpu_shaped", "in_chunks"])
def lacking(request):
    shape = "share_memory=0" if request.param == "own" else gpu_shape()
    chunks = "whole_bytes=0 piece_bytes=40000" if request.param == "in_chunks" else ""
    return tuned_context(f"{shape} {chunks} has_double=0")


def inputs():
    return {"a": A, "k": np.arange(3000, dtype=np.int32)[::-1]}


@pytest.mark.parametrize("formula", WITH_DOUBLES)
def test_doubles_stay_doubles(lacking, formula):
    assert_same(lacking.evaluate(formula, **inputs()), WITH_DOUBLES[formula])


@pytest.mark.parametrize("formula", NEARLY)
def test_algorithms_keep_their_digits(formula):
    lacking = tuned_context(f"{gpu_shape()} has_double=0")
    np.testing.assert_allclose(lacking.evaluate(formula, **inputs()), NEARLY[formula], 1e-10)


def test_only_those_steps_leave_the_device():
    environment = os.environ | {"CLAVE_TUNING": "has_double=0"}
    formula = "sum(f64(cumsum(a)[1:]) / 3)", "a=i32(arange(9))"
    assert evaluate(*formula, env=environment) == "40.0\n"
    steps = succeed("explain", *formula, env=environment).stdout.split("// ----")[0]
    assert "on the host, since the device has no f64" in steps and " group" in steps
    timed = succeed("eval", *formula, "--time", env=environment).stderr
    assert "time on the host" not in timed and "on the host" in timed


# ---- PTX ----------------------------------------------------------------------------------------


@pytest.mark.parametrize(
    "formula", ["a * 2 - a[::-1] / 3", "max(a), argmin(a), f16(a), u8(a * 99)"]
)
def test_ptx_or_its_refusal_changes_no_result(formula):
    """NVIDIA's driver takes it. Any other refuses it, and gets OpenCL C."""
    ours, theirs = (
        tuned_context(f"{gpu_shape()} own_ptx={flag}").compile(formula).set(a=A).run()
        for flag in (1, 0)
    )
    for own, other in zip(ours, theirs, strict=True):
        assert_same(own.read(), other.read())
