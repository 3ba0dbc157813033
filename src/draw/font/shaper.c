#include "draw/font/shaper.h"

#include "core/error.h"
#include "core/libraries.h"
#include "core/remedy.h"
#include "draw/font/face.h"

#include <stdlib.h>

#define TAG(a, b, c, d) ((uint32_t)(a) << 24 | (b) << 16 | (c) << 8 | (d))

enum { LEFT_TO_RIGHT = 4, RIGHT_TO_LEFT = 5, MEMORY_WRITABLE = 2, EM = 1 << 16 };
enum { FIRST_MARK_CATEGORY = 10, LAST_MARK_CATEGORY = 12, EITHER_DIRECTION = 0x40 };

typedef struct GlyphInfo {
    uint32_t index, mask, cluster, unused[2];
} GlyphInfo;

typedef struct GlyphPosition {
    int32_t x_advance, y_advance, x_offset, y_offset, unused;
} GlyphPosition;

typedef void *TableFinder(void *face, uint32_t tag, void *font);

/* Each without its "hb_". */
#define HARFBUZZ_FUNCTIONS(F)                                                                      \
    F(void *, blob_create, (const char *, unsigned, int mode, void *, void (*)(void *)))           \
    F(void *, face_create_for_tables, (TableFinder *, void *, void (*)(void *)))                   \
    F(void, face_destroy, (void *))                                                                \
    F(void *, font_create, (void *face))                                                           \
    F(void, font_set_scale, (void *, int, int))                                                    \
    F(void, font_set_var_named_instance, (void *, unsigned))                                       \
    F(void *, buffer_create, (void))                                                               \
    F(void, buffer_clear_contents, (void *))                                                       \
    F(void, buffer_add_codepoints, (void *, const uint32_t *, int, unsigned first, int count))     \
    F(void, buffer_set_direction, (void *, int))                                                   \
    F(void, buffer_set_script, (void *, uint32_t))                                                 \
    F(int, buffer_allocation_successful, (void *))                                                 \
    F(void, shape, (void *font, void *buffer, const void *features, unsigned))                     \
    F(GlyphInfo *, buffer_get_glyph_infos, (void *, unsigned *count))                              \
    F(GlyphPosition *, buffer_get_glyph_positions, (void *, unsigned *count))                      \
    F(void *, unicode_funcs_get_default, (void))                                                   \
    F(uint32_t, unicode_script, (void *, uint32_t))                                                \
    F(int, unicode_general_category, (void *, uint32_t))

/* Each without its "fribidi_get_". */
#define FRIBIDI_FUNCTIONS(F)                                                                       \
    F(void, bidi_types, (const uint32_t *, int, uint32_t *types))                                  \
    F(void, bracket_types, (const uint32_t *, int, const uint32_t *types, uint32_t *brackets))     \
    F(int8_t, par_embedding_levels_ex,                                                             \
      (const uint32_t *, const uint32_t *, int, uint32_t *, int8_t *))

static struct {
    HARFBUZZ_FUNCTIONS(SYSTEM_DECLARE_POINTER)
} harfbuzz;

static struct {
    FRIBIDI_FUNCTIONS(SYSTEM_DECLARE_POINTER)
} fribidi;

static bool has_harfbuzz(void)
{
#define IMPORT(Result, name, parameters) {"hb_" #name, &harfbuzz.name},
    static const Import imports[] = {HARFBUZZ_FUNCTIONS(IMPORT){0}};
    return library_import(LIBRARY_HARFBUZZ, imports);
}

static bool has_fribidi(void)
{
#define IMPORT_FRIBIDI(Result, name, parameters) {"fribidi_get_" #name, &fribidi.name},
    static const Import imports[] = {FRIBIDI_FUNCTIONS(IMPORT_FRIBIDI){0}};
    return library_import(LIBRARY_FRIBIDI, imports);
}

/* From Hebrew to Myanmar, from Khmer to Balinese, and the presentation forms. */
clave_status shaper_check(uint32_t code_point)
{
    bool is_complex = (code_point >= 0x590 && code_point < 0x10a0) ||
                      (code_point >= 0x1780 && code_point < 0x1c80) ||
                      (code_point >= 0xfb1d && code_point < 0xfefd && code_point / 16 != 0xfe0);
    if (!is_complex || (has_harfbuzz() && has_fribidi()))
        return CLAVE_OK;
    return FAIL(CLAVE_ERROR_FILE,
                "the script of U+%04X needs HarfBuzz and FriBidi: " REMEDY(
                    "libharfbuzz0b and libfribidi0", "their DLLs"),
                code_point);
}

