#include "table_options.h"

#include "../print/messages.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

int64_t parse_ordinal(const char *text)
{
    return strspn(text, "0123456789") == strlen(text) ? strtoll(text, NULL, 10) : 0;
}

/* The character that the text is, or names; 0 if neither. */
static char parse_character(const char *text)
{
    static const char *const names[][2] = {{"tab", "\t"},  {"\\t", "\t"},  {"space", " "},
                                           {"comma", ","}, {"point", "."}, {"semicolon", ";"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(text, names[i][0]) == 0)
            return names[i][1][0];
    return (char)(text[1] ? 0 : text[0]);
}

static clave_status parse_layout(const Arguments *arguments, clave_table_options *options)
{
    const char *delimiter = arguments->flags[FLAG_DELIMITER];
    const char *decimal = arguments->flags[FLAG_DECIMAL], *header = arguments->flags[FLAG_HEADER];
    if (delimiter) {
        options->delimiter = parse_character(delimiter);
        unsigned char character = (unsigned char)options->delimiter;
        if (character == '"' || !(ispunct(character) || isblank(character)))
            return FAIL(BAD_USAGE, "--delimiter takes a punctuation mark, tab or space, not '%s'",
                        delimiter);
    }
    if (decimal) {
        options->decimal_mark = parse_character(decimal);
        if (options->decimal_mark != '.' && options->decimal_mark != ',')
            return FAIL(BAD_USAGE, "--decimal takes point or comma, not '%s'", decimal);
    }
    if (header) {
        options->header_line = strcmp(header, "none") ? parse_ordinal(header) : CLAVE_NO_HEADER;
        if (!options->header_line)
            return FAIL(BAD_USAGE, "--header takes a line number from 1, or none; not '%s'",
                        header);
    }
    return CLAVE_OK;
}

static clave_status parse_lines(const char *text, clave_table_options *options)
{
    const char *colon = text + strspn(text, "0123456789");
    if (*colon == ':') {
        options->first_line = colon > text ? strtoll(text, NULL, 10) : 1;
        options->last_line = colon[1] ? parse_ordinal(colon + 1) : INT64_MAX;
    }
    if (options->first_line >= 1 && options->last_line >= options->first_line)
        return CLAVE_OK;
    return FAIL(BAD_USAGE,
                "--lines takes FIRST:LAST, counted from 1, as in 2:50, 6: or :100; not '%s'", text);
}

clave_status table_options_parse(const Arguments *arguments, clave_table_options *options)
{
    const char *comment = arguments->flags[FLAG_COMMENT], *lines = arguments->flags[FLAG_LINES];
    const char **missing = calloc(arguments->repeat_count + 1, sizeof *missing);
    *options =
        (clave_table_options){.comment = comment && strcmp(comment, "none") == 0 ? "" : comment,
                              .encoding = arguments->flags[FLAG_ENCODING],
                              .missing = missing};
    if (!missing)
        return FAIL_NO_MEMORY();
    for (size_t i = 0; i < arguments->repeat_count; i++)
        if (arguments->repeats[i].flag == FLAG_MISSING)
            missing[options->missing_count++] = arguments->repeats[i].value;
    TRY(parse_layout(arguments, options));
    return lines ? parse_lines(lines, options) : CLAVE_OK;
}

void table_options_free(const clave_table_options *options)
{
    free((void *)options->missing);
}
