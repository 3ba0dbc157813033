/* GDI opens fonts only by name, so a file is lent to it, and asked what it is called. */
#include "core/file/file.h"
#include "core/error.h"
#include "draw/font/face.h"
#include "draw/font/windows/typeface.h"

enum { WINDOWS_PLATFORM = 3, FAMILY_NAME = 1, BOLD_STYLE = 1, ITALIC_STYLE = 2 };

/* A big-endian number, or 0 past the end. */
static uint32_t number_at(const FileContents *file, uint64_t offset, size_t bytes)
{
    uint32_t number = 0;
    for (size_t i = 0; offset + bytes <= file->size && i < bytes; i++)
        number = number << 8 | (uint8_t)file->bytes[offset + i];
    return number;
}

static bool has_tag(const FileContents *file, uint64_t offset, const char tag[4])
{
    return offset + 4 <= file->size && memcmp(file->bytes + offset, tag, 4) == 0;
}

/* Past the end if there is none. */
static uint64_t find_table(const FileContents *file, int index, const char tag[4])
{
    uint64_t font = has_tag(file, 0, "ttcf") ? number_at(file, 12 + 4 * (uint64_t)index, 4) : 0;
    for (uint64_t i = 0; i < number_at(file, font + 4, 2); i++) {
        if (has_tag(file, font + 12 + 16 * i, tag))
            return number_at(file, font + 20 + 16 * i, 4);
    }
    return file->size;
}

static LOGFONTW describe(const FileContents *file, int index)
{
    uint64_t names = find_table(file, index, "name");
    uint32_t style = number_at(file, find_table(file, index, "head") + 44, 2);
    LOGFONTW font = {.lfWeight = style & BOLD_STYLE ? FW_BOLD : FW_NORMAL,
                     .lfItalic = !!(style & ITALIC_STYLE)};
    for (uint64_t i = 0; i < number_at(file, names + 2, 2) && !*font.lfFaceName; i++) {
        uint64_t record = names + 6 + 12 * i;
        uint64_t text = names + number_at(file, names + 4, 2) + number_at(file, record + 10, 2);
        if (number_at(file, record, 2) != WINDOWS_PLATFORM ||
            number_at(file, record + 6, 2) != FAMILY_NAME)
            continue;
        for (uint64_t at = 0; at < number_at(file, record + 8, 2) / 2 && at + 1 < LF_FACESIZE; at++)
            font.lfFaceName[at] = (wchar_t)number_at(file, text + 2 * at, 2);
    }
    return font;
}

clave_status face_open(const char *path, int index, Font **out)
{
    FileContents file;
    TRY(file_load(path, &file));
    LOGFONTW request = describe(&file, index);
    file_unload(&file);
    bool is_lent =
        *request.lfFaceName && AddFontResourceExW(wide_path(path).text, FR_PRIVATE, NULL);
    *out = is_lent ? typeface_open(request) : NULL;
    return *out ? CLAVE_OK
                : FAIL(CLAVE_ERROR_FILE, "'%s' is not a TrueType or OpenType font, or is damaged",
                       path);
}
