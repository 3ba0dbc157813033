"""`clave doctor` and `clave devices`, on this machine's drivers and on mock ones."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from command import REPOSITORY, run, succeed

SYSTEMS = ["Linux:", "Windows:", "macOS:"]


class Machine:
    """A place where the only drivers are those that a test installs."""

    def __init__(self, folder):
        self.vendors, self.libraries = folder / "vendors", folder / "lib"
        self.vendors.mkdir()
        self.libraries.mkdir()
        self.environment = os.environ | {
            "OCL_ICD_VENDORS": str(self.vendors),
            "LD_LIBRARY_PATH": f"{self.libraries}:{os.environ.get('LD_LIBRARY_PATH', '')}",
            "CLAVE_DEVICE": "",
        }
        self.environment.pop("OCL_ICD_FILENAMES", None)
        self.hide("libnvidia-opencl.so.1", "libpocl.so.2")

    def hide(self, *names):
        for name in names:
            (self.libraries / name).write_text("not a library\n" * 10)

    def install(self, name, **settings):
        definitions = [f"-D{key.upper()}={value}" for key, value in settings.items()]
        source, library = REPOSITORY / "tests/mock_driver.c", self.libraries / name
        subprocess.run(
            [
                "cc",
                "-shared",
                "-fPIC",
                "-I/usr/local/cuda/include",
                *definitions,
                source,
                "-o",
                library,
            ],
            env={"PATH": os.environ["PATH"]},
            check=True,
        )
        return library

    def register(self, library, name="mock.icd"):
        (self.vendors / name).write_text(f"{library}\n")

    def run(self, *arguments):
        return run(*arguments, env=self.environment)

    def finding(self, *words, options=()):
        """The doctor's one finding with all these words, which must come with its remedies."""
        result = self.run("doctor", *options)
        assert result.returncode == 1, result.stdout
        findings = result.stdout.replace("\n ", " ").splitlines()
        matching = [line for line in findings if all(word in line for word in words)]
        assert len(matching) == 1, result.stdout
        assert all(system in matching[0] for system in SYSTEMS)
        return " ".join(matching[0].split())


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_every_real_device_passes():
    report = succeed("doctor").stdout
    for device in json.loads(succeed("devices", "--json").stdout)["devices"]:
        assert f"device {device['index']}, {device['name']}, passed" in report


def test_devices_gives_what_the_driver_says(machine):
    machine.register(machine.install("libmock.so"))
    listing = json.loads(machine.run("devices", "--json").stdout)
    assert listing["platforms"] == [
        {
            "name": 'Mock "Platform"',
            "vendor": "Mock Works",
            "version": "OpenCL 1.2 mock",
            "extensions": ["cl_khr_icd", "cl_mock_tricks"],
            "is_unregistered": False,
        }
    ]
    expected = {
        "name": "Mock GPU",
        "type": "gpu",
        "vendor": "Mock Silicon",
        "driver_version": "9.8.7",
        "global_memory_bytes": 6 << 30,
        "largest_buffer_bytes": 1 << 29,
        "local_memory_bytes": 48 << 10,
        "compute_units": 7,
        "clock_mhz": 1234,
        "has_double": False,
    }
    assert listing["devices"][0].items() >= expected.items()
    text = machine.run("devices").stdout
    for words in ["Mock Works", "cl_mock_tricks", "gpu  Mock GPU", "Mock Silicon, driver 9.8.7"]:
        assert words in text
    for words in ["7 compute units at 1234 MHz", "no double", "6.0 GiB", "512 MiB", "48 KiB"]:
        assert words in text


def test_no_loader(machine):
    machine.hide("libOpenCL.so.1", "libOpenCL.so")
    assert "ocl-icd-libopencl1" in machine.finding("PROBLEM", "loader", "not installed")


def test_no_driver(machine):
    assert "pocl-opencl-icd" in machine.finding("PROBLEM", "no OpenCL driver")
    listing = machine.run("devices")
    assert listing.returncode == 1 and "clave doctor" in listing.stderr


@pytest.mark.parametrize(
    ("library", "name", "consequence"),
    [("libpocl.so.2", "pocl", "not used"), ("libnvidia-opencl.so.1", "nvidia", "Clave finds it")],
)
def test_an_unregistered_driver(machine, library, name, consequence):
    machine.install(library)
    finding = machine.finding("not registered", consequence)
    assert f"echo {library} > {machine.vendors}/{name}.icd" in finding
    machine.register(library, f"{name}.icd")
    assert "not registered" not in machine.run("doctor").stdout


@pytest.mark.parametrize(
    ("library", "cause"),
    [("libgone.so", "No such file"), ("libm.so.6", "not an OpenCL driver"), ("", "is empty")],
)
def test_a_broken_registration(machine, library, cause):
    machine.register(library)
    assert "reinstall" in machine.finding("PROBLEM", "mock.icd", library, cause)


def test_a_driver_with_no_device(machine):
    machine.register(machine.install("libmock.so", device_count=0))
    assert "render" in machine.finding("libmock.so", "offers no device")
    assert 'Mock "Platform"' in machine.run("devices").stdout


@pytest.mark.parametrize(
    ("statement", "cause"),
    [("raise(SIGSEGV)", "Segmentation fault"), ("_exit(3)", "status 3"), ("pause()", "within 2 s")],
)
def test_a_driver_that_crashes_or_hangs(machine, statement, cause):
    machine.register(machine.install("libmock.so", on_listing=statement))
    assert "reinstall" in machine.finding("libmock.so", "mock.icd", cause, options=["--timeout", 2])


def test_a_good_driver_beside_a_crashing_one(machine):
    registration = Path("/etc/OpenCL/vendors/pocl.icd")
    if not registration.exists():
        pytest.skip("PoCL is not installed")
    (machine.libraries / "libpocl.so.2").unlink()
    pocl = registration.read_text().strip()
    machine.register(pocl, "pocl.icd")
    machine.register(machine.install("libmock.so", on_listing="abort()"))
    report = machine.run("doctor").stdout
    assert "passed the known-answer test" in report and f"CLAVE_DRIVER={pocl}" in report
    machine.environment["CLAVE_DRIVER"] = pocl
    assert "Portable Computing Language" in machine.run("devices").stdout


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "a wrong answer"),
        ({"on_launch": "raise(SIGSEGV)"}, "crashed (Segmentation fault)"),
        ({"on_launch": "pause()"}, "did not finish within 2 s"),
        ({"on_launch": "return CL_OUT_OF_RESOURCES"}, "CL_OUT_OF_RESOURCES"),
        ({"is_available": 0}, "unavailable"),
    ],
)
def test_a_device_that_fails(machine, settings, cause):
    machine.register(machine.install("libmock.so", **settings))
    assert "--device" in machine.finding("PROBLEM", "Mock GPU", cause, options=["--timeout", 2])


def test_a_display_watchdog(machine):
    machine.register(machine.install("libmock.so", has_time_limit=1))
    assert "TdrDelay" in machine.finding("warning", "Mock GPU", "display watchdog")
    machine.install("libmock.so")
    assert "display watchdog" not in machine.run("doctor").stdout
