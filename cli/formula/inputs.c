#include "inputs.h"

#include "../compress/compress.h"
#include "../print/messages.h"
#include "../system/host.h"
#include "../system/ranks.h"
#include "table_options.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Telling files from formulas ------------------------------------------------------------- */

char *split_name(char **word)
{
    char *name = *word;
    if (*name == '`') {
        char *close = strstr(name + 1, "`=");
        if (!close)
            return NULL;
        *close = '\0';
        *word = name + 1;
        return close + 2;
    }
    size_t length = strcspn(name, "=" HOST_SEPARATORS);
    if (length == 0 || name[length] != '=')
        return NULL;
    name[length] = '\0';
    return name + length + 1;
}

/* A point and then a word that is not the "e5" of "1.e5". No formula ends like that. */
static bool has_extension(const char *text)
{
    const char *extension = strrchr(text, '.');
    if (!extension || !isalpha((unsigned char)*++extension))
        return false;
    for (const char *at = extension; *at; at++)
        if (!isalnum((unsigned char)*at))
            return false;
    return tolower((unsigned char)*extension) != 'e' || !isdigit((unsigned char)extension[1]);
}

/* It goes by looks where it can, so that a missing file is not taken for a bad formula, and a file
 * that happens to be called "100" does not change what n=100 means. */
static bool is_path(const char *text)
{
    static const char *const beginnings[] = {"/", "./", "../", "~/"};
    for (size_t i = 0; i < COUNT_OF(beginnings); i++)
        if (strncmp(text, beginnings[i], strlen(beginnings[i])) == 0)
            return true;
    /* No formula has a backslash outside quotes. */
    if (strchr(HOST_SEPARATORS, '\\') && strchr(text, '\\') && !strpbrk(text, "\"'"))
        return true;
    if (strcmp(text, "-") == 0 || (has_extension(text) && !strchr(text, '"')))
        return true;
    bool is_number = !text[strspn(text, "0123456789.+-eE")];
    return strpbrk(text, "." HOST_SEPARATORS) && !is_number && clave_file_check(text) == CLAVE_OK;
}

bool is_pattern(const char *value)
{
    const char *star = strrchr(value, '*');
    bool is_no_formula =
        star && (*value == '*' || !star[1] || (strstr(value, "/*") && !strpbrk(value, "\"'")));
    return strpbrk(value, "*?[") && (is_no_formula || is_path(value)) &&
           clave_file_check(value) != CLAVE_OK;
}

/* Splits "FILE:COLUMN" in place and returns the column, or NULL. Either part may hold colons: the
 * file is the first prefix that exists or, failing that, the first that looks like one. */
static char *split_column(char *value)
{
    if (is_path(value) && clave_file_check(value) == CLAVE_OK)
        return NULL;
    for (int must_exist = 1; must_exist >= 0; must_exist--)
        for (char *colon = strchr(value, ':'); colon; colon = strchr(colon + 1, ':')) {
            *colon = '\0';
            if (is_path(value) && (!must_exist || clave_file_check(value) == CLAVE_OK))
                return colon + 1;
            *colon = ':';
        }
    return NULL;
}

/* ---- Sources and bindings -------------------------------------------------------------------- */

const char *source_name(const InputFile *source)
{
    return strcmp(source->path, "-") == 0 ? "standard input" : source->path;
}

void source_list_columns_in_error(const InputFile *source)
{
    enum { MAX_LISTED = 20 };
    int64_t line = clave_table_header_line(source->table);
    error_format("%s\nThe columns of %s are", clave_last_error(), source_name(source));
    for (size_t i = 0; i < source->array_count && i < MAX_LISTED; i++)
        error_format("%s%s '%.60s'", clave_last_error(), i ? "," : "",
                     clave_table_column_name(source->table, i));
    if (source->array_count > MAX_LISTED)
        error_format("%s and %zu more", clave_last_error(), source->array_count - MAX_LISTED);
    if (!clave_table_is_text(source->table))
        error_format("%s.", clave_last_error());
    else if (line == CLAVE_NO_HEADER)
        error_format("%s (it has no header; --header LINE names one).", clave_last_error());
    else
        error_format("%s (from line %lld; --header LINE or --lines picks another).",
                     clave_last_error(), (long long)line);
    for (size_t i = 0; !source->is_loaded && clave_table_note(source->table, i); i++)
        error_format("%s\n%s: %s", clave_last_error(), source_name(source),
                     clave_table_note(source->table, i));
}

