/* The body is cut into chunks at line ends. Counting each chunk's lines bounds its rows, so every
 * thread parses straight into the final arrays. A cut may fall inside a quoted cell: that shows
 * when the chunk before it ends elsewhere, and the chunk is then parsed again from there. */
#include "io/table/parse.h"

#include "base/system.h"
#include "io/table/words.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 20, CHUNK_BYTES_PER_COLUMN = 1 << 10 };

/* What one chunk has seen of one column. Its values are integers until it turns float. */
typedef struct Tally {
    bool is_float, has_numbers;
    size_t missing_count;
    Cell first_boolean;
} Tally;

typedef struct Chunk {
    const char *begin, *limit;
    const char *end; /* where its last row ended */
    size_t first_slot, slot_count, row_count;
    Tally *tallies;
    Sighting short_rows, hollow_rows;
    Fault fault;
    bool is_out_of_memory;
} Chunk;

typedef struct Parse Parse;
struct Parse {
    clave_table *table;
    ParsedColumn *columns;
    size_t column_count, chunk_count;
    Chunk *chunks;
    Tally *tallies;
    void (*step)(const Parse *parse, Chunk *chunk);
    atomic_size_t next_chunk;
};

static void take_chunks(void *state, size_t thread)
{
    (void)thread;
    Parse *parse = state;
    for (size_t index; (index = parse->next_chunk++) < parse->chunk_count;)
        parse->step(parse, &parse->chunks[index]);
}

static void for_each_chunk(Parse *parse, void (*step)(const Parse *parse, Chunk *chunk))
{
    size_t threads = system_processor_count();
    parse->step = step;
    parse->next_chunk = 0;
    system_run_parallel(threads < parse->chunk_count ? threads : parse->chunk_count, take_chunks,
                        parse);
}

static void count_slots(const Parse *parse, Chunk *chunk)
{
    chunk->slot_count =
        count_line_ends(chunk->begin, chunk->limit) + (chunk->limit == parse->table->text.end);
}

static void turn_float(CellValue *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i].real = (double)values[i].integer;
}

static inline bool store_cell(Cell cell, DecimalMark mark, Tally *tally, CellValue *values,
                              size_t row)
{
    CellKind kind = cell_read(cell, mark, &values[row]);
    if (kind == CELL_TEXT)
        return false;
    if (kind == CELL_MISSING)
        tally->missing_count++;
    else if (kind != CELL_BOOLEAN)
        tally->has_numbers = true;
    else if (!tally->first_boolean.begin)
        tally->first_boolean = cell;
    bool is_float = kind == CELL_FLOAT || kind == CELL_MISSING;
    if (is_float && !tally->is_float) {
        turn_float(values, row);
        tally->is_float = true;
    } else if (!is_float && tally->is_float) {
        turn_float(&values[row], 1);
    }
    return true;
}

/* Between delimiters, the cells that a short row lacks are its last. Between spaces, there is no
 * telling which they are. */
static void parse_rows(const Parse *parse, Chunk *chunk, Rows *rows, Tally *tallies)
{
    const clave_table *table = parse->table;
    for (; rows_next(rows); chunk->row_count++) {
        if (rows->cell_count != table->column_count) {
            if (rows->cell_count > table->column_count || table->delimiter == DELIMITER_SPACES) {
                chunk->fault = (Fault){.row = rows->begin, .cell_count = rows->cell_count};
                return;
            }
            sighting_add(&chunk->short_rows, rows->begin, 1);
        }
        for (size_t i = 0; i < parse->column_count; i++) {
            size_t column = parse->columns[i].column;
            CellValue *values = parse->columns[i].values + chunk->first_slot;
            if (table->columns[column].first_word) {
                values[chunk->row_count] = word_place(table, rows->cells[column]);
            } else if (!store_cell(rows->cells[column], table->columns[column].mark, &tallies[i],
                                   values, chunk->row_count)) {
                chunk->fault = (Fault){rows->begin, rows->cell_count, column, rows->cells[column]};
                return;
            }
        }
    }
}

/* It works on copies, so that threads do not fight over neighbouring chunks' cache lines. */
static void parse_chunk(const Parse *parse, Chunk *shared)
{
    Chunk chunk = {.begin = shared->begin,
                   .limit = shared->limit,
                   .first_slot = shared->first_slot,
                   .tallies = shared->tallies};
    Cell *cells = calloc(parse->table->column_count, sizeof *cells);
    Tally *tallies = calloc(parse->column_count + 1, sizeof *tallies);
    chunk.is_out_of_memory = !cells || !tallies;
    if (cells && tallies) {
        Rows rows = rows_between(parse->table, chunk.begin, chunk.limit, cells);
        parse_rows(parse, &chunk, &rows, tallies);
        chunk.end = rows.scanner.at;
        chunk.hollow_rows = rows.hollow_rows;
        memcpy(chunk.tallies, tallies, parse->column_count * sizeof *tallies);
    }
    free(cells);
    free(tallies);
    *shared = chunk;
}

