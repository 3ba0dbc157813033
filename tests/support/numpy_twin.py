"""Formulas that are also Python, so that NumPy can evaluate the same text."""

import re
import warnings

import numpy as np
import pytest

from binding import ClaveError
from reference import PLAIN_TYPES, assert_same

NAMES = vars(np) | PLAIN_TYPES | {"true": True, "false": False, "f16": np.float16}


def by_numpy(text, inputs):
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        return eval(text, NAMES | inputs)


def assert_agree(context, cases, /, tolerance=0, **inputs):
    """Evaluates all the cases as one formula. Each is a text, or a pair of Clave's and NumPy's.

    The tolerance is relative to each result's largest finite value.
    """
    statements, expected = [], {}
    for number, case in enumerate(cases):
        text, python = (case, case) if isinstance(case, str) else case
        answer = by_numpy(python, inputs)
        answers = answer if isinstance(answer, tuple) else [answer]
        names = [f"result_{number}_{part}" for part in range(len(answers))]
        statements.append(f"{', '.join(names)} = {text}")
        expected |= {name: (text, each) for name, each in zip(names, answers, strict=True)}
    results = context.compile("\n".join([*statements, ", ".join(expected)])).set(**inputs).run()
    for result, (text, answer) in zip(results, expected.values(), strict=True):
        answer = np.asarray(answer)
        if tolerance and answer.dtype.kind == "f":
            allowed = tolerance * np.abs(answer[np.isfinite(answer)]).max(initial=0)
            np.testing.assert_allclose(result.read(), answer, 0, allowed, err_msg=text, strict=True)
        else:
            assert_same(result.read(), answer, text)


def assert_refused(context, text, words, /, **inputs):
    with pytest.raises(ClaveError, match=re.escape(words)):
        context.evaluate(text, **inputs)


def strided(array):
    """The same values, with gaps between them in memory and the last axis backward."""
    room = np.zeros([2 * length for length in array.shape], array.dtype)
    view = room[(*[slice(None, None, 2)] * (array.ndim - 1), slice(None, None, -2))]
    view[...] = array
    return view
