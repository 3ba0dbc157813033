"""A formula, a kernel and an error, from Python."""

import numpy as np

import clave

SOURCE = "kernel void scale(global float *z, float by) { z[get_global_id(0)] *= by; }"

a = np.array([2, 4, 4, 4, 5, 5, 7, 9], np.float32)
z = clave.evaluate("(a - mean(a)) / std(a)", a=a)
print(*(f"{value:g}" for value in z))

clave.Kernel(SOURCE)(z, by=10)
print(*(f"{value:g}" for value in z))

try:
    clave.evaluate("maen(a)", a=a)
except clave.FormulaError as error:
    print(error)
