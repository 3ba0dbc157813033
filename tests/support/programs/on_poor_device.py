"""Works for the small GPU of drivers/poor.c. Its argument is the name of one group of them."""

import sys

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

import lz4_binding as lz4
from binding import ClaveError, Context
from kernel_binding import Local, Program

random = np.random.default_rng(1)
A = random.random(20_011, np.float32)
KEYS = random.integers(0, 700, A.size, np.int32)
MATRIX = A[: 67 * 131].reshape(67, 131)
IMAGE = A[: 50 * 90 * 3].reshape(50, 90, 3)
LARGE = random.random(700_001, np.float32)  # more than its largest buffer
INPUTS = {"a": A, "k": KEYS, "m": MATRIX, "img": IMAGE, "large": LARGE}


def compare(context, cases):
    for text, expected in cases.items():
        found = context.evaluate(text, **INPUTS)
        np.testing.assert_allclose(found, expected, rtol=2e-5, atol=2e-5, err_msg=text)


def arrays(context):
    points = np.sort(A[:100])
    cases = {
        "(a - mean(a)) / std(a)": (A - A.mean()) / A.std(),
        "sum(transpose(m) * m[:, 0], axis=1)": (MATRIX.T * MATRIX[:, 0]).sum(1),
        "cumsum(k)": np.cumsum(KEYS),
        "mean(a, by=k)": np.bincount(KEYS, A) / np.bincount(KEYS),
        "moving_std(a, 100)[99:]": sliding_window_view(A, 100).std(1),
        'convolve(a, a[:300], "valid")': np.convolve(A, A[:300], "valid"),
        "interp(a, sort(a[:100]), a[:100])": np.interp(A, points, A[:100]),
    }
    compare(context, cases)


def order(context):
    cases = {
        "a[a > 0.5]": A[A > 0.5],
        "argsort(k)": np.argsort(KEYS, kind="stable"),
        "median(a)": np.median(A),
        "bincount(k)": np.bincount(KEYS),
    }
    compare(context, cases)


def matrices(context):
    square = MATRIX[:, :67] + 9 * np.eye(67, dtype=np.float32)
    cases = {
        "m @ m[::-1].T": MATRIX @ MATRIX[::-1].T,
        "inv(m[:, :67] + 9 * eye(67, dtype=f32))": np.linalg.inv(square),
        "svdvals(m[:, :9])": np.linalg.svdvals(MATRIX[:, :9]),
    }
    compare(context, cases)


def pictures(context):
    cases = {
        "blur(img, 3)": ndimage.gaussian_filter(IMAGE, (3, 3, 0), mode="nearest"),
        "box_blur(img, 20)": ndimage.uniform_filter(IMAGE, (41, 41, 1), mode="nearest"),
        "resize(0 * img + 0.5, 31, 17)": np.full((17, 31, 3), 0.5),
        'sum(rect(zeros((40, 40, 3)), 4, 5, 20, 10, "red"))': 200,
    }
    compare(context, cases)


def small_buffers(context):
    compare(context, {"large - max(large)": LARGE - LARGE.max(), "sort(large)": np.sort(LARGE)})
    with pytest.raises(ClaveError, match="largest buffer"):
        context.upload(LARGE)


def compression(context):
    data = np.tile(KEYS, 40).tobytes()
    packer, unpacker = lz4.Stream(context, "compressor"), lz4.Stream(context, "decompressor")
    assert unpacker.feed(packer.feed(data) + packer.end()) + unpacker.end() == data


def doubles(context):
    (thirds,) = context.compile("a / 3", f32="false").set(a=np.arange(5.0)).run()
    np.testing.assert_array_equal(thirds.read(), np.arange(5.0) / 3)
    np.testing.assert_array_equal(context.evaluate("f64(a) / 3", a=A), A.astype(float) / 3)


def refusals(context):
    source = """kernel void f(global float *a, local float *tile)
                { tile[get_local_id(0)] = 2; a[get_global_id(0)] = tile[get_local_id(0)]; }"""
    kernel, a = Program(context, source).kernel(), context.upload(A[:512])
    kernel.over(512, group=[16]).set(a, Local(1024)).run()
    assert (a.read() == 2).all()
    with pytest.raises(ClaveError, match=r"128.*(16|64)"):
        kernel.over(512, group=[128]).run()
    with pytest.raises(ClaveError, match="local memory"):
        kernel.over(512, group=[16]).set(a, Local(20_000)).run()


GROUPS = [arrays, order, matrices, pictures, small_buffers, compression, doubles, refusals]

if __name__ == "__main__":
    poor = Context(f32="true")
    assert poor.device_name == "Poor GPU"
    globals()[sys.argv[1]](poor)
