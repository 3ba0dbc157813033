#include "io/table/write.h"

#include "core/dictionary.h"
#include "core/text.h"
#include "io/common/columns.h"
#include "io/common/utf8.h"
#include "io/table/numbers.h"
#include "io/table/rows.h"

#include <clave/unstable/core.h>
#include <string.h>

enum { FLUSH_BYTES = 256 << 10 };

/* Everything here runs under arena_attempt. */
typedef struct Writer {
    Arena arena;
    Draft *draft;
    Results results;
    const clave_table *table; /* to append to, or NULL */
    const uint8_t *keep;
    Numbers numbers;
    Text pending;
    char *scratch;
    size_t scratch_size;
} Writer;

static void require(Writer *writer, clave_status status)
{
    if (status != CLAVE_OK)
        arena_abandon(&writer->arena, status);
}

static char *scratch(Writer *writer, size_t size)
{
    if (size >= writer->scratch_size) {
        writer->scratch = arena_allocate(&writer->arena, size + 1, 2);
        writer->scratch_size = 2 * (size + 1);
    }
    return writer->scratch;
}

static void flush(Writer *writer)
{
    require(writer, draft_write(writer->draft, writer->pending.characters, writer->pending.length));
    writer->pending.length = 0;
}

static bool needs_quotes(const char *text, size_t length, char delimiter)
{
    if (length == 0)
        return delimiter == DELIMITER_SPACES;
    for (size_t i = 0; i < length; i++)
        if (text[i] == delimiter || text[i] == '"' || text[i] == '\n' || text[i] == '\r' ||
            text[i] == '\t')
            return true;
    return text[0] == '#' || text[0] == ' ' || text[length - 1] == ' ';
}

static bool has_controls(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (utf8_control_size(text + i, text + length))
            return true;
    return false;
}

/* Tabs and line feeds only move on. */
static void add_visibly(Text *to, const char *text, size_t length)
{
    for (const char *at = text, *end = text + length; at < end;) {
        size_t size = *at == '\t' || *at == '\n' ? 0 : utf8_control_size(at, end);
        if (size == 0)
            text_append(to, at++, 1);
        for (; size > 0; size--)
            text_add(to, "\\x%02x", (uint8_t)*at++);
    }
}

static void spell(const Writer *writer, Text *to, const char *text, size_t length, bool is_quoted)
{
    void (*add)(Text *, const char *, size_t) =
        writer->results.go_to_terminal ? add_visibly : text_append;
    text_append(to, "\"", is_quoted);
    text_append(to, "'", cell_is_live((Cell){text, text + length}));
    for (const char *quote; (quote = memchr(text, '"', length)); text = quote + 1) {
        add(to, text, (size_t)(quote - text));
        text_append(to, "\"\"", 2);
        length -= (size_t)(quote + 1 - text);
    }
    add(to, text, length);
    text_append(to, "\"", is_quoted);
}

/* With the delimiter after it. */
static void add_text(Writer *writer, const char *text, size_t length)
{
    bool is_quoted = needs_quotes(text, length, writer->numbers.delimiter);
    spell(writer, &writer->pending, text, length, is_quoted);
    text_append(&writer->pending, &writer->numbers.delimiter, 1);
}

/* Alone on its line, an empty word needs quotes to be a row. */
static Cell spell_word(Writer *writer, const char *word)
{
    Bytes bytes = word_bytes(&writer->arena, word);
    size_t length = bytes.length;
    Cell text = {bytes.first, bytes.first + length};
    bool is_alone = writer->results.count == 1 && !writer->table;
    bool is_quoted =
        needs_quotes(text.begin, length, writer->numbers.delimiter) || (!length && is_alone);
    if (!is_quoted && !cell_is_live(text) && !has_controls(text.begin, length))
        return text;
    Text spelt = {.arena = &writer->arena};
    spell(writer, &spelt, text.begin, length, is_quoted);
    return (Cell){spelt.characters, spelt.characters + spelt.length};
}

/* One more, which is empty, stands for any code that a caller has written out of range. */
static void spell_words(Writer *writer, const clave_array *array, Series *series)
{
    const char *const *words = clave_array_words(array, &series->word_count);
    if (!words)
        return;
    Cell *spelt = ARENA_NEW(&writer->arena, Cell, series->word_count + 1);
    size_t longest = 0;
    for (size_t i = 0; i <= series->word_count; i++) {
        spelt[i] = spell_word(writer, i < series->word_count ? words[i] : "");
        longest = cell_size(spelt[i]) > longest ? cell_size(spelt[i]) : longest;
    }
    series->words = spelt;
    writer->numbers.word_bytes += longest;
}

static bool is_column_name(const clave_table *table, const char *name)
{
    for (size_t i = 0; table && i < table->column_count; i++)
        if (strcmp(table->columns[i].name, name) == 0)
            return true;
    return false;
}

/* A spreadsheet would run "-a" as a formula of its own, and "2" would read back as data. In
 * brackets they say the same, and stay text. */
static const char *heading_for(Writer *writer, const char *name)
{
    if (strchr("=+-@", *name) || cell_look((Cell){name, name + strlen(name)}) == LOOKS_NUMERIC)
        name = text_format(&writer->arena, "(%s)", name);
    const char *heading = name;
    for (size_t copy = 2; is_column_name(writer->table, heading); copy++)
        heading = text_format(&writer->arena, "%s_%zu", name, copy);
    return heading;
}

