/* Names are a row with words where the block below has figures. Titles, settings and group names
 * may lie above them, and units below. */
#include "io/table/structure/block.h"

#include "io/table/structure/units.h"

#include <string.h>

enum { MOST_UNIT_ROWS = 6 };

static Fit fit_at(const Block *block, size_t index)
{
    return sample_fit(&block->shape, block_row(block, index));
}

static bool is_clean_at(const Block *block, size_t index)
{
    Fit fit = fit_at(block, index);
    return fit_is_clean(&block->shape, &fit);
}

static size_t index_of(const Block *block, const SampleRow *row)
{
    return (size_t)(row - block->sample->rows.items);
}

static bool contains(Cell cell, char character)
{
    cell = cell_content(cell);
    return memchr(cell.begin, character, cell_size(cell)) != NULL;
}

/* ---- What could be names --------------------------------------------------------------------- */

static bool has_words_for_figures(const RowShape *shape, const Fit *fit)
{
    return fit->misplaced > fit->placed && (fit->misplaced == 1 || fit->has_varied_words) &&
           !(shape->leads_with_figures && is_figure(fit->first) && fit->placed);
}

static bool is_quoted(const SampleRow *row)
{
    bool was_quoted;
    cell_unquote(row->cells.items[0].cell, &was_quoted);
    return was_quoted;
}

static bool leaves_out_row_names(const Block *block, const SampleRow *row)
{
    const SampleRow *last = block->end ? block_row(block, block->end - 1) : NULL;
    return block->sample->dialect.delimiter != ',' && row->cells.count + 1 == block->shape.width &&
           last && last != row && is_quoted(row) && is_quoted(last) &&
           last->filled == block->shape.width;
}

/* Between delimiters they may name cells that the rows leave out; and if they are a little too few,
 * that is an error worth having. */
static bool may_name(const Block *block, const SampleRow *row)
{
    const RowShape *shape = &block->shape;
    if (leaves_out_row_names(block, row))
        return true;
    Fit fit = sample_fit(shape, row);
    if (!has_words_for_figures(shape, &fit) || row_is_rule(row))
        return false;
    if (fit_has_width(shape, &fit))
        return true;
    if (shape->is_between_spaces)
        return fit.count > shape->width && fit.count == row[1].cells.count && row[1].figures;
    return fit.count > 1 && 2 * fit.count > shape->width && !row->figures && !row[1].follows_gap;
}

bool comment_could_name(const RowShape *shape, const Fit *fit)
{
    return fit_has_width(shape, fit) && fit->misplaced_words > fit->placed &&
           !(shape->width == 1 && contains(fit->first_cell, ' '));
}

/* Whether its numbers are years in order, or count from 0 beside an unnamed index. */
static bool is_numbered(const SampleRow *row)
{
    int64_t first = 0, last = 0, count = 0, rises = 0, steps_of_one = 0;
    for (size_t i = 0; i < row->cells.count; i++) {
        CellValue value;
        if (row->cells.items[i].look != LOOKS_NUMERIC)
            continue;
        if (cell_read(row->cells.items[i].cell, MARK_POINT, &value) != CELL_INTEGER ||
            value.integer < 0 || value.integer > 2200 || (count && value.integer == last))
            return false;
        rises += count && value.integer > last;
        steps_of_one += count && value.integer == last + 1;
        last = value.integer;
        first = count++ ? first : last;
    }
    CellLook corner = row->cells.items[0].look;
    if (first < 1800 || last < 1800)
        return first == 0 && steps_of_one == count - 1 && corner == LOOKS_EMPTY;
    bool is_in_order = rises == 0 || rises == count - 1;
    return corner != LOOKS_NUMERIC && (count > 2 ? is_in_order : steps_of_one == 1);
}

/* ---- How far up the rows go ------------------------------------------------------------------ */

static bool could_be_data(const Block *block, size_t index)
{
    Fit fit = fit_at(block, index);
    const SampleRow *row = block_row(block, index);
    return fit_judge(&block->shape, &fit, row->follows_gap) != VERDICT_BREAK ||
           (!row->follows_gap && !row[1].follows_gap && fit_is_damaged(&block->shape, &fit));
}

