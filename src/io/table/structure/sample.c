#include "io/table/structure/sample.h"

#include <stdlib.h>

enum { FEWEST_ROWS = 8, BYTES_PER_ROW = 256 };

static SampleRow read_row(const Sample *sample, const char *line)
{
    const Dialect *dialect = &sample->dialect;
    Scanner scanner = dialect_scanner(dialect, line);
    scanner.quoting = row_quoting(dialect, line, 0, &(bool){false});
    SampleRow row = {.begin = line};
    for (bool has_more = true; has_more;) {
        Cell cell;
        has_more = scan_cell(&scanner, &cell);
        if (row.cells.count > MOST_COLUMNS)
            continue;
        CellLook look = dialect_look(dialect, cell);
        LIST_PUSH(sample->arena, row.cells, (SampleCell){cell, look});
        row.filled += look != LOOKS_EMPTY;
        row.figures += is_figure(look);
        row.words += look == LOOKS_WORD;
        row.number_bytes += look == LOOKS_NUMERIC ? cell_size(cell_content(cell)) : 0;
        bool may_be_remark =
            dialect->delimiter == DELIMITER_SPACES && look == LOOKS_WORD && row.figures > 1;
        if (look != LOOKS_EMPTY && !may_be_remark)
            row.reach = row.cells.count;
    }
    row.end = scanner.at;
    return row;
}

SampleRow *sample_read_row(const Sample *sample, const char *line)
{
    SampleRow *row = ARENA_NEW(sample->arena, SampleRow, 1);
    *row = read_row(sample, line);
    return row;
}

/* A program that ends its lines twice leaves a blank one after every row. */
static void find_gaps(Sample *sample)
{
    size_t spaced = 0;
    for (size_t i = 1; i < sample->rows.count; i++)
        spaced += sample->rows.items[i].blanks_above > 0;
    sample->spacing = spaced > 1 && spaced + 1 == sample->rows.count;
    for (size_t i = 0; i < sample->rows.count; i++)
        sample->rows.items[i].follows_gap = sample->rows.items[i].blanks_above > sample->spacing;
}

Sample *sample_take(Arena *arena, Dialect dialect, const char *begin, size_t row_count)
{
    Sample *sample = ARENA_NEW(arena, Sample, 1);
    *sample = (Sample){arena, dialect, begin, begin};
    size_t bytes = 0, blanks = 0;
    bool follows_comment = false;
    while (sample->end < dialect.end && sample->rows.count < row_count &&
           (bytes < BYTES_PER_ROW * row_count || sample->rows.count < FEWEST_ROWS)) {
        bool is_comment = line_after_mark(&dialect, sample->end);
        if (is_comment || line_is_blank(&dialect, sample->end)) {
            blanks += !is_comment;
            follows_comment |= is_comment;
            sample->end = next_line(sample->end, dialect.end);
            continue;
        }
        SampleRow row = read_row(sample, sample->end);
        row.blanks_above = blanks;
        row.follows_comment = follows_comment;
        LIST_PUSH(arena, sample->rows, row);
        bytes += (size_t)(row.end - row.begin);
        sample->end = row.end;
        blanks = 0;
        follows_comment = false;
    }
    find_gaps(sample);
    return sample;
}

Fit sample_fit(const RowShape *shape, const SampleRow *row)
{
    Fit fit = {0};
    for (size_t i = 0; i < row->cells.count; i++)
        fit_add(&fit, shape, row->cells.items[i].cell, row->cells.items[i].look);
    return fit;
}

static int compare_sizes(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

size_t sample_usual_count(const Sample *sample, size_t first, size_t end)
{
    size_t *counts = ARENA_NEW(sample->arena, size_t, end - first), best = 0, longest_run = 0;
    for (size_t i = first; i < end; i++)
        counts[i - first] = sample->rows.items[i].cells.count;
    qsort(counts, end - first, sizeof *counts, compare_sizes);
    for (size_t i = 0, run = 0; i < end - first; i++) {
        run = i && counts[i] == counts[i - 1] ? run + 1 : 1;
        if (run >= longest_run) {
            best = counts[i];
            longest_run = run;
        }
    }
    return best;
}

typedef size_t Census[LOOKS_WORD + 1];

static bool is_nearly_all_figures(const Census census)
{
    return census[LOOKS_NUMERIC] + census[LOOKS_STAMP] > 4 * census[LOOKS_WORD];
}

static CellLook look_of_column(const Census census)
{
    if (census[LOOKS_NUMERIC] && census[LOOKS_NUMERIC] >= census[LOOKS_STAMP] + census[LOOKS_WORD])
        return LOOKS_NUMERIC;
    if (is_nearly_all_figures(census))
        return LOOKS_STAMP;
    return census[LOOKS_WORD] ? LOOKS_WORD : LOOKS_EMPTY;
}

RowShape sample_shape(const Sample *sample, size_t first, size_t end, size_t width)
{
    RowShape shape = {width, width, ARENA_NEW(sample->arena, CellLook, width),
                      .is_between_spaces = sample->dialect.delimiter == DELIMITER_SPACES,
                      .spacing = sample->spacing};
    Census *censuses = ARENA_NEW(sample->arena, Census, width);
    for (size_t i = first; i < end; i++) {
        const SampleRow *row = &sample->rows.items[i];
        for (size_t column = 0; column < width && column < row->cells.count; column++)
            censuses[column][row->cells.items[column].look]++;
    }
    for (size_t column = 0; column < width; column++) {
        shape.looks[column] = look_of_column(censuses[column]);
        shape.figure_count += is_figure(shape.looks[column]);
        shape.word_count += shape.looks[column] == LOOKS_WORD;
    }
    shape.leads_with_figures = is_nearly_all_figures(censuses[0]);
    size_t usual = sample_usual_count(sample, first, end);
    if (!shape.is_between_spaces && usual && usual < width)
        shape.usual_count = usual;
    return shape;
}
