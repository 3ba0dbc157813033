"""Files, and the other work of the libraries that the 64-bit Windows package carries."""

import io
import os
import shutil
import sys
import wave
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageCms, PngImagePlugin

import command
from command import REPOSITORY
from packaged import from_build, output_of, require
from wine import windows_path

pytestmark = from_build

PIXELS = np.random.default_rng(0).integers(1, 256, (37, 53, 4), np.uint8)
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()

# ---- Pictures ------------------------------------------------------------------------------------

STORED = {
    "rgba.png": ("RGBA", {}),
    "palette.png": ("P", {}),
    "rgb.jpg": ("RGB", {}),
    "progressive.jpg": ("L", {"progressive": True}),
    "lossy.webp": ("RGB", {}),
    "lossless.webp": ("RGBA", {"lossless": True}),
    "lzw.tif": ("RGBA", {"compression": "tiff_lzw"}),
    "deflate.tif": ("L", {"compression": "tiff_adobe_deflate"}),
    "jpeg.tif": ("RGB", {"compression": "jpeg"}),
    "rgb.bmp": ("RGB", {}),
    "palette.bmp": ("P", {}),
    "bits.bmp": ("1", {}),
}


def test_pictures_are_read_as_pillow_reads_them(wine, folder):
    Path("in").mkdir()
    for name, (mode, options) in STORED.items():
        source = PIXELS if mode == "RGBA" else PIXELS[..., :3]
        Image.fromarray(source).convert(mode).save(f"in/{name}", **options)
    wine.run("eval", "a", "a=in\\*", "-o", "{name}.{ext}.npy")
    for name, (mode, _) in STORED.items():
        expected = np.asarray(
            Image.open(f"in/{name}").convert({"P": "RGB", "1": "L"}.get(mode, mode))
        )
        own = np.load(f"{name}.npy").squeeze()
        assert_array_equal(own if own.dtype == np.uint8 else np.rint(own * 255), expected, name)


@pytest.mark.parametrize("extension", ["png", "jpg", "webp", "tif", "bmp"])
def test_pictures_are_written_as_on_linux(wine, folder, extension):
    Image.fromarray(PIXELS[..., :3]).save("图.png", icc_profile=PROFILE, dpi=(300, 300))
    wine.run("eval", "a[::-1]", "a=图.png", "-o", f"窗.{extension}")
    command.evaluate("a[::-1]", "a=图.png", "-o", f"linux.{extension}")
    own, expected = Image.open(f"窗.{extension}"), Image.open(f"linux.{extension}")
    assert own.info.get("icc_profile") == (None if extension == "bmp" else PROFILE)
    assert own.info.get("dpi") == expected.info.get("dpi")
    if extension in ("jpg", "webp"):
        assert np.abs(np.asarray(own, int) - expected).mean() < 1
    else:
        assert_array_equal(own, PIXELS[::-1, :, :3])


def test_a_gamma_becomes_a_profile(wine, folder):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", (100_000).to_bytes(4, "big"))
    Image.new("RGB", (8, 8), (64, 64, 64)).save("linear.png", pnginfo=chunks)
    wine.run("eval", "a", "a=linear.png", "-o", "a.jpg")
    saved = Image.open("a.jpg")
    shown = ImageCms.profileToProfile(saved, *map(io.BytesIO, (saved.info["icc_profile"], PROFILE)))
    assert shown.getpixel((0, 0))[1] == pytest.approx(
        255 * (1.055 * (64 / 255) ** (1 / 2.4) - 0.055), abs=1
    )


def test_damaged_pictures_are_refused(wine, folder):
    """libpng and libjpeg fail by a jump, here through another compiler's frames."""
    names = ["a.png", "a.jpg", "a.webp", "a.tif", "a.bmp"]
    for name in names:
        Image.fromarray(PIXELS[..., :3]).save(name)
        Path(name).write_bytes(Path(name).read_bytes()[:700])
    lines = wine.run("eval", "mean(a)", "a=a.*", status=1).splitlines()
    assert all(any(name in line and "damaged" in line for line in lines) for name in names), lines


# ---- Sounds, arrays and tables -------------------------------------------------------------------


def test_sounds(wine, folder):
    samples = np.random.default_rng(0).integers(-30000, 30000, (500, 2)).astype("<i2")
    with wave.open("音.wav", "wb") as sound:
        sound.setparams((2, 2, 22050, 0, "NONE", ""))
        sound.writeframes(samples.tobytes())
    wine.run("eval", "a[::-1]", "a=音.wav", "-o", "逆.wav")
    with wave.open("逆.wav") as sound:
        assert sound.getparams()[:4] == (2, 2, 22050, 500)
        assert sound.readframes(500) == samples[::-1].tobytes()


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_archives_of_arrays(wine, folder, save):
    a, b = np.arange(70_000).reshape(-1, 7), np.float32([0.5, 2])
    save("组.npz", a=a, b=b)
    wine.run("eval", "p, q = a + 1, b * b", "组.npz", "-o", "果.npz")
    with np.load("果.npz") as results:
        assert_array_equal(results["p"], a + 1, strict=True)
        assert_array_equal(results["q"], b * b, strict=True)


