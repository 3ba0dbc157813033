/* Turns a glyph's outline from GDI into coverage. GDI's own bitmaps have neither positions within a
 * pixel nor strokes. */
#ifndef CLAVE_DRAW_FONT_WINDOWS_OUTLINE_H
#define CLAVE_DRAW_FONT_WINDOWS_OUTLINE_H

#include "draw/font/font.h"

#include <stdbool.h>

typedef struct Outline {
    const char *polygons; /* as GetGlyphOutline gives them for GGO_NATIVE */
    size_t bytes;
    float scale, shift; /* to pixels, and then to the right */
    float stroke;       /* 0 to fill it */
} Outline;

/* The rows have no padding, and come from malloc. False if there is no memory for them, or the
 * glyph is monstrous. */
bool outline_render(const Outline *outline, GlyphBitmap *out, uint8_t **rows);

#endif
