/* Splits text into lines and cells. A line ends with "\n", "\r\n" or "\r". */
#ifndef CLAVE_IO_COMMON_SCANNER_H
#define CLAVE_IO_COMMON_SCANNER_H

#include <stdbool.h>
#include <stddef.h>

/* Two delimiters stand for more than themselves. */
enum { DELIMITER_SPACES = ' ', DELIMITER_NONE = '\n' };

/* As written, with any padding and quotes. */
typedef struct Cell {
    const char *begin, *end;
} Cell;

/* Which quotes at the start of a cell enclose it. The others are part of its text. */
typedef enum Quoting { QUOTES_ANY, QUOTES_IN_LINE, QUOTES_NONE } Quoting;

typedef struct Scanner {
    const char *at, *end;
    char delimiter;
    char comment;     /* between spaces, this alone as a cell ends its row; or 0 */
    bool has_spanned; /* set by a cell that holds a line end */
    Quoting quoting;
} Scanner;

/* Takes the next cell. Returns false if it was its row's last, and moves to the next row. */
bool scan_cell(Scanner *scanner, Cell *cell);

/* Takes a whole row and returns how many cells it has, not counting empty ones that trail beyond
 * the first `capacity`. Only those first ones are stored. */
size_t scan_row(Scanner *scanner, Cell *cells, size_t capacity);

/* Without padding outside the quotes, and without the quotes. Inner quotes are still doubled. */
Cell cell_unquote(Cell cell, bool *was_quoted);
Cell cell_trim(Cell cell);
/* Without quotes or any padding. */
Cell cell_content(Cell cell);

static inline size_t cell_size(Cell cell)
{
    return (size_t)(cell.end - cell.begin);
}

static inline bool cell_is_empty(Cell cell)
{
    if (cell.begin<cell.end && * cell.begin> '"' && *cell.begin <= '~')
        return false;
    return cell_size(cell_content(cell)) == 0;
}

/* These take no notice of quotes. `end` must not lie inside a "\r\n". */
const char *next_line(const char *at, const char *end);
const char *previous_line(const char *begin, const char *at);
size_t count_line_ends(const char *begin, const char *end);

#endif
