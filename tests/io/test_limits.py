"""Past a limit comes a refusal that names it, within a cap on memory and on processor time."""

import os
import resource
import zlib

import pytest

from command import evaluate, refusal
from png_reference import chunk, header
from test_files_npy import with_header

SECONDS, BYTES = 60, 2 << 30


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (BYTES, BYTES))


def capped(context):
    """The sanitizers and a GPU's driver reserve more than any cap on memory would allow."""
    environment = os.environ | {"POCL_MAX_PTHREAD_COUNT": "2", "POCL_CPU_MAX_CU_COUNT": "2"}
    environment["ASAN_OPTIONS"] += f":hard_rss_limit_mb={BYTES >> 20}"
    can_cap = context.uses_own_maths and "asan" not in os.environ.get("LD_PRELOAD", "")
    return {"env": environment, "preexec_fn": cap if can_cap else None}


def npy(shape):
    return with_header(f"{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}}}\n", b"\0")


def png(width, height):
    return header(width, height, color=0) + chunk(b"IDAT", zlib.compress(bytes(9)))


FORMULAS = {
    "length": (lambda: "1+" * 30_000_000 + "1", "8 MiB"),
    "operations": (lambda: "x = arange(2);" + "x = x*x + x;" * 300_000 + "x", "524288"),
    "inlined terms": (
        lambda: (
            "f0(x) = x;" + "".join(f"f{i + 1}(x) = f{i}(f{i}(x));" for i in range(60)) + "f60(1)"
        ),
        "4194304",
    ),
    "brackets": (lambda: "(" * 1_000_000, "200"),
    "loops": (lambda: "x = 1;" + "repeat 2 {" * 100_000, "200"),
    "dimensions": (lambda: "zeros([1, 1, 1, 1, 1, 1, 1, 1, 1])", "8"),
    "elements": (lambda: "sum(zeros([2^31, 2^31]))", "2^59"),
    "image side": (lambda: "resize(zeros([2, 2]), 2^24 + 1, 1)", "16777216"),
}

FILES = {
    "columns.csv": (lambda: b"1," * 30_000_000 + b"1\n", "1000000 columns"),
    "dimensions.npy": (lambda: npy((1,) * 9), "8"),
    "elements.npy": (lambda: npy((2**40, 2**40)), "too large"),
    "pixels.png": (lambda: png(2**16, 2**16), "limit"),
    "side.png": (lambda: png(2**24 + 1, 1), "limit"),
}


@pytest.mark.parametrize("name", FORMULAS)
def test_formulas(context, name, tmp_path):
    make, limit = FORMULAS[name]
    (tmp_path / "formula").write_text(make())
    assert limit in refusal("-f", tmp_path / "formula", **capped(context)).splitlines()[0]


@pytest.mark.parametrize("name", FILES)
def test_files(context, name, tmp_path):
    make, limit = FILES[name]
    (tmp_path / name).write_bytes(make())
    message = refusal("a", f"a={name}", cwd=tmp_path, **capped(context))
    if "built without" in message:
        pytest.skip(message)
    assert limit in message


def test_what_is_just_within_them_works(context, tmp_path):
    (tmp_path / "formula").write_text("(" * 190 + "+".join(["1"] * 200_000) + ")" * 190)
    assert evaluate("-f", tmp_path / "formula", **capped(context)) == "200000\n"
    (tmp_path / "wide.csv").write_text(("1," * 999_999 + "7\n") * 2)
    assert evaluate("sum(column1000000)", tmp_path / "wide.csv", **capped(context)) == "14\n"
    assert evaluate("sum(ones([2, 2, 2, 2, 2, 2, 2, 2]))", **capped(context)) == "256.0\n"
