/* How a file writes its rows: what separates cells, begins a comment or marks a missing cell. */
#ifndef CLAVE_IO_TABLE_STRUCTURE_DIALECT_H
#define CLAVE_IO_TABLE_STRUCTURE_DIALECT_H

#include "io/table/structure/cell.h"

typedef struct Dialect {
    const char *begin, *end; /* of the lines to read */
    char delimiter;
    const char *comment;           /* its mark; empty if there are no comments */
    bool is_comment_certain;       /* the user has named the mark, so no row begins with it */
    const char *const *missing;    /* the user's own marks, up to a NULL */
    const double *missing_numbers; /* the value of each, or NaN */
} Dialect;

Scanner dialect_scanner(const Dialect *dialect, const char *at);

/* Whether the cell is one of the user's marks. A number matches however it is spelt. */
bool dialect_marks_missing(const Dialect *dialect, Cell cell);
CellLook dialect_look(const Dialect *dialect, Cell cell);

bool line_is_blank(const Dialect *dialect, const char *line);
/* What follows the mark, if the line may be a comment; otherwise NULL. */
const char *line_after_mark(const Dialect *dialect, const char *line);

/* Whether two rows have the same cells. */
bool rows_are_equal(const Dialect *dialect, const char *a, const char *b);

/* How to read the row at `line`, so that a stray quote swallows no cells or rows. `width` is the
 * table's, or 0 if that is unknown. Sets `is_doubtful` where quotes hold lines that could be rows.
 */
Quoting row_quoting(const Dialect *dialect, const char *line, size_t width, bool *is_doubtful);

#endif
