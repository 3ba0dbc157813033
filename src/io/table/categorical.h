/* Columns of text, and of numerals. */
#ifndef CLAVE_IO_TABLE_CATEGORICAL_H
#define CLAVE_IO_TABLE_CATEGORICAL_H

#include "io/table/rows.h"

enum { QUOTING_BITS = 2 };

/* What a parse keeps of such a cell in the current row, until all are turned into codes. */
static inline CellValue word_place(const Rows *rows, Cell cell)
{
    int64_t offset = cell.begin - rows->table->text.begin;
    return (CellValue){.integer =
                           cell.begin < cell.end ? offset << QUOTING_BITS | rows->quoting : -1};
}

/* `places` has one for each of the table's rows, and is overwritten. */
clave_status table_make_text(const clave_table *table, const Column *column, CellValue *places,
                             clave_context *context, clave_array **out);

#endif
