/* "1,234" means one of two numbers. Other cells decide: its own column's first, then the table's.
 */
#include "io/table/layout.h"

static DecimalMark mark_in_sample(const Block *block, size_t column)
{
    size_t points = 0, commas = 0;
    for (size_t i = block->first; i < block->end; i++) {
        const SampleRow *row = block_row(block, i);
        if (column >= row->cells.count || row->cells.items[column].look != LOOKS_NUMERIC)
            continue;
        DecimalMark mark = cell_mark(row->cells.items[column].cell);
        points += mark == MARK_POINT;
        commas += mark == MARK_COMMA;
    }
    return commas > points ? MARK_COMMA : points ? MARK_POINT : MARK_UNKNOWN;
}

/* Semicolons go with decimal commas. Beside another delimiter, a comma in some other column may be
 * a list: enough to raise a doubt about "1.234", but not to make it a thousand. */
static DecimalMark mark_of_table(char delimiter, bool has_points, bool has_commas)
{
    if (has_points && !has_commas)
        return MARK_POINT;
    if (delimiter == ';')
        return has_commas && !has_points ? MARK_COMMA : MARK_UNKNOWN;
    return has_commas && !has_points ? MARK_UNKNOWN : MARK_LIKELY_POINT;
}

void table_choose_marks(clave_table *table)
{
    char chosen = table->options.decimal_mark;
    bool has_points = false, has_commas = false;
    for (size_t i = 0; i < table->column_count; i++) {
        Column *column = &table->columns[i];
        if (chosen)
            column->mark = chosen == ',' ? MARK_COMMA : MARK_POINT;
        else
            column->mark = mark_in_sample(&table->block, i);
        has_points |= column->is_numeric && column->mark == MARK_POINT;
        has_commas |= column->is_numeric && column->mark == MARK_COMMA;
    }
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].mark == MARK_UNKNOWN)
            table->columns[i].mark =
                mark_of_table(table->dialect.delimiter, has_points, has_commas);
}
