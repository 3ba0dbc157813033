"""Clave, as the benchmark calls it."""

import os
from unittest import mock

from binding import Array, Context, Formula


def fastest_device(**options: str) -> Context:
    """By name, so that no work goes to the CPU instead."""
    return Context(Context().device_name, **options)


def tuned_context(tuning: str) -> Context:
    """With these settings after any that CLAVE_TUNING holds already."""
    with mock.patch.dict(os.environ, CLAVE_TUNING=f"{os.getenv('CLAVE_TUNING', '')} {tuning}"):
        return fastest_device()


def run_all_and_wait(formula: Formula) -> list[Array]:
    results = formula.run()
    formula.context.wait()
    return results


def run_and_wait(formula: Formula) -> Array:
    (result,) = run_all_and_wait(formula)
    return result


def run_into(context: Context, formula: Formula, output: Array) -> None:
    formula.run_into(output)
    context.wait()