/* Of a row that has others of the shape not far above it. Just below two of those, it is a slip. */
static bool begins_anew(const Block *block, size_t index, size_t floor)
{
    Fit fit = fit_at(block, index), above = fit_at(block, index - 1);
    if (!has_words_for_figures(&block->shape, &fit))
        return false;
    if (!fit_has_width(&block->shape, &above) || !fit_has_width(&block->shape, &fit))
        return !fit.placed;
    return fit.has_varied_words && !block->shape.has_slips &&
           fit_is_all_words(&block->shape, &fit) &&
           !(index - floor > 1 && is_clean_at(block, index - 2));
}

/* Moves `first` to the topmost clean row. Returns where the other rows just above that begin. */
static size_t climb(Block *block, size_t floor)
{
    for (;;) {
        size_t start = block->first;
        while (start > floor && !is_clean_at(block, start - 1))
            start--;
        if (start == floor)
            return start;
        for (size_t i = start; i < block->first; i++)
            if (!could_be_data(block, i) || begins_anew(block, i, floor))
                return start;
        block->first = start - 1;
    }
}

/* Then it is some mark for a missing cell, and its row is data. */
static bool recurs_below(const Block *block, size_t index)
{
    Fit own = fit_at(block, index);
    for (size_t i = index + 1; own.misplaced && i < block->end; i++) {
        const SampleRow *row = block_row(block, i);
        for (size_t j = 0; row->figures && j < row->cells.count && j < block->shape.width; j++)
            if (row->cells.items[j].look == LOOKS_WORD && is_figure(block->shape.looks[j]) &&
                cells_are_equal(row->cells.items[j].cell, own.first_misplaced))
                return true;
    }
    return false;
}

/* With no names above it, a row that has a word for a figure may be anything. */
static void climb_without_names(Block *block, size_t start)
{
    for (; block->first > start; block->first--) {
        Fit fit = fit_at(block, block->first - 1);
        bool is_title = fit.words == 1 && fit.filled == 1 && block->shape.width > 1 &&
                        block_row(block, block->first)->follows_gap;
        if (!fit_has_width(&block->shape, &fit) || is_title ||
            (fit.misplaced_words && !recurs_below(block, block->first - 1)))
            return;
    }
}

/* ---- Choosing the names ---------------------------------------------------------------------- */

/* Of two rows that fill as many cells, the upper has the names and the lower their units, unless
 * the upper stands apart or reads like "Station:". Between spaces, any title may have that many. */
static bool outranks(const Block *block, const SampleRow *lower, const SampleRow *upper)
{
    Fit low = sample_fit(&block->shape, lower), high = sample_fit(&block->shape, upper);
    if (!fit_has_width(&block->shape, &high) && high.count != low.count &&
        !leaves_out_row_names(block, upper))
        return true;
    if (low.misplaced < high.misplaced || low.filled < high.filled)
        return lower->follows_gap && !row_has_units(lower) && low.filled + 1 >= high.filled;
    if (low.filled > high.filled || upper->figures > lower->figures)
        return true;
    if (lower->follows_gap || lower->follows_comment)
        return !row_has_units(lower) || !lower->follows_comment;
    if (row_has_units(lower))
        return false;
    return contains(high.first_cell, ':') ||
           (block->shape.width == 1
                ? contains(high.first_cell, ' ')
                : block->shape.is_between_spaces && low.has_varied_words &&
                      fit_is_all_words(&block->shape, &low) && !block->shape.has_slips);
}

/* Units, a rule, cells that are all missing, or a marker such as "End of header". Fewer than three
 * words above a marker may be any setting. */
static bool may_lie_under_names(const Block *block, const SampleRow *row, const Fit *fit)
{
    const RowShape *shape = &block->shape;
    if (row_is_rule(row))
        return true;
    if (fit->count == 1 && shape->width > 1)
        return shape->width > 2 && !shape->is_between_spaces && fit_is_word_first(shape, fit) &&
               row > block_row(block, 0) && row[-1].words == shape->width &&
               row[-1].reach == shape->width;
    return !fit->placed && (fit_has_width(shape, fit) || fit->count < shape->width);
}

