#include "io/table/numbers.h"

#include "core/error.h"
#include "core/system.h"
#include "io/common/elements.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 2 << 20, MAX_BLOCKS = 16 };

_Static_assert(TIME_TEXT_CAPACITY < 2 * DECIMAL_CAPACITY, "an item has room for a time");

static size_t format_item(const Series *series, size_t item, char *text)
{
    if (series->time.kind)
        return time_format(series->time, ((const int64_t *)series->elements)[item * series->step],
                           series->shown, text);
    if (!series->words)
        return format_element(series->type, series->elements, item * series->step, text);
    size_t code = ((const uint32_t *)series->elements)[item * series->step];
    Cell word = series->words[code < series->word_count ? code : series->word_count];
    memcpy(text, word.begin, cell_size(word));
    return cell_size(word);
}

size_t numbers_format(const Numbers *numbers, size_t first_item, size_t count, char *text)
{
    char *at = text;
    size_t place = first_item % numbers->items_per_line;
    for (size_t item = first_item; item < first_item + count; item++) {
        for (size_t i = 0; i < numbers->series_count; i++) {
            at += format_item(&numbers->series[i], item, at);
            *at++ = numbers->delimiter;
        }
        if (++place == numbers->items_per_line) {
            at[-1] = '\n';
            place = 0;
        }
    }
    return (size_t)(at - text);
}

/* One block of text for each thread. */
typedef struct Round {
    const Numbers *numbers;
    size_t first_item, block_items, block_bytes;
    char *text;
    size_t lengths[MAX_BLOCKS];
} Round;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void format_block(void *state, size_t block)
{
    Round *round = state;
    size_t first = round->first_item + block * round->block_items;
    size_t count = smaller(round->block_items, round->numbers->item_count - first);
    round->lengths[block] =
        numbers_format(round->numbers, first, count, round->text + block * round->block_bytes);
}

static clave_status write_rounds(Round *round, size_t threads, Draft *draft)
{
    size_t item_count = round->numbers->item_count;
    while (round->first_item < item_count && !draft_is_unwanted(draft)) {
        size_t blocks =
            smaller(threads, (item_count - round->first_item - 1) / round->block_items + 1);
        system_run_parallel(blocks, format_block, round);
        for (size_t block = 0; block < blocks; block++)
            TRY(draft_write(draft, round->text + block * round->block_bytes,
                            round->lengths[block]));
        round->first_item += blocks * round->block_items;
    }
    return CLAVE_OK;
}

clave_status numbers_write(const Numbers *numbers, Draft *draft)
{
    if (numbers->item_count == 0)
        return CLAVE_OK;
    size_t capacity = numbers_item_capacity(numbers);
    size_t threads = smaller(system_processor_count(), MAX_BLOCKS);
    Round round = {.numbers = numbers,
                   .block_items = smaller(BLOCK_BYTES / capacity + 1, numbers->item_count)};
    round.block_bytes = round.block_items * capacity;
    round.text = malloc(threads * round.block_bytes);
    if (!round.text)
        return FAIL_NO_MEMORY();
    clave_status status = write_rounds(&round, threads, draft);
    free(round.text);
    return status;
}
