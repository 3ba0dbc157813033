#include "io/table/words.h"

#include "base/hash.h"

#include <clave/unstable/core.h>
#include <string.h>

typedef struct Dictionary {
    Arena arena;
    const clave_table *table;
    CellValue *places;
    Map indices;
    LIST(const char *) words;
} Dictionary;

static Cell cell_at(const clave_table *table, CellValue place)
{
    Cell cell = {table->text.begin, table->text.begin};
    if (place.integer >= 0)
        scan_cell(&(Scanner){cell.begin + place.integer, table->text.end, table->delimiter}, &cell);
    return cell;
}

/* By the cell as it is written. Two spellings of one word are merged later, with the sorting. */
static int32_t index_of(Dictionary *dictionary, Cell cell)
{
    Arena *arena = &dictionary->arena;
    void **known = map_place(&dictionary->indices, cell.begin, cell_size(cell));
    if (!*known) {
        struct {
            int32_t index;
            char word[];
        } *entry = *known =
            arena_allocate(arena, 1, sizeof *entry + UTF8_GROWTH * cell_size(cell) + 1);
        entry->word[cell_text(cell, entry->word)] = '\0';
        entry->index = (int32_t)LIST_PUSH(arena, dictionary->words, entry->word);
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
    Dictionary dictionary = {.table = table, .places = places};
    dictionary.indices.arena = &dictionary.arena;
    clave_status status = arena_attempt(&dictionary.arena, index_rows, &dictionary);
    if (status == CLAVE_OK)
        status = clave_array_create_text(context, dictionary.words.count, dictionary.words.items,
                                         table->row_count, (const int32_t *)places,
                                         column->first_word, out);
    arena_free(&dictionary.arena);
    return status;
}
