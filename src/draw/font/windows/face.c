#include "draw/font/face.h"

#include "core/error.h"
#include "core/file/file.h"
#include "draw/font/windows/outline.h"
#include "draw/font/windows/tables.h"
#include "draw/font/windows/typeface.h"
#include "draw/vector/figure.h"

#include <stdlib.h>
#include <wchar.h>

/* GDI's lengths are whole, so fonts are opened at the size at which most were designed. */
enum { EM = 2048, MISSING_GLYPH = 0xFFFF };

struct Font {
    Font *older;
    LOGFONTW request;
    HDC context;
    FontMetrics metrics;
    KERNINGPAIR *pairs; /* of glyphs, in order */
    size_t pair_count;
    FontBytes character_map;
    void *shaper;
};

static Font *newest_font;

clave_status face_load_library(void)
{
    return CLAVE_OK;
}

static int compare_pairs(const void *left, const void *right)
{
    const KERNINGPAIR *a = left, *b = right;
    return a->wFirst != b->wFirst ? a->wFirst - b->wFirst : a->wSecond - b->wSecond;
}

static void read_kerning(Font *font)
{
    DWORD count = GetKerningPairsW(font->context, 0, NULL);
    font->pairs = count ? calloc(count, sizeof *font->pairs) : NULL;
    if (!font->pairs)
        return;
    font->pair_count = GetKerningPairsW(font->context, count, font->pairs);
    for (KERNINGPAIR *pair = font->pairs; pair < font->pairs + font->pair_count; pair++) {
        pair->wFirst = (WORD)face_glyph_index(font, pair->wFirst);
        pair->wSecond = (WORD)face_glyph_index(font, pair->wSecond);
    }
    qsort(font->pairs, font->pair_count, sizeof *font->pairs, compare_pairs);
}

static void read_character_map(Font *font)
{
    enum { CMAP = 'c' << 24 | 'm' << 16 | 'a' << 8 | 'p' };
    size_t size = face_table(font, CMAP, NULL, 0);
    char *bytes = size ? malloc(size) : NULL;
    if (bytes)
        font->character_map = (FontBytes){bytes, face_table(font, CMAP, bytes, size)};
}

/* GDI always offers some font, so this checks what it chose. */
static bool read_metrics(Font *font)
{
    struct {
        OUTLINETEXTMETRICW numbers;
        wchar_t names[2048];
    } found = {0};
    if (!GetOutlineTextMetricsW(font->context, sizeof found, &found.numbers))
        return false;
    const OUTLINETEXTMETRICW *numbers = &found.numbers;
    double ascent = numbers->otmMacAscent, descent = -numbers->otmMacDescent;
    font->metrics =
        (FontMetrics){ascent / EM, descent / EM, (ascent + descent + numbers->otmMacLineGap) / EM};
    const wchar_t *wanted = font->request.lfFaceName;
    const wchar_t *family = (const wchar_t *)((char *)&found + (uintptr_t)numbers->otmpFamilyName);
    const wchar_t *full_name = (const wchar_t *)((char *)&found + (uintptr_t)numbers->otmpFaceName);
    wchar_t chosen[LF_FACESIZE] = L"";
    GetTextFaceW(font->context, LF_FACESIZE, chosen);
    return !*wanted || _wcsicmp(wanted, chosen) == 0 || _wcsicmp(wanted, family) == 0 ||
           _wcsnicmp(wanted, full_name, LF_FACESIZE - 1) == 0;
}

Font *typeface_open(LOGFONTW request)
{
    request.lfHeight = -EM;
    request.lfCharSet = DEFAULT_CHARSET;
    request.lfOutPrecision = OUT_OUTLINE_PRECIS;
    for (Font *font = newest_font; font; font = font->older) {
        if (memcmp(&font->request, &request, sizeof request) == 0)
            return font;
    }
    HFONT handle = CreateFontIndirectW(&request);
    Font opened = {newest_font, request, CreateCompatibleDC(NULL)};
    bool is_open = handle && SelectObject(opened.context, handle) && read_metrics(&opened);
    Font *font = is_open ? malloc(sizeof *font) : NULL;
    if (!font) {
        DeleteDC(opened.context);
        DeleteObject(handle);
        return NULL;
    }
    *font = opened;
    read_kerning(font);
    read_character_map(font);
    return newest_font = font;
}

/* GDI opens fonts only by name, so a file is lent to it, and asked what it is called. */
clave_status face_open(const char *path, int index, Font **out)
{
    FileContents file;
    TRY(file_load(path, &file));
    LOGFONTW request = tables_describe((FontBytes){file.bytes, file.size}, index);
    file_unload(&file);
    bool is_lent =
        *request.lfFaceName && AddFontResourceExW(wide_path(path).text, FR_PRIVATE, NULL);
    *out = is_lent ? typeface_open(request) : NULL;
    return *out ? CLAVE_OK
                : FAIL(CLAVE_ERROR_FILE, "'%s' is not a TrueType or OpenType font, or is damaged",
                       path);
}

/* GDI maps only the first plane of Unicode. */
uint32_t face_glyph_index(const Font *font, uint32_t code_point)
{
    if (code_point > WCHAR_MAX)
        return tables_find_glyph(font->character_map, code_point);
    WORD index = MISSING_GLYPH;
    GetGlyphIndicesW(font->context, &(wchar_t){(wchar_t)code_point}, 1, &index,
                     GGI_MARK_NONEXISTING_GLYPHS);
    return index == MISSING_GLYPH ? 0 : index;
}

