/* Where a source lies that is placed just once, so that a chunk need take only its own part. */
#ifndef CLAVE_OPS_IMAGE_COMPOSITING_PLACEMENT_H
#define CLAVE_OPS_IMAGE_COMPOSITING_PLACEMENT_H

#include "compiler/partition/box.h"
#include "ops/image/image.h"

/* Numbers, by AXIS_Y and AXIS_X; all NULL unless the host knows them. */
typedef struct Placement {
    const Node *starts[2], *sizes[2];
} Placement;

/* The part of the source that a box of the image may show, with room for any filter. */
Box placement_window(const Placement *placement, const Shape *source, const Box *box);

#endif
