"""Launches a kernel while it still runs over a smaller range, in the given number of contexts.

This is a program of its own, since a driver that cannot bear that ends the process.
"""

import sys

import numpy as np

from binding import Context
from kernel_binding import Program

SOURCE = """
kernel void linger(global int *a)
{
    volatile int idle = 0;
    while (get_global_id(0) == 0 && idle < 1 << 22)
        idle++;
    a[get_global_id(0)] += 1;
}
"""

contexts = [Context() for _ in range(int(sys.argv[1]))]
kernels = [Program(context, SOURCE).kernel() for context in contexts]
for first in range(1, 33, 8):
    turns = range(first, first + 8)
    arrays = [contexts[i % len(contexts)].upload(np.zeros(64 * i, np.int32)) for i in turns]
    for i, array in zip(turns, arrays, strict=True):
        kernels[i % len(kernels)].set(array).over(group=[64]).launch()
    assert all((array.read() == 1).all() for array in arrays)
