"""Writes a folder of first inputs, and a dictionary, for each target of libFuzzer."""

import io
import re
import struct
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
from PIL import Image

from command import REPOSITORY
from lz4_reference import frame, sequence
from test_files_tables import TWINS
from test_table_layouts import LAYOUTS, rows

NUMBERS = ["0", "-1", "1e308", "2147483648", "4294967296", "9223372036854775807", "nan", "inf"]
IMA_ADPCM = 0x11


def formulas():
    page = (REPOSITORY / "docs/reference/functions.md").read_text()
    rows = re.findall(r"^\| `(\w+)\((.*?)\)`.*? \| .*? \| `(.*?)` \|", page, re.MULTILINE)
    examples = [path.read_text() for path in sorted(REPOSITORY.glob("examples/*.clave"))]
    for topic in ("loops", "assignment", "dates"):
        text = (REPOSITORY / f"docs/reference/{topic}.md").read_text()
        examples += re.findall(r"clave eval '(.*?)'", text)
    calls = [f"{name}({each})" for name, _, _ in rows for each in ["a", "m, n", "img, 2", "a, k"]]
    keywords = {word for _, parameters, _ in rows for word in re.findall(r"\w+=", parameters)}
    marks = [
        "repeat 2 {",
        "for i in range(n) {",
        "while max(a) > 1 {",
        "if a[0] > 0 {",
        "} else {",
        "a[i:i + 2] += ",
        "a[k] = ",
        ".T",
        "}",
        "f(x) = ",
        "[::-1]",
        "[None]",
        "[..., 0]",
        "a[a > 0]",
        "img",
        "2^40",
        '"2024-02-29T13:05:09.5+01:00"',
        '"3/4/12 5:06 PM"',
        '"Sunday, March 4, 2012"',
    ]
    words = [*(f"{name}(" for name, _, _ in rows), *sorted(keywords), *marks, *NUMBERS]
    return [example for _, _, example in rows] + examples + calls, words


def tables():
    words = [
        "NA",
        "#N/A",
        "true",
        '""',
        "sep=",
        "Total",
        "1,234",
        "1.234,5",
        "\r\n",
        "# ",
        "\u2212",
    ]
    layouts = [above + rows(form, 3) + below for _, above, form, below in LAYOUTS.values()]
    return [*TWINS.values(), *(text[:2048] for text in layouts)], words + NUMBERS


def arrays():
    def saved(array, version):
        stream = io.BytesIO()
        np.lib.format.write_array(stream, array, version)
        return stream.getvalue()

    samples = [np.zeros((2, 3), ">f8").T, np.zeros((), "?"), np.zeros((0, 5), "u2")]
    samples.append(np.zeros(2, np.dtype([("a", "u1"), ("b", [("x", ">f4", 3)], 2)], align=True)))
    words = ["'shape'", "'descr'", "'fortran_order'", "True", "L", *NUMBERS]
    return [saved(array, (version, 0)) for array in samples for version in (1, 2, 3)], words


def exifs():
    def saved(order):
        exif = Image.Exif()
        exif.endian = order
        exif.update({0x010F: "maker", 0x0112: 6, 0x011A: 300.0, 0x011B: 72.5, 0x0128: 3})
        return exif.tobytes()

    return [saved(order)[start:] for order in "<>" for start in (0, 6)], [b"\x01\x12", b"\x12\x01"]


def frames():
    block = sequence(b"abcd", 4, 20) + sequence(b"efghi")
    descriptors = [b"\x60\x40", b"\x74\x70", b"\x48\x50" + struct.pack("<Q", 29), b"\x61\x40abcd"]
    legacy = struct.pack("<II", 0x184C2102, len(block)) + block
    skippable = struct.pack("<II", 0x184D2A50, 2) + b"ab"
    whole = [frame(block, block, descriptor=descriptor) for descriptor in descriptors]
    return [*whole, legacy + whole[0], skippable + whole[0]], [legacy[:4], skippable[:4]]


def dates():
    texts = ["2024-02-29T13:05:09.5+01:00", "3/4/12 5:06 PM", "Sunday, March 4, 2012", "2012-01"]
    texts += ["20240229T130509Z", "31.12.1999, 24:00", "4-Mar-12", "0000-01-01 00:00 +23:59"]
    return texts, ["UTC", "am", "september", "wed", "\u202f", "9999", "2262", ":60", ".123456789"]


def paths():
    texts = ["M 1 2 L 30 4 H 5 V 60 Z", "m1,2c3 4 5 6 7 8s1 2 3 4q5 6 7 8t9 1z l.5.5-1-1"]
    texts += ["M 0 0 A 10 20 30 0 1 40 50 a1 1 0 102 2", "M 5 5 Z M 1 1 L 1 1"]
    return texts, ["1e-320", "1e-160", "1e29", "1e154", *NUMBERS]


