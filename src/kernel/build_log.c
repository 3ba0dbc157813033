/* Clang, in NVIDIA's driver and most others, writes `FILE:3:5: error: WORDS` and then the line.
 * PoCL writes `error: FILE:3:5: WORDS`, or `error: FILE:3:5 <Spelling=FILE:1:9>: WORDS`. */
#include "kernel/build_log.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_REMARKS = 8, LONGEST_EXCERPT = 160 };

typedef struct Remark {
    const char *severity, *words;
    const SourceFile *file;
    size_t line, column;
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

static bool read_remark(const Expansion *expansion, const char *text, Remark *remark)
{
    *remark = (Remark){.severity = take_severity(&text)};
    for (size_t i = 0; i < expansion->files.count && !remark->line; i++) {
        remark->file = &expansion->files.items[i];
        size_t length = strlen(remark->file->name);
        if (strncmp(text, remark->file->name, length) != 0)
            continue;
        remark->words = text + length;
        remark->line = take_number(&remark->words);
    }
    if (!remark->line)
        return false;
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
    const char *start = remark->file->text;
    for (size_t line = 1; line < remark->line; line++) {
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
            text_add(&out, "\n%s:%zu:%zu: %s: %s", remark.file->name, remark.line, remark.column,
                     remark.severity, remark.words);
            add_excerpt(&out, &remark);
            is_after_remark = true;
        } else if (!is_after_remark || strstr(line, "error: ")) {
            text_add(&out, "\n%s", line);
            is_after_remark = false;
        }
    }
    return text_string(&out);
}
