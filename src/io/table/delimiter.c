#include "io/table/layout.h"

#include <string.h>

enum { LARGER_SAMPLE_ROWS = 16 * SAMPLE_ROWS };

typedef struct Search {
    clave_table *table;
    Arena *arena;
    const char *begin;
    char delimiter; /* or 0 */
    Naming naming;
    size_t row_count;
} Search;

/* What one delimiter makes of the rows, from its block down. */
typedef struct Reading {
    Block block;
    size_t fit; /* two for each row that has the width, and one for each that falls short */
    size_t number_bytes, words;
    double density; /* over the block's rows, the square of the share that is numbers */
} Reading;

static size_t row_fit(const Block *block, const SampleRow *row)
{
    Fit fit = sample_fit(&block->shape, row);
    if (block->sample->dialect.delimiter == DELIMITER_NONE)
        return row->number_bytes || !row->filled || !(row->words || row->figures) ? 2 : 0;
    if (fit.count >= block->shape.width)
        return fit_has_width(&block->shape, &fit) ? 2 : 0;
    return !block->shape.is_between_spaces && (block->names || fit.count > 1);
}

static Reading read_with(const Search *search, char delimiter)
{
    Dialect dialect = search->table->dialect;
    dialect.delimiter = delimiter;
    const Sample *sample = sample_take(search->arena, dialect, search->begin, search->row_count);
    Reading reading = {block_find(sample, 0, sample->rows.count, search->naming)};
    const Block *block = &reading.block;
    reading.fit = block->names ? 2 : 0;
    for (size_t i = block->first; i < sample->rows.count; i++) {
        const SampleRow *row = block_row(block, i);
        reading.fit += row_fit(block, row);
        reading.number_bytes += row->number_bytes;
        reading.words += row->words;
        double share = (double)row->number_bytes / (double)(row->end - row->begin);
        if (i < block->end)
            reading.density += share * share + (block->shape.is_between_spaces ? 0 : 0.02);
    }
    return reading;
}

static bool lies_above(const Block *a, const Block *b)
{
    return a->end && b->top < b->end &&
           block_row(a, a->end - 1)->end <= block_row(b, b->top)->begin;
}

/* Titles with commas in them, over rows with decimal commas, fit well enough as a table of text. */
static bool has_far_more_numbers(const Reading *a, const Reading *b)
{
    return !a->block.shape.is_between_spaces && a->block.names && 2 * a->fit > b->fit &&
           a->number_bytes > 2 * b->number_bytes;
}

/* One column of phrases, whose words only happen to line up. */
static bool is_prose(const Reading *spaces)
{
    const Block *block = &spaces->block;
    bool is_ragged = false;
    for (size_t i = 0; i < block->sample->rows.count; i++) {
        is_ragged &= !(i == block->top && block_row(block, i)->follows_gap);
        is_ragged |= block_row(block, i)->cells.count != block->shape.width;
    }
    bool is_slight = !block->shape.leads_with_figures && block->shape.figure_count < 2 &&
                     2 * (block->end - block->top) <= block->sample->rows.count;
    return is_ragged && (spaces->number_bytes == 0 || is_slight);
}

/* Spaces also occur inside cells, so splitting there must bring out as many numbers in a better
 * fit, and not by taking settings for rows. */
static bool do_spaces_add_anything(const Reading *spaces, const Reading *best)
{
    if ((spaces->block.shape.width == best->block.shape.width && spaces->words > best->words) ||
        (!spaces->number_bytes && best->block.shape.figure_count))
        return false;
    return spaces->number_bytes >= best->number_bytes &&
           (spaces->fit != best->fit || !spaces->words);
}

/* Of blocks on different lines, the better looks more like data. On the same lines, it explains
 * more of them. */
