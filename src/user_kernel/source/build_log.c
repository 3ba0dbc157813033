/* Clang, in NVIDIA's driver and most others, writes `FILE:3:5: error: WORDS` and then the line.
 * PoCL writes `error: FILE:3:5: WORDS`, or `error: FILE:3:5 <Spelling=FILE:1:9>: WORDS`.
 * Some drivers ignore #line there, and count the lines of the whole text. */
#include "user_kernel/source/build_log.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_REMARKS = 8, LONGEST_EXCERPT = 160 };

typedef struct Remark {
    const char *severity, *words;
    FileLine place;
    size_t column;
} Remark;

/* Moves past the severity, if the text begins with one. */
static const char *take_severity(const char **text)
{
    static const char *const severities[] = {"error", "fatal error", "warning", "note"};
    for (size_t i = 0; i < COUNT_OF(severities); i++) {
        size_t length = strlen(severities[i]);
        if (strncmp(*text, severities[i], length) == 0 && strncmp(*text + length, ": ", 2) == 0) {
            *text += length + 2;
            return severities[i];
        }
    }
    return NULL;
}

/* Moves past `:12`, if that comes next. */
static size_t take_number(const char **text)
{
    if (**text != ':' || (*text)[1] < '0' || (*text)[1] > '9')
        return 0;
    char *end;
    size_t number = strtoul(*text + 1, &end, 10);
    *text = end;
    return number;
}

/* Moves past `name:12`, if that comes next, and gives the number; or else 0. */
static size_t take_line_of(const char *name, const char **text)
{
    size_t length = strlen(name);
    const char *rest = strncmp(*text, name, length) == 0 ? *text + length : "";
    size_t line = take_number(&rest);
    if (line)
        *text = rest;
    return line;
}

static bool take_place(const Expansion *expansion, const char **text, FileLine *place)
{
    static const char *const whole_texts[] = {"<kernel>", "input.cl", "<source>",
                                              "<program source>"};
    for (size_t i = 0; i < expansion->files.count; i++) {
        const SourceFile *file = &expansion->files.items[i];
        *place = (FileLine){file, take_line_of(file->name, text)};
        if (place->line)
            return true;
    }
    size_t line = 0;
    for (size_t i = 0; i < COUNT_OF(whole_texts) && !line; i++)
        line = take_line_of(whole_texts[i], text);
    *place = expansion_place_of(expansion, line);
    return place->file != NULL;
}

static bool read_remark(const Expansion *expansion, const char *text, Remark *remark)
{
    *remark = (Remark){.severity = take_severity(&text)};
    if (!take_place(expansion, &text, &remark->place))
        return false;
    remark->words = text;
    remark->column = take_number(&remark->words);
    remark->words = strstr(remark->words, ": ");
    if (!remark->words)
        return false;
    remark->words += 2;
    if (!remark->severity)
        remark->severity = take_severity(&remark->words);
    return remark->severity != NULL;
}

static void add_excerpt(Text *out, const Remark *remark)
{
    const char *start = remark->place.file->text;
    for (size_t line = 1; line < remark->place.line; line++) {
        start = strchr(start, '\n');
        if (!start++)
            return;
    }
    size_t length = strcspn(start, "\n"), before = remark->column - (remark->column > 0);
    if (before > length)
        before = length;
    size_t skipped = before > LONGEST_EXCERPT ? before - LONGEST_EXCERPT / 2 : 0;
    length -= skipped;
    text_add(out, "\n%.*s\n", (int)(length < LONGEST_EXCERPT ? length : LONGEST_EXCERPT),
             start + skipped);
    for (size_t i = skipped; i < before; i++) {
        if ((start[i] & 0xC0) != 0x80) /* a character's later bytes take no column */
            text_add(out, "%c", start[i] == '\t' ? '\t' : ' ');
    }
    text_add(out, "^");
}

const char *build_log_explain(Arena *arena, const Expansion *expansion, const char *log)
{
    Text out = {arena};
    size_t remarks = 0;
    bool is_after_remark = false; /* where a compiler puts its own excerpt */
    while (*(log += strspn(log, "\r\n"))) {
        const char *line = arena_string(arena, log, strcspn(log, "\r\n"));
        log += strlen(line);
        Remark remark;
        if (read_remark(expansion, line, &remark)) {
            if (++remarks > MOST_REMARKS)
                return text_format(arena, "%s\nand more", text_string(&out));
            text_add(&out, "\n%s:%zu:%zu: %s: %s", remark.place.file->name, remark.place.line,
                     remark.column, remark.severity, remark.words);
            add_excerpt(&out, &remark);
            is_after_remark = true;
        } else if (!is_after_remark || strstr(line, "error: ")) {
            text_add(&out, "\n%s", line);
            is_after_remark = false;
        }
    }
    return text_string(&out);
}
