#include "draw/font/face.h"

#include "core/error.h"
#include "draw/font/windows/outline.h"
#include "draw/font/windows/typeface.h"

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
    return newest_font = font;
}

/* GDI maps only the first plane of Unicode. */
uint32_t face_glyph_index(const Font *font, uint32_t code_point)
{
    WORD index = MISSING_GLYPH;
    if (code_point <= WCHAR_MAX)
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

static DWORD read_outline(Glyph glyph, DWORD capacity, char *polygons)
{
    static const MAT2 as_it_is = {.eM11.value = 1, .eM22.value = 1};
    GLYPHMETRICS metrics;
    return GetGlyphOutlineW(glyph.font->context, glyph.index,
                            GGO_NATIVE | GGO_GLYPH_INDEX | GGO_UNHINTED, &metrics, capacity,
                            polygons, &as_it_is);
}

clave_status face_render(Glyph glyph, int32_t size, int32_t stroke, int phase, GlyphBitmap *out,
                         ptrdiff_t *pitch)
{
    static uint8_t *latest;
    free(latest);
    latest = NULL;
    DWORD bytes = read_outline(glyph, 0, NULL);
    char *polygons = bytes == GDI_ERROR ? NULL : malloc((size_t)bytes + 1);
    Outline outline = {polygons, bytes, (float)size / FONT_SIZE_STEPS / EM,
                       (float)phase / FONT_PHASES, (float)stroke / FONT_SIZE_STEPS};
    bool is_drawn = polygons && read_outline(glyph, bytes, polygons) == bytes &&
                    outline_render(&outline, out, &latest);
    free(polygons);
    if (!is_drawn)
        return FAIL(CLAVE_ERROR_FILE, "glyph %u of a font is damaged, or too large to draw",
                    glyph.index);
    *pitch = out->width;
    return CLAVE_OK;
}
