#include "draw/font/search.h"

#include "core/libraries.h"
#include "core/text.h"
#include "draw/font/face.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static clave_status fail_for_want_of_fonts(void)
{
    return FAIL(CLAVE_ERROR_FILE, "text needs a font, and none was found on this system: install "
                                  "fonts-dejavu-core, or give a .ttf or .otf file as font=");
}

/* The wheel carries a font beside this library, for systems that have none. */
static clave_status open_carried_font(Font **out)
{
    const char *own = system_own_path(), *slash = strrchr(own, '/');
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*sDejaVuSans.ttf", slash ? (int)(slash + 1 - own) : 0, own);
    return slash && face_open(path, 0, out) == CLAVE_OK ? CLAVE_OK : fail_for_want_of_fonts();
}

/* All that can be done without fontconfig, which `package` provides. */
static clave_status search_usual_paths(const char *name, const char *package, Font **out)
{
    static const char *const paths[] = {
        "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/TTF/DejaVuSans.ttf",
        "/usr/local/share/fonts/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf",
        "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
        "/System/Library/Fonts/Helvetica.ttc",
    };
    if (strcmp(name, "sans-serif") != 0)
        return FAIL(CLAVE_ERROR_FILE,
                    "finding the font '%s' by name needs fontconfig: install %s, or give the path "
                    "of the font's file",
                    name, package);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (face_open(paths[i], 0, out) == CLAVE_OK)
            return CLAVE_OK;
    }
    return open_carried_font(out);
}

#ifdef CLAVE_HAS_FONTCONFIG

#include <fontconfig/fontconfig.h>

#define FONTCONFIG_FUNCTIONS(EACH)                                                                 \
    EACH(FcInitLoadConfigAndFonts)                                                                 \
    EACH(FcConfigGetFonts)                                                                         \
    EACH(FcConfigSubstitute)                                                                       \
    EACH(FcDefaultSubstitute)                                                                      \
    EACH(FcNameParse)                                                                              \
    EACH(FcFontSort)                                                                               \
    EACH(FcFontSetDestroy)                                                                         \
    EACH(FcPatternAddString)                                                                       \
    EACH(FcPatternObjectCount)                                                                     \
    EACH(FcPatternDestroy)                                                                         \
    EACH(FcPatternGetBool)                                                                         \
    EACH(FcPatternGetCharSet)                                                                      \
    EACH(FcPatternGetInteger)                                                                      \
    EACH(FcPatternGetString)                                                                       \
    EACH(FcCharSetHasChar)                                                                         \
    EACH(FcStrCmpIgnoreCase)

static struct {
    bool was_tried;
    FcConfig *config;     /* our own, so that the program's is left alone; NULL if not loaded */
    FcFontSet *fallbacks; /* every font, the most like sans-serif first */
    FONTCONFIG_FUNCTIONS(SYSTEM_DECLARE_FUNCTION)
} fontconfig;

static bool load_fontconfig(void)
{
    if (fontconfig.was_tried)
        return fontconfig.config != NULL;
    fontconfig.was_tried = true;
#define IMPORT(name) {#name, &fontconfig.name},
    static const Import imports[] = {FONTCONFIG_FUNCTIONS(IMPORT){0}};
    if (library_import(LIBRARY_FONTCONFIG, imports))
        fontconfig.config = fontconfig.FcInitLoadConfigAndFonts();
    return fontconfig.config != NULL;
}

/* One of a font's values for a property, or NULL past the last. */
static const char *property_of(const FcPattern *font, const char *property, int index)
{
    FcChar8 *value;
    return fontconfig.FcPatternGetString(font, property, index, &value) == FcResultMatch
               ? (const char *)value
               : NULL;
}

static bool is_same_name(const char *a, const char *b)
{
    return fontconfig.FcStrCmpIgnoreCase((const FcChar8 *)a, (const FcChar8 *)b) == 0;
}

static bool is_called(const FcPattern *font, const char *property, const char *name)
{
    for (int i = 0; property_of(font, property, i); i++) {
        if (is_same_name(property_of(font, property, i), name))
            return true;
    }
    return false;
}

static bool has_flag(const FcPattern *font, const char *property)
{
    FcBool value;
    return fontconfig.FcPatternGetBool(font, property, 0, &value) == FcResultMatch && value;
}

static bool has_plain_outlines(const FcPattern *font)
{
    return has_flag(font, FC_OUTLINE) && !has_flag(font, FC_COLOR) && property_of(font, FC_FILE, 0);
}

static clave_status open_found(const FcPattern *font, Font **out)
{
    int index = 0;
    fontconfig.FcPatternGetInteger(font, FC_INDEX, 0, &index);
    return face_open(property_of(font, FC_FILE, 0), index, out);
}

