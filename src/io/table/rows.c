#include "io/table/rows.h"

#include <string.h>

enum { MAX_DOUBTFUL_ROWS = 5000 };

bool line_follows_gap(const clave_table *table, const char *line)
{
    const char *body = table->block.body;
    for (size_t blanks = 0; line > body;) {
        line = previous_line(body, line);
        if (line_is_blank(&table->dialect, line) && ++blanks > table->block.shape.spacing)
            return line > body;
        if (blanks == 0 || !line_is_blank(&table->dialect, line))
            break;
    }
    return false;
}

bool line_repeats_heading(const clave_table *table, const char *line)
{
    const Block *block = &table->block;
    const Dialect *dialect = &table->dialect;
    if (!block->header || (block->shape.width == 1 && !block->shape.figure_count))
        return false;
    for (size_t i = block->top; i < block->first; i++)
        if (rows_are_equal(dialect, line, block_row(block, i)->begin))
            return true;
    return rows_are_equal(dialect, line, block->header) ||
           (line_after_mark(dialect, line) &&
            rows_are_equal(dialect, line, previous_line(table->text.begin, block->body)));
}

static bool has_digit_led_cell(const SampleRow *row)
{
    for (size_t i = 0; i < row->cells.count; i++) {
        Cell content = cell_content(row->cells.items[i].cell);
        if (content.begin < content.end && *content.begin >= '+' && *content.begin <= '9')
            return true;
    }
    return false;
}

Rows rows_between(const clave_table *table, const char *begin, const char *limit, Cell *cells)
{
    const Block *block = &table->block;
    Rows rows = {table, dialect_scanner(&table->dialect, begin), limit, .cells = cells};
    while (rows.first_figure < block->shape.width &&
           !is_figure(block->shape.looks[rows.first_figure]))
        rows.first_figure++;
    if (block->names && (!block->shape.figure_count || has_digit_led_cell(block->names)))
        rows.first_name = block->names->cells.items[0].cell;
    return rows;
}

static Fit fit_of_line(const clave_table *table, const char *line)
{
    Scanner scanner = dialect_scanner(&table->dialect, line);
    scanner.quoting = QUOTES_IN_LINE;
    return fit_scan(&table->block.shape, &table->dialect, &scanner);
}

/* ---- Lines that are no rows ------------------------------------------------------------------ */

typedef enum LineKind {
    LINE_ROW,
    LINE_SKIPPED,
    LINE_COMMENTED_ROW,
    LINE_DOUBTFUL,
    LINE_NEW_NAMES
} LineKind;

/* In a first column of text, "#c33" begins a row if the rest of one follows, and "# 3" might. */
static LineKind kind_of_comment(const clave_table *table, const char *line, const char *text)
{
    const Block *block = &table->block;
    const RowShape *shape = &block->shape;
    if (table->dialect.is_comment_certain || text[-1] == '`' || line_repeats_heading(table, line))
        return LINE_SKIPPED;
    Fit whole = fit_of_line(table, line), rest = fit_of_line(table, text);
    if (block->names && block->names->begin != block->header && comment_could_name(shape, &rest) &&
        line_follows_gap(table, line))
        return LINE_NEW_NAMES;
    bool is_spaced = text == table->dialect.end || (unsigned char)*text <= ' ';
    if (shape->leads_with_figures || (shape->width == 1 && shape->figure_count))
        return rest.placed && fit_has_width(shape, &rest) ? LINE_COMMENTED_ROW : LINE_SKIPPED;
    bool has_width = whole.count >= shape->width && whole.reach <= shape->width;
    if (has_width && !is_spaced)
        return whole.misplaced && !whole.placed ? LINE_COMMENTED_ROW : LINE_ROW;
    if (has_width ? whole.placed || !whole.misplaced
                  : whole.placed && !whole.misplaced && whole.reach < shape->width &&
                        !shape->is_between_spaces)
        return LINE_DOUBTFUL;
    return rest.placed && fit_has_width(shape, &rest) ? LINE_COMMENTED_ROW : LINE_SKIPPED;
}

