"""Work that is shared among devices, survives one's failure, and moves between them."""

import json
import math
import os
import subprocess

import numpy as np
import pytest

from binding import BUILD, ClaveError, Context
from command import refusal, run_script, succeed
from mock_machine import build_driver


@pytest.fixture(scope="module")
def two():
    """The environment of a machine with two CPU devices and no other."""
    for driver in "pthread", "cpu":
        settings = {"POCL_DEVICES": f"{driver} {driver}", "CLAVE_DRIVER": "libpocl.so.2"}
        settings |= {"CLAVE_DEVICE": ""}
        # With more threads, work of a given size may be too short to share or to redo.
        settings |= {"POCL_MAX_PTHREAD_COUNT": "2", "POCL_CPU_MAX_CU_COUNT": "2"}
        environment = os.environ | settings
        listing = subprocess.run(
            [BUILD / "clave", "devices", "--json"],
            env=environment,
            capture_output=True,
            check=False,
        )
        if listing.returncode == 0 and len(json.loads(listing.stdout)["devices"]) == 2:
            return environment
    pytest.skip("PoCL is not installed")


@pytest.fixture(scope="module")
def failing(two, tmp_path_factory):
    driver = build_driver("dying.c", tmp_path_factory.mktemp("layer") / "libfailing.so")
    return two | {"CLAVE_DRIVER": str(driver)}


def run_there(function, environment, **settings):
    run_script("on_two_devices.py", function, env=environment | settings)


def test_every_kind_of_work_is_shared(two):
    run_there("every_case_is_shared", two, CLAVE_TUNING="always_share=1")


def test_short_work_is_not(two):
    run_there("what_is_not_worth_sharing_stays_whole", two)


def test_work_in_chunks_is_shared_with_no_urging(two):
    arguments = ["sum(sort(arange(2e6) % 999) * 2)", "--memory-limit", "1M", "--time"]
    result = succeed("eval", *arguments, "--device", "all", env=two)
    assert float(result.stdout) == 2 * (np.arange(2e6) % 999).sum()
    assert result.stderr.count("  chunks ") == 2


@pytest.mark.parametrize(("device", "launches"), [(0, 0), (0, 9), (1, 0), (1, 9)])
def test_the_chunks_of_a_failed_device_are_redone(failing, device, launches):
    settings = {"FAILING_DEVICE": str(device), "FAILING_AFTER": str(launches)}
    run_there("every_case_survives", failing, CLAVE_TUNING="always_share=1", **settings)


def test_a_whole_run_is_redone_unless_it_was_in_place(failing):
    run_there("a_whole_run_is_redone", failing)
    run_there("a_run_in_place_is_not_redone", failing)


def test_the_command_tells_of_a_failed_device(failing):
    arguments = ["sum(arange(2e6) % 3)", "--device"]
    result = succeed("eval", *arguments, "all", env=failing | {"CLAVE_TUNING": "always_share=1"})
    assert result.stdout == "1999999.0\n"
    assert result.stderr.count("has failed, and its work was done elsewhere") == 1
    assert "CL_OUT_OF_RESOURCES" in refusal(*arguments, "0", env=failing)


def test_a_build_that_fails_for_no_reason_is_tried_again(failing, tmp_path):
    environment = failing | {"CLAVE_CACHE_DIR": str(tmp_path), "FAILING_AFTER": "99"}
    arguments = ["arange(2) + 5", "--device", "0"]
    assert "refused" in refusal(*arguments, env=environment | {"FAILING_BUILDS": "99"})
    assert succeed("eval", *arguments, env=environment | {"FAILING_BUILDS": "2"}).stdout == "5\n6\n"


def test_arrays_move_between_contexts(context, gpu_shaped):
    m = np.arange(12, dtype=np.int16).reshape(3, 4)
    moved = context.borrow(m.T).copy(gpu_shaped)
    np.testing.assert_array_equal(gpu_shaped.evaluate("m", m=moved), m.T, strict=True)
    wide = np.zeros((4, 6), np.int16)
    moved.copy_into(context.borrow(wide[:, ::2]))
    context.wait()
    np.testing.assert_array_equal(wide[:, ::2], m.T)
    assert context.upload(m[:0]).copy(gpu_shaped).shape == (0, 4)
    with pytest.raises(ClaveError, match=r"i16 of shape \(4, 3\) into i16 of shape \(3, 4\)"):
        moved.copy_into(context.upload(m))


def test_a_copy_keeps_words_and_reports_faults(context):
    other = Context()
    (words,) = context.compile('["b", "a", "b"]').run()
    assert other.evaluate('sum(w == "b")', w=words.copy(other)) == 2
    (faulty,) = other.compile("[1, 2][k]").set(k=np.int32([0, 5])).run()
    with pytest.raises(ClaveError, match="index 5"):
        faulty.copy(context)


def test_example_every_device(two):
    example = BUILD / "examples" / "every_device"
    *names, cells = subprocess.check_output(example, env=two, text=True).splitlines()
    assert len(names) == 2
    binomial = [100 * math.comb(100, 50 + distance) / 2**100 for distance in (-3, 0, 3)]
    assert [float(cell) for cell in cells.split()] == pytest.approx(binomial, abs=2e-4)
