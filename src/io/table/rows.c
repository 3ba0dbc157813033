#include "io/table/rows.h"

#include <string.h>

bool is_blank_row(Scanner scanner)
{
    Cell cell;
    bool has_more = scan_cell(&scanner, &cell);
    /* Alone on its line, "" is how a single column shows a missing cell. */
    if (!has_more)
        return cell_size(cell_trim(cell)) == 0;
    while (has_more && cell_is_empty(cell))
        has_more = scan_cell(&scanner, &cell);
    return cell_is_empty(cell);
}

/* A code fence counts too, for tables pasted from Markdown. "#N/A" does not. */
bool may_be_comment(Scanner scanner)
{
    const char *at = scanner.at;
    while (at < scanner.end && *at == ' ')
        at++;
    if (scanner.end - at >= 3 && memcmp(at, "```", 3) == 0)
        return true;
    if (at == scanner.end || *at != '#')
        return false;
    Cell first;
    scan_cell(&scanner, &first);
    return cell_look(first) != LOOKS_MISSING;
}

/* In a first column of text, "#c33" or "#1" begins a row if the rest of one follows. */
bool is_comment(const clave_table *table, Scanner scanner)
{
    if (!may_be_comment(scanner))
        return false;
    if (table->column_count == 1 || table->columns[0].is_numeric ||
        (scanner.end - scanner.at >= 2 && scanner.at[1] == ' '))
        return true;
    size_t count = 1;
    for (Cell cell; scan_cell(&scanner, &cell);)
        count++;
    return count != table->column_count;
}

Rows rows_between(const clave_table *table, const char *begin, const char *limit, Cell *cells)
{
    return (Rows){.table = table,
                  .scanner = {begin, table->text.end, table->delimiter},
                  .limit = limit,
                  .cells = cells};
}

static bool skip_if_not_data(Rows *rows)
{
    Scanner *scanner = &rows->scanner;
    if (is_blank_row(*scanner)) {
        Cell cell;
        if (rows->table->column_count == 1 ||
            scan_cell(&(Scanner){scanner->at, scanner->end, scanner->delimiter}, &cell))
            sighting_add(&rows->hollow_rows, scanner->at, 1);
    } else if (!is_comment(rows->table, *scanner)) {
        return false;
    }
    scanner->at = next_line(scanner->at, scanner->end);
    return true;
}

bool rows_next(Rows *rows)
{
    size_t width = rows->table->column_count;
    while (rows->scanner.at < rows->limit) {
        char first = *rows->scanner.at;
        bool is_surely_data =
            first > '#' && first <= '~' && first != '`' && first != rows->scanner.delimiter;
        if (!is_surely_data && skip_if_not_data(rows))
            continue;
        rows->begin = rows->scanner.at;
        rows->cell_count = scan_row(&rows->scanner, rows->cells, width);
        for (size_t i = rows->cell_count; i < width; i++)
            rows->cells[i] = (Cell){rows->begin, rows->begin};
        return true;
    }
    return false;
}
