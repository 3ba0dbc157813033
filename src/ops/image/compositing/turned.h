/* Sprites under any affine map, each from its own rectangle of a sheet, in any blend mode. */
#ifndef CLAVE_OPS_IMAGE_COMPOSITING_TURNED_H
#define CLAVE_OPS_IMAGE_COMPOSITING_TURNED_H

#include "ops/image/compositing/placement.h"

/* As modes.cl has them; the first is "normal". Ends with NULL. */
extern const char *const blend_mode_names[];

typedef struct SpriteRecord {
    float map[6];    /* a to f, from the unit square onto the image */
    float source[4]; /* x, y, width and height in the sheet */
    float opacity, unused;
} SpriteRecord;

typedef struct Turning {
    int64_t mode, is_nearest;
    Placement placement;
} Turning;

/* `records` is a matrix of f32, with a row for each SpriteRecord, the last on top. */
Node *blend_turned(Builder *builder, Node *background, const Image *sheet, Node *records,
                   Turning turning);

#endif
