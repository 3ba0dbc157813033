"""The CPU's works again, through the Python package, on NumPy arrays and with out=."""

import re
import statistics
from collections.abc import Callable, Iterator, Mapping
from ctypes import c_int64, c_void_p
from functools import partial
from typing import Any

import numpy as np

import clave
from binding import BUILD, Context
from harness.native import need
from harness.report import Row, median_seconds, seconds_of
from harness.work import Call, Inputs, Work
from peers import image_reference
from peers import images as image_peers
from peers.formulas import PEERS, check_result
from suites import drawing, formula_works, images
from suites.drawing_works import HEIGHT, WIDTH, WORKS, DrawingWork
from suites.order import Judge
from suites.order_works import OrderWork, with_reaches

SIZE = 2**24
SMALL_LENGTH, SMALL_CALLS, SMALL_ROUNDS, MAX_EXTRA_SECONDS = 1000, 200, 101, 10e-6


def call_with_out(formula: str, inputs: Mapping[str, object]) -> Call:
    out = np.array(clave.evaluate(formula, **inputs))
    return partial(clave.evaluate, formula, out=out, **inputs)


def formula_calls(work: Work) -> dict[str, Call]:
    generator = np.random.default_rng(1)
    inputs: Inputs = [generator.random(shape, np.float32) for shape in work.shapes.values()]
    call = call_with_out(work.formula, dict(zip(work.shapes, inputs, strict=True)))
    check_result(work, inputs, call(), on_gpu=False)
    return {"Clave": call} | {peer: PEERS[peer](work, inputs) for peer in work.peers}


def order_calls(work: OrderWork) -> dict[str, Call]:
    inputs = {name: clave.evaluate(text, n=work.size).copy() for name, text in work.inputs.items()}
    call = call_with_out(work.formula, inputs)
    Judge(work, list(inputs.values()), on_gpu=False).check(call(), work.tolerance)
    return {"Clave": call, "NumPy": partial(work.code, np, *inputs.values())}


def image_calls(work: images.ImageWork) -> dict[str, Call]:
    pixels = np.random.default_rng(0).integers(0, 256, (*work.sizes["img"], 4), np.uint8)
    expected = image_reference.as_stored(work.expected(pixels / 255))
    out = np.ones(expected.shape, np.uint8)
    call = partial(clave.evaluate, work.formula, out=clave.Pixels(out), img=clave.Pixels(pixels))
    call()
    images.check_picture(work, out, expected)
    peers = {name: image_peers.PEERS[name](code, pixels) for name, code in work.cpu_peers.items()}
    return {"Clave": call} | peers


def drawing_calls(work: DrawingWork) -> dict[str, Call]:
    scene, out = work.make(), np.ones((HEIGHT, WIDTH, 3), np.uint8)
    call = partial(clave.evaluate, scene.formula, out=clave.Pixels(out), **scene.inputs)
    cairo = drawing.cairo_call(scene)
    call()
    drawing.compare(work.name, work.block, out, cairo())
    return {"Clave": call, "Cairo": cairo}


def small_call_rows() -> Iterator[Row]:
    """Beside clave_eval_host, in short turns, since a call's time on PoCL drifts."""
    options = "-fPIC", f"-I{BUILD.parent}/include", f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lclave"
    library = need("suites/host_calls.c", "cc", *options)
    a, b, out = np.random.default_rng(0).random((3, SMALL_LENGTH), np.float32)
    addresses = [c_void_p(array.ctypes.data) for array in (a, b, out)]
    from_c = partial(library.add_many_times, SMALL_CALLS, c_int64(SMALL_LENGTH), *addresses)
    add = clave.compile("a+b")
    ways: dict[str, Callable[[], Any]] = {
        "evaluate, with out=": lambda: clave.evaluate("a+b", out=out, a=a, b=b),
        "evaluate": lambda: clave.evaluate("a+b", a=a, b=b),
        "compiled, with out=": lambda: add(a, b, out=out),
    }
    for name, call in ways.items():
        np.testing.assert_array_equal(call(), a + b)
        from_c()

        def from_python(call: Callable[[], Any] = call) -> None:
            for _ in range(SMALL_CALLS):
                call()

        turns = [(seconds_of(from_python), seconds_of(from_c)) for _ in range(SMALL_ROUNDS)]
        own, peer = (statistics.median(times) / SMALL_CALLS for times in zip(*turns, strict=True))
        reach = round(1 + MAX_EXTRA_SECONDS / peer, 2)
        notes = (f"{1e6 * (own - peer):.1f} µs more",)
        yield Row(f"python: 1,000 elements, {name}", {"Clave": own, "C": peer}, reach, notes=notes)


def rows(contexts: Mapping[str, Context], only: str) -> Iterator[Row]:
    timed: list[tuple[Any, Callable[[Any], dict[str, Call]]]] = [
        *(
            (work, formula_calls)
            for work in formula_works.formulas(SIZE, False) + formula_works.maths_mixes(SIZE)
        ),
        *((work, order_calls) for work in with_reaches(SIZE, False)),
        *((work, image_calls) for work in images.image_works(False) if work.reach),
    ]
    for work, make_calls in timed if contexts["Clave"].uses_own_maths else []:
        if re.search(only, f"python: {work.name}"):
            yield Row(f"python: {work.name}", median_seconds(make_calls(work)), work.reach)
    if contexts["Clave"].uses_own_maths and re.search(only, f"python: {WORKS[0].name}"):
        yield Row(f"python: {WORKS[0].name}", median_seconds(drawing_calls(WORKS[0])), 0.5)
    if re.search(only, "python: 1,000 elements"):
        yield from small_call_rows()