/* Whether names could lie above this row, which is none itself. */
static bool lets_pass(const Block *block, size_t index, const SampleRow *best)
{
    const RowShape *shape = &block->shape;
    Fit fit = fit_at(block, index);
    bool has_width = fit_has_width(shape, &fit);
    if (may_lie_under_names(block, block_row(block, index), &fit) && (has_width || !best))
        return true;
    if (!best)
        return could_be_data(block, index) && (has_width || !shape->is_between_spaces);
    /* What seemed to be names may have been a row full of slips. */
    Fit names = sample_fit(shape, best);
    bool is_sure = best->follows_gap ||
                   (fit_is_all_words(shape, &names) && !recurs_below(block, index_of(block, best)));
    return !is_sure && has_width && could_be_data(block, index);
}

/* Figures among words, above names for all the block's figures, belong to an earlier table. */
static bool lies_above_table(const Block *block, const SampleRow *row, const SampleRow *names)
{
    Fit fit = sample_fit(&block->shape, row), of_names = sample_fit(&block->shape, names);
    return fit.placed && of_names.misplaced_words == block->shape.figure_count &&
           of_names.has_varied_words && !row_has_units(names) &&
           !recurs_below(block, index_of(block, names));
}

static const SampleRow *choose_among_rows(const Block *block, size_t start)
{
    const SampleRow *best = NULL;
    for (size_t i = block->first; i-- > start;) {
        const SampleRow *row = block_row(block, i);
        if (best && may_name(block, row) && lies_above_table(block, row, best))
            break;
        if (may_name(block, row))
            best = best && outranks(block, best, row) ? best : row;
        else if (!lets_pass(block, i, best))
            break;
    }
    return best;
}

/* Lines such as "XUNITS NM" and "NPOINTS 3" have the width of two columns of figures. The last of
 * them may be names, and no other is. */
static bool follows_settings(const Block *block, size_t start)
{
    size_t count = 0, named = 0, i = block->first;
    for (; block->shape.width == 2 && i > start; i--, count++) {
        Fit fit = fit_at(block, i - 1);
        if (!fit_is_word_first(&block->shape, &fit) || fit.reach != 2)
            break;
        named += fit.misplaced_words == 2;
    }
    return count > 2 && named > 1 && row_unit_share(block_row(block, i + 1)) < 1;
}

static const SampleRow *choose_below_settings(const Block *block)
{
    const SampleRow *row = block_row(block, block->first - 1);
    if (!may_name(block, row))
        return NULL;
    return row_unit_share(row) == 1 && may_name(block, row - 1) ? row - 1 : row;
}

/* Names that repeat, or are numbers but for the first, as in "nm,10,20". */
static const SampleRow *choose_unlikely_names(const Block *block, size_t start)
{
    if (block->first == start)
        return NULL;
    Fit fit = fit_at(block, block->first - 1);
    Fit above = block->first - 1 > start ? fit_at(block, block->first - 2) : (Fit){0};
    bool is_setting = fit.placed && above.placed && fit_has_width(&block->shape, &above);
    bool could = fit_is_word_first(&block->shape, &fit) || fit.misplaced > fit.placed;
    return could && !is_setting && fit_has_width(&block->shape, &fit)
               ? block_row(block, block->first - 1)
               : NULL;
}

/* In a table of text, the first row that is no title. */
static const SampleRow *choose_first_row(const Block *block, size_t start)
{
    const SampleRow *row = block_row(block, block->first), *last = block_row(block, block->end - 1);
    if (block->first > start && !row->follows_gap && !block->shape.is_between_spaces &&
        row[-1].reach > block->shape.width)
        return row - 1;
    if (block->first > start && leaves_out_row_names(block, row - 1))
        return row - 1;
    while (row < last && row->filled == 1 && row->reach == 1 && last->filled > 1)
        row++;
    return row->words ? row : NULL;
}

static const SampleRow *choose_names(const Block *block, size_t start)
{
    if (!block->shape.figure_count)
        return choose_first_row(block, start);
    if (follows_settings(block, start))
        return choose_below_settings(block);
    const SampleRow *names = choose_among_rows(block, start), *top = block_row(block, block->first);
    bool is_row_of_years = block->first + 1 < block->end && is_numbered(top) &&
                           !is_numbered(top + 1) && (!names || names->filled < top->filled);
    return is_row_of_years ? top : names;
}

