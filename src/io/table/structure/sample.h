/* Some of a file's rows, split by one delimiter. All of this runs under arena_attempt. */
#ifndef CLAVE_IO_TABLE_STRUCTURE_SAMPLE_H
#define CLAVE_IO_TABLE_STRUCTURE_SAMPLE_H

#include "core/arena.h"
#include "io/table/structure/shape.h"

enum { MOST_COLUMNS = 1000000, SAMPLE_ROWS = 1000 };

typedef struct SampleCell {
    Cell cell;
    CellLook look;
} SampleCell;

typedef struct SampleRow {
    const char *begin, *end;
    LIST(SampleCell) cells;
    size_t reach;                  /* cells up to the last that is neither empty nor a remark */
    size_t filled, figures, words; /* cells that are not empty, and two kinds of those */
    size_t number_bytes;
    size_t blanks_above;
    bool follows_gap, follows_comment;
} SampleRow;

typedef struct Sample {
    Arena *arena;
    Dialect dialect;
    const char *begin, *end;
    LIST(SampleRow) rows; /* without blank lines and comments */
    size_t spacing;       /* as a RowShape has it */
} Sample;

/* Fewer than `row_count` where they are long. */
Sample *sample_take(Arena *arena, Dialect dialect, const char *begin, size_t row_count);

/* Any one row, in the sample or not. */
SampleRow *sample_read_row(const Sample *sample, const char *line);

Fit sample_fit(const RowShape *shape, const SampleRow *row);

/* The count of cells that most of these rows have, or the larger of any that tie. */
size_t sample_usual_count(const Sample *sample, size_t first, size_t end);

/* What most cells are in each column of these rows. */
RowShape sample_shape(const Sample *sample, size_t first, size_t end, size_t width);

#endif
