"""The Python package's kernels, drawing, compression and DLPack."""

import ctypes
import os
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

clave = pytest.importorskip("clave")


SCALE = """
kernel void scale(global float *y, global const float *x, float by)
{
    y[get_global_id(0)] += by * x[get_global_id(0)];
}"""


def test_large_eigenvalues_need_only_numpy():
    script = (
        "import clave; assert abs(clave.evaluate('eigvalsh(ones((300, 300)))')[-1] - 300) < 1e-9\n"
        "assert '/libopenblas' not in open('/proc/self/maps').read()"
    )
    if "scipy-openblas" not in str(np.show_config("dicts")):
        pytest.skip("this NumPy uses the system's LAPACK")
    settings = {"PYTHONPATH": os.pathsep.join(sys.path), "ASAN_OPTIONS": "detect_leaks=0"}
    subprocess.run([sys.executable, "-c", script], env=os.environ | settings, check=True)


@pytest.mark.usefixtures("place")
def test_a_kernel_on_any_array():
    kernel, x = clave.Kernel(SCALE), np.arange(6, dtype=np.float32)
    assert (kernel.name, kernel.parameters) == ("scale", ("y", "x", "by"))
    outputs = (
        np.ones(6, "f4"),
        np.ones(12, "f4")[::-2],
        np.ones(6, ">f4"),
        clave.Array(np.ones(6, "f4")),
    )
    for y in outputs:
        kernel(y, np.broadcast_to(x, 6), by=2)
        assert_array_equal(y, 1 + 2 * x)
    total = clave.Array.zeros(6, np.float32)
    assert pickle.loads(pickle.dumps(kernel)).time(total, x, 3, global_size=2) > 0
    assert_array_equal(total, [0, 3, 0, 0, 0, 0])
    kernel(np.broadcast_to(x, 6), x, 0)
    with pytest.raises(clave.ArgumentError, match="wrote 'y', which is not a writable"):
        kernel(np.broadcast_to(x, 6), x, 1)
    assert_array_equal(x, range(6))


@pytest.mark.usefixtures("place")
def test_every_kind_of_parameter(tmp_path):
    (tmp_path / "headers").mkdir()
    (tmp_path / "headers" / "pair.h").write_text("typedef struct { int a; float b; } Pair;")
    (tmp_path / "k.cl").write_text("""
        #include "pair.h"
        kernel void other() {}
        kernel void mix(global Pair *pairs, Pair one, int2 two, ulong big, local int *shared, int n)
        {
            int i = get_global_id(0), place = get_local_id(0);
            shared[place] = i;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (i < n)
                pairs[i] = (Pair){shared[1 - place] [OP] two.y + EXTRA, one.b + (big >> 63)};
        }""")
    settings = {
        "defines": {"EXTRA": 100},
        "substitutions": {"OP": "*"},
        "include": tmp_path / "headers",
    }
    kernel = clave.Kernel(tmp_path / "k.cl", "mix", **settings)
    pairs = np.zeros(3, [("a", "i4"), ("b", "f4")])
    one = np.array((0, 0.5), pairs.dtype)
    kernel(pairs, one, (1, 2), 2**63, 8, n=3, local_size=2, round_up=True)
    assert pairs.tolist() == [(102, 1.5), (100, 1.5), (106, 1.5)]


def test_pixels_as_an_image():
    source = """kernel void k(read_only image2d_t image, sampler_t way, global float *out)
        { *out = read_imagef(image, way, (int2)(0, 0)).x; }"""
    out = np.zeros(1, np.float32)
    clave.Kernel(source)(
        clave.Pixels(np.full((2, 2, 4), 51, np.uint8)), "nearest", out, global_size=1
    )
    assert out[0] == pytest.approx(0.2)


def test_a_kernels_errors():
    with pytest.raises(clave.KernelError, match=r":1:\d+.*undeclared"):
        clave.Kernel("kernel void k() { x = 1; }")
    kernel, y = clave.Kernel(SCALE), np.ones(2, np.float32)
    for arguments, named, message in [
        ((y, y), {}, "is missing: float by"),
        ((y, y), {"bye": 1}, "did you mean 'by'"),
        ((y, y, 1), {"x": y}, "'x' is given twice"),
        ((y, y, 1, 2), {}, "too many"),
        ((y, np.ones(2), 1), {}, "f64"),
        ((y, y, "one"), {}, "'by' is text"),
        ((y, y, 1), {"global_size": 1.5}, "whole numbers"),
    ]:
        with pytest.raises(clave.ArgumentError, match=message):
            kernel(*arguments, **named)
    assert_array_equal(y, 1)


