#include "io/table/categorical.h"

#include "core/decimal/decimal.h"
#include "core/dictionary.h"
#include "core/integer.h"

#include <clave/unstable/core.h>
#include <string.h>

enum { MANY_ROWS = 1 << 16 };

typedef struct TextColumn {
    Arena arena;
    const clave_table *table;
    const Column *column;
    CellValue *places;
    Dictionary cells; /* as they are written; two spellings of a word are merged later */
    const char **words;
    size_t word_count;
} TextColumn;

static Cell cell_at(const clave_table *table, CellValue place)
{
    Cell cell = {table->text.begin, table->text.begin};
    if (place.integer < 0)
        return cell;
    Scanner scanner =
        dialect_scanner(&table->dialect, cell.begin + (place.integer >> QUOTING_BITS));
    scanner.quoting = (Quoting)(place.integer & ((1 << QUOTING_BITS) - 1));
    scan_cell(&scanner, &cell);
    return cell;
}

static const char *spell_word(Arena *arena, Cell cell)
{
    char *word = ARENA_NEW(arena, char, cell_size(cell) + 1);
    return word_of(arena, (Bytes){word, cell_text(cell, word)});
}

/* Without decimal commas, separators or currency signs, as other numbers are printed. */
static const char *spell_numeral(Arena *arena, Cell cell, DecimalMark mark)
{
    char plain[SPELLING_CAPACITY];
    CellValue value;
    CellKind kind = cell_read(cell, mark, &value);
    Cell content = cell_content(cell);
    size_t length = kind == CELL_MISSING ? 0 : cell_respell(cell, mark, plain);
    if (kind == CELL_NUMERAL && (!length || *content.begin == '+') &&
        decimal_parse(content.begin, content.end, &value.real) == content.end)
        return arena_string(arena, content.begin, cell_size(content));
    return arena_string(arena, plain, length ? length : decimal_format_f64(value.real, plain));
}

static const char *spell(TextColumn *text, Cell cell)
{
    const Column *column = text->column;
    if (dialect_marks_missing(&text->table->dialect, cell))
        return column->first_word ? "NA" : "nan";
    return column->first_word ? spell_word(&text->arena, cell)
                              : spell_numeral(&text->arena, cell, column->mark);
}

/* Among k of n distinct words, about k^2 / 2n repeat. Ids and times of day seldom do, and the sort
 * of the words merges those that do. */
static bool seldom_repeats(const TextColumn *text, int64_t done)
{
    int64_t rows = text->table->row_count, repeats = done - (int64_t)text->cells.strings.count;
    return done == MANY_ROWS && rows <= INT32_MAX &&
           (double)repeats < (double)done * (double)done / (double)rows / 2;
}

/* Each index takes half the room of a place, so it overwrites only those that have been read. */
static void index_rows(void *state)
{
    TextColumn *text = state;
    int64_t done = 0, rows = text->table->row_count;
    while (done < rows && !seldom_repeats(text, done)) {
        size_t count = (size_t)min_i64(rows - done, DICTIONARY_BATCH);
        Bytes cells[DICTIONARY_BATCH];
        int32_t indices[DICTIONARY_BATCH];
        for (size_t i = 0; i < count; i++) {
            Cell cell = cell_at(text->table, text->places[(size_t)done + i]);
            cells[i] = (Bytes){cell.begin, cell_size(cell)};
        }
        dictionary_indices(&text->cells, cells, count, indices);
        memcpy((int32_t *)text->places + done, indices, count * sizeof *indices);
        done += (int64_t)count;
    }
    text->words = ARENA_NEW(&text->arena, const char *,
                            text->cells.strings.count + (size_t)(rows - done) + 1);
    for (; text->word_count < text->cells.strings.count; text->word_count++) {
        Bytes cell = text->cells.strings.items[text->word_count];
        text->words[text->word_count] = spell(text, (Cell){cell.first, cell.first + cell.length});
    }
    for (; done < rows; done++) {
        int32_t index = (int32_t)text->word_count++;
        text->words[index] = spell(text, cell_at(text->table, text->places[done]));
        memcpy((int32_t *)text->places + done, &index, sizeof index);
    }
}

clave_status table_make_text(const clave_table *table, const Column *column, CellValue *places,
                             clave_context *context, clave_array **out)
{
    TextColumn text = {.table = table, .column = column, .places = places};
    text.cells.arena = &text.arena;
    text.arena.grows_large = table->row_count > MANY_ROWS;
    clave_status status = arena_attempt(&text.arena, index_rows, &text);
    const int32_t *indices = (const int32_t *)places;
    size_t count = text.word_count;
    if (status == CLAVE_OK)
        status = column->first_word
                     ? clave_array_create_text(context, count, text.words, table->row_count,
                                               indices, column->first_word, out)
                     : clave_array_create_numerals(context, count, text.words, table->row_count,
                                                   indices, out);
    arena_free(&text.arena);
    return status;
}
