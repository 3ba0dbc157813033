import os
import sys
from pathlib import Path

import pytest

from binding import BUILD, Context
from tuning import gpu_name, gpu_shape, tuned_context

TESTS = Path(__file__).resolve().parent
# Kernels are kept apart from the user's, and outlive the checkout; scripts/prepare.sh agrees.
CACHES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "clave-checks"
os.environ.setdefault("CLAVE_CACHE_DIR", str(CACHES / "programs"))
os.environ.setdefault("CLAVE_CACHE_MIB", "2048")
os.environ.setdefault("POCL_CACHE_DIR", str(CACHES / "pocl"))
sys.path.append(str(BUILD.resolve() / "python"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("not_sanitized") and "sanitize" in BUILD.name:
        pytest.skip("it runs without the sanitizers")


@pytest.fixture(scope="session", autouse=True)
def leak_checks():
    """For the programs that tests start, if they were built with the sanitizers.

    A short quarantine keeps freed memory from looking like growth. Oclgrind deletes its images as
    the wrong C++ type. The leak checker crashes, for about one heap in 256, where it guesses the
    extent of a loaded library's thread-local memory. LLVM gives the thread that loads PoCL a signal
    stack, which the sanitizer would take for its own when that thread ends.
    """
    os.environ["ASAN_OPTIONS"] = (
        "detect_leaks=1:quarantine_size_mb=4:new_delete_type_mismatch=0:intercept_tls_get_addr=0"
        ":use_sigaltstack=0"
    )
    os.environ["LSAN_OPTIONS"] = f"suppressions={TESTS / 'support/leaks.supp'}:print_suppressions=0"


@pytest.fixture(scope="session")
def context():
    """The back end under test: the one that $CLAVE_DEVICE names, or a GPU, or else the host.

    A GPU is named, or the host would take most of the tests' small work from it.
    """
    return Context(gpu_name())


@pytest.fixture(scope="session")
def on_driver(context):
    """The fastest OpenCL device, by name, so that it gets all the work."""
    return Context(context.device_name)


@pytest.fixture(scope="session")
def gpu_shaped(context):
    """The kernels and transfers of a GPU, on whatever device there is."""
    return tuned_context(
        f"{gpu_shape()} staging_bytes=4096" if context.uses_own_maths else "group_size=64"
    )


@pytest.fixture(params=["context", "gpu_shaped"])
def each_shape(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(
    scope="session", params=["context", "gpu_shaped", "group_size=256", "group_size=64"]
)
def each_twin(request, context):
    """As each_shape, and on a GPU also the portable twins of its fast paths."""
    if "=" not in request.param:
        return request.getfixturevalue(request.param)
    if context.uses_own_maths:
        pytest.skip("gpu_shaped runs the portable twins here")
    return tuned_context(f"gpu {request.param}")


@pytest.fixture(scope="session")
def remote(context):
    """A context whose device has memory of its own, as a GPU has."""
    clave = pytest.importorskip("clave")
    index = clave.default_context().device.index
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAVE_TUNING", gpu_shape() if context.uses_own_maths else "")
        # The space keeps it apart from the untuned context that other tests open by this index.
        return clave.Context(f" {index}")


@pytest.fixture(params=["default", "remote"])
def place(request):
    """Each context of the Python package in turn, as its default."""
    clave = pytest.importorskip("clave")
    clave.set_default_context(
        request.getfixturevalue("remote") if request.param == "remote" else None
    )
    yield clave.default_context()
    clave.set_default_context(None)


@pytest.fixture
def no_driver(monkeypatch):
    """The programs that the test starts can load no OpenCL library."""
    monkeypatch.setenv("CLAVE_DRIVER", "absent.so")
    monkeypatch.delenv("CLAVE_DEVICE", raising=False)
    monkeypatch.delenv("CLAVE_TUNING", raising=False)


@pytest.fixture(scope="session")
def shared():
    folder = TESTS.parents[1] / "shared"
    if not folder.is_dir():
        pytest.skip("the public test data, in ../shared, is absent")
    return folder


@pytest.fixture
def oclgrind_environment(tmp_path_factory):
    """For a program whose only device is to be the simulator."""
    driver = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
    if not driver.exists():
        pytest.skip("Debian's oclgrind is not installed")
    vendors = tmp_path_factory.mktemp("vendors")
    (vendors / "oclgrind.icd").write_text(f"{driver}\n")
    return os.environ | {"OCL_ICD_VENDORS": str(vendors), "CLAVE_DEVICE": "Oclgrind"}
