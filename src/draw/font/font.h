/* Fonts: finding them, measuring and placing their glyphs, and rendering those on the host.
 *
 * Any thread may call anything here. Lengths are in pixels, with y downwards, and a size is in
 * pixels per em. Nothing is hinted, so text scales smoothly. Calls that take an arena run under
 * arena_attempt. */
#ifndef CLAVE_DRAW_FONT_FONT_H
#define CLAVE_DRAW_FONT_FONT_H

#include "draw/vector/path.h"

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

/* Adds its outline, at a size of 1 with the pen at the origin. */
void font_trace(Glyph glyph, Path *path);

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

/* Soft hyphens, joiners, direction marks, variation selectors and byte-order marks come along with
 * pasted text, and nobody means them to show. */
static inline bool character_is_invisible(uint32_t code_point)
{
    return code_point == 0xad || code_point == 0xfeff ||
           (code_point >= 0x200b && code_point <= 0x200f) ||
           (code_point >= 0x202a && code_point <= 0x202e) ||
           (code_point >= 0x2060 && code_point <= 0x2069) ||
           (code_point >= 0xfe00 && code_point <= 0xfe0f);
}

/* A stretch of a line that has one font, one script and one direction. */
typedef struct TextRun {
    const uint32_t *text; /* all of the line */
    size_t length, start, end;
    Font *font;
    uint32_t script;
    int level; /* odd from right to left */
} TextRun;

/* In ems. */
typedef struct ShapedGlyph {
    uint32_t index;
    size_t character; /* the first that it stands for */
    double advance, x, y;
} ShapedGlyph;

typedef LIST(ShapedGlyph) ShapedGlyphs;

/* From left to right. */
ShapedGlyphs font_shape(Arena *arena, const TextRun *run);

typedef struct PlacedGlyph {
    Glyph glyph;
    double x, y, advance; /* from the line's left end, on its baseline */
    size_t byte;          /* where in the text it comes from */
    size_t line;          /* from 0; its baseline is line * line_height below the first */
} PlacedGlyph;

typedef struct TextLayout {
    LIST(PlacedGlyph) glyphs; /* each line's from left to right; spaces have none */
    LIST(double) line_widths; /* at least one */
    double width;             /* of the widest line */
    FontMetrics metrics;
} TextLayout;

/* Shapes UTF-8. Each line runs in the direction of its first letter. Tab stops are eight spaces
 * apart. Every length is proportional to the size, so one layout at size 1 serves all. */
clave_status font_layout(Arena *arena, Font *font, double size, const char *text, TextLayout *out);

#endif
