#include "draw/font/atlas.h"

#include "core/error.h"
#include "core/integer.h"

#include <math.h>
#include <string.h>

enum {
    MAX_ATLAS_BYTES = GLYPH_ALIGNMENT << 24,
    /* Beyond this size a fraction of a pixel does not show, so one bitmap serves. */
    LARGEST_PHASED_SIZE = 100,
};

const char *const align_names[] = {"left", "center", "right", NULL};

double lettering_fit(Lettering *lettering)
{
    if (!isfinite(lettering->size) || lettering->size <= 0)
        return 0;
    double scale = fmax(1, lettering->size / FONT_LARGEST_SIZE);
    lettering->size = fmin(lettering->size, FONT_LARGEST_SIZE);
    lettering->stroke = fmin(lettering->stroke / scale, FONT_LARGEST_SIZE);
    return scale;
}

/* Returns where the new bytes start. They are zeros. */
static size_t grow(Atlas *atlas, size_t bytes)
{
    size_t start = atlas->size - GLYPH_ALIGNMENT;
    size_t size =
        atlas->size + (size_t)divide_up((int64_t)bytes, GLYPH_ALIGNMENT) * GLYPH_ALIGNMENT;
    if (size > atlas->capacity) {
        atlas->bytes = memcpy(arena_allocate(atlas->arena, size, 2), atlas->bytes, start);
        atlas->capacity = 2 * size;
    }
    atlas->size = size;
    return start;
}

Atlas *atlas_create(Arena *arena)
{
    Atlas *atlas = ARENA_NEW(arena, Atlas, 1);
    *atlas = (Atlas){arena, ARENA_NEW(arena, uint8_t, GLYPH_ALIGNMENT), GLYPH_ALIGNMENT,
                     GLYPH_ALIGNMENT, .known = {arena}};
    return atlas;
}

static clave_status add_bitmap(Atlas *atlas, const GlyphBitmap *bitmap, Stamp *out)
{
    size_t width = (size_t)bitmap->width, pitch = width + 2, rows = (size_t)bitmap->height + 2;
    if (atlas->size + pitch * rows > MAX_ATLAS_BYTES)
        return FAIL(CLAVE_ERROR_MEMORY,
                    "the glyphs of this text are past the limit of 256 MiB; use fewer sizes");
    size_t start = grow(atlas, pitch * rows), place = start / GLYPH_ALIGNMENT;
    for (size_t row = 1; row + 1 < rows; row++)
        memcpy(atlas->bytes + start + row * pitch + 1, bitmap->coverage + (row - 1) * width, width);
    *out = (Stamp){(float)(bitmap->left - 1), (float)(bitmap->top - 1), (float)pitch, (float)rows,
                   (float)place};
    return CLAVE_OK;
}

/* From the pen. Its width is 0 if it has no ink. */
static clave_status find_stamp(Atlas *atlas, Arena *arena, const Lettering *lettering, Glyph glyph,
                               int phase, Stamp *out)
{
    uint64_t key[] = {(uintptr_t)glyph.font, glyph.index, (uint64_t)phase,
                      (uint64_t)llround(lettering->size * FONT_SIZE_STEPS),
                      (uint64_t)ceil(lettering->stroke * FONT_SIZE_STEPS)};
    void **known = map_place(&atlas->known, key, sizeof key);
    if (!*known) {
        GlyphBitmap bitmap;
        Stamp *stamp = ARENA_NEW(atlas->arena, Stamp, 1);
        TRY(font_render(arena, glyph, lettering->size, lettering->stroke, phase, &bitmap));
        if (bitmap.width)
            TRY(add_bitmap(atlas, &bitmap, stamp));
        *known = stamp;
    }
    *out = *(const Stamp *)*known;
    return CLAVE_OK;
}

static double pen_of(const Lettering *lettering, const TextLayout *layout,
                     const PlacedGlyph *placed)
{
    return placed->x - lettering->align * layout->line_widths.items[placed->line];
}

clave_status atlas_set_glyph(Atlas *atlas, Arena *arena, const Lettering *lettering,
                             const TextLayout *layout, const PlacedGlyph *placed, Stamp *out)
{
    double phases = lettering->size > LARGEST_PHASED_SIZE ? 1 : FONT_PHASES;
    double pen = round(pen_of(lettering, layout, placed) * phases) / phases;
    TRY(find_stamp(atlas, arena, lettering, placed->glyph, (int)((pen - floor(pen)) * FONT_PHASES),
                   out));
    out->left += (float)floor(pen);
    out->top +=
        (float)(round((double)placed->line * layout->metrics.line_height) + round(placed->y));
    return CLAVE_OK;
}

clave_status atlas_set_text(Atlas *atlas, Arena *arena, const Lettering *lettering,
                            const char *text, Stamps *out)
{
    *out = (Stamps){0};
    TextLayout layout;
    TRY(font_layout(arena, lettering->font, lettering->size, text, &layout));
    for (size_t i = 0; i < layout.glyphs.count; i++) {
        Stamp stamp;
        TRY(atlas_set_glyph(atlas, arena, lettering, &layout, &layout.glyphs.items[i], &stamp));
        if (stamp.width > 0)
            LIST_PUSH(arena, *out, stamp);
    }
    return CLAVE_OK;
}

clave_status lettering_trace(const Lettering *lettering, const char *text, Path *path)
{
    TextLayout layout;
    TRY(font_layout(path->arena, lettering->font, 1, text, &layout));
    for (size_t i = 0; i < layout.glyphs.count; i++) {
        const PlacedGlyph *placed = &layout.glyphs.items[i];
        Path glyph = {path->arena};
        font_trace(placed->glyph, &glyph);
        path_append(path, &glyph,
                    (Affine){1, 0, pen_of(lettering, &layout, placed), 0, 1,
                             placed->y + (double)placed->line * layout.metrics.line_height});
    }
    return CLAVE_OK;
}
