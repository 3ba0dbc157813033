/* Selections by masks. One is counted at once, so that its shape is known, but is not gathered
 * until it must be. Elementwise calls on it are made on the whole arrays instead, so that `z[m] =
 * z[m] ** 2 + c[m]` is one pass, and the same plan whatever the count. Any other call gathers it
 * first, in a job of its own, whose plan alone then depends on the count. */
#ifndef CLAVE_TAPE_SELECTION_H
#define CLAVE_TAPE_SELECTION_H

#include "tape/tape.h"

/* As clave_lazy_get_masked and clave_lazy_set_masked. */
clave_status selection_record(clave_tape *tape, const clave_lazy *values, const clave_lazy *mask,
                              clave_lazy *out);
clave_status selection_assign(clave_tape *tape, const clave_lazy *destination,
                              const clave_lazy *mask, const clave_lazy *source);

/* If the terms are numbers and pending selections by one mask, makes each of the latter all that it
 * is selected from, and gives one of them. Otherwise gives NULL. */
const Entry *selection_undo(size_t count, Term *terms);
/* Selects from an entry as `like` does. Takes over the reference, and gives another in its place.
 */
clave_status selection_redo(clave_tape *tape, const Entry *like, Entry **entry);

/* For a reduction of a pending selection, the same with a mask, of the terms that it gives; or
 * NULL. */
const char *selection_reduce(const char *formula, const Term *term, Term masked[2]);

#endif
