#include "io/table/words.h"

#include "core/decimal/decimal.h"
#include "core/hash.h"
#include "core/text.h"

#include <clave/unstable/core.h>
#include <string.h>

typedef struct Dictionary {
    Arena arena;
    const clave_table *table;
    const Column *column;
    CellValue *places;
    Map indices;
    LIST(const char *) words;
} Dictionary;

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
    size_t length = cell_text(cell, word);
    if (strlen(word) == length)
        return word;
    Text whole = {.arena = arena};
    for (const char *part = word; part <= word + length; part += strlen(part) + 1)
        text_add(&whole, "%s%s", part > word ? WORD_NUL : "", part);
    return text_string(&whole);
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

static const char *spell(Dictionary *dictionary, Cell cell)
{
    const Column *column = dictionary->column;
    if (dialect_marks_missing(&dictionary->table->dialect, cell))
        return column->first_word ? "NA" : "nan";
    return column->first_word ? spell_word(&dictionary->arena, cell)
                              : spell_numeral(&dictionary->arena, cell, column->mark);
}

/* By the cell as it is written. Two spellings of one word are merged later, with the sorting. */
static int32_t index_of(Dictionary *dictionary, Cell cell)
{
    void **known = map_place(&dictionary->indices, cell.begin, cell_size(cell));
    if (!*known) {
        const char *word = spell(dictionary, cell);
        int32_t *index = *known = ARENA_NEW(&dictionary->arena, int32_t, 1);
        *index = (int32_t)LIST_PUSH(&dictionary->arena, dictionary->words, word);
    }
    return *(const int32_t *)*known;
}

/* Each index takes half the room of a place, so it overwrites only those that have been read. */
static void index_rows(void *state)
{
    Dictionary *dictionary = state;
    for (int64_t row = 0; row < dictionary->table->row_count; row++) {
        int32_t index = index_of(dictionary, cell_at(dictionary->table, dictionary->places[row]));
        memcpy((char *)dictionary->places + row * (int64_t)sizeof index, &index, sizeof index);
    }
}

clave_status table_make_text(const clave_table *table, const Column *column, CellValue *places,
                             clave_context *context, clave_array **out)
{
    Dictionary dictionary = {.table = table, .column = column, .places = places};
    dictionary.indices.arena = &dictionary.arena;
    clave_status status = arena_attempt(&dictionary.arena, index_rows, &dictionary);
    const char *const *words = dictionary.words.items;
    const int32_t *indices = (const int32_t *)places;
    size_t count = dictionary.words.count;
    if (status == CLAVE_OK)
        status = column->first_word
                     ? clave_array_create_text(context, count, words, table->row_count, indices,
                                               column->first_word, out)
                     : clave_array_create_numerals(context, count, words, table->row_count, indices,
                                                   out);
    arena_free(&dictionary.arena);
    return status;
}