static clave_status open_source(Inputs *inputs, const char *path,
                                const clave_table_options *options, InputFile **out)
{
    for (*out = inputs->sources; *out < inputs->sources + inputs->source_count; ++*out)
        if (strcmp((*out)->path, path) == 0)
            return CLAVE_OK;
    TRY(ranks_check_input(path));
    TRY(clave_file_check(path));
    InputFile *source = &inputs->sources[inputs->source_count++];
    source->path = path;
    TRY(clave_file_open(path, &source->file));
    TRY(expand_input(inputs->arguments, source->file));
    if (clave_file_format(source->file) == CLAVE_FORMAT_TABLE)
        TRY(clave_table_open(source->file, options, &source->table));
    size_t count = source->table ? clave_table_column_count(source->table) : 1;
    source->arrays = calloc(count, sizeof(clave_array *));
    if (!source->arrays)
        return FAIL_NO_MEMORY();
    source->array_count = count;
    return CLAVE_OK;
}

const Binding *inputs_find_binding(const Inputs *inputs, const char *name)
{
    for (size_t i = 0; i < inputs->binding_count; i++)
        if (strcmp(inputs->bindings[i].name, name) == 0)
            return &inputs->bindings[i];
    return NULL;
}

clave_status inputs_add_binding(Inputs *inputs, const char *name, Binding binding)
{
    Binding *bindings = realloc(inputs->bindings, (inputs->binding_count + 1) * sizeof *bindings);
    if (!bindings)
        return FAIL_NO_MEMORY();
    inputs->bindings = bindings;
    size_t size = strlen(name) + 1;
    binding.name = malloc(size);
    if (!binding.name)
        return FAIL_NO_MEMORY();
    memcpy(binding.name, name, size);
    bindings[inputs->binding_count++] = binding;
    return CLAVE_OK;
}

/* `wanted` is a name, or a number from 1. */
static clave_status choose_column(const InputFile *source, const char *name, const char *wanted,
                                  size_t *column)
{
    if (!source->table)
        return FAIL(CLAVE_ERROR_FILE, "'%s' has no named columns; index it instead: %s[:, 0]",
                    source->path, name);
    size_t count = clave_table_find(source->table, wanted, column);
    if (count == 1)
        return CLAVE_OK;
    int64_t number = parse_ordinal(wanted);
    if (number >= 1 && (uint64_t)number <= source->array_count) {
        *column = (size_t)number - 1;
        return CLAVE_OK;
    }
    error_format("'%s' has %s column '%s'; give %s name or a number from 1 to %zu",
                 source_name(source), count ? "more than one" : "no", wanted,
                 count ? "another" : "a", source->array_count);
    source_list_columns_in_error(source);
    return CLAVE_ERROR_FILE;
}

clave_status binding_check_is_array(const Binding *binding)
{
    const InputFile *source = binding->source;
    if (!binding->is_table || source->array_count == 1)
        return CLAVE_OK;
    error_format(
        "'%s' has %zu columns; pick one with %s=%s:COLUMN, or in a formula with `%s.COLUMN`%s",
        source_name(source), source->array_count, binding->name, source->path, binding->name,
        clave_table_is_text(source->table) ? "; or use --decimal comma if its commas mark decimals"
                                           : "");
    source_list_columns_in_error(source);
    return CLAVE_ERROR_FILE;
}

