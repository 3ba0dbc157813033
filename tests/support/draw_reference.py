"""Shapes as tuples of a name, numbers and a stroke; and their areas, by counting and by Cairo."""

import ctypes
from ctypes import c_double, c_void_p

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial import cKDTree

from draw_binding import Batch

PATHS = ("polyline", "polygon")


def add(batch, name, numbers, stroke):
    batch.call("set_stroke", stroke)
    return batch.path(name, *numbers) if name in PATHS else batch.call(name, *numbers)


def coverage(context, size, *shape):
    """Clave's, as white on black."""
    batch = add(Batch(context).call("set_color", "white"), *shape)
    return batch.draw(context.upload(np.zeros(size, np.float32))).read()


def distance_to_segment(p, a, b):
    share = ((p - a) * np.conj(b - a)).real / max(abs(b - a) ** 2, 1e-30)
    return np.abs(p - a - np.clip(share, 0, 1) * (b - a))


def in_path(p, name, x, y, stroke):
    points = np.add(x, np.multiply(y, 1j))
    edges = list(zip(points, np.roll(points, -1), strict=True))[: len(x) - (name == "polyline")]
    if stroke:
        return np.any([distance_to_segment(p, a, b) < stroke / 2 for a, b in edges], axis=0)
    winding = 0
    for a, b in edges:
        crosses = (p.imag < b.imag).astype(int) - (p.imag < a.imag)
        winding += crosses * (crosses * ((p - a) * np.conj(b - a)).imag < 0)
    return winding != 0


def in_ellipse(p, x, y, radius_x, radius_y, stroke):
    p = p - complex(x, y)
    if not stroke:
        return np.hypot(p.real / radius_x, p.imag / radius_y) < 1
    if radius_x == radius_y:
        return np.abs(np.abs(p) - radius_x) < stroke / 2
    angle = np.linspace(0, 2 * np.pi, 4000)
    curve = cKDTree(np.stack([radius_x * np.cos(angle), radius_y * np.sin(angle)], -1), 64)
    distances, _ = curve.query(np.stack([p.real, p.imag], -1), distance_upper_bound=stroke / 2)
    return np.isfinite(distances)


def is_inside(p, name, numbers, stroke):
    if name in PATHS:
        return in_path(p, name, *numbers, stroke)
    if name in ("circle", "ellipse"):
        return in_ellipse(p, *numbers[:3], numbers[-1], stroke)
    a, b = complex(*numbers[:2]), complex(*numbers[2:])
    if name == "line":
        turned = (p - (a + b) / 2) * np.conj(b - a) / abs(b - a)
        return (abs(turned.real) < abs(b - a) / 2) & (abs(turned.imag) < stroke / 2)
    p = p - a - b / 2
    outside = np.maximum(abs(p.real) - abs(b.real) / 2, abs(p.imag) - abs(b.imag) / 2)
    return abs(outside) < stroke / 2 if stroke else outside < 0


def count_in_pixels(y, x, samples, step, shape):
    """On a Fibonacci lattice."""
    across, down = (np.arange(samples) * [[1], [step]] % samples + 0.5) / samples
    return is_inside(x[..., None] + across + 1j * (y[..., None] + down), *shape).mean(axis=-1)


def near_outline(area):
    return np.ptp(sliding_window_view(np.pad(area, 1, "edge"), (3, 3)), axis=(2, 3)) > 0


def counted_coverage(size, *shape):
    """Within about 0.005: roughly everywhere, and then finely near the outline."""
    area = count_in_pixels(*np.indices(size), 55, 34, shape)
    near = near_outline(area)
    area[near] = count_in_pixels(*np.nonzero(near), 2584, 1597, shape)
    return area


def source_over(image, covered, rgba):
    """With straight alpha, on any number of channels."""
    colors = 1 if image.shape[2] < 3 else 3
    color = rgba[:3] if colors == 3 else np.dot(rgba[:3], [0.299, 0.587, 0.114])
    above = covered[..., None] * rgba[3]
    below = (1 - above) * (image[..., colors:] if image.shape[2] > colors else 1)
    mixed = (above * color + below * image[..., :colors]) / np.maximum(above + below, 1e-30)
    pixels = np.concatenate([mixed, above + below], axis=-1)[..., : image.shape[2]]
    return np.where(above > 0, pixels, image)