FontMetrics face_metrics(const Font *font)
{
    return font->metrics;
}

double face_advance(const Font *font, uint32_t index)
{
    int advance = 0;
    GetCharWidthI(font->context, index, 1, NULL, &advance);
    return (double)advance / EM;
}

double face_kerning(const Font *font, uint32_t left, uint32_t right)
{
    KERNINGPAIR wanted = {(WORD)left, (WORD)right};
    const KERNINGPAIR *pair =
        font->pairs && left && right
            ? bsearch(&wanted, font->pairs, font->pair_count, sizeof wanted, compare_pairs)
            : NULL;
    return pair ? (double)pair->iKernAmount / EM : 0;
}

/* GDI takes a tag's bytes in the order of memory. */
size_t face_table(const Font *font, uint32_t tag, void *bytes, size_t size)
{
    DWORD length = GetFontData(font->context, _byteswap_ulong(tag), 0, bytes, (DWORD)size);
    return length == GDI_ERROR ? 0 : length;
}

unsigned face_instance(const Font *font)
{
    (void)font;
    return 0;
}

void **face_shaper(Font *font)
{
    return &font->shaper;
}

/* ---- Outlines -------------------------------------------------------------------------------- */

static DWORD read_outline(Glyph glyph, DWORD capacity, char *polygons)
{
    static const MAT2 as_it_is = {.eM11.value = 1, .eM22.value = 1};
    GLYPHMETRICS metrics;
    return GetGlyphOutlineW(glyph.font->context, glyph.index,
                            GGO_NATIVE | GGO_GLYPH_INDEX | GGO_UNHINTED, &metrics, capacity,
                            polygons, &as_it_is);
}

static Point in_ems(POINTFX point)
{
    return (Point){(point.x.value + point.x.fract / 65536.0) / EM,
                   (point.y.value + point.y.fract / 65536.0) / -EM};
}

static void trace_curve(Path *path, const TTPOLYCURVE *curve)
{
    const POINTFX *points = curve->apfx;
    int count = curve->cpfx;
    for (int i = 0; curve->wType == TT_PRIM_LINE && i < count; i++)
        path_line(path, in_ems(points[i]));
    for (int i = 0; curve->wType == TT_PRIM_CSPLINE && i + 2 < count; i += 3)
        path_cubic(path, in_ems(points[i]), in_ems(points[i + 1]), in_ems(points[i + 2]));
    /* These arcs meet halfway between their control points. */
    for (int i = 0; curve->wType == TT_PRIM_QSPLINE && i + 1 < count; i++) {
        Point control = in_ems(points[i]), to = in_ems(points[i + 1]);
        path_quadratic(path, control, i + 2 < count ? point_between(control, to, 0.5) : to);
    }
}

static clave_status refuse_glyph(Glyph glyph)
{
    return FAIL(CLAVE_ERROR_FILE, "glyph %u of a font is damaged, or too large to draw",
                glyph.index);
}

clave_status face_trace(Glyph glyph, Path *path)
{
    DWORD bytes = read_outline(glyph, 0, NULL);
    char *at = bytes == GDI_ERROR ? NULL : arena_allocate(path->arena, (size_t)bytes + 1, 1);
    if (!at || read_outline(glyph, bytes, at) != bytes)
        return refuse_glyph(glyph);
    for (const char *end = at + bytes; at < end; path_close(path)) {
        const TTPOLYGONHEADER *polygon = (const TTPOLYGONHEADER *)at;
        const char *polygon_end = at + polygon->cb;
        path_move(path, in_ems(polygon->pfxStart));
        for (at += sizeof *polygon; at < polygon_end;) {
            const TTPOLYCURVE *curve = (const TTPOLYCURVE *)at;
            trace_curve(path, curve);
            at += offsetof(TTPOLYCURVE, apfx) + curve->cpfx * sizeof(POINTFX);
        }
    }
    return CLAVE_OK;
}

typedef struct Rendering {
    Arena arena; /* holds the rows that face_render last gave */
    Glyph glyph;
    Figure figure;
    GlyphBitmap *bitmap;
} Rendering;

static void render(void *state)
{
    Rendering *rendering = state;
    Path path = {&rendering->arena};
    clave_status status = face_trace(rendering->glyph, &path);
    Figure figure = rendering->figure;
    figure.path = &path;
    if (status == CLAVE_OK &&
        !outline_render(&rendering->arena, figure_outline(&rendering->arena, &figure),
                        rendering->bitmap))
        status = refuse_glyph(rendering->glyph);
    if (status != CLAVE_OK)
        arena_abandon(&rendering->arena, status);
}

clave_status face_render(Glyph glyph, int32_t size, int32_t stroke, int phase, GlyphBitmap *out,
                         ptrdiff_t *pitch)
{
    static Rendering latest;
    arena_free(&latest.arena);
    latest = (Rendering){.glyph = glyph,
                         {FIGURE_PATH,
                          {(double)phase / FONT_PHASES, 0, (double)size / FONT_SIZE_STEPS},
                          .is_stroked = stroke > 0,
                          {(double)stroke / FONT_SIZE_STEPS, JOIN_ROUND},
                          AFFINE_IDENTITY},
                         out};
    TRY(arena_attempt(&latest.arena, render, &latest));
    *pitch = out->width;
    return CLAVE_OK;
}
