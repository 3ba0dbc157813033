#include "io/table/structure/units.h"

#include <string.h>

static bool is_unit(Cell cell)
{
    static const char *const units[] = {
        "nm",  "mm",  "cm",   "m",       "km",    "in",   "ft",    "mg",  "g",   "kg", "lb",
        "ns",  "us",  "ms",   "s",       "sec",   "min",  "mn",    "h",   "hr",  "dy", "mo",
        "yr",  "ml",  "l",    "hz",      "khz",   "mhz",  "mv",    "v",   "ma",  "w",  "kw",
        "kwh", "j",   "k",    "pa",      "hpa",   "kpa",  "bar",   "ppm", "db",  "kb", "mb",
        "gb",  "deg", "degc", "degf",    "degt",  "rad",  "usd",   "eur", "gbp", "$",  "€",
        "£",   "µm",  "µs",   "seconds", "hours", "days", "volts", NULL};
    cell = cell_content(cell);
    size_t size = cell_size(cell);
    /* The last is a byte of the degree sign. */
    return cell_is_one_of_any_case(cell, units) || *cell.begin == '(' || *cell.begin == '[' ||
           (size <= 8 && (memchr(cell.begin, '/', size) || memchr(cell.begin, '%', size) ||
                          memchr(cell.begin, '\xB0', size)));
}

double row_unit_share(const SampleRow *row)
{
    size_t count = 0;
    for (size_t i = 0; i < row->cells.count; i++)
        count += row->cells.items[i].look == LOOKS_WORD && is_unit(row->cells.items[i].cell);
    return count ? (double)count / (double)row->filled : 0;
}

bool row_is_rule(const SampleRow *row)
{
    for (size_t i = 0; i < row->cells.count; i++) {
        Cell content = cell_content(row->cells.items[i].cell);
        for (const char *at = content.begin; at < content.end; at++)
            if (cell_size(content) < 3 || !*at || !strchr("-=_+:| ", *at))
                return false;
    }
    return true;
}

/* A dash for "no unit" under each column of numbers, and nothing under some other. */
static bool has_only_dashes(const RowShape *shape, const SampleRow *row)
{
    bool has_other_column = false;
    for (size_t i = 0; i < row->cells.count && i < shape->width; i++) {
        Cell content = cell_content(row->cells.items[i].cell);
        bool is_numeric = shape->looks[i] == LOOKS_NUMERIC;
        if (cell_size(content) && !(is_numeric && cell_size(content) == 1 && *content.begin == '-'))
            return false;
        has_other_column |= !cell_size(content) && shape->looks[i] != LOOKS_EMPTY;
    }
    return has_other_column;
}

/* One odd word among missing cells may be a slip in the first row of data, so it must be a unit
 * that we know. Several in a row are no slip. */
bool row_is_units(const RowShape *shape, const SampleRow *row, bool follows_units)
{
    Fit fit = sample_fit(shape, row);
    if (row_is_rule(row))
        return shape->width > 1 || fit.words;
    if (fit.count == 1 && shape->width > 1 && fit_is_word_first(shape, &fit))
        return true;
    if (!fit.misplaced_words)
        return !fit.placed && has_only_dashes(shape, row);
    if (fit.placed)
        return fit.misplaced_words > fit.placed && !is_figure(fit.first) && fit.has_varied_words &&
               row_has_units(row);
    return (fit.misplaced_words > 1 && !row->figures) || is_unit(fit.first_misplaced) ||
           (follows_units && fit.first == LOOKS_EMPTY);
}
