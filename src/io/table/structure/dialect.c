#include "io/table/structure/dialect.h"

#include "core/decimal/decimal.h"

#include <string.h>

static bool begins_with(const char *at, const char *end, const char *text)
{
    return (size_t)(end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

Scanner dialect_scanner(const Dialect *dialect, const char *at)
{
    const char *mark = dialect->comment;
    return (Scanner){at, dialect->end, dialect->delimiter, (char)(*mark && !mark[1] ? *mark : 0)};
}

bool dialect_marks_missing(const Dialect *dialect, Cell cell)
{
    if (!*dialect->missing)
        return false;
    if (cell_is_one_of(cell, dialect->missing))
        return true;
    char plain[SPELLING_CAPACITY];
    size_t length = cell_respell(cell, MARK_POINT, plain);
    length = length ? length : cell_respell(cell, MARK_COMMA, plain);
    double value;
    if (decimal_parse(plain, plain + length, &value) == plain)
        return false;
    for (size_t i = 0; dialect->missing[i]; i++)
        if (value == dialect->missing_numbers[i])
            return true;
    return false;
}

CellLook dialect_look(const Dialect *dialect, Cell cell)
{
    return dialect_marks_missing(dialect, cell) ? LOOKS_MISSING : cell_look(cell);
}

bool line_is_blank(const Dialect *dialect, const char *line)
{
    Scanner scanner = dialect_scanner(dialect, line);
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
const char *line_after_mark(const Dialect *dialect, const char *line)
{
    const char *mark = dialect->comment, *at = line;
    while (at < dialect->end && *at == ' ')
        at++;
    if (*mark && begins_with(at, dialect->end, "```"))
        return at + strlen("```");
    if (!*mark || !begins_with(at, dialect->end, mark))
        return NULL;
    Scanner scanner = dialect_scanner(dialect, line);
    Cell first;
    scan_cell(&scanner, &first);
    if (*mark == '#' && dialect_look(dialect, first) == LOOKS_MISSING)
        return NULL;
    while (begins_with(at, dialect->end, mark))
        at += strlen(mark);
    return at;
}

/* Each of several files that were joined may have begun with a byte-order mark. */
static Scanner scanner_past_mark(const Dialect *dialect, const char *line)
{
    return dialect_scanner(
        dialect, line + (begins_with(line, dialect->end, "\uFEFF") ? strlen("\uFEFF") : 0));
}

bool rows_are_equal(const Dialect *dialect, const char *a, const char *b)
{
    Scanner first = scanner_past_mark(dialect, a), second = scanner_past_mark(dialect, b);
    for (bool has_more = true; has_more;) {
        Cell one, other;
        has_more = scan_cell(&first, &one);
        if (has_more != scan_cell(&second, &other) || !cells_are_equal(one, other))
            return false;
    }
    return true;
}

/* ---- Stray quotes ---------------------------------------------------------------------------- */

static size_t count_cells(Scanner *scanner)
{
    size_t count = 1;
    for (Cell cell; scan_cell(scanner, &cell);)
        count++;
    return count;
}

static Scanner scanner_with(const Dialect *dialect, const char *line, Quoting quoting)
{
    Scanner scanner = dialect_scanner(dialect, line);
    scanner.quoting = quoting;
    return scanner;
}

static size_t count_with(const Dialect *dialect, const char *line, Quoting quoting)
{
    Scanner scanner = scanner_with(dialect, line, quoting);
    return count_cells(&scanner);
}

/* Of two lines with equally many cells. */
static bool have_figures_in_line(const Dialect *dialect, const char *a, const char *b)
{
    Scanner first = scanner_with(dialect, a, QUOTES_IN_LINE);
    Scanner second = scanner_with(dialect, b, QUOTES_IN_LINE);
    size_t shared = 0, conflicts = 0;
    for (bool has_more = true; has_more;) {
        Cell one, other;
        has_more = scan_cell(&first, &one);
        scan_cell(&second, &other);
        CellLook look = dialect_look(dialect, one), other_look = dialect_look(dialect, other);
        shared += is_figure(look) && is_figure(other_look);
        conflicts += look != other_look && look >= LOOKS_NUMERIC && other_look >= LOOKS_NUMERIC;
    }
    return shared > conflicts;
}

/* A quote is stray if the lines on which it opens and closes are rows by themselves. Text hardly
 * ever holds tabs, so between those a row's worth of cells is proof enough. */
Quoting row_quoting(const Dialect *dialect, const char *line, size_t width, bool *is_doubtful)
{
    Scanner whole = dialect_scanner(dialect, line);
    size_t count = count_cells(&whole);
    bool has_tabs = dialect->delimiter == '\t';
    if (!whole.has_spanned && count >= width)
        return QUOTES_ANY;
    size_t own = count_with(dialect, line, QUOTES_IN_LINE);
    if (!whole.has_spanned)
        return own == width                                                  ? QUOTES_IN_LINE
               : has_tabs && count_with(dialect, line, QUOTES_NONE) == width ? QUOTES_NONE
                                                                             : QUOTES_ANY;
    if (own < 2 || (width ? own != width : own < count))
        return QUOTES_ANY;
    const char *second = next_line(line, dialect->end), *last = previous_line(line, whole.at);
    bool ends_as_row = count_with(dialect, last, QUOTES_IN_LINE) == own;
    if (has_tabs ? ends_as_row || count_with(dialect, second, QUOTES_IN_LINE) == own
                 : ends_as_row && have_figures_in_line(dialect, line, last))
        return QUOTES_IN_LINE;
    *is_doubtful = ends_as_row;
    return QUOTES_ANY;
}
