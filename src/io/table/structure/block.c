/* A block grows from a seed: the run of rows, each like the last, that holds the most figures. */
#include "io/table/structure/block.h"

enum { MOST_BLOCKS_COMPARED = 16, MANY_ROWS = 20, MANY_SETTINGS = 200 };

/* ---- Seeds ----------------------------------------------------------------------------------- */

typedef struct Run {
    size_t first, end;
} Run;

static bool have_one_width(const SampleRow *a, const SampleRow *b)
{
    return a->reach <= b->cells.count && b->reach <= a->cells.count;
}

static bool are_alike(const SampleRow *a, const SampleRow *b)
{
    size_t shared = 0, conflicts = 0;
    for (size_t i = 0; i < a->cells.count && i < b->cells.count; i++) {
        CellLook one = a->cells.items[i].look, other = b->cells.items[i].look;
        shared += is_figure(one) && is_figure(other);
        conflicts +=
            (is_figure(one) && other == LOOKS_WORD) || (one == LOOKS_WORD && is_figure(other));
    }
    return have_one_width(a, b) && !a->figures == !b->figures && (!conflicts || conflicts < shared);
}

/* As a setting is, such as "Scans,4", or a sentence with a number in it. */
static bool is_mostly_label(const SampleRow *row)
{
    return row->cells.items[0].look == LOOKS_WORD && 2 * row->figures <= row->filled;
}

/* Its figures, of which those count for less that settings and prose would have as well. */
static double weight_of_row(const Sample *sample, const SampleRow *row)
{
    double weight = (double)row->figures;
    if (!row->figures)
        return 1.0 / 32;
    if (sample->dialect.delimiter == DELIMITER_SPACES)
        weight *= weight * weight / (double)row->filled / (double)row->filled;
    return weight * (is_mostly_label(row) ? 0.4 : row->cells.count == 1 ? 0.6 : 1);
}

static double weight_of_rows(const Sample *sample, Run run)
{
    double weight = 0;
    for (size_t i = run.first; i < run.end; i++)
        weight += weight_of_row(sample, &sample->rows.items[i]);
    return weight;
}

/* One row alone may be a title with a year in it, unless it has names. */
static double weight_of_figures(const Sample *sample, Run run, size_t from)
{
    double weight = weight_of_rows(sample, run);
    if (run.end - run.first > 1)
        return weight;
    const SampleRow *row = &sample->rows.items[run.first];
    bool is_named = run.first > from && !row[-1].figures && have_one_width(row, row - 1);
    return (weight < 2 ? weight : 2) * (is_named ? 1 : is_mostly_label(row) ? 0.05 : 0.3);
}

/* Text has no shape but its width, so all the rows of the usual one count together. Lines of prose
 * are such rows too, however many. */
static double weight_of_text(const Sample *sample, Run range, size_t width)
{
    double weight = 0;
    for (size_t i = range.first; i < range.end; i++) {
        const SampleRow *row = &sample->rows.items[i];
        if (!row->figures && row->cells.count == width)
            weight += weight_of_row(sample, row);
    }
    return width == 1 && weight > 1 ? 1 : weight;
}

static Run find_seed(const Sample *sample, size_t from, size_t to)
{
    const SampleRow *rows = sample->rows.items;
    size_t usual = sample_usual_count(sample, from, to);
    double text_weight = weight_of_text(sample, (Run){from, to}, usual), heaviest = 0;
    Run seed = {from, from};
    for (Run run = {from, from}; run.end < to; run.first = run.end) {
        for (run.end++; run.end < to && are_alike(&rows[run.end - 1], &rows[run.end]);)
            run.end++;
        double weight = 0;
        if (rows[run.first].figures)
            weight = weight_of_figures(sample, run, from);
        else if (sample_usual_count(sample, run.first, run.end) == usual && heaviest < text_weight)
            weight = text_weight;
        if (weight >= heaviest) {
            seed = run;
            heaviest = weight;
        }
    }
    return seed;
}

/* ---- Growing --------------------------------------------------------------------------------- */

/* Between spaces, the longer rows of a seed end in remarks. */
static size_t width_of_seed(const Sample *sample, Run seed)
{
    size_t width = sample_usual_count(sample, seed.first, seed.end);
    for (size_t i = seed.first; i < seed.end && sample->dialect.delimiter == DELIMITER_SPACES; i++)
        if (sample->rows.items[i].cells.count < width)
            width = sample->rows.items[i].cells.count;
    return width;
}

static bool repeats_heading(const Block *block, const SampleRow *row)
{
    for (size_t i = block->top; i < block->first; i++)
        if (rows_are_equal(&block->sample->dialect, row->begin, block_row(block, i)->begin))
            return true;
    return false;
}

/* A single row says too little about its columns to turn away another of its width. Returns where
 * the first repeated heading is, or the end. */
static size_t grow_down(Block *block, size_t to)
{
    bool is_lenient = block->end - block->first == 1;
    size_t repeat = to;
    for (size_t i = block->end; i < to; i++) {
        const SampleRow *row = block_row(block, i);
        Fit fit = sample_fit(&block->shape, row);
        Verdict verdict = fit_judge(&block->shape, &fit, row->follows_gap);
        if (repeats_heading(block, row))
            repeat = repeat < i ? repeat : i;
        else if (verdict == VERDICT_ROW ||
                 (is_lenient && !row->follows_gap && fit_has_width(&block->shape, &fit)))
            block->end = i + 1;
        else if (verdict == VERDICT_BREAK)
            break;
    }
    return repeat < block->end ? repeat : block->end;
}

