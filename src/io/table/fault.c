#include "io/table/parse.h"

#include "core/text.h"
#include "io/table/layout.h"

static void find_end(void *state)
{
    clave_table *table = state;
    table_find_end(table, &table->arena);
}

static clave_status explain_cell(const clave_table *table, const Fault *fault, const char *problem)
{
    return FAIL(CLAVE_ERROR_FILE, "%s, line %zu: '%s' in column '%s' %s", table->name,
                table_line(table, fault->cell.begin), excerpt_of(fault->cell).text,
                table->columns[fault->column].name, problem);
}

/* What a whole column says about a cell of it that did not parse. */
typedef struct Survey {
    clave_table *table;
    size_t column;
    bool seeks_mark; /* and stops at one, since parsing again will meet any word further down */
    DecimalMark mark;
} Survey;

static const char *remedy_for_word(const clave_table *table, const Column *column, const char *row)
{
    if (!column->is_numeric)
        return "";
    return row == table->block.body
               ? "; correct it, or use --missing WORD, or --header LINE if this is the header"
               : "; correct it, or use --missing WORD, or --lines if the table ends above it";
}

static void survey_column(void *state)
{
    Survey *survey = state;
    clave_table *table = survey->table;
    Column *column = &table->columns[survey->column];
    if (!table->spare_row)
        table->spare_row = ARENA_NEW(&table->arena, Cell, table->column_count);
    Rows rows = rows_between(table, table->block.body, table->body_end, table->spare_row);
    while (!column->first_word && survey->mark == MARK_UNKNOWN && rows_next(&rows)) {
        Cell cell = rows.cells[survey->column];
        if (dialect_marks_missing(&table->dialect, cell))
            continue;
        if (survey->seeks_mark)
            survey->mark = cell_mark(cell);
        if (is_text(cell_look(cell)))
            column->first_word = text_format(
                &table->arena, "'%s' in column '%s' (%s, line %zu) is not a number%s",
                excerpt_of(cell).text, column->name, table->name, table_line(table, cell.begin),
                remedy_for_word(table, column, rows.begin));
    }
}

clave_status table_resolve_fault(clave_table *table, const Fault *fault)
{
    if (!fault->cell.begin && table->is_end_settled)
        return FAIL(CLAVE_ERROR_FILE,
                    "%s, line %zu: this is not a row of the table; choose its rows with --lines",
                    table->name, table_line(table, fault->row));
    if (!fault->cell.begin)
        return arena_attempt(&table->arena, find_end, table);
    Column *column = &table->columns[fault->column];
    if (cell_read(fault->cell, column->mark, &(CellValue){0}) == CELL_NUMERAL) {
        column->has_numerals = true;
        return CLAVE_OK;
    }
    char plain[SPELLING_CAPACITY];
    bool is_number = cell_respell(fault->cell, MARK_POINT, plain) ||
                     cell_respell(fault->cell, MARK_COMMA, plain);
    bool has_mark = column->mark == MARK_POINT || column->mark == MARK_COMMA;
    Survey survey = {table, fault->column, is_number && !has_mark};
    TRY(arena_attempt(&table->arena, survey_column, &survey));
    if (column->first_word)
        return CLAVE_OK;
    if (!is_number)
        return explain_cell(table, fault, "is not a number, as others are; correct it");
    if (column->mark == MARK_POINT)
        return explain_cell(table, fault,
                            "is not a number with a decimal point, as others are; correct it, or "
                            "use --decimal comma");
    if (column->mark == MARK_COMMA)
        return explain_cell(table, fault,
                            "is not a number with a decimal comma, as others are; correct it, or "
                            "use --decimal point");
    if (survey.mark == MARK_UNKNOWN)
        return explain_cell(table, fault,
                            "is ambiguous: its separator may mark decimals or thousands; say "
                            "which marks decimals with --decimal point or --decimal comma");
    column->mark = survey.mark;
    return CLAVE_OK;
}