@pytest.fixture
def with_duckdb(wine, tmp_path):
    """The command beside DuckDB's Python extension, which exports the C library's calls too."""
    require("micromamba")
    store = REPOSITORY / "build" / "windows-duckdb"
    if not list(store.glob("duckdb/_duckdb*.pyd")):
        conda = "--platform", "win-64", "--override-channels", "-c", "conda-forge", "--no-deps"
        output_of("micromamba", "create", "-qy", "-p", store, *conda, "python=3.11")
        pip = "--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:", "--no-compile"
        output_of(sys.executable, "-m", "pip", "install", *pip, "-t", store / "duckdb", "duckdb<2")
    copy = shutil.copytree(wine.prefix / "bin", tmp_path / "bin")
    shutil.copy(store / "python311.dll", copy)
    shutil.copy(*store.glob("duckdb/_duckdb*.pyd"), copy / "duckdb.dll")
    return copy / "clave.exe"


def test_parquet(wine, folder, with_duckdb):
    pytest.importorskip("pyarrow")
    days = pd.to_datetime(["2024-02-29", "1969-12-31", "2024-02-29"])
    table = pd.DataFrame({"ville": ["Zürich", "東京", "Zürich"], "n": [1.5, 2, 4], "day": days})
    table.to_parquet("表.parquet")
    formula = "ville, n, day = unique(ville), sum(n, by=ville), max(day, by=ville)"
    whole = windows_path(folder / "表.parquet")
    for source, output in [(whole, "和.parquet"), ("表.parquet", whole)]:
        wine.run("eval", formula, source, "-o", output, program=with_duckdb)
    expected = table.groupby("ville", as_index=False).agg({"n": "sum", "day": "max"})
    for name in ("和.parquet", "表.parquet"):
        assert pd.read_parquet(name).values.tolist() == expected.values.tolist()
    failing = "eval", "n[[7]]", "表.parquet", "-o", "no.parquet"
    assert "out of range" in wine.run(*failing, program=with_duckdb, status=1)
    assert sorted(os.listdir()) == ["和.parquet", "表.parquet"]


def test_parquet_names_its_library(wine, folder):
    assert "put duckdb.dll beside" in wine.run("eval", "[1]", "-o", "a.parquet", status=1)


def test_tables_in_other_encodings(wine, folder):
    text = "ville,n\r\nZoë €,1\r\n"
    files = {"cp1252": text, "utf-16": text, "utf-16-be": text, "utf-32": text + "🎹,2\r\n"}
    for encoding, content in files.items():
        Path(f"{encoding}.csv").write_bytes(content.encode(encoding))
    inputs = [f"a{i}={encoding}.csv:ville" for i, encoding in enumerate(files)]
    printed = wine.run("eval", "concat(a0, a1, a2, a3)", *inputs)
    assert printed.decode().splitlines() == ["Zoë €"] * 4 + ["🎹"]
    for name, word in {"shift_jis": "東京", "cp1251": "Москва"}.items():
        Path("t.csv").write_bytes(f"s,n\n{word},1\n".encode(name))
        assert wine.run("eval", "s", "t.csv", "--encoding", name).decode() == f"{word}\n"
    assert "no encoding" in wine.run("eval", "s", "t.csv", "--encoding", "klingon", status=1)


SENTENCES = {
    "cp1251 koi8-r cp866 cp855 iso8859-5": "Съешь ещё этих мягких французских булок да выпей чаю",
    "cp932 euc-jp": "いろはにほへと 東京都は日本の首都であり人口が最も多い都市です",
    "gb18030": "北京是中华人民共和国的首都也是全国的政治和文化中心",
    "big5": "臺北市是位於臺灣北部的一個城市也是政治和文化的中心",
    "euc-kr": "서울특별시는 대한민국의 수도이자 가장 인구가 많은 도시이다",
    "cp1253": "Αθήνα είναι η πρωτεύουσα και η μεγαλύτερη πόλη της Ελλάδας",
    "cp1255": "ירושלים היא העיר הגדולה ביותר במדינה והיא שוכנת בהרים",
    "tis-620": "กรุงเทพมหานครเป็นเมืองหลวงและนครที่มีประชากรมากที่สุดของประเทศไทย",
}


@pytest.mark.parametrize("encodings", SENTENCES)
def test_other_scripts_are_found(wine, folder, encodings):
    words = SENTENCES[encodings]
    for encoding in encodings.split():
        Path("t.csv").write_bytes(("s,n\n" + f"{words},1\n" * 3).encode(encoding))
        assert wine.run("eval", "unique(s)", "t.csv").decode() == f"{words}\n", encoding


def test_lz4_with_linked_blocks(wine, folder):
    require("lz4")
    content = np.random.default_rng(0).bytes(30_000) * 9
    Path("a").write_bytes(content)
    output_of("lz4", "-BD", "-B4", "a", "a.lz4")
    assert wine.run("decompress", "a.lz4") == content


def test_large_decompositions(wine, folder):
    a = np.random.default_rng(0).normal(size=(300, 300))
    np.save("a.npy", a)
    formula = "w, v = eigh(a + a.T); u, s, vh = svd(a); w, s, back = w, s, (u * s) @ vh"
    wine.run("eval", formula, "a=a.npy", "-o", "r.npz")
    with np.load("r.npz") as results:
        assert_allclose(results["w"], np.linalg.eigvalsh(a + a.T), atol=1e-10)
        assert_allclose(results["s"], np.linalg.svd(a, compute_uv=False), atol=1e-10)
        assert_allclose(results["back"], a, atol=1e-10)
