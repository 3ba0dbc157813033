#include "compiler/ir/source_span.h"

#include <string.h>

/* Of a long line, so many bytes are shown before the mark and from its start. */
enum { SHOWN_BEFORE = 48, SHOWN_AFTER = 72, LONGEST_MESSAGE = 2048 };

SourceSpan source_span_join(SourceSpan first, SourceSpan last)
{
    return (SourceSpan){first.source, first.start, last.end};
}

const char *source_span_text(Arena *arena, SourceSpan span)
{
    return arena_string(arena, span.source->text + span.start, span.end - span.start);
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

static void add_heading(Text *quote, SourceSpan span)
{
    const char *text = span.source->text;
    size_t line = 1;
    for (size_t i = 0; i < span.start; i++)
        line += text[i] == '\n';
    if (span.source->name)
        text_add(quote, "%s = ", span.source->name);
    if (line > 1 || text[strcspn(text, "\n")])
        text_add(quote, "line %zu: ", line);
}

const char *source_span_quote(Arena *arena, SourceSpan span)
{
    if (!span.source)
        return "";
    const char *text = span.source->text;
    size_t first = span.start, last = span.start;
    while (first && text[first - 1] != '\n' &&
           (span.start - first < SHOWN_BEFORE || continues_character(text[first])))
        first--;
    while (!strchr("\r\n", text[last]) &&
           (last - span.start < SHOWN_AFTER || continues_character(text[last])))
        last++;

    Text line = {.arena = arena}, marks = {.arena = arena};
    add_heading(&line, span);
    text_add(&line, "%s", first && text[first - 1] != '\n' ? "..." : "");
    text_add(&marks, "%*s", (int)line.length, "");
    for (size_t i = first; i < last; i++) {
        size_t control = control_length(&text[i]);
        text_append(&line, control ? " " : &text[i], 1);
        if (i < span.end && !continues_character(text[i]))
            text_append(&marks, i < span.start ? " " : "^", 1);
        i += control > 1;
    }
    return text_format(arena, "\n  %s%s\n  %s%s", text_string(&line),
                       strchr("\r\n", text[last]) ? "" : "...", text_string(&marks),
                       span.start == last || span.start == span.end ? "^" : "");
}

void source_span_fail(Arena *arena, SourceSpan span, const char *format, ...)
{
    Text message = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&message, format, arguments);
    va_end(arguments);
    arena_abandon(arena, FAIL(CLAVE_ERROR_FORMULA, "%.*s%s", LONGEST_MESSAGE, text_string(&message),
                              source_span_quote(arena, span)));
}
