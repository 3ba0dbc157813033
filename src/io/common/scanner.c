#include "io/common/scanner.h"

#include "core/bits.h"

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>

static inline __m128i matches(__m128i bytes, char character)
{
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(character));
}
#endif

static bool is_line_end(char character)
{
    return character == '\n' || character == '\r';
}

static bool is_space(char character)
{
    return character == ' ' || character == '\t';
}

/* The first delimiter or line end, or `end`. */
static inline const char *find_stop(const char *at, const char *end, char delimiter)
{
    char twin = (char)(delimiter == DELIMITER_SPACES ? '\t' : delimiter);
#ifdef __SSE2__
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)at);
        __m128i delimiters = _mm_or_si128(matches(bytes, delimiter), matches(bytes, twin));
        __m128i line_ends = _mm_or_si128(matches(bytes, '\n'), matches(bytes, '\r'));
        unsigned found = (unsigned)_mm_movemask_epi8(_mm_or_si128(delimiters, line_ends));
        if (found)
            return at + trailing_zeros(found);
    }
#endif
    while (at < end && *at != delimiter && *at != twin && !is_line_end(*at))
        at++;
    return at;
}

static inline const char *skip_line_end(const char *at, const char *end)
{
    if (at == end)
        return at;
    return at + 1 + (*at == '\r' && at + 1 < end && at[1] == '\n');
}

static const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && is_space(*at))
        at++;
    return at;
}

static const char *find_closing_quote(const char *at, const char *end)
{
    while ((at = memchr(at, '"', (size_t)(end - at))) && at + 1 < end && at[1] == '"')
        at += 2;
    return at;
}

/* It looks a little past `close`, so that a short cell takes one vector's work. */
static bool has_line_end(const char *at, const char *close, const char *end)
{
    return find_stop(at, end - close > 16 ? close + 16 : end, DELIMITER_NONE) < close;
}

/* A quote opens only at the start of a cell. It reaches over lines only if it closes at the end
 * of a cell. */
static inline const char *find_stop_after_quotes(Scanner *scanner, const char *open)
{
    const char *end = scanner->end;
    while (open < end && *open == ' ')
        open++;
    bool opens = open < end && *open == '"' && scanner->quoting != QUOTES_NONE;
    const char *close = opens ? find_closing_quote(open + 1, end) : NULL;
    if (close) {
        const char *stop = find_stop(close + 1, end, scanner->delimiter);
        bool ends_cell = skip_spaces(close + 1, stop) == stop;
        bool is_in_line = !has_line_end(open, close, end);
        if (scanner->quoting == QUOTES_ANY ? ends_cell || is_in_line : ends_cell && is_in_line) {
            scanner->has_spanned |= !is_in_line;
            return stop;
        }
    }
    return find_stop(open, end, scanner->delimiter);
}

static bool scan_spaced_cell(Scanner *scanner, Cell *cell)
{
    const char *end = scanner->end, *begin = skip_spaces(scanner->at, end);
    *cell = (Cell){begin, find_stop_after_quotes(scanner, begin)};
    const char *at = skip_spaces(cell->end, end);
    if (scanner->comment && end - at >= 2 && at[0] == scanner->comment && at[1] == ' ')
        at = find_stop(at, end, DELIMITER_NONE);
    bool has_more = at < end && !is_line_end(*at);
    scanner->at = has_more ? at : skip_line_end(at, end);
    return has_more;
}

static inline bool scan_delimited_cell(Scanner *scanner, Cell *cell)
{
    const char *begin = scanner->at, *end = scanner->end;
    const char *stop = begin < end && (*begin == '"' || *begin == ' ')
                           ? find_stop_after_quotes(scanner, begin)
                           : find_stop(begin, end, scanner->delimiter);
    *cell = (Cell){begin, stop};
    bool has_more = stop < end && !is_line_end(*stop);
    scanner->at = has_more ? stop + 1 : skip_line_end(stop, end);
    return has_more;
}

bool scan_cell(Scanner *scanner, Cell *cell)
{
    return scanner->delimiter == DELIMITER_SPACES ? scan_spaced_cell(scanner, cell)
                                                  : scan_delimited_cell(scanner, cell);
}

#ifdef __SSE2__
enum { BLOCK_BYTES = 64 };

/* A bit for each byte of a block. */
typedef struct BlockMarks {
    uint64_t delimiters, interruptions; /* the latter are line ends and quotes */
} BlockMarks;

