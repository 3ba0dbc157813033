from typing import Any, TypeAlias

from numpy.typing import NDArray

VERSION: str

class Handle:
    """Owns a clave_array. If it is on the host, it is also a buffer of its bytes."""

    type: int
    shape: tuple[int, ...]
    is_on_host: bool
    is_text: bool

    def __init__(self, address: int, /) -> None: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...

# A tuple is an element type and memory to borrow, bytes are a formula, and None offers a name.
Operand: TypeAlias = Handle | tuple[int, NDArray[Any]] | int | float | bytes | None

def run(
    formula: int, inputs: dict[str, Operand], outputs: list[Operand], wants_host: bool, /
) -> tuple[int, list[Handle]]:
    """Gives the status, and new results if there are no outputs.

    It waits if it borrows memory, or the results are wanted on the host.
    """

def note_fork() -> None: ...
