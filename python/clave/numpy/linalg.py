"""numpy.linalg, on Arrays."""

from functools import reduce
from typing import Any, NamedTuple

import numpy
from numpy.linalg import LinAlgError as LinAlgError

from .._array import Array
from . import _elementwise, _products, _reductions, _views
from ._fallback import lacking, native
from ._operands import (
    Axes,
    DType,
    arrays,
    as_array,
    axes_of,
    call,
    call_for,
    cast,
    inexact,
    promoted,
    viewable,
)


def __getattr__(name: str) -> Any:
    return lacking(f"linalg.{name}")


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class QRResult(NamedTuple):
    Q: Array
    R: Array


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def _matrices(a: Any) -> Array:
    array = inexact(as_array(a))
    if array.ndim < 2 or array.dtype == numpy.float16:
        raise ValueError("it takes matrices of f32 or wider")
    return array


# ---- Systems ----


@native
def solve(a: Any, b: Any) -> Array:
    a, b = promoted(*map(inexact, arrays(a, b)))
    return call("solve", _matrices(a), b)


@native
def inv(a: Any) -> Array:
    return call("inv", _matrices(a))


@native
def pinv(a: Any, rcond: Any = None, hermitian: bool = False, *, rtol: Any = ...) -> Array:
    a = _matrices(a)
    if rtol is ...:
        rtol = 1e-15 if rcond is None else rcond
    u, s, vh = svd(a, full_matrices=False)
    inverse = _elementwise.where(_are_kept(a, s, rtol), 1 / s, 0)
    return vh.mT.conj() @ (inverse[..., None] * u.mT.conj())


def _are_kept(a: Array, values: Array, rtol: Any) -> Array:
    share = max(a.shape[-2:]) * numpy.finfo(a.dtype).eps if rtol is None else rtol
    largest = _reductions.max(values, -1, keepdims=True, initial=0)
    return values > viewable(as_array(share, a.context))[..., None] * largest


@native
def lstsq(a: Any, b: Any, rcond: float | None = None) -> tuple[Array, ...]:
    a, b = promoted(*map(inexact, arrays(a, b)))
    return call_for(4, "lstsq", _matrices(a), b, rcond=rcond)


@native
def matrix_power(a: Any, n: int) -> Array:
    a = as_array(a) if n >= 0 else _matrices(a)
    return cast(call("matrix_power", a, n), a.dtype)


@native
def multi_dot(arrays: Any) -> Array:
    return reduce(_products.dot, arrays)


# ---- Factors ----


@native
def cholesky(a: Any, /, *, upper: bool = False) -> Array:
    return call("cholesky", _matrices(a), upper=bool(upper))


@native
def qr(a: Any, mode: str = "reduced") -> Any:
    if mode == "r":
        return call("qr", _matrices(a), mode)
    return QRResult(*call_for(2, "qr", _matrices(a), mode))


@native
def eigh(a: Any, UPLO: str = "L") -> EighResult:
    return EighResult(*call_for(2, "eigh", _matrices(a), UPLO.upper()))


@native
def eigvalsh(a: Any, UPLO: str = "L") -> Array:
    return call("eigvalsh", _matrices(a), UPLO.upper())


@native
def svd(
    a: Any, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    if not compute_uv:
        return svdvals(a)
    return SVDResult(*call_for(3, "svd", _matrices(a), bool(full_matrices)))


@native
def svdvals(x: Any, /) -> Array:
    return call("svdvals", _matrices(x))


# ---- Measures ----


@native
def det(a: Any) -> Array:
    return call("det", _matrices(a))


@native
def slogdet(a: Any) -> SlogdetResult:
    return SlogdetResult(*call_for(2, "slogdet", _matrices(a)))


@native
def matrix_rank(A: Any, tol: Any = None, hermitian: bool = False, *, rtol: Any = None) -> Array:
    a = inexact(as_array(A))
    if a.ndim < 2:
        return cast(a.any(), int)
    values = svdvals(a)
    if tol is None:
        return _reductions.count_nonzero(_are_kept(a, values, rtol), -1)
    return _reductions.count_nonzero(values > viewable(as_array(tol, a.context))[..., None], -1)


@native
def norm(x: Any, ord: Any = None, axis: Axes = None, keepdims: bool = False) -> Array:
    x = inexact(as_array(x))
    if ord is None and axis is None:
        return vector_norm(x, keepdims=keepdims)
    axes = axes_of(axis, x.ndim)
    if len(axes) == 1:
        return vector_norm(x, axis=axis, keepdims=keepdims, ord=2 if ord is None else ord)
    if len(axes) != 2:
        raise ValueError("a norm has one axis or two")
    if ord in (None, "fro", "f"):
        return vector_norm(x, axis=axis, keepdims=keepdims)
    return call("norm", x, ord, axes, bool(keepdims))


@native
def vector_norm(x: Any, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2) -> Array:
    sizes = inexact(as_array(x))
    if ord != 2 or sizes.dtype.kind == "c":
        sizes = abs(sizes)
    if ord == 2:
        return _reductions.sum(sizes * sizes, axis, keepdims=keepdims) ** 0.5
    if ord == numpy.inf:
        return _reductions.max(sizes, axis, keepdims=keepdims, initial=0)
    if ord == -numpy.inf:
        return _reductions.min(sizes, axis, keepdims=keepdims)
    if ord in (0, 1):
        return _reductions.sum(sizes if ord else sizes != 0, axis, sizes.dtype, keepdims=keepdims)
    return _reductions.sum(sizes ** float(ord), axis, keepdims=keepdims) ** (1 / float(ord))


@native
def matrix_norm(x: Any, /, *, keepdims: bool = False, ord: Any = "fro") -> Array:
    return norm(x, ord, (-2, -1), keepdims)


@native
def cond(x: Any, p: Any = None) -> Array:
    if p not in (None, 2):
        return matrix_norm(x, ord=p) * matrix_norm(inv(x), ord=p)
    values = svdvals(x)
    return values[..., 0] / values[..., -1]


# ---- The Array API's forms of NumPy's other functions ----


@native
def cross(x1: Any, x2: Any, /, *, axis: int = -1) -> Array:
    return _products.cross(x1, x2, axis=axis)


@native
def diagonal(x: Any, /, *, offset: int = 0) -> Array:
    return _views.diagonal(x, offset, -2, -1)


@native
def trace(x: Any, /, *, offset: int = 0, dtype: DType = None) -> Array:
    return _reductions.trace(x, offset, -2, -1, dtype)


@native
def matmul(x1: Any, x2: Any, /) -> Array:
    return _products.multiply_matrices(x1, x2)


@native
def matrix_transpose(x: Any, /) -> Array:
    return _views.matrix_transpose(x)


@native
def outer(x1: Any, x2: Any, /) -> Array:
    a, b = arrays(x1, x2)
    if (a.ndim, b.ndim) != (1, 1):
        raise ValueError("it takes two vectors")
    return a[:, None] * b


@native
def tensordot(x1: Any, x2: Any, /, *, axes: Any = 2) -> Array:
    return _products.tensordot(x1, x2, axes)


@native
def vecdot(x1: Any, x2: Any, /, *, axis: int = -1) -> Array:
    return _products.multiply_vectors(x1, x2, axis)
