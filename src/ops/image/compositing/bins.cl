/* What both shapes of binning share; see bins.h. The bits of the columns' strips come first, then
 * the rows'. Each strip is whole blocks of BLOCK bits, and starts with the last item: the top. */
#include "ops/image/compositing/box.cl"

#define BINS                                                                                       \
    global const Box *boxes, global uint *bits, Index item_count, Index image_width,               \
        Index image_height, Index column_shift, Index row_shift
#define BINNED boxes, bits, item_count, image_width, image_height, column_shift, row_shift
#define BINS_PASSED BINNED

INLINE int block_count(BINS)
{
    return (uint)(item_count - 1) / BLOCK + 1;
}

INLINE int column_strip(BINS, uint x)
{
    return x / TILE_WIDTH >> column_shift;
}

INLINE int row_strip(BINS, uint y)
{
    return column_strip(BINNED, image_width - 1) + 1 + (y / TILE_HEIGHT >> row_shift);
}

INLINE int strip_count(BINS)
{
    return row_strip(BINNED, image_height - 1) + 1;
}

INLINE global uint *strip_bits(BINS, int strip)
{
    return bits + (size_t)strip * block_count(BINNED) * (BLOCK / 32);
}

/* A tile, as far as it lies in the image. */
INLINE Box tile_box(BINS, uint tile)
{
    const uint columns = (uint)(image_width - 1) / TILE_WIDTH + 1;
    const int2 corner = (int2)(tile % columns * TILE_WIDTH, tile / columns * TILE_HEIGHT);
    return (Box)(corner, LESSER(corner.x + TILE_WIDTH, (int)image_width),
                 LESSER(corner.y + TILE_HEIGHT, (int)image_height));
}
