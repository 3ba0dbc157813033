"""Run by mpirun: calls <clave/mpi.h> on communicators of each size, and checks every answer."""

import ctypes
import os
import sys
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path

import numpy as np
import pytest

from binding import BUILD, Array, ClaveError, Context, _make_options, check
from spread_cases import CASES, case, inputs_of

MPI_THREAD_FUNNELED = 1

library = ctypes.CDLL(str(BUILD / "libclave_mpi.so"), ctypes.RTLD_GLOBAL)
library.clave_mpi_context.restype = c_void_p


class Ranks(Context):
    def __init__(self, communicator, **options):
        self.mpi = c_void_p()
        check(library.clave_mpi_create(communicator, None, _make_options(options), byref(self.mpi)))
        self.handle = c_void_p(library.clave_mpi_context(self.mpi))
        self._release = lambda _: None
        self.rank = ask("rank", communicator)
        self.size = ask("size", communicator)

    def call(self, name, formula, *arguments):
        check(getattr(library, f"clave_mpi_{name}")(self.mpi, formula.handle, *arguments))

    def set_parts(self, formula, name, part):
        array = self.borrow(part)
        self.call("set_parts", formula, name.encode(), array.handle)

    def run(self, name, formula):
        handle = c_void_p()
        self.call(name, formula, c_size_t(1), byref(handle))
        return Array(handle).read()

    def even_part(self, whole):
        return np.array_split(whole, self.size)[self.rank] if whole.ndim else whole

    def uneven_part(self, whole):
        """Rank 1 has none."""
        ends = [0, 0.1, 0.1, 0.8][: self.size]
        starts = [int(end * len(whole)) for end in ends] + [len(whole)]
        return whole[starts[self.rank] : starts[self.rank + 1]]


def ask(what, communicator):
    answer = c_int()
    getattr(library, f"MPI_Comm_{what}")(communicator, byref(answer))
    return answer.value


def check_cases(ranks, length):
    inputs = inputs_of(length)
    for text in CASES:
        used, check_result = case(text, inputs)
        formula = ranks.compile(text)
        for name, whole in used.items():
            ranks.set_parts(formula, name, ranks.uneven_part(whole))
        check_result(ranks.run("run_to_parts", formula), ranks.even_part)
        check_result(ranks.run("run", formula.set(**used)))


def check_files(ranks, folder):
    formula = ranks.compile("sort(a)")
    ranks.call("set_file", formula, b"a", bytes(folder / "a.npy"))
    launches = ranks.statistics.launches
    output = folder / f"sorted{ranks.size}.npy"
    ranks.call("run_to_files", formula, c_size_t(1), byref(c_char_p(bytes(output))))
    assert ranks.statistics.launches > launches
    np.testing.assert_array_equal(np.load(output), np.sort(np.load(folder / "a.npy")))


def check_refusals(ranks, folder):
    """Every rank hears of each, and the handle goes on working."""
    last = ranks.size - 1
    is_last = ranks.rank == last
    formula = ranks.compile("[1, 2][k]")
    with pytest.raises(ClaveError, match=f"on rank {last}: .*absent.npy"):
        ranks.call(
            "set_file", formula, b"k", bytes(folder / ("absent.npy" if is_last else "a.npy"))
        )
    with pytest.raises(ClaveError, match=rf"rank {last} has i32 of shape \(9, 2\)"):
        ranks.set_parts(formula, "k", np.zeros((9, 2) if is_last else 9, np.int32))
    ranks.set_parts(formula, "k", np.full(1000, 7 * is_last, np.int32))
    with pytest.raises(ClaveError, match=f"on rank {last}: index 7 is out of range"):
        ranks.run("run", formula)
    with pytest.raises(ClaveError, match="in parts on several ranks"):
        formula.run()
    with pytest.raises(ClaveError, match=f"ranks 0 and {last} differ"):
        ranks.run("run", ranks.compile("arange(99) + n").set(n=int(is_last)))


def check_random_numbers(ranks):
    """Ranks that have drawn unequally often agree, on numbers that none has had or will have."""
    alone = ranks.compile("random(1000)")
    drawn = [alone.run()[0].read() for _ in range(ranks.rank + 1)]
    drawn += [ranks.run("run", alone), ranks.run("run", alone), alone.run()[0].read()]
    assert len({values.tobytes() for values in drawn}) == len(drawn)
    together = ranks.run("run", ranks.compile("r = random(1000); concat([r, r])"))
    np.testing.assert_array_equal(together[:1000], together[1000:])


def main(folder):
    library.MPI_Init_thread(None, None, MPI_THREAD_FUNNELED, byref(c_int()))
    world = c_void_p(ctypes.addressof(c_int.in_dll(library, "ompi_mpi_comm_world")))
    for size in range(1, ask("size", world) + 1):
        communicator, is_member = c_void_p(), ask("rank", world) < size
        library.MPI_Comm_split(world, int(is_member), 0, byref(communicator))
        if is_member:
            # Three ranks take the memory that a GPU's chunks would.
            os.environ["CLAVE_TUNING"] = "share_memory=0 workers=3" if size == 3 else ""
            ranks = Ranks(communicator, memory_limit="1M" if size % 2 else "1G")
            if size > 1:
                check_refusals(ranks, folder)
            check_cases(ranks, 200_003)
            if size == 4:
                check_cases(ranks, 3)
            check_files(ranks, folder)
            check_random_numbers(ranks)
            library.clave_mpi_release(ranks.mpi)
    library.MPI_Finalize()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