/* ---- Names in a comment ---------------------------------------------------------------------- */

static const SampleRow *names_in_comment(const Block *block, const char *line)
{
    const char *text = line_after_mark(&block->sample->dialect, line);
    const SampleRow *row = text ? sample_read_row(block->sample, text) : NULL;
    Fit fit = row ? sample_fit(&block->shape, row) : (Fit){0};
    return row && comment_could_name(&block->shape, &fit) && !row_is_rule(row) ? row : NULL;
}

/* The nearest comment above a line that says anything; or NULL. */
static const char *comment_above(const Sample *sample, const char *line)
{
    while (line > sample->begin) {
        line = previous_line(sample->begin, line);
        const char *text = line_after_mark(&sample->dialect, line);
        if (text ? !row_is_rule(sample_read_row(sample, text))
                 : !line_is_blank(&sample->dialect, line))
            return text ? line : NULL;
    }
    return NULL;
}

/* As numpy.savetxt and gnuplot's users write them: "# x y" just above a row, or above its units. */
static bool take_names_from_comment(Block *block, size_t index, bool may_be_units)
{
    const char *line = comment_above(block->sample, block_row(block, index)->begin);
    const SampleRow *names = line ? names_in_comment(block, line) : NULL;
    if (!names || (row_has_units(names) && !may_be_units))
        return false;
    block->body = names->end;
    const char *upper = row_has_units(names) ? comment_above(block->sample, line) : NULL;
    const SampleRow *upper_names = upper ? names_in_comment(block, upper) : NULL;
    block->header = upper_names ? upper : line;
    block->names = upper_names ? upper_names : names;
    block->top = block->first = index;
    return true;
}

static bool find_names_in_comments(Block *block, size_t start, bool may_be_units)
{
    for (size_t i = block->first; block->shape.figure_count; i--) {
        if (take_names_from_comment(block, i, may_be_units))
            return true;
        if (i == start || !could_be_data(block, i - 1) || may_name(block, block_row(block, i - 1)))
            break;
    }
    return false;
}

/* ---- Settling -------------------------------------------------------------------------------- */

static void skip_units(Block *block)
{
    for (size_t count = 0; count < MOST_UNIT_ROWS && block->first < block->end; count++) {
        const SampleRow *row = block_row(block, block->first);
        if (!row_is_units(&block->shape, row, count > 0) || recurs_below(block, block->first))
            return;
        block->body = row->end;
        block->first++;
    }
}

/* Where names are repeated, the table begins at their first. */
static void settle_on(Block *block, const SampleRow *names, size_t floor)
{
    block->has_row_names = leaves_out_row_names(block, names);
    const SampleRow *row = block_row(block, floor);
    while (row < names && !rows_are_equal(&block->sample->dialect, row->begin, names->begin))
        row++;
    block->names = row;
    block->header = row->begin;
    block->body = row->end;
    block->top = index_of(block, row);
    block->first = block->top + 1;
    skip_units(block);
}

void block_find_top(Block *block, size_t floor, bool may_have_names)
{
    size_t start = climb(block, floor);
    const SampleRow *names = choose_names(block, start);
    if (may_have_names && (!names || block->shape.is_between_spaces) &&
        find_names_in_comments(block, start, !names))
        return;
    if (!names) {
        climb_without_names(block, start);
        names = choose_unlikely_names(block, start);
    }
    if (names && may_have_names) {
        settle_on(block, names, floor);
        return;
    }
    block->shape.has_slips |= names != NULL;
    block->top = block->first = names ? index_of(block, names) : block->first;
    block->body = block->first ? block_row(block, block->first - 1)->end : block->sample->begin;
}

void block_take_names(Block *block, const char *header)
{
    const char *text = line_after_mark(&block->sample->dialect, header);
    /* "#" may itself be the name of a column. */
    if (text && text < block->sample->dialect.end && *text == block->sample->dialect.delimiter &&
        *text != DELIMITER_SPACES)
        text = NULL;
    block->names = sample_read_row(block->sample, text ? text : header);
    block->header = header;
    block->has_row_names = leaves_out_row_names(block, block->names);
    block->body =
        block->names->end > block->sample->begin ? block->names->end : block->sample->begin;
    block->top = block->first = 0;
    skip_units(block);
}
