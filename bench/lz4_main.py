"""LZ4 beside liblz4 and the lz4 program, on the files of a folder. Use `bench/run --lz4`."""

import argparse
import ctypes
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import lz4_binding
from binding import BUILD, Context
from harness.calls import fastest_device, tuned_context
from harness.report import HEADING, Row, median_seconds, seconds_of, table_line
from peers.lz4_nvcomp import Nvcomp

Bytes = NDArray[np.uint8]
BLOCK_CODES = {"64 KiB": 4, "4 MiB": 7}


def tiled(data: bytes, size: int) -> Bytes:
    """An odd period puts every block at another place in the data. All the periods are longer than
    a match can reach, if the data is."""
    period = np.frombuffer(data[: (len(data) - 1) | 1], np.uint8)
    return np.tile(period, size // len(period) + 1)[:size]


class Liblz4:
    """Each thread makes, and reads, a frame of its own share, in memory that is already touched."""

    def __init__(self, library: ctypes.CDLL, size: int, threads: int) -> None:
        self.library, self.threads = library, threads
        self.frames = np.ones((threads, size // threads * 101 // 100 + (5 << 20)), np.uint8)
        self.sizes = np.zeros(threads, np.uint64)
        self.output = np.ones(size, np.uint8)

    def run(self, code: int, content: Bytes, frames: Bytes, sizes: NDArray[np.uint64]) -> None:
        """A block code of 0 decompresses."""
        pointers = [ctypes.c_void_p(each.ctypes.data) for each in (content, frames, sizes)]
        lengths = [ctypes.c_size_t(content.size), ctypes.c_size_t(frames.shape[-1])]
        assert self.library.run_shares(code > 0, len(sizes), code, *pointers, *lengths) == 0

    def compress(self, data: Bytes, code: int) -> None:
        self.run(code, data, self.frames, self.sizes)

    def decompress(self) -> None:
        self.run(0, self.output, self.frames, self.sizes)

    def as_one_frame(self) -> Bytes:
        header, end_mark = 7, 4
        shares = zip(self.frames, self.sizes.tolist(), strict=True)
        blocks = [frame[header : size - end_mark] for frame, size in shares]
        return np.concatenate([self.frames[0, :header], *blocks, np.zeros(end_mark, np.uint8)])

    def reads_as(self, frame: Bytes, data: Bytes) -> bool:
        self.run(0, self.output, frame, np.array([frame.size], np.uint64))
        return np.array_equal(self.output, data)


def build_peer(folder: Path) -> ctypes.CDLL:
    source, library = Path(__file__).parent / "peers/lz4_peer.c", folder / "peer.so"
    options = ["-O2", "-shared", "-fPIC", "-pthread", "-l:liblz4.so.1"]
    subprocess.run(["cc", source, "-o", library, *options], check=True)
    return ctypes.CDLL(str(library))


def resident_rows(
    contexts: dict[str, Context], peer: Liblz4, nvcomp: str, name: str, data: Bytes, code: int = 4
) -> Iterator[Row]:
    """Clave's frame is checked by liblz4, and Clave reads the blocks that liblz4 made."""
    peer_name = f"liblz4 on {peer.threads}"
    peer.compress(data, code)
    theirs, sizes = peer.as_one_frame(), []
    packing: dict[str, Callable[[], object]] = {peer_name: partial(peer.compress, data, code)}
    unpacking: dict[str, Callable[[], object]] = {peer_name: peer.decompress}
    for label, context in contexts.items():
        content, frame = context.upload(data), context.upload(theirs)
        packing[label] = partial(lz4_binding.compress, content)
        unpacking[label] = partial(lz4_binding.decompress, frame)
        ours = lz4_binding.compress(content).read()
        assert peer.reads_as(ours, data)
        assert np.array_equal(lz4_binding.decompress(frame).read(), data)
        sizes.append(f"size {ours.size / theirs.size:.3f} of liblz4's")
    if code != 4:
        yield Row(f"decompress {name}", median_seconds(unpacking))
        return
    if nvcomp:
        rival = Nvcomp(nvcomp, data)
        packing["nvCOMP"], unpacking["nvCOMP"] = rival.compress, rival.decompress
        sizes.append(f"nvCOMP's {rival.packed_sizes.get().sum() / theirs.size:.3f}")
    reach = 0.5 if peer.threads > 1 else 1.0
    yield Row(f"compress {name}", median_seconds(packing), reach, None, peer_name, tuple(sizes))
    yield Row(f"decompress {name}", median_seconds(unpacking), reach, None, peer_name)


def command_rows(data: Bytes, folder: Path) -> Iterator[Row]:
    """From file to file. `lz4` has its defaults where it is not said otherwise."""
    plain, ours, theirs, output = (folder / name for name in ["plain", "ours", "theirs", "output"])
    data.tofile(plain)

    def timed(target: Path, *command: str | Path) -> float:
        times = []
        for _ in range(3):
            target.unlink(missing_ok=True)
            times.append(seconds_of(partial(subprocess.check_call, [*command, target])))
        assert target != output or np.array_equal(np.fromfile(output, np.uint8), data)
        return sorted(times)[1]

    clave, size = BUILD / "clave", f"{data.size >> 20} MiB"
    seconds = {"Clave": timed(ours, clave, "compress", plain, "-o")}
    yield Row(f"`clave compress`, {size}", seconds | {"lz4": timed(theirs, "lz4", "-q", plain)})
    for name, frame in {"its own frame": ours, "lz4's": theirs}.items():
        seconds = {"Clave": timed(output, clave, "decompress", frame, "-o")}
        seconds["lz4"] = timed(output, "lz4", "-qd", frame)
        yield Row(f"`clave decompress`, {size}, {name}", seconds)


def rows(arguments: argparse.Namespace, context: Context, folder: Path) -> Iterator[Row]:
    contexts = {"Clave": context} | {f"Clave {t}": tuned_context(t) for t in arguments.tuning}
    threads = 1 if context.uses_own_maths else len(os.sched_getaffinity(0))
    size = arguments.mebibytes << 20 or (2**26 if context.uses_own_maths else 2**30)
    peer = Liblz4(build_peer(folder), size, threads)
    resident = partial(resident_rows, contexts, peer, arguments.nvcomp)
    files = {path.name: path.read_bytes() for path in sorted(arguments.corpus.iterdir())}
    everything = tiled(b"".join(files.values()), size)
    if "all" in arguments.parts:
        for name, code in BLOCK_CODES.items():
            yield from resident(f"all, {name} blocks", everything, code)
    for name, content in files.items():
        if "files" in arguments.parts and len(content) > 2**16:
            yield from resident(name, tiled(content, size))
    if "commands" in arguments.parts and shutil.which("lz4"):
        yield from command_rows(everything[: 2**20], folder)
        yield from command_rows(everything, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of files, each of 64 KiB or more")
    parser.add_argument("--parts", nargs="*", default=["all", "files", "commands"])
    parser.add_argument("--mebibytes", type=int, default=0, help="1024 on a GPU, 64 on a CPU")
    parser.add_argument("--nvcomp", default="", help="the path of libnvcomp.so.6; needs CuPy")
    parser.add_argument("--tuning", nargs="*", default=[], help="CLAVE_TUNING values to time too")
    arguments = parser.parse_args()
    context = fastest_device()
    print(f"{context.device_name}\n\n{HEADING}")
    with tempfile.TemporaryDirectory() as folder:
        for row in rows(arguments, context, Path(folder)):
            print(table_line(row), flush=True)


if __name__ == "__main__":
    main()
