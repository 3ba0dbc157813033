"""What `Array.flags` gives."""

from ._core import Lazy


def _is_dense(shape: tuple[int, ...], strides: tuple[int, ...]) -> bool:
    expected = 1
    for length, stride in zip(shape, strides, strict=True):
        if length != 1 and stride != expected:
            return 0 in shape
        expected *= length
    return True


class Flags:
    aligned = True

    def __init__(self, array: Lazy) -> None:
        self._array = array

    def __getitem__(self, key: str) -> bool:
        name = {"C": "c_contiguous", "F": "f_contiguous", "W": "writeable"}.get(key, key.lower())
        return bool(getattr(self, name))

    @property
    def c_contiguous(self) -> bool:
        return _is_dense(self._array._shape[::-1], self._array._strides[::-1])

    contiguous = c_contiguous

    @property
    def f_contiguous(self) -> bool:
        return _is_dense(self._array._shape, self._array._strides)

    @property
    def owndata(self) -> bool:
        return self._array.base is None

    @property
    def writeable(self) -> bool:
        return not (self._array._is_read_only or self._array._is_scalar)

    @writeable.setter
    def writeable(self, value: bool) -> None:
        self._array._is_read_only = not value
