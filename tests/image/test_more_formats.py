"""WebP, TIFF and BMP, against Pillow and tifffile."""

import io
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageCms, ImageOps

from pictures import noise, photo

clave = pytest.importorskip("clave")
tifffile = pytest.importorskip("tifffile")

RGBA = noise(37, 53, 4) | np.uint8([0, 0, 0, 1])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def read(path):
    return np.asarray(clave.imread(path))


def as_pillow_has(path, mode):
    return np.atleast_3d(ImageOps.exif_transpose(Image.open(path)).convert(mode))


@pytest.mark.parametrize(
    ("name", "mode", "options", "seen_as"),
    [
        ("a.webp", "RGB", {}, "RGB"),
        ("a.webp", "RGBA", {"lossless": True}, "RGBA"),
        ("a.webp", "RGBA", {"quality": 50}, "RGBA"),
        *(
            ("a.bmp", mode, {}, seen)
            for mode, seen in [
                ("1", "L"),
                ("L", "L"),
                ("P", "RGB"),
                ("RGB", "RGB"),
                ("RGBA", "RGBA"),
            ]
        ),
        *(("a.tif", mode, {}, mode) for mode in ("L", "LA", "RGB", "RGBA")),
        *(
            ("a.tif", "RGB", {"compression": way}, "RGB")
            for way in ("tiff_lzw", "packbits", "tiff_adobe_deflate", "jpeg")
        ),
        ("a.tif", "1", {"compression": "group4"}, "L"),
        ("a.tif", "P", {}, "RGB"),
        ("a.tif", "CMYK", {}, "RGB"),
        ("a.tif", "RGB", {"big_tiff": True}, "RGB"),
    ],
)
def test_reading(name, mode, options, seen_as):
    Image.fromarray(RGBA).convert("RGB" if mode == "P" else mode).convert(mode).save(
        name, **options
    )
    expected = RGBA if (name, mode) == ("a.bmp", "RGBA") else as_pillow_has(name, seen_as)
    assert_allclose(read(name).astype(int), expected, 0, 2 * (options.get("compression") == "jpeg"))


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("name", ["a.webp", "a.tiff", "a.BMP"])
def test_writing(name, channels):
    pixels = RGBA[..., 4 - channels :] if channels % 2 == 0 else RGBA[..., :channels]
    clave.imwrite(name, pixels, quality=100)
    expected = np.asarray(Image.fromarray(pixels.squeeze()).convert("RGBA"))
    assert_array_equal(as_pillow_has(name, "RGBA"), expected)
    assert_array_equal(Image.fromarray(read(name).squeeze()).convert("RGBA"), expected)


def test_the_quality_of_webp(folder, shared):
    pixels = photo(shared, "coffee.png")
    for quality in (None, 20):
        clave.imwrite(f"{quality}.webp", pixels / 255, quality=quality)
    assert np.abs(as_pillow_has("None.webp", "RGB") - pixels.astype(int)).mean() < 3
    assert (folder / "20.webp").stat().st_size < (folder / "None.webp").stat().st_size / 3


@pytest.mark.parametrize("dtype", ["u2", ">u2", "f4", ">f4", "f8", "i2", "i4", "u4"])
@pytest.mark.parametrize(
    "layout",
    [{"rowsperstrip": 5}, {"tile": (16, 32), "compression": "zlib"}, {"planarconfig": "separate"}],
)
def test_deep_tiffs(dtype, layout):
    values = (
        np.random.default_rng(0)
        .uniform(-999 * ("u" not in dtype), 30000, (37, 53, 3))
        .astype(dtype)
    )
    stored = np.moveaxis(values, 2, 0) if "planarconfig" in layout else values
    tifffile.imwrite(
        "a.tif", stored, photometric="rgb", byteorder=">" if ">" in dtype else "<", **layout
    )
    assert_array_equal(read("a.tif"), values)
    clave.imwrite("b.tif", clave.imread("a.tif")[..., 0])
    assert_array_equal(
        Image.open("b.tif") if dtype[-2:] in ("u2", "f4", "i4") else read("b.tif")[..., 0],
        values[..., 0],
    )


