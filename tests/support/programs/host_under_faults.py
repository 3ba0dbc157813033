"""More work for the sweeps of under_faults.py, which needs no driver. It takes the same arguments.

It writes files in the current folder, which must be empty.
"""

import ctypes
import importlib
import itertools
import os
import random
import signal
import sys
from contextlib import closing, suppress
from ctypes import byref, c_char_p, c_int32, c_size_t, c_void_p
from pathlib import Path

import numpy as np

import binding
import under_faults
from binding import Array, ClaveError, check
from image_binding import library as io
from lazy_binding import Tape
from table_reader import Table
from under_faults import PICTURE, A

# ---- Statements ---------------------------------------------------------------------------------


def loop_in_a_kernel(context):
    """It is long enough to be planned in several blocks of memory, each in a trial. The mask
    has it planned twice, and both plans must agree."""
    body = "if max(a) > 1 { x = x / 2 + i } else { x += 1 }; " * 6
    return context.evaluate(f"x = sort(a); for i in range(3) {{ {body} }}; x[a > 50]", a=A[:9])


def loop_in_place(context):
    return context.evaluate("for i in range(1, 4) { a[i] += a[i - 1] }", a=context.upload(A))


def while_and_if(context):
    formula = "while max(a) > 9 { if a[0] > 20 { a = a[::-1] // 2 } else { a //= 3 } }"
    return context.evaluate(formula, a=A[:9])


# ---- The tape -----------------------------------------------------------------------------------


def write_beside_a_reader(context, write):
    """An array that waits to be made from the old values never gets the new ones."""
    with closing(Tape(context)) as tape:
        a = tape.create(A)
        doubled, total = tape.apply("add", a, a), tape.call("cumsum($0)", a)
        try:
            write(tape, a)
        finally:
            np.testing.assert_array_equal(tape.read(doubled), 2 * A)
            np.testing.assert_array_equal(tape.read(total), A.cumsum())
        return tape.read(a)


def overlapping_write(context):
    return write_beside_a_reader(
        context, lambda tape, a: tape.assign(tape.slice(a, 1, 900), tape.slice(a, 0, 899))
    )


def write_that_waits_for_a_sum(context):
    def write(tape, a):
        tape.assign(tape.slice(a, 0, 900), tape.call("sum($0)", a))

    return write_beside_a_reader(context, write)


# ---- Text ---------------------------------------------------------------------------------------


def path_data(context):
    formula = 'path(a, "M 2 2 Q 20 1 25 15 A 9 7 0 0 1 3 15 Z", "red", stroke=2, dash=[3, 1])'
    return context.evaluate(formula, a=PICTURE)


def dates(context):
    Path("dates.csv").write_text("day\n30/1/2012\n1/2/2012\nNA\n")
    return context.evaluate(
        'day - date("2012-01-01") > days(30)', **Table(context, "dates.csv").arrays
    )


# ---- Files --------------------------------------------------------------------------------------


def save(path, **arrays):
    """Over an older file, which a failure must leave, and nothing beside it."""
    path.write_bytes(b"old")
    before, output, count = set(Path().iterdir()), c_void_p(), len(arrays)
    try:
        check(io.clave_output_create(os.fsencode(path), byref(output)))
        io.clave_output_set_sound(output, (c_int32 * 2)(8000, 0))
        names = (c_char_p * count)(*map(str.encode, arrays))
        handles = (c_void_p * count)(*(array.handle for array in arrays.values()))
        check(io.clave_output_write(output, c_size_t(count), names, handles))
        check(io.clave_output_commit(output))
    except ClaveError:
        assert path.read_bytes() == b"old"
        raise
    finally:
        io.clave_output_release(output)
        assert set(Path().iterdir()) == before


def array_there_and_back(context, name, data, type_name=None):
    save(Path(name), a=context.upload(data, type_name))
    file, array = c_void_p(), c_void_p()
    check(io.clave_file_open(name.encode(), byref(file)))
    try:
        check(io.clave_file_read(file, context.handle, byref(array)))
    finally:
        io.clave_file_release(file)
    return Array(array).read()


