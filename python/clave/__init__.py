"""Array formulas on any CPU or OpenCL device, and your own kernels.

>>> import clave
>>> clave.evaluate("(a - mean(a)) / std(a)", a=[1.0, 3.0])
array([-1.,  1.])
"""

from ._array import Array, explain, wait
from ._context import Context, Device, default_context, devices, set_default_context
from ._core import VERSION as __version__
from ._drawing import Batch
from ._errors import (
    ArgumentError,
    DataError,
    DeviceError,
    Error,
    FileError,
    ForkError,
    FormulaError,
    KernelError,
    OutOfMemoryError,
)
from ._formula import Formula, compile, evaluate
from ._host import Pixels
from ._kernel import Kernel
from ._lz4 import compress, decompress
from ._paint import Gradient, affine, linear_gradient, radial_gradient
from ._pictures import Window, imread, imwrite

__all__ = [
    "ArgumentError",
    "Array",
    "Batch",
    "Context",
    "DataError",
    "Device",
    "DeviceError",
    "Error",
    "FileError",
    "ForkError",
    "Formula",
    "FormulaError",
    "Gradient",
    "Kernel",
    "KernelError",
    "OutOfMemoryError",
    "Pixels",
    "Window",
    "__version__",
    "affine",
    "compile",
    "compress",
    "decompress",
    "default_context",
    "devices",
    "evaluate",
    "explain",
    "imread",
    "imwrite",
    "linear_gradient",
    "radial_gradient",
    "set_default_context",
    "wait",
]

# Pickles and tracebacks then name clave itself, so the modules behind it are free to change.
for _name in set(__all__) - {"__version__"}:
    globals()[_name].__module__ = __name__
