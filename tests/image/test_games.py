"""Keys and memory in `clave view`, its game, and Python's window."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from command import REPOSITORY, run
from pictures import noise
from viewing import need_opengl, offscreen

BREAKOUT = REPOSITORY / "examples" / "breakout.clave"


def levels_after(folder, formula, frames, keys="999:a"):
    """Of a formula that gives three whole numbers."""
    text = f"{formula} / 255 + zeros([2, 2, 3])"
    return offscreen(folder, text, "--frames", frames, "--keys", keys)[0][0, 0].tolist()


def test_keys_and_memory(tmp_path):
    counting = "held = prev_held + key_left; taps = prev_taps + pressed_left; [held, taps, frame]"
    assert levels_after(tmp_path, counting, 30, "0:left,5-9:left, 10-11:left,8-20:right") == [
        8,
        3,
        29,
    ]


def test_a_key_that_the_formula_reads_is_no_command(tmp_path):
    counting = "n = prev_n + 1; [n, frame, {}]"
    assert levels_after(tmp_path, counting.format(0), 10, "6:r") == [4, 3, 0]
    assert levels_after(tmp_path, counting.format("key_r"), 10, "6-9:r") == [10, 9, 1]
    assert levels_after(tmp_path, counting.format(0), 10, "4:space") == [4, 3, 0]


def test_memory_of_arrays_beside_prev(tmp_path):
    formula = (
        "v = where(frame == 0, [1, 2, 3], prev_v)[::-1] + 1; (v + 255 * prev[0, 0] * [0, 0, 1])"
    )
    assert levels_after(tmp_path, formula, 2) == [3, 4, 7]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["key_lfet"], "no key is called 'lfet'"),
        (["prev_n"], "unknown name 'n'"),
        (["t", "--keys", "left"], "FRAME:KEY"),
        (["t", "--keys", "3:Left"], "no key is called 'Left'"),
    ],
)
def test_mistakes(arguments, message):
    need_opengl()
    finished = run("view", "--offscreen", *arguments)
    assert finished.returncode
    assert message in finished.stderr


@pytest.mark.not_sanitized
def test_breakout(tmp_path):
    def play(frames, keys):
        picture = offscreen(tmp_path, "-f", BREAKOUT, "--frames", frames, "--keys", keys)[0]
        bricks = (picture[80:180:24, 50:620:60].max(axis=2) > 120).sum()
        lives = (picture[24, 575:620:20, 0] > 200).sum()
        bat = np.flatnonzero(picture[446].min(axis=1) == 255).mean()
        return bricks, lives, round(bat + 0.5), picture

    *start, first = play(20, "5-14:left")
    assert start == [50, 3, 250]
    *missed, later = play(200, "5:space,6-60:left")
    assert missed[0] < 50 and missed[1:] == [2, 45]
    assert_array_equal(later[10:40, :80], first[10:40, :80])
    assert (later[10:40, 80:140] != first[10:40, 80:140]).any()
    serves = "5:space,6-60:left,200:space,201-300:right,400:space,401-500:left"
    assert play(900, serves)[1] == 0
    assert play(900, f"{serves},890:space")[:2] == (50, 3)


def test_a_window_in_python():
    need_opengl()
    clave = pytest.importorskip("clave")
    pixels = noise(30, 40, 3)
    with clave.Window(40, 30, offscreen=True) as window:
        for picture in (pixels, pixels / 255, clave.Array(pixels, "unorm8")):
            window.show(np.zeros((30, 40)))
            window.show(picture)
            assert_array_equal(window.screenshot(), pixels)
        window.press("left")
        window.press("a")
        window.press("a", False)
        assert window.poll()
        assert window.presses == ["left", "a"]
        assert (window.is_down("left"), window.is_down("a")) == (True, False)
        assert (window.size, window.mouse, window.buttons) == ((40, 30), (0, 0), set())
        assert window.poll() and not window.presses
    assert not window.poll()
    with pytest.raises(clave.ArgumentError, match="closed"):
        window.show(pixels)
