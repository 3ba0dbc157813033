"""A device with no double, small groups, little local memory and small buffers."""

import os

import numpy as np
import pandas as pd
import pytest

from command import evaluate, run_script, succeed
from mock_machine import build_driver
from on_poor_device import GROUPS
from reference import assert_same
from tuning import tuned_context


@pytest.fixture(scope="module")
def poor(tmp_path_factory):
    driver = build_driver("poor.c", tmp_path_factory.mktemp("layer") / "libpoor.so")
    return os.environ | {
        "CLAVE_DRIVER": str(driver),
        "CLAVE_DEVICE": "",
        "CLAVE_TUNING": "optimize=0 trust=1",
    }


@pytest.mark.parametrize("group", [group.__name__ for group in GROUPS])
def test_results_are_right(poor, group):
    run_script("on_poor_device.py", group, env=poor)


@pytest.mark.parametrize(
    ("group", "size"), [("order", 16), ("matrices", 16), ("refusals", 16), ("compression", 32)]
)
def test_kernels_that_allow_less_than_the_device(poor, group, size):
    run_script("on_poor_device.py", group, env=poor | {"POOR_KERNEL_GROUP": str(size)})


def test_the_command(poor, tmp_path):
    table = "x\n1.5\n2\n"
    assert evaluate("sum(x) + 1e-9", "-", stdin=table, env=poor) == "3.500000001\n"
    assert evaluate("sum(x)", "-", "--f32", stdin=table, env=poor) == "3.5\n"
    np.save(tmp_path / "x.npy", [1.5, 2])
    assert evaluate("sum(x)", f"x={tmp_path}/x.npy", "--f32", env=poor) == "3.5\n"
    assert "Poor GPU" in succeed("doctor", env=poor).stdout


# ---- Arrays of f64 where there is no double ------------------------------------------------------


@pytest.fixture(scope="module", params=["", "gpu"])
def single(request):
    return tuned_context(f"{request.param} has_double=0", f32="true")


def bits_of(values):
    """With one NaN for all."""
    return (
        np.where(np.isnan(values), np.nan, values).astype(values.dtype).view(f"u{values.itemsize}")
    )


def hard_floats():
    edges = np.array([0, 1, 2, 0x7FFFFF, 0x800000, 0x7F7FFFFF, 0x7F800000, 0x7F800001], np.uint32)
    drawn = np.random.default_rng(0).integers(0, 2**31, 5000, np.uint32)
    sizes = np.concatenate([edges, drawn, drawn >> 8, drawn >> 20])
    return np.concatenate([sizes, sizes | 0x80000000]).view(np.float32)


@np.errstate(all="ignore")
def test_f64_is_read_as_the_nearest_f32(single):
    floats = hard_floats()
    ties = (floats.astype(float) + np.nextafter(floats, np.float32(np.inf))) / 2
    anything = np.random.default_rng(1).integers(0, 2**64, 5000, np.uint64).view(float)
    extremes = [5e-324, 1.7e308, 2.0**128 - 2.0**103, np.nextafter(2.0**128 - 2.0**103, 0)]
    a = np.concatenate(
        [floats, ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf), anything, extremes]
    )
    assert_same(bits_of(single.evaluate("a", a=a)), bits_of(a.astype(np.float32)))


@np.errstate(all="ignore")
def test_f64_is_written_as_numpy_converts(single):
    floats = hard_floats()
    drawn = np.random.default_rng(2).integers(0, 2**64, floats.size, np.uint64)
    unsigned = drawn >> np.arange(floats.size, dtype=np.uint64) % 64
    unsigned[:6] = 0, 2**64 - 1, 2**63, 2**53 + 1, 2**53 + 3, 2**63 - 1
    signed = unsigned.view(np.int64) * np.resize([1, -1, 1], floats.size)
    outputs = np.zeros((4, floats.size))
    formula = single.compile("f, u, i, i < 0").set(f=floats, u=unsigned, i=signed)
    formula.run_into(*map(single.borrow, outputs))
    single.wait()
    expected = np.array([floats, unsigned, signed, signed < 0], float)
    assert_same(bits_of(outputs), bits_of(expected))


def test_f64_in_place_in_stages_and_in_chunks(single):
    a = np.arange(100_003) / 8
    expected = a[::-1].copy()
    single.evaluate_host("a[::-1]", a, a=a)
    assert_same(a, expected)
    assert_same(single.evaluate("a[a > 9]", a=single.upload(a)), a[a > 9].astype(np.float32))
    small = tuned_context("has_double=0", f32="true", memory_limit="256K")
    small.evaluate_host("a[::-1]", a, a=a)
    assert_same(a, expected[::-1])


def test_f64_is_copied_whole_with_no_option():
    plain = tuned_context("has_double=0")
    a = np.arange(9) / 7
    backwards = plain.upload(a).view([9], [-8], 64)
    assert_same(backwards.read(), a[::-1])
    backwards.write(a)
    assert_same(backwards.read(), a)


def test_f64_from_python(monkeypatch):
    clave = pytest.importorskip("clave")
    monkeypatch.setenv("CLAVE_TUNING", "has_double=0")
    context = clave.Context(f32=True, memory_limit="77M")  # which no other test has open
    a = np.arange(9) / 7
    same = clave.compile("a", context=context)
    for given in a, pd.Series(a), a.tolist(), clave.Array(a, context=context):
        assert_same(np.asarray(same(given)), a.astype(np.float32))
    for out in np.ones(9), clave.Array.zeros(9, context=context):
        assert_same(np.asarray(same(a, out=out)), a.astype(np.float32).astype(float))
