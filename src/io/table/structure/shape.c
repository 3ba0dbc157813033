#include "io/table/structure/shape.h"

#include <string.h>

void fit_add(Fit *fit, const RowShape *shape, Cell cell, CellLook look)
{
    size_t place = fit->count++;
    if (place == 0) {
        fit->first_cell = cell;
        fit->first = look;
    }
    if (place == shape->width)
        fit->extra = look;
    if (look == LOOKS_EMPTY)
        return;
    fit->reach = fit->count;
    fit->filled++;
    fit->figures += is_figure(look);
    fit->words += look == LOOKS_WORD;
    if (place >= shape->width || !is_figure(shape->looks[place]) || look == LOOKS_MISSING)
        return;
    if (look == LOOKS_NUMERIC || look == shape->looks[place] || cell_is_flagged(cell)) {
        fit->placed++;
        return;
    }
    if (fit->misplaced++ == 0)
        fit->first_misplaced = cell;
    fit->misplaced_words += look == LOOKS_WORD;
    fit->has_varied_words |= !cells_are_equal(cell, fit->first_misplaced);
}

Fit fit_scan(const RowShape *shape, const Dialect *dialect, Scanner *scanner)
{
    Fit fit = {0};
    for (bool has_more = true; has_more;) {
        Cell cell;
        has_more = scan_cell(scanner, &cell);
        fit_add(&fit, shape, cell, dialect_look(dialect, cell));
    }
    return fit;
}

bool fit_has_remark(const RowShape *shape, const Fit *fit)
{
    return shape->is_between_spaces && fit->extra == LOOKS_WORD && fit->placed > 0 &&
           !fit->misplaced_words && shape->looks[shape->width - 1] != LOOKS_WORD;
}

bool fit_has_width(const RowShape *shape, const Fit *fit)
{
    return fit->count >= shape->usual_count &&
           (fit->reach <= shape->width || fit_has_remark(shape, fit));
}

bool fit_is_clean(const RowShape *shape, const Fit *fit)
{
    return fit_has_width(shape, fit) && !fit->misplaced && (fit->placed || !shape->figure_count);
}

bool fit_is_all_words(const RowShape *shape, const Fit *fit)
{
    return fit->words == fit->filled &&
           fit->filled + 1 >= shape->figure_count + shape->word_count &&
           fit->misplaced + (fit->first == LOOKS_EMPTY) >= shape->figure_count;
}

bool fit_is_word_first(const RowShape *shape, const Fit *fit)
{
    return shape->leads_with_figures && fit->first == LOOKS_WORD;
}

bool fit_is_damaged(const RowShape *shape, const Fit *fit)
{
    size_t values = fit->filled - fit->words;
    if (fit_has_width(shape, fit) || fit_is_word_first(shape, fit))
        return false;
    if (!shape->figure_count)
        return fit->reach > shape->width || shape->is_between_spaces;
    if (!shape->is_between_spaces)
        return values > 0;
    return fit->figures > 0 && (values >= shape->figure_count || values > fit->words);
}

/* As "Source: ..." is. */
static bool is_labelled(Cell cell)
{
    const char *colon = memchr(cell.begin, ':', cell_size(cell));
    return colon && colon + 1 < cell.end && colon[1] == ' ';
}

/* A row that lacks figures may be one whose cells are missing, or else a title or names. */
static Verdict judge_without_figures(const RowShape *shape, const Fit *fit, bool follows_gap)
{
    bool is_short = fit->count < shape->usual_count;
    bool is_alone = fit->filled == 1 && fit->first == LOOKS_WORD && shape->width > 1;
    if (follows_gap && (fit->misplaced || (is_short && fit->words)))
        return VERDICT_BREAK;
    if (fit_is_word_first(shape, fit) && (is_short || (is_alone && !shape->has_slips)))
        return is_short ? VERDICT_BREAK : VERDICT_DOUBT;
    if (fit->has_varied_words && fit_is_all_words(shape, fit) && !shape->has_slips &&
        (shape->looks[0] != LOOKS_WORD || fit->first == LOOKS_EMPTY))
        return VERDICT_BREAK;
    bool is_odd = is_short || (is_alone && (follows_gap || is_labelled(fit->first_cell)));
    return is_odd ? VERDICT_DOUBT : VERDICT_ROW;
}

/* Between delimiters, the cells that a short row lacks are its last. Between spaces, there is no
 * telling which they are. A word among numbers is a slip, which makes its column text. */
Verdict fit_judge(const RowShape *shape, const Fit *fit, bool follows_gap)
{
    bool is_short = fit->count < shape->usual_count;
    if (!fit_has_width(shape, fit) && (!is_short || shape->is_between_spaces))
        return VERDICT_BREAK;
    if (shape->figure_count && !fit->placed)
        return judge_without_figures(shape, fit, follows_gap);
    if (fit_is_word_first(shape, fit) && follows_gap)
        return VERDICT_BREAK;
    bool is_odd = is_short
                      ? follows_gap || fit->misplaced
                      : follows_gap && fit->first == LOOKS_WORD && is_labelled(fit->first_cell);
    return is_odd ? VERDICT_DOUBT : VERDICT_ROW;
}
