"""A device with no double, small groups, little local memory and small buffers."""

import os

import pytest

from command import evaluate, refusal, run_script, succeed
from mock_machine import build_driver
from on_poor_device import GROUPS


@pytest.fixture(scope="module")
def poor(tmp_path_factory):
    driver = build_driver("layers/poor.c", tmp_path_factory.mktemp("layer") / "libpoor.so")
    return os.environ | {"CLAVE_DRIVER": str(driver), "CLAVE_DEVICE": ""}


@pytest.mark.parametrize("group", [group.__name__ for group in GROUPS])
def test_results_are_right(poor, group):
    run_script("on_poor_device.py", group, env=poor)


@pytest.mark.parametrize(("group", "size"), [("order", 16), ("refusals", 16), ("compression", 32)])
def test_kernels_that_allow_less_than_the_device(poor, group, size):
    run_script("on_poor_device.py", group, env=poor | {"POOR_KERNEL_GROUP": str(size)})


def test_the_command(poor):
    table = "x\n1.5\n2\n"
    assert "--f32" in refusal("sum(x)", "-", stdin=table, env=poor)
    assert evaluate("sum(x)", "-", "--f32", stdin=table, env=poor) == "3.5\n"
    assert "Poor GPU" in succeed("doctor", env=poor).stdout
