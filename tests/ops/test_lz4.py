"""<clave/lz4.h> against the lz4 program and the specification."""

import os
import shutil
import struct
import subprocess
import sys

import numpy as np
import pytest

from binding import ClaveError, Context
from command import REPOSITORY
from lz4_binding import Stream, bound, compress, compress_to_host, decompress, decompress_from_host
from lz4_reference import (
    BLOCK,
    LARGE_BLOCKS,
    check_mutations,
    decode_block,
    frame,
    lz4,
    random_block,
    sample,
    sequence,
)
from tuning import tuned_context

pytestmark = pytest.mark.skipif(not shutil.which("lz4"), reason="Debian's lz4 is not installed")
BAD_DATA = 5


def packed(context, data):
    return compress(context.upload(np.frombuffer(data, np.uint8))).read().tobytes()


def unpacked(context, frames):
    return decompress(context.upload(np.frombuffer(frames, np.uint8))).read().tobytes()


def unpacked_or_none(context, frames):
    try:
        return unpacked(context, frames)
    except ClaveError as error:
        assert error.status == BAD_DATA and "frame " in str(error) and "byte " in str(error)
        return None


def streamed(context, kind, data, step):
    stream = Stream(context, kind)
    pieces = [stream.feed(data[at : at + step]) for at in range(0, len(data), step)]
    return b"".join(pieces) + stream.end()


def check_round_trips(context):
    sizes = [*range(21), *range(28, 48), *(n * BLOCK + d for n in (1, 2) for d in (-1, 0, 1, 13))]
    noise = np.random.default_rng(0).bytes(3 * BLOCK)
    inputs = [data for size in sizes for data in (sample(size, size), bytes(size), noise[:size])]
    frames = [packed(context, data) for data in inputs]
    for data, ours in zip(inputs, frames, strict=True):
        assert ours[4:6] == b"\x78\x40" and len(ours) <= bound(len(data))
        assert lz4(ours, "-d") == data == unpacked(context, ours)
    assert len(frames[-1]) == bound(len(inputs[-1]))  # noise is stored
    for data in inputs[:63:3] + inputs[-24::3]:
        # lz4 1.9.4 fails to compress one byte less than its block size.
        assert unpacked(context, lz4(data, "-B5" if len(data) == BLOCK - 1 else "-B4")) == data


def check_other_frames(context):
    data, generator = sample(1, 300_000), np.random.default_rng(2)
    options = ["-1", "-B4 -BX", "-B5 -9", "-B6 -12 --no-frame-crc", "-B4 -BD -BX", "-l", "-B100"]
    frames = [lz4(data, *each.split()) for each in [*options, "--fast=9", "-B5 -BD"]]
    skippable = struct.pack("<II", 0x184D2A5F, 3) + b"abc"
    mixed = skippable + lz4(b"") + b"".join(frames) + skippable + lz4(data, "-l")
    assert unpacked(context, mixed) == data * 10
    assert streamed(context, "decompressor", mixed, 70_001) == data * 10
    blocks = [random_block(generator, size) for size in (60_000, 1, 900, 60_000)]
    flushed = frame(*blocks, [b""], [b"stored"], sequence(b""), descriptor=LARGE_BLOCKS)
    assert unpacked(context, flushed) == b"".join(map(decode_block, blocks)) + b"stored"
    full = sequence(b"ab", 2, BLOCK - 7) + sequence(b"vwxyz")
    assert unpacked(context, frame(full)) == decode_block(full)
    # Long enough for a GPU to guess where blocks begin, and stored bytes that look like sizes.
    decoys = [[struct.pack("<I", 4 * n) * 15_001] for n in range(1, 20)]
    expected = b"".join(block[0] for block in decoys)
    assert unpacked(context, frame(*decoys) + frames[1] * 9) == expected + data * 9


