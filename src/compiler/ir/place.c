#include "compiler/ir/place.h"

#include <string.h>

/* Of a long line, so many bytes are shown before the mark and from its start. */
enum { SHOWN_BEFORE = 48, SHOWN_AFTER = 72, LONGEST_MESSAGE = 2048 };

Place place_spanning(Place first, Place last)
{
    return (Place){first.source, first.start, last.end};
}

const char *place_text(Arena *arena, Place place)
{
    return arena_string(arena, place.source->text + place.start, place.end - place.start);
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* The bytes of a C0 or C1 control, or 0. Each is shown as a space, which keeps the marks in place.
 */
static size_t control_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] == 0xc2 && (bytes[1] & 0xe0) == 0x80 ? 2 : bytes[0] < ' ' || bytes[0] == 0x7f;
}

static void add_heading(Text *quote, Place place)
{
    const char *text = place.source->text;
    size_t line = 1;
    for (size_t i = 0; i < place.start; i++)
        line += text[i] == '\n';
    if (place.source->name)
        text_add(quote, "%s = ", place.source->name);
    if (line > 1 || text[strcspn(text, "\n")])
        text_add(quote, "line %zu: ", line);
}

const char *place_quote(Arena *arena, Place place)
{
    if (!place.source)
        return "";
    const char *text = place.source->text;
    size_t first = place.start, last = place.start;
    while (first && text[first - 1] != '\n' &&
           (place.start - first < SHOWN_BEFORE || continues_character(text[first])))
        first--;
    while (!strchr("\r\n", text[last]) &&
           (last - place.start < SHOWN_AFTER || continues_character(text[last])))
        last++;

    Text line = {.arena = arena}, marks = {.arena = arena};
    add_heading(&line, place);
    text_add(&line, "%s", first && text[first - 1] != '\n' ? "..." : "");
    text_add(&marks, "%*s", (int)line.length, "");
    for (size_t i = first; i < last; i++) {
        size_t control = control_length(&text[i]);
        text_append(&line, control ? " " : &text[i], 1);
        if (i < place.end && !continues_character(text[i]))
            text_append(&marks, i < place.start ? " " : "^", 1);
        i += control > 1;
    }
    return text_format(arena, "\n  %s%s\n  %s%s", text_string(&line),
                       strchr("\r\n", text[last]) ? "" : "...", text_string(&marks),
                       place.start == last || place.start == place.end ? "^" : "");
}

void place_fail(Arena *arena, Place place, const char *format, ...)
{
    Text message = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&message, format, arguments);
    va_end(arguments);
    arena_abandon(arena, FAIL(CLAVE_ERROR_FORMULA, "%.*s%s", LONGEST_MESSAGE, text_string(&message),
                              place_quote(arena, place)));
}
