/* What one cell says. */
#ifndef CLAVE_IO_TABLE_STRUCTURE_CELL_H
#define CLAVE_IO_TABLE_STRUCTURE_CELL_H

#include "io/common/scanner.h"

#include <stdint.h>

/* A column's decimal mark. Until it is known, cells that depend on it read as text. */
typedef enum DecimalMark {
    MARK_UNKNOWN,      /* both "1,234" and "1.234" are in doubt */
    MARK_LIKELY_POINT, /* only "1,234" is */
    MARK_POINT,
    MARK_COMMA
} DecimalMark;

typedef enum CellKind {
    CELL_MISSING,
    CELL_INTEGER,
    CELL_FLOAT,
    CELL_BOOLEAN,
    CELL_NUMERAL, /* a number that would lose its leading zeros, or its last digits */
    CELL_TEXT
} CellKind;

/* A boolean is the integer 0 or 1, and a missing cell is NaN. */
typedef union CellValue {
    int64_t integer;
    double real;
} CellValue;

CellKind cell_read(Cell cell, DecimalMark mark, CellValue *value);

typedef enum CellLook {
    LOOKS_EMPTY,
    LOOKS_MISSING,
    LOOKS_NUMERIC, /* a number or a boolean, under either decimal mark */
    LOOKS_STAMP,   /* text that is mostly digits, as a date or a time is */
    LOOKS_WORD
} CellLook;

CellLook cell_look(Cell cell);

/* A number with a mark that makes it text, as "<0.1" and "4.5*" have. It looks like a stamp. */
bool cell_is_flagged(Cell cell);

static inline bool is_figure(CellLook look)
{
    return look == LOOKS_NUMERIC || look == LOOKS_STAMP;
}

static inline bool is_text(CellLook look)
{
    return look == LOOKS_STAMP || look == LOOKS_WORD;
}

/* The only mark under which the cell is a number; MARK_UNKNOWN if both or neither would do. */
DecimalMark cell_mark(Cell cell);

enum { SPELLING_CAPACITY = 256 };

/* Spells a number such as "−1.234,5 €" plainly, as "-1234.5". Returns the length, or 0 if the
 * cell is no number under this mark. */
size_t cell_respell(Cell cell, DecimalMark mark, char plain[SPELLING_CAPACITY]);

bool cells_are_equal(Cell a, Cell b); /* in content */

/* Whether the cell's content is one of a list of words that ends with NULL. */
bool cell_is_one_of(Cell cell, const char *const *words);
/* The same, for words given in lower case. */
bool cell_is_one_of_any_case(Cell cell, const char *const *words);

/* Whether a spreadsheet would run the text as a formula. It is then written after an apostrophe. */
bool cell_is_live(Cell text);

/* The cell with its quoting undone, which is never longer. Returns the length. */
size_t cell_text(Cell cell, char *out);

#endif
