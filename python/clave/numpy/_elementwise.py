"""Functions of each element."""

from typing import Any

import numpy

from .._array import Array
from . import _products
from ._fallback import native
from ._operands import arrays, as_array, call, cast, formula, inexact, promoted, viewable, write_out
from ._searching import nonzero
from ._ufuncs import Ufunc, apply

__all__ = [
    "abs",
    "absolute",
    "acos",
    "acosh",
    "add",
    "allclose",
    "angle",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "around",
    "array_equal",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "cbrt",
    "ceil",
    "clip",
    "conj",
    "conjugate",
    "copysign",
    "cos",
    "cosh",
    "deg2rad",
    "degrees",
    "divide",
    "divmod",
    "equal",
    "exp",
    "exp2",
    "expm1",
    "fabs",
    "fix",
    "float_power",
    "floor",
    "floor_divide",
    "fmax",
    "fmin",
    "fmod",
    "greater",
    "greater_equal",
    "heaviside",
    "hypot",
    "imag",
    "invert",
    "isclose",
    "iscomplex",
    "isfinite",
    "isinf",
    "isnan",
    "isneginf",
    "isposinf",
    "isreal",
    "left_shift",
    "less",
    "less_equal",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "logaddexp2",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "matmul",
    "maximum",
    "minimum",
    "mod",
    "modf",
    "multiply",
    "nan_to_num",
    "negative",
    "nextafter",
    "not_equal",
    "positive",
    "pow",
    "power",
    "rad2deg",
    "radians",
    "real",
    "reciprocal",
    "remainder",
    "right_shift",
    "rint",
    "round",
    "select",
    "sign",
    "signbit",
    "sin",
    "sinc",
    "sinh",
    "sqrt",
    "square",
    "subtract",
    "tan",
    "tanh",
    "true_divide",
    "trunc",
    "vecdot",
    "where",
]  # fmt: skip


def _divmod(x: Any, y: Any) -> tuple[Array, Array]:
    return apply("floor_divide", x, y), apply("remainder", x, y)


def _float_power(x: Any, y: Any) -> Array:
    x, y = promoted(x, y)
    return cast(x, numpy.promote_types(x.dtype, float)) ** y


def _modf(x: Array) -> tuple[Array, Array]:
    x = cast(x, numpy.promote_types(x.dtype, numpy.float16))
    parts = formula("copysign(where(isinf($0), 0, $0 - trunc($0)), $0)", x)
    return cast(parts, x.dtype), apply("trunc", x)


abs = Ufunc("abs")
absolute = Ufunc("absolute")
acos = Ufunc("acos")
acosh = Ufunc("acosh")
add = Ufunc("add")
arccos = Ufunc("arccos")
arccosh = Ufunc("arccosh")
arcsin = Ufunc("arcsin")
arcsinh = Ufunc("arcsinh")
arctan = Ufunc("arctan")
arctan2 = Ufunc("arctan2")
arctanh = Ufunc("arctanh")
asin = Ufunc("asin")
asinh = Ufunc("asinh")
atan = Ufunc("atan")
atan2 = Ufunc("atan2")
atanh = Ufunc("atanh")
bitwise_and = Ufunc("bitwise_and")
bitwise_invert = Ufunc("bitwise_invert")
bitwise_left_shift = Ufunc("bitwise_left_shift")
bitwise_not = Ufunc("bitwise_not")
bitwise_or = Ufunc("bitwise_or")
bitwise_right_shift = Ufunc("bitwise_right_shift")
bitwise_xor = Ufunc("bitwise_xor")
cbrt = Ufunc("cbrt")
ceil = Ufunc("ceil")
conj = Ufunc("conj")
conjugate = Ufunc("conjugate")
copysign = Ufunc("copysign")
cos = Ufunc("cos")
cosh = Ufunc("cosh")
deg2rad = Ufunc("deg2rad")
degrees = Ufunc("degrees")
divide = Ufunc("divide")
equal = Ufunc("equal")
exp = Ufunc("exp")
exp2 = Ufunc("exp2")
expm1 = Ufunc("expm1")
fabs = Ufunc("fabs")
floor = Ufunc("floor")
floor_divide = Ufunc("floor_divide")
fmax = Ufunc("fmax")
fmin = Ufunc("fmin")
fmod = Ufunc("fmod")
greater = Ufunc("greater")
greater_equal = Ufunc("greater_equal")
heaviside = Ufunc("heaviside")
hypot = Ufunc("hypot")
invert = Ufunc("invert")
isfinite = Ufunc("isfinite")
isinf = Ufunc("isinf")
isnan = Ufunc("isnan")
left_shift = Ufunc("left_shift")
less = Ufunc("less")
less_equal = Ufunc("less_equal")
log = Ufunc("log")
log10 = Ufunc("log10")
log1p = Ufunc("log1p")
log2 = Ufunc("log2")
logaddexp = Ufunc("logaddexp")
logaddexp2 = Ufunc("logaddexp2")
logical_and = Ufunc("logical_and")
logical_not = Ufunc("logical_not")
logical_or = Ufunc("logical_or")
logical_xor = Ufunc("logical_xor")
maximum = Ufunc("maximum")
minimum = Ufunc("minimum")
mod = Ufunc("mod")
multiply = Ufunc("multiply")
negative = Ufunc("negative")
nextafter = Ufunc("nextafter")
not_equal = Ufunc("not_equal")
positive = Ufunc("positive")
pow = Ufunc("pow")
power = Ufunc("power")
rad2deg = Ufunc("rad2deg")
radians = Ufunc("radians")
reciprocal = Ufunc("reciprocal")
remainder = Ufunc("remainder")
right_shift = Ufunc("right_shift")
rint = Ufunc("rint")
sign = Ufunc("sign")
signbit = Ufunc("signbit")
sin = Ufunc("sin")
sinh = Ufunc("sinh")
sqrt = Ufunc("sqrt")
square = Ufunc("square")
subtract = Ufunc("subtract")
tan = Ufunc("tan")
tanh = Ufunc("tanh")
true_divide = Ufunc("true_divide")
trunc = Ufunc("trunc")
divmod = Ufunc("divmod", _divmod)
float_power = Ufunc("float_power", _float_power)
modf = Ufunc("modf", _modf)
matmul = Ufunc("matmul", _products.multiply_matrices)
vecdot = Ufunc("vecdot", _products.multiply_vectors)