void shaper_find_levels(Arena *arena, const uint32_t *text, size_t length, int8_t *levels)
{
    if (!has_harfbuzz() || !has_fribidi() || !length)
        return;
    uint32_t *types = ARENA_NEW(arena, uint32_t, 2 * length), *brackets = types + length;
    fribidi.bidi_types(text, (int)length, types);
    fribidi.bracket_types(text, (int)length, types, brackets);
    if (!fribidi.par_embedding_levels_ex(types, brackets, (int)length,
                                         &(uint32_t){EITHER_DIRECTION}, levels))
        arena_abandon(arena, FAIL_NO_MEMORY());
}

uint32_t shaper_script_of(uint32_t code_point)
{
    uint32_t script =
        has_harfbuzz() ? harfbuzz.unicode_script(harfbuzz.unicode_funcs_get_default(), code_point)
                       : 0;
    return script == TAG('Z', 'y', 'y', 'y') || script == TAG('Z', 'i', 'n', 'h') ? 0 : script;
}

bool shaper_is_mark(uint32_t code_point)
{
    int category =
        has_harfbuzz()
            ? harfbuzz.unicode_general_category(harfbuzz.unicode_funcs_get_default(), code_point)
            : 0;
    return category >= FIRST_MARK_CATEGORY && category <= LAST_MARK_CATEGORY;
}

/* ---- Shaping --------------------------------------------------------------------------------- */

static void *find_table(void *face, uint32_t tag, void *font)
{
    (void)face;
    size_t size = face_table(font, tag, NULL, 0);
    char *bytes = size ? malloc(size) : NULL;
    if (!bytes)
        return NULL;
    return harfbuzz.blob_create(bytes, (unsigned)face_table(font, tag, bytes, size),
                                MEMORY_WRITABLE, bytes, free);
}

/* NULL for a font that HarfBuzz cannot read, such as one of Type 1. */
static void *shaping_font(Font *font)
{
    void **known = face_shaper(font);
    if (!*known && has_harfbuzz() && face_table(font, TAG('c', 'm', 'a', 'p'), NULL, 0)) {
        void *face = harfbuzz.face_create_for_tables(find_table, font, NULL);
        *known = harfbuzz.font_create(face);
        harfbuzz.face_destroy(face);
        harfbuzz.font_set_scale(*known, EM, EM);
        if (face_instance(font))
            harfbuzz.font_set_var_named_instance(*known, face_instance(font) - 1);
    }
    return *known;
}

/* A glyph for each character that shows, with kerning. */
static void set_plainly(Arena *arena, const TextRun *run, ShapedGlyphs *out)
{
    for (size_t i = run->start; i < run->end; i++) {
        if (character_is_invisible(run->text[i]))
            continue;
        uint32_t index = face_glyph_index(run->font, run->text[i]);
        if (out->count)
            out->items[out->count - 1].advance +=
                face_kerning(run->font, out->items[out->count - 1].index, index);
        LIST_PUSH(arena, *out, (ShapedGlyph){index, i, face_advance(run->font, index)});
    }
}

void shaper_shape(Arena *arena, const TextRun *run, ShapedGlyphs *out)
{
    static void *buffer;
    void *font = shaping_font(run->font);
    if (!font) {
        set_plainly(arena, run, out);
        return;
    }
    buffer = buffer ? buffer : harfbuzz.buffer_create();
    harfbuzz.buffer_clear_contents(buffer);
    harfbuzz.buffer_add_codepoints(buffer, run->text, (int)run->length, (unsigned)run->start,
                                   (int)(run->end - run->start));
    harfbuzz.buffer_set_direction(buffer, run->level % 2 ? RIGHT_TO_LEFT : LEFT_TO_RIGHT);
    harfbuzz.buffer_set_script(buffer, run->script);
    harfbuzz.shape(font, buffer, NULL, 0);
    if (!harfbuzz.buffer_allocation_successful(buffer))
        arena_abandon(arena, FAIL_NO_MEMORY());
    unsigned count;
    const GlyphInfo *infos = harfbuzz.buffer_get_glyph_infos(buffer, &count);
    const GlyphPosition *places = harfbuzz.buffer_get_glyph_positions(buffer, &count);
    for (unsigned i = 0; i < count; i++)
        LIST_PUSH(arena, *out,
                  (ShapedGlyph){infos[i].index, infos[i].cluster, (double)places[i].x_advance / EM,
                                (double)places[i].x_offset / EM, -(double)places[i].y_offset / EM});
}
