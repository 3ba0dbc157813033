/* The bitmaps of glyphs, one after another, as the device keeps them. */
#ifndef CLAVE_DRAW_FONT_ATLAS_H
#define CLAVE_DRAW_FONT_ATLAS_H

#include "core/hash.h"
#include "draw/font/font.h"

/* Places count in these, so that an f32 holds any of them. */
enum { GLYPH_ALIGNMENT = 16 };

/* It only grows, and `bytes` as it was at any time stays valid. Calls run under arena_attempt. */
typedef struct Atlas {
    Arena *arena;
    uint8_t *bytes;
    size_t size, capacity; /* the size includes room to read a vector from the last glyph's end */
    Map known;
} Atlas;

Atlas *atlas_create(Arena *arena);

/* A bitmap, with an empty border of one pixel, and where it goes from the anchor of its text. */
typedef struct Stamp {
    float left, top, width, height, place;
} Stamp;

typedef LIST(Stamp) Stamps;

typedef struct Lettering {
    Font *font;
    double size;
    double stroke; /* the width of an outline, or 0 to fill */
    double align;  /* the share of each line that lies to the left of the anchor */
} Lettering;

/* Ends with NULL. */
extern const char *const align_names[];

static inline double align_share(size_t choice)
{
    return 0.5 * (double)choice;
}

/* Brings the size and the stroke within FONT_LARGEST_SIZE, and returns the scale at which to draw
 * the glyphs: 0 if there is nothing to draw. */
double lettering_fit(Lettering *lettering);

/* The anchor is a corner of a pixel, on the first line's baseline. The list is in `arena`. */
clave_status atlas_set_text(Atlas *atlas, Arena *arena, const Lettering *lettering,
                            const char *text, Stamps *out);

/* One glyph of a layout. Its width is 0 if it has no ink. */
clave_status atlas_set_glyph(Atlas *atlas, Arena *arena, const Lettering *lettering,
                             const TextLayout *layout, const PlacedGlyph *placed, Stamp *out);

/* The same text as outlines, at a size of 1. */
clave_status lettering_trace(const Lettering *lettering, const char *text, Path *path);

#endif
