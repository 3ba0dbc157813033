"""Writes a folder of first inputs, and a dictionary, for each target of libFuzzer."""

import io
import re
import struct
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from command import REPOSITORY
from lz4_reference import frame, sequence
from test_files_tables import TWINS
from test_table_layouts import LAYOUTS, rows

NUMBERS = ["0", "-1", "1e308", "2147483648", "4294967296", "9223372036854775807", "nan", "inf"]


def formulas():
    page = (REPOSITORY / "docs/reference/functions.md").read_text()
    rows = re.findall(r"^\| `(\w+)\((.*?)\)`.*? \| .*? \| `(.*?)` \|", page, re.MULTILINE)
    examples = [path.read_text() for path in sorted(REPOSITORY.glob("examples/*.clave"))]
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


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def main(folder):
    makers = {"formula": formulas, "table": tables, "npy": arrays, "exif": exifs, "lz4": frames}
    for name, make in makers.items():
        seeds, words = make()
        (folder / name).mkdir(parents=True)
        for number, seed in enumerate(seeds):
            (folder / name / str(number)).write_bytes(as_bytes(seed))
        escaped = ("".join(f"\\x{byte:02x}" for byte in as_bytes(word)) for word in words)
        (folder / f"{name}.dict").write_text("".join(f'"{word}"\n' for word in escaped))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
