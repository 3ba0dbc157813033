/* The body is cut into chunks at line ends. Counting each chunk's lines bounds its rows, so every
 * thread parses straight into the final arrays. A cut may fall inside a quoted cell: that shows
 * when the chunk before it ends elsewhere, and the chunk is then parsed again from there. */
#include "io/table/parse.h"

#include "core/system.h"
#include "io/table/categorical.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 20, CHUNK_BYTES_PER_COLUMN = 1 << 10 };

/* What one chunk has seen of one column. Its values are integers until it turns float. */
typedef struct Findings {
    bool is_float, has_numbers, has_fractions;
    uint64_t integer_bits; /* of all the magnitudes that have turned float, less one */
    size_t missing_count;
    Cell first_boolean;
} Findings;

typedef struct Chunk {
    const char *begin, *limit;
    const char *end; /* where its last row ended */
    size_t first_slot, slot_count, row_count;
    Findings *all_findings;
    Sighting oddities[ODDITY_COUNT];
    Fault fault;
    bool is_out_of_memory;
} Chunk;

typedef struct Parse Parse;
struct Parse {
    clave_table *table;
    clave_type float_type;
    ParsedColumn *columns;
    size_t column_count, chunk_count;
    Chunk *chunks;
    Findings *all_findings;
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

static void turn_float(Findings *findings, CellValue *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int64_t integer = values[i].integer;
        findings->integer_bits |= (uint64_t)(integer > 0 ? integer - 1 : integer ? ~integer : 0);
        values[i].real = (double)integer;
    }
}

static inline void findings_add(Findings *findings, CellKind kind, Cell cell)
{
    if (kind == CELL_MISSING)
        findings->missing_count++;
    else if (kind != CELL_BOOLEAN)
        findings->has_numbers = true;
    else if (!findings->first_boolean.begin)
        findings->first_boolean = cell;
    findings->has_fractions |= kind == CELL_FLOAT;
}

/* False if the cell is not what the column has been taken to hold. */
static inline bool store_cell(const Rows *rows, size_t index, Findings *findings, CellValue *values,
                              size_t row)
{
    const clave_table *table = rows->table;
    const Column *column = &table->columns[index];
    Cell cell = rows->cells[index];
    if (column->first_word) {
        values[row] = word_place(rows, cell);
        return true;
    }
    CellKind kind = cell_read(cell, column->mark, &values[row]);
    if (*table->dialect.missing && dialect_marks_missing(&table->dialect, cell)) {
        kind = CELL_MISSING;
        values[row].real = NAN;
    }
    if (kind == CELL_TEXT || (kind == CELL_NUMERAL && !column->has_numerals))
        return false;
    findings_add(findings, kind, cell);
    bool is_float = kind == CELL_FLOAT || kind == CELL_MISSING;
    if (column->has_numerals) {
        values[row] = word_place(rows, cell);
    } else if (is_float && !findings->is_float) {
        turn_float(findings, values, row);
        findings->is_float = true;
    } else if (!is_float && findings->is_float) {
        turn_float(findings, &values[row], 1);
    }
    return true;
}

static void parse_rows(const Parse *parse, Chunk *chunk, Rows *rows, Findings *all_findings)
{
    for (; rows_next(rows); chunk->row_count++)
        for (size_t i = 0; i < parse->column_count; i++) {
            size_t column = parse->columns[i].column;
            CellValue *values = parse->columns[i].values + chunk->first_slot;
            if (!store_cell(rows, column, &all_findings[i], values, chunk->row_count)) {
                chunk->fault = (Fault){rows->begin, column, rows->cells[column]};
                return;
            }
        }
    chunk->fault.row = rows->stop;
}

/* It works on copies, so that threads do not fight over neighbouring chunks' cache lines. */
static void parse_chunk(const Parse *parse, Chunk *shared)
{
    Chunk chunk = {.begin = shared->begin,
                   .limit = shared->limit,
                   .first_slot = shared->first_slot,
                   .all_findings = shared->all_findings};
    Cell *cells = calloc(parse->table->column_count, sizeof *cells);
    Findings *all_findings = calloc(parse->column_count + 1, sizeof *all_findings);
    chunk.is_out_of_memory = !cells || !all_findings;
    if (cells && all_findings) {
        Rows rows = rows_between(parse->table, chunk.begin, chunk.limit, cells);
        parse_rows(parse, &chunk, &rows, all_findings);
        chunk.end = rows.scanner.at;
        memcpy(chunk.oddities, rows.oddities, sizeof chunk.oddities);
        memcpy(chunk.all_findings, all_findings, parse->column_count * sizeof *all_findings);
    }
    free(cells);
    free(all_findings);
    *shared = chunk;
}

