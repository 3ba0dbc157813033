/* Reading and writing by arrays of indices, one for each of the first axes. */
#ifndef CLAVE_TAPE_LOOKUP_H
#define CLAVE_TAPE_LOOKUP_H

#include "tape/tape.h"

/* As clave_lazy_gather and clave_lazy_scatter. */
clave_status lookup_gather(clave_tape *tape, const clave_lazy *base, size_t count,
                           const clave_lazy *const *indices, clave_lazy *out);
clave_status lookup_scatter(clave_tape *tape, const clave_lazy *base, size_t count,
                            const clave_lazy *const *indices, const clave_lazy *source);

#endif
