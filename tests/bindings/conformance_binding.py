"""The formulas of <clave/unstable/conformance.h>, for the tests."""

from ctypes import POINTER, Structure, c_char_p, c_size_t
from functools import cache
from itertools import count, takewhile
from typing import Any

from binding import Context, Formula, load


class NamedFormula(Structure):
    _fields_ = (("name", c_char_p), ("text", c_char_p))


core = load(
    "clave",
    dict.fromkeys(["conformance_case", "conformance_input"], (POINTER(NamedFormula), c_size_t)),
)
CASES, INPUTS = (
    {at[0].name.decode(): at[0].text.decode() for at in takewhile(bool, map(entry, count()))}
    for entry in (core.conformance_case, core.conformance_input)
)


@cache
def inputs() -> dict[str, Any]:
    host = Context("host")
    return {name: host.evaluate(text) for name, text in INPUTS.items()}


def compiled(context: Context, case: str) -> Formula:
    options = {"f32": "true"} if case == "doubles as floats" else {}
    return context.compile(CASES[case], **options).set(**inputs())