static clave_status cut_chunks(Parse *parse)
{
    const char *at = parse->table->block.body, *end = parse->table->body_end;
    size_t size = CHUNK_BYTES + CHUNK_BYTES_PER_COLUMN * parse->column_count;
    size_t most = (size_t)(end - at) / size + 1;
    parse->chunks = calloc(most, sizeof *parse->chunks);
    parse->all_findings = calloc(most * parse->column_count + 1, sizeof *parse->all_findings);
    if (!parse->chunks || !parse->all_findings)
        return FAIL_NO_MEMORY();
    for (; at < end; parse->chunk_count++) {
        Chunk *chunk = &parse->chunks[parse->chunk_count];
        chunk->begin = at;
        chunk->limit = at = (size_t)(end - at) > size ? next_line(at + size, end) : end;
        chunk->all_findings = parse->all_findings + parse->chunk_count * parse->column_count;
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
static clave_status join_column(const Parse *parse, size_t index, bool *must_repeat)
{
    ParsedColumn *parsed = &parse->columns[index];
    Column *column = &parse->table->columns[parsed->column];
    Findings total = {0};
    for (size_t i = parse->chunk_count; i-- > 0;) {
        const Findings *findings = &parse->chunks[i].all_findings[index];
        total.is_float |= findings->is_float;
        total.has_numbers |= findings->has_numbers;
        total.has_fractions |= findings->has_fractions;
        total.integer_bits |= findings->integer_bits;
        total.missing_count += findings->missing_count;
        total.first_boolean =
            findings->first_boolean.begin ? findings->first_boolean : total.first_boolean;
    }
    Cell boolean = total.first_boolean;
    if (boolean.begin && total.has_numbers)
        return table_resolve_fault(parse->table, &(Fault){boolean.begin, parsed->column, boolean});
    parsed->type = total.has_numbers ? CLAVE_I64 : CLAVE_BOOL;
    if (total.is_float || (!total.has_numbers && !boolean.begin))
        parsed->type = CLAVE_F64;
    column->missing_count = (int64_t)total.missing_count;
    for (size_t i = 0, row = 0; i < parse->chunk_count; row += parse->chunks[i++].row_count) {
        const Chunk *chunk = &parse->chunks[i];
        if (row != chunk->first_slot)
            memmove(parsed->values + row, parsed->values + chunk->first_slot,
                    chunk->row_count * sizeof(CellValue));
        if (total.is_float && !chunk->all_findings[index].is_float && !column->has_numerals)
            turn_float(&total, parsed->values + row, chunk->row_count);
    }
    /* Beside fractions, f32 is asked for in the knowledge that it rounds. */
    int exact_bits =
        parse->float_type == CLAVE_F32 && !total.has_fractions ? FLT_MANT_DIG : DBL_MANT_DIG;
    if (total.integer_bits >> exact_bits && !column->has_numerals)
        column->has_numerals = *must_repeat = true;
    return CLAVE_OK;
}

static void count_rows(const Parse *parse)
{
    Sighting oddities[ODDITY_COUNT] = {{0}};
    parse->table->row_count = 0;
    for (const Chunk *chunk = parse->chunks; chunk < parse->chunks + parse->chunk_count; chunk++) {
        parse->table->row_count += (int64_t)chunk->row_count;
        for (Oddity i = 0; i < ODDITY_COUNT; i++)
            sighting_add(&oddities[i], chunk->oddities[i].first, chunk->oddities[i].count);
    }
    table_note_oddities(parse->table, oddities);
}

/* The table may have turned out to end earlier. */
static void cut_off_chunks(Parse *parse)
{
    const char *end = parse->table->body_end;
    while (parse->chunk_count && parse->chunks[parse->chunk_count - 1].begin >= end)
        parse->chunk_count--;
    for (size_t i = 0; i < parse->chunk_count; i++)
        if (parse->chunks[i].limit > end)
            parse->chunks[i].limit = end;
}

static clave_status run_parse(Parse *parse)
{
    TRY(cut_chunks(parse));
    TRY(allocate_slots(parse));
    for (bool must_repeat = true; must_repeat;) {
        Fault fault;
        TRY(parse_chunks(parse, &fault));
        must_repeat = fault.row != NULL;
        if (fault.row) {
            TRY(table_resolve_fault(parse->table, &fault));
            cut_off_chunks(parse);
            continue;
        }
        for (size_t i = 0; i < parse->column_count; i++)
            TRY(join_column(parse, i, &must_repeat));
    }
    count_rows(parse);
    return CLAVE_OK;
}

clave_status table_parse(clave_table *table, clave_type float_type, ParsedColumn *columns,
                         size_t count)
{
    Parse parse = {table, float_type, columns, count};
    clave_status status = run_parse(&parse);
    free(parse.chunks);
    free(parse.all_findings);
    return status;
}
