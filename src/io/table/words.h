/* Columns of text. */
#ifndef CLAVE_IO_TABLE_WORDS_H
#define CLAVE_IO_TABLE_WORDS_H

#include "io/table/table.h"

/* What a parse keeps of a cell of text, until all are turned into codes. */
static inline CellValue word_place(const clave_table *table, Cell cell)
{
    return (CellValue){.integer = cell.begin < cell.end ? cell.begin - table->text.begin : -1};
}

/* `places` has one for each of the table's rows, and is overwritten. */
clave_status table_make_text(const clave_table *table, const Column *column, CellValue *places,
                             clave_context *context, clave_array **out);

#endif
