/* Prints arrays side by side, on all cores. */
#ifndef CLAVE_IO_TABLE_NUMBERS_H
#define CLAVE_IO_TABLE_NUMBERS_H

#include "core/date.h"
#include "core/decimal/decimal.h"
#include "core/file/file.h"
#include "io/common/scanner.h"

typedef struct Series {
    clave_type type;
    const void *elements;
    size_t step;       /* 0 repeats a single value */
    const Cell *words; /* for text, as each is to be written */
    size_t word_count;
    TimeType time;
    TimeUnit shown; /* the finest that the times need */
} Series;

/* Item i is element i of every series. A line holds `items_per_line` of them. */
typedef struct Numbers {
    Series *series;
    size_t series_count, item_count, items_per_line;
    size_t word_bytes; /* the most that the words of one item take */
    char delimiter;
} Numbers;

static inline size_t numbers_item_capacity(const Numbers *numbers)
{
    return numbers->series_count * 2 * DECIMAL_CAPACITY + numbers->word_bytes;
}

/* Each number is followed by the delimiter or a line end. Returns the length. */
size_t numbers_format(const Numbers *numbers, size_t first_item, size_t count, char *text);

clave_status numbers_write(const Numbers *numbers, Draft *draft);

#endif