@pytest.mark.usefixtures("place")
def test_a_batch_draws_as_formulas_do():
    x, y = [2, 20, 9], [20, 22, 28]
    batch = clave.Batch().rect(1, 2, 9, 5, color="red").circle(20, 9, 6, color=(0, 0, 1), stroke=2)
    batch.polygon(x, y, opacity=0.5).line(0, 0, 30, 5).ellipse(5, 15, 4, 2).polyline(y, x)
    expected = clave.evaluate(
        """
        a = rect(ones([30, 32, 3], dtype=f32), 1, 2, 9, 5, "red")
        a = circle(a, 20, 9, 6, "blue", stroke=2)
        a = line(polygon(a, x, y, "black", opacity=0.5), 0, 0, 30, 5, "black")
        polyline(ellipse(a, 5, 15, 4, 2, "black"), y, x, "black")""",
        x=x,
        y=y,
    )
    assert_array_equal(expected[4, 5], [1, 0, 0])
    white = np.ones((30, 32, 3), np.float32)
    for image in white, clave.Array(white):
        drawn = batch.draw(image)
        assert type(drawn) is type(image)
        np.testing.assert_allclose(drawn, expected, atol=0.005)
    pixels = np.full((30, 32, 3), 255, np.uint8)
    assert batch.draw(pixels, out=pixels) is pixels
    np.testing.assert_allclose(pixels, 255 * expected, atol=2)
    batch.clear()
    assert_array_equal(batch.draw(white), white)
    with pytest.raises(clave.ArgumentError, match="one length"):
        batch.polygon([1, 2, 3], [1, 2])
    with pytest.raises(clave.Error, match="did you mean 'red'"):
        batch.rect(0, 0, 1, 1, color="redd")


def test_text_in_a_batch():
    try:
        batch = clave.Batch().text(40, 20, "Hé", 20, align="right", color="white")
    except clave.FileError as error:
        pytest.skip(str(error))
    rows, columns = np.nonzero(batch.draw(np.zeros((30, 60), np.float32)) > 0.5)
    assert rows.max() == 19
    assert 36 < columns.max() < 40


@pytest.mark.skipif(not shutil.which("lz4"), reason="it needs the lz4 program")
@pytest.mark.usefixtures("place")
def test_compression():
    def lz4(data, *flags):
        return subprocess.run(["lz4", *flags], input=data, capture_output=True, check=True).stdout

    a = np.arange(60_000, dtype=np.int32).reshape(200, 300) // 50
    for data in b"", b"abc" * 1000:
        assert lz4(clave.compress(data), "-d") == clave.decompress(lz4(data)) == data
    assert lz4(clave.compress(a.T), "-d") == a.T.tobytes()
    assert_array_equal(clave.decompress(lz4(a.tobytes()), np.int32, a.shape), a, strict=True)
    assert_array_equal(clave.decompress(clave.compress(a.astype(">i4")), ">i4"), a.ravel())
    frame = clave.compress(clave.Array(a))
    assert frame.nbytes < a.nbytes / 10
    back = clave.decompress(frame, "i32", (-1, 300))
    assert type(back) is clave.Array
    assert_array_equal(back, a)
    with pytest.raises(clave.DataError, match="cut"):
        clave.decompress(frame.numpy()[:-9])


def dlpack_flags(capsule):
    """They follow the version, the manager and the deleter in DLManagedTensorVersioned."""
    open_capsule = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )
    return ctypes.c_uint64.from_address(open_capsule(capsule, b"dltensor_versioned") + 24).value


@pytest.mark.usefixtures("place")
@pytest.mark.parametrize("copy", [None, True])
def test_dlpack_says_whether_it_is_a_copy(copy):
    array = clave.Array(np.arange(3.0))
    is_copy = not np.shares_memory(np.from_dlpack(array, copy=copy), np.asarray(array))
    assert is_copy or not copy
    assert dlpack_flags(array.__dlpack__(max_version=(1, 0), copy=copy)) == 2 * is_copy
    assert '"dltensor"' in repr(array.__dlpack__(copy=copy))