@native
def where(condition: Any, x: Any = None, y: Any = None, /) -> Any:
    return nonzero(condition) if x is None and y is None else apply("where", condition, x, y)


@native
def select(condlist: Any, choicelist: Any, default: Any = 0) -> Array:
    *choices, result = promoted(*choicelist, default)
    for condition, choice in reversed(list(zip(condlist, choices, strict=True))):
        result = apply("where", condition, choice, result)
    return result


def _is_idle(bound: Any, array: Array, side: str) -> bool:
    """A Python integer may lie past the end of the array's type."""
    if type(bound) is not int or array.dtype.kind not in "iu":
        return bound is None
    limits = numpy.iinfo(array.dtype)
    return bool(bound <= limits.min if side == "maximum" else bound >= limits.max)


@native
def clip(
    a: Any,
    min: Any = None,
    max: Any = None,
    out: Any = None,
    *,
    a_min: Any = None,
    a_max: Any = None,
) -> Array:
    result = apply("copy", array := as_array(a))
    for name, bounds in ("maximum", (a_min, min)), ("minimum", (a_max, max)):
        for bound in bounds:
            result = result if _is_idle(bound, array, name) else apply(name, result, bound)
    return write_out(out, result)


@native
def round(a: Any, decimals: int = 0) -> Array:
    a = as_array(a)
    if a.dtype.kind in "iu" and decimals >= 0:
        return apply("copy", a)
    if decimals == 0:
        return apply("rint", a)
    return cast(call("round", a, decimals), a.dtype)


around = native(round, "around")


@native
def fix(x: Any) -> Array:
    return apply("trunc", x)


def _part(z: Array, offset: int) -> Array:
    if z._is_scalar:
        return apply("imag" if offset else "real", z)
    part = z._type - 4  # f32 and f64 come so far before their complex types
    return z._view(z.shape, tuple(2 * stride for stride in z._strides), offset, part)


@native
def real(val: Any) -> Array:
    z = as_array(val)
    return _part(z, 0) if z.dtype.kind == "c" else z


@native
def imag(val: Any) -> Array:
    z = as_array(val)
    if z.dtype.kind == "c":
        return _part(z, 1)
    zeros = viewable(cast(call("zeros_like", z), z.dtype))
    zeros._is_read_only = True
    return zeros


@native
def angle(z: Any, deg: bool = False) -> Array:
    z = inexact(as_array(z))
    return cast(call("angle", z, bool(deg)), numpy.finfo(z.dtype).dtype)


@native
def sinc(x: Any) -> Array:
    x = inexact(as_array(x))
    return cast(formula("where($0 == 0, 1, sin(pi * $0) / (pi * $0))", x), x.dtype)


@native
def isposinf(x: Any) -> Array:
    return apply("equal", x, numpy.inf)


@native
def isneginf(x: Any) -> Array:
    return apply("equal", x, -numpy.inf)


@native
def isreal(x: Any) -> Array:
    return imag(x) == 0


@native
def iscomplex(x: Any) -> Array:
    return imag(x) != 0


@native
def nan_to_num(
    x: Any, copy: bool = True, nan: float = 0.0, posinf: Any = None, neginf: Any = None
) -> Array:
    x = as_array(x)
    if x.dtype.kind not in "fc":
        return apply("copy", x) if copy else x
    largest = float(numpy.finfo(x.dtype).max)
    ends = largest if posinf is None else posinf, -largest if neginf is None else neginf
    result = cast(call("nan_to_num", x, nan=nan, posinf=ends[0], neginf=ends[1]), x.dtype)
    return result if copy else write_out(x, result)


@native
def isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> Array:
    a, b = promoted(a, b)
    return call("isclose", inexact(a), inexact(b), rtol, atol, bool(equal_nan))


@native
def allclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> bool:
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


@native
def array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    a, b = arrays(a1, a2)
    if a.shape != b.shape:
        return False
    return bool(((a == b) | ((a != a) & (b != b)) if equal_nan else a == b).all())
