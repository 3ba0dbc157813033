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

/* Those that Windows brings for the scripts that Arial lacks. */
Font *font_search_by_character(uint32_t code_point)
{
    static const char *const families[] = {"Segoe UI",      "Segoe UI Symbol", "Microsoft YaHei",
                                           "Yu Gothic",     "Malgun Gothic",   "Nirmala UI",
                                           "Leelawadee UI", "Ebrima"};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        Font *font = open_family((LOGFONTW){0}, families[i]);
        if (font && face_glyph_index(font, code_point))
            return font;
    }
    return NULL;
}
