#include "io/table/table.h"

#include "base/text.h"
#include "io/file.h"
#include "io/table/sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t table_line(const clave_table *table, const char *at)
{
    return 1 + count_line_ends(table->text.begin, at);
}

void table_note(clave_table *table, const char *at, const char *format, ...)
{
    if (table->note_count == MOST_NOTES)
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
        if ((unsigned char)text[i] < ' ' || text[i] == '\x7F')
            text[i] = ' ';
}

Excerpt excerpt_of(Cell cell)
{
    enum { LONGEST = 40 };
    Excerpt excerpt = {{0}};
    cell = cell_content(cell);
    bool is_cut = cell_size(cell) > LONGEST;
    if (is_cut)
        for (cell.end = cell.begin + LONGEST; cell.end > cell.begin && (*cell.end & 0xC0) == 0x80;)
            cell.end--;
    size_t length = encoding_to_utf8(cell.begin, cell.end, excerpt.text);
    blank_out_controls(excerpt.text, length);
    if (is_cut)
        memcpy(excerpt.text + length, "...", sizeof "...");
    return excerpt;
}

/* ---- Opening --------------------------------------------------------------------------------- */

static const char *name_in(Arena *arena, Cell cell)
{
    char *text = ARENA_NEW(arena, char, UTF8_GROWTH *cell_size(cell) + 1);
    size_t length = cell_text(cell, text);
    blank_out_controls(text, length);
    Cell name = cell_trim((Cell){text, text + length});
    text[name.end - text] = '\0';
    return name.begin;
}

static void name_columns(clave_table *table, const Sample *sample)
{
    const SampleRow *header = sample->header;
    size_t unnamed = sample->has_row_names;
    table->column_count = header ? unnamed + header->cells.count : sample->width;
    if (table->column_count > MOST_COLUMNS)
        arena_abandon(&table->arena,
                      FAIL(CLAVE_ERROR_FILE, "'%s' has more than %d columns, which is the limit",
                           table->name, MOST_COLUMNS));
    table->columns = ARENA_NEW(&table->arena, Column, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        Column *column = &table->columns[i];
        if (header && i >= unnamed)
            column->name = name_in(&table->arena, header->cells.items[i - unnamed].cell);
        column->is_named = column->name && *column->name;
        if (!column->is_named)
            column->name = text_format(&table->arena, "column%zu", i + 1);
        column->is_numeric = i < sample->width && sample->is_numeric[i];
    }
}

/* Titles are skipped in silence; anything that might have been data is not. */
static void note_doubts(clave_table *table, const Sample *sample)
{
    const SampleRow *header = sample->header;
    if (sample->units)
        table_note(table, sample->units->begin, "is taken for units, and is left out");
    if (!header || table->options.header_line)
        return;
    bool is_doubtful = header->words < header->filled;
    for (size_t i = 0; i < sample->first_data && sample->rows.items[i].begin < header->begin; i++)
        is_doubtful |= sample->rows.items[i].filled >= sample->filled;
    if (is_doubtful)
        table_note(table, header->begin,
                   "is taken for the header; --header LINE or --header none says otherwise");
}

typedef struct Opening {
    clave_table *table;
    const char *name;
    Arena scratch;
} Opening;

static void lay_out(void *state)
{
    Opening *opening = state;
    clave_table *table = opening->table;
    opening->scratch.escape = table->arena.escape;
    table->name = text_format(&table->arena, "%s", opening->name);
    Sample sample = sample_with_best_delimiter(table, &opening->scratch);
    if (!sample.header && sample.first_data == sample.rows.count)
        arena_abandon(
            &table->arena,
            FAIL(CLAVE_ERROR_FILE, "'%s' is empty: it has no header and no rows", table->name));
    table->delimiter = sample.delimiter;
    table->header = sample.header ? sample.header->begin : NULL;
    table->body = sample.body;
    name_columns(table, &sample);
    note_doubts(table, &sample);
    table_find_footer(table, &sample);
    table_choose_marks(table, &sample);
}

static clave_status open_table(clave_table *table, clave_file *file)
{
    table->text.contents = file_take_contents(file);
    TRY(text_file_open(file->name, &table->text));
    Opening opening = {.table = table, .name = file->name};
    clave_status status = arena_attempt(&table->arena, lay_out, &opening);
    arena_free(&opening.scratch);
    return status != CLAVE_OK ? status : opening.scratch.status;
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
    file_unload(&table->text.contents);
    arena_free(&table->arena);
    free(table);
}

/* ---- Asking ---------------------------------------------------------------------------------- */

int64_t clave_table_header_line(const clave_table *table)
{
    return table->header ? (int64_t)table_line(table, table->header) : CLAVE_NO_HEADER;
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
    return count;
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
    return index < table->note_count ? table->notes[index] : NULL;
}
