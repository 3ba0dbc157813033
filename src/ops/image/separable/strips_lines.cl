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

typedef struct {
    global const Line *lines;
    uint mask;
} Ring;
