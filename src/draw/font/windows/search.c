#include "draw/font/search.h"

#include "core/text.h"
#include "draw/font/face.h"
#include "draw/font/windows/typeface.h"

#include <stdio.h>

static const struct {
    const char *name, *usual;
    BYTE kind;
} generic_families[] = {
    {"sans-serif", "Arial", FF_SWISS},
    {"sans", "Arial", FF_SWISS},
    {"", "Arial", FF_SWISS},
    {"serif", "Times New Roman", FF_ROMAN},
    {"monospace", "Consolas", FF_MODERN | FIXED_PITCH},
    {"mono", "Consolas", FF_MODERN | FIXED_PITCH},
};

static Font *open_family(LOGFONTW request, const char *family)
{
    lstrcpynW(request.lfFaceName, wide_text(family).text, LF_FACESIZE);
    return typeface_open(request);
}

clave_status font_search_by_name(const char *name, Font **out)
{
    char family[256];
    const char *style = name + strcspn(name, ":");
    snprintf(family, sizeof family, "%.*s", (int)(style - name), name);
    bool is_bold = text_contains_any_case(style, "bold");
    bool is_italic =
        text_contains_any_case(style, "italic") || text_contains_any_case(style, "oblique");
    if (*style && !is_bold && !is_italic)
        return FAIL(CLAVE_ERROR_FILE, "the font '%s' has no such style; try ':bold' or ':italic'",
                    name);
    LOGFONTW request = {.lfWeight = is_bold ? FW_BOLD : FW_DONTCARE, .lfItalic = is_italic};
    *out = *family ? open_family(request, family) : NULL;
    for (size_t i = 0; !*out && i < COUNT_OF(generic_families); i++) {
        if (!text_equals_any_case(family, generic_families[i].name))
            continue;
        request.lfPitchAndFamily = generic_families[i].kind;
        *out = open_family(request, generic_families[i].usual);
        if (!*out)
            *out = typeface_open(request);
    }
    return *out ? CLAVE_OK
                : FAIL(CLAVE_ERROR_FILE,
                       "no font called '%s' is installed; use 'sans-serif', a family in Windows's "
                       "list of fonts, or the path of a font's file",
                       family);
}

typedef struct Hunt {
    uint32_t code_point;
    Font *found;
} Hunt;

/* A name that begins with @ is of a font turned for vertical text. */
static int CALLBACK try_family(const LOGFONTW *family, const TEXTMETRICW *metrics, DWORD kind,
                               LPARAM state)
{
    (void)metrics;
    Hunt *hunt = (Hunt *)state; /* NOLINT(performance-no-int-to-ptr) */
    LOGFONTW request = {0};
    lstrcpynW(request.lfFaceName, family->lfFaceName, LF_FACESIZE);
    bool is_usable = !(kind & RASTER_FONTTYPE) && *family->lfFaceName != '@';
    Font *font = is_usable ? typeface_open(request) : NULL;
    if (font && face_glyph_index(font, hunt->code_point))
        hunt->found = font;
    return !hunt->found;
}

/* First those that Windows brings for the scripts that Arial lacks, and then all. */
Font *font_search_by_character(uint32_t code_point)
{
    static const wchar_t *const families[] = {
        L"Segoe UI",      L"Segoe UI Symbol", L"Segoe UI Emoji", L"Microsoft YaHei", L"Yu Gothic",
        L"Malgun Gothic", L"Nirmala UI",      L"Leelawadee UI",  L"Ebrima",          L""};
    Hunt hunt = {code_point};
    HDC context = CreateCompatibleDC(NULL);
    for (size_t i = 0; i < COUNT_OF(families) && !hunt.found; i++) {
        LOGFONTW wanted = {.lfCharSet = DEFAULT_CHARSET};
        lstrcpynW(wanted.lfFaceName, families[i], LF_FACESIZE);
        EnumFontFamiliesExW(context, &wanted, try_family, (LPARAM)&hunt, 0);
    }
    DeleteDC(context);
    return hunt.found;
}
