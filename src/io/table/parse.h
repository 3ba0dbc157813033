/* Parses some of a table's columns on all cores. */
#ifndef CLAVE_IO_TABLE_PARSE_H
#define CLAVE_IO_TABLE_PARSE_H

#include "core/spill.h"
#include "io/table/rows.h"

typedef struct ParsedColumn {
    size_t column;
    Spill *spill;      /* the caller releases it, even on failure */
    CellValue *values; /* in that */
    clave_type type;   /* CLAVE_F64, or CLAVE_I64 or CLAVE_BOOL with integers; or see word_place */
} ParsedColumn;

/* Given each one's `column`, fills in the rest, and the table's counts of rows and missing cells.
 * A column of whole numbers has numerals if `float_type` would round one. */
clave_status table_parse(clave_table *table, clave_type float_type, ParsedColumn *columns,
                         size_t count);

/* What stopped a parse. */
typedef struct Fault {
    const char *row; /* NULL if nothing did */
    size_t column;
    Cell cell; /* the one that is no plain number; NULLs if the line is no row */
} Fault;

/* Returns CLAVE_OK if the table has turned out to end earlier, or the column to be text or
 * numerals, or has settled a doubt about its decimal mark, so that parsing again will get further.
 * Otherwise it explains the fault. */
clave_status table_resolve_fault(clave_table *table, const Fault *fault);

#endif
