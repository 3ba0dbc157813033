"""The range that a kernel gets from its arrays, which is read from how its source indexes them."""

import numpy as np
import pytest

from binding import ClaveError
from kernel_binding import Program

PRELUDE = """
#define AT(array, row, column) array[(row) * n + (column)]
#define ID(d) get_global_id(d)
#define PASTE(a, b) a##b
#define ASK(what, ...) PASTE(get_, what)(__VA_ARGS__)
#define LATER ID
#define SELF SELF
#if defined(ABSENT) || (1 << 3) % 5 != 3
#define LAST 2
#elif FROM_FLAGS == 7 && !defined __cplusplus
#define LAST 1
#else
#define LAST 0
#endif
size_t unused(void);
size_t unused(void) { return get_global_id(2); }
enum Axis { ACROSS, DOWN };
constant int down = 1;
size_t id(uint dimension) { return get_global_id(dimension); }
int place(int x, int y, int width) { return y * width + x; }
void put(global float *row, int x) { row[x] = 1; }
"""

XY = "int x = get_global_id(0), y = get_global_id(1);"
WIDE, TALL = (3, 5), (5, 3)

# The body, the shapes of a, b and out, and the range; or None if it is refused.
CASES = [
    (f"{XY} out[y * n + x] = a[y * n + x];", WIDE, 1, WIDE, (5, 3)),
    (f"{XY} out[x * n + y] = a[x * n + y];", WIDE, 1, WIDE, (3, 5)),
    (f"{XY} out[x * n + y] = a[y * n + x];", WIDE, 1, TALL, (5, 3)),
    (f"{XY} out[y * n + x] = a[(y + 1) * n + x + 1];", (5, 7), 1, WIDE, (5, 3)),
    (f"{XY} for (int k = 0; k < n; k++) AT(out, x, y) += AT(a, x, k);", (3, 9), 1, WIDE, (3, 5)),
    (f"{XY} atomic_xchg(out, AT(a, x, 0) * b[n * n + y]);", (3, 9), (9, 5), 1, (3, 5)),
    (f"{XY} *out = a[y] * b[x];", 3, 5, 1, (5, 3)),
    (f"{XY} int i = (y * n + x) * 3; out[i + 2] = 0;", 1, 1, (4, 5, 3), (5, 4)),
    (f"{XY} vstore4(0, mad24(y, n, x), out);", 1, 1, (3, 5, 4), (5, 3)),
    (f"{XY} *(out + place(x, y, n)) = 0;", 1, 1, (3, 5, 1), (5, 3)),
    (f"{XY} put(out + y * n, x);", 1, 1, WIDE, (5, 3)),
    (f"{XY} out[(ID(2) * n + y) * n + x] = 0;", 1, 1, (2, 3, 5), (5, 3, 2)),
    ("AT(out, get_group_id(1) * get_local_size(1), LATER(0)) = 0;", 1, 1, WIDE, (5, 3)),
    ("AT(out, id(DOWN), id(ACROSS)) = 0;", 1, 1, WIDE, (5, 3)),
    ("AT(out, ASK(global_id, down), ID((uint)0u)) = 0;", 1, 1, WIDE, (5, 3)),
    ("int SELF = ID(LAST); AT(out, SELF, ID(LAST - 1)) = 0;", 1, 1, WIDE, (5, 3)),
    ("out[ID(0)] = 0;\n#if 0\nID(1);\n#endif\n/* ID(2) */", WIDE, 1, WIDE, (15,)),
    ("out[ID(0)] = a[0];", 3, 1, 40, (40,)),
    ("out[ID(0)] = a[2 * ID(0)];", 40, 1, 20, (40,)),
    ("for (uint d = 0; d < get_work_dim(); d++) *out += ID(d);", 6, 1, 1, (6,)),
    (f"{XY} out[y * n + x] = a[y * n + x];", 15, 1, 15, None),
    (f"{XY} out[y * n + x] = 0;", 1, 1, (4, 5, 3), None),
    (f"{XY} *out = AT(a, y, x) + AT(b, y, x);", WIDE, TALL, 1, None),
    (f"{XY} *out = AT(a, x, 0) * b[n * n + y];", (3, 9), 45, 1, None),
    ("out[ID(0)] = get_global_size(1);", WIDE, 1, WIDE, None),
    ("out[ID(0)] = get_num_groups(2);", WIDE, 1, WIDE, None),
    ("int d = 0; while (d < 2) { *out += ID(d); d++; }", WIDE, 1, WIDE, None),
]


@pytest.fixture(scope="module")
def program(context):
    kernels = (
        f"kernel void k{number}(global float *a, global float *b, global float *out, int n)\n"
        f"{{\n{body}\n}}\n"
        for number, (body, *_) in enumerate(CASES)
    )
    return Program(context, PRELUDE + "".join(kernels)).flags("-D FROM_FLAGS=7")


def prepared(program, number):
    return program.kernel(f"k{number}").set(*(np.zeros(s, "f4") for s in CASES[number][1:4]), 5)


@pytest.mark.parametrize("number", range(len(CASES)))
def test_the_range_is_right_or_refused(program, number):
    kernel, expected = prepared(program, number), CASES[number][-1]
    if expected is None:
        with pytest.raises(ClaveError, match="give its range with clave_kernel_set_range"):
            kernel.launch()
    else:
        launch = kernel.describe()
        assert tuple(launch.range[: launch.dimensions]) == expected


def test_the_range_follows_new_arrays_and_the_offset(program):
    kernel = prepared(program, 0)
    assert kernel.describe().range[:2] == [5, 3]
    a, out = np.arange(20, dtype="f4").reshape(4, 5), np.zeros((4, 5), "f4")
    kernel.set(a=a, out=out).over(offset=[2, 1]).run()
    assert np.array_equal(out, np.pad(a[1:, 2:], [(1, 0), (2, 0)]))
    for offset, words in [([6], "past the end"), ([-1], "from 0"), ([0, 0, 1], "more dimensions")]:
        with pytest.raises(ClaveError, match=words):
            kernel.over(offset=offset).launch()
