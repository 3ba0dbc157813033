"""The host and a CPU's driver, on the same kernels.

Most other tests reach the kernels that suit a CPU only through the host's own compiler. These take
every one of them through OpenCL too, and expect the same bits.
"""

import re

import numpy as np
import pytest

from command import REPOSITORY
from tuning import tuned_context

random = np.random.default_rng(26)
A, B = random.random((2, 70_001), np.float32)
INPUTS = {
    "a": A,
    "b": B,
    "d": A.astype(float),
    "k": random.integers(0, 500, A.size, np.int32),
    "m": A[: 150 * 150].reshape(150, 150),
    "rows": A[: 5000 * 5].reshape(5000, 5),
    "tiny": A[: 700 * 9].reshape(700, 3, 3),
    "img": A[: 90 * 130 * 4].reshape(90, 130, 4),
    "grey": (A[: 90 * 130] * 256).astype(np.uint8).reshape(90, 130),
}
FORMULAS = [
    "sin(a * 1e6) + atan(b) * erf(a) - tanh(b) ^ a + cbrt(log(a)) + exp(b) % a",
    "f16(a), i8(a * 300), k // 7, a[k], random(len(a), seed=3), (a + 1j) * (b - 2j)",
    "sum(a), prod(a + 0.6), std(a), argmax(b), sum(k), norm(a), max(k), corr(a, b)",
    "rows / sum(rows, axis=1, keepdims=true), cumsum(rows, axis=1), cumprod(m + 0.6, axis=0)",
    "x = m; repeat 12 { x = (roll(x, 1, axis=0) + roll(x, 1, axis=1) + x) / 3 }; x",
    "cumsum(a), a[b > 0.5], cummax(a), cumprod(d + 0.6), ewma(a, 0.1)",
    "lfilter([1, 0.5], [1, -0.5, 0.25], a)",
    "argsort(a), sort(rows, axis=1), sort(m, axis=1)",
    "searchsorted(sort(b[:5000]), a), interp(a, sort(b[:99]), a[:99])",
    "mean(a, by=k), sum(d, by=k), max(a, by=k), sum(k, by=k), prod(a + 0.6, by=k), bincount(k)",
    "cumsum(a, by=k), lookup(k, arange(500), a[:500])",
    "moving_mean(a, 100), moving_max(a, 9000), moving_std(a, 5), convolve(a, b[:5])",
    "m @ m, m @ a[:150], tiny @ tiny, reshape(m, [225, 10, 10]) @ m[:10, :10]",
    "solve(m, m), cholesky(m @ transpose(m) + eye(150))",
    "qr(m)[1], eigh(m[:8, :8])[0]",
    "solve(tiny, tiny), cholesky(tiny @ matrix_transpose(tiny)), eigvalsh(tiny)",
    "a ^ 1.5, prod(a[:99] + 1j), mean(a, by=k * 1000003), add_at(b, k * 100, a)",
    "transpose(rows[:, :3]) @ rows[:, :3], a[:260] @ reshape(a[:67600], [260, 260])",
    "x = m; for i in range(3) { x[k[i] % 9, :] = x[i] + 1 }; x, mean(a, by=k * 90)",
    "filter2d(img, m[:5, :5])",
    "fft(m), rfft(a[:1024])",
    "unorm8(blur(unorm8(img), 2)), box_blur(img, 30), resize(img, 50, 30)",
    "sharpen(img, 1), rotate(img, 20), gamma(img, 2.2), colormap(m)",
    "blend(img, img[:9, :9], a[:70] * 99, b[:70] * 80)",
    'circle(line(img, 0, 0, a[:9] * 99, 80, "red"), 40, 40, 20, "blue")',
    'text(polygon(img, a[:9] * 99, b[:9] * 80, "red"), 5, 40, "Clave", 20, "white")',
    "median_filter(img, 3), median_filter(grey, 11), erode(img, 3), bilateral(img, 1)",
    "canny(img), label(m > 0.5)",
    "blend(img, unorm8(img), a[:9] * 99, b[:9] * 80, 30, angle=a[:9] * 360)",
]
# Only a GPU's shapes use these, and the `gpu_shaped` fixture takes those through OpenCL.
FOR_GPUS = re.compile(
    r"tiles|groups|teams|held|warp|digit|mma|tensor|carry_|/shuffles|aligned|arrivals"
    r"|sort_network|stages|short_rows|scan/(group|tile)|/count\.|cell_shared|_items|/doubles|jacobi"
)
# These are in no formula's program.
FOR_OTHERS = re.compile(r"^(jit|lz4|user_kernel)/|prepare_records")


def opened(device):
    """The settings for products follow the instructions in use, which the two may not share."""
    return tuned_context("product_columns=32 blas_length=0", device=device)


@pytest.fixture(scope="module")
def driver(context):
    found = opened("cpu")
    if found.device_name.startswith("the host"):
        pytest.skip("there is no driver for the CPU")
    return found


def compiled(context, formula):
    used = {name: data for name, data in INPUTS.items() if re.search(rf"\b{name}\b", formula)}
    return context.compile(formula).set(**used)


def bits_of(result):
    """With one NaN for all."""
    values = result.read()
    return np.where(values == values, values, np.nan).astype(values.dtype).tobytes()


@pytest.mark.not_sanitized
@pytest.mark.parametrize("formula", FORMULAS, ids=range(len(FORMULAS)))
def test_they_agree(driver, formula):
    ours, theirs = (compiled(each, formula).run() for each in (opened("host"), driver))
    differing = [
        i for i, pair in enumerate(zip(ours, theirs, strict=True)) if len({*map(bits_of, pair)}) > 1
    ]
    assert not differing


@pytest.mark.not_sanitized
def test_every_template_is_among_them(driver):
    programs = "".join(compiled(driver, formula).explain() for formula in FORMULAS)
    missing = []
    for path in sorted((REPOSITORY / "src").rglob("*.cl")):
        name = path.relative_to(REPOSITORY / "src").as_posix()
        heading = next(
            line
            for line in path.read_text().splitlines()
            if "#include" not in line and len(line) > 30
        )
        if not FOR_GPUS.search(name) and not FOR_OTHERS.search(name) and heading not in programs:
            missing.append(name)
    assert not missing, " ".join(missing)
