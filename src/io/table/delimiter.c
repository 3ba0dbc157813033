#include "io/table/sample.h"

#include <string.h>

typedef struct Reading {
    Sample sample;
    size_t fit; /* two for each row that fits the columns, and one for each that falls short */
} Reading;

static size_t row_fit(const Sample *sample, const SampleRow *row)
{
    if (sample->delimiter == DELIMITER_NONE)
        return row->words ? 0 : 2;
    size_t width =
        sample->header ? sample->header->cells.count + sample->has_row_names : sample->width;
    if (row->cells.count >= width)
        return row->filled <= width ? 2 : 0;
    return sample->delimiter != DELIMITER_SPACES && (sample->header || row->cells.count > 1);
}

static Reading read_with(const clave_table *table, Arena *arena, const char *begin, char delimiter)
{
    Reading reading = {.sample = sample_take(arena, begin, table->text.end, delimiter)};
    Sample *sample = &reading.sample;
    sample_find_header(sample, table->options.header_line);
    reading.fit = sample->header ? 2 : 0;
    for (size_t i = sample->first_data; i < sample->rows.count; i++)
        reading.fit += row_fit(sample, &sample->rows.items[i]);
    return reading;
}

/* Titles with commas in them, over rows with decimal commas, fit well enough as a table of text. */
static bool has_far_more_numbers(const Reading *a, const Reading *b)
{
    return a->sample.delimiter != DELIMITER_SPACES && a->sample.header && 2 * a->fit > b->fit &&
           a->sample.number_bytes > 2 * b->sample.number_bytes;
}

static bool is_better(const Reading *reading, const Reading *best)
{
    if (reading->sample.width < 2 || has_far_more_numbers(best, reading))
        return false;
    if (has_far_more_numbers(reading, best))
        return true;
    if (reading->fit != best->fit)
        return reading->fit > best->fit;
    return reading->sample.number_bytes > best->sample.number_bytes;
}

/* One column of phrases, whose words only happen to line up. */
static bool is_prose(const Sample *sample)
{
    bool is_ragged = false;
    for (size_t i = 0; i < sample->rows.count; i++)
        is_ragged |= sample->rows.items[i].cells.count != sample->width;
    return is_ragged && sample->number_bytes == 0;
}

/* Spaces and commas both occur inside cells, so splitting at spaces must bring out more numbers,
 * or as many in a better fit. */
static bool are_spaces_better(const Reading *spaces, const Reading *best)
{
    const Sample *sample = &spaces->sample;
    if (!is_better(spaces, best) || sample->number_bytes < best->sample.number_bytes ||
        is_prose(sample))
        return false;
    if (best->fit == 0)
        return true;
    size_t header_words = sample->header ? sample->header->words : 0;
    return spaces->fit > best->fit || sample->words <= header_words;
}

static const char *skip_to_header(const clave_table *table, Arena *arena, const char *at)
{
    int64_t wanted = table->options.header_line;
    if (wanted <= 0)
        return at;
    at = table->text.begin;
    for (int64_t line = 1; line < wanted && at < table->text.end; line++)
        at = next_line(at, table->text.end);
    if (at == table->text.end)
        arena_abandon(arena, FAIL(CLAVE_ERROR_FILE, "'%s' has no line %lld for --header",
                                  table->name, (long long)wanted));
    return at;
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

Sample sample_with_best_delimiter(clave_table *table, Arena *arena)
{
    const char *begin = table->text.begin;
    char declared = take_declared_delimiter(&begin, table->text.end);
    begin = skip_to_header(table, arena, begin);
    if (table->options.delimiter)
        return read_with(table, arena, begin, table->options.delimiter).sample;
    if (declared)
        return read_with(table, arena, begin, declared).sample;

    Reading best = {0};
    for (const char *delimiter = "\t;,| "; *delimiter; delimiter++) {
        Reading reading = read_with(table, arena, begin, *delimiter);
        if (*delimiter == ' ' ? are_spaces_better(&reading, &best) : is_better(&reading, &best))
            best = reading;
    }
    if (best.fit && (best.sample.header || best.sample.delimiter != ','))
        return best.sample;

    /* Commas in rows with no header to match may be decimal commas in a single column. */
    Reading single = read_with(table, arena, begin, DELIMITER_NONE);
    bool has_decimal_commas = table->options.decimal_mark == ',';
    if (best.fit >= single.fit + has_decimal_commas && best.fit)
        return best.sample;
    if (best.fit && !table->options.decimal_mark)
        table_note(table, single.sample.body,
                   "and those below are read as one column, with commas inside its numbers; "
                   "--delimiter , reads them as several");
    return single.sample;
}