static bool is_better(const Reading *reading, const Reading *best)
{
    bool has_spaces = reading->block.shape.is_between_spaces;
    if (reading->block.shape.width < 2 || (has_spaces && is_prose(reading)))
        return false;
    if (!best->fit)
        return true;
    if (lies_above(&reading->block, &best->block) || lies_above(&best->block, &reading->block))
        return reading->density > best->density;
    if (has_far_more_numbers(best, reading) ||
        (has_spaces && !do_spaces_add_anything(reading, best)))
        return false;
    if (has_far_more_numbers(reading, best))
        return true;
    if (reading->fit != best->fit)
        return reading->fit > best->fit;
    return reading->number_bytes > best->number_bytes;
}

static Block find_with_any_delimiter(const Search *search)
{
    if (search->delimiter)
        return read_with(search, search->delimiter).block;
    Reading best = {0};
    for (const char *delimiter = "\t;,| "; *delimiter; delimiter++) {
        Reading reading = read_with(search, *delimiter);
        if (is_better(&reading, &best))
            best = reading;
    }
    if (best.fit && (best.block.names || best.block.sample->dialect.delimiter != ','))
        return best.block;

    /* Commas in rows with no header to match may be decimal commas in a single column. */
    Reading single = read_with(search, DELIMITER_NONE);
    char decimal_mark = search->table->options.decimal_mark;
    if (best.fit && best.fit >= single.fit + (decimal_mark == ','))
        return best.block;
    if (best.fit && !decimal_mark)
        table_note(search->table, single.block.body,
                   "and those below are read as one column, with commas inside its numbers; "
                   "--delimiter , reads them as several");
    return single.block;
}

/* Whether any of a few lines half way through the rest is one of its rows. If none is, the sample
 * may have held nothing but a preamble. Any line is a row of one column of text. */
static bool goes_on_below(const Block *block)
{
    const Dialect *dialect = &block->sample->dialect;
    if (block->shape.width == 1 && !block->shape.figure_count)
        return block->sample->end == dialect->end;
    const char *line = block->sample->end + (dialect->end - block->sample->end) / 2;
    for (int i = 0; i < 4 && (line = next_line(line, dialect->end)) < dialect->end; i++) {
        Scanner scanner = dialect_scanner(dialect, line);
        Fit fit = fit_scan(&block->shape, dialect, &scanner);
        if (fit_is_clean(&block->shape, &fit))
            return true;
    }
    return line == dialect->end;
}

/* Excel takes a first line such as "sep=;" to name the delimiter. */
static char take_declared_delimiter(const char **begin, const char *end)
{
    const char *next = next_line(*begin, end), *at = *begin + (*begin < end && **begin == '"');
    if (next - at < 5 || next - *begin > 9 || memcmp(at, "sep=", 4) != 0 ||
        !strchr(",;|\t: ", at[4]))
        return 0;
    *begin = next;
    return at[4];
}

Block table_find_block(clave_table *table, Arena *arena)
{
    Search search = {table, arena, table->dialect.begin, .row_count = SAMPLE_ROWS};
    char declared = take_declared_delimiter(&search.begin, table->dialect.end);
    search.delimiter = (char)(table->options.delimiter ? table->options.delimiter : declared);
    int64_t header_line = table->options.header_line;
    search.naming.has_none = header_line == CLAVE_NO_HEADER;
    if (header_line > 0) {
        search.naming.header = table_line_start(table, header_line);
        if (search.naming.header >= table->dialect.end)
            arena_abandon(arena,
                          FAIL(CLAVE_ERROR_FILE, "'%s' has no line %lld for --header%s",
                               table->name, (long long)header_line,
                               table->dialect.end < table->text.end ? " within --lines" : ""));
        if (search.naming.header >= search.begin)
            search.begin = next_line(search.naming.header, table->dialect.end);
    }
    Block block = find_with_any_delimiter(&search);
    if (!block.shape.width || search.naming.header || goes_on_below(&block))
        return block;
    search.row_count = LARGER_SAMPLE_ROWS;
    table->note_count = 0;
    return find_with_any_delimiter(&search);
}