/* Every font, the best match first; NULL if the style, such as ":bold", makes no sense. The family
 * is kept from the parser, which takes a hyphen for the start of a size. */
static FcFontSet *sort_fonts(const char *family, const char *style)
{
    FcPattern *pattern = fontconfig.FcNameParse((const FcChar8 *)style);
    if (!pattern)
        return NULL;
    if (*style && !fontconfig.FcPatternObjectCount(pattern)) {
        fontconfig.FcPatternDestroy(pattern);
        return NULL;
    }
    fontconfig.FcPatternAddString(pattern, FC_FAMILY, (const FcChar8 *)family);
    fontconfig.FcConfigSubstitute(fontconfig.config, pattern, FcMatchPattern);
    fontconfig.FcDefaultSubstitute(pattern);
    FcResult result;
    FcFontSet *fonts = fontconfig.FcFontSort(fontconfig.config, pattern, FcFalse, NULL, &result);
    fontconfig.FcPatternDestroy(pattern);
    return fonts;
}

static bool is_generic(const char *family)
{
    static const char *const generic[] = {"sans-serif", "sans", "serif", "monospace", "mono"};
    for (size_t i = 0; i < COUNT_OF(generic); i++) {
        if (is_same_name(family, generic[i]))
            return true;
    }
    return false;
}

/* Fontconfig always offers some font, so only one that bears the name is taken. */
static clave_status open_named(const FcFontSet *fonts, const char *family, Font **out)
{
    Suggestion suggestion = {.wanted = family};
    const char *substitute = NULL;
    for (int i = 0; i < fonts->nfont; i++) {
        const FcPattern *font = fonts->fonts[i];
        const char *its_family = property_of(font, FC_FAMILY, 0);
        if (!has_plain_outlines(font) || !its_family)
            continue;
        if (is_generic(family) || is_called(font, FC_FAMILY, family) ||
            is_called(font, FC_FULLNAME, family) || is_called(font, FC_POSTSCRIPT_NAME, family))
            return open_found(font, out);
        substitute = substitute ? substitute : its_family;
        suggestion_consider(&suggestion, its_family);
    }
    if (suggestion.best)
        return FAIL(CLAVE_ERROR_FILE, "no font called '%s' is installed; did you mean '%s'?",
                    family, suggestion.best);
    if (substitute)
        return FAIL(CLAVE_ERROR_FILE,
                    "no font called '%s' is installed; use '%s', another family that "
                    "`fc-list : family` prints, or the path of a font's file",
                    family, substitute);
    return fail_for_want_of_fonts();
}

clave_status font_search_by_name(const char *name, Font **out)
{
    if (!load_fontconfig())
        return search_usual_paths(name, "libfontconfig1", out);
    const FcFontSet *installed = fontconfig.FcConfigGetFonts(fontconfig.config, FcSetSystem);
    if (!installed || !installed->nfont)
        return strcmp(name, "sans-serif") == 0 ? open_carried_font(out) : fail_for_want_of_fonts();
    char family[256];
    size_t length = strcspn(name, ":");
    snprintf(family, sizeof family, "%.*s", (int)length, name);
    FcFontSet *fonts = sort_fonts(length ? family : "sans-serif", name + length);
    if (!fonts)
        return FAIL(CLAVE_ERROR_FILE, "the font '%s' has no such style; try ':bold' or ':italic'",
                    name);
    clave_status status = open_named(fonts, length ? family : "sans-serif", out);
    fontconfig.FcFontSetDestroy(fonts);
    return status;
}

Font *font_search_by_character(uint32_t code_point)
{
    if (load_fontconfig() && !fontconfig.fallbacks)
        fontconfig.fallbacks = sort_fonts("sans-serif", "");
    for (int i = 0; fontconfig.fallbacks && i < fontconfig.fallbacks->nfont; i++) {
        const FcPattern *candidate = fontconfig.fallbacks->fonts[i];
        FcCharSet *characters;
        Font *font;
        if (fontconfig.FcPatternGetCharSet(candidate, FC_CHARSET, 0, &characters) ==
                FcResultMatch &&
            fontconfig.FcCharSetHasChar(characters, code_point) && has_plain_outlines(candidate) &&
            open_found(candidate, &font) == CLAVE_OK)
            return font;
    }
    return NULL;
}

#else

clave_status font_search_by_name(const char *name, Font **out)
{
    return search_usual_paths(name, "libfontconfig-dev and build Clave again", out);
}

Font *font_search_by_character(uint32_t code_point)
{
    (void)code_point;
    return NULL;
}

#endif
