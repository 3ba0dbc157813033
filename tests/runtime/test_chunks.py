"""Formulas that do not fit the device run in chunks, and agree with NumPy and with a whole run."""

import contextlib
import os
import pty
import re
import resource
import signal
import subprocess

import numpy as np
import pytest

from binding import ClaveError, Context
from command import CLAVE, refusal, succeed
from tuning import gpu_shape, tuned_context

LIMIT = 2**18
LENGTH = 200_003
RANDOM = np.random.default_rng(9)
A = RANDOM.standard_normal(LENGTH).astype(np.float32)
B = RANDOM.random(LENGTH, np.float32)
K = RANDOM.integers(-50, 50, LENGTH, np.int32)
M = RANDOM.standard_normal((701, 301)).astype(np.float32)


@pytest.fixture(scope="module", params=["own", "gpu"])
def small(request, context):
    """Every input here is several times its memory limit."""
    if request.param == "own":
        return tuned_context("", memory_limit=str(LIMIT))
    tuning = (
        f"{gpu_shape()} workers=2 staging_bytes=4096" if context.uses_own_maths else "group_size=64"
    )
    return tuned_context(tuning, memory_limit=str(LIMIT))


def in_chunks(small, text, **inputs):
    plans = small.statistics.plans_made
    borrowed = {name: small.borrow(data) for name, data in inputs.items()}
    results = [result.read() for result in small.compile(text).set(**borrowed).run()]
    assert small.statistics.plans_made > plans + 3
    assert small.statistics.peak_bytes_held <= LIMIT
    return results if len(results) > 1 else results[0]


def assert_equal(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)


def test_slices_and_shifts(small):
    found = in_chunks(small, "(a[2:] - a[:-2]) * b[::-1][2:] + roll(b, 70001)[2:]", a=A, b=B)
    assert_equal(found, (A[2:] - A[:-2]) * B[::-1][2:] + np.roll(B, 70001)[2:])
    found = in_chunks(small, 'concat(pad(a[::3], 5, "reflect"), b)', a=A, b=B)
    assert_equal(found, np.concatenate([np.pad(A[::3], 5, "reflect"), B]))


def test_matrices_in_any_order(small):
    found = in_chunks(small, "reshape(transpose(m) - m[:, 7], -1)[5:]", m=np.asfortranarray(M))
    assert_equal(found, (M.T - M[:, 7]).ravel()[5:])


def test_generators_go_by_places_in_the_whole(small, context):
    text = "random(200003, seed=1) + f32(arange(200003))"
    assert_equal(in_chunks(small, text), context.evaluate(text))


def test_reductions(small):
    a = A + np.float32(1e4)
    a[[5, 150_000]] = a.max() + 1
    z, position, total = in_chunks(small, "(a - mean(a)) / std(a), argmax(a), sum(k)", a=a, k=K)
    exact = a.astype(np.float64)
    np.testing.assert_allclose(z, (exact - exact.mean()) / exact.std(), atol=2e-3)
    assert (position, total) == (5, K.sum())


def test_reductions_that_skip_whole_chunks(small):
    a = A + np.float32(1e5)
    a[:120_000] = np.nan
    _, variance, position = in_chunks(small, "-a, nanvar(a), nanargmin(a)", a=a)
    assert variance == pytest.approx(np.nanvar(a.astype(np.float64)), rel=1e-5)
    assert position == np.nanargmin(a)


def test_reductions_along_either_axis(small):
    found = in_chunks(small, "m - max(m, axis=0) - min(m, axis=1)[:, None]", m=M)
    assert_equal(found, M - M.max(0) - M.min(1)[:, None])


def test_cumsum(small):
    assert_equal(in_chunks(small, "cumsum(k)", k=K), np.cumsum(K))
    rows = K[:200_001].reshape(3, -1)
    assert_equal(in_chunks(small, "cumsum(k, axis=1)", k=rows), np.cumsum(rows, 1))


@pytest.mark.parametrize("least", [0.5, -9, 9])
def test_selection(small, least):
    b = B.copy()
    b[50_000:150_000] = 0
    assert_equal(in_chunks(small, "a[b > t]", a=A, b=b, t=np.float32([least])), A[b > least])


def test_histogram(small):
    _, counts = in_chunks(small, "-k, histogram(k, 7)", k=K)
    assert_equal(counts, np.histogram(K, 7)[0])


def test_sort_is_stable_whatever_the_keys(small):
    zeros = np.where(K < 0, np.float32(-0.0), np.float32(0))
    skewed = np.where(B < 0.9, zeros, np.where(B < 0.95, np.nan, A)).astype(np.float32)
    for keys in A, skewed, np.ones(LENGTH, np.float32):
        found = in_chunks(small, "sort(a)", a=keys)
        assert found.tobytes() == np.sort(keys, stable=True).tobytes()
    assert_equal(in_chunks(small, "argsort(a)", a=skewed), np.argsort(skewed, stable=True))


