"""Seeded random formulas against NumPy. CLAVE_TEST_FORMULAS asks for more of them."""

import os

import pytest

from formula_maker import FormulaMaker, OrderMaker
from reference import assert_same
from tuning import tuned_context

COUNT = int(os.environ.get("CLAVE_TEST_FORMULAS", "120"))


def check(context, formula):
    results = context.evaluate(formula.text, **formula.inputs)
    layouts = {name: (a.dtype.name, a.shape, a.strides) for name, a in formula.inputs.items()}
    for name, result in zip(formula.results, results, strict=True):
        assert_same(result, formula.values[name], f"{name} of\n{formula.text}\n{layouts}")


@pytest.mark.parametrize("seed", range(COUNT))
def test_agrees_with_numpy(context, gpu_shaped, seed):
    check(gpu_shaped if seed % 2 else context, FormulaMaker(seed))


@pytest.mark.parametrize("seed", range(COUNT // 10))
def test_algorithms_agree_with_numpy(context, gpu_shaped, seed):
    check(gpu_shaped if seed % 2 else context, OrderMaker(seed, statements=6))


@pytest.fixture(scope="module")
def in_tiny_chunks():
    return tuned_context("whole_bytes=0 piece_bytes=400")


@pytest.mark.parametrize("seed", range(COUNT // 12))
def test_chunks_agree_with_numpy(in_tiny_chunks, seed):
    check(in_tiny_chunks, FormulaMaker(seed) if seed % 4 else OrderMaker(seed, statements=4))
