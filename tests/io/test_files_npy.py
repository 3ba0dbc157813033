""".npy files, in and out, against NumPy."""

import io
import string
import warnings
from ctypes import byref, c_void_p

import numpy as np
import pytest

from binding import Array, check
from command import evaluate, refusal
from image_binding import library

TYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]


def saved(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def with_header(header, data=b""):
    return b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header.encode() + data


def copied(folder, *contents):
    """Each file after a trip through Clave, all in one run."""
    names = [f"a{index}" for index in range(len(contents))]
    arguments = [", ".join(names)]
    for name, content in zip(names, contents, strict=True):
        (folder / f"{name}.npy").write_bytes(content)
        arguments += [f"{name}={name}.npy", "-o", f"{name}=out-{name}.npy"]
    evaluate(*arguments, cwd=folder)
    return [np.load(folder / f"out-{name}.npy") for name in names]


def assert_same(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


@pytest.mark.parametrize("order", "<>")
def test_every_type_in_either_byte_order(tmp_path, order):
    values = np.random.default_rng(3).integers(0, 100, 37)
    arrays = [values.astype(order + code) for code in TYPES]
    for code, array, copy in zip(TYPES, arrays, copied(tmp_path, *map(saved, arrays)), strict=True):
        assert_same(copy, array.astype("f4" if code == "f2" else code))


def read_file(context, path):
    """Through the library, which needs no kernel for it."""
    file, array = c_void_p(), c_void_p()
    check(library.clave_file_open(bytes(path), byref(file)))
    status = library.clave_file_read(file, context.handle, byref(array))
    library.clave_file_release(file)
    check(status)
    return Array(array).read()


def read_by_numpy(content):
    """None if it refuses the file, or finds a type that Clave lacks."""
    try:
        with warnings.catch_warnings(action="ignore"):
            array = np.load(io.BytesIO(content))
    except (ValueError, TypeError, SyntaxError):
        return None
    return array if array.dtype.str[1:] in [np.dtype(code).str[1:] for code in TYPES] else None


def test_every_spelling_that_numpy_reads(context, tmp_path):
    sized = [kind + size for kind in "biuf" for size in ["1", "2", "4", "8", "04", "+4", " 4"]]
    names = [*string.ascii_letters, "?", *sized, *map(str, np.sctypeDict), "()f4", "1i2", "(1,)d"]
    header = "{{'descr': '{}', 'fortran_order': False, 'shape': (3,)}}"
    data = bytes([1, 0, 1, 1, 1, 0, 0, 1] * 3)
    files = {
        order + name: with_header(header.format(order + name), data)
        for order in ["", *"<>=|"]
        for name in names
    }
    expected = {spelling: read_by_numpy(content) for spelling, content in files.items()}
    valid = [spelling for spelling, array in expected.items() if array is not None]
    assert {"<f", "float32", "|?", ">H", "double", "=i04"} <= set(valid)
    for spelling in valid:
        (tmp_path / "a.npy").write_bytes(files[spelling])
        native = expected[spelling].dtype.newbyteorder("=")
        assert_same(read_file(context, tmp_path / "a.npy"), expected[spelling].astype(native))


def test_every_version(tmp_path):
    array = np.linspace(0, 1, 11)
    for copy in copied(tmp_path, *(saved(array, (major, 0)) for major in (1, 2, 3))):
        assert_same(copy, array)


@pytest.mark.parametrize("shape", [(), (0,), (3, 0, 2), (5, 7), (2, 1, 3, 2, 1, 2, 2, 3)], ids=str)
def test_shapes_in_either_order(tmp_path, shape):
    array = np.random.default_rng(4).random(shape)
    for copy in copied(tmp_path, saved(array), saved(array.astype(">f8", order="F"))):
        assert_same(copy, array)


def test_header_as_other_writers_leave_it(tmp_path):
    array = np.array([1.5, -2.0, 3.25])
    header = '{"shape":(3L,),"fortran_order":False,"descr":"<f8"}\n'
    assert (10 + len(header)) % 8
    assert_same(copied(tmp_path, with_header(header, array.tobytes()))[0], array)


def test_storage_types_are_saved_as_their_f32_values(tmp_path):
    evaluate("unorm8(arange(256) / 255)", "-o", tmp_path / "out.npy")
    assert_same(np.load(tmp_path / "out.npy"), np.arange(256, dtype="f4") / np.float32(255))


def test_a_file_can_be_replaced_by_its_own_result(tmp_path):
    array = np.arange(100_000.0)
    np.save(tmp_path / "a.npy", array)
    evaluate("a[::-1]", "a=a.npy", "-o", "a.npy", cwd=tmp_path)
    assert_same(np.load(tmp_path / "a.npy"), array[::-1])


SHAPED = "{{'descr': '<f8', 'fortran_order': False, 'shape': {}}}"
REFUSED = {
    "Clave lacks": saved(np.ones(2, np.clongdouble)),
    "structured": saved(np.zeros(2, [("x", "f4"), ("y", "i4")])),
    "objects": saved(np.array([None, 1])),
    "unit": saved(np.zeros(1, "M8[as]")),
    "a type that Clave lacks": with_header(SHAPED.replace("<f8", "float24").format(()), bytes(8)),
    "8 dimensions": saved(np.ones((1,) * 9)),
    "truncated: its shape": saved(np.ones(100))[:-1],
    "truncated: it ends": saved(np.ones(100))[:40],
    "not a .npy file": b"1,2,3\n4,5,6\n",
    "is not a .npy": b"",
    "version 9": b"\x93NUMPY\x09\x00" + bytes(100),
    "damaged": with_header(SHAPED.format("(-1,)")),
    "a damaged": with_header(SHAPED.format((2**40, 2**40))),
    "damaged .npy": with_header("{'descr': '<f8', 'shape': ()}", bytes(8)),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_file_and_the_cause(tmp_path, cause):
    (tmp_path / "bad.npy").write_bytes(REFUSED[cause])
    message = refusal("a", "a=bad.npy", cwd=tmp_path)
    assert "bad.npy" in message
    assert cause in message
