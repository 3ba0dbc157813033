#include "draw/font/font.h"

#include "core/error.h"

#include <math.h>
#include <stdbool.h>

enum { SPACES_IN_TAB = 8 };

/* The bytes of the character at `text`, or 0 if they are not UTF-8. */
static size_t decode(const unsigned char *text, uint32_t *code_point)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code_point = text[0];
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xc0 || text[0] >= 0xf8)
        return 0;
    size_t length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    *code_point &= 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        *code_point = *code_point << 6 | (text[i] & 0x3f);
    }
    bool is_surrogate = *code_point >= 0xd800 && *code_point <= 0xdfff;
    return *code_point < least[length] || *code_point > 0x10ffff || is_surrogate ? 0 : length;
}

/* Carriage returns, soft hyphens, joiners, direction marks, variation selectors and byte-order
 * marks come along with pasted text, and nobody means them to show. */
static bool is_invisible(uint32_t code_point)
{
    return code_point == '\r' || code_point == 0xad || code_point == 0xfeff ||
           (code_point >= 0x200b && code_point <= 0x200f) ||
           (code_point >= 0xfe00 && code_point <= 0xfe0f);
}

typedef struct Pen {
    Arena *arena;
    Font *font;
    double size, x;
    Glyph previous; /* its font is NULL where nothing comes before to kern with */
    TextLayout *layout;
} Pen;

static void end_line(Pen *pen)
{
    LIST_PUSH(pen->arena, pen->layout->line_widths, pen->x);
    pen->layout->width = fmax(pen->layout->width, pen->x);
    pen->x = 0;
    pen->previous.font = NULL;
}

static void move_to_tab_stop(Pen *pen)
{
    double interval = SPACES_IN_TAB * font_advance(font_glyph(pen->font, ' '), pen->size);
    /* The margin keeps a pen that is on a stop, but for rounding, from staying there. */
    if (interval > 0)
        pen->x = (floor(pen->x / interval + 1e-6) + 1) * interval;
    pen->previous.font = NULL;
}

static void place(Pen *pen, uint32_t code_point)
{
    Glyph glyph = font_glyph(pen->font, code_point);
    if (pen->previous.font)
        pen->x += font_kerning(pen->previous, glyph, pen->size);
    if (code_point != ' ')
        LIST_PUSH(pen->arena, pen->layout->glyphs,
                  (PlacedGlyph){glyph, pen->x, pen->layout->line_widths.count});
    pen->x += font_advance(glyph, pen->size);
    pen->previous = glyph;
}

clave_status font_layout(Arena *arena, Font *font, double size, const char *text, TextLayout *out)
{
    *out = (TextLayout){.metrics = font_metrics(font, size)};
    Pen pen = {.arena = arena, .font = font, .size = size, .layout = out};
    const unsigned char *bytes = (const unsigned char *)text;
    for (size_t offset = 0; bytes[offset];) {
        uint32_t code_point;
        size_t length = decode(bytes + offset, &code_point);
        if (!length)
            return FAIL(CLAVE_ERROR_ARGUMENT,
                        "the text is not UTF-8 at byte %zu (0x%02x); convert it to UTF-8",
                        offset + 1, bytes[offset]);
        if (code_point == '\n')
            end_line(&pen);
        else if (code_point == '\t')
            move_to_tab_stop(&pen);
        else if (!is_invisible(code_point))
            place(&pen, code_point);
        offset += length;
    }
    end_line(&pen);
    return CLAVE_OK;
}
