"""Products of vectors, matrices and tensors."""

from typing import Any

import numpy

from .._array import Array
from ._fallback import native
from ._operands import arrays, call, cast, formula, promoted, write_out
from ._views import moveaxis, ravel, with_rank

__all__ = [
    "cross", "dot", "einsum", "inner", "kron", "outer", "tensordot", "vdot",
]  # fmt: skip


def _product(function: str, *operands: Any, **options: Any) -> Array:
    found = promoted(*arrays(*operands))
    return cast(call(function, *found, **options), found[0].dtype)


def multiply_matrices(a: Any, b: Any) -> Array:
    a, b = promoted(a, b)
    return cast(formula("$0 @ $1", a, b), a.dtype)


def multiply_vectors(a: Any, b: Any, axis: int = -1) -> Array:
    a, b = (moveaxis(operand, axis, -1) for operand in arrays(a, b))
    if a.shape[-1] != b.shape[-1]:
        raise ValueError("the vectors differ in length")
    return _product("vecdot", a, b)


@native
def dot(a: Any, b: Any, out: Any = None) -> Any:
    if type(a) is not Array or type(b) is not Array:
        a, b = arrays(a, b)
    if not (a.ndim and b.ndim):
        result = a * b
    else:
        result = a @ b if b.ndim <= 2 else tensordot(a, b, ([-1], [-2]))
    return result if out is None else write_out(out, result)


@native
def vdot(a: Any, b: Any, /) -> Array:
    a, b = map(ravel, arrays(a, b))
    return (call("conj", a) if a.dtype.kind == "c" else a) @ b


@native
def inner(a: Any, b: Any, /) -> Array:
    a, b = arrays(a, b)
    return tensordot(a, b, ([-1], [-1])) if a.ndim and b.ndim else a * b


@native
def outer(a: Any, b: Any, out: Any = None) -> Any:
    a, b = (v if v.ndim == 1 else ravel(v) for v in arrays(a, b))
    return write_out(out, a[:, None] * b)


@native
def tensordot(a: Any, b: Any, axes: Any = 2) -> Array:
    a, b = arrays(a, b)
    if isinstance(axes, int):
        axes = range(-axes, 0), range(axes)
    first, second = ([k] if isinstance(k, int) else list(k) for k in axes)
    a = moveaxis(a, first, range(-len(first), 0))
    b = moveaxis(b, second, range(len(second)))
    return _product("tensordot", a, b, axes=len(first))


@native
def einsum(subscripts: str, *operands: Any, optimize: Any = None) -> Array:
    found = promoted(*arrays(*operands))
    return cast(call("einsum", str.strip(subscripts), *found), found[0].dtype)


@native
def cross(a: Any, b: Any, *, axis: int = -1) -> Array:
    a, b = (moveaxis(operand, axis, -1) for operand in arrays(a, b))
    return moveaxis(_product("cross", a, b), -1, axis)


@native
def kron(a: Any, b: Any) -> Array:
    a, b = arrays(a, b)
    a, b = with_rank(a, b.ndim), with_rank(b, a.ndim)
    pairs = a[(slice(None), None) * a.ndim] * b[(None, slice(None)) * b.ndim]
    return pairs.reshape(numpy.multiply(a.shape, b.shape, dtype=int))