@pytest.mark.parametrize("sigma", [2, 7])
def test_blur(context, each_shape, sigma):
    tuning = "" if each_shape is context else f"{gpu_shape()} workers=1"
    small = tuned_context(tuning if context.uses_own_maths else "", memory_limit="3M")
    image = np.random.default_rng(3).random((1500, 200, 4), np.float32)
    text = f"blur(a, {sigma})"
    found = small.compile(text).set(a=small.borrow(image)).run()[0].read()
    np.testing.assert_allclose(found, each_shape.evaluate(text, a=image), atol=1e-5)
    assert small.statistics.plans_made > 3


def test_loops(small):
    text = (
        "x = b; s = 1.0; repeat 3 { s = s * 2; x = x * b + s }; repeat 2 { x = x[1:] - x[:-1] }; x"
    )
    assert_equal(in_chunks(small, text, b=B), np.diff(((B * B + 2) * B + 4) * B + 8, 2))


def test_outputs_that_overlap_inputs_or_have_gaps(small):
    a, wide = A.copy(), np.zeros(2 * LENGTH, np.float32)
    formula = small.compile("a[::-1] * 2").set(a=small.borrow(a))
    formula.run_into(small.borrow(wide[::2]))
    formula.run_into(small.borrow(a))
    small.wait()
    assert_equal(a, A[::-1] * 2)
    assert_equal(wide.reshape(-1, 2), np.stack([a, np.zeros_like(a)], 1))


def test_what_chunks_cannot_hold_gets_a_phase_of_its_own(small):
    m = RANDOM.integers(0, 99, (450, 450), np.int32)
    assert_equal(in_chunks(small, "m - sum(m, axis=1)", m=m), m - m.sum(1))


def test_the_first_fault_is_reported(small):
    k = np.zeros(LENGTH, np.int32)
    k[[90_000, 190_000]] = 5, 6
    with pytest.raises(ClaveError, match="index 5 is out of range"):
        in_chunks(small, "[1, 2][k]", k=k)


def test_what_cannot_be_cut_is_refused_with_a_size_that_would_do():
    text = "interp(a[:9], arange(size(a), dtype=f32) - 9, a)"
    small = tuned_context("share_memory=0", memory_limit=str(LIMIT))
    with pytest.raises(ClaveError, match=r"--memory-limit\n  interp") as error:
        in_chunks(small, text, a=A)
    assert small.statistics.launches == 0
    size = re.search(r"It needs ([\d.]+ \w+)", str(error.value))[1]
    roomy = tuned_context("share_memory=0", memory_limit=size)
    found = roomy.compile(text).set(a=roomy.borrow(A)).run()[0].read()
    np.testing.assert_allclose(found, np.interp(A[:9], np.arange(A.size) - 9, A), atol=1e-5)


def test_results_go_to_disk_and_leave_nothing_there(tmp_path, monkeypatch):
    small = tuned_context("host_bytes=0", memory_limit=str(LIMIT))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    assert_equal(in_chunks(small, "sort(a)", a=A), np.sort(A))
    assert not [name for name in os.listdir(tmp_path) if name.startswith("clave")]
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    with pytest.raises(ClaveError, match=r"absent.*No such file.*TMPDIR"):
        in_chunks(small, "sort(a)", a=A)


def test_what_fits_nowhere_is_refused_at_once():
    context = Context()
    with pytest.raises(ClaveError, match=r"128\.0 TiB fits neither .* would fit"):
        context.evaluate("ones(2^45, f32)")
    assert context.statistics.launches == 0


def test_the_command_streams_arrays_and_tables(tmp_path):
    np.save(tmp_path / "k.npy", K)
    table = tmp_path / "late.csv"
    table.write_text("x\n" + "\n".join(map(str, K[:-1])) + "\n0.5\n")
    output = tmp_path / "out.npy"
    inputs = (f"k={tmp_path / 'k.npy'}", table)
    succeed("eval", "k + x", *inputs, "-o", output, "--memory-limit", "256K")
    assert_equal(np.load(output), K + np.append(K[:-1], 0.5))


def test_filters_with_halos(context):
    cut = tuned_context("whole_bytes=0 piece_bytes=600000")
    image = np.random.default_rng(4).random((900, 100, 3), np.float32)
    text = "resize(filter2d(m, [[1, 0, 2], [0, 1, 0], [3, 0, 0]]), 70, 1100), moving_max(a, 40)"
    resized, peaks = cut.evaluate(text, m=image, a=A)
    assert cut.statistics.plans_made > 6
    whole = context.evaluate(text, m=image, a=A)
    np.testing.assert_allclose(resized, whole[0], atol=1e-5)
    assert_equal(peaks, whole[1])


