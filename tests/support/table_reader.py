"""Reads tables through <clave/unstable/io.h>, which needs no kernel and so is quick."""

import itertools
import os
from ctypes import POINTER, Structure, byref, c_char, c_char_p, c_int64, c_size_t, c_void_p

import binding
from binding import TYPE_NAMES, Array, check
from image_binding import library

library.clave_table_column_name.restype = library.clave_table_note.restype = c_char_p
library.clave_table_column_count.restype = c_size_t
binding.library.clave_array_words.restype = POINTER(c_char_p)


class Options(Structure):
    _fields_ = (
        ("header_line", c_int64),
        ("delimiter", c_char),
        ("decimal_mark", c_char),
        ("first_line", c_int64),
        ("last_line", c_int64),
        ("comment", c_char_p),
        ("encoding", c_char_p),
        ("missing", POINTER(c_char_p)),
        ("missing_count", c_size_t),
    )


class Table:
    """`columns` has a list for each name: of numbers, or of strings for text and numerals."""

    def __init__(self, context, path, missing=(), **settings):
        options = Options(
            missing=(c_char_p * len(missing))(*missing), missing_count=len(missing), **settings
        )
        file, table = c_void_p(), c_void_p()
        check(library.clave_file_open(os.fsencode(path), byref(file)))
        try:
            check(library.clave_table_open(file, byref(options), byref(table)))
            self._load(context, table)
        finally:
            library.clave_table_release(table)
            library.clave_file_release(file)

    def _load(self, context, table):
        count = library.clave_table_column_count(table)
        places, handles = (c_size_t * count)(*range(count)), (c_void_p * count)()
        f64 = TYPE_NAMES.index("f64")
        check(
            library.clave_table_load(table, context.handle, f64, c_size_t(count), places, handles)
        )
        self.arrays = {
            library.clave_table_column_name(table, c_size_t(i)).decode(): Array(c_void_p(handle))
            for i, handle in enumerate(handles)
        }
        self.columns = {name: cells_of(array) for name, array in self.arrays.items()}
        notes = (library.clave_table_note(table, c_size_t(i)) for i in itertools.count())
        self.notes = b"\n".join(itertools.takewhile(bool, notes)).decode()


def cells_of(array):
    cells, count = array.read().tolist(), c_size_t()
    words = binding.library.clave_array_words(array.handle, byref(count))
    if not words:
        return cells
    spelt = [word.decode(errors="replace") for word in words[: count.value]]
    return [spelt[code] for code in cells] if isinstance(cells, list) else spelt[cells]
