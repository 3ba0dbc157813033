/* The few formulas that loops call on small arrays of ever other lengths, where a plan for each
 * would cost far more than the work. They round otherwise than kernels, so sizes alone decide. */
#ifndef CLAVE_TAPE_SHORTCUTS_H
#define CLAVE_TAPE_SHORTCUTS_H

#include "tape/tape.h"

typedef struct Shortcut Shortcut;

/* NULL if there is none for these operands. */
const Shortcut *shortcut_find(const clave_tape *tape, const char *formula, size_t count,
                              const Term *terms);

clave_status shortcut_take(clave_tape *tape, const Shortcut *shortcut, const Stream *operands,
                           View *out);

#endif
