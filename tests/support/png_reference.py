"""PNG by its specification, for what Pillow loses (16 bits, tRNS) or cannot write (Adam7)."""

import struct
import zlib

import numpy as np

SIGNATURE = b"\x89PNG\r\n\x1a\n"
GRAY, RGB, PALETTE, GRAY_ALPHA, RGBA = 0, 2, 3, 4, 6
SAMPLES = {GRAY: 1, RGB: 3, PALETTE: 1, GRAY_ALPHA: 2, RGBA: 4}
ADAM7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2)]
ADAM7 += [(1, 0, 2, 1)]


def chunk(kind, data):
    return struct.pack(">I4s", len(data), kind) + data + struct.pack(">I", zlib.crc32(kind + data))


def header(width, height, depth=8, color=RGB, interlaced=False):
    fields = struct.pack(">IIBBBBB", width, height, depth, color, 0, 0, interlaced)
    return SIGNATURE + chunk(b"IHDR", fields)


def passes(samples, interlaced):
    """Views of the pixels that each pass holds."""
    views = [samples[y::down, x::across] for y, x, down, across in ADAM7]
    return [view for view in views if view.size] if interlaced else [samples]


def write(samples, depth, color, interlaced=False, chunks=b""):
    data = b""
    for view in passes(samples, interlaced):
        for row in view:
            bits = row.reshape(-1, 1) >> np.arange(depth)[::-1] & 1
            data += b"\0" + np.packbits(bits).tobytes()
    start = header(samples.shape[1], samples.shape[0], depth, color, interlaced)
    return start + chunks + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")


def unfilter(kind, row, above, step):
    for i in range(len(row)):
        left, corner = (row[i - step], above[i - step]) if i >= step else (0, 0)
        estimate = left + above[i] - corner
        paeth = min(left, above[i], corner, key=lambda value, to=estimate: abs(to - value))
        row[i] = (row[i] + (0, left, above[i], (left + above[i]) // 2, paeth)[kind]) % 256
    return row


def read_chunks(file):
    assert file.startswith(SIGNATURE)
    chunks, at = {}, len(SIGNATURE)
    while at < len(file):
        length, kind = struct.unpack_from(">I4s", file, at)
        data = file[at + 8 : at + 8 + length]
        assert file[at : at + 12 + length] == chunk(kind, data)
        chunks[kind] = chunks.get(kind, b"") + data
        at += 12 + length
    return chunks


def read_samples(data, samples, depth, interlaced):
    step = max(1, samples.shape[2] * depth // 8)
    for view in passes(samples, interlaced):
        row = bytearray((view[0].size * depth + 7) // 8)
        for out in view:
            row = unfilter(data[0], bytearray(data[1 : 1 + len(row)]), row, step)
            data = data[1 + len(row) :]
            bits = np.unpackbits(np.frombuffer(row, np.uint8))[: out.size * depth]
            out[:] = bits.reshape(*out.shape, depth) @ (1 << np.arange(depth)[::-1])
    assert not data


def read(file):
    """Height x width x channels of uint8 or uint16, with palettes and tRNS expanded."""
    chunks = read_chunks(file)
    width, height, depth, color, _, _, interlaced = struct.unpack(">IIBBBBB", chunks[b"IHDR"])
    samples = np.zeros((height, width, SAMPLES[color]), np.int64)
    read_samples(zlib.decompress(chunks[b"IDAT"]), samples, depth, interlaced)
    transparency = chunks.get(b"tRNS")
    if color == PALETTE:
        table = np.frombuffer(chunks[b"PLTE"], np.uint8).reshape(-1, 3)
        if transparency:
            alphas = np.frombuffer(transparency.ljust(len(table), b"\xff"), np.uint8)
            table = np.column_stack([table, alphas])
        return table[samples[..., 0]]
    greatest = 2**depth - 1
    if transparency:
        is_opaque = (samples != np.frombuffer(transparency, ">u2")).any(axis=2)
        samples = np.dstack([samples, is_opaque * greatest])
    return samples.astype(np.uint16) if depth == 16 else np.uint8(samples * 255 // greatest)
