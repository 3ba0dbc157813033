#include "io/table/sample.h"

#include "io/table/rows.h"

#include <stdlib.h>

enum { MOST_ROWS = 1000, FEWEST_ROWS = 8, ENOUGH_BYTES = 256 << 10, MOST_HEADING_ROWS = 8 };

static void compare_with_columns(const Sample *sample, SampleRow *row)
{
    for (size_t i = 0; i < row->cells.count && i < sample->width; i++) {
        row->misplaced_words += sample->is_numeric[i] && row->cells.items[i].look == LOOKS_TEXT;
        row->placed_numbers += sample->is_numeric[i] && row->cells.items[i].look == LOOKS_NUMERIC;
    }
}

SampleRow sample_read_row(const Sample *sample, Scanner *scanner)
{
    SampleRow row = {.begin = scanner->at};
    for (bool has_more = true; has_more;) {
        Cell cell;
        has_more = scan_cell(scanner, &cell);
        if (row.cells.count > MOST_COLUMNS)
            continue;
        CellLook look = cell_look(cell);
        LIST_PUSH(sample->arena, row.cells, (SampleCell){cell, look});
        row.filled += look != LOOKS_EMPTY;
        row.numbers += look == LOOKS_NUMERIC;
        row.words += look == LOOKS_TEXT;
    }
    row.end = scanner->at;
    compare_with_columns(sample, &row);
    return row;
}

static void read_rows(Sample *sample)
{
    Scanner scanner = {sample->begin, sample->end, sample->delimiter};
    bool follows_gap = false;
    for (size_t bytes = 0; scanner.at < scanner.end && sample->rows.count < MOST_ROWS &&
                           (bytes < ENOUGH_BYTES || sample->rows.count < FEWEST_ROWS);) {
        if (may_be_comment(scanner) || is_blank_row(scanner)) {
            scanner.at = next_line(scanner.at, scanner.end);
            follows_gap = true;
            continue;
        }
        SampleRow row = sample_read_row(sample, &scanner);
        row.follows_gap = follows_gap;
        follows_gap = false;
        bytes += (size_t)(row.end - row.begin);
        LIST_PUSH(sample->arena, sample->rows, row);
    }
}

static int compare_sizes(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

/* The larger of any that tie. */
static size_t commonest(size_t *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_sizes);
    size_t best = 0, longest_run = 0;
    for (size_t i = 0, run = 0; i < count; i++) {
        run = i && values[i] == values[i - 1] ? run + 1 : 1;
        if (run >= longest_run) {
            best = values[i];
            longest_run = run;
        }
    }
    return best;
}

/* Rows with numbers in them are the surest to be data, so they decide if there are any. The first
 * row may be a title with a year in it. */
static void find_usual_row(Sample *sample)
{
    size_t *widths = ARENA_NEW(sample->arena, size_t, sample->rows.count);
    size_t *filled = ARENA_NEW(sample->arena, size_t, sample->rows.count);
    size_t count = 0;
    for (int is_choosy = 1; is_choosy >= 0 && count == 0; is_choosy--)
        for (size_t i = 0; i < sample->rows.count; i++) {
            const SampleRow *row = &sample->rows.items[i];
            if (is_choosy && (row->numbers == 0 || (i == 0 && row->words > 0)))
                continue;
            widths[count] = row->cells.count;
            filled[count++] = row->filled;
        }
    sample->width = commonest(widths, count);
    sample->filled = commonest(filled, count);
}

/* A few words above the first number are headings, and do not count against the column. */
static bool is_mostly_numbers(const Sample *sample, size_t column)
{
    size_t numbers = 0, words = 0, headings = 0;
    for (size_t i = 0; i < sample->rows.count; i++) {
        const SampleRow *row = &sample->rows.items[i];
        if (row->cells.count < sample->width)
            continue;
        CellLook look = row->cells.items[column].look;
        numbers += look == LOOKS_NUMERIC;
        if (look == LOOKS_TEXT && numbers == 0 && headings < MOST_HEADING_ROWS)
            headings++;
        else
            words += look == LOOKS_TEXT;
    }
    return numbers > 0 && numbers >= words;
}

Sample sample_take(Arena *arena, const char *begin, const char *end, char delimiter)
{
    Sample sample = {.arena = arena, .delimiter = delimiter, .begin = begin, .end = end};
    read_rows(&sample);
    find_usual_row(&sample);
    sample.is_numeric = ARENA_NEW(arena, bool, sample.width);
    for (size_t column = 0; column < sample.width; column++)
        sample.is_numeric[column] = is_mostly_numbers(&sample, column);
    for (size_t i = 0; i < sample.rows.count; i++) {
        SampleRow *row = &sample.rows.items[i];
        compare_with_columns(&sample, row);
        sample.words += row->words;
        for (size_t column = 0; column < row->cells.count; column++)
            if (row->cells.items[column].look == LOOKS_NUMERIC)
                sample.number_bytes += cell_size(cell_content(row->cells.items[column].cell));
    }
    return sample;
}