static inline BlockMarks mark_block(const char *block, char delimiter)
{
    BlockMarks marks = {0};
    for (int offset = 0; offset < BLOCK_BYTES; offset += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(block + offset));
        __m128i others = _mm_or_si128(matches(bytes, '\n'), matches(bytes, '\r'));
        others = _mm_or_si128(others, matches(bytes, '"'));
        marks.delimiters |= (uint64_t)_mm_movemask_epi8(matches(bytes, delimiter)) << offset;
        marks.interruptions |= (uint64_t)_mm_movemask_epi8(others) << offset;
    }
    return marks;
}

/* Takes cells a block at a time, until it nears the row's last cell, a quote or the text's end.
 * Unlike one cell after another, no load here waits for the last. Returns how many it took. */
static inline size_t scan_plain_cells(Scanner *scanner, Cell *cells, size_t capacity)
{
    size_t count = 0;
    for (const char *block = scanner->at; scanner->end - block >= BLOCK_BYTES;
         block += BLOCK_BYTES) {
        BlockMarks marks = mark_block(block, scanner->delimiter);
        uint64_t stops = marks.delimiters & (marks.interruptions - 1) & ~marks.interruptions;
        for (; stops && count < capacity; stops &= stops - 1) {
            cells[count] = (Cell){scanner->at, block + trailing_zeros(stops)};
            scanner->at = cells[count++].end + 1;
        }
        if (marks.interruptions || count == capacity)
            break;
    }
    return count;
}
#endif

size_t scan_row(Scanner *scanner, Cell *cells, size_t capacity)
{
    size_t count = 0;
    bool has_more = true;
    if (scanner->delimiter != DELIMITER_SPACES) {
        Scanner local = *scanner; /* which can stay in registers */
        while (has_more && count < capacity) {
#ifdef __SSE2__
            if (capacity - count > 2 && local.at < local.end && *local.at != '"')
                count += scan_plain_cells(&local, cells + count, capacity - count - 1);
#endif
            has_more = scan_delimited_cell(&local, &cells[count++]);
        }
        scanner->at = local.at;
        scanner->has_spanned = local.has_spanned;
    }
    for (size_t place = count; has_more; place++) {
        Cell cell;
        has_more = scan_cell(scanner, &cell);
        if (place < capacity)
            cells[place] = cell;
        if (place < capacity || !cell_is_empty(cell))
            count = place + 1;
    }
    return count;
}

static bool is_no_break_space(const char *at)
{
    return at[0] == '\xC2' && at[1] == '\xA0';
}

Cell cell_trim(Cell cell)
{
    for (;;) {
        size_t size = cell_size(cell);
        if (size >= 1 && is_space(*cell.begin))
            cell.begin++;
        else if (size >= 1 && (is_space(cell.end[-1]) || cell.end[-1] == '\0'))
            cell.end--;
        else if (size >= 2 && is_no_break_space(cell.begin))
            cell.begin += 2;
        else if (size >= 2 && is_no_break_space(cell.end - 2))
            cell.end -= 2;
        else
            return cell;
    }
}

Cell cell_unquote(Cell cell, bool *was_quoted)
{
    cell = cell_trim(cell);
    *was_quoted = cell_size(cell) >= 2 && *cell.begin == '"' && cell.end[-1] == '"';
    return *was_quoted ? (Cell){cell.begin + 1, cell.end - 1} : cell;
}

Cell cell_content(Cell cell)
{
    bool was_quoted;
    cell = cell_unquote(cell, &was_quoted);
    return was_quoted ? cell_trim(cell) : cell;
}

const char *next_line(const char *at, const char *end)
{
    return skip_line_end(find_stop(at, end, DELIMITER_NONE), end);
}

const char *previous_line(const char *begin, const char *at)
{
    at -= at > begin && at[-1] == '\n';
    at -= at > begin && at[-1] == '\r';
    while (at > begin && !is_line_end(at[-1]))
        at--;
    return at;
}

size_t count_line_ends(const char *begin, const char *end)
{
    /* A fixed block with a one-byte count and no branches, which compilers vectorise. */
    enum { BLOCK = 224 };
    size_t count = 0;
    for (; end - begin > BLOCK; begin += BLOCK) {
        uint8_t in_block = 0;
        for (int i = 0; i < BLOCK; i++)
            in_block += (begin[i] == '\n') | ((begin[i] == '\r') & (begin[i + 1] != '\n'));
        count += in_block;
    }
    for (; begin < end; begin++)
        count += *begin == '\n' || (*begin == '\r' && (begin + 1 == end || begin[1] != '\n'));
    return count;
}
