/* A header is a row with words where the rows below have numbers. Titles, export details and
 * group names may lie above it, and a row of units below. */
#include "io/table/sample.h"

#include <string.h>

static bool contains_any(Cell cell, const char *characters)
{
    for (; *characters; characters++)
        if (memchr(cell.begin, *characters, cell_size(cell)))
            return true;
    return false;
}

static bool is_unit(Cell cell)
{
    static const char *const units[] = {
        "mm",  "cm",  "m",   "km",  "in",  "ft",  "mg",  "g",   "kg",  "lb", "ns", "us", "ms",
        "s",   "sec", "min", "h",   "ml",  "l",   "hz",  "khz", "mhz", "mv", "v",  "ma", "w",
        "kw",  "kwh", "j",   "k",   "pa",  "hpa", "kpa", "bar", "ppm", "db", "kb", "mb", "gb",
        "deg", "rad", "usd", "eur", "gbp", "$",   "€",   "£",   "µm",  "µs", NULL};
    cell = cell_content(cell);
    return cell_is_one_of_any_case(cell, units) || *cell.begin == '(' || *cell.begin == '[' ||
           (cell_size(cell) <= 8 && contains_any(cell, "/%\xB0")); /* a byte of the degree sign */
}

/* A rule such as "---,---", or a dash for "no unit" under each numeric column and nothing else. */
static bool is_row_of_dashes(const Sample *sample, const SampleRow *row)
{
    bool is_rule = row->filled > 1, marks_numeric_columns = true, has_text_column = false;
    for (size_t i = 0; i < row->cells.count && i < sample->width; i++) {
        Cell content = cell_content(row->cells.items[i].cell);
        size_t size = cell_size(content);
        is_rule &= size == 0 || (size >= 3 && content.begin[1] == '-' && content.begin[2] == '-');
        marks_numeric_columns &=
            size == 0 || (size == 1 && *content.begin == '-' && sample->is_numeric[i]);
        has_text_column |= !sample->is_numeric[i];
    }
    return is_rule || (marks_numeric_columns && has_text_column && row->filled < sample->filled);
}

/* One odd word among missing cells may be a slip in the first row of data, so it must be a unit
 * that we know. Several in a row are no slip. */
static bool is_units_row(const Sample *sample, const SampleRow *row)
{
    if (row->numbers > 0)
        return false;
    for (size_t i = 0; i < row->cells.count && i < sample->width; i++) {
        const SampleCell *cell = &row->cells.items[i];
        if (sample->is_numeric[i] && cell->look == LOOKS_TEXT)
            return row->misplaced_words > 1 || is_unit(cell->cell);
    }
    return is_row_of_dashes(sample, row);
}

static bool is_quoted(const SampleRow *row)
{
    bool was_quoted;
    cell_unquote(row->cells.items[0].cell, &was_quoted);
    return was_quoted;
}

static bool leaves_out_row_names(const Sample *sample, const SampleRow *row)
{
    const SampleRow *last = &sample->rows.items[sample->rows.count - 1];
    return sample->delimiter != ',' && row->cells.count + 1 == sample->width && is_quoted(row) &&
           is_quoted(last) && last->filled == sample->width;
}

static bool is_title(const Sample *sample, const SampleRow *row)
{
    if (leaves_out_row_names(sample, row) || row->words == 0)
        return false;
    if (sample->delimiter == DELIMITER_SPACES)
        return row->cells.count != sample->width && row->words > row->placed_numbers;
    return row->filled == 1 && row->cells.items[0].look == LOOKS_TEXT && sample->filled > 1 &&
           (row->cells.count < sample->width || row->misplaced_words ||
            (row == sample->rows.items && sample->number_bytes == 0));
}

/* "Survey, 2020" passes for data, until a header follows it after a gap. */
static bool is_caption(const SampleRow *row, const SampleRow *next)
{
    return row->words && next->follows_gap && next->misplaced_words && !next->numbers &&
           row->numbers;
}

static bool is_full_of_data(const Sample *sample, const SampleRow *row)
{
    return row->placed_numbers > 0 && row->cells.count >= sample->width &&
           row->filled >= sample->filled && !is_title(sample, row);
}

/* Of two rows that fill as many cells, the upper is the header, unless it stands apart or reads
 * like "Station:" or, over a single column, like a phrase. */