static clave_status open_named(Inputs *inputs, const char *name, char *value,
                               const clave_table_options *options)
{
    if (inputs_find_binding(inputs, name))
        return FAIL(BAD_USAGE, "the input '%s' is given twice", name);
    if (!*value)
        return FAIL(BAD_USAGE, "'%s=' needs a file or a formula after it", name);
    const char *column = split_column(value);
    if (!is_path(value))
        return inputs_add_binding(inputs, name, (Binding){.formula = value});
    Binding binding = {0};
    TRY(open_source(inputs, value, options, &binding.source));
    binding.is_table = binding.source->table && !column;
    if (column)
        TRY(choose_column(binding.source, name, column, &binding.column));
    return inputs_add_binding(inputs, name, binding);
}

static clave_status open_word(Inputs *inputs, char *word, const clave_table_options *options)
{
    char *value = clave_file_check(word) == CLAVE_OK ? NULL : split_name(&word);
    if (value)
        return open_named(inputs, word, value, options);
    const char *column = split_column(word);
    InputFile *source;
    TRY(open_source(inputs, word, options, &source));
    if (column || !source->table)
        return FAIL(BAD_USAGE, "the formula needs a name for this input, as in a=%s%s%s", word,
                    column ? ":" : "", column ? column : "");
    source->binds_by_header = true;
    return CLAVE_OK;
}

/* A sound called x brings x_rate, unless that is given too. */
static clave_status bind_rate(Inputs *inputs, Binding binding)
{
    InputFile *source = binding.source;
    if (!source || clave_file_format(source->file) != CLAVE_FORMAT_SOUND)
        return CLAVE_OK;
    snprintf(source->rate, sizeof source->rate, "%d", clave_file_sound(source->file)->rate);
    char *name = malloc(strlen(binding.name) + sizeof "_rate");
    if (!name)
        return FAIL_NO_MEMORY();
    sprintf(name, "%s_rate", binding.name);
    clave_status status =
        inputs_find_binding(inputs, name)
            ? CLAVE_OK
            : inputs_add_binding(inputs, name, (Binding){.formula = source->rate});
    free(name);
    return status;
}

/* A table given whole comes before one that only lends a column. */
static clave_status choose_appended(Inputs *inputs)
{
    size_t count = 0;
    for (int is_whole = 1; is_whole >= 0 && count == 0; is_whole--)
        for (InputFile *source = inputs->sources; source < inputs->sources + inputs->source_count;
             source++)
            if (source->table && source->binds_by_header == is_whole) {
                inputs->appended = source;
                count++;
            }
    return count == 1
               ? CLAVE_OK
               : FAIL(BAD_USAGE, "--append needs one input table, not %zu%s", count,
                      count ? "; give the others names, as in b=FILE, and write b.COLUMN" : "");
}

clave_status inputs_open(Inputs *inputs, const Arguments *arguments, size_t first_word)
{
    TRY(arguments_refuse_dashes(arguments, first_word));
    *inputs = (Inputs){.arguments = arguments,
                       .sources = calloc(arguments->word_count + 1, sizeof *inputs->sources)};
    if (!inputs->sources)
        return FAIL_NO_MEMORY();
    clave_table_options options;
    clave_status status = table_options_parse(arguments, &options);
    for (size_t i = first_word; i < arguments->word_count && status == CLAVE_OK; i++)
        status = open_word(inputs, arguments->words[i], &options);
    table_options_free(&options);
    TRY(status);
    for (size_t i = 0; i < inputs->binding_count; i++)
        TRY(bind_rate(inputs, inputs->bindings[i]));
    return arguments->flags[FLAG_APPEND] ? choose_appended(inputs) : CLAVE_OK;
}

void inputs_release(Inputs *inputs)
{
    for (size_t i = 0; i < inputs->source_count; i++) {
        InputFile *source = &inputs->sources[i];
        for (size_t column = 0; column < source->array_count; column++)
            clave_array_release(source->arrays[column]);
        free(source->arrays);
        clave_table_release(source->table);
        clave_file_release(source->file);
    }
    for (size_t i = 0; i < inputs->binding_count; i++)
        free(inputs->bindings[i].name);
    free(inputs->sources);
    free(inputs->bindings);
    free(inputs->keep);
}
