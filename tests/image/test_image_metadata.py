"""Colour profiles and resolutions, as Pillow finds them in what Clave saves."""

import ctypes.util
import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms

import png_reference as png
from command import evaluate, succeed
from draw_binding import Batch
from image_binding import copy_metadata, decode_image, encode_image
from pictures import noise

FORMATS = {"png": "PNG", "jpg": "JPEG"}
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
OTHER = SRGB + b"other"
GREY = SRGB.replace(b"RGB ", b"GRAY", 1)
LINEAR = png.chunk(b"gAMA", struct.pack(">I", 100_000))
ADOBE_POINTS = (0.3127, 0.329, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06)
ADOBE = png.chunk(b"cHRM", struct.pack(">8I", *(round(1e5 * value) for value in ADOBE_POINTS)))


def saved(kind, mode="RGB", **details):
    file = io.BytesIO()
    Image.fromarray(noise(24, 40, 3)).convert(mode).save(file, FORMATS[kind], **details)
    return file.getvalue()


def with_chunks(chunks, channels=3):
    color = png.RGB if channels == 3 else png.GRAY
    return png.write(np.full((8, 8, channels), 64), 8, color, chunks=chunks)


def info_of(data):
    with Image.open(io.BytesIO(data)) as picture:
        picture.load()
        return picture.info


def passed_on(context, data, kind):
    return encode_image(decode_image(context, data), kind)


def exif_of(tags):
    exif = Image.Exif()
    exif.update(tags)
    return exif.tobytes()


# ---- From file to file ---------------------------------------------------------------------------


@pytest.mark.parametrize("first", FORMATS)
@pytest.mark.parametrize("second", FORMATS)
def test_every_pairing(context, first, second):
    """The long profile takes several of a JPEG's segments, and is far larger than its PNG."""
    long = SRGB + np.random.default_rng(0).bytes(999) * 200
    for mode, profile, dpi in [
        ("RGB", SRGB, (300, 300)),
        ("RGB", long, (72, 96)),
        ("L", GREY, (1200, 600)),
    ]:
        info = info_of(passed_on(context, saved(first, mode, icc_profile=profile, dpi=dpi), second))
        assert info["icc_profile"] == profile
        assert info["dpi"] == (dpi if second == "jpg" else pytest.approx(dpi, abs=0.013))
    bare = info_of(passed_on(context, saved(first), second))
    assert not {"icc_profile", "dpi", "aspect", "gamma", "srgb"} & set(bare)


@pytest.mark.parametrize("kind", FORMATS)
def test_exifs_resolution_and_turns(context, kind):
    for turn in range(1, 9):
        for details, dpi in [
            ({"exif": exif_of({274: turn, 282: 300.0, 283: 150.0, 296: 2})}, (300, 150)),
            ({"exif": exif_of({274: turn, 282: 100.0, 283: 50.0, 296: 3})}, (254, 127)),
            ({"exif": exif_of({274: turn, 282: 72.0, 283: 72.0}), "dpi": (600, 200)}, (600, 200)),
        ]:
            info = info_of(passed_on(context, saved(kind, **details), "jpg"))
            assert info["dpi"] == (dpi if turn < 5 else dpi[::-1])
            assert "exif" not in info


@pytest.mark.parametrize(
    ("given", "unit", "density"),
    [
        ((11800, 5900, 1), 2, (118, 59)),
        ((4, 3, 0), 0, (4, 3)),
        ((5 * 10**6,) * 2 + (1,), 2, (50000,) * 2),
    ],
)
def test_resolutions_that_are_not_whole_dots_per_inch(context, given, unit, density):
    chunk = png.chunk(b"pHYs", struct.pack(">IIB", *given))
    jpeg = passed_on(context, with_chunks(chunk), "jpg")
    assert (info_of(jpeg)["jfif_unit"], info_of(jpeg)["jfif_density"]) == (unit, density)
    assert chunk in passed_on(context, jpeg, "png")


def test_pngs_own_descriptions(context):
    srgb, code_points = png.chunk(b"sRGB", b"\1"), png.chunk(b"cICP", bytes([12, 13, 0, 1]))
    data = passed_on(context, with_chunks(LINEAR + ADOBE + srgb + code_points), "png")
    info = info_of(data)
    assert (info["gamma"], info["chromaticity"], info["srgb"]) == (1, ADOBE_POINTS, 1)
    assert code_points in data
    for chunks in [srgb + LINEAR, png.chunk(b"gAMA", struct.pack(">I", 45455))]:
        assert "icc_profile" not in info_of(passed_on(context, with_chunks(chunks), "jpg"))


@pytest.mark.skipif(not ctypes.util.find_library("lcms2"), reason="needs Little CMS")
@pytest.mark.parametrize("channels", [1, 3])
def test_they_become_a_jpegs_profile(context, channels):
    jpeg = passed_on(context, with_chunks(LINEAR + ADOBE, channels), "jpg")
    profile = ImageCms.ImageCmsProfile(io.BytesIO(info_of(jpeg)["icc_profile"]))
    with Image.open(io.BytesIO(jpeg)) as picture:
        shown = ImageCms.profileToProfile(picture, profile, io.BytesIO(SRGB), outputMode="RGB")
    expected = 255 * (1.055 * (64 / 255) ** (1 / 2.4) - 0.055)
    np.testing.assert_allclose(np.asarray(shown), expected, atol=1)
    if channels == 3:  # Adobe RGB's published green, under D50
        assert profile.profile.green_colorant[0] == pytest.approx(
            (0.2053, 0.6257, 0.0609), abs=1e-3
        )


