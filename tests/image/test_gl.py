"""<clave/gl.h>, in an OpenGL context that the test treats as its own."""

import re
from contextlib import closing
from ctypes import byref, c_int, c_void_p
from pathlib import Path

import numpy as np
import pytest

from binding import ClaveError, check
from command import REPOSITORY
from gl_binding import GL_TEXTURE_2D, Texture, Window, gl, gl_object, library
from viewing import looks_like, need_opengl

RAMP = "a[..., None] * f32([1, 0.5, 0.25]) + t"


@pytest.fixture
def window():
    need_opengl()
    with closing(Window(4, 4)) as opened:
        yield opened


@pytest.fixture
def texture(window, context):
    with closing(Texture(context)) as created:
        yield created
        assert gl("GetError")() == 0


def random_matrix(height, width):
    return np.random.default_rng(width).random((height, width), np.float32)


def opaque(*channels):
    return np.stack(np.broadcast_arrays(*channels, 1), axis=2)


def ramp(a, t):
    return opaque(a + t, a / 2 + t, a / 4 + t)


GREY = 2 * random_matrix(5, 7) - 0.5
BYTES = np.random.default_rng(1).integers(0, 256, (5, 7, 4), np.uint8)


@pytest.mark.parametrize(
    ("picture", "expected"),
    [
        (GREY, opaque(GREY, GREY, GREY)),
        (BYTES[..., :2], BYTES[..., [0, 0, 0, 1]] / 255),
        (BYTES[::-1], BYTES[::-1] / 255),
        (np.int32([1, 0, 7]), [[[1, 0, 1, 1]]]),
        (GREY[0], opaque(GREY[:1], GREY[:1], GREY[:1])),
        (np.array(True), [[[1, 1, 1, 1]]]),
    ],
    ids=["matrix", "grey and alpha", "RGBA upside down", "colour", "row", "single value"],
)
def test_any_picture_becomes_rgba(picture, expected, texture, context):
    texture.queue(context.borrow(picture))
    texture.update()
    assert looks_like(texture.read(), expected)


@pytest.mark.parametrize("first_path", ["", "copied", "plain"])
def test_queued_frames_arrive_in_order(first_path, each_shape, window, monkeypatch):
    monkeypatch.setenv("CLAVE_GL_PATH", first_path)
    matrices = [random_matrix(9, 33)] * 5 + [random_matrix(12, 35)] * 4 + [random_matrix(9, 33)]
    formula = each_shape.compile(RAMP)
    with closing(Texture(each_shape)) as texture:
        for frame, a in enumerate([*matrices, None]):
            if a is not None:
                texture.queue_formula(formula.set(a=each_shape.upload(a), t=frame / 20))
            if frame:
                texture.update()
                assert looks_like(texture.read(), ramp(matrices[frame - 1], (frame - 1) / 20))
        assert texture.path == first_path or not first_path


def test_the_fastest_path_is_taken(texture, context, gpu_shaped, window):
    if context.uses_own_maths:
        with closing(Texture(gpu_shaped)) as across_a_bus:
            assert (texture.path, across_a_bus.path) == ("mapped", "copied")
    else:
        is_one_nvidia = "NVIDIA" in context.device_name and "NVIDIA" in window.renderer
        assert texture.path == ("imported" if is_one_nvidia else "copied")


def test_a_large_frame_is_copied_whole(gpu_shaped, window, monkeypatch):
    monkeypatch.setenv("CLAVE_GL_PATH", "copied")
    a = random_matrix(601, 1001)
    with closing(Texture(gpu_shaped)) as texture:
        texture.queue_formula(gpu_shaped.compile(RAMP).set(a=gpu_shaped.upload(a), t=0.0))
        texture.update()
        assert looks_like(texture.read(), ramp(a, 0))


def test_a_frame_is_one_launch_and_nothing_else(texture, context):
    formula = context.compile(RAMP).set(a=context.upload(random_matrix(9, 33)))

    def after(frames):
        for frame in range(frames):
            texture.queue_formula(formula.set(t=frame / 60))
            texture.update()
        now = context.statistics
        return now.launches, (now.plans_made, now.programs_built, now.bytes_held)

    launches, costs = after(5)
    assert after(20) == (launches + 20, costs)


def test_further_results_come_back_as_they_are(texture, context):
    formula = context.compile("a, 3 * a").set(a=context.upload(GREY))
    for _ in range(2):
        (tripled,) = texture.queue_formula(formula, 2)
        texture.update()
        assert np.array_equal(tripled.read(), 3 * GREY)
        assert looks_like(texture.read(), opaque(GREY, GREY, GREY))
    assert "result 1, f32" in formula.explain()


