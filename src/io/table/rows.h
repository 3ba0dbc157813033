/* Walks a table's rows of data, past blank rows and comments. */
#ifndef CLAVE_IO_TABLE_ROWS_H
#define CLAVE_IO_TABLE_ROWS_H

#include "io/table/table.h"

/* Something seen on the way: how often, and where first. */
typedef struct Sighting {
    size_t count;
    const char *first;
} Sighting;

static inline void sighting_add(Sighting *sighting, const char *at, size_t count)
{
    if (sighting->count == 0)
        sighting->first = at;
    sighting->count += count;
}

typedef struct Rows {
    const clave_table *table;
    Scanner scanner;
    const char *limit;
    Sighting hollow_rows; /* skipped as blank, though they could be missing cells */

    /* The current row. Cells that it lacks are empty. */
    const char *begin;
    Cell *cells;
    size_t cell_count; /* as scan_row counts them */
} Rows;

/* The rows that begin from `begin` up to `limit`. `cells` has room for one row. */
Rows rows_between(const clave_table *table, const char *begin, const char *limit, Cell *cells);
bool rows_next(Rows *rows);

/* These look at the row where the scanner stands. */
bool is_blank_row(Scanner scanner);
bool may_be_comment(Scanner scanner);
bool is_comment(const clave_table *table, Scanner scanner);

#endif
