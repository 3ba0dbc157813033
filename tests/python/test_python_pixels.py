"""Pixels in memory that C's rules of alignment would not allow."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

clave = pytest.importorskip("clave")


@pytest.mark.parametrize(
    ("dtype", "offset", "pitch"), [("<u2", 0, 31), ("<u2", 1, 30), (">u2", 0, 30)]
)
def test_rows_of_any_pitch(dtype, offset, pitch):
    def rows_in(memory):
        return np.ndarray((4, 5, 3), dtype, memory, offset, (pitch, 6, 2))

    source = np.random.default_rng(0).integers(0, 256, 130, np.uint8)
    target, expected = np.full((2, 130), 7, np.uint8)
    image = rows_in(source)
    rows_in(expected)[...] = 65535 - image
    clave.evaluate("invert(img)", out=clave.Pixels(rows_in(target)), img=clave.Pixels(image))
    assert_array_equal(target, expected)
    resident = clave.Array(clave.Pixels(image))
    assert resident.type_name == "unorm16"
    assert_array_equal(resident.numpy(), image)
