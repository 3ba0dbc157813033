/* The windows that end in one chunk, if they are longer than it.
 *
 * They all hold the same core: a head of 1 to CHUNK values, then so many whole chunks, and perhaps
 * a gap that the tile leaves out. Each adds some of the chunk's own values to that, and some of the
 * CHUNK - 1 before the head. VALUE(chunk, place) reads the tile, where the first chunk that has
 * results starts at the place HALO. */
#include "ops/series/summary.cl"

INLINE Summary summarize(TILE_SPACE const Value *chunk, int place, int count)
{
    const Summary near = summary_of(VALUE(chunk, place));
    Part part = NO_PART;
    UNROLLED (k, CHUNK - 1) {
        if (k + 1 >= count)
            break;
        part = add(part, VALUE(chunk, place + k + 1), near);
    }
    return extend(near, part, count);
}

INLINE void finish_windows(TILE_SPACE const Value *chunk, int head_place, Summary core,
                           Value window, Lanes *results)
{
    Part before[CHUNK], own = NO_PART;
    before[0] = NO_PART;
    UNROLLED (k, CHUNK - 1)
        before[k + 1] = add(before[k], VALUE(chunk, head_place - 1 - k), core);
    UNROLLED (k, CHUNK) {
        own = add(own, VALUE(chunk, HALO + k), core);
        results[k] = extend(core, join(before[CHUNK - 1 - k], own), window).fields[0];
    }
}
