"""LZ4 beside liblz4 and the lz4 program, on the files of a folder. Run it with `bench/run --lz4`."""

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
from calls import tuned_context
from report import HEADING, Row, median_seconds, seconds_of, table_line

Bytes = NDArray[np.uint8]
BLOCK_CODES = {"64 KiB": 4, "4 MiB": 7}


def tiled(data: bytes, size: int) -> Bytes:
    """An odd period puts every block at another place in the data. All the periods are longer than
    a match can reach, if the data is."""
    period = np.frombuffer(data[: (len(data) - 1) | 1], np.uint8)
    return np.tile(period, size // len(period) + 1)[:size]


class Liblz4:
    """Each thread makes, and reads, a frame of its own share, in memory that is already touched."""

    def __init__(self, library: ctypes.CDLL, data: Bytes, threads: int, code: int) -> None:
        self.library, self.threads, self.code, self.data = library, threads, code, data
        self.frames = np.ones((threads, data.size // threads * 101 // 100 + (5 << 20)), np.uint8)
        self.sizes = np.zeros(threads, np.uint64)
        self.output = np.ones_like(data)

    def run(self, compresses: bool) -> None:
        content = self.data if compresses else self.output
        pointers = [ctypes.c_void_p(each.ctypes.data) for each in (content, self.frames, self.sizes)]
        sizes = [ctypes.c_size_t(content.size), ctypes.c_size_t(self.frames.shape[1])]
        assert self.library.run_shares(compresses, self.threads, self.code, *pointers, *sizes) == 0


def build_peer(folder: Path) -> ctypes.CDLL:
    source, library = Path(__file__).with_name("lz4_peer.c"), folder / "peer.so"
    options = ["-O2", "-shared", "-fPIC", "-pthread", "-l:liblz4.so.1"]
    subprocess.run(["cc", source, "-o", library, *options], check=True)
    return ctypes.CDLL(str(library))


def resident_rows(
    name: str, data: Bytes, contexts: dict[str, Context], peer: Liblz4
) -> Iterator[Row]:
    """Clave's frame is checked by liblz4, and Clave reads a frame that liblz4 made."""
    reach = 0.5 if peer.threads > 1 else 1.0
    peer_name = f"liblz4 on {peer.threads}"
    whole = Liblz4(peer.library, data, 1, peer.code)
    whole.run(True)
    theirs = whole.frames[0, : int(whole.sizes[0])].copy()
    packing: dict[str, Callable[[], object]] = {}
    unpacking: dict[str, Callable[[], object]] = {}
    sizes = []
    for label, context in contexts.items():
        packing[label] = partial(lz4_binding.compress, context.upload(data))
        unpacking[label] = partial(lz4_binding.decompress, context.upload(theirs))
        ours = lz4_binding.compress(context.upload(data)).read()
        whole.frames[0, : ours.size], whole.sizes[0] = ours, ours.size
        whole.output[:] = 0
        whole.run(False)
        assert np.array_equal(whole.output, data)
        assert np.array_equal(lz4_binding.decompress(context.upload(theirs)).read(), data)
        sizes.append(f"size {ours.size / theirs.size:.3f} of liblz4's")
    peer.run(True)
    if peer.code == BLOCK_CODES["64 KiB"]:
        seconds = median_seconds(packing | {peer_name: partial(peer.run, True)})
        yield Row(f"compress {name}", seconds, reach, notes=tuple(sizes))
    seconds = median_seconds(unpacking | {peer_name: partial(peer.run, False)})
    yield Row(f"decompress {name}", seconds, reach if peer.code == 4 else None)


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
    library = build_peer(folder)
    files = {path.name: path.read_bytes() for path in sorted(arguments.corpus.iterdir())}
    everything = tiled(b"".join(files.values()), size)
    if "all" in arguments.parts:
        for name, code in BLOCK_CODES.items():
            peer = Liblz4(library, everything, threads, code)
            yield from resident_rows(f"all, {name} blocks", everything, contexts, peer)
    for name, content in files.items():
        if "files" in arguments.parts and len(content) > 2**16:
            data = tiled(content, size)
            yield from resident_rows(name, data, contexts, Liblz4(library, data, threads, 4))
    if "commands" in arguments.parts and shutil.which("lz4"):
        yield from command_rows(everything[: 2**20], folder)
        yield from command_rows(everything, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of files, each of 64 KiB or more")
    parser.add_argument("--parts", nargs="*", default=["all", "files", "commands"])
    parser.add_argument("--mebibytes", type=int, default=0, help="1024 on a GPU, 64 on a CPU")
    parser.add_argument("--tuning", nargs="*", default=[], help="CLAVE_TUNING values to time too")
    arguments = parser.parse_args()
    context = Context()
    print(f"{context.device_name}\n\n{HEADING}")
    with tempfile.TemporaryDirectory() as folder:
        for row in rows(arguments, context, Path(folder)):
            print(table_line(row), flush=True)


if __name__ == "__main__":
    main()
