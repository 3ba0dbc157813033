#include "io/table/parse.h"

#include <stdlib.h>

static clave_status explain_cell_count(const clave_table *table, const Fault *fault)
{
    const char *remedy = "put quotes round any cell that holds the delimiter";
    if (table->delimiter == DELIMITER_SPACES)
        remedy =
            "between spaces, write NA for a missing cell and put quotes round text with spaces";
    return FAIL(CLAVE_ERROR_FILE,
                "%s, line %zu: this row has %zu cell%s, but %s %zu; %s, or give the layout with "
                "--delimiter and --header",
                table->name, table_line(table, fault->row), fault->cell_count,
                fault->cell_count == 1 ? "" : "s",
                table->header ? "the header has" : "most rows have", table->column_count, remedy);
}

static clave_status explain_cell(const clave_table *table, const Fault *fault, const char *problem)
{
    return FAIL(CLAVE_ERROR_FILE, "%s, line %zu: '%s' in column '%s' %s", table->name,
                table_line(table, fault->cell.begin), excerpt_of(fault->cell).text,
                table->columns[fault->column].name, problem);
}

static clave_status search_column_for_mark(clave_table *table, const Fault *fault)
{
    Cell *cells = calloc(table->column_count, sizeof *cells);
    if (!cells)
        return FAIL_NO_MEMORY();
    Rows rows = rows_between(table, table->body, table->body_end, cells);
    DecimalMark mark = MARK_UNKNOWN;
    while (mark == MARK_UNKNOWN && rows_next(&rows))
        mark = cell_mark(cells[fault->column]);
    free(cells);
    if (mark == MARK_UNKNOWN)
        return explain_cell(table, fault,
                            "is ambiguous: its separator may mark decimals or thousands; say "
                            "which marks decimals with --decimal point or --decimal comma");
    table->columns[fault->column].mark = mark;
    return CLAVE_OK;
}

clave_status table_resolve_fault(clave_table *table, const Fault *fault)
{
    if (!fault->cell.begin)
        return explain_cell_count(table, fault);
    const Column *column = &table->columns[fault->column];
    char plain[SPELLING_CAPACITY];
    bool is_number = cell_respell(fault->cell, MARK_POINT, plain) ||
                     cell_respell(fault->cell, MARK_COMMA, plain);
    if (!is_number && column->is_numeric && fault->row == table->body)
        return explain_cell(
            table, fault,
            "is not a number; correct it, or use --header LINE if this line is the header");
    if (!is_number)
        return explain_cell(table, fault,
                            column->is_numeric
                                ? "is not a number; correct it, or write NA for a missing value"
                                : "is not a number; a formula cannot use a column of text");
    if (column->mark == MARK_POINT)
        return explain_cell(table, fault,
                            "is not a number with a decimal point, as others are; correct it, or "
                            "use --decimal comma");
    if (column->mark == MARK_COMMA)
        return explain_cell(table, fault,
                            "is not a number with a decimal comma, as others are; correct it, or "
                            "use --decimal point");
    return search_column_for_mark(table, fault);
}
