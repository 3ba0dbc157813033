"""numpy.fft, on Arrays."""

from collections.abc import Callable, Sequence
from typing import Any

from .._array import Array, as_shape
from ._fallback import native
from ._joining import roll
from ._operands import Axes, DType, as_array, axes_of, call, cast, context_of, inexact

_OPPOSITE = {None: "forward", "backward": "forward", "forward": "backward"}


def _along_one(name: str) -> Callable[..., Array]:
    def function(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None) -> Array:
        return call(name, inexact(as_array(a)), n=n and int(n), axis=axis, norm=norm)

    return native(function, name)


def _along_several(name: str) -> Callable[..., Array]:
    def function(
        a: Any, s: Sequence[int] | None = None, axes: Axes = None, norm: str | None = None
    ) -> Array:
        a = inexact(as_array(a))
        lengths = None if s is None else list(as_shape(s))
        if lengths and -1 in lengths:
            chosen = axes_of(range(-len(lengths), 0) if axes is None else axes, a.ndim)
            lengths = [a.shape[k] if n == -1 else n for n, k in zip(lengths, chosen, strict=True)]
        return call(name, a, s=lengths, axes=None if axes is None else as_shape(axes), norm=norm)

    return native(function, name)


fft, ifft, rfft, irfft = map(_along_one, ["fft", "ifft", "rfft", "irfft"])
fft2, ifft2, rfft2, irfft2 = map(_along_several, ["fft2", "ifft2", "rfft2", "irfft2"])
fftn, ifftn, rfftn, irfftn = map(_along_several, ["fftn", "ifftn", "rfftn", "irfftn"])


@native
def hfft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None) -> Array:
    return irfft(as_array(a).conj(), n, axis, _OPPOSITE.get(norm, norm))


@native
def ihfft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None) -> Array:
    return call("conj", rfft(a, n, axis, _OPPOSITE.get(norm, norm)))


@native
def fftfreq(n: int, d: float = 1.0, device: Any = None, *, dtype: DType = None) -> Array:
    return cast(call("fftfreq", n, float(d), context=context_of(device)), dtype)


@native
def rfftfreq(n: int, d: float = 1.0, device: Any = None, *, dtype: DType = None) -> Array:
    return cast(call("rfftfreq", n, float(d), context=context_of(device)), dtype)


def _shifted(x: Array, axes: Axes, sign: int) -> Array:
    chosen = axes_of(axes, x.ndim)
    return roll(x, [sign * (x.shape[axis] // 2) for axis in chosen], chosen)


@native
def fftshift(x: Any, axes: Axes = None) -> Array:
    return _shifted(as_array(x), axes, 1)


@native
def ifftshift(x: Any, axes: Axes = None) -> Array:
    return _shifted(as_array(x), axes, -1)