static bool outranks(const Sample *sample, const SampleRow *lower, const SampleRow *upper)
{
    if (lower->filled != upper->filled)
        return lower->filled > upper->filled && lower->misplaced_words >= upper->misplaced_words;
    if (lower->follows_gap)
        return true;
    return contains_any(cell_content(upper->cells.items[0].cell), sample->width > 1 ? ":" : ": ") &&
           !(lower->misplaced_words == 1 && is_units_row(sample, lower));
}

/* Whether its numbers count up one by one, as years do, or from 0 beside an unnamed index. */
static bool is_numbered(const SampleRow *row)
{
    int64_t first = 0, count = 0;
    for (size_t i = 0; i < row->cells.count; i++) {
        CellValue value;
        if (row->cells.items[i].look != LOOKS_NUMERIC)
            continue;
        if (cell_read(row->cells.items[i].cell, MARK_POINT, &value) != CELL_INTEGER)
            return false;
        first = count ? first : value.integer;
        if (first < 0 || first > 2200 || value.integer != first + count++)
            return false;
    }
    CellLook corner = row->cells.items[0].look;
    return first >= 1800 ? count >= 2 && corner != LOOKS_NUMERIC
                         : count >= 1 && first == 0 && corner == LOOKS_EMPTY;
}

static const SampleRow *guess_header(const Sample *sample)
{
    const SampleRow *rows = sample->rows.items, *best = NULL;
    bool has_numbers = memchr(sample->is_numeric, true, sample->width) != NULL;
    for (const SampleRow *row = rows; row < rows + sample->rows.count; row++) {
        if (is_title(sample, row))
            continue;
        if (!has_numbers && row->words && row->cells.count >= sample->width)
            return row;
        bool is_last = row + 1 == rows + sample->rows.count;
        if (!best && !is_last && is_caption(row, row + 1))
            continue;
        if (is_full_of_data(sample, row)) {
            bool names_columns =
                row->misplaced_words || (!is_last && is_numbered(row) && !is_numbered(row + 1));
            return best || !names_columns ? best : row;
        }
        if (row->misplaced_words > row->placed_numbers && (!best || outranks(sample, row, best)))
            best = row;
    }
    return best;
}

/* As numpy.savetxt and gnuplot's users write one: "# x y", just above the data. */
static const SampleRow *header_in_comment(const Sample *sample, const char *data)
{
    const char *line = previous_line(sample->begin, data);
    while (line > sample->begin && (*line == '\n' || *line == '\r'))
        line = previous_line(sample->begin, line);
    if (line == data || *line != '#')
        return NULL;
    SampleRow *row = ARENA_NEW(sample->arena, SampleRow, 1);
    *row = sample_read_row(sample, &(Scanner){line + 1, data, sample->delimiter});
    bool is_phrase =
        sample->width == 1 && contains_any(cell_content(row->cells.items[0].cell), " ");
    return row->cells.count == sample->width && row->misplaced_words && !is_phrase ? row : NULL;
}

static void begin_below_titles(Sample *sample, bool may_have_header)
{
    const SampleRow *rows = sample->rows.items;
    while (sample->first_data < sample->rows.count && is_title(sample, &rows[sample->first_data]))
        sample->body = rows[sample->first_data++].end;
    if (may_have_header && sample->first_data < sample->rows.count)
        sample->header = header_in_comment(sample, rows[sample->first_data].begin);
}

static const SampleRow *header_as_told(const Sample *sample)
{
    SampleRow *row = ARENA_NEW(sample->arena, SampleRow, 1);
    const char *begin = sample->begin + (*sample->begin == '#');
    *row = sample_read_row(sample, &(Scanner){begin, sample->end, sample->delimiter});
    return row;
}

void sample_find_header(Sample *sample, int64_t header_line)
{
    sample->body = sample->begin;
    if (header_line > 0)
        sample->header = header_as_told(sample);
    else if (header_line != CLAVE_NO_HEADER && sample->rows.count)
        sample->header = guess_header(sample);
    if (!sample->header)
        begin_below_titles(sample, header_line != CLAVE_NO_HEADER);
    if (!sample->header)
        return;
    const SampleRow *rows = sample->rows.items;
    sample->body = sample->header->end;
    while (sample->first_data < sample->rows.count && rows[sample->first_data].begin < sample->body)
        sample->first_data++;
    if (sample->first_data == sample->rows.count)
        return;
    sample->has_row_names = leaves_out_row_names(sample, sample->header);
    if (is_units_row(sample, &rows[sample->first_data])) {
        sample->units = &rows[sample->first_data++];
        sample->body = sample->units->end;
    }
}
