/* Recording calls, as <clave/lazy.h> describes them. Those on very few elements are made at once,
 * and so are those on an entry that is shared. */
#ifndef CLAVE_TAPE_RECORD_H
#define CLAVE_TAPE_RECORD_H

#include "tape/tape.h"

/* The lazy array's value as it is now, with no reference of its own. It computes an entry if no
 * formula could spell the view, and gives a number for one element that the host has. */
clave_status record_take_term(clave_tape *tape, const clave_lazy *lazy, Term *out);

/* Gives a reference to an entry with the term's value, cast and broadcast: the term's own if that
 * will do. */
clave_status record_copy(clave_tape *tape, const Term *source, clave_type type, const Shape *shape,
                         Entry **out);
clave_status record_entry(clave_tape *tape, const Recipe *recipe, clave_type type,
                          const Shape *shape, size_t count, const Term *terms, Entry **out);

clave_status record_application(clave_tape *tape, const Application *application, Term *terms,
                                clave_lazy *out);
clave_status record_call_on_terms(clave_tape *tape, const char *formula, size_t count,
                                  const Term *terms, size_t result_count, clave_lazy *results);

/* As clave_lazy_copy. */
clave_status record_variable(clave_tape *tape, const clave_lazy *source, clave_type type,
                             clave_lazy *out);
clave_status record_value(clave_tape *tape, const clave_lazy *lazy, clave_lazy *out);
clave_status record_apply(clave_tape *tape, const clave_ufunc *ufunc,
                          const clave_lazy *const *operands, clave_lazy *out);
clave_status record_call(clave_tape *tape, const char *formula, size_t count,
                         const clave_lazy *const *operands, size_t result_count,
                         clave_lazy *results);

#endif
