"""Choosing a device, tuning it, and the program cache on disk."""

import json
import os
import stat

import pytest

from binding import Context
from command import evaluate, refusal, succeed

FORMULA = "sum(arange(5) * 3)"


def test_choosing():
    devices = json.loads(succeed("devices", "--json").stdout)["devices"]
    fastest = next(device["name"] for device in devices if device["is_fastest"])
    assert Context("all").device_name == fastest
    for index, device in enumerate(devices):
        assert Context(str(index)).device_name == device["name"]
        assert Context(device["name"][2:].swapcase()).device_name == device["name"]
        assert Context(f"{index}, all").device_name == fastest


def test_an_unknown_device_lists_the_real_ones():
    message = refusal("1", env=os.environ | {"CLAVE_DEVICE": "abacus"})
    assert "'abacus'" in message and Context("0").device_name in message


def test_no_driver(tmp_path):
    if "NVIDIA" in Context("all").device_name:
        pytest.skip("NVIDIA's driver is found even when it is not registered")
    assert "pocl-opencl-icd" in refusal("1", env=os.environ | {"OCL_ICD_VENDORS": str(tmp_path)})


def test_a_bad_tuning_is_named():
    assert "'group_size=0'" in refusal("1", env=os.environ | {"CLAVE_TUNING": "group_size=0"})


def built_and_loaded(cache):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAVE_CACHE_DIR", str(cache))
        context = Context()
        assert context.evaluate(FORMULA) == 30
    return context.statistics.programs_built, context.statistics.programs_from_disk


def test_the_cache_is_used_and_survives_damage(tmp_path):
    cache = tmp_path / "new" / "cache"
    assert built_and_loaded(cache) == (1, 0)
    assert built_and_loaded(cache) == (0, 1)
    (entry,) = cache.iterdir()
    assert not (cache.stat().st_mode | entry.stat().st_mode) & (stat.S_IRWXG | stat.S_IRWXO)
    whole = entry.read_bytes()
    for damaged in [
        b"",
        whole[:-1],
        whole[:-1] + bytes([whole[-1] ^ 1]),
        whole[:30] + b"?" + whole[31:],
    ]:
        entry.write_bytes(damaged)
        assert built_and_loaded(cache) == (1, 0)
    assert built_and_loaded(cache) == (0, 1)


def test_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert (
        evaluate(FORMULA, env=os.environ | {"CLAVE_CACHE_DIR": str(tmp_path / "file/x")}) == "30\n"
    )