/* A column's name has spaces for the control characters that its cell had. */
static void add_name(Writer *writer, size_t index)
{
    const Block *block = &writer->table->block;
    const Column *column = &writer->table->columns[index];
    if (!column->is_named) {
        add_text(writer, column->name, block->names ? 0 : strlen(column->name));
        return;
    }
    Cell cell = block->names->cells.items[index - block->has_row_names].cell;
    char *text = scratch(writer, cell_size(cell));
    Cell name = cell_trim((Cell){text, text + cell_text(cell, text)});
    add_text(writer, name.begin, cell_size(name));
}

static void add_header(Writer *writer)
{
    for (size_t i = 0; writer->table && i < writer->table->column_count; i++)
        add_name(writer, i);
    for (size_t i = 0; i < writer->results.count; i++) {
        const char *heading = heading_for(writer, writer->results.names[i]);
        add_text(writer, heading, strlen(heading));
    }
    writer->pending.characters[writer->pending.length - 1] = '\n';
}

static void map_results(Writer *writer)
{
    Numbers *numbers = &writer->numbers;
    numbers->series_count = writer->results.count;
    numbers->series = ARENA_NEW(&writer->arena, Series, numbers->series_count);
    for (size_t i = 0; i < numbers->series_count; i++) {
        clave_array *array = writer->results.arrays[i];
        Series *series = &numbers->series[i];
        *series = (Series){.type = clave_array_type(array), .step = clave_array_rank(array) > 0};
        spell_words(writer, array, series);
        /* Mapping an array again would end its first mapping. */
        size_t first = 0;
        while (writer->results.arrays[first] != array)
            first++;
        if (first < i)
            series->elements = numbers->series[first].elements;
        else
            require(writer, clave_array_map(array, &series->elements));
        series->time = time_type_named(clave_array_time(array));
        series->shown =
            time_unit_needed(series->time.unit, series->elements, (size_t)clave_array_size(array));
    }
}

static void write_results(void *state)
{
    Writer *writer = state;
    if (writer->results.count == 1) {
        const clave_array *array = writer->results.arrays[0];
        size_t rank = clave_array_rank(array);
        writer->numbers.item_count = (size_t)clave_array_size(array);
        if (rank > 1)
            writer->numbers.items_per_line = (size_t)clave_array_shape(array)[rank - 1];
    } else {
        int64_t length = 1;
        require(writer, results_check_columns(&writer->results, NULL, &length));
        writer->numbers.item_count = (size_t)length;
        add_header(writer);
    }
    map_results(writer);
    flush(writer);
    require(writer, numbers_write(&writer->numbers, writer->draft));
}

/* Spaces, quotes, commas and whatever else might need work all lie outside this range. */
static bool is_simple(Cell cell)
{
    bool is_inside = cell.begin < cell.end;
    for (const char *at = cell.begin; at < cell.end; at++)
        is_inside &= *at >= '-' && *at <= '~';
    return is_inside && !cell_is_live(cell);
}

/* Numbers lose decimal commas and thousands separators, to match the new columns beside them. */
static void add_cell(Writer *writer, const Column *column, Cell cell)
{
    if (is_simple(cell) && !(column->is_numeric && column->mark == MARK_COMMA)) {
        text_append(&writer->pending, cell.begin, cell_size(cell));
        text_append(&writer->pending, &writer->numbers.delimiter, 1);
        return;
    }
    char *text = scratch(writer, SPELLING_CAPACITY + cell_size(cell));
    size_t length = column->is_numeric ? cell_respell(cell, column->mark, text) : 0;
    add_text(writer, text, length ? length : cell_text(cell, text));
}

static void write_table_and_results(void *state)
{
    Writer *writer = state;
    const clave_table *table = writer->table;
    int64_t kept = 0;
    for (int64_t row = 0; row < table->row_count; row++)
        kept += !writer->keep || writer->keep[row];
    require(writer, results_check_columns(&writer->results, "the table", &kept));
    map_results(writer);
    add_header(writer);
    Cell *cells = ARENA_NEW(&writer->arena, Cell, table->column_count);
    Rows rows = rows_between(table, table->block.body, table->body_end, cells);
    size_t item = 0;
    for (int64_t row = 0; row < table->row_count && rows_next(&rows); row++) {
        if (writer->keep && !writer->keep[row])
            continue;
        for (size_t i = 0; i < table->column_count; i++)
            add_cell(writer, &table->columns[i], cells[i]);
        char *text = scratch(writer, numbers_item_capacity(&writer->numbers));
        text_append(&writer->pending, text, numbers_format(&writer->numbers, item++, 1, text));
        if (writer->pending.length >= FLUSH_BYTES)
            flush(writer);
        if (draft_is_unwanted(writer->draft))
            return;
    }
    flush(writer);
}

static clave_status run_writer(Writer *writer, char delimiter, void (*work)(void *state))
{
    writer->numbers = (Numbers){.items_per_line = 1, .delimiter = delimiter};
    writer->pending.arena = &writer->arena;
    clave_status status = arena_attempt(&writer->arena, work, writer);
    arena_free(&writer->arena);
    return status;
}

clave_status table_write(Draft *draft, char delimiter, Results results)
{
    return run_writer(&(Writer){.draft = draft, .results = results}, delimiter, write_results);
}

clave_status table_write_appended(Draft *draft, char delimiter, const clave_table *table,
                                  const uint8_t *keep, Results results)
{
    Writer writer = {.draft = draft, .results = results, .table = table, .keep = keep};
    return run_writer(&writer, delimiter, write_table_and_results);
}
