#include "draw/font/face.h"

#include "core/error.h"

#ifdef CLAVE_HAS_FREETYPE

#include "core/file/file.h"
#include "core/libraries.h"

#include <ft2build.h>
#include FT_ADVANCES_H
#include FT_FREETYPE_H
#include FT_GLYPH_H
#include FT_OUTLINE_H
#include FT_STROKER_H
#include FT_TRUETYPE_TABLES_H
#include <stdlib.h>
#include <sys/stat.h>

/* Outlines are loaded at this size and scaled by a matrix, since FreeType has no sizes below 1.
 * It makes a size in 64ths the matrix's own fixed-point number. */
enum { OUTLINE_SIZE = 0x10000 / FONT_SIZE_STEPS, LONGEST_SIDE = 4 * FONT_LARGEST_SIZE };

#define FREETYPE_FUNCTIONS(EACH)                                                                   \
    EACH(FT_Init_FreeType)                                                                         \
    EACH(FT_New_Face)                                                                              \
    EACH(FT_Done_Face)                                                                             \
    EACH(FT_Set_Pixel_Sizes)                                                                       \
    EACH(FT_Set_Transform)                                                                         \
    EACH(FT_Get_Char_Index)                                                                        \
    EACH(FT_Get_Advance)                                                                           \
    EACH(FT_Get_Kerning)                                                                           \
    EACH(FT_Load_Sfnt_Table)                                                                       \
    EACH(FT_Outline_Decompose)                                                                     \
    EACH(FT_Load_Glyph)                                                                            \
    EACH(FT_Get_Glyph)                                                                             \
    EACH(FT_Done_Glyph)                                                                            \
    EACH(FT_Stroker_New)                                                                           \
    EACH(FT_Stroker_Set)                                                                           \
    EACH(FT_Stroker_Done)                                                                          \
    EACH(FT_Glyph_Stroke)                                                                          \
    EACH(FT_Glyph_To_Bitmap)

static struct {
    FT_Library library; /* NULL until loaded */
    FT_Glyph latest;    /* holds the rows that face_render last gave */
    FREETYPE_FUNCTIONS(SYSTEM_DECLARE_FUNCTION)
} freetype;

struct Font {
    Font *older;
    struct stat file;
    int index;
    FT_Face face;
    FontMetrics metrics;
    void *shaper;
};

static Font *newest_font;

clave_status face_load_library(void)
{
    if (freetype.library)
        return CLAVE_OK;
#define IMPORT(name) {#name, &freetype.name},
    static const Import imports[] = {FREETYPE_FUNCTIONS(IMPORT){0}};
    if (!library_import(LIBRARY_FREETYPE, imports))
        return FAIL(CLAVE_ERROR_FILE, "text needs FreeType: install libfreetype6");
    if (freetype.FT_Init_FreeType(&freetype.library))
        return FAIL(CLAVE_ERROR_FILE, "FreeType does not start: install libfreetype6 again");
    return CLAVE_OK;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtime == b->st_mtime;
}

static clave_status open_outlines(const char *path, int index, FT_Face *face)
{
    if (freetype.FT_New_Face(freetype.library, path, index, face))
        return FAIL(CLAVE_ERROR_FILE, "'%s' is not a TrueType or OpenType font, or is damaged",
                    path);
    if (FT_IS_SCALABLE(*face) && (*face)->units_per_EM &&
        !freetype.FT_Set_Pixel_Sizes(*face, 0, OUTLINE_SIZE))
        return CLAVE_OK;
    freetype.FT_Done_Face(*face);
    return FAIL(CLAVE_ERROR_FILE, "the font '%s' has only bitmaps; text needs one with outlines",
                path);
}

clave_status face_open(const char *path, int index, Font **out)
{
    struct stat file;
    TRY(file_check_readable(path));
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return FAIL(CLAVE_ERROR_FILE, "the font '%s' must be an ordinary file", path);
    for (*out = newest_font; *out; *out = (*out)->older) {
        if ((*out)->index == index && is_same_file(&(*out)->file, &file))
            return CLAVE_OK;
    }
    FT_Face face;
    TRY(open_outlines(path, index, &face));
    Font *font = malloc(sizeof *font);
    if (!font) {
        freetype.FT_Done_Face(face);
        return FAIL_NO_MEMORY();
    }
    double em = face->units_per_EM;
    FontMetrics metrics = {face->ascender / em, -face->descender / em, face->height / em};
    *font = (Font){newest_font, file, index, face, metrics};
    *out = newest_font = font;
    return CLAVE_OK;
}

uint32_t face_glyph_index(const Font *font, uint32_t code_point)
{
    return freetype.FT_Get_Char_Index(font->face, code_point);
}

FontMetrics face_metrics(const Font *font)
{
    return font->metrics;
}

double face_advance(const Font *font, uint32_t index)
{
    FT_Fixed advance;
    if (freetype.FT_Get_Advance(font->face, index, FT_LOAD_NO_SCALE | FT_LOAD_IGNORE_TRANSFORM,
                                &advance))
        return 0;
    return (double)advance / font->face->units_per_EM;
}

double face_kerning(const Font *font, uint32_t left, uint32_t right)
{
    FT_Vector kerning;
    if (freetype.FT_Get_Kerning(font->face, left, right, FT_KERNING_UNSCALED, &kerning))
        return 0;
    return (double)kerning.x / font->face->units_per_EM;
}

size_t face_table(const Font *font, uint32_t tag, void *bytes, size_t size)
{
    FT_ULong length = size;
    return freetype.FT_Load_Sfnt_Table(font->face, tag, 0, bytes, &length) ? 0 : length;
}

