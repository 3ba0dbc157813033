/* Borrowed memory that a device cannot reach is mirrored there for the length of one run.
 * For any other array these do nothing. */
#ifndef CLAVE_RUNTIME_ARRAY_MIRROR_H
#define CLAVE_RUNTIME_ARRAY_MIRROR_H

#include "runtime/array/array.h"

/* Open inputs before outputs: a mirror that is open already is left as it is. */
clave_status mirror_open(Executor *executor, const Array *array, bool is_read);
/* Copies the array's own elements back, and nothing that lies between them. */
clave_status mirror_write_back(const Array *array);
void mirror_close(const Array *array);

#endif