def test_a_drawing_is_whole_in_each_chunk(context):
    text = 'circle(canvas(40, 30, "blue"), x, 15, x / 4, "red")'
    x = np.float32([8, 30])
    cut = tuned_context("whole_bytes=0")
    assert_equal(cut.evaluate(text, x=x), context.evaluate(text, x=x))


def test_a_spill_that_the_disk_cannot_take_is_refused(tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**25, 2**25))

    environment = os.environ | {"CLAVE_TUNING": "host_bytes=0", "TMPDIR": str(tmp_path)}
    arguments = ["sort(random(2^24))", "--memory-limit", "8M", "-o", tmp_path / "out.npy"]
    message = refusal(*arguments, env=environment, preexec_fn=limit_files)
    assert f"cannot go to '{tmp_path}'" in message and "would fit" in message
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize(
    ("words", "mark"),
    [
        (["x = f32(arange(2^26)); repeat 5000 { x = sin(x) }; x", "--memory-limit", "64K"], b"%"),
        (["x = arange(99); for i in range(1e12) { x = roll(x, 1) }"], b"%"),
        (["x = arange(99); while x[0] < 99 { x = roll(x, 1) }"], b"round "),
    ],
    ids=["chunks", "for", "while"],
)
def test_a_terminal_gets_progress_and_may_interrupt(tmp_path, words, mark):
    screen, terminal = pty.openpty()
    command = [CLAVE, "eval", *words, "-o", tmp_path / "out.npy"]
    # A test run in the background ignores Ctrl-C, and its children would too.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stderr=terminal) as process:
        signal.signal(signal.SIGINT, previous)
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while mark not in shown:
                shown += os.read(screen, 100)
        process.send_signal(signal.SIGINT)
    os.close(screen)
    assert b"computing: " in shown and mark in shown and process.returncode == -signal.SIGINT
    assert not os.listdir(tmp_path)


def test_under_a_watchdog_more_rounds_make_more_chunks(context):
    watched = tuned_context("watchdog_ms=1")
    start = watched.upload(B)
    text = "x = b; repeat n { x = x * b + 1 }; x"
    counts = []
    for rounds in 1, *(int(scale * (1 if context.uses_own_maths else 200)) for scale in (2e3, 8e3)):
        before = watched.chunks[0]
        assert_equal(
            watched.evaluate(text, b=start, n=rounds), context.evaluate(text, b=B, n=rounds)
        )
        counts.append(watched.chunks[0] - before)
    assert counts[0] == 0 and counts[1] > 1 and counts[2] > 2.5 * counts[1]


ROWS = np.random.default_rng(0).integers(-9, 9, (30011, 5)).astype(np.int16)
SHORT = B[:30011].astype(float)
OWN_MEMORY = "share_memory=0 workers=3"


@pytest.mark.parametrize(
    ("text", "expected", "tuning", "kibibytes"),
    [
        # What an earlier stage has left on the device took the room of the next.
        ("m[m[:, 0] > 3][[5]]", ROWS[ROWS[:, 0] > 3][[5]], "", range(240, 420, 20)),
        ("d[d > 0.5][-1] * m", SHORT[SHORT > 0.5][-1] * ROWS, OWN_MEMORY, [400, 600]),
        # Larger chunks called for other phases, of which one did not fit.
        ("cumsum(d)", np.cumsum(SHORT), "", range(22, 42, 4)),
        # Rounding made the buffers of three workers too large.
        ("transpose(m[:999])", ROWS[:999].T, OWN_MEMORY, [2, 2.25, 2.5, 4.25, 8]),
    ],
    ids=["stages", "stages in its own memory", "phases", "rounding"],
)
def test_more_memory_never_fails(text, expected, tuning, kibibytes):
    outcomes = []
    for limit in kibibytes:
        limited = tuned_context(tuning, memory_limit=f"{limit}K")
        try:
            np.testing.assert_allclose(limited.evaluate(text, m=ROWS, d=SHORT), expected)
            outcomes.append(True)
        except ClaveError as error:
            assert "cannot be cut" in str(error)
            outcomes.append(False)
        assert limited.statistics.peak_bytes_held <= limit * 1024
    assert outcomes == sorted(outcomes) and outcomes[-1]


def test_other_formulas_tables_give_way():
    limited = tuned_context("", memory_limit="100K")
    for rounds in range(9000, 9005):
        text = f"t = 0; u = b; repeat {rounds} {{ t = t + 1; u = max(u, t) }}; u"
        assert_equal(limited.evaluate(text, b=B[:9]), np.full(9, rounds, np.float32))
