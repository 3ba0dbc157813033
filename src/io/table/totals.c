/* A last row is a total only if it says so and adds up: Total is also a company. */
#include "io/table/layout.h"

#include "core/decimal/decimal.h"
#include "io/table/rows.h"

#include <math.h>
#include <string.h>

static bool is_letter(char character)
{
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

static bool has_total_word(Cell cell)
{
    static const char *const words[] = {"total",  "totals", "totale",    "totaal", "totalt",
                                        "totaux", "sum",    "summe",     "suma",   "summa",
                                        "somme",  "gesamt", "insgesamt", "all",    NULL};
    for (const char *at = cell.begin; at < cell.end;) {
        Cell word = {at, at};
        while (word.end < cell.end && is_letter(*word.end))
            word.end++;
        if (cell_is_one_of_any_case(word, words))
            return true;
        at = word.end + (word.end < cell.end);
    }
    return false;
}

bool row_has_total_label(const clave_table *table, const char *row)
{
    Scanner scanner = dialect_scanner(&table->dialect, row);
    Cell cell;
    while (scan_cell(&scanner, &cell) && cell_look(cell) <= LOOKS_MISSING)
        ;
    return has_total_word(cell);
}

typedef struct Sum {
    double total, magnitude;
    size_t terms; /* other than 0 */
} Sum;

typedef struct Figure {
    double value, unit; /* of its last digit */
    size_t digits;      /* 0 if the cell is no number */
} Figure;

static Figure figure_in(const clave_table *table, size_t column, Cell cell)
{
    char plain[SPELLING_CAPACITY];
    DecimalMark mark = table->columns[column].mark;
    size_t length = cell_respell(cell, mark == MARK_COMMA ? mark : MARK_POINT, plain);
    Figure figure = {.unit = 1};
    if (!length || dialect_marks_missing(&table->dialect, cell))
        return figure;
    decimal_parse(plain, plain + length, &figure.value);
    bool is_fraction = false;
    for (size_t i = 0; i < length && plain[i] != 'e'; i++) {
        figure.unit /= is_fraction ? 10 : 1;
        is_fraction |= plain[i] == '.';
        figure.digits += plain[i] >= '0';
    }
    return figure;
}

/* Published figures are rounded one by one, so a total may be a little off. */
static bool is_sum(const Sum *sum, Figure total)
{
    double rounding = fmin(total.unit * (double)(sum->terms + 1) / 2, 0.002 * fabs(total.value));
    return fabs(sum->total - total.value) <= rounding + 1e-9 * sum->magnitude;
}

/* Some columns of such a row may hold means or rates. Then another must add up beyond chance. */
bool row_adds_up(const clave_table *table, Arena *arena, const char *row)
{
    size_t width = table->column_count;
    Sum *sums = ARENA_NEW(arena, Sum, width);
    Rows rows = rows_between(table, table->block.body, row + 1, ARENA_NEW(arena, Cell, width));
    while (rows_next(&rows) && rows.begin < row)
        for (size_t i = 0; i < width; i++) {
            double value =
                table->columns[i].is_numeric ? figure_in(table, i, rows.cells[i]).value : 0;
            sums[i] = (Sum){sums[i].total + value, sums[i].magnitude + fabs(value),
                            sums[i].terms + (value != 0)};
        }
    bool do_all = true, does_any = false;
    for (size_t i = 0; i < width; i++) {
        Figure total = figure_in(table, i, rows.cells[i]);
        if (!table->columns[i].is_numeric || !total.digits)
            continue;
        bool adds_up = is_sum(&sums[i], total);
        if (adds_up && sums[i].terms > 1 && total.digits > 1 && total.value != 0)
            return true;
        do_all &= adds_up;
        does_any |= adds_up && sums[i].terms > 0;
    }
    return do_all && does_any;
}
