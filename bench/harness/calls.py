"""Clave, as the benchmark calls it."""

import os
from unittest import mock

from binding import Array, Context, Formula


def fastest_device(**options: str) -> Context:
    """By name, so that no work goes anywhere else. That is the host, unless there is a GPU."""
    name = Context().device_name
    is_cpu = Context(name).uses_own_maths and not os.getenv("CLAVE_DEVICE")
    return Context("host" if is_cpu else name, **options)


def tuned_context(tuning: str) -> Context:
    """With these settings after any that CLAVE_TUNING holds already."""
    with mock.patch.dict(os.environ, CLAVE_TUNING=f"{os.getenv('CLAVE_TUNING', '')} {tuning}"):
        return Context() if tuning.startswith("gpu") else fastest_device()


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