def check_bad_frames(context):
    check_mutations(lambda frames: unpacked_or_none(context, frames), 300)
    good = lz4(sample(3, 150), "-BX")
    for at in range(len(good)):
        assert unpacked_or_none(context, good[:at]) is None
        assert unpacked_or_none(context, good[:at] + bytes([good[at] ^ 4]) + good[at + 1 :]) is None
    end, stored, linked = sequence(b"12345"), [b"abc"], b"\x40\x40"
    for frames, message in [
        (frame(stored, sequence(b"a", 2) + end), "frame 1, block 2, byte 18: .*reaches outside"),
        (frame(sequence(b"a", 1, BLOCK) + end), "block 1, byte 11: .*more than its frame allows"),
        (frame(sequence(b"a", 1)), "block 1, byte 15: .*runs past its end"),
        (frame([bytes(BLOCK + 1)]), "block 1, byte 7: .*claims 65537"),
        (frame(stored, descriptor=b"\x68\x40" + struct.pack("<Q", 2**60)), "promises .* holds 3"),
        (frame(stored, descriptor=b"\x61\x40" + struct.pack("<I", 77)), "dictionary 77"),
        (frame(stored) + b"garbage", "frame 2, byte 18: what follows"),
        (frame(stored) + struct.pack("<II", 0x184D2A50, 9), "frame 2, byte 26: .*cut short"),
        (frame(stored, sequence(b"a", 5, 9) + end, descriptor=linked), "block 2, byte 18"),
        (good[:-1] + bytes([good[-1] ^ 1]), "checksum of its content"),
    ]:
        with pytest.raises(ClaveError, match=message):
            unpacked(context, frames)


def check_large_blocks(context):
    """A GPU gives each to a whole work-group."""
    generator = np.random.default_rng(4)
    dense = sequence(b"ab", 1) + b"".join(sequence(b"", 1 + n % 5) for n in range(3000))
    blocks = [dense + sequence(b"12345"), random_block(generator, 60_000)]
    assert unpacked(context, frame(*blocks, descriptor=LARGE_BLOCKS)) == b"".join(
        map(decode_block, blocks)
    )
    data = sample(5, 400_000) + bytes(300_000) + generator.bytes(600_000) + sample(6, 1000)
    for options in ["-B5", "-B7 -BX"]:
        assert unpacked(context, lz4(data, *options.split())) == data
    checked = bytearray(lz4(data[700_000:900_003], "-BX", "--no-frame-crc"))
    checked[-9000] ^= 1
    with pytest.raises(ClaveError, match=r"block 1, .*its checksum does not match"):
        unpacked(context, checked)
    check_mutations(lambda frames: unpacked_or_none(context, frames), 150, LARGE_BLOCKS)
    sound, end = sequence(b"a" * 9, 3) * 100, sequence(b"12345")
    for block, message in [
        (sound + sequence(b"a", 1302) + sequence(b"a", 9999) + end, "byte 1211: .*reaches outside"),
        (sound + sequence(b"a", 1, 2**22) + end, "byte 1211: .*more than its frame allows"),
        (sound, "byte 1211: .*runs past its end"),
    ]:
        with pytest.raises(ClaveError, match=message):
            unpacked(context, frame(block, descriptor=LARGE_BLOCKS))