unsigned face_instance(const Font *font)
{
    return (unsigned)font->index >> 16;
}

void **face_shaper(Font *font)
{
    return &font->shaper;
}

/* ---- Outlines -------------------------------------------------------------------------------- */

static clave_status refuse_glyph(Glyph glyph)
{
    const char *family = glyph.font->face->family_name;
    return FAIL(CLAVE_ERROR_FILE, "glyph %u of the font '%s' is damaged, or too large to draw",
                glyph.index, family ? family : "");
}

static Point in_ems(const FT_Vector *point)
{
    return (Point){(double)point->x / (64 * OUTLINE_SIZE), (double)point->y / (-64 * OUTLINE_SIZE)};
}

static void close_contour(Path *path)
{
    if (path->steps.count && path->steps.items[path->steps.count - 1].verb != VERB_CLOSE)
        path_close(path);
}

static int trace_move(const FT_Vector *to, void *path)
{
    close_contour(path);
    path_move(path, in_ems(to));
    return 0;
}

static int trace_line(const FT_Vector *to, void *path)
{
    path_line(path, in_ems(to));
    return 0;
}

static int trace_quadratic(const FT_Vector *control, const FT_Vector *to, void *path)
{
    path_quadratic(path, in_ems(control), in_ems(to));
    return 0;
}

static int trace_cubic(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to,
                       void *path)
{
    path_cubic(path, in_ems(first), in_ems(second), in_ems(to));
    return 0;
}

clave_status face_trace(Glyph glyph, Path *path)
{
    static const FT_Outline_Funcs tracers = {trace_move, trace_line, trace_quadratic, trace_cubic};
    FT_Face face = glyph.font->face;
    if (freetype.FT_Load_Glyph(face, glyph.index,
                               FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP | FT_LOAD_IGNORE_TRANSFORM) ||
        freetype.FT_Outline_Decompose(&face->glyph->outline, &tracers, path))
        return refuse_glyph(glyph);
    close_contour(path);
    return CLAVE_OK;
}

/* ---- Bitmaps --------------------------------------------------------------------------------- */

static FT_Error outline_latest(int32_t stroke)
{
    FT_Stroker stroker;
    FT_Error error = freetype.FT_Stroker_New(freetype.library, &stroker);
    if (error)
        return error;
    freetype.FT_Stroker_Set(stroker, (stroke + 1) / 2, FT_STROKER_LINECAP_ROUND,
                            FT_STROKER_LINEJOIN_ROUND, 0);
    error = freetype.FT_Glyph_Stroke(&freetype.latest, stroker, true);
    freetype.FT_Stroker_Done(stroker);
    return error;
}

clave_status face_render(Glyph glyph, int32_t size, int32_t stroke, int phase, GlyphBitmap *out,
                         ptrdiff_t *pitch)
{
    FT_Face face = glyph.font->face;
    FT_GlyphSlot slot = face->glyph;
    freetype.FT_Done_Glyph(freetype.latest);
    freetype.latest = NULL;
    freetype.FT_Set_Transform(face, &(FT_Matrix){.xx = size, .yy = size},
                              &(FT_Vector){.x = phase * 64 / FONT_PHASES});
    /* Loading already measures the bitmap, so a monstrous one is refused before it is made. */
    if (freetype.FT_Load_Glyph(face, glyph.index, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) ||
        slot->bitmap.width > LONGEST_SIDE || slot->bitmap.rows > LONGEST_SIDE ||
        freetype.FT_Get_Glyph(slot, &freetype.latest) || (stroke && outline_latest(stroke)) ||
        freetype.FT_Glyph_To_Bitmap(&freetype.latest, FT_RENDER_MODE_NORMAL, NULL, true) ||
        ((FT_BitmapGlyph)freetype.latest)->bitmap.pixel_mode != FT_PIXEL_MODE_GRAY)
        return refuse_glyph(glyph);
    FT_BitmapGlyph rendered = (FT_BitmapGlyph)freetype.latest;
    const FT_Bitmap *bitmap = &rendered->bitmap;
    *out = (GlyphBitmap){0};
    *pitch = bitmap->pitch;
    if (bitmap->width && bitmap->rows)
        *out = (GlyphBitmap){(int32_t)bitmap->width, (int32_t)bitmap->rows, rendered->left,
                             -rendered->top, bitmap->buffer};
    return CLAVE_OK;
}

#else

/* No font opens, so nothing else is ever called. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

clave_status face_load_library(void)
{
    return FAIL(CLAVE_ERROR_FILE, "text needs FreeType, and this Clave was built without it: "
                                  "install libfreetype-dev and build again");
}

clave_status face_open(const char *path, int index, Font **out)
{
    return face_load_library();
}

uint32_t face_glyph_index(const Font *font, uint32_t code_point)
{
    return 0;
}

FontMetrics face_metrics(const Font *font)
{
    return (FontMetrics){0};
}

double face_advance(const Font *font, uint32_t index)
{
    return 0;
}

double face_kerning(const Font *font, uint32_t left, uint32_t right)
{
    return 0;
}

size_t face_table(const Font *font, uint32_t tag, void *bytes, size_t size)
{
    return 0;
}

unsigned face_instance(const Font *font)
{
    return 0;
}

void **face_shaper(Font *font)
{
    return NULL;
}

clave_status face_trace(Glyph glyph, Path *path)
{
    return face_load_library();
}

clave_status face_render(Glyph glyph, int32_t size, int32_t stroke, int phase, GlyphBitmap *out,
                         ptrdiff_t *pitch)
{
    return face_load_library();
}

#endif
