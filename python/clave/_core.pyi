from typing import Any, TypeAlias

from numpy.typing import NDArray

VERSION: str

class Handle:
    """Owns a clave_array. If it is on the host, it is also a buffer of its bytes."""

    _as_parameter_: int
    type: int
    shape: tuple[int, ...]
    is_on_host: bool
    is_text: bool

    def __init__(self, address: int, /) -> None: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...

# A tuple is an element type and memory to borrow, bytes are a formula, and None offers a name.
Operand: TypeAlias = Handle | tuple[int, NDArray[Any]] | int | float | bytes | None

def run(
    formula: int,
    inputs: dict[str, Any],
    outputs: tuple[Any, ...],
    wants_host: bool,
    is_prepared: bool,
    /,
) -> Any:
    """Gives the status, any new results, and whether those are wanted on the host, as a tuple.

    One small result that is wanted there comes by itself instead, as NumPy's array or scalar.

    Values that are prepared are Operands. Otherwise they are the user's own, an Array among them
    keeps the results on the device, and it gives None unless all are usable as they are. It waits
    if it borrows memory, or the results are wanted on the host. On the main thread it handles
    signals during long loops and work in chunks, and ends with what a handler raises.
    """

def know_types(ndarray: type, array: type, handle_attribute: str, /) -> None: ...
def know_numpy(functions: object, dtypes: tuple[Any, ...], /) -> None: ...
def know_main_thread(ident: int | None, /) -> None: ...
def note_fork() -> None: ...
def name_process(name: str, /) -> None: ...
def suggest_lapack(path: bytes, /) -> None: ...
def mark_as_copy(capsule: object, /) -> object:
    """Sets DLPack's flag for a copy that the consumer alone owns, and gives the capsule."""
