#include "io/table/table.h"

#include "core/decimal/decimal.h"
#include "core/text.h"
#include "io/common/file.h"
#include "io/common/utf8.h"
#include "io/table/layout.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t table_line(const clave_table *table, const char *at)
{
    return 1 + count_line_ends(table->text.begin, at);
}

const char *table_line_start(const clave_table *table, int64_t line)
{
    const char *at = table->text.begin;
    for (; line > 1 && at < table->text.end; line--)
        at = next_line(at, table->text.end);
    return at;
}

void table_note(clave_table *table, const char *at, const char *format, ...)
{
    if (table->note_count == MAX_NOTES)
        return;
    char *note = table->notes[table->note_count];
    size_t length = (size_t)snprintf(note, NOTE_CAPACITY, "line %zu ", table_line(table, at));
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note + length, NOTE_CAPACITY - length, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < table->note_count; i++)
        if (strcmp(table->notes[i], note) == 0)
            return;
    table->note_count++;
}

static void blank_out_controls(char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        memset(text + i, ' ', utf8_control_size(text + i, text + length));
}

Excerpt excerpt_of(Cell cell)
{
    enum { LONGEST = 40 };
    Excerpt excerpt = {{0}};
    cell = cell_content(cell);
    bool is_cut = cell_size(cell) > LONGEST;
    if (is_cut)
        for (cell.end = cell.begin + LONGEST;
             cell.end > cell.begin && utf8_is_continuation(*cell.end);)
            cell.end--;
    size_t length = cell_size(cell);
    memcpy(excerpt.text, cell.begin, length);
    blank_out_controls(excerpt.text, length);
    if (is_cut)
        memcpy(excerpt.text + length, "...", sizeof "...");
    return excerpt;
}

/* ---- Opening --------------------------------------------------------------------------------- */

static const char *name_in(Arena *arena, Cell cell)
{
    char *text = ARENA_NEW(arena, char, cell_size(cell) + 1);
    size_t length = cell_text(cell, text);
    blank_out_controls(text, length);
    Cell name = cell_trim((Cell){text, text + length});
    text[name.end - text] = '\0';
    return name.begin;
}

static void name_columns(clave_table *table)
{
    const Block *block = &table->block;
    size_t unnamed = block->has_row_names;
    table->column_count = block->shape.width;
    if (table->column_count > MAX_COLUMNS)
        arena_abandon(&table->arena,
                      FAIL(CLAVE_ERROR_FILE, "'%s' has more than %d columns, which is the limit",
                           table->name, MAX_COLUMNS));
    table->columns = ARENA_NEW(&table->arena, Column, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        Column *column = &table->columns[i];
        if (block->names && i >= unnamed)
            column->name = name_in(&table->arena, block->names->cells.items[i - unnamed].cell);
        column->is_named = column->name && *column->name;
        if (!column->is_named)
            column->name = text_format(&table->arena, "column%zu", i + 1);
        column->is_numeric = block->shape.looks[i] == LOOKS_NUMERIC;
    }
}

static void copy_missing_marks(clave_table *table)
{
    size_t count = table->options.missing_count;
    const char **marks = ARENA_NEW(&table->arena, const char *, count + 1);
    double *numbers = ARENA_NEW(&table->arena, double, count + 1);
    for (size_t i = 0; i < count; i++) {
        const char *mark = marks[i] = arena_text(&table->arena, table->options.missing[i]);
        if (!*mark || decimal_parse(mark, mark + strlen(mark), &numbers[i]) != mark + strlen(mark))
            numbers[i] = NAN;
    }
    table->dialect.missing = marks;
    table->dialect.missing_numbers = numbers;
}

static void follow_options(clave_table *table)
{
    const clave_table_options *options = &table->options;
    Dialect *dialect = &table->dialect;
    bool has_last = options->last_line > 0 && options->last_line < INT64_MAX;
    dialect->begin = table_line_start(table, options->first_line);
    dialect->end = has_last ? table_line_start(table, options->last_line + 1) : table->text.end;
    if (options->first_line > 1 && dialect->begin >= dialect->end)
        arena_abandon(&table->arena, FAIL(CLAVE_ERROR_FILE, "'%s' has no line %lld for --lines",
                                          table->name, (long long)options->first_line));
    dialect->is_comment_certain = options->comment != NULL;
    dialect->comment = options->comment ? arena_text(&table->arena, options->comment) : "#";
    copy_missing_marks(table);
}

typedef struct Opening {
    clave_table *table;
    const char *name;
} Opening;

static void lay_out(void *state)
{
    const Opening *opening = state;
    clave_table *table = opening->table;
    table->sampled.escape = table->arena.escape;
    table->name = arena_text(&table->arena, opening->name);
    follow_options(table);
    table->block = table_find_block(table, &table->sampled);
    if (!table->block.shape.width)
        arena_abandon(&table->arena,
                      FAIL(CLAVE_ERROR_FILE, "'%s' is empty: it has no header and no rows%s",
                           table->name,
                           memchr(table->dialect.begin, '#',
                                  (size_t)(table->dialect.end - table->dialect.begin))
                               ? ", unless --comment none makes rows of its comments"
                               : ""));
    table->dialect = table->block.sample->dialect;
    name_columns(table);
    table_choose_marks(table);
    table_check_above(table);
    table_guess_end(table, &table->sampled);
}

