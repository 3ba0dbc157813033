#include "draw/font/font.h"

#include "core/error.h"
#include "core/text.h"

#include <math.h>
#include <stdbool.h>

enum { SPACES_IN_TAB = 8 };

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
        size_t length = text_code_point(bytes + offset, &code_point);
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
