/* Writing to variables. A write to all of one, or nearly all, is recorded as its new value. Any
 * other is made in place and at once, since a new array for each would cost far more than it. */
#ifndef CLAVE_TAPE_WRITE_H
#define CLAVE_TAPE_WRITE_H

#include "tape/tape.h"

/* Fails unless it can be written. */
clave_status write_check(const clave_lazy *destination);

clave_status write_assign(clave_tape *tape, const clave_lazy *destination,
                          const clave_lazy *source);

/* For a result that nothing else has. */
clave_status write_and_release(clave_tape *tape, const clave_lazy *destination,
                               const clave_lazy *source);
clave_status write_application(clave_tape *tape, const clave_ufunc *ufunc,
                               const clave_lazy *const *operands, const clave_lazy *destination);

/* Afterwards its entry is computed, and no other variable holds that. */
clave_status write_prepare(clave_tape *tape, clave_variable *variable);

#endif
