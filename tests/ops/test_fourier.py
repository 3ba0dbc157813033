"""Transforms against SciPy's in extended precision. Their errors may be twice NumPy's."""

import re

import numpy as np
import pytest
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from binding import ClaveError
from command import succeed
from plan_steps import steps
from tuning import tuned_context

WIDER = {"f": np.longdouble, "c": np.clongdouble}


def noise(shape, dtype=np.complex64):
    parts = np.random.default_rng(shape).standard_normal((2, *np.atleast_1d(shape)))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


def error(found, exact):
    return np.linalg.norm((found - exact).ravel()) / np.linalg.norm(exact.ravel())


def check(context, name, a, **options):
    """NumPy may compute singles as doubles, so the same code in SciPy gives the error to match."""
    text = f"{name}(a{''.join(f', {key}={value!r}' for key, value in options.items())})"
    found, usual = context.evaluate(text, a=a), getattr(scipy.fft, name)(a, **options)
    assert (found.dtype, found.shape) == (usual.dtype, usual.shape)
    exact = getattr(scipy.fft, name)(a.astype(WIDER[a.dtype.kind]), **options)
    allowed = 2 * max(error(usual, exact), np.finfo(a.dtype).eps / 4)
    assert error(found, exact) <= allowed, (text, a.shape)


@pytest.mark.parametrize(
    ("name", "dtype"), [("fft", np.complex64), ("fft", np.complex128), ("rfft", np.float64)]
)
@pytest.mark.parametrize("first", range(1, 9))
@pytest.mark.not_sanitized
def test_every_length_up_to_512(context, name, dtype, first):
    """In parts, since a GPU builds a program for each."""
    for length in range(first, 513, 8):
        check(context, name, noise((16, length), dtype))


@pytest.mark.parametrize(
    "length", [*range(1, 33), 64, 74, 105, 121, 127, 251, 257, 384, 502, 512, 1000, 37 * 41]
)
def test_each_kind_of_radix_gpu_shaped(gpu_shaped, length):
    check(gpu_shaped, "fft", noise((19, length)))


@pytest.mark.parametrize("length", [4096, 2**17, 3**5 * 5**2 * 7, 10_007, 2 * 4099, 251 * 241])
def test_long_lines(context, length):
    check(context, "ifft", noise((length,)))