@pytest.mark.parametrize("first_path", ["", "plain"])
def test_the_callers_state_is_left_alone(first_path, window, context, monkeypatch):
    monkeypatch.setenv("CLAVE_GL_PATH", first_path)
    settings = {0x0CF5: 8, 0x0CF2: 99, 0x0CF3: 2, 0x0CF4: 3}  # GL_UNPACK_*
    for setting in settings.items():
        gl("PixelStorei")(*setting)
    gl("ActiveTexture")(0x84C3)
    bindings = {0x84E0: 0x84C3, 0x8069: gl_object("Texture"), 0x88EF: gl_object("Buffer")}
    gl("BindTexture")(GL_TEXTURE_2D, bindings[0x8069])
    gl("BindBuffer")(0x88EC, bindings[0x88EF])
    gl("Enable")(0)  # leaves GL_INVALID_ENUM for the caller to find

    def state():
        answers = {question: c_int() for question in settings | bindings}
        for question, answer in answers.items():
            gl("GetIntegerv")(question, byref(answer))
        return {question: answer.value for question, answer in answers.items()}

    with closing(Texture(context)) as texture:
        for step in [lambda: texture.queue(context.borrow(GREY)), texture.update] * 2:
            step()
            assert state() == settings | bindings
        assert looks_like(texture.read(), opaque(GREY, GREY, GREY))
        gl("BindTexture")(GL_TEXTURE_2D, bindings[0x8069])
    assert state() == settings | bindings
    assert [gl("GetError")(), gl("GetError")()] == [0x0500, 0]
    assert gl("IsTexture")(texture.name) & 1 == 0


def test_a_picture_with_a_fault_is_dropped(texture, context):
    formula = context.compile("a[rows]").set(a=context.upload(GREY))

    def show(*rows):
        texture.queue_formula(formula.set(rows=context.upload(np.int32(rows))))
        texture.update()

    show(0, 1)
    with pytest.raises(ClaveError, match="out of range"):
        show(2, 9)
    assert looks_like(texture.read(), opaque(GREY[:2], GREY[:2], GREY[:2]))
    for _ in range(4):
        show(3, 4)
    assert looks_like(texture.read(), opaque(GREY[3:], GREY[3:], GREY[3:]))


@pytest.mark.parametrize(
    ("shape", "complaint"),
    [
        ((0, 3), "no pixels"),
        ((3, 8, 8), "put the channels last"),
        ((2, 2, 2, 2), "4 dimensions"),
        ((2, 100_001), "past OpenGL's limit"),
    ],
)
def test_what_is_no_picture_is_refused(shape, complaint, texture, context):
    with pytest.raises(ClaveError, match=complaint):
        texture.queue(context.borrow(np.zeros(shape, np.float32)))
    texture.update()
    assert texture.read().size == 0


def test_misuse_is_refused(texture, context, gpu_shaped, window, monkeypatch):
    with pytest.raises(ClaveError, match="another context"):
        texture.queue(gpu_shaped.upload(GREY))
    with pytest.raises(ClaveError, match="another context"):
        texture.queue_formula(gpu_shaped.compile("1"))
    with pytest.raises(ClaveError, match="has 2 results"):
        texture.queue_formula(context.compile("1, 2"))
    with pytest.raises(ClaveError, match="3 pictures are queued"):
        for _ in range(4):
            texture.queue(context.borrow(GREY))
    with closing(Window(1, 1)), pytest.raises(ClaveError, match="is not current"):
        texture.update()
    with pytest.raises(ClaveError, match="no OpenGL context is current"):
        check(library.clave_gl_context_create(None, None, byref(c_void_p())))
    window.wait()
    monkeypatch.setenv("CLAVE_GL_PATH", "quick")
    with pytest.raises(ClaveError, match="the paths are shared, imported"):
        Texture(context)


def test_a_window_takes_pictures_of_any_context(context, gpu_shaped):
    need_opengl()
    with closing(Window(0, 0)) as window:
        for each, t in [(context, 0.0), (gpu_shaped, 0.25), (context, 0.5)]:
            a = random_matrix(9, 33)
            window.queue_formula(each.compile(RAMP).set(a=each.upload(a), t=t))
            window.show_next()
            assert looks_like(window.read(context), ramp(a, t)[..., :3])


def test_the_declared_constants_are_those_of_the_headers():
    names = ["GL/glcorearb.h", "GL/glext.h", "EGL/egl.h", "EGL/eglext.h", "GLFW/glfw3.h"]
    headers = [Path("/usr/include", name) for name in names]
    if not all(header.exists() for header in headers):
        pytest.skip("Debian's libglfw3-dev is not installed")
    text = "".join(header.read_text() for header in headers)
    known = dict(re.findall(r"#define (\w+) +(0x\w+|\d+)$", text, re.MULTILINE))
    text = "".join(source.read_text() for source in (REPOSITORY / "src/gl").rglob("*.[ch]"))
    declared = dict(re.findall(r"^ +((?:GL|EGL|GLFW)_\w+) = (\w+),$", text, re.MULTILINE))
    assert len(declared) > 50
    for name, value in declared.items():
        assert int(value, 0) == int(known[name], 0), name
