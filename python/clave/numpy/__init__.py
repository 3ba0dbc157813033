"""NumPy's functions, recorded and fused: `import clave.numpy as np`.

Whatever Clave lacks is NumPy's own. A function then warns once, or with CLAVE_STRICT=1 raises.
"""
# ruff: noqa: F403

from typing import Any as _Any

import numpy as _numpy

from . import _fallback
from . import fft as fft
from . import linalg as linalg
from . import random as random
from ._creation import *
from ._elementwise import *
from ._fallback import FallbackError as FallbackError
from ._fallback import FallbackWarning as FallbackWarning
from ._indexing import *
from ._inspection import *
from ._joining import *
from ._numerical import *
from ._products import *
from ._reductions import *
from ._searching import *
from ._ufuncs import Ufunc as _Ufunc
from ._views import *

__array_api_version__ = "2025.12"

# These are the host's by their nature, so they do not warn.
ON_HOST = {
    *("array2string", "array_repr", "array_str", "base_repr", "binary_repr"),
    *("format_float_positional", "format_float_scientific"),
    *("frombuffer", "fromfile", "fromiter", "fromstring", "genfromtxt", "load", "loadtxt"),
    *("save", "savetxt", "savez", "savez_compressed"),
}
# And these see no arrays.
_UNCHANGED = {
    *("broadcast_shapes", "isdtype", "issubdtype", "iterable", "min_scalar_type", "promote_types"),
    *("get_printoptions", "printoptions", "set_printoptions", "geterr", "seterr"),
    *("get_include", "show_config", "show_runtime"),
}

__all__ = sorted({*_numpy.__all__} - {"__version__"})


def __getattr__(name: str) -> _Any:
    if name.startswith("__") and name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    found = getattr(_numpy, name)
    if isinstance(found, _numpy.ufunc):
        found = _Ufunc(name)
    elif name in ON_HOST:
        found = _fallback.on_host(name)
    elif name not in _UNCHANGED:
        found = _fallback.lacking(name)
    globals()[name] = found
    return found


def __dir__() -> list[str]:
    return __all__
