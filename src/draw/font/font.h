/* Fonts: finding them, measuring and placing their glyphs, and rendering those on the host.
 *
 * Any thread may call anything here. Lengths are in pixels, with y downwards, and a size is in
 * pixels per em. Nothing is hinted, so text scales smoothly. Calls that take an arena run under
 * arena_attempt, and hold no lock while they allocate. */
#ifndef CLAVE_DRAW_FONT_FONT_H
#define CLAVE_DRAW_FONT_FONT_H

#include "core/arena.h"

enum {
    FONT_LARGEST_SIZE = 2048,
    FONT_SIZE_STEPS = 64, /* glyphs are rendered at the nearest 64th of a size */
    FONT_PHASES = 4       /* and at so many places across a pixel */
};

/* Stays open until the process ends, so its address identifies it. */
typedef struct Font Font;

/* `name` is a file, a family ("DejaVu Serif", "monospace") with an optional style ("serif:bold"),
 * or a full name ("DejaVu Sans Bold"). NULL or "" is the system's sans-serif. */
clave_status font_open(const char *name, Font **out);

typedef struct FontMetrics {
    double ascent, descent; /* above and below the baseline; both are positive */
    double line_height;     /* from one baseline to the next */
} FontMetrics;

FontMetrics font_metrics(const Font *font, double size);

/* ---- Glyphs ---------------------------------------------------------------------------------- */

typedef struct Glyph {
    Font *font;
    uint32_t index; /* 0 is the box that stands for a missing glyph */
} Glyph;

/* From another of the system's fonts where `font` lacks the character. */
Glyph font_glyph(Font *font, uint32_t code_point);

/* How far the pen moves over a glyph, and how much further between these two. */
double font_advance(Glyph glyph, double size);
double font_kerning(Glyph left, Glyph right, double size);

typedef struct GlyphBitmap {
    int32_t width, height;   /* both 0 for a glyph with no ink */
    int32_t left, top;       /* from the pen, on the baseline, to the top left corner */
    const uint8_t *coverage; /* row-major with no padding, from 0 to 255 */
} GlyphBitmap;

/* A copy in the arena of the glyph as it looks with the pen phase / FONT_PHASES of a pixel to the
 * right of a pixel's corner. Recent glyphs are kept, in bounded memory, and not rendered again.
 * It is filled if `stroke` is 0, and otherwise outlined so wide. Fails unless both that and the
 * size are from 0 to FONT_LARGEST_SIZE. */
clave_status font_render(Arena *arena, Glyph glyph, double size, double stroke, int phase,
                         GlyphBitmap *out);

/* ---- Layout ---------------------------------------------------------------------------------- */

typedef struct PlacedGlyph {
    Glyph glyph;
    double x;    /* of the pen, from the start of the line */
    size_t line; /* from 0; its baseline is line * line_height below the first */
} PlacedGlyph;

typedef struct TextLayout {
    LIST(PlacedGlyph) glyphs; /* spaces have none */
    LIST(double) line_widths; /* at least one */
    double width;             /* of the widest line */
    FontMetrics metrics;
} TextLayout;

/* Sets UTF-8 from left to right, with kerning but no shaping. Tab stops are eight spaces apart.
 * Every length is proportional to the size, so one layout at size 1 serves all. */
clave_status font_layout(Arena *arena, Font *font, double size, const char *text, TextLayout *out);

#endif
