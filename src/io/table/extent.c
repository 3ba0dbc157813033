/* What lies above and below a table's block. Prose and settings are left out; whatever else could
 * be the table, or more of it, is an error that gives the lines. */
#include "io/table/layout.h"

#include "io/table/rows.h"

static const char *top_of(const Block *block)
{
    const char *first = block->top < block->end ? block_row(block, block->top)->begin : block->body;
    return block->header && block->header < first ? block->header : first;
}

static Excerpt excerpt_of_line(const clave_table *table, const char *line)
{
    Cell cell;
    scan_cell(&(Scanner){line, table->dialect.end, DELIMITER_NONE, .quoting = QUOTES_NONE}, &cell);
    return excerpt_of(cell);
}

/* The first table is from `top` up to `end`. */
static _Noreturn void fail_for_two_tables(const clave_table *table, Arena *arena, const char *top,
                                          const char *end, const char *second)
{
    size_t first = table_line(table, top), last = table_line(table, previous_line(top, end));
    size_t line = table_line(table, second);
    arena_abandon(arena, FAIL(CLAVE_ERROR_FILE,
                              "%s has more than one table: lines %zu to %zu, and another from "
                              "line %zu ('%s'); choose with --lines %zu:%zu or --lines %zu:",
                              table->name, first, last, line, excerpt_of_line(table, second).text,
                              first, last, line));
}

/* ---- Above ----------------------------------------------------------------------------------- */

/* Titles are skipped in silence; anything that might have been data is not. */
static bool could_be_data(const Block *block, const SampleRow *row)
{
    bool has_several_lines = next_line(row->begin, row->end) < row->end;
    return row->figures || has_several_lines || (*row->begin >= '0' && *row->begin <= '9') ||
           row->filled >= block->shape.width;
}

void table_check_above(clave_table *table)
{
    const Block *block = &table->block;
    Block rival = block_find_rival(block, block->sample, 0, block->top);
    if (rival.shape.width)
        fail_for_two_tables(table, &table->sampled, top_of(&rival),
                            block_row(&rival, rival.end - 1)->end, top_of(block));
    size_t units =
        block->top + (block->top < block->first && block_row(block, block->top) == block->names);
    if (units < block->first)
        table_note(table, block_row(block, units)->begin,
                   "is taken for units, and is left out (such rows: %zu)", block->first - units);
    bool is_doubtful = block->names && block->names->figures && table->options.header_line == 0;
    for (size_t i = 0; i < block->top; i++)
        is_doubtful |= could_be_data(block, block_row(block, i));
    if (is_doubtful && block->names)
        table_note(table, block->header,
                   "is taken for the header%s; --header LINE or --header none says otherwise",
                   block->top ? ", and what is above it is left out" : "");
    else if (is_doubtful)
        table_note(table, top_of(block),
                   "is taken for the first row, and what is above it is left out; --lines or "
                   "--header says otherwise");
}

/* ---- Below ----------------------------------------------------------------------------------- */

static _Noreturn void fail_for_comment(const clave_table *table, Arena *arena, const char *line)
{
    arena_abandon(arena,
                  FAIL(CLAVE_ERROR_FILE,
                       "%s, line %zu: '%s' could be a comment or a row; say which with "
                       "--comment '#' or --comment none",
                       table->name, table_line(table, line), excerpt_of_line(table, line).text));
}

static _Noreturn void fail_for_cell_count(const clave_table *table, Arena *arena, const char *line,
                                          const Fit *fit)
{
    const char *remedy = "put quotes round any cell that holds the delimiter";
    if (table->block.shape.is_between_spaces)
        remedy =
            "between spaces, write NA for a missing cell and put quotes round text with spaces";
    arena_abandon(arena,
                  FAIL(CLAVE_ERROR_FILE,
                       "%s, line %zu: this row has %zu cell%s, but %s %zu; %s, or give the "
                       "layout with --delimiter, --header and --lines",
                       table->name, table_line(table, line), fit->reach, fit->reach == 1 ? "" : "s",
                       table->block.names ? "the header has" : "most rows have",
                       table->column_count, remedy));
}

static _Noreturn void fail_for_first_row(const clave_table *table, Arena *arena, const char *line)
{
    arena_abandon(arena,
                  FAIL(CLAVE_ERROR_FILE,
                       "%s, line %zu: '%s' is unlike the rows below it; say where those "
                       "begin with --lines, and which line has their names with --header",
                       table->name, table_line(table, line), excerpt_of_line(table, line).text));
}

