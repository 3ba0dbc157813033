"""Seeded random formulas against NumPy. CLAVE_TEST_FORMULAS asks for more of them."""

import os

import pytest

from formula_maker import FormulaMaker
from reference import assert_same


@pytest.mark.parametrize("seed", range(int(os.environ.get("CLAVE_TEST_FORMULAS", "120"))))
def test_agrees_with_numpy(context, gpu_shaped, seed):
    formula = FormulaMaker(seed)
    results = (gpu_shaped if seed % 2 else context).evaluate(formula.text, **formula.inputs)
    layouts = {name: (a.dtype.name, a.shape, a.strides) for name, a in formula.inputs.items()}
    for name, result in zip(formula.results, results, strict=True):
        assert_same(result, formula.values[name], f"{name} of\n{formula.text}\n{layouts}")
