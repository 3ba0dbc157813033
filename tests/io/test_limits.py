"""Past a limit comes a refusal that names it, within a cap on memory and on processor time."""

import os
import resource
import struct
import zlib

import pytest

from command import evaluate, refusal
from lz4_reference import frame, sequence
from png_reference import chunk, header
from test_files_npy import with_header

SECONDS, BYTES = 60, 2 << 30
FAX, LZW, DEFLATE = 4, 5, 8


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


def bmp(width, height):
    return b"BM" + struct.pack("<IIIIiiHH24x", 58, 0, 54, 40, width, height, 1, 24) + bytes(4)


def tiff(width, height, compression, bits=8, pixels=b"\0"):
    """Grey, in one strip."""
    fields = {256: width, 257: height, 258: bits, 259: compression, 262: 1, 273: 98}
    fields[279] = len(pixels)
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in fields.items())
    return b"II*\0" + struct.pack("<IH", 8, len(fields)) + entries + bytes(4) + pixels


def gsm(blocks):
    """Of 65 bytes, and 320 samples."""
    form = struct.pack("<IHHIIHHHH", 20, 0x31, 1, 8000, 1625, 65, 0, 2, 320)
    chunks = b"WAVEfmt " + form + b"data" + struct.pack("<I", 65 * blocks) + bytes(65 * blocks)
    return b"RIFF" + struct.pack("<I", len(chunks)) + chunks


def lz4_of_ones(blocks):
    """Each is a column of 2^21 rows, in a 255th of its 4 MiB."""
    block = sequence(b"1\n", 2, (4 << 20) - 8) + sequence(b"1\n1\n1\n")
    return frame(*[block] * blocks, descriptor=b"\x60\x70")


def changing_loops(depth):
    """In each loop's first round, a number becomes an array."""
    return "x = 0;" + "repeat 2 {" * depth + "x += [1, 2]" + "}" * depth + "; sum(x)"


def stroked_loops(count):
    """Each curve is cut in 1,024 pieces, whose two sides are edges."""
    curves = "c 9e5 0 0 9e5 0 0 " * count
    return f'sum(path(canvas(2, 2, "black"), "M 9 9 {curves}", "red", stroke=1)[..., 0])'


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
    "branches": (lambda: "x = 1; if x { x = 2 }" + " elif x { x = 3 }" * 200, "200"),
    "statements": (lambda: "x = 1;" + "if x { x += 1 };" * 4097, "4096 loops and branches"),
    "trials": (lambda: changing_loops(100), "512 MiB"),
    "kernels": (lambda: "x = arange(3);" + "x[1] += 1;" * 20_000, "16384 kernels"),
    "edges": (lambda: stroked_loops(400_000), "2^24 edges"),
    "dashes": (
        lambda: 'path(canvas(2, 2, "black"), "M 0 0 H 1e30", "red", stroke=1, dash=[1, 1])',
        "2^20 dashes",
    ),
    "dimensions": (lambda: "zeros([1, 1, 1, 1, 1, 1, 1, 1, 1])", "8"),
    "elements": (lambda: "sum(zeros([2^31, 2^31]))", "2^59"),
    "image side": (lambda: "resize(zeros([2, 2]), 2^24 + 1, 1)", "16777216"),
}

SLOW = {"trials", "kernels", "edges"}

FILES = {
    "columns.csv": (lambda: b"1," * 30_000_000 + b"1\n", "1000000 columns"),
    "dimensions.npy": (lambda: npy((1,) * 9), "8"),
    "elements.npy": (lambda: npy((2**40, 2**40)), "too large"),
    "pixels.png": (lambda: png(2**16, 2**16), "limit"),
    "side.png": (lambda: png(2**24 + 1, 1), "limit"),
    "pixels.bmp": (lambda: bmp(2**15 + 1, -(2**15)), "2^30 pixels"),
    "short.bmp": (lambda: bmp(2**15, 2**15), "too short for its 32768 x 32768"),
    "pixels.tif": (lambda: tiff(2**15 + 1, 2**15, LZW), "2^30 pixels"),
    "side.tif": (lambda: tiff(1, 2**24 + 1, LZW), "2^24 a side"),
    "short.tif": (lambda: tiff(2**15, 2**15, LZW), "cut short of its 32768 x 32768"),
}

# Each expands past the cap on memory.
BOMBS = {
    "fax.tif": lambda: tiff(2**15, 2**15, FAX, bits=1, pixels=b"\xff" * 4096),
    "table.csv.lz4": lambda: lz4_of_ones(600),
    "array.npy.lz4": lambda: lz4_of_ones(600),
    "sound.wav": lambda: gsm(900_000),
}


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.not_sanitized] * (name in SLOW)) for name in FORMULAS],
)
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


@pytest.mark.not_sanitized
@pytest.mark.parametrize("name", BOMBS)
def test_what_would_expand_past_memory(no_driver, name, tmp_path):
    (tmp_path / name).write_bytes(BOMBS[name]())
    message = refusal("a", f"a={name}", cwd=tmp_path, preexec_fn=cap)
    assert f"'{name}'" in message and "only 2.0 GiB of memory is free" in message


@pytest.mark.not_sanitized
def test_what_only_compresses_well_is_read(context, tmp_path):
    (tmp_path / "ones.csv.lz4").write_bytes(lz4_of_ones(17))
    assert evaluate("sum(a)", "a=ones.csv.lz4", cwd=tmp_path) == f"{17 << 21}\n"
    (tmp_path / "short.wav").write_bytes(gsm(10))
    assert evaluate("len(a)", "a=short.wav", cwd=tmp_path) == "3200\n"
    (tmp_path / "short.wav").write_bytes(gsm(10)[:-1])
    assert "650 bytes of samples, but has 649" in refusal("a", "a=short.wav", cwd=tmp_path)
    blank = zlib.compress(bytes(2**28 + 2**14), 1)
    (tmp_path / "blank.tif").write_bytes(tiff(2**14, 2**14 + 1, DEFLATE, pixels=blank))
    assert evaluate("len(a)", "a=blank.tif", cwd=tmp_path) == f"{2**14 + 1}\n"


@pytest.mark.not_sanitized
@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("x = 0; if x { x = 2 }" + " elif x { x = 3 }" * 190 + " else { x = 4 }", 4),
        ("x = 1;" + "if x { x += 1 };" * 4096, 4097),
        ("x = [1, 2];" + "repeat 1 {" * 190 + "x += 1" + "}" * 190 + "; sum(x)", 5),
        (changing_loops(8), 3 * 2**8),
        ("x = arange(3);" + "x[1] += 1;" * 1000 + "x[1]", 1001),
        (stroked_loops(20), 0.0),
    ],
    ids=["branches", "statements", "loops", "trials", "kernels", "edges"],
)
def test_statements_within_them(no_driver, formula, expected, tmp_path):
    (tmp_path / "formula").write_text(formula)
    assert evaluate("-f", tmp_path / "formula") == f"{expected}\n"


def test_what_is_just_within_them_works(context, tmp_path):
    (tmp_path / "formula").write_text("(" * 190 + "+".join(["1"] * 200_000) + ")" * 190)
    assert evaluate("-f", tmp_path / "formula", **capped(context)) == "200000\n"
    (tmp_path / "wide.csv").write_text(("1," * 999_999 + "7\n") * 2)
    assert evaluate("sum(column1000000)", tmp_path / "wide.csv", **capped(context)) == "14\n"
    assert evaluate("sum(ones([2, 2, 2, 2, 2, 2, 2, 2]))", **capped(context)) == "256.0\n"