def table_there_and_back(context, name):
    Path("source.csv").write_text("n,word\n1.5,some\nNA,more\n")
    save(Path(name), **Table(context, "source.csv").arrays)
    return repr(Table(context, name).columns)


def picture_format(extension):
    pixels = (255 * PICTURE).astype(np.uint8)
    return lambda context: array_there_and_back(context, f"a.{extension}", pixels, "unorm8")


WORKS = {
    work.__name__: work
    for work in [
        loop_in_a_kernel,
        loop_in_place,
        while_and_if,
        overlapping_write,
        write_that_waits_for_a_sum,
        path_data,
        dates,
        under_faults.lazy,
        under_faults.chunks,
    ]
}
FORMATS = {extension: picture_format(extension) for extension in ["webp", "tiff", "bmp"]}
FORMATS |= {
    "wav": lambda context: array_there_and_back(context, "a.wav", A / 128),
    "npz": lambda context: table_there_and_back(context, "a.npz"),
    "parquet": lambda context: table_there_and_back(context, "a.parquet"),
}

# ---- Threads, and the Python package -------------------------------------------------------------

NEVER = ctypes.CFUNCTYPE(c_int32, c_void_p)(lambda _: 0)


def watched_loop(context):
    """A caller that can be interrupted leaves all of a long loop to the other threads."""
    formula = context.compile("repeat 2e8 { x = minimum(x + 1, 200) }").set(x=A)
    binding.library.clave_formula_set_interrupt_check(formula.handle, NEVER, None)
    return formula.run()[0].read()


def meet_fault_with_threads(faults, after):
    return under_faults.meet_fault(faults, watched_loop, np.full_like(A, 200), after, 1)[0]


def numpy_program(xp):
    a = xp.array(A)
    doubled = a * 2
    a[1:] += a[:-1]
    a[a > 150] = 0
    a[xp.asarray([7, 3])] = a[:2].sum()
    return np.asarray(xp.where(a > doubled, a, doubled).reshape(50, 100) @ xp.ones(100, "f4"))


def meet_fault_in_python(faults, after):
    xp, expected = sys.modules["clave.numpy"], numpy_program(np)
    faults.faults_arm(after, 1)
    with suppress(MemoryError):
        np.testing.assert_array_equal(numpy_program(xp), expected)
    call = faults.faults_failed_call()
    faults.faults_arm(0, 0)
    np.testing.assert_array_equal(numpy_program(xp), expected)
    return call


IN_CHILDREN = {"threads": meet_fault_with_threads, "numpy": meet_fault_in_python}


def sweep_in_children(meet_fault, faults):
    """For what a process does only once. Gives the calls that have failed."""
    for after in itertools.count():
        reader, writer = os.pipe()
        if not (child := os.fork()):
            signal.alarm(60)
            os.write(writer, meet_fault(faults, after) or b"")
            os._exit(0)
        os.close(writer)
        assert os.waitpid(child, 0)[1] == 0, after
        with open(reader, "rb") as pipe:
            if not (call := pipe.read()):
                return
        yield call


def main(library, name):
    if name == "numpy":
        sys.path.append(str(binding.BUILD.resolve() / "python"))
        importlib.import_module("clave.numpy")
    faults = under_faults.load_faults(library)
    if name in IN_CHILDREN:
        calls = set(sweep_in_children(IN_CHILDREN[name], faults))
        assert calls >= {b"malloc", b"posix_memalign"}, calls
        assert name != "threads" or len(os.sched_getaffinity(0)) == 1 or b"pthread_create" in calls
        return
    # The pool's threads keep memory from one launch to the next, which would look like a leak.
    os.sched_setaffinity(0, [random.choice(list(os.sched_getaffinity(0)))])
    for count in [1, 2**30]:
        under_faults.sweep(faults, (WORKS | FORMATS)[name], count)


if __name__ == "__main__":
    main(*sys.argv[1:])