@pytest.mark.parametrize("length", [2, 30, 45, 2**15])
def test_real_lines(context, length):
    check(context, "rfft", noise((9, length), np.float32))
    check(context, "irfft", noise((9, length // 2 + 1)), n=length)


@pytest.mark.parametrize(
    ("name", "dtype", "options"),
    [
        ("fft", np.complex128, {"axis": 0, "n": 20, "norm": "ortho"}),
        ("fft", np.float32, {"axis": 1, "n": 7, "norm": "forward"}),
        ("rfft", np.float32, {"axis": 1}),
        ("irfft", np.complex64, {"axis": 1}),
        ("ifft2", np.complex64, {"s": (16, 8)}),
        ("fftn", np.complex64, {}),
        ("rfftn", np.float64, {"axes": (0, 2), "s": (12, 22)}),
        ("irfft2", np.complex64, {}),
    ],
    ids=str,
)
def test_axes_lengths_and_norms(context, name, dtype, options):
    check(context, name, noise((12, 15, 19), dtype), **options)


def test_each_kind_of_line_gpu_shaped(gpu_shaped):
    """Lengths that are even or odd, and so on, differ only in the graph, which the others test."""
    check(gpu_shaped, "ifft", noise((2**13,)))
    check(gpu_shaped, "fft", noise((12, 15, 3), np.complex128), axis=1, n=16, norm="ortho")
    check(gpu_shaped, "rfft", noise((9, 32), np.float32))
    check(gpu_shaped, "irfft", noise((9, 17)))
    check(gpu_shaped, "fft", noise((127, 11)), axis=0)


def test_long_columns_and_strides(context):
    check(context, "fft", noise((5000, 6))[::-1, ::2], axis=0)


def test_empty_arrays(context):
    assert context.evaluate("fft(a)", a=np.zeros((0, 4))).shape == (0, 4)
    assert context.evaluate("irfft(a)", a=np.zeros((0, 4))).shape == (0, 6)
    assert context.evaluate("rfft(a, 4)", a=np.zeros((2, 0))).tolist() == [[0] * 3] * 2


def test_a_nan_spoils_only_its_own_line(each_shape):
    a = noise((16, 30))
    a[3, 5] = np.nan
    assert np.array_equal(np.isnan(each_shape.evaluate("fft(a)", a=a)), np.isnan(np.fft.fft(a)))


def test_a_window_and_a_magnitude_cost_no_pass(each_shape):
    a, w = noise((40, 64), np.float32), noise((64,), np.float32)
    assert steps(each_shape, "abs(rfft(a * w))", a=a, w=w) == ["transform"]
    h = noise((33,))
    assert steps(each_shape, "irfft(rfft(a) * h)", a=a, h=h) == ["transform"] * 2
    found = each_shape.evaluate("irfft(rfft(a) * h)", a=a, h=h)
    assert error(found, np.fft.irfft(np.fft.rfft(a) * h)) < 1e-6


def test_spectrogram(each_shape):
    x = noise((2, 3001), np.float32)
    frames = sliding_window_view(x, 100, axis=-1)[:, ::33] * np.hanning(100)
    found = each_shape.evaluate("spectrogram(x, 100, 33)", x=x)
    assert found.dtype == np.float32
    assert error(found, abs(np.fft.rfft(frames))) < 1e-6


@pytest.mark.parametrize(
    "text",
    [
        "fftfreq(7, 0.1)",
        "rfftfreq(8)",
        "fftshift(a)",
        "ifftshift(a, 1)",
        "hanning(9)",
        "hanning(1)",
    ],
)
def test_helpers(context, text):
    a = noise((3, 5))
    expected = eval(text, vars(np.fft) | {"a": a, "hanning": np.hanning})
    np.testing.assert_allclose(context.evaluate(text, a=a), expected, atol=1e-15)


def test_in_chunks():
    a = noise((300, 320))
    check(tuned_context("", memory_limit="200K"), "fft", a)
    x = a.real.ravel()
    found = tuned_context("", memory_limit="200K").evaluate("spectrogram(x, 64, 64)", x=x)
    assert error(found, abs(np.fft.rfft(x.reshape(-1, 64) * np.hanning(64)))) < 1e-6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fft([])", "from 1 to 2^30 points"),
        ("fft([1], 0)", "from 1 to 2^30 points"),
        ("fft(3)", "needs 1 axis"),
        ("fft2([1, 2])", "needs 2 axes"),
        ("rfft([1j])", "needs real numbers"),
        ("fft([1], norm='none')", '"ortho"'),
        ("fftn([[1]], s=[1], axes=[0, 1])", "one length for each"),
        ("spectrogram(zeros((1000, 2)))", "x.T"),
    ],
)
def test_mistakes(context, text, message):
    with pytest.raises(ClaveError, match=re.escape(message)):
        context.evaluate(text)


@pytest.mark.not_sanitized
def test_no_race_or_stray_access(tmp_path, oclgrind_environment):
    a = noise((3, 150))
    np.save(tmp_path / "a.npy", a)
    texts = ["fft(a)", "fft(a, 127)", "fft(a, 74)", "rfft(a.real, 64)", "irfft(a, 30)", "fft2(a)"]
    tuning = {"OCLGRIND_DATA_RACES": "1", "CLAVE_TUNING": "gpu group_size=32"}
    formula = f"concat({', '.join(texts)}, axis=1)"
    arguments = ("eval", formula, "a=a.npy", "-o", "out.npy")
    assert succeed(*arguments, cwd=tmp_path, env=oclgrind_environment | tuning).stderr == ""
    expected = np.hstack([eval(text, vars(np.fft) | {"a": a}) for text in texts])
    assert error(np.load(tmp_path / "out.npy"), expected) < 1e-6
