/* Walks a table's rows of data, past blank lines, comments and repeated names, until one does not
 * have the table's shape. */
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

typedef enum Oddity {
    ODD_SHORT_ROW,
    ODD_HOLLOW_ROW, /* skipped as blank, though it could be missing cells */
    ODD_COMMENTED_ROW,
    ODD_REPEATED_NAMES,
    ODD_REMARK,
    ODD_STRAY_QUOTE,
    ODD_LINES_IN_QUOTES,
    ODDITY_COUNT
} Oddity;

typedef struct Rows {
    const clave_table *table;
    Scanner scanner;
    const char *limit;
    size_t first_figure;    /* the first column of them, or else the width */
    Cell first_name;        /* where nothing else tells a repeated header from a row; or NULLs */
    const char *last_end;   /* of the row before */
    const char *sure_until; /* doubtful rows up to here are known to have a clean one below */
    Sighting oddities[ODDITY_COUNT];
    const char *stop;    /* the line that ended the walk before its limit; or NULL */
    bool stops_at_doubt; /* whether that is a comment or a row */

    /* The current row. Cells that it lacks are empty. */
    const char *begin;
    Cell *cells;
    Quoting quoting;
} Rows;

/* The rows that begin from `begin` up to `limit`. `cells` has room for one row. */
Rows rows_between(const clave_table *table, const char *begin, const char *limit, Cell *cells);
bool rows_next(Rows *rows);

bool line_follows_gap(const clave_table *table, const char *line);
/* Whether it is the same as the names, or as a row of their units. */
bool line_repeats_heading(const clave_table *table, const char *line);

void table_note_oddities(clave_table *table, const Sighting oddities[ODDITY_COUNT]);

#endif