static clave_status cut_chunks(Parse *parse)
{
    const char *at = parse->table->body, *end = parse->table->body_end;
    size_t size = CHUNK_BYTES + CHUNK_BYTES_PER_COLUMN * parse->column_count;
    size_t most = (size_t)(end - at) / size + 1;
    parse->chunks = calloc(most, sizeof *parse->chunks);
    parse->tallies = calloc(most * parse->column_count + 1, sizeof *parse->tallies);
    if (!parse->chunks || !parse->tallies)
        return FAIL_NO_MEMORY();
    for (; at < end; parse->chunk_count++) {
        Chunk *chunk = &parse->chunks[parse->chunk_count];
        chunk->begin = at;
        chunk->limit = at = (size_t)(end - at) > size ? next_line(at + size, end) : end;
        chunk->tallies = parse->tallies + parse->chunk_count * parse->column_count;
    }
    return CLAVE_OK;
}

static clave_status allocate_slots(Parse *parse)
{
    for_each_chunk(parse, count_slots);
    size_t slots = 0;
    for (size_t i = 0; i < parse->chunk_count; slots += parse->chunks[i++].slot_count)
        parse->chunks[i].first_slot = slots;
    uint64_t bytes = (uint64_t)slots * sizeof(CellValue);
    bool are_files = bytes > spill_free_memory() / 2 / (parse->column_count + 1);
    for (ParsedColumn *column = parse->columns; column < parse->columns + parse->column_count;
         column++) {
        TRY(spill_create(bytes, are_files, &column->spill));
        column->values = (CellValue *)column->spill->bytes;
    }
    return CLAVE_OK;
}

/* Parses everything, and gives the first fault in the file. */
static clave_status parse_chunks(Parse *parse, Fault *fault)
{
    *fault = (Fault){0};
    for_each_chunk(parse, parse_chunk);
    for (size_t i = 0; i < parse->chunk_count && !fault->row; i++) {
        Chunk *chunk = &parse->chunks[i];
        if (i > 0 && chunk->begin != chunk[-1].end) {
            chunk->begin = chunk[-1].end;
            parse_chunk(parse, chunk);
        }
        if (chunk->is_out_of_memory)
            return FAIL_NO_MEMORY();
        *fault = chunk->fault;
    }
    return CLAVE_OK;
}

/* Gives the chunks one type, and closes the gaps left by lines that were not rows. */
static clave_status join_column(const Parse *parse, size_t index)
{
    ParsedColumn *parsed = &parse->columns[index];
    Tally total = {0};
    for (size_t i = parse->chunk_count; i-- > 0;) {
        const Tally *tally = &parse->chunks[i].tallies[index];
        total.is_float |= tally->is_float;
        total.has_numbers |= tally->has_numbers;
        total.missing_count += tally->missing_count;
        total.first_boolean =
            tally->first_boolean.begin ? tally->first_boolean : total.first_boolean;
    }
    Cell boolean = total.first_boolean;
    if (boolean.begin && total.has_numbers)
        return table_resolve_fault(parse->table,
                                   &(Fault){boolean.begin, 0, parsed->column, boolean});
    parsed->type = total.has_numbers ? CLAVE_I64 : CLAVE_BOOL;
    if (total.is_float || (!total.has_numbers && !boolean.begin))
        parsed->type = CLAVE_F64;
    parse->table->columns[parsed->column].missing_count = (int64_t)total.missing_count;
    for (size_t i = 0, row = 0; i < parse->chunk_count; row += parse->chunks[i++].row_count) {
        const Chunk *chunk = &parse->chunks[i];
        if (row != chunk->first_slot)
            memmove(parsed->values + row, parsed->values + chunk->first_slot,
                    chunk->row_count * sizeof(CellValue));
        if (total.is_float && !chunk->tallies[index].is_float)
            turn_float(parsed->values + row, chunk->row_count);
    }
    return CLAVE_OK;
}

static void count_rows(const Parse *parse)
{
    clave_table *table = parse->table;
    Sighting short_rows = {0}, hollow_rows = {0};
    table->row_count = 0;
    for (size_t i = 0; i < parse->chunk_count; i++) {
        const Chunk *chunk = &parse->chunks[i];
        table->row_count += (int64_t)chunk->row_count;
        sighting_add(&short_rows, chunk->short_rows.first, chunk->short_rows.count);
        sighting_add(&hollow_rows, chunk->hollow_rows.first, chunk->hollow_rows.count);
    }
    if (short_rows.count)
        table_note(table, short_rows.first,
                   "has fewer than %zu cells, so its last count as missing (such rows: %zu)",
                   table->column_count, short_rows.count);
    if (hollow_rows.count)
        table_note(table, hollow_rows.first,
                   "has only empty cells, and is left out (such rows: %zu)", hollow_rows.count);
}

static clave_status run_parse(Parse *parse)
{
    TRY(cut_chunks(parse));
    TRY(allocate_slots(parse));
    for (;;) {
        Fault fault;
        TRY(parse_chunks(parse, &fault));
        if (!fault.row)
            break;
        TRY(table_resolve_fault(parse->table, &fault));
    }
    for (size_t i = 0; i < parse->column_count; i++)
        TRY(join_column(parse, i));
    count_rows(parse);
    return CLAVE_OK;
}

clave_status table_parse(clave_table *table, ParsedColumn *columns, size_t count)
{
    Parse parse = {.table = table, .columns = columns, .column_count = count};
    clave_status status = run_parse(&parse);
    free(parse.chunks);
    free(parse.tallies);
    return status;
}