static LineKind kind_of_line(const clave_table *table, const char *line)
{
    const char *text = line_after_mark(&table->dialect, line);
    if (text)
        return kind_of_comment(table, line, text);
    return line_is_blank(&table->dialect, line) ? LINE_SKIPPED : LINE_ROW;
}

static bool is_hollow_row(const clave_table *table, const char *line)
{
    Scanner scanner = dialect_scanner(&table->dialect, line);
    Cell cell;
    return line_is_blank(&table->dialect, line) &&
           (table->column_count == 1 || scan_cell(&scanner, &cell));
}

static bool skip_if_no_row(Rows *rows)
{
    const char *line = rows->scanner.at;
    LineKind kind = kind_of_line(rows->table, line);
    if (kind == LINE_ROW)
        return false;
    if (kind == LINE_DOUBTFUL || kind == LINE_NEW_NAMES) {
        rows->stop = line;
        rows->stops_at_doubt = kind == LINE_DOUBTFUL;
    }
    if (kind == LINE_COMMENTED_ROW || is_hollow_row(rows->table, line))
        sighting_add(&rows->oddities[kind == LINE_SKIPPED ? ODD_HOLLOW_ROW : ODD_COMMENTED_ROW],
                     line, 1);
    rows->scanner.at = next_line(line, rows->scanner.end);
    return true;
}

/* ---- Rows that need a closer look ------------------------------------------------------------ */

/* Of the doubtful row that has just been read. A great many in a row are data of some kind. */
static bool has_clean_row_below(Rows *rows)
{
    const clave_table *table = rows->table;
    const RowShape *shape = &table->block.shape;
    if (rows->begin < rows->sure_until || table->is_end_settled)
        return true;
    Scanner scanner = dialect_scanner(&table->dialect, rows->scanner.at);
    for (size_t count = 0; scanner.at < scanner.end; count++) {
        const char *line = scanner.at;
        if (kind_of_line(table, line) != LINE_ROW) {
            scanner.at = next_line(line, scanner.end);
            continue;
        }
        Fit fit = fit_scan(shape, &table->dialect, &scanner);
        Verdict verdict = fit_judge(shape, &fit, line_follows_gap(table, line));
        if (verdict == VERDICT_BREAK || line_repeats_heading(table, line))
            return false;
        if ((verdict == VERDICT_ROW && fit_is_clean(shape, &fit)) || count >= MAX_DOUBTFUL_ROWS) {
            rows->sure_until = line;
            return true;
        }
    }
    return false;
}

static size_t scan_again(Rows *rows)
{
    const clave_table *table = rows->table;
    bool is_doubtful = false;
    Scanner scanner = dialect_scanner(&table->dialect, rows->begin);
    scanner.quoting = rows->quoting =
        row_quoting(&table->dialect, rows->begin, table->column_count, &is_doubtful);
    if (is_doubtful || rows->quoting != QUOTES_ANY)
        sighting_add(&rows->oddities[is_doubtful ? ODD_LINES_IN_QUOTES : ODD_STRAY_QUOTE],
                     rows->begin, 1);
    size_t count = scan_row(&scanner, rows->cells, table->column_count);
    rows->scanner.at = scanner.at;
    rows->scanner.has_spanned = false;
    return count;
}

/* Of the row that has just been read, with so many cells. */
static bool is_row_after_all(Rows *rows, size_t count)
{
    const clave_table *table = rows->table;
    const RowShape *shape = &table->block.shape;
    if (line_repeats_heading(table, rows->begin)) {
        sighting_add(&rows->oddities[ODD_REPEATED_NAMES], rows->begin, 1);
        return false;
    }
    Scanner scanner = dialect_scanner(&table->dialect, rows->begin);
    scanner.quoting = rows->quoting;
    Fit fit = fit_scan(shape, &table->dialect, &scanner);
    Verdict verdict = fit_judge(shape, &fit, line_follows_gap(table, rows->begin));
    if (verdict == VERDICT_BREAK || (verdict == VERDICT_DOUBT && !has_clean_row_below(rows))) {
        rows->stop = rows->begin;
        return false;
    }
    if (count > shape->width)
        sighting_add(&rows->oddities[ODD_REMARK], rows->begin, 1);
    return true;
}

