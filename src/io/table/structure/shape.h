/* The shape that a table's rows share, and whether some other line has it. */
#ifndef CLAVE_IO_TABLE_STRUCTURE_SHAPE_H
#define CLAVE_IO_TABLE_STRUCTURE_SHAPE_H

#include "io/table/structure/dialect.h"

typedef struct RowShape {
    size_t width;
    size_t usual_count; /* of cells in a row, which is less where most leave out their last */
    CellLook *looks;    /* of most cells in each column */
    size_t figure_count, word_count; /* columns of numbers or stamps, and of words */
    bool leads_with_figures, is_between_spaces;
    bool has_slips; /* words lie among its figures, so that a row of words says little */
    size_t spacing; /* blank lines after every row, which then set nothing apart */
} RowShape;

/* How a row compares with a shape. Starts as all zeros. */
typedef struct Fit {
    size_t count, reach; /* cells, and those up to the last that is not empty */
    size_t filled, figures, words;
    size_t placed, misplaced; /* in columns of figures: those that belong there, and text */
    size_t misplaced_words;
    bool has_varied_words; /* among those, as names have and marks for missing cells have not */
    Cell first_cell, first_misplaced;
    CellLook first, extra; /* of the first cell, and of the first beyond the width */
} Fit;

void fit_add(Fit *fit, const RowShape *shape, Cell cell, CellLook look);
/* Takes the row at the scanner. */
Fit fit_scan(const RowShape *shape, const Dialect *dialect, Scanner *scanner);

/* Between spaces, words after a last column of numbers. */
bool fit_has_remark(const RowShape *shape, const Fit *fit);
bool fit_has_width(const RowShape *shape, const Fit *fit);
/* It has the width, figures where the shape has them, and no text among those. */
bool fit_is_clean(const RowShape *shape, const Fit *fit);
/* It has nothing but words, in all the columns that hold anything but perhaps the first. */
bool fit_is_all_words(const RowShape *shape, const Fit *fit);
/* A word where the rows begin with figures. */
bool fit_is_word_first(const RowShape *shape, const Fit *fit);
/* Data with too many or too few cells, rather than prose. */
bool fit_is_damaged(const RowShape *shape, const Fit *fit);

typedef enum Verdict {
    VERDICT_ROW,
    VERDICT_DOUBT, /* a row if clean ones follow, and otherwise the start of a footer */
    VERDICT_BREAK  /* the block ends above it */
} Verdict;

/* For a line that comes below rows of the shape. */
Verdict fit_judge(const RowShape *shape, const Fit *fit, bool follows_gap);

#endif
