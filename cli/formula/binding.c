#include "../print/messages.h"
#include "../system/host.h"
#include "inputs.h"

#include <clave/unstable/core.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_CAPACITY = 256 };

static bool is_used(Readers readers, const char *name)
{
    return clave_formula_uses(readers.formula, name) ||
           (readers.mask && clave_formula_uses(readers.mask, name));
}

static clave_status offer(Readers readers, const char *name)
{
    TRY(clave_formula_offer_name(readers.formula, name));
    return readers.mask ? clave_formula_offer_name(readers.mask, name) : CLAVE_OK;
}

/* ---- Columns by their headers ---------------------------------------------------------------- */

/* What may come before the dot in NAME.COLUMN: a table's own name, or else that of its file. */
typedef struct Prefix {
    InputFile *source; /* NULL if there is none with this index */
    const char *text;
    int length;
} Prefix;

static Prefix prefix_of_file(InputFile *source)
{
    const char *stem = source->path + strlen(source->path);
    while (stem > source->path && !strchr(HOST_SEPARATORS, stem[-1]))
        stem--;
    return (Prefix){source, stem, (int)strcspn(stem, ".")};
}

/* The index is that of a source, or else counts on among the bindings. */
static Prefix prefix_at(const Inputs *inputs, size_t index)
{
    if (index < inputs->source_count)
        return inputs->sources[index].binds_by_header ? prefix_of_file(&inputs->sources[index])
                                                      : (Prefix){0};
    const Binding *binding = &inputs->bindings[index - inputs->source_count];
    return binding->is_table ? (Prefix){binding->source, binding->name, (int)strlen(binding->name)}
                             : (Prefix){0};
}

/* The column's part of a name that has this prefix, or else NULL. */
static const char *after_prefix(Prefix prefix, const char *name)
{
    bool has_it = prefix.source && strncmp(name, prefix.text, (size_t)prefix.length) == 0 &&
                  name[prefix.length] == '.';
    return has_it ? name + prefix.length + 1 : NULL;
}

static clave_status bind_column(Inputs *inputs, const char *name, InputFile *source, size_t column,
                                size_t first_by_header)
{
    const Binding *other = inputs_find_binding(inputs, name);
    if (!other)
        return inputs_add_binding(inputs, name, (Binding){.source = source, .column = column});
    if (other < inputs->bindings + first_by_header)
        return CLAVE_OK;
    error_format(
        "'%s' names both column %zu of %s and column %zu of %s; pick one, as in '%s=%s:%zu'", name,
        other->column + 1, source_name(other->source), column + 1, source_name(source), name,
        source->path, column + 1);
    if (other->source != source)
        error_format("%s, or name the table, as in b=%s, and write b.%s", clave_last_error(),
                     source->path, name);
    return CLAVE_ERROR_FILE;
}

static clave_status bind_prefixed(Inputs *inputs, Readers readers, Prefix prefix,
                                  size_t first_by_header)
{
    for (size_t column = 0; prefix.source && column < prefix.source->array_count; column++) {
        char name[2 * NAME_CAPACITY];
        snprintf(name, sizeof name, "%.*s.%s", prefix.length, prefix.text,
                 clave_table_column_name(prefix.source->table, column));
        if (is_used(readers, name))
            TRY(bind_column(inputs, name, prefix.source, column, first_by_header));
    }
    return CLAVE_OK;
}

clave_status inputs_bind_columns(Inputs *inputs, Readers readers)
{
    size_t given_count = inputs->binding_count;
    for (size_t i = 0; i < given_count; i++) {
        const Binding *given = &inputs->bindings[i];
        if (!given->formula) {
            TRY(offer(readers, given->name));
            continue;
        }
        TRY(clave_formula_set_formula(readers.formula, given->name, given->formula));
        if (readers.mask)
            TRY(clave_formula_set_formula(readers.mask, given->name, given->formula));
    }
    for (size_t i = 0; i < inputs->source_count; i++) {
        InputFile *source = &inputs->sources[i];
        for (size_t column = 0; source->binds_by_header && column < source->array_count; column++) {
            const char *name = clave_table_column_name(source->table, column);
            TRY(offer(readers, name));
            if (is_used(readers, name))
                TRY(bind_column(inputs, name, source, column, given_count));
        }
    }
    for (size_t i = 0; i < inputs->source_count + given_count; i++)
        TRY(bind_prefixed(inputs, readers, prefix_at(inputs, i), given_count));
    for (size_t i = 0; i < given_count; i++)
        if (is_used(readers, inputs->bindings[i].name))
            TRY(binding_check_is_array(&inputs->bindings[i]));
    return CLAVE_OK;
}

/* ---- Names that no header has exactly -------------------------------------------------------- */

static bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || (character & 0x80);
}

/* A column "E" must not stand in for the constant e. */
static bool is_built_in(const char *name)
{
    static const char *const constants[] = {"pi",    "e",    "inf",   "nan", "true",
                                            "false", "True", "False", "None"};
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        if (strcmp(name, constants[i]) == 0)
            return true;
    for (clave_type type = 0; clave_type_name(type); type++)
        if (strcmp(name, clave_type_name(type)) == 0)
            return true;
    return false;
}

