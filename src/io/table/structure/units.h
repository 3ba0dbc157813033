/* Rows that stand between a table's names and its data. */
#ifndef CLAVE_IO_TABLE_STRUCTURE_UNITS_H
#define CLAVE_IO_TABLE_STRUCTURE_UNITS_H

#include "io/table/structure/sample.h"

/* The share of its cells that are units that we know. */
double row_unit_share(const SampleRow *row);

static inline bool row_has_units(const SampleRow *row)
{
    return row_unit_share(row) > 1.0 / 3;
}

/* Such as "---,---" or "=======". */
bool row_is_rule(const SampleRow *row);

/* For a row just below the names or, if `follows_units`, below another such row. */
bool row_is_units(const RowShape *shape, const SampleRow *row, bool follows_units);

#endif
