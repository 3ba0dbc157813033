"""Runs each kind of work again and again, with one call after another failing.

Its arguments are a library from drivers/, and the names of works. It is a program of its own, since
a process chooses its driver once.
"""

import ctypes
import itertools
import os
import re
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import numpy as np

import lz4_binding as lz4
from binding import ClaveError, Context
from draw_binding import Batch
from image_binding import decode_image, encode_image, read_image, write_image
from kernel_binding import Output, Program, blank
from lazy_binding import Tape
from tuning import tuned_context

A = np.random.default_rng(1).integers(0, 100, 5000).astype(np.float32)
PICTURE = A[: 20 * 30 * 4].reshape(20, 30, 4) / 100
CAUSE = re.compile(r"memory|\(CL_[A-Z_]+\)")


def formula(context):
    return context.evaluate("a - max(a) + [1, 2][i32(a) % 2] * k", a=A, k=2)


def in_place(context):
    a = context.upload(A)
    context.compile("a[::-1] + b").set(a=a, b="1 + 1").run_into(a)
    return a.copy(Context()).read()


def building(context):
    with patch.dict(os.environ, CLAVE_CACHE_DIR="/dev/null/none"):
        return context.evaluate("a + 1", a=A)


def stages(context):
    return context.evaluate("x = a[a > 50]; repeat 2 { x = x - min(x) }; x", a=context.upload(A))


def chunks(context):
    out = np.zeros_like(A)
    context.evaluate_host("a - max(a)", out, a=A)
    return out


def chunks_in_place(context):
    """They are only for speed, so a whole run may take over; but not from a changed input."""
    arrays = {name: context.upload(A) for name in "abcd"}
    loop = f"repeat {3000 * os.cpu_count()} {{ a += 1; b += 2; c += 3; d += 4 }}"
    context.compile(f"{loop}; a, b, c, d").set(**arrays).run_into(*arrays.values())
    return sum(array.read() for array in arrays.values())


def compression(context):
    frame = lz4.compress(context.upload(A))
    stream = lz4.Stream(context, "decompressor")
    halves = np.array_split(frame.read(), 2)
    streamed = b"".join(stream.feed(half.tobytes()) for half in halves) + stream.end()
    return np.append(lz4.decompress(frame, "f32").read(), np.frombuffer(streamed, A.dtype))


def images(context):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "a.png"
        write_image(context.upload(PICTURE), path)
        return decode_image(context, encode_image(read_image(context, path), "jpeg")).read()


def drawing(context):
    batch = Batch(context).call("circle", 9, 9, 5).path("polygon", [1, 20, 9], [2, 3, 15])
    return batch.draw(context.upload(PICTURE)).read()


def own_kernel(context):
    source = """kernel void f(global float *out, global const float *a, float k)
                { out[get_global_id(0)] = k * a[get_global_id(0)]; }"""
    kernel = Program(context, source).define("UNUSED").kernel()
    first, second, copy = blank(context, A.dtype, A.size), context.upload(A), A.copy()
    kernel.set(Output(first), context.upload(A), 2.0).launch()
    kernel.set(second, context.borrow(A[::-1]), 3.0).launch_with_event().wait()
    kernel.set(context.borrow(copy), first, 5.0).time()
    return np.stack([copy, second.read()])


def lazy(context):
    with closing(Tape(context)) as tape:
        a = tape.create(A)
        squares = tape.apply("square", a)
        tape.assign(tape.slice(a, 1, -1), tape.slice(squares, 2, A.size))
        mask = tape.apply("greater", a, tape.call("mean($0)", a))
        tape.assign(a, tape.apply("negative", tape.select(a, mask)), mask)
        tape.assign(tape.slice(a, 0, 900), tape.apply("sqrt", tape.slice(squares, 5, 905)))
        tape.scatter(a, tape.create(np.array([7, 3])), tape.slice(a, 0, 2))
        return tape.read(tape.apply("add", a, squares))


def write_before_a_reader(context):
    """A kernel comes after the write's. If that fails, the readers are lost, and must say so."""
    with closing(Tape(context)) as tape:
        a, other = tape.create(A), tape.create(A)
        doubled = tape.apply("add", a, a)
        scanned = tape.call("cumsum($0) + sum($1)", other, doubled)
        try:
            tape.assign(tape.slice(a, 0, 9), tape.create(np.array(-1, A.dtype)))
        finally:
            np.testing.assert_array_equal(tape.read(doubled), 2 * A)
        return tape.read(scanned)


WORKS = [
    formula,
    in_place,
    building,
    stages,
    chunks,
    compression,
    images,
    drawing,
    own_kernel,
    lazy,
]


def attempt(work, context, expected):
    """Whether it worked. If not, the error must name the cause."""
    try:
        found = work(context)
    except ClaveError as error:
        assert CAUSE.search(str(error)), error
        return False
    np.testing.assert_array_equal(found, expected)
    return True


def open_context(work):
    cutting = " whole_bytes=0 piece_bytes=20000" if work is chunks else ""
    if work is chunks_in_place:
        cutting = " watchdog_ms=1"
    if work is lazy:
        cutting = " small_bytes=10000 tape_entries=4"
    return tuned_context(os.environ["CLAVE_TUNING"] + cutting)


def meet_fault(faults, work, expected, after, count):
    """Returns the call that failed, and whether the work was done all the same."""
    faults.faults_arm(after, count)
    try:
        context = open_context(work)
    except ClaveError as error:
        assert CAUSE.search(str(error)), error
        return faults.faults_failed_call(), False
    has_worked = attempt(work, context, expected)
    call = faults.faults_failed_call()
    faults.faults_arm(0, 0)
    if not has_worked:
        np.testing.assert_array_equal(work(context), expected)
    return call, has_worked


def surplus(faults, held):
    """A buffer's memory is freed when the driver lets go of it, which can be on its own thread."""
    deadline = time.monotonic() + 10
    while faults.faults_held() != held and time.monotonic() < deadline:
        time.sleep(0.001)
    return faults.faults_held() - held


def sweep(faults, work, count):
    faults.faults_arm(0, 0)
    context = open_context(work)
    expected = work(context)
    assert work not in (chunks, chunks_in_place) or sum(context.chunks) > 2
    del context
    time.sleep(0.1)  # for the driver to let go
    held, refusals = faults.faults_held(), 0
    for after in itertools.count():
        print(f"{work.__name__}: failing {count} after {after}", flush=True)
        call, has_worked = meet_fault(faults, work, expected, after, count)
        assert (more := surplus(faults, held)) == 0, f"{call}: {more} more are held"
        refusals += not has_worked
        if not call:
            assert has_worked and refusals > 3
            return


def load_faults(library):
    faults = ctypes.CDLL(library)
    faults.faults_failed_call.restype = ctypes.c_char_p
    return faults


def main(library, *names):
    faults = load_faults(library)
    _keeps_the_driver_loaded = Context()
    for name, count in itertools.product(names, [1, 2**30]):
        sweep(faults, globals()[name], count)


if __name__ == "__main__":
    main(*sys.argv[1:])