class Cairo:
    """An opaque picture that starts white."""

    RGB24 = ROUND = NO_HINTS = 1

    def __init__(self, size):
        try:
            self.library = ctypes.CDLL("libcairo.so.2")
        except OSError:
            pytest.skip("Cairo is not installed")
        self.pixels = np.full((*size, 4), 255, np.uint8)
        self.library.cairo_image_surface_create_for_data.restype = c_void_p
        self.library.cairo_create.restype = c_void_p
        surface = self.library.cairo_image_surface_create_for_data(
            c_void_p(self.pixels.ctypes.data), self.RGB24, size[1], size[0], 4 * size[1]
        )
        self.handle = c_void_p(self.library.cairo_create(c_void_p(surface)))
        self.library.cairo_surface_destroy(c_void_p(surface))
        self.call("set_tolerance", 0.005)

    def call(self, name, *numbers):
        self.library[f"cairo_{name}"](self.handle, *map(c_double, numbers))

    def choose(self, **settings):
        """Cairo's numbers for line_join, line_cap, fill_rule and operator."""
        for name, number in settings.items():
            self.library[f"cairo_set_{name}"](self.handle, number)

    def set_dash(self, lengths, offset=0):
        array = (c_double * len(lengths))(*lengths)
        self.library.cairo_set_dash(self.handle, array, len(lengths), c_double(offset))

    def transform(self, matrix):
        self.library.cairo_transform(self.handle, (c_double * 6)(*np.transpose(matrix).flat))

    def set_gradient(self, kind, numbers, stops):
        make = self.library[f"cairo_pattern_create_{kind}"]
        make.restype = c_void_p
        pattern = c_void_p(make(*map(c_double, numbers)))
        for stop in stops:
            self.library.cairo_pattern_add_color_stop_rgba(pattern, *map(c_double, stop))
        self.library.cairo_set_source(self.handle, pattern)
        self.library.cairo_pattern_destroy(pattern)

    def set_picture(self, rgba, is_nearest=False):
        """Its edges repeat."""
        self.picture = rgba.copy()
        self.picture[..., :3] = np.rint(rgba[..., 2::-1] * (rgba[..., 3:] / 255))
        height, width, _ = rgba.shape
        surface = c_void_p(
            self.library.cairo_image_surface_create_for_data(
                c_void_p(self.picture.ctypes.data), 0, width, height, 4 * width
            )
        )
        self.library.cairo_set_source_surface(self.handle, surface, c_double(0), c_double(0))
        self.library.cairo_surface_destroy(surface)
        self.library.cairo_get_source.restype = c_void_p
        pattern = c_void_p(self.library.cairo_get_source(self.handle))
        self.library.cairo_pattern_set_filter(pattern, 3 if is_nearest else 4)
        self.library.cairo_pattern_set_extend(pattern, 3)

    def trace(self, name, numbers):
        if name == "rect":
            self.call("rectangle", *numbers)
        elif name in ("circle", "ellipse"):
            self.call("translate", *numbers[:2])
            self.call("scale", numbers[2], numbers[-1])
            self.call("arc", 0, 0, 1, 0, 2 * np.pi)
            self.call("identity_matrix")
        else:
            for point in np.transpose(numbers) if name in PATHS else np.reshape(numbers, (2, 2)):
                self.call("line_to", *point)
        if name not in ("line", "polyline"):
            self.call("close_path")

    def finish_path(self, stroke, has_round_joins=True, has_round_ends=False):
        self.call("set_line_width", stroke)
        self.library.cairo_set_line_cap(self.handle, self.ROUND * has_round_ends)
        self.library.cairo_set_line_join(self.handle, self.ROUND * has_round_joins)
        self.call("stroke" if stroke else "fill")

    def draw(self, rgba, name, numbers, stroke):
        self.call("set_source_rgba", *rgba)
        self.trace(name, numbers)
        self.finish_path(stroke, name in PATHS, name in PATHS)

    def trace_text(self, family, x, y, words, size):
        """In black, with no hinting."""
        self.library.cairo_font_options_create.restype = c_void_p
        options = c_void_p(self.library.cairo_font_options_create())
        self.library.cairo_font_options_set_hint_style(options, self.NO_HINTS)
        self.library.cairo_font_options_set_hint_metrics(options, self.NO_HINTS)
        self.library.cairo_set_font_options(self.handle, options)
        self.library.cairo_font_options_destroy(options)
        self.library.cairo_select_font_face(self.handle, family.encode(), 0, 0)
        self.call("set_source_rgba", 0, 0, 0, 1)
        self.call("set_font_size", size)
        self.call("move_to", x, y)
        self.library.cairo_text_path(self.handle, words.encode())

    def finish(self):
        self.call("destroy")
        return self.pixels[..., 2::-1] / 255


def assert_like_cairo(picture, cairo, largest=0.25, mean=0.02):
    """Over the pixels that either has painted."""
    expected = cairo.finish()
    painted = (np.minimum(picture, expected) < 1).any(axis=2)
    errors = np.abs(picture - expected)[painted]
    assert errors.size
    assert errors.max() <= largest
    assert errors.mean() <= mean
