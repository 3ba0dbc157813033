#include "draw/font/windows/tables.h"

#include <string.h>

enum { WINDOWS_PLATFORM = 3, FAMILY_NAME = 1, BOLD_STYLE = 1, ITALIC_STYLE = 2 };
enum { FORMAT_OF_GROUPS = 12, GROUP_BYTES = 12 };

/* A big-endian number, or 0 past the end. */
static uint32_t number_at(FontBytes file, uint64_t offset, size_t bytes)
{
    uint32_t number = 0;
    for (size_t i = 0; offset + bytes <= file.size && i < bytes; i++)
        number = number << 8 | (uint8_t)file.bytes[offset + i];
    return number;
}

static bool has_tag(FontBytes file, uint64_t offset, const char tag[4])
{
    return offset + 4 <= file.size && memcmp(file.bytes + offset, tag, 4) == 0;
}

/* Past the end if there is none. */
static uint64_t find_table(FontBytes file, int index, const char tag[4])
{
    uint64_t font = has_tag(file, 0, "ttcf") ? number_at(file, 12 + 4 * (uint64_t)index, 4) : 0;
    for (uint64_t i = 0; i < number_at(file, font + 4, 2); i++) {
        if (has_tag(file, font + 12 + 16 * i, tag))
            return number_at(file, font + 20 + 16 * i, 4);
    }
    return file.size;
}

LOGFONTW tables_describe(FontBytes file, int index)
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

/* A group is a first character, a last one and the first one's glyph. They are in order. */
static uint32_t search_groups(FontBytes map, uint64_t groups, uint32_t count, uint32_t code_point)
{
    for (uint32_t low = 0, high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        uint64_t group = groups + (uint64_t)middle * GROUP_BYTES;
        if (code_point < number_at(map, group, 4))
            high = middle;
        else if (code_point > number_at(map, group + 4, 4))
            low = middle + 1;
        else
            return number_at(map, group + 8, 4) + code_point - number_at(map, group, 4);
    }
    return 0;
}

uint32_t tables_find_glyph(FontBytes map, uint32_t code_point)
{
    for (uint64_t i = 0; i < number_at(map, 2, 2); i++) {
        uint64_t table = number_at(map, 8 + 8 * i, 4);
        if (number_at(map, table, 2) == FORMAT_OF_GROUPS)
            return search_groups(map, table + 16, number_at(map, table + 12, 4), code_point);
    }
    return 0;
}
