/* Between lazy arrays and memory that others see. */
#ifndef CLAVE_TAPE_STORAGE_H
#define CLAVE_TAPE_STORAGE_H

#include "tape/tape.h"

/* Fails unless a lazy array can have it. */
clave_status storage_check_type(clave_type type);

clave_status storage_create(clave_tape *tape, const Layout *layout, const void *data,
                            clave_lazy *out);
clave_status storage_read(clave_tape *tape, const clave_lazy *lazy, void *destination);

/* Both share the storage. */
clave_status storage_adopt(clave_tape *tape, const Array *array, clave_lazy *out);
clave_status storage_share(clave_tape *tape, const clave_lazy *lazy, Array *out);

#endif
