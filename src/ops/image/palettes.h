/* The colour maps that have names. */
#ifndef CLAVE_OPS_IMAGE_PALETTES_H
#define CLAVE_OPS_IMAGE_PALETTES_H

#include "compiler/frontend/value.h"

/* Evenly spaced colours, each 0xRRGGBB, with straight lines between them. */
typedef struct Palette {
    const char *name;
    const uint32_t *colors;
    size_t count;
} Palette;

/* Fails, listing the names, unless the value is one of them or is left out. */
const Palette *palette_argument(Graph *graph, const Value *given);

#endif
