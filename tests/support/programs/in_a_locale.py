"""Uses the library from a program whose locale has a decimal comma."""

import locale

import numpy as np
import pytest

from binding import ClaveError, Context
from kernel_binding import Program

locale.setlocale(locale.LC_ALL, "")
assert locale.localeconv()["decimal_point"] == ","
context = Context(memory_limit="1.5G")
a = np.float32([1, 2])
assert list(context.evaluate("a * 1.5 + 2.5e-1 + k", a=a, k=0.5)) == [2.25, 3.75]
blurred = context.evaluate("blur(ones((4, 4)) / 2, 1.5)")
np.testing.assert_allclose(blurred, 0.5, rtol=1e-6)
kernel = Program(context, "kernel void f(global float *a, int n) { *a = n * 0.5f; }").kernel()
kernel.set(context.borrow(a), 3).over(1).run()
assert a[0] == 1.5
with pytest.raises(ClaveError, match=r"2\.5"):
    kernel.set(n=2.5)
