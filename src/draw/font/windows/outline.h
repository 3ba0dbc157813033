/* Turns a glyph's outline from GDI into coverage. GDI's own bitmaps have neither positions within a
 * pixel nor strokes. */
#ifndef CLAVE_DRAW_FONT_WINDOWS_OUTLINE_H
#define CLAVE_DRAW_FONT_WINDOWS_OUTLINE_H

#include "draw/font/font.h"

#include <stdbool.h>

/* The rows have no padding. False if the glyph is monstrous. */
bool outline_render(Arena *arena, Contours contours, GlyphBitmap *out);

#endif
