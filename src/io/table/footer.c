/* Below the data there may be blank rows, remarks and a row of totals. */
#include "io/table/sample.h"

#include "io/table/rows.h"

#include <string.h>

enum { MOST_FOOTER_LINES = 100 };

static bool is_total_label(Cell cell)
{
    static const char *const labels[] = {
        "total", "totals", "total:", "totals:", "grand total", "gesamt", "summe", NULL};
    return cell_is_one_of_any_case(cell, labels);
}

/* A label that rows further up have too is one category among others. */
static bool is_totals_row(const Sample *sample, const SampleRow *row)
{
    size_t column = 0;
    while (column + 1 < row->cells.count && row->cells.items[column].look == LOOKS_EMPTY)
        column++;
    if (row->numbers == 0 || !is_total_label(row->cells.items[column].cell))
        return false;
    for (size_t i = sample->first_data; i < sample->rows.count; i++) {
        const SampleRow *other = &sample->rows.items[i];
        if (other->begin < row->begin && column < other->cells.count &&
            is_total_label(other->cells.items[column].cell))
            return false;
    }
    return true;
}

static bool is_set_apart(const clave_table *table, const char *line)
{
    Scanner above = {previous_line(table->body, line), line, table->delimiter};
    return is_blank_row(above);
}

static bool is_labelled(Cell cell)
{
    const char *colon = memchr(cell.begin, ':', cell_size(cell));
    return colon && colon + 1 < cell.end && colon[1] == ' ';
}

/* Text below nothing but numbers, or "Source: ..." below nothing of the kind. */
static bool is_unlike_first_column(const Sample *sample, const SampleRow *row)
{
    bool has_text = false, has_label = false;
    for (size_t i = sample->first_data; i < sample->rows.count; i++) {
        const SampleRow *other = &sample->rows.items[i];
        has_text |= other->filled > 1 && other->cells.items[0].look == LOOKS_TEXT;
        has_label |= other->filled > 1 && is_labelled(other->cells.items[0].cell);
    }
    return !has_text || (!has_label && is_labelled(row->cells.items[0].cell));
}

static bool is_remark(const clave_table *table, const Sample *sample, const SampleRow *row)
{
    if (row->cells.items[0].look != LOOKS_TEXT || sample->filled < 2)
        return false;
    if (table->delimiter == DELIMITER_SPACES)
        return row->cells.count != table->column_count && row->words > row->placed_numbers;
    if (row->numbers > 0 || !memchr(sample->is_numeric, true, sample->width))
        return false;
    if (row->cells.count < sample->width)
        return true;
    /* Padded with delimiters, it might be a row whose other cells are missing. */
    return row->filled == 1 &&
           (is_set_apart(table, row->begin) || is_unlike_first_column(sample, row));
}

/* Read from below, such a line may be the end of a quoted cell that began further up. */
static bool has_unpaired_quote(const char *at, const char *end)
{
    bool is_unpaired = false;
    for (; at < end; at++)
        is_unpaired ^= *at == '"';
    return is_unpaired;
}

void table_find_footer(clave_table *table, const Sample *sample)
{
    table->body_end = table->text.end;
    if (sample->first_data == sample->rows.count)
        return;
    const char *first_row_end = sample->rows.items[sample->first_data].end;
    const char *remark = NULL, *totals = NULL;
    for (int taken = 0; taken < MOST_FOOTER_LINES && table->body_end > first_row_end;) {
        const char *line = previous_line(table->body, table->body_end);
        Scanner scanner = {line, table->body_end, table->delimiter};
        if (has_unpaired_quote(line, table->body_end))
            break;
        if (!is_blank_row(scanner) && !is_comment(table, scanner)) {
            SampleRow row = sample_read_row(sample, &scanner);
            if (!totals && is_totals_row(sample, &row))
                totals = line;
            else if (is_remark(table, sample, &row))
                remark = line;
            else
                break;
            taken++;
        }
        table->body_end = line;
    }
    if (totals)
        table_note(table, totals, "is a row of totals, and is left out");
    if (remark)
        table_note(table, remark, "begins a footer, which is left out");
}