/* Finds the next word of the text that the readers use as an input and that has no value. The
 * readers have the last word on what is a name, so this need not know the language. */
static bool next_unbound(const Inputs *inputs, Readers readers, const char **text,
                         char name[NAME_CAPACITY])
{
    while (**text) {
        bool is_quoted = **text == '`';
        const char *begin = *text + is_quoted;
        size_t length = is_quoted ? strcspn(begin, "`\n") : 0;
        while (!is_quoted && is_name_character(begin[length]))
            length++;
        size_t before_dot = length;
        while (!is_quoted && length &&
               (is_name_character(begin[length]) || (length == before_dot && begin[length] == '.')))
            length++;
        *text = begin + length + (begin[length] && (is_quoted || length == 0));
        if (length == 0 || length >= NAME_CAPACITY)
            continue;
        memcpy(name, begin, length);
        name[length] = '\0';
        if (!is_used(readers, name))
            name[before_dot] = '\0';
        if (!is_built_in(name) && !inputs_find_binding(inputs, name) && is_used(readers, name))
            return true;
    }
    return false;
}

clave_status inputs_bind_alike(Inputs *inputs, Readers readers, const char *text)
{
    for (char name[NAME_CAPACITY]; next_unbound(inputs, readers, &text, name);) {
        Binding binding = {0};
        size_t count = 0;
        for (size_t i = 0; i < inputs->source_count + inputs->binding_count; i++) {
            Prefix prefix = prefix_at(inputs, i);
            const char *own = after_prefix(prefix, name);
            bool may_have_it = own || (prefix.source && i < inputs->source_count);
            size_t found = may_have_it ? clave_table_find(prefix.source->table, own ? own : name,
                                                          &binding.column)
                                       : 0;
            binding.source = found ? prefix.source : binding.source;
            count += found;
        }
        if (count != 1)
            continue;
        tell("%s: '%s' is taken to mean the column '%s'", source_name(binding.source), name,
             clave_table_column_name(binding.source->table, binding.column));
        TRY(inputs_add_binding(inputs, name, binding));
    }
    return CLAVE_OK;
}

void inputs_explain_unbound(const Inputs *inputs, Readers readers, const char *text)
{
    char name[NAME_CAPACITY];
    if (!next_unbound(inputs, readers, &text, name))
        return;
    for (size_t i = 0; i < inputs->source_count + inputs->binding_count; i++) {
        Prefix prefix = prefix_at(inputs, i);
        if (i < inputs->source_count ? prefix.source != NULL : after_prefix(prefix, name) != NULL)
            source_list_columns_in_error(prefix.source);
    }
}

/* ---- Loading --------------------------------------------------------------------------------- */

/* Returns how many there are. `columns` starts as zeros, with one for each of the source's. */
static size_t list_used_columns(const Inputs *inputs, Readers readers, const InputFile *source,
                                size_t *columns)
{
    for (size_t i = 0; i < inputs->binding_count; i++)
        if (inputs->bindings[i].source == source && is_used(readers, inputs->bindings[i].name))
            columns[inputs->bindings[i].column] = 1;
    size_t count = 0;
    for (size_t column = 0; column < source->array_count; column++)
        if (columns[column] || (source == inputs->appended && inputs->appends_arrays))
            columns[count++] = column;
    return count;
}

static clave_status load_columns(InputFile *source, clave_context *context, clave_type float_type,
                                 size_t count, const size_t *columns)
{
    if (!source->table)
        return clave_file_read(source->file, context, source->arrays);
    TRY(clave_table_load(source->table, context, float_type, count, columns, source->arrays));
    /* They arrive side by side. Last first, each can move up to its column's place. */
    for (size_t i = count; i-- > 0;) {
        clave_array *array = source->arrays[i];
        source->arrays[i] = NULL;
        source->arrays[columns[i]] = array;
    }
    for (size_t i = 0; clave_table_note(source->table, i); i++)
        tell("%s: %s", source_name(source), clave_table_note(source->table, i));
    return CLAVE_OK;
}

clave_status inputs_load(Inputs *inputs, Readers readers, clave_context *context,
                         clave_type float_type)
{
    for (size_t i = 0; i < inputs->source_count; i++) {
        InputFile *source = &inputs->sources[i];
        size_t *columns = calloc(source->array_count, sizeof *columns);
        if (!columns)
            return FAIL_NO_MEMORY();
        size_t count = list_used_columns(inputs, readers, source, columns);
        source->is_loaded = count > 0 || source == inputs->appended;
        clave_status status = source->is_loaded
                                  ? load_columns(source, context, float_type, count, columns)
                                  : CLAVE_OK;
        free(columns);
        TRY(status);
    }
    return CLAVE_OK;
}

clave_status inputs_set_arrays(const Inputs *inputs, clave_formula *formula)
{
    for (size_t i = 0; i < inputs->binding_count; i++) {
        const Binding *binding = &inputs->bindings[i];
        if (binding->source && clave_formula_uses(formula, binding->name))
            TRY(clave_formula_set_array(formula, binding->name,
                                        binding->source->arrays[binding->column]));
    }
    return CLAVE_OK;
}