/* Whether, going one way from a row through others of its width, one with both words and figures or
 * gaps comes before a clean one. Settings and names have none beyond them. */
static bool has_slips_toward(const Block *block, size_t index, size_t last)
{
    bool has_slip = false;
    while (index != last) {
        size_t next = index < last ? index + 1 : index - 1;
        Fit fit = sample_fit(&block->shape, block_row(block, next));
        if (block_row(block, next > index ? next : index)->follows_gap ||
            !fit_has_width(&block->shape, &fit))
            return false;
        if (has_slip && fit_is_clean(&block->shape, &fit))
            return true;
        has_slip |= fit.misplaced_words && !fit_is_all_words(&block->shape, &fit);
        index = next;
    }
    return false;
}

static void reshape(Block *block, size_t end, size_t width)
{
    bool has_slips = block->shape.has_slips;
    block->shape = sample_shape(block->sample, block->first, end, width);
    block->shape.has_slips = has_slips;
}

static void begin_at_clean_row(Block *block)
{
    for (size_t i = block->first; i < block->end; i++) {
        Fit fit = sample_fit(&block->shape, block_row(block, i));
        if (fit_is_clean(&block->shape, &fit)) {
            block->top = block->first = i;
            return;
        }
    }
}

/* A delimiter after the last name begins a column only if the rows have one too. */
static size_t width_under_names(const Block *block)
{
    const SampleRow *names = block->names;
    size_t width = block->has_row_names + names->cells.count;
    while (block->shape.width && width > block->shape.width && width > names->reach &&
           names->cells.items[width - 1 - block->has_row_names].look == LOOKS_EMPTY)
        width--;
    return width;
}

Block block_find(const Sample *sample, size_t from, size_t to, Naming naming)
{
    Run seed = find_seed(sample, from, to);
    Block block = {sample, .top = seed.first, .first = seed.first, .end = seed.end};
    if (seed.first < seed.end) {
        reshape(&block, seed.end, width_of_seed(sample, seed));
        block.shape.has_slips = has_slips_toward(&block, seed.first, from) ||
                                has_slips_toward(&block, seed.first, to - 1);
        grow_down(&block, to);
        reshape(&block, block.end, block.shape.width);
        begin_at_clean_row(&block);
    }
    if (naming.header)
        block_take_names(&block, naming.header);
    else if (block.shape.width)
        block_find_top(&block, from, !naming.has_none);
    else
        return block;
    size_t width = block.names ? width_under_names(&block) : block.shape.width;
    reshape(&block, block.end, width);
    size_t end = block.end;
    block.end = block.first;
    size_t repeat = grow_down(&block, to);
    block.end = block.end > end ? block.end : end;
    if (repeat > block.first)
        reshape(&block, repeat, width);
    return block;
}

/* ---- Rivals ---------------------------------------------------------------------------------- */

static bool have_one_shape(const RowShape *a, const RowShape *b)
{
    bool is_same = a->width == b->width;
    for (size_t i = 0; is_same && i < a->width; i++)
        is_same = is_figure(a->looks[i]) == is_figure(b->looks[i]);
    return is_same;
}

static bool share_a_name(const SampleRow *a, const SampleRow *b)
{
    enum { MOST_COMPARED = 200 };
    for (size_t i = 0; a && b && i < a->cells.count && i < MOST_COMPARED; i++)
        for (size_t j = 0; j < b->cells.count && j < MOST_COMPARED; j++)
            if (a->cells.items[i].look == LOOKS_WORD &&
                cells_are_equal(a->cells.items[i].cell, b->cells.items[j].cell))
                return true;
    return false;
}

static bool is_list(const Block *block)
{
    return block->first == block->end || is_mostly_label(block_row(block, block->first));
}

/* A formula could mean it, by its names or for lack of any; or it is too large to be a preamble. */
static bool is_rival(const Block *other, const Block *block)
{
    size_t rows = other->end - other->first;
    if (!other->shape.figure_count && (other->shape.width == 1 || block->shape.figure_count))
        return false;
    bool is_same = have_one_shape(&other->shape, &block->shape);
    if (is_same && !block->names && (rows > 1 || other->names))
        return true;
    if (rows < 2)
        return false;
    if (share_a_name(other->names, block->names))
        return true;
    double share = weight_of_rows(other->sample, (Run){other->first, other->end}) /
                   weight_of_rows(block->sample, (Run){block->first, block->end});
    if (is_list(other))
        return rows >= MANY_SETTINGS || (is_list(block) && other->names && share >= 0.5);
    return rows >= MANY_ROWS || (other->names || is_same ? share >= 0.1 : rows > 2 && share >= 0.5);
}

static Block find_rival(const Block *block, const Sample *sample, Run range, int *budget)
{
    if (range.first >= range.end || --*budget < 0)
        return (Block){0};
    Block other = block_find(sample, range.first, range.end, (Naming){0});
    if (is_rival(&other, block))
        return other;
    Block rival = find_rival(block, sample, (Run){range.first, other.top}, budget);
    return rival.shape.width ? rival
                             : find_rival(block, sample, (Run){other.end, range.end}, budget);
}

Block block_find_rival(const Block *block, const Sample *sample, size_t from, size_t to)
{
    return find_rival(block, sample, (Run){from, to}, &(int){MOST_BLOCKS_COMPARED});
}
