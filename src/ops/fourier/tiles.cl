/* A GPU's transform: a group takes some lines through local memory. */
#define Number ELEMENT
#define Cells local Complex *
/* Spare cells keep the strides of every pass apart in the banks. */
#define PADDED(i) ((i) + ((i) >> 4) + ((i) >> 8))
#define CELL(cells, i) (cells)[PADDED(i)]
#define EACH_BUTTERFLY(first, j, count, radix, stride)                                             \
    for (int butterfly_ = get_local_id(0), j, first; j = (uint)butterfly_ % (stride),              \
             first = (butterfly_ - j) * (radix) + j, butterfly_ < (count) / (radix);               \
         butterfly_ += GROUP_SIZE)
#define sync_cells() barrier(CLK_LOCAL_MEM_FENCE)
#include "ops/fourier/passes.cl"

/* A line and a place in it, such that neighbouring work-items have neighbours in memory. */
INLINE int2 spot_of(uint number, bool is_along, uint count, uint extent)
{
    return is_along ? (int2)(number / extent, number % extent)
                    : (int2)(number % count, number / count);
}

INLINE Complex element_at(HOOKS, TABLES, Line line, Index at)
{
    const T pair = load(HOOKED, SOURCE(line, MIN(at, given - 1)));
    return prepare(TABLES_PASSED, spread(at < given ? pair : (T)0), line, at);
}

KERNEL(GROUP_SIZE)
void transform(HOOKS, TABLES)
{
    local Complex cells[(1 + HAS_LARGE_RADICES) * PADDED(CELLS)] __attribute__((aligned(16)));
    const Index first = (Index)get_group_id(0) * together;
    const int count = MIN(lines - first, together);
#pragma unroll 4
    for (int number = get_local_id(0); number < count * n; number += GROUP_SIZE) {
        const int2 spot = spot_of(number, LOADS_ALONG, count, n);
        const Line line = line_of(first + spot.x, lengths, 1);
        Complex value = element_at(HOOKED, TABLES_PASSED, line, spot.y);
        if (TO_REAL)
            value = tangled(TABLES_PASSED, value,
                            element_at(HOOKED, TABLES_PASSED, line, n - spot.y), spot.y);
        CELL(cells, spot.x * (int)n + spot.y) = value;
    }
    Cells results =
        run_passes(TABLES_PASSED, cells, cells + HAS_LARGE_RADICES * PADDED(CELLS), count * n);
    for (int number = get_local_id(0); number < count * kept; number += GROUP_SIZE) {
        const int2 spot = spot_of(number, STORES_ALONG, count, kept);
        const Line line = line_of(first + spot.x, lengths, 1);
        const Complex value = result_at(TABLES_PASSED, results, spot.x * n, spot.y);
        store(HOOKED, TARGET(line, spot.y), (T)(value.real, value.imaginary));
    }
}
