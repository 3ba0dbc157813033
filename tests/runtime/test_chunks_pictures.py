"""Pictures that are larger than the device come out as they do whole."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pictures import noise

clave = pytest.importorskip("clave")

LIMIT = 2**20
IMAGE = noise(600, 700, 3).astype(np.float32) / 255
INPUTS = {
    "img": IMAGE,
    "other": IMAGE[::-1].copy(),
    "logo": noise(20, 30, 4) / np.float32(255),
    "x": np.linspace(-20, 700, 90, dtype="f4"),
}


@pytest.mark.parametrize(
    "text",
    [
        "rotate(img, 33)",
        'rotate(invert(img), 100, filter="lanczos", edge="clamp", expand=true)',
        'warp(img, [[1, 0.2, 900], [0.3, -1, 7]], filter="bicubic", edge="wrap")',
        "warp(img, [[1, 0.2, 9], [0.1, 1, 7], [0.001, 0, 1]])",
        "blend(img, logo, x, x * 0.8, 50)",
        "blend(img, other, opacity=0.5)",
        "blend(img, other, 30.5, -70.25, 900, 500)",
        'blend(img, other, 3, 9, mode="multiply")',
        "blend(img, logo, x, 600 - x, 60, angle=x)",
        'text(polygon(circle(img, x, x, 30, "red"), x, x * x % 600, "tan"), 9, 300, 7, 99, "red")',
        'path(img, "M 9 9 C 900 0 0 900 690 590", linear_gradient(0, 0, 0, 99, eye(3)), stroke=40)',
        'rect(img, x[::9], x[::9], 90, 50, other, radius=9, clip="M 0 0 700 0 0 600")',
        "median_filter(img, 5) + erode(img, 40) + sobel(img) + bilateral(img, 1)",
        "threshold(img) + equalize(unorm8(img)) + levels(img)",
    ],
    ids=lambda text: text[:30],
)
def test_formulas(text):
    found = clave.compile(text, context=clave.Context(memory_limit=LIMIT))(**INPUTS)
    assert_allclose(found, clave.evaluate(text, **INPUTS), 0, 2e-3)


def test_a_batch():
    def draw(context):
        batch = clave.Batch(context=context).circle(300, 300, 250, color="#f008")
        batch.sprites(INPUTS["logo"], INPUTS["x"], INPUTS["x"], 80, angle=20)
        return batch.text(90, 400, "Clave", 200).draw(IMAGE)

    assert_allclose(draw(clave.Context(memory_limit=LIMIT)), draw(None), 0, 2e-3)
