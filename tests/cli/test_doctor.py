"""`clave doctor` and `clave devices`, on this machine's drivers and on mock ones."""

import json
from pathlib import Path

import pytest

from command import succeed
from mock_machine import Machine, build_driver

HANG = "did not finish within 3 s"
SYSTEMS = ["Linux:", "Windows:", "macOS:"]


def finding_of(machine, *words):
    """The doctor's one finding with all these words, which must come with its remedies."""
    awaits_a_hang = any(HANG in word for word in words)
    result = machine.run("doctor", *(["--timeout", 3] if awaits_a_hang else []))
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
        "name": "Mock GPU <&>",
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
    finding = finding_of(machine, "note", "loader", "not installed")
    assert "ocl-icd-libopencl1" in finding
    for message in finding, machine.run("eval", "1", "--device", "gpu").stderr:
        assert "libOpenCL.so.1: invalid ELF header" in message


def test_a_loader_that_passes_a_driver_over(machine):
    machine.install("libOpenCL.so.1")
    machine.register(machine.install("libmock.so"))
    assert "end it with a /" in finding_of(machine, "libmock.so", "the loader does not load it")


def test_no_driver(machine):
    assert "pocl-opencl-icd" in finding_of(machine, "PROBLEM", "no OpenCL driver")
    listing = machine.run("devices")
    assert listing.returncode == 0 and "the host" in listing.stdout
    assert "clave doctor" in listing.stderr


@pytest.mark.parametrize(
    ("library", "name", "consequence"),
    [("libpocl.so.2", "pocl", "not used"), ("libnvidia-opencl.so.1", "nvidia", "Clave finds it")],
)
def test_an_unregistered_driver(machine, library, name, consequence):
    machine.install(library)
    finding = finding_of(machine, "not registered", consequence)
    assert f"echo {library} > {machine.vendors}/{name}.icd" in finding
    machine.register(library, f"{name}.icd")
    assert "not registered" not in machine.run("doctor").stdout


@pytest.mark.parametrize(
    ("library", "cause"),
    [("libgone.so", "No such file"), ("libm.so.6", "not an OpenCL driver"), ("", "is empty")],
)
def test_a_broken_registration(machine, library, cause):
    machine.register(library)
    assert "reinstall" in finding_of(machine, "PROBLEM", "mock.icd", library, cause)


def install_with_a_lost_part(machine, name):
    part = machine.install("libpart.so")
    flags = f"-L{part.parent}", "-Wl,--no-as-needed", "-lpart"
    build_driver("mock_driver.c", machine.libraries / name, *flags)
    part.unlink()


def test_errors_say_why_a_driver_does_not_load(machine):
    install_with_a_lost_part(machine, "libmock.so")
    machine.register("libmock.so")
    refusing = machine.install("librefusing.so", on_platforms="return CL_OUT_OF_HOST_MEMORY")
    machine.register(refusing, "refusing.icd")
    causes = {
        "libmock.so": "libpart.so: cannot open shared object file",
        "librefusing.so": "could not list the platforms: the driver ran out of host memory",
    }
    with_no_device = machine.run("eval", "1", "--device", "gpu").stderr
    machine.register(machine.install("libgood.so"), "good.icd")
    with_another = machine.run("eval", "1", "--device", "abacus").stderr
    for library, cause in causes.items():
        assert f"{library} does not load ({cause}" in with_no_device
        assert f"{library} does not load ({cause}" in with_another
        assert cause in finding_of(machine, "PROBLEM", library)


def test_an_unregistered_driver_that_does_not_load(machine):
    install_with_a_lost_part(machine, "libnvidia-opencl.so.1")
    assert "libpart.so" in finding_of(machine, "warning", "libnvidia-opencl.so.1")
    message = machine.run("eval", "1", "--device", "gpu").stderr
    assert "libnvidia-opencl.so.1 does not load (libpart.so" in message
    assert "libRusticlOpenCL" not in message


@pytest.mark.parametrize("is_registered", [True, False], ids=["loader", "alone"])
def test_a_driver_whose_table_is_not_to_be_called(machine, is_registered):
    def run_with(*arguments, **settings):
        library = machine.install("libmock.so", **settings)
        if is_registered:
            machine.register(library)
        else:
            machine.environment["CLAVE_DRIVER"] = str(library)
        return machine.run(*arguments)

    for optional in "clCreateFromGLBuffer", "clEnqueueNativeKernel":
        assert "Mock GPU" in run_with("devices", tags=2, lacks=optional).stdout
    launched = run_with("eval", "arange(3)", "--device", "gpu", tags=2, on_launch="_exit(42)")
    assert launched.returncode == 42
    for settings, cause in [
        ({"tags": 1}, "CL_ICD2_TAG_KHR"),
        ({"tags": 2, "lacks": "clIcdSetPlatformDispatchDataKHR"}, "CL_ICD2_TAG_KHR"),
        ({"tags": 2, "lacks": "clFinish"}, "it lacks clFinish"),
    ]:
        result = run_with("eval", "1", "--device", "gpu", **settings)
        assert result.returncode == 1 and cause in result.stderr


def test_a_driver_with_no_device(machine):
    machine.register(machine.install("libmock.so", device_count=0))
    assert "render" in finding_of(machine, "libmock.so", "offers no device")
    assert 'Mock "Platform"' in machine.run("devices").stdout


@pytest.mark.parametrize(
    ("statement", "cause"),
    [("raise(SIGSEGV)", "Segmentation fault"), ("_exit(3)", "status 3"), ("pause()", HANG)],
)
def test_a_driver_that_crashes_or_hangs(machine, statement, cause):
    machine.register(machine.install("libmock.so", on_listing=statement))
    assert "reinstall" in finding_of(machine, "libmock.so", "mock.icd", cause)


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
        ({"on_launch": "pause()"}, HANG),
        ({"on_launch": "return CL_OUT_OF_RESOURCES"}, "CL_OUT_OF_RESOURCES"),
        ({"is_available": 0}, "unavailable"),
    ],
)
def test_a_device_that_fails(machine, settings, cause):
    machine.register(machine.install("libmock.so", **settings))
    assert "--device" in finding_of(machine, "PROBLEM", "Mock GPU", cause)


def test_a_display_watchdog(machine):
    machine.register(machine.install("libmock.so", has_time_limit=1))
    assert "TdrDelay" in finding_of(machine, "warning", "Mock GPU", "display watchdog")
    machine.install("libmock.so")
    assert "display watchdog" not in machine.run("doctor").stdout
