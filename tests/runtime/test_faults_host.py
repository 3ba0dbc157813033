"""With no driver, each request for memory, a thread or leave to run code fails in turn."""

import itertools
import os
import resource
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from binding import BUILD
from command import evaluate, refusal, run, run_script
from host_under_faults import FORMATS, IN_CHILDREN, WORKS
from mock_machine import build_driver
from pictures import noise

# conda's DuckDB needs a newer C++ library than the one that the sanitizers, or NumPy, load first.
EXTENSIONS = [
    pytest.param(name, marks=[pytest.mark.not_sanitized] * (name == "parquet")) for name in FORMATS
]


@pytest.fixture(scope="module")
def layer(tmp_path_factory):
    return build_driver("allocations.c", tmp_path_factory.mktemp("layer") / "liballocations.so")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch, no_driver):
    monkeypatch.chdir(tmp_path)


def under(layer, **settings):
    return os.environ | {"LD_PRELOAD": f"{os.environ.get('LD_PRELOAD', '')} {layer}"} | settings


def sweep(layer, name, **settings):
    settings |= {"CLAVE_DEVICE": "host", "CLAVE_TUNING": "interpret_us=0", "CLAVE_STRICT": "1"}
    run_script("host_under_faults.py", layer, name, env=os.environ | settings)


@pytest.mark.not_sanitized
@pytest.mark.parametrize("work", [*WORKS, *IN_CHILDREN])
def test_the_library_is_right_or_says_why_not(layer, work):
    """The fuzzers refuse memory to such work under the sanitizers."""
    if work == "numpy":
        pytest.importorskip("clave")
    sweep(layer, work)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_file_is_whole_or_left_as_it_was(layer, extension):
    newer = " ".join(map(str, BUILD.glob("duckdb/lib/libstdc++.so.6")))
    sweep(layer, extension, **({"LD_PRELOAD": newer} if extension == "parquet" else {}))


def test_a_system_that_forbids_new_code_gets_the_same_results(layer):
    formula = "a = sin(arange(5000)); while max(a) > 0.1 { a[1:] /= 2 }; sum(sort(a)[::7])"
    expected = evaluate(formula)
    assert float(expected) == pytest.approx(np.sort(np.sin(np.arange(5000)) / 16)[::7].sum())
    assert evaluate(formula, env=under(layer, FAULT_NO_CODE="1")) == expected


@pytest.mark.not_sanitized
def test_a_pattern_leaves_each_file_old_or_new(layer):
    pictures = {Path(f"in/{name}.bmp"): noise(3, 4 + name, 3) for name in range(2)}
    for after in itertools.count():
        shutil.rmtree("in", ignore_errors=True)
        os.mkdir("in")
        for path, pixels in pictures.items():
            Image.fromarray(pixels).save(path)
        Path("report").unlink(missing_ok=True)
        environment = under(layer, FAULT_AT=str(after), FAULT_REPORT="report")
        result = run(
            "eval", "a[::-1]", "a=in/*.bmp", "-o", "in/{name}.bmp", "--replace", env=environment
        )
        assert set(Path("in").iterdir()) == set(pictures)
        are_new = []
        for path, pixels in pictures.items():
            with Image.open(path) as found:
                are_new.append(np.array_equal(found, pixels[::-1]))
                assert are_new[-1] or np.array_equal(found, pixels)
        assert result.returncode == (0 if all(are_new) else 1), result.stderr
        assert all(are_new) or "memory" in result.stderr, result.stderr
        if not Path("report").exists():
            break
    assert after > 20 and all(are_new)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_full_disk_leaves_the_old_file(extension):
    def fill_soon():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))

    path = Path(f"old.{extension}")
    path.write_bytes(b"old")
    formula = (
        "a = random(9999)" if extension in ("wav", "npz", "parquet") else "random([99, 99, 3])"
    )
    rate = ["--rate", 8000] if extension == "wav" else []
    message = refusal(formula, "-o", path, *rate, preexec_fn=fill_soon)
    assert path.name in message and "File too large" in message
    assert os.listdir() == [path.name] and path.read_bytes() == b"old"