def test_what_a_tiff_means():
    tifffile.imwrite("white.tif", RGBA[..., 0], photometric="miniswhite")
    assert_array_equal(read("white.tif")[..., 0], 255 - RGBA[..., 0])
    tifffile.imwrite(
        "weighted.tif", np.uint8([[[50, 25, 0, 51], [0, 0, 0, 0]]]), extrasamples=["assocalpha"]
    )
    assert read("weighted.tif").tolist() == [[[250, 125, 0, 51], [0, 0, 0, 0]]]
    with tifffile.TiffWriter("thumb.tif") as file:
        file.write(RGBA[::9, ::9, :3], subfiletype=1)
        file.write(RGBA[..., :3])
    assert_array_equal(read("thumb.tif"), RGBA[..., :3])


def test_a_bmp_of_runs(folder):
    runs = bytes([3, 1, 1, 0, 0, 0, 4, 1, 0, 1])
    header = struct.pack("<IiiHHIIiiII", 40, 4, 2, 1, 8, 1, len(runs), 0, 0, 2, 0)
    palette = bytes([255, 0, 0, 0, 0, 0, 255, 0])
    (folder / "a.bmp").write_bytes(b"BM" + struct.pack("<III", 72, 0, 62) + header + palette + runs)
    assert read("a.bmp")[..., 0].tolist() == [[255] * 4, [255, 255, 255, 0]]


@pytest.mark.parametrize(("name", "mode"), [("a.webp", "RGB"), ("a.tif", "RGB"), ("a.tif", "P")])
@pytest.mark.parametrize("orientation", [2, 3, 6, 7])
def test_orientations(name, mode, orientation):
    picture, exif = Image.fromarray(RGBA[..., :3]).convert(mode), Image.Exif()
    exif[274] = orientation
    picture.save(name, exif=exif, lossless=True)
    turn = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 6: "ROTATE_270", 7: "TRANSVERSE"}[orientation]
    assert_array_equal(read(name), picture.convert("RGB").transpose(Image.Transpose[turn]))


def test_profiles_and_resolutions_go_from_format_to_format():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.fromarray(RGBA).save("a.png", icc_profile=profile, dpi=(300, 150))
    for source, target in [
        ("a.png", "b.tif"),
        ("b.tif", "c.webp"),
        ("c.webp", "d.png"),
        ("b.tif", "e.bmp"),
        ("e.bmp", "f.png"),
    ]:
        clave.imwrite(target, clave.evaluate("unorm8(invert(a))", a=clave.imread(source)))
    for name in ("b.tif", "c.webp", "d.png"):
        assert Image.open(name).info["icc_profile"] == profile
    for name in ("b.tif", "e.bmp", "f.png"):
        assert tuple(map(float, Image.open(name).info["dpi"])) == pytest.approx((300, 150), abs=0.1)


@pytest.mark.parametrize("kind", ["WebP", "TIFF", "BMP"])
def test_damage(folder, capfd, kind):
    saved = io.BytesIO()
    Image.fromarray(RGBA[..., :3]).save(saved, kind)
    whole, random = saved.getvalue(), np.random.default_rng(0)
    for size in (20, 40, len(whole) // 2, len(whole) - 9):
        (folder / "cut").write_bytes(whole[:size])
        with pytest.raises(clave.FileError, match=f"'cut' is a damaged.* {kind}"):
            read("cut")
    refusals = 0
    for _ in range(150):
        spoiled = np.frombuffer(whole, np.uint8).copy()
        spoiled[random.integers(4, 140, 2)] = random.integers(256, size=2)
        (folder / "spoiled").write_bytes(spoiled)
        try:
            assert clave.imread("spoiled").ndim == 3
        except clave.FileError as error:
            refusals += "'spoiled' " in str(error)
    assert refusals > 5
    assert capfd.readouterr().err == ""


def test_what_is_refused(folder):
    frames = [Image.fromarray(RGBA), Image.fromarray(~RGBA)]
    for name in ("moving.webp", "pages.tif"):
        frames[0].save(name, save_all=True, append_images=frames[1:])
    tifffile.imwrite("bands.tif", noise(9, 9, 6), photometric="minisblack", planarconfig="contig")
    Image.fromarray(RGBA).save("huge.bmp")
    data = (folder / "huge.bmp").read_bytes()
    (folder / "huge.bmp").write_bytes(data[:18] + struct.pack("<ii", 10**5, 10**5) + data[26:])
    for name, message in [
        ("moving.webp", "animated"),
        ("pages.tif", "several pages"),
        ("bands.tif", "6 channels"),
        ("huge.bmp", "past the limit"),
    ]:
        with pytest.raises(clave.FileError, match=message):
            read(name)
    with pytest.raises(clave.ArgumentError, match="16383 a side"):
        clave.imwrite("wide.webp", np.zeros((1, 20000)))
    assert not (folder / "wide.webp").exists()