def test_what_is_broken_or_for_other_channels_is_left_out(context):
    packed = b"name\0\0" + zlib.compress(SRGB)
    for data in [
        *(with_chunks(png.chunk(b"iCCP", data)) for data in [b"", b"name", b"name\0", packed[:-9]]),
        with_chunks(png.chunk(b"iCCP", b"name\0\0" + zlib.compress(bytes(40 << 20)))),
        with_chunks(LINEAR[:-1] + b"?"),
        with_chunks(png.chunk(b"pHYs", bytes(9)) + png.chunk(b"gAMA", b"\1")),
        saved("jpg", icc_profile=SRGB).replace(b"ICC_PROFILE\0\1\1", b"ICC_PROFILE\0\1\2"),
        saved("jpg", "CMYK", icc_profile=SRGB.replace(b"RGB ", b"CMYK", 1)),
        saved("jpg", "L", icc_profile=SRGB),
    ]:
        assert not info_of(passed_on(context, data, "png"))
    assert info_of(passed_on(context, with_chunks(ADOBE[:-1] + b"?" + LINEAR), "png")) == {
        "gamma": 1
    }


@pytest.mark.parametrize("name", ["rocket.jpg", "astronaut.png", "chelsea.png"])
def test_photos(context, shared, name):
    data = (shared / "data" / "photos" / name).read_bytes()
    before, after = info_of(data), info_of(passed_on(context, data, name[-3:]))
    assert "dpi" in before
    for key in ["icc_profile", "dpi", "gamma", "chromaticity"]:
        assert after.get(key) == before.get(key)


# ---- Through formulas ----------------------------------------------------------------------------

FILES = {
    "a": saved("jpg", icc_profile=SRGB, dpi=(100, 100)),
    "b": saved("jpg", icc_profile=OTHER, dpi=(200, 200)),
    "grey": saved("jpg", "L", icc_profile=GREY, dpi=(300, 300)),
    "bare": saved("jpg"),
}
A, B, NEITHER = (SRGB, 100), (OTHER, 200), (None, None)


def described(data):
    info = info_of(data)
    return info.get("icc_profile"), round(info["dpi"][0]) if "dpi" in info else None


@pytest.fixture
def pictures(context):
    return {name: decode_image(context, data) for name, data in FILES.items()}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a + b, b + a, bare + a", [A, B, NEITHER]),
        ("grey * b, grey * 2, a[..., :1]", [B, (GREY, 300), (None, 100)]),
        ("grey * f32([1, 2, 3]), unorm8(zeros(shape(later)))", [(None, 300), B]),
        ("n = size(a); x = b * n; x + a, unorm8(zeros([2, 2]))", [B, NEITHER]),
        ("a, b = b, a; a, b", [B, A]),
        ("f(a) = a * 2; g(k) = a * k; f(b), g(2)", [B, A]),
        ("x = zeros([24, 40, 3], dtype=f32); repeat 2 { x = roll(x, 1) + b }; x", [B]),
    ],
)
def test_a_result_takes_after_its_first_picture(context, pictures, text, expected):
    results = context.compile(text).set(later="b[::-1]", **pictures).run()
    assert [described(encode_image(result, "png")) for result in results] == expected


def test_outputs_batches_and_copies(context, pictures):
    def kept(image):
        return described(encode_image(image, "png"))

    output = context.upload(noise(24, 40, 3), "unorm8")
    assert kept(output) == NEITHER
    context.compile("b").set(**pictures).run_into(output)
    assert kept(output) == kept(output.copy(context)) == B
    assert kept(Batch(context).call("rect", 1, 1, 4, 4).draw(output)) == B
    pictures["a"].copy_into(output)
    assert kept(output) == A
    copy_metadata(pictures["b"], output)
    assert kept(output) == B
    copy_metadata(None, output)
    assert (kept(output), kept(pictures["b"])) == (NEITHER, B)


def test_the_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inputs = [f"{name}={name}.jpg" for name in ("grey", "a", "b")]
    for name, data in FILES.items():
        Path(f"{name}.jpg").write_bytes(data)
    outputs = ["-o", "x=x.png", "-o", "y=y.jpg", "-o", "z.png"]
    evaluate("x = b * grey; y = a * b; x[..., 1]", *inputs, *outputs)
    Path("k.cl").write_text(
        "kernel void k(global float *grey, global float *a, global float *b) {}"
    )
    succeed("run", "k.cl", *inputs, "--global", "1", "-o", "a=k.png")
    found = [described(Path(name).read_bytes()) for name in ["x.png", "y.jpg", "z.png", "k.png"]]
    assert found == [B, A, (None, 200), A]
