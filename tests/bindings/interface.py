"""The Python package's declarations of the C interface.

They are loaded without the package, whose extension may not be built and holds a second core.
"""

import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from clave import _interface as _shared
else:
    _path = Path(__file__).resolve().parents[2] / "python/clave/_interface.py"
    _specification = importlib.util.spec_from_file_location("clave_interface", _path)
    _shared = importlib.util.module_from_spec(_specification)
    _specification.loader.exec_module(_shared)

DTYPES, TYPE_NAMES, SIGNATURES = _shared.DTYPES, _shared.TYPE_NAMES, _shared.SIGNATURES
Functions = _shared.Functions
ParameterInfo = _shared.ParameterInfo
Signatures = _shared.Signatures
lengths, make, status = _shared.lengths, _shared.make, _shared.status
