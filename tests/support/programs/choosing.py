"""Who gets the work where no device is named, beside the GPU of drivers/poor.c.

Its argument is the name of one group of checks.
"""

import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lz4_binding as lz4
from binding import ClaveError, Context
from kernel_binding import Program

SMALL = np.arange(1000, dtype=np.float32)
LARGE = np.arange(2**18, dtype=np.float32)
SLOW = "x = a; repeat 20000 { x = x * 0.5 + 1 }; x"


def has_driver():
    return "libpoor" in Path("/proc/self/maps").read_text()


def ran_on(context, formula, **inputs):
    before = context.statistics
    (result,) = context.compile(formula).set(**inputs).run()
    after = context.statistics
    on_host = after.host_launches - before.host_launches
    places = {"host": on_host, "device": after.launches - before.launches - on_host}
    return " and ".join(place for place, count in places.items() if count), result


def light_work_loads_no_driver(context):
    huge = context.borrow(np.ones(2**24, np.float32))
    assert ran_on(context, "sum(a * a)", a=huge)[0] == "host"
    assert ran_on(context, "sort(sin(a))", a=context.upload(SMALL))[0] == "host"
    assert "planned for the host" in context.compile("a + 1").set(a=SMALL).explain()
    stream = lz4.Stream(context, "compressor")
    assert len(stream.feed(bytes(2**22)) + stream.end()) < 2**16
    assert not has_driver()


def heavy_work_goes_to_the_device(context):
    loan = context.borrow(LARGE[: 2**17].copy())
    first = ran_on(context, "sin(a)", a=loan)[1].read()
    assert "planned for Poor GPU" in context.compile(SLOW).set(a=loan).explain()
    place, result = ran_on(context, SLOW, a=loan)
    assert place == "device" and (result.read() == 2).all()
    # That the device has been started changes nothing for other work.
    place, again = ran_on(context, "sin(a)", a=loan)
    assert place == "host" and again.read().tobytes() == first.tobytes()


def arrays_meet(context):
    small, large = context.upload(SMALL), context.upload(LARGE)
    for turn in range(3):
        place, mixed = ran_on(context, "b[:1000] + a", a=small, b=large)
        assert place == "device"
        assert_array_equal(mixed.read(), 2 * SMALL + turn)
        assert ran_on(context, "m * 2", m=mixed)[0] == "device"
        assert ran_on(context, "a * 2", a=small)[0] == "host"
        context.compile("a + 1").set(a=small).run_into(small)
    assert_array_equal(small.read(), SMALL + 3)


def loans_stay_the_callers(context):
    memory, large = SMALL.copy(), context.upload(LARGE)
    loan, shifted = context.borrow(memory[:-1]), context.borrow(memory[1:])
    for _ in range(2):
        memory[:] = 0
        context.compile("b[:999] + a").set(a=shifted, b=large).run_into(loan)
        context.wait()
        assert_array_equal(memory[:-1], SMALL[:-1])
        context.compile("a + 1").set(a=loan).run_into(shifted)
        context.wait()
        assert_array_equal(memory[1:], SMALL[1:])


def faults_cross_over(context):
    _, bad = ran_on(context, "a[k]", a=context.upload(SMALL), k=np.array([1000], np.int32))
    large = context.upload(LARGE)
    _, good = ran_on(context, "b[k]", b=large, k=np.array([7], np.int32))
    _, tainted = ran_on(context, "b[:1] + a", a=bad, b=large)
    assert good.read() == [7]
    with pytest.raises(ClaveError, match="1000"):
        tainted.read()


def doubles_are_the_hosts(context):
    place, result = ran_on(context, "cumsum(f64(sort(-b))) / 3", b=context.upload(LARGE[::-1]))
    assert place == "host and device"
    assert_array_equal(result.read(), np.cumsum(np.sort(-LARGE).astype(float)) / 3)


def kernels_take_arrays(context):
    _, made = ran_on(context, "a + 1", a=context.upload(SMALL))
    source = "kernel void twice(global float *a) { a[get_global_id(0)] *= 2; }"
    Program(context, source).kernel().set(made).run()
    assert_array_equal(ran_on(context, "a - 2", a=made)[1].read(), 2 * SMALL)


GROUPS = [
    light_work_loads_no_driver,
    heavy_work_goes_to_the_device,
    arrays_meet,
    loans_stay_the_callers,
    faults_cross_over,
    doubles_are_the_hosts,
    kernels_take_arrays,
]

if __name__ == "__main__":
    globals()[sys.argv[1]](Context())