/* ---- The usual row --------------------------------------------------------------------------- */

/* By its two ends, which tell it from names and from prose. */
static inline bool seems_figure(Cell cell)
{
    while (cell.begin < cell.end && (*cell.begin == ' ' || *cell.begin == '"'))
        cell.begin++;
    return cell.begin < cell.end && *cell.begin >= '+' && *cell.begin <= '9' &&
           cell.end[-1] < 'a' && cell.end[-1] != '.';
}

static bool has_telling_figure(const Rows *rows, size_t count)
{
    const RowShape *shape = &rows->table->block.shape;
    Cell first = rows->cells[0];
    bool is_full = count >= shape->usual_count, follows_row = rows->begin == rows->last_end;
    if (count > shape->width || (!is_full && (!follows_row || shape->is_between_spaces)))
        return false;
    if (!follows_row && !is_figure(shape->looks[0]) && memchr(first.begin, ':', cell_size(first)))
        return false;
    for (size_t i = rows->first_figure; i < count; i++) {
        if (!is_figure(shape->looks[i]))
            continue;
        if (seems_figure(rows->cells[i]))
            return is_full || cell_look(rows->cells[i]) == shape->looks[i];
        if (!follows_row || !is_full)
            return false;
    }
    return !shape->figure_count;
}

/* With a figure where one belongs, only a gap above it, or names that are numbers, could make it
 * anything else. */
static inline bool is_surely_row(const Rows *rows, size_t count, size_t width)
{
    Cell first = rows->cells[0], name = rows->first_name;
    if (name.begin && cell_size(first) == cell_size(name) && cells_are_equal(first, name))
        return false;
    if (count == width && rows->begin == rows->last_end &&
        (rows->first_figure == width || seems_figure(rows->cells[rows->first_figure])))
        return true;
    return has_telling_figure(rows, count);
}

bool rows_next(Rows *rows)
{
    size_t width = rows->table->column_count;
    char comment = *rows->table->dialect.comment;
    while (rows->scanner.at < rows->limit && !rows->stop) {
        char first = *rows->scanner.at;
        bool is_surely_data = first > '"' && first <= '~' && first != '`' && first != comment &&
                              first != rows->scanner.delimiter;
        if (!is_surely_data && skip_if_no_row(rows))
            continue;
        rows->begin = rows->scanner.at;
        rows->quoting = QUOTES_ANY;
        size_t count = scan_row(&rows->scanner, rows->cells, width);
        if (rows->scanner.has_spanned ||
            (count < width && memchr(rows->begin, '"', (size_t)(rows->scanner.at - rows->begin))))
            count = scan_again(rows);
        if (!is_surely_row(rows, count, width) && !is_row_after_all(rows, count))
            continue;
        if (count < width)
            sighting_add(&rows->oddities[ODD_SHORT_ROW], rows->begin, 1);
        for (size_t i = count; i < width; i++)
            rows->cells[i] = (Cell){rows->begin, rows->begin};
        rows->last_end = rows->scanner.at;
        return true;
    }
    return false;
}

void table_note_oddities(clave_table *table, const Sighting oddities[ODDITY_COUNT])
{
    static const char *const notes[ODDITY_COUNT] = {
        [ODD_SHORT_ROW] = "has too few cells, so its last count as missing",
        [ODD_HOLLOW_ROW] = "has only empty cells, and is left out",
        [ODD_COMMENTED_ROW] = "is a comment with the cells of a row, and is left out",
        [ODD_REPEATED_NAMES] = "repeats the header, and is left out",
        [ODD_REMARK] = "has a remark after its last cell, which is left out",
        [ODD_STRAY_QUOTE] = "has a stray quote, which is taken for part of its cell",
        [ODD_LINES_IN_QUOTES] = "begins a quoted cell, whose further lines could be rows",
    };
    for (Oddity oddity = 0; oddity < ODDITY_COUNT; oddity++)
        if (oddities[oddity].count)
            table_note(table, oddities[oddity].first, "%s (such rows: %zu)", notes[oddity],
                       oddities[oddity].count);
}
