"""PNG and JPEG through <clave/image.h>. Decoding builds no kernel, so it is tested widely."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

import png_reference as png
from binding import ClaveError
from image_binding import decode_image, encode_image, read_image, write_image

FILE_ERROR = 6
ORIENTATION = 0x112


def noise(*shape, greatest=255):
    return np.random.default_rng(1).integers(0, greatest + 1, shape)


def scene(channels=3, height=37, width=53):
    """Smooth enough for JPEG, and unlike itself when turned."""
    y, x = np.mgrid[:height, :width]
    return np.uint8([127 + 120 * np.sin(x / (9 + c) + y * y / 700 + c) for c in range(channels)])


def picture(mode="RGB"):
    return Image.merge(mode, [Image.fromarray(band) for band in scene(Image.getmodebands(mode))])


def saved(image, kind="JPEG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def pillow_reads(file):
    image = ImageOps.exif_transpose(Image.open(io.BytesIO(file)))
    return np.atleast_3d(image.convert("RGB") if image.mode == "CMYK" else image)


def segment(marker, data):
    return struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data


def with_segment(file, marker, data):
    return file[:2] + segment(marker, data) + file[2:]


def exif(orientation, order):
    entries = [(0x100, 4, 1, 7, 0), (ORIENTATION, 3, 1, orientation, 0)]
    start = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HIH", 42, 8, len(entries))
    return start + b"".join(struct.pack(f"{order}HHIHH", *entry) for entry in entries) + bytes(4)


def assert_same(actual, expected, levels=0):
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    assert np.abs(actual.astype(int) - expected).max() <= levels


def refusal(context, file):
    with pytest.raises(ClaveError) as error:
        decode_image(context, file)
    assert error.value.status == FILE_ERROR
    return str(error.value)


# ---- Reading PNG


DEPTHS = {png.GRAY: (1, 2, 4, 8, 16), png.PALETTE: (1, 2, 4, 8)}


@pytest.mark.parametrize(
    ("color", "depth"),
    [(color, depth) for color in png.SAMPLES for depth in DEPTHS.get(color, (8, 16))],
)
def test_every_kind_of_png(context, color, depth):
    for height, width in [(1, 1), (1, 9), (11, 1), (13, 19)]:
        samples = noise(height, width, png.SAMPLES[color], greatest=2**depth - 1)
        palette, transparency = b"", samples[0, 0].astype(">u2").tobytes()
        if color == png.PALETTE:
            palette = png.chunk(b"PLTE", np.uint8(noise(2**depth, 3)).tobytes())
            transparency = b"\x07"
        keyed = palette + png.chunk(b"tRNS", transparency)
        for chunks in [palette] if color in (png.GRAY_ALPHA, png.RGBA) else [palette, keyed]:
            for interlaced in (False, True):
                file = png.write(samples, depth, color, interlaced, chunks)
                image = decode_image(context, file)
                assert image.type_name == ("unorm16" if depth == 16 else "unorm8")
                assert_same(image.read(), png.read(file))


def test_pngsuite(context, shared):
    paths = sorted((shared / "data/pngsuite").glob("*.png"))
    assert len(paths) == 161
    for path in paths:
        pixels, other = read_image(context, path).read(), Image.open(path)
        assert_same(pixels, png.read(path.read_bytes()))
        if pixels.dtype == np.uint8:
            colors = "RGB" if pixels.shape[2] > 2 else "L"
            other.info.pop("transparency", None)
            assert_same(pixels[..., : len(colors)], np.atleast_3d(other.convert(colors)))


def test_the_invalid_files_of_pngsuite_are_refused_by_name(context, shared):
    paths = sorted((shared / "data/pngsuite/invalid").glob("*.png"))
    assert len(paths) == 14
    for path in paths:
        with pytest.raises(ClaveError, match=f"{path.name}' is (a damaged|not a) PNG"):
            read_image(context, path)


def test_what_does_not_bear_on_a_pngs_pixels_is_ignored(context):
    samples = noise(4, 5, 3)
    chunks = png.chunk(b"gAMA", struct.pack(">I", 25000)) + png.chunk(b"iCCP", b"no profile")
    chunks += png.chunk(b"tEXt", b"a\0b")[:-1] + b"?" + png.chunk(b"prVt", bytes(9 << 20))
    file = png.write(samples, 8, png.RGB, chunks=chunks) + b"after the end"
    assert_same(decode_image(context, file).read(), np.uint8(samples))


def test_damaged_transparency_is_not_dropped(context):
    chunks = png.chunk(b"tRNS", bytes(2))[:-1] + b"?"
    assert "tRNS" in refusal(context, png.write(noise(2, 2, 1), 8, png.GRAY, chunks=chunks))


# ---- Reading JPEG


@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
@pytest.mark.parametrize(
    "options",
    [{}, {"progressive": True}, {"subsampling": 0}, {"subsampling": 1, "restart_marker_rows": 1}],
)
def test_every_kind_of_jpeg(context, mode, options):
    file = saved(picture(mode), **options)
    assert_same(decode_image(context, file).read(), pillow_reads(file), levels=2)


def test_ycck_and_inks_that_are_not_inverted(context):
    file = saved(picture("CMYK"), quality=100)
    adobe = file.index(b"\xff\xee\x00\x0eAdobe")
    ycck = file[: adobe + 15] + b"\2" + file[adobe + 16 :]
    assert_same(decode_image(context, ycck).read(), pillow_reads(ycck), levels=2)
    # Pillow stored 255 less each ink, which is now to be taken for the ink itself.
    light = np.moveaxis(scene(4), 0, 2) / 255
    plain = decode_image(context, file[:adobe] + file[adobe + 16 :]).read()
    assert_same(plain, np.uint8(np.round(255 * light[..., :3] * light[..., 3:])), levels=3)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_images_are_turned_upright(context, orientation):
    for order in "<>":
        file = with_segment(saved(picture()), 0xE1, b"Exif\0\0" + exif(orientation, order))
        file = with_segment(file, 0xE1, b"http://ns.adobe.com/xap/1.0/\0<x/>")
        assert_same(decode_image(context, file).read(), pillow_reads(file), levels=2)
    chunks = png.chunk(b"eXIf", exif(orientation, ">"))
    file = png.write(noise(70, 67, 4), 8, png.RGBA, chunks=chunks)
    assert_same(decode_image(context, file).read(), pillow_reads(file))


def test_the_public_photos(context, shared):
    paths = [*(shared / "data/jpeg-orientation").glob("*.jpg"), shared / "data/photos/rocket.jpg"]
    assert len(paths) == 4
    for path in paths:
        pixels = read_image(context, path).read()
        assert_same(pixels, pillow_reads(path.read_bytes()), levels=3)
        assert path.stem == "rocket" or pixels.shape == (1800, 1200, 3)


def test_broken_exif_leaves_an_image_as_it_lies(context):
    file, whole = saved(picture()), exif(6, "<")
    far = whole[:4] + b"\xff\xff\xff\xff" + whole[8:]
    for data in [whole[:cut] for cut in range(32)] + [far, exif(0, "<"), exif(9, ">")]:
        image = decode_image(context, with_segment(file, 0xE1, b"Exif\0\0" + data))
        assert image.shape == (37, 53, 3)


def test_sloppy_jpegs_load(context):
    file = saved(picture())
    tables = file.index(b"\xff\xdb")
    for sloppy in [
        file[:tables] + bytes(3) + file[tables:],
        file[:-2] + bytes(40) + file[-2:],
        file.replace(b"JFIF\0\1", b"JFIF\0\2"),
        file + b"a video may follow",
    ]:
        assert_same(decode_image(context, sloppy).read(), decode_image(context, file).read())


# ---- Refusing


def small_files():
    jpegs = [saved(picture()), saved(picture("CMYK"), progressive=True)]
    jpegs.append(with_segment(jpegs[0], 0xE1, b"Exif\0\0" + exif(6, ">")))
    return [png.write(noise(9, 9, 4, greatest=65535), 16, png.RGBA, interlaced=True), *jpegs]


def test_a_cut_file_is_refused_wherever_it_is_cut(context):
    for file in small_files():
        for size in range(8, len(file)):
            assert "cut short" in refusal(context, file[:size])


def test_mutated_files_load_or_are_refused(context):
    generator, statuses = np.random.default_rng(2), set()
    for file in small_files():
        for _ in range(300):
            mutated = np.frombuffer(file, np.uint8).copy()
            mutated[generator.integers(len(file), size=2)] = generator.integers(256, size=2)
            try:
                assert decode_image(context, mutated.tobytes()).read().ndim == 3
                statuses.add(0)
            except ClaveError as error:
                statuses.add(error.status)
    assert statuses == {0, FILE_ERROR}


@pytest.mark.parametrize(("side", "words"), [(30000, "cut short"), (60000, "past the limit")])
def test_a_header_that_lies_is_refused_before_memory_is_taken(context, side, words):
    rest = png.chunk(b"IDAT", zlib.compress(bytes(100))) + png.chunk(b"IEND", b"")
    file = saved(picture(), progressive=True)
    size = file.index(b"\xff\xc2") + 5
    for liar in [
        png.header(side, side) + rest,
        file[:size] + struct.pack(">HH", side, side) + file[size + 4 :],
    ]:
        message = refusal(context, liar)
        assert words in message
        assert f"{side} x {side}" in message


def test_a_blank_image_is_no_lie(context):
    blank = Image.new("L", (4000, 3000))
    for file in [saved(blank, "PNG", optimize=True), saved(blank, progressive=True)]:
        assert decode_image(context, file).shape == (3000, 4000, 1)


@pytest.mark.parametrize("kind", ["GIF", "PPM"])
def test_other_formats_are_named(context, kind):
    assert f"is a {kind}" in refusal(context, saved(picture(), kind))


# ---- Writing


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize(
    ("dtype", "type_name"), [("B", "unorm8"), ("B", "u8"), ("H", "unorm16"), ("H", "u16")]
)
def test_a_png_holds_the_bits_that_it_is_given(context, channels, dtype, type_name):
    for height, width in [(1, 1), (7, 13)]:
        pixels = noise(height, width, channels, greatest=np.iinfo(dtype).max).astype(dtype)
        assert_same(png.read(encode_image(context.upload(pixels, type_name), "png")), pixels)


@pytest.mark.parametrize("shape", [(1025, 1023), (2, 700_000), (300_000, 1)])
def test_a_png_of_several_bands(each_shape, shape):
    pixels = np.uint8(noise(*shape))
    file = encode_image(each_shape.upload(pixels), "png")
    assert len(zlib.decompress(png.read_chunks(file)[b"IDAT"])) == pixels.size + len(pixels)
    assert_same(pillow_reads(file), pixels[..., None])
    assert_same(decode_image(each_shape, file).read(), pixels[..., None])


def test_quality_trades_size_for_error(context):
    pixels = np.asarray(picture().resize((900, 700))) // 2 + np.uint8(noise(700, 900, 3) // 16)
    files = [encode_image(context.upload(pixels), "jpeg", quality) for quality in (20, 0, 90, 100)]
    errors = [np.abs(pillow_reads(file).astype(int) - pixels).mean() for file in files]
    assert len(files[0]) < len(files[1]) < len(files[3])
    assert files[1] == files[2]
    assert errors[0] > errors[1] > errors[3] < 0.6


def test_a_file_is_replaced_only_by_a_whole_image(context, tmp_path):
    path, pixels = tmp_path / "a.PNG", np.uint8(noise(3, 4, 3))
    write_image(context.upload(pixels), path)
    for array, quality, words in [
        (np.zeros((2, 2), np.int32), 0, "colormap"),
        (np.zeros((3, 8, 8), np.uint8), 0, "transpose"),
        (np.zeros((0, 8), np.uint8), 0, "no pixels"),
        (pixels, 101, "quality"),
    ]:
        with pytest.raises(ClaveError, match=words):
            write_image(context.upload(array), path, quality)
    with pytest.raises(ClaveError, match="save it as PNG"):
        write_image(context.upload(np.zeros((1, 70000), np.uint8)), tmp_path / "wide.jpg")
    with pytest.raises(ClaveError, match=r"ends in \.png"):
        write_image(context.upload(pixels), tmp_path / "a.csv")
    assert list(tmp_path.iterdir()) == [path]
    assert_same(read_image(context, path).read(), pixels)