/* One row with a word and a number may be a setting, such as "Rows,3". */
static bool resumes_table(const clave_table *table, const Sample *sample)
{
    const RowShape *shape = &table->block.shape;
    size_t run = 0;
    for (size_t i = 0; i < sample->rows.count; i++) {
        const SampleRow *row = &sample->rows.items[i];
        Fit fit = sample_fit(shape, row);
        bool is_clean = fit_is_clean(shape, &fit) && fit.reach <= shape->width;
        bool is_telling = fit.placed > 1 || (shape->leads_with_figures && is_figure(fit.first) &&
                                             fit.filled > shape->width / 2);
        run = is_clean || line_repeats_heading(table, row->begin) ? run + 1 : 0;
        if (is_clean && (is_telling || run > 1))
            return true;
    }
    return false;
}

typedef struct Footer {
    const clave_table *table;
    Arena arena;
    const char *at;
    bool has_table;
} Footer;

static void examine_part_of_footer(void *state)
{
    Footer *footer = state;
    const clave_table *table = footer->table;
    const Sample *sample = sample_take(&footer->arena, table->dialect, footer->at, SAMPLE_ROWS);
    footer->at = sample->end;
    footer->has_table = resumes_table(table, sample) ||
                        block_find_rival(&table->block, sample, 0, sample->rows.count).shape.width;
}

static bool footer_has_table(const clave_table *table, Arena *arena, const char *begin)
{
    Footer footer = {table, .at = begin};
    while (footer.at < table->dialect.end && !footer.has_table) {
        footer.arena = (Arena){0};
        clave_status status = arena_attempt(&footer.arena, examine_part_of_footer, &footer);
        arena_free(&footer.arena);
        if (status != CLAVE_OK)
            arena_abandon(arena, status);
    }
    return footer.has_table;
}

static Fit fit_of_row(const clave_table *table, const char *line)
{
    Scanner scanner = dialect_scanner(&table->dialect, line);
    return fit_scan(&table->block.shape, &table->dialect, &scanner);
}

static void check_below(clave_table *table, Arena *arena, const Rows *rows)
{
    if (rows->stops_at_doubt)
        fail_for_comment(table, arena, rows->stop);
    Fit fit = fit_of_row(table, rows->stop);
    bool is_short = fit.count < table->column_count && !table->block.shape.is_between_spaces;
    if (!line_after_mark(&table->dialect, rows->stop) && !line_follows_gap(table, rows->stop) &&
        !is_short && fit_is_damaged(&table->block.shape, &fit))
        fail_for_cell_count(table, arena, rows->stop, &fit);
    bool has_table = footer_has_table(table, arena, rows->stop);
    if (has_table && !rows->last_end)
        fail_for_first_row(table, arena, rows->stop);
    if (has_table)
        fail_for_two_tables(table, arena, top_of(&table->block), table->body_end, rows->stop);
    table_note(table, rows->stop, "begins a footer, which is left out");
}

static void check_last_row(clave_table *table, Arena *arena, const char *row)
{
    Fit fit = fit_of_row(table, row);
    bool is_labelled = fit.placed && row_has_total_label(table, row);
    if (is_labelled && row_adds_up(table, arena, row)) {
        table->body_end = row;
        table_note(table, row, "is a row of totals, and is left out");
    } else if (is_labelled) {
        table_note(table, row, "is not the sum of the rows above it, so it is read as one of them");
    } else if (fit.placed && fit_is_word_first(&table->block.shape, &fit)) {
        table_note(table, row,
                   "begins with a word, but is read as a row; --lines can leave it out");
    }
}

void table_find_end(clave_table *table, Arena *arena)
{
    Cell *cells = ARENA_NEW(arena, Cell, table->column_count);
    Rows rows = rows_between(table, table->block.body, table->dialect.end, cells);
    const char *last = NULL;
    while (rows_next(&rows))
        last = rows.begin;
    table->body_end = last ? rows.last_end : table->block.body;
    table->is_end_settled = true;
    if (rows.stop)
        check_below(table, arena, &rows);
    if (last)
        check_last_row(table, arena, last);
    if (rows.oddities[ODD_COMMENTED_ROW].first >= table->body_end)
        table_note_oddities(table, (Sighting[ODDITY_COUNT]){[ODD_COMMENTED_ROW] =
                                                                rows.oddities[ODD_COMMENTED_ROW]});
}

void table_guess_end(clave_table *table, Arena *arena)
{
    const char *body = table->block.body, *end = table->dialect.end;
    while (end > body && line_is_blank(&table->dialect, previous_line(body, end)))
        end = previous_line(body, end);
    table->body_end = end;
    const char *last = previous_line(body, end);
    Fit fit = fit_of_row(table, last);
    if (end > body && (!fit_is_clean(&table->block.shape, &fit) ||
                       row_has_total_label(table, last) || line_after_mark(&table->dialect, last)))
        table_find_end(table, arena);
}
