"""Derive the constants of the CPU vector maths, and write them to src/compiler/codegen/maths/.

Prints each polynomial's worst relative error, before any rounding in its evaluation.
"""

import re
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mpmath import mp  # type: ignore[import-untyped]

Real = Any  # mpmath has no type information
FOLDER = Path(__file__).resolve().parent.parent / "src/compiler/codegen/maths"
NODES = 64
mp.prec = 256


@dataclass
class Fit:
    """A function of v on an interval, as `known + factor * polynomial(v)`."""

    name: str
    meaning: str
    interval: tuple[float, float]
    terms: tuple[int, int]  # for f32 and f64
    parts: Callable[[Real], tuple[Real, Real, Real]]  # v -> (function, known, factor)


def of_square(parts: Callable[[Real], Real]) -> Callable[[Real], Real]:
    return lambda square: parts(mp.sqrt(square))


def erfc_parts(v: Real) -> tuple[Real, Real, Real]:
    t = v + 0.5
    x = 3 * t / (1 - t)
    return (1 + 2 * x) * mp.exp(x * x) * mp.erfc(x), 1, t


# fmt: off
FITS = [
    Fit("sin", "sin x = x + x^3 P(x^2)", (0, 0.83**2), (3, 7),
        of_square(lambda x: (mp.sin(x), x, x**3))),
    Fit("cos", "cos x = 1 - x^2/2 + x^4 P(x^2)", (0, 0.83**2), (3, 6),
        of_square(lambda x: (mp.cos(x), 1 - x**2 / 2, x**4))),
    Fit("asin", "asin x = x + x^3 P(x^2)", (0, 0.25), (6, 13),
        of_square(lambda x: (mp.asin(x), x, x**3))),
    Fit("atan", "atan x = x + x^3 P(x^2)", (0, 0.25), (5, 12),
        of_square(lambda x: (mp.atan(x), x, x**3))),
    Fit("exp", "e^x = 1 + x + x^2 P(x)", (-0.347, 0.347), (5, 10),
        lambda x: (mp.exp(x), 1 + x, x**2)),
    Fit("exp2", "2^x = 1 + x P(x)", (-0.5, 0.5), (6, 11),
        lambda x: (2**x, 1, x)),
    Fit("log", "2 atanh x = 2x + x^3 P(x^2)", (0, 0.172**2), (3, 7),
        of_square(lambda x: (2 * mp.atanh(x), 2 * x, x**3))),
    Fit("pow", "atanh x = x + x^3/3 + x^5 P(x^2)", (0, 0.172**2), (3, 8),
        of_square(lambda x: (mp.atanh(x), x + x**3 / 3, x**5))),
    Fit("cbrt", "(1 + x)^(-1/3) = P(x)", (-0.293, 0.415), (6, 6),
        lambda x: (1 / mp.cbrt(1 + x), 0, 1)),
    Fit("sinh", "sinh x = x + x^3 P(x^2)", (0, 0.347**2), (3, 5),
        of_square(lambda x: (mp.sinh(x), x, x**3))),
    Fit("cosh", "cosh x = 1 + x^2 P(x^2)", (0, 0.347**2), (3, 5),
        of_square(lambda x: (mp.cosh(x), 1, x**2))),
    Fit("erf", "erf x = x + x P(x^2)", (0, 1), (7, 13),
        of_square(lambda x: (mp.erf(x), x, x))),
    Fit("erfc", "(1 + 2x) e^(x^2) erfc x = 1 + t P(t - 1/2), t = x / (x + 3)", (-0.5, 0.404),
        (10, 23), erfc_parts),
]
# fmt: on

# Each is written as a sum of floats of falling size.
CONSTANTS = {
    "HALF_PI": (mp.pi / 2, ["_HIGH", "_LOW", "_LOWEST"]),
    "TWO_OVER_PI": (2 / mp.pi, [""]),
    "LN_2": (mp.ln(2), ["_HIGH", "_LOW"]),
    "LOG2_E": (1 / mp.ln(2), ["_HIGH", "_LOW"]),
    "LOG10_2": (mp.log10(2), ["_HIGH", "_LOW"]),
    "LOG10_E": (1 / mp.ln(10), ["_HIGH", "_LOW"]),
    "THIRD": (1 / mp.mpf(3), ["_HIGH", "_LOW"]),
    "SQRT_HALF": (mp.sqrt(0.5), [""]),
    "CBRT_2": (mp.cbrt(2), [""]),
}


def rounded(value: Real, bits: int) -> Real:
    with mp.workprec(bits):
        return +value


def literal(value: Real, bits: int) -> str:
    return re.sub(r"\.?0*p", "p", float(value).hex()) + ("f" if bits == 24 else "")


def solve(fit: Fit, terms: int, bits: int) -> list[Real]:
    """Least relative squares at Chebyshev nodes, which is close to minimax.

    Coefficients are rounded one at a time, so the later ones absorb each rounding error.
    """
    low, high = fit.interval
    nodes = [low + (high - low) * mp.sinpi((i + 0.5) / (2 * NODES)) ** 2 for i in range(NODES)]
    samples = [(v, *fit.parts(v)) for v in nodes]
    basis = mp.matrix([[factor * v**k / f for k in range(terms)] for v, f, _, factor in samples])
    residual = mp.matrix([1 - known / f for _, f, known, _ in samples])
    coefficients = []
    for k in range(terms):
        coefficients.append(rounded(mp.lu_solve(basis[:, k:], residual)[0], bits))
        residual -= basis[:, k] * coefficients[-1]
    print(f"{fit.name:5} {bits} bits: 2^{float(mp.log(mp.norm(residual, mp.inf), 2)):.1f}")
    return coefficients


def split(value: Real, count: int, bits: int) -> Iterator[str]:
    for _ in range(count):
        part = rounded(value, bits)
        value -= part
        yield literal(part, bits)


def polynomials_source(bits: int) -> str:
    arrays = []
    for fit in FITS:
        terms = ", ".join(literal(c, bits) for c in solve(fit, fit.terms[bits > 24], bits))
        declaration = f"static constant ELEMENT NAME({fit.name}_terms)[]"
        arrays.append(f"// {fit.meaning}\n{declaration} = {{{terms}}};")
    return "\n\n".join(arrays)


def constants_source() -> str:
    lines = []
    for name, (value, parts) in CONSTANTS.items():
        in_f32, in_f64 = (split(value, len(parts), bits) for bits in (24, 53))
        for part, narrow, wide in zip(parts, in_f32, in_f64, strict=True):
            lines.append(f"#define {name}{part} F32_OR_F64({narrow}, {wide})")
    branches = "#if IS_F32", polynomials_source(24), "#else", polynomials_source(53), "#endif"
    return "\n\n".join(["\n".join(lines), *branches])


def two_over_pi_source() -> str:
    with mp.workprec(1400):
        words = [int(mp.ldexp(2 / mp.pi, 64 * i)) % 2**64 for i in range(20)]
    return (
        "// The binary expansion of 2/pi. The point follows the first word.\n"
        f"static constant ulong two_over_pi_words[] = {{{', '.join(f'{w:#018x}' for w in words)}}};"
    )


def write(name: str, source: str) -> None:
    (FOLDER / name).write_text(f"// Written by scripts/fit_polynomials.py.\n\n{source}\n")
    subprocess.run(["clang-format", "-i", FOLDER / name], check=True)


if __name__ == "__main__":
    write("constants.cl", constants_source())
    write("two_over_pi.cl", two_over_pi_source())
