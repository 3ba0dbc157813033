"""CLBlast's product, on the queue and the buffers of a Clave context."""

import ctypes
from ctypes import byref, c_size_t, c_void_p
from ctypes.util import find_library
from typing import Any

import numpy as np
from numpy.typing import NDArray

from binding import BUILD, Array, Context
from harness.work import Call

ROW_MAJOR, AS_IT_IS = 101, 111


def product(_: Context, a: NDArray[Any], b: NDArray[Any]) -> Call | None:
    """Of square matrices; None if CLBlast is not installed."""
    path = find_library("clblast")
    if not path:
        return None
    context = Context(Context().device_name)  # by name, since the host has no queue
    clave, opencl = ctypes.CDLL(str(BUILD / "libclave.so")), ctypes.CDLL("libOpenCL.so.1")
    gemm = ctypes.CDLL(path)["CLBlastDgemm" if a.dtype == np.float64 else "CLBlastSgemm"]
    number, side, queue = np.ctypeslib.as_ctypes_type(a.dtype), c_size_t(len(a)), c_void_p()
    clave.clave_context_get_native(context, None, None, byref(queue))
    arrays = [context.upload(each) for each in (a, b, np.zeros_like(a))]

    def matrix(array: Array) -> tuple[c_void_p, c_size_t, c_size_t]:
        buffer = c_void_p()
        clave.clave_array_get_native(array, byref(buffer), None)
        return buffer, c_size_t(0), side

    first, second, result = map(matrix, arrays)
    arguments = (side, side, side, number(1), *first, *second, number(0), *result, byref(queue))

    def call() -> Array:
        if status := gemm(ROW_MAJOR, AS_IT_IS, AS_IT_IS, *arguments, None):
            raise SystemExit(f"CLBlast failed with {status}")
        opencl.clFinish(queue)
        return arrays[2]

    return call
