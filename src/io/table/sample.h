/* Working out a table's layout from its first rows. All of this runs under arena_attempt. */
#ifndef CLAVE_IO_TABLE_SAMPLE_H
#define CLAVE_IO_TABLE_SAMPLE_H

#include "io/table/table.h"

typedef struct SampleCell {
    Cell cell;
    CellLook look;
} SampleCell;

typedef struct SampleRow {
    const char *begin, *end;
    LIST(SampleCell) cells;
    size_t filled, numbers, words; /* cells that are not empty, and two kinds of those */
    size_t misplaced_words;        /* in numeric columns */
    size_t placed_numbers;         /* likewise */
    bool follows_gap;              /* a blank line or a comment */
} SampleRow;

typedef struct Sample {
    Arena *arena;
    char delimiter;
    const char *begin, *end; /* of the text */
    LIST(SampleRow) rows;    /* without blank lines and comments */
    size_t width, filled;    /* of a usual row */
    bool *is_numeric;        /* for each of `width` columns */
    size_t number_bytes, words;

    /* From sample_find_header. */
    const SampleRow *header, *units; /* or NULL */
    bool has_row_names;              /* a first column that the header leaves out, as R writes */
    size_t first_data;               /* in `rows` */
    const char *body;
} Sample;

Sample sample_take(Arena *arena, const char *begin, const char *end, char delimiter);

/* Takes the row at the scanner, and compares it with the sample's columns once they are known. */
SampleRow sample_read_row(const Sample *sample, Scanner *scanner);

/* `header_line` is as in the options. If it names a line, the sample must begin there. */
void sample_find_header(Sample *sample, int64_t header_line);

/* With its header found. */
Sample sample_with_best_delimiter(clave_table *table, Arena *arena);

/* These two need the table's columns and body. */
void table_find_footer(clave_table *table, const Sample *sample);
void table_choose_marks(clave_table *table, const Sample *sample);

#endif