static void take_names(void *state)
{
    clave_table *table = state;
    table->name = table->binary->name;
    table->row_count = table->binary->row_count;
    table->column_count = table->binary->names.count;
    table->columns = ARENA_NEW(&table->arena, Column, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        char *name = arena_text(&table->arena, table->binary->names.items[i]);
        blank_out_controls(name, strlen(name));
        table->columns[i].name = name;
    }
}

static clave_status open_table(clave_table *table, clave_file *file)
{
    if (file->columns) {
        TRY(column_file_open(file->columns, file->name, file_take_contents(file), &table->binary));
        return arena_attempt(&table->arena, take_names, table);
    }
    table->text.contents = file_take_contents(file);
    TRY(text_file_open(file->name, table->options.encoding, &table->text));
    TRY(arena_attempt(&table->arena, lay_out, &(Opening){table, file->name}));
    return table->sampled.status;
}

clave_status clave_table_open(clave_file *file, const clave_table_options *options,
                              clave_table **out)
{
    *out = NULL;
    clave_table *table = calloc(1, sizeof *table);
    if (!table)
        return FAIL_NO_MEMORY();
    table->row_count = -1;
    if (options)
        table->options = *options;
    clave_status status = open_table(table, file);
    if (status == CLAVE_OK)
        *out = table;
    else
        clave_table_release(table);
    return status;
}

void clave_table_release(clave_table *table)
{
    if (!table)
        return;
    column_file_release(table->binary);
    file_unload(&table->text.contents);
    arena_free(&table->arena);
    arena_free(&table->sampled);
    free(table);
}

/* ---- Asking ---------------------------------------------------------------------------------- */

int32_t clave_table_is_text(const clave_table *table)
{
    return !table->binary;
}

int64_t clave_table_header_line(const clave_table *table)
{
    return table->block.header ? (int64_t)table_line(table, table->block.header) : CLAVE_NO_HEADER;
}

size_t clave_table_column_count(const clave_table *table)
{
    return table->column_count;
}

const char *clave_table_column_name(const clave_table *table, size_t column)
{
    return column < table->column_count ? table->columns[column].name : NULL;
}

/* The next character that tells names apart, in lower case. */
static int take_significant(const char **at)
{
    for (;;) {
        if (strncmp(*at, "\u00A0", 2) == 0)
            *at += 2;
        else if (strncmp(*at, "\uFF08", 3) == 0 || strncmp(*at, "\uFF09", 3) == 0)
            *at += 3;
        else if ((**at && strchr(" _.()[]", **at)) || (**at == '-' && (*at)[1]))
            ++*at;
        else
            break;
    }
    int character = (unsigned char)**at;
    *at += character != 0;
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

/* A dash at either end is a sign, not a separator. */
static bool are_alike(const char *a, const char *b)
{
    if ((*a == '-') != (*b == '-'))
        return false;
    for (int character = 1; character;)
        if ((character = take_significant(&a)) != take_significant(&b))
            return false;
    return true;
}

/* Unless the names may be a first row of data, which whoever asks by place would then lose. */
static size_t find_by_place(const clave_table *table, const char *name, size_t *column)
{
    const Block *block = &table->block;
    if (!block->names || block->names->figures || !block->shape.figure_count)
        return 0;
    size_t prefix = strlen("column");
    if (strncmp(name, "column", prefix) != 0 || name[prefix + strspn(name + prefix, "0123456789")])
        return 0;
    unsigned long long place = strtoull(name + prefix, NULL, 10);
    if (place < 1 || place > table->column_count)
        return 0;
    *column = (size_t)place - 1;
    return 1;
}

size_t clave_table_find(const clave_table *table, const char *name, size_t *column)
{
    size_t count = 0;
    for (int is_loose = 0; is_loose <= 1 && count == 0; is_loose++)
        for (size_t i = table->column_count; i-- > 0;) {
            const char *candidate = table->columns[i].name;
            if (is_loose ? are_alike(name, candidate) : strcmp(name, candidate) == 0) {
                *column = i;
                count++;
            }
        }
    return count ? count : find_by_place(table, name, column);
}

int64_t clave_table_row_count(const clave_table *table)
{
    return table->row_count;
}

int64_t clave_table_missing_count(const clave_table *table, size_t column)
{
    return column < table->column_count ? table->columns[column].missing_count : 0;
}

const char *clave_table_stray_word(const clave_table *table, size_t column)
{
    bool is_numeric = column < table->column_count && table->columns[column].is_numeric;
    return is_numeric ? table->columns[column].first_word : NULL;
}

const char *clave_table_note(const clave_table *table, size_t index)
{
    if (*table->text.note && index-- == 0)
        return table->text.note;
    return index < table->note_count ? table->notes[index] : NULL;
}
