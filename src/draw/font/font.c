/* The lock round the system's font libraries, and what is remembered of their answers. */
#include "draw/font/font.h"

#include "core/error.h"
#include "core/file/file.h"
#include "core/hash.h"
#include "core/system.h"
#include "core/text.h"
#include "draw/font/face.h"
#include "draw/font/search.h"
#include "draw/font/shaper.h"

#include <math.h>
#include <string.h>

/* Past this the cache starts afresh, which costs a few microseconds for each glyph still in use. */
enum { MAX_CACHED_BYTES = 32 << 20 };

static Mutex lock = MUTEX_INITIALIZER;
static Arena cache_arena;
static Map named_fonts = {&cache_arena}, bitmaps = {&cache_arena};

/* Runs `work`, which may add to the cache and may abandon its arena. */
static clave_status with_cache(void (*work)(void *state), void *state)
{
    mutex_lock(&lock);
    if (cache_arena.bytes > MAX_CACHED_BYTES) {
        arena_free(&cache_arena);
        named_fonts = bitmaps = (Map){&cache_arena};
    }
    clave_status status = arena_attempt(&cache_arena, work, state);
    mutex_unlock(&lock);
    return status;
}

static void require(clave_status status)
{
    if (status != CLAVE_OK)
        arena_abandon(&cache_arena, status);
}

/* ---- Fonts ----------------------------------------------------------------------------------- */

static bool names_file(const char *name)
{
    static const char *const extensions[] = {".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"};
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < COUNT_OF(extensions); i++) {
        if (text_equals_any_case(extension, extensions[i]))
            return true;
    }
    return strpbrk(name, "/\\") || (extension && file_check_readable(name) == CLAVE_OK);
}

typedef struct Opening {
    const char *name;
    Font *font;
} Opening;

static void open_font(void *state)
{
    Opening *opening = state;
    require(face_load_library());
    if (names_file(opening->name)) {
        require(face_open(opening->name, 0, &opening->font));
        return;
    }
    void **place = map_place_of_name(&named_fonts, opening->name);
    opening->font = *place;
    if (!opening->font)
        require(font_search_by_name(opening->name, &opening->font));
    *place = opening->font;
}

clave_status font_open(const char *name, Font **out)
{
    Opening opening = {.name = name && *name ? name : "sans-serif"};
    clave_status status = with_cache(open_font, &opening);
    *out = opening.font;
    return status;
}

FontMetrics font_metrics(const Font *font, double size)
{
    FontMetrics metrics = face_metrics(font);
    return (FontMetrics){metrics.ascent * size, metrics.descent * size, metrics.line_height * size};
}

/* ---- Glyphs ---------------------------------------------------------------------------------- */

Glyph font_glyph(Font *font, uint32_t code_point)
{
    mutex_lock(&lock);
    Glyph glyph = {font, face_glyph_index(font, code_point)};
    Font *other = glyph.index ? NULL : font_search_by_character(code_point);
    if (other)
        glyph = (Glyph){other, face_glyph_index(other, code_point)};
    mutex_unlock(&lock);
    return glyph;
}

/* Runs `work`, which may abandon the caller's arena, and passes that on. */
static void with_lock(Arena *arena, void (*work)(void *state), void *state)
{
    mutex_lock(&lock);
    clave_status status = arena_attempt(arena, work, state);
    mutex_unlock(&lock);
    if (status != CLAVE_OK)
        arena_abandon(arena, status);
}

typedef struct Tracing {
    Glyph glyph;
    Path *path;
} Tracing;

static void trace(void *state)
{
    const Tracing *tracing = state;
    clave_status status = face_trace(tracing->glyph, tracing->path);
    if (status != CLAVE_OK)
        arena_abandon(tracing->path->arena, status);
}

void font_trace(Glyph glyph, Path *path)
{
    with_lock(path->arena, trace, &(Tracing){glyph, path});
}

typedef struct Shaping {
    Arena *arena;
    const TextRun *run;
    ShapedGlyphs glyphs;
} Shaping;

static void shape(void *state)
{
    Shaping *shaping = state;
    shaper_shape(shaping->arena, shaping->run, &shaping->glyphs);
}

ShapedGlyphs font_shape(Arena *arena, const TextRun *run)
{
    Shaping shaping = {arena, run};
    with_lock(arena, shape, &shaping);
    return shaping.glyphs;
}

typedef struct Rendering {
    Glyph glyph;
    int32_t size, stroke; /* in FONT_SIZE_STEPS */
    int phase;
    GlyphBitmap bitmap;
    uint8_t *copy; /* NULL, or the caller's memory for the coverage */
    size_t copy_bytes;
} Rendering;

static GlyphBitmap *render_into_cache(const Rendering *rendering)
{
    GlyphBitmap *bitmap = ARENA_NEW(&cache_arena, GlyphBitmap, 1);
    ptrdiff_t pitch;
    require(face_render(rendering->glyph, rendering->size, rendering->stroke, rendering->phase,
                        bitmap, &pitch));
    size_t width = (size_t)bitmap->width;
    uint8_t *coverage = arena_allocate(&cache_arena, (size_t)bitmap->height, width);
    for (ptrdiff_t row = 0; row < bitmap->height; row++)
        memcpy(coverage + (size_t)row * width, bitmap->coverage + row * pitch, width);
    bitmap->coverage = coverage;
    return bitmap;
}

static void find_bitmap(void *state)
{
    Rendering *rendering = state;
    uint64_t key[] = {(uintptr_t)rendering->glyph.font, rendering->glyph.index,
                      (uint64_t)rendering->size, (uint64_t)rendering->stroke,
                      (uint64_t)rendering->phase};
    void **place = map_place(&bitmaps, key, sizeof key);
    if (!*place)
        *place = render_into_cache(rendering);
    rendering->bitmap = *(const GlyphBitmap *)*place;
    size_t bytes = (size_t)rendering->bitmap.width * (size_t)rendering->bitmap.height;
    if (rendering->copy && bytes != rendering->copy_bytes)
        require(FAIL(CLAVE_ERROR_FILE, "a font's file changed while it was in use"));
    if (rendering->copy)
        memcpy(rendering->copy, rendering->bitmap.coverage, bytes);
    rendering->bitmap.coverage = rendering->copy;
    rendering->copy_bytes = bytes;
}

clave_status font_render(Arena *arena, Glyph glyph, double size, double stroke, int phase,
                         GlyphBitmap *out)
{
    *out = (GlyphBitmap){0};
    if (!(size >= 0 && size <= FONT_LARGEST_SIZE && stroke >= 0 && stroke <= FONT_LARGEST_SIZE))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the size and the stroke of text must be from 0 to %d pixels",
                    FONT_LARGEST_SIZE);
    Rendering rendering = {glyph, (int32_t)lround(size * FONT_SIZE_STEPS),
                           (int32_t)ceil(stroke * FONT_SIZE_STEPS), phase};
    /* Once to measure and once to copy, because a failed allocation would jump past the unlock. */
    TRY(with_cache(find_bitmap, &rendering));
    rendering.copy = arena_allocate(arena, rendering.copy_bytes, 1);
    TRY(with_cache(find_bitmap, &rendering));
    *out = rendering.bitmap;
    return CLAVE_OK;
}
