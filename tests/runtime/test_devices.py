"""Choosing a device, and tuning it."""

import json
import os

import pytest

from binding import Context
from command import refusal, succeed
from mock_machine import Machine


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
    bare = os.environ | {"OCL_ICD_VENDORS": str(tmp_path)}
    assert "pocl-opencl-icd" in refusal("1", "--device", "gpu", env=bare)


def test_a_bad_tuning_is_named():
    assert "'group_size=0'" in refusal("1", env=os.environ | {"CLAVE_TUNING": "group_size=0"})


def test_names_stay_text_in_json(tmp_path):
    machine = Machine(tmp_path)
    machine.register(machine.install("libmock.so", vendor=r'"\"A\\\t\256 \303\251"'))
    (device,) = json.loads(machine.run("devices", "--json").stdout)["devices"]
    assert device["vendor"] == '"A\\\t® é'
