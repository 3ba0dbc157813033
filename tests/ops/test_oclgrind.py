"""The GPU-shaped kernels under Oclgrind, which reports races and stray accesses."""

import os
from pathlib import Path

import numpy as np
import pytest
from numpy.linalg import cholesky, inv, qr, svdvals
from scipy import ndimage

from command import succeed

DRIVER = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
pytestmark = pytest.mark.skipif(not DRIVER.exists(), reason="Debian's oclgrind is not installed")


@pytest.mark.parametrize("group_size", [256, 64])
@pytest.mark.parametrize(
    ("shape", "formula", "reference"),
    [
        ((4099,), "a[::-1] * 2 + roll(a, 3)", lambda a: a[::-1] * 2 + np.roll(a, 3)),
        ((20_001,), "(a - mean(a)) / std(a)", lambda a: (a - a.mean()) / a.std()),
        ((67, 131), "transpose(a)", np.transpose),
        ((1501, 3), "a * f32([1, 2, 3])", lambda a: a * [1, 2, 3]),
        ((3001, 3), "sum(a, axis=0)", lambda a: a.sum(0)),
        ((1501, 3), "sum(a, axis=1)", lambda a: a.sum(1)),
        ((700, 21), "max(a, axis=0)", lambda a: a.max(0)),
        ((21, 701), "var(a, axis=1)", lambda a: a.var(1)),
        ((999,), "a[i32(a * 999)]", lambda a: a[(a * 999).astype(int)]),
        ((9001,), "cumsum(a * 2)", lambda a: np.cumsum(a * 2.0, dtype=float)),
        ((70, 13), "cumsum(a, axis=1)", lambda a: a.cumsum(1)),
        ((5, 301), "cumsum(i32(a * 9), axis=1)", lambda a: (a * 9).astype(int).cumsum(1)),
        ((9001,), "a[a > 0.5]", lambda a: a[a > 0.5]),
        ((9, 250), "sort(round(a * 4 - 2))", lambda a: np.sort(np.round(a * 4 - 2))),
        ((9, 250), "argsort(a)", lambda a: np.argsort(a, kind="stable")),
        ((4500,), "sort(a)", np.sort),
        ((2, 2100), "argsort(f64(a))", lambda a: np.argsort(a, kind="stable")),
        ((4099,), "searchsorted(arange(5000), a * 5000)", lambda a: np.ceil(a * 5000)),
        (
            (999,),
            "lookup(arange(999), argsort(a), a)",
            lambda a: a[np.argsort(np.argsort(a, stable=True))],
        ),
        (
            (999,),
            "cummax(a, by=arange(999) % 3)",
            lambda a: np.maximum.accumulate(a.reshape(-1, 3)).ravel(),
        ),
        ((9001,), "histogram(a, 7)", lambda a: np.histogram(a, 7)[0]),
        ((9001,), "bincount(i32(a * 3000 * 3))", lambda a: np.bincount((a * 3000 * 3).astype(int))),
        ((9001,), "bincount(a > 0.5, a)", lambda a: np.bincount(a > 0.5, a)),
        ((9001,), "bincount(a > 0.5, a, 3000)", lambda a: np.bincount(a > 0.5, a, 3000)),
        ((67, 132), "pad(a, 1)[2:, :-2] + a", lambda a: np.pad(a, 1)[2:, :-2] + a),
        ((999,), "x = a; repeat 9 { x = x / 2 + a }; sum(x)", lambda a: a.sum() * (2 - 2**-9)),
        ((4099,), "repeat 3 { a = roll(a, 1) }", lambda a: np.roll(a, 3)),
        (
            (40, 70),
            "repeat 5 { a = roll(a, (1, -2), axis=(0, 1)) }",
            lambda a: np.roll(a, (5, -10), (0, 1)),
        ),
        ((21, 301), "a - mean(a, axis=1, keepdims=true)", lambda a: a - a.mean(1, keepdims=True)),
        (
            (130, 2),
            "min(sum((a[:, None] - a[::-1] - 1)**2, axis=2), axis=1)",
            lambda a: ((a[:, None] - a - 1) ** 2).sum(2).min(1),
        ),
        ((67, 35), "a @ a[::-1].T", lambda a: a @ a[::-1].T),
        ((701, 9), "a.T @ a", lambda a: a.T @ a),
        ((201, 5, 7), "a @ matrix_transpose(a)", lambda a: a @ a.mT),
        ((37, 37), "inv(a + 9 * eye(37)[::-1])", lambda a: inv(a + 9 * np.eye(37)[::-1])),
        ((67, 67), "cholesky(a + 70 * eye(67))", lambda a: cholesky(a + 70 * np.eye(67))),
        ((37, 19), "qr(a).Q", lambda a: qr(a).Q),
        ((2, 9, 9), "svdvals(a)", svdvals),
        ((5, 264), "abs(rfft(a))", lambda a: abs(np.fft.rfft(a))),
        ((30, 21), "ifft2(a * 1j).imag", lambda a: np.fft.ifft2(a * 1j).imag),
        ((4200,), "fft(a).real", lambda a: np.fft.fft(a).real),
        ((21, 70), "median_filter(a, 5)", lambda a: ndimage.median_filter(a, 5, mode="nearest")),
        ((21, 70), "erode(a, 15)", lambda a: ndimage.minimum_filter(a, 15, mode="nearest")),
        ((21, 70), 'sobel(a, "x")', lambda a: ndimage.sobel(a, mode="nearest")),
        ((21, 70), "blend(a, a, angle=180)", lambda a: a[::-1, ::-1]),
    ],
    ids=range(44),
)
@pytest.mark.not_sanitized
def test_no_race_or_stray_access(tmp_path, group_size, shape, formula, reference):
    (tmp_path / "oclgrind.icd").write_text(f"{DRIVER}\n")
    a = np.random.default_rng(0).random(shape, np.float32)
    np.save(tmp_path / "a.npy", a)
    environment = os.environ | {
        "OCL_ICD_VENDORS": str(tmp_path),
        "OCLGRIND_DATA_RACES": "1",
        "CLAVE_DEVICE": "Oclgrind",
        "CLAVE_TUNING": f"gpu group_size={group_size}",
    }
    # Oclgrind misreads the optimized form of pad's nested choices, which real drivers get right.
    if "pad" in formula:
        environment |= {
            "OCLGRIND_BUILD_OPTIONS": "-cl-opt-disable",
            "CLAVE_CACHE_DIR": str(tmp_path),
        }
    finished = succeed("eval", formula, "a=a.npy", "-o", "out.npy", cwd=tmp_path, env=environment)
    assert finished.stderr == ""
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), reference(a), rtol=1e-5, atol=1e-5)