def check_arrays_and_streams(context):
    values = (np.arange(90_000, dtype=np.int32) // 7).reshape(300, 300)
    array, raw = context.upload(values), values.tobytes()
    ours = compress_to_host(array, bound(values.nbytes))
    assert np.array_equal(decompress_from_host(context, ours, "i32").read(), values.ravel())
    assert compress(context.borrow(values)).read().tobytes() == ours
    assert lz4(compress(array.view([300, 300], [4, 1200])).read().data, "-d") == values.T.tobytes()
    shifted = context.upload(np.frombuffer(b"abc" + ours, np.uint8)).view([len(ours)], [1], 3)
    assert decompress(shifted).read().tobytes() == raw
    assert lz4(compress(shifted).read().data, "-d") == ours
    with pytest.raises(ClaveError, match="there is room for 9"):
        compress_to_host(array, 9)
    with pytest.raises(ClaveError, match="not a whole number of f32"):
        decompress_from_host(context, frame([b"abc"]), "f32")
    stream = Stream(context, "compressor")
    assert lz4(stream.feed(b"x") + stream.feed(array) + stream.end(), "-d") == b"x" + raw
    with pytest.raises(ClaveError, match="has ended"):
        stream.feed(b"more")


def test_frames_in_both_directions(each_twin):
    """As one test, so that one process builds the kernels."""
    check_round_trips(each_twin)
    check_other_frames(each_twin)
    check_bad_frames(each_twin)
    check_large_blocks(each_twin)
    check_arrays_and_streams(each_twin)
    corpus = REPOSITORY.parent / "shared" / "data" / "corpus"
    for path in corpus.glob("*.*"):  # where it is absent, the next test says so
        data = path.read_bytes()
        assert len(packed(each_twin, data)) <= 1.05 * len(lz4(data, "-1", "-B4")), path.name


def test_the_corpus(context, shared):
    data = b"".join(path.read_bytes() for path in sorted((shared / "data" / "corpus").iterdir()))
    ours = packed(context, data)
    assert lz4(ours, "-d") == data
    assert len(ours) <= 1.05 * len(lz4(data, "-1", "-B4"))


def test_streams_keep_to_a_memory_limit():
    context, data = Context(memory_limit="2M"), sample(4, 500_000) * 60
    ours = streamed(context, "compressor", data, 999_983)
    assert lz4(ours, "-d") == data
    for frames in (ours, lz4(data, "-B4", "-BD"), lz4(data, "-l")):
        assert streamed(context, "decompressor", frames * 3, 3_000_017) == data * 3
    assert context.statistics.peak_bytes_held <= 2**21


def test_batches_that_overlap(context):
    tuning = "gpu staging_bytes=4096 queues=4" if context.uses_own_maths else "queues=4"
    limited, data = tuned_context(tuning, memory_limit="4M"), sample(7, 400_000) * 25
    ours = streamed(limited, "compressor", data, 300_007)
    assert lz4(ours, "-d") == data
    mixed = ours + lz4(data, "-B4", "-BD") + lz4(data, "-B5")
    assert streamed(limited, "decompressor", mixed, 3_000_017) == data * 3
    for kind, fed in {"compressor": data, "decompressor": ours * 4}.items():
        Stream(limited, kind).feed(fed)  # and released with a batch under way
    assert unpacked(limited, packed(limited, data[:BLOCK])) == data[:BLOCK]


def test_whole_arrays_in_several_batches():
    context, data = Context(memory_limit="8M"), sample(5, 300_000) * 10
    ours = packed(context, data)
    assert lz4(ours, "-d") == data == unpacked(context, ours)


def simulate():
    context, data = tuned_context("gpu"), sample(6, 2500)
    assert unpacked(context, packed(context, data)) == data
    check_mutations(lambda frames: unpacked_or_none(context, frames), 24)
    check_mutations(lambda frames: unpacked_or_none(context, frames), 8, LARGE_BLOCKS)
    assert unpacked(context, lz4(data * 30, "-B5", "-BX")) == data * 30
    context = tuned_context("cpu clang_builtins=0")
    assert unpacked(context, packed(context, data)) == data
    check_mutations(lambda frames: unpacked_or_none(context, frames), 60)


@pytest.mark.not_sanitized
def test_no_race_or_stray_access_under_oclgrind(oclgrind_environment):
    environment = oclgrind_environment | {
        "OCLGRIND_DATA_RACES": "1",
        "PYTHONPATH": os.pathsep.join(sys.path),
        "ASAN_OPTIONS": "detect_leaks=0:new_delete_type_mismatch=0",
    }
    command = [sys.executable, "-c", "import test_lz4; test_lz4.simulate()"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr[:3000]) == (0, "")
