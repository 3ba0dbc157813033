/* The lines and the rings that strips.cl describes. */
#include "ops/image/separable/support.cl"

#define PLANES (SIDE / WIDTH)

typedef union {
    Plane planes[CHANNELS][PLANES];
    float each[CHANNELS][SIDE];
    float4 quads[CHANNELS][SIDE / 4];
    float16 wide[CHANNELS * SIDE / 16];
    int16 bits[CHANNELS * SIDE / 16];
} Line;

/* For long boxes, the mean of each block of WIDTH lines follows the lines. */
typedef struct {
    global Line *lines;
    uint mask;
} Ring;

#define RING_SIZE(length) ((length) + HAS_BLOCK_MEANS * (length) / WIDTH)

INLINE global Line *line_at(Ring ring, uint place)
{
    return ring.lines + (place & ring.mask);
}

INLINE void add_line(Line *sum, global const Line *line, float weight)
{
    UNROLLED (i, CHANNELS * SIDE / 16)
        sum->wide[i] += weight * line->wide[i];
}
