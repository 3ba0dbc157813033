#include "draw/font/font.h"

#include "core/error.h"
#include "core/text.h"
#include "draw/font/shaper.h"

#include <math.h>

enum { SPACES_IN_TAB = 8, LONGEST_LINE = 1 << 24 };

typedef struct Line {
    LIST(uint32_t) text;
    LIST(size_t) bytes; /* where each character starts */
} Line;

typedef LIST(TextRun) Runs;

/* A mark stays with its letter, and a space or a digit with the script round it. */
static Runs find_runs(Arena *arena, Font *font, const Line *line)
{
    const uint32_t *text = line->text.items;
    size_t length = line->text.count;
    int8_t *levels = ARENA_NEW(arena, int8_t, length);
    shaper_find_levels(arena, text, length, levels);
    Runs runs = {0};
    for (size_t i = 0; i < length; i++) {
        TextRun own = {text, length, i, i + 1, font, shaper_script_of(text[i]), levels[i]};
        TextRun *last = runs.count && text[i] != '\t' && text[i - 1] != '\t'
                            ? &runs.items[runs.count - 1]
                            : NULL;
        bool is_invisible = character_is_invisible(text[i]);
        if (last && (is_invisible || shaper_is_mark(text[i])))
            own.font = last->font;
        if (!is_invisible && text[i] != '\t')
            own.font = font_glyph(own.font, text[i]).font;
        if (last && last->font == own.font && last->level == own.level &&
            (!own.script || !last->script || last->script == own.script)) {
            last->script = own.script ? own.script : last->script;
            last->end++;
        } else {
            LIST_PUSH(arena, runs, own);
        }
    }
    return runs;
}

/* Rule L2 of the bidirectional algorithm: from the deepest level up, each stretch of it is
 * reversed. */
static void put_in_visual_order(Runs runs)
{
    int deepest = 0;
    for (size_t i = 0; i < runs.count; i++)
        deepest = runs.items[i].level > deepest ? runs.items[i].level : deepest;
    for (int level = deepest; level > 0; level--) {
        for (size_t start = 0, end; start < runs.count; start = end + 1) {
            for (end = start; end < runs.count && runs.items[end].level >= level;)
                end++;
            for (size_t left = start, right = end; left + 1 < right; left++) {
                TextRun kept = runs.items[left];
                runs.items[left] = runs.items[--right];
                runs.items[right] = kept;
            }
        }
    }
}

static double next_tab_stop(Arena *arena, Font *font, double size, double x)
{
    ShapedGlyphs space = font_shape(arena, &(TextRun){(const uint32_t[]){' '}, 1, 0, 1, font});
    double interval = space.count ? SPACES_IN_TAB * space.items->advance * size : 0;
    /* The margin keeps a pen that is on a stop, but for rounding, from staying there. */
    return interval > 0 ? (floor(x / interval + 1e-6) + 1) * interval : x;
}

static void set_line(Arena *arena, Font *font, double size, const Line *line, TextLayout *layout)
{
    Runs runs = find_runs(arena, font, line);
    put_in_visual_order(runs);
    double x = 0;
    for (size_t r = 0; r < runs.count; r++) {
        const TextRun *run = &runs.items[r];
        if (run->text[run->start] == '\t') {
            x = next_tab_stop(arena, font, size, x);
            continue;
        }
        ShapedGlyphs shaped = font_shape(arena, run);
        uint32_t space = font_glyph(run->font, ' ').index;
        for (size_t i = 0; i < shaped.count; x += shaped.items[i++].advance * size) {
            const ShapedGlyph *own = &shaped.items[i];
            if (own->index != space || !space)
                LIST_PUSH(arena, layout->glyphs,
                          (PlacedGlyph){{run->font, own->index},
                                        x + own->x * size,
                                        own->y * size,
                                        own->advance * size,
                                        line->bytes.items[own->character],
                                        layout->line_widths.count});
        }
    }
    LIST_PUSH(arena, layout->line_widths, x);
    layout->width = fmax(layout->width, x);
}

clave_status font_layout(Arena *arena, Font *font, double size, const char *text, TextLayout *out)
{
    *out = (TextLayout){.metrics = font_metrics(font, size)};
    const unsigned char *bytes = (const unsigned char *)text;
    Line line = {0};
    for (size_t offset = 0, length; bytes[offset]; offset += length) {
        uint32_t code_point;
        length = text_code_point(bytes + offset, &code_point);
        if (!length)
            return FAIL(CLAVE_ERROR_ARGUMENT,
                        "the text is not UTF-8 at byte %zu (0x%02x); convert it to UTF-8",
                        offset + 1, bytes[offset]);
        if (line.text.count == LONGEST_LINE)
            return FAIL(CLAVE_ERROR_ARGUMENT,
                        "a line of text is past the limit of 2^24 characters");
        TRY(shaper_check(code_point));
        if (code_point == '\n') {
            set_line(arena, font, size, &line, out);
            line = (Line){0};
        } else if (code_point != '\r') {
            LIST_PUSH(arena, line.text, code_point);
            LIST_PUSH(arena, line.bytes, offset);
        }
    }
    set_line(arena, font, size, &line, out);
    return CLAVE_OK;
}
