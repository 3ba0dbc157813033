"""LZ4 frames, built and read from the specification, and data to put in them."""

import struct
import subprocess

import numpy as np

BLOCK = 65536
LARGE_BLOCKS = b"\x60\x70"  # a frame's descriptor
PRIMES = [0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D, 0x27D4EB2F, 0x165667B1]


def lz4(data, *options):
    """The real program."""
    command = ["lz4", "-c", *options]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def header_checksum(descriptor):
    """XXH32's second byte, for fewer than 16 bytes."""

    def step(value, bits, prime):
        value %= 2**32
        return (value << bits | value >> 32 - bits) * prime % 2**32

    total, words = PRIMES[4] + len(descriptor), len(descriptor) // 4
    for word in struct.unpack_from(f"<{words}I", descriptor):
        total = step(total + word * PRIMES[2], 17, PRIMES[3])
    for byte in descriptor[4 * words :]:
        total = step(total + byte * PRIMES[4], 11, PRIMES[0])
    total = (total ^ total >> 15) * PRIMES[1] % 2**32
    total = (total ^ total >> 13) * PRIMES[2] % 2**32
    return (total ^ total >> 16) >> 8 & 255


def frame(*blocks, descriptor=b"\x60\x40"):
    """A block in a list is stored."""
    body = b"".join(
        struct.pack("<I", len(block[0]) | 2**31) + block[0]
        if isinstance(block, list)
        else struct.pack("<I", len(block)) + block
        for block in blocks
    )
    return b"\x04\x22\x4d\x18" + descriptor + bytes([header_checksum(descriptor)]) + body + bytes(4)


def sequence(literals, offset=0, length=4):
    """With no offset, the last of a block."""

    def extra(count):
        return b"" if count < 15 else b"\xff" * ((count - 15) // 255) + bytes([(count - 15) % 255])

    start = bytes([min(len(literals), 15) << 4 | min(length - 4, 15)]) + extra(len(literals))
    return start + literals + (struct.pack("<H", offset) + extra(length - 4) if offset else b"")


def decode_block(block):
    """None if it is not a sound block."""
    rest, output = iter(block), bytearray()

    def length(count):
        extra = 255 if count == 15 else 0
        while extra == 255:
            extra = next(rest)
            count += extra
        return count

    try:
        while True:
            token = next(rest)
            for _ in range(length(token >> 4)):
                output.append(next(rest))
            if (low := next(rest, None)) is None:
                return bytes(output) if len(output) <= BLOCK else None
            offset = low | next(rest) << 8
            if not 0 < offset <= len(output):
                return None
            for _ in range(length(token & 15) + 4):
                output.append(output[-offset])
    except StopIteration:
        return None


def random_block(generator, size):
    """Lengths and offsets on both sides of every threshold that a decoder might have."""
    lengths = [0, 0, 0, 1, 2, 3, 11, 12, 14, 15, 16, 31, 32, 156, 157, 160, 161, 269, 270, 300]
    block, made = b"", 0
    while made < size:
        literals, length = generator.choice(lengths, 2).tolist()
        made += (literals := max(literals, not made))
        offset = int(generator.integers(1, 1 + min(made, generator.choice([4, 40, BLOCK - 1]))))
        block += sequence(generator.bytes(literals), offset, length + 4)
        made += length + 4
    return block + sequence(generator.bytes(12))


def sample(seed, size):
    """Words, runs, short periods and noise."""
    generator = np.random.default_rng(seed)
    words = [generator.bytes(n) for n in generator.integers(1, 12, 90)]
    data = bytearray()
    while len(data) < size:
        count = int(generator.integers(1, 400))
        data += b"".join(words[i] for i in generator.integers(0, 90, count))
        data += words[count % 90] * count + generator.bytes(count)
    return bytes(data[:size])


def check_mutations(decompress, count, descriptor=b"\x60\x40"):
    """With no checksum to hide behind, a changed block is decoded exactly or refused."""
    generator, refused = np.random.default_rng(8), 0
    for _ in range(count):
        block = bytearray(random_block(generator, 500))
        for place in generator.integers(0, len(block), generator.integers(0, 12)):
            block[place] = generator.choice([0, 15, 0xF0, 255, generator.integers(256)])
        if generator.random() < 0.15:
            del block[generator.integers(1, len(block)) :]
        expected = decode_block(block)
        assert decompress(frame(bytes(block), descriptor=descriptor)) == expected
        refused += expected is None
    assert count // 10 < refused < count - count // 10