def pictures():
    def saved(mode, kind, **options):
        stream = io.BytesIO()
        Image.fromarray(np.arange(90, dtype="u1").reshape(5, 6, 3)).convert(mode).save(
            stream, kind, **options
        )
        return stream.getvalue()

    modes = ["1", "L", "P", "RGB", "RGBA"]
    files = [saved(mode, kind, dpi=(72, 96)) for mode in modes for kind in ("BMP", "TIFF")]
    files += [saved(mode, "TIFF") for mode in ("LA", "I", "F", "CMYK", "YCbCr")]
    files += [saved("RGB", "TIFF", compression=each) for each in ("tiff_lzw", "packbits")]
    files += [saved("L", "TIFF", tiffinfo={274: 6, 278: 2}, icc_profile=b"profile")]
    extras = {"exif": exifs()[0][0], "icc_profile": b"profile"}
    return [*files, saved("RGB", "WEBP", **extras), saved("RGBA", "WEBP", lossless=True)]


def tiled_planes():
    """Pillow writes neither. Each of its two planes is one tile, of which only a corner counts."""
    fields = {256: 6, 257: 5, 258: 8, 262: 1, 277: 2, 284: 2, 322: 16, 323: 16, 338: 1}
    entries = {tag: struct.pack("<HII", 3, 1, value) for tag, value in fields.items()}
    entries[324] = struct.pack("<HIHH", 3, 2, 146, 402)
    entries[325] = struct.pack("<HIHH", 3, 2, 256, 256)
    directory = b"".join(struct.pack("<H", tag) + entries[tag] for tag in sorted(entries))
    return b"II*\0" + struct.pack("<IH", 8, len(entries)) + directory + bytes(4) + b"\x40" * 512


def sounds():
    def saved(code, channels, bits, block):
        form = struct.pack("<HHIIHH", code, channels, 8000, 8000 * block, block, bits)
        form += struct.pack("<HH", 2, 2 * block - 7) if code == IMA_ADPCM else b""
        chunks = b"WAVEfmt " + struct.pack("<I", len(form)) + form + b"data\x60\0\0\0" + bytes(96)
        return b"RIFF" + struct.pack("<I", len(chunks)) + chunks

    forms = [(1, 1, 8, 1), (1, 2, 16, 4), (1, 1, 24, 3), (3, 1, 64, 8), (IMA_ADPCM, 1, 4, 32)]
    files = [saved(*form) for form in forms]
    sizes = b"ds64" + struct.pack("<IQQQI", 28, 168, 96, 96, 0)
    return [*files, b"RF64\xff\xff\xff\xffWAVE" + sizes + files[0][12:]]


def files():
    def saved(save, *arrays):
        stream = io.BytesIO()
        save(stream, *arrays)
        return stream.getvalue()

    samples = [np.array([["a", "\u00e9t\u00e9"], ["", "a"]]).T, np.array([b"2012-01-30", b"x"])]
    samples += [np.arange(3, dtype=">c8"), np.arange(2).astype("M8[h]"), np.zeros((2, 0))]
    numpy = [saved(np.save, sample) for sample in samples]
    numpy += [saved(save, *samples[::2]) for save in (np.savez, np.savez_compressed)]
    schema = pa.schema({"a": pa.int64(), "b": pa.duration("ns"), "c": pa.duration("ms")})
    tags = [struct.pack("<HHI", tag, 3, 1) for tag in (262, 274, 277, 284, 322, 323, 338, 339)]
    return [*pictures(), tiled_planes(), *sounds(), *numpy, schema.serialize().to_pybytes()], tags


def choices(length):
    """For a target that takes its bytes as choices, to which any are as good as others."""
    generator = np.random.default_rng(1)
    return [generator.bytes(length) for _ in range(60)], [b"\0"]


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def main(folder):
    makers = {"formula": formulas, "table": tables, "npy": arrays, "exif": exifs, "lz4": frames}
    makers |= {"date": dates, "path": paths, "file": files}
    makers |= {"statements": lambda: choices(40), "tape": lambda: choices(150)}
    for name, make in makers.items():
        seeds, words = make()
        (folder / name).mkdir(parents=True)
        for number, seed in enumerate(seeds):
            (folder / name / str(number)).write_bytes(as_bytes(seed))
        escaped = ("".join(f"\\x{byte:02x}" for byte in as_bytes(word)) for word in words)
        (folder / f"{name}.dict").write_text("".join(f'"{word}"\n' for word in escaped))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
