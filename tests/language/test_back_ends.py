"""The host and a CPU's driver, on the same kernels.

Most other tests reach the kernels that suit a CPU only through the host's own compiler. These take
the conformance set through OpenCL too, and expect the same bits.
"""

import numpy as np
import pytest

from conformance_binding import CASES, compiled
from tuning import tuned_context


def opened(device):
    """The settings for products follow the instructions in use, which the two may not share."""
    return tuned_context("product_columns=32 blas_length=0", device=device)


@pytest.fixture(scope="module")
def driver(context):
    found = opened("cpu")
    if found.device_name.startswith("the host"):
        pytest.skip("there is no driver for the CPU")
    return found


def bits_of(result):
    """With one NaN for all."""
    values = result.read()
    return np.where(values == values, values, np.nan).astype(values.dtype).tobytes()


@pytest.mark.not_sanitized
@pytest.mark.parametrize("case", CASES)
def test_they_agree(driver, case):
    ours, theirs = (compiled(each, case).run() for each in (opened("host"), driver))
    differing = [
        i for i, pair in enumerate(zip(ours, theirs, strict=True)) if len({*map(bits_of, pair)}) > 1
    ]
    assert not differing
