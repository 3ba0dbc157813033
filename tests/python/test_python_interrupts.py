"""Signals reach Python while a long formula runs, and leave its context as it was."""

import signal
from contextlib import contextmanager

import numpy as np
import pytest
from numpy.testing import assert_array_equal

clave = pytest.importorskip("clave")


A = np.float32([0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9])
CHAOS = "repeat n { a = 3.9 * a * (1 - a) }"
DAYS = 10**14  # of rounds, so a test that is not interrupted never ends


def chaos(a, rounds):
    for _ in range(rounds):
        a = np.float32(3.9) * a * (1 - a)
    return a


@contextmanager
def signalled(handler=signal.default_int_handler):
    """Ten times a second. By default the first is as Ctrl-C."""

    def handle(*arguments):
        handler(*arguments)
        signal.setitimer(signal.ITIMER_REAL, 0.1)

    previous = signal.signal(signal.SIGALRM, handle)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def interrupt(formula, a, rounds=DAYS):
    """The same rounds give the same before and after. So many pass the points where loops look."""
    few = 5000 if rounds == DAYS and a.size < 99 else 2
    before = np.asarray(formula(a=a, n=few))
    with pytest.raises(KeyboardInterrupt), signalled():
        formula(a=a, n=rounds)
    assert_array_equal(formula(a=a, n=few), before)
    return before


@pytest.mark.usefixtures("place")
@pytest.mark.parametrize("holder", [np.array, clave.Array])
def test_a_loop_in_one_kernel(holder):
    assert_array_equal(interrupt(clave.compile(CHAOS), holder(A)), chaos(A, 5000))


@pytest.mark.usefixtures("place")
def test_a_loop_that_goes_round_by_round():
    found = interrupt(clave.compile("repeat n { a = roll(a, 1) }"), A[:7])
    assert_array_equal(found, np.roll(A[:7], 5000))


@pytest.mark.parametrize(
    "text",
    [
        "for i in range(n) { a[i % 7] += 1 }",
        "i = i64(a[0]); while i < n { a = roll(a, 1); i += 1 }; a",
        "i = 0; while i < n { i += 1 }; a + i",
    ],
    ids=["for", "while on the device", "while on the host"],
)
def test_for_and_while(text):
    interrupt(clave.compile(text), A)


@pytest.mark.usefixtures("place")
def test_loops_within_loops_that_are_each_too_short_to_look():
    loops = "repeat n { " * 5 + "a = a + random(8, seed=1)" + " }" * 5
    interrupt(clave.compile(loops), A, 1000)


def test_a_loop_of_numbers_on_the_host():
    assert interrupt(clave.compile("t = 0; repeat n { t = t + 1 }; t"), A) == 5000


@pytest.mark.parametrize("tuning", ["", "share_memory=0 workers=3"])
@pytest.mark.parametrize("text", [CHAOS, "repeat n { a = a[::-1] }"])
def test_work_in_chunks(monkeypatch, tuning, text):
    monkeypatch.setenv("CLAVE_TUNING", tuning)
    context = clave.Context(memory_limit=200_000 + len(tuning))
    interrupt(clave.compile(text, context=context), np.resize(A, 100_000))


@pytest.mark.usefixtures("place")
def test_what_was_queued_before_is_kept():
    formula, a = clave.compile(CHAOS), clave.Array(A)
    earlier = [formula(a=a, n=5000) for _ in range(20)]
    with pytest.raises(KeyboardInterrupt), signalled():
        formula(a=a, n=DAYS)
    assert_array_equal(earlier, [chaos(A, 5000)] * 20)


def test_a_handler_may_return_or_use_the_context():
    formula, arrays, seen = clave.compile(CHAOS), [clave.Array(A)], []
    formula(a=A, n=1)

    def handle(*_):
        seen.append(arrays.clear())
        if len(seen) >= 3:
            formula(a=A, n=1)

    with pytest.raises(clave.Error, match="signal handler"), signalled(handle):
        formula(a=A, n=DAYS)
    assert len(seen) >= 3
    assert_array_equal(formula(a=A, n=3), chaos(A, 3))
