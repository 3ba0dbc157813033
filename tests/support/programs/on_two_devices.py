"""Runs one of its functions, in a process that has been given two devices."""

import sys

import numpy as np
import pytest

from binding import ClaveError, Context
from spread_cases import CASES, case, inputs_of


def every_case_is_shared():
    inputs = inputs_of(200_003)
    context = Context("0,1")
    for text in CASES:
        used, check = case(text, inputs)
        before = context.chunks
        check(context.evaluate(text, **used))
        assert all(now > then for now, then in zip(context.chunks, before, strict=True)), text
    assert not context.failure


def every_case_survives():
    inputs = inputs_of(200_003)
    context = Context("all")
    for text in ["sort(a)", "a[b > 0.5]", "cumsum(k)", "(a - mean(a)) / std(a)"]:
        used, check = case(text, inputs)
        check(context.evaluate(text, **used))
    assert "has failed" in context.failure
    assert "CL_OUT_OF_RESOURCES" in context.failure
    context.wait()


def a_run_in_place_is_not_redone():
    a = np.ones(2**22, np.float32)
    context = Context("all")
    formula = context.compile("a + 1").set(a=a)
    with pytest.raises(ClaveError, match="CL_OUT_OF_RESOURCES"):
        formula.run_into(context.borrow(a))
    assert not context.failure


def a_whole_run_is_redone():
    a, out = np.ones(2**22, np.float32), np.zeros(2**22, np.float32)
    context = Context("all")
    context.compile("a + 1").set(a=a).run_into(context.borrow(out))
    context.wait()
    assert (out == 2).all() and "has failed" in context.failure
    assert context.evaluate("sum(arange(5))") == 10


def what_is_not_worth_sharing_stays_whole():
    context = Context("all")
    assert context.evaluate("sum(a)", a=np.ones(1000, np.int32)) == 1000
    assert context.chunks == [0, 0]
    assert Context("cpu").chunks == Context().chunks == [0]


if __name__ == "__main__":
    globals()[sys.argv[1]]()
