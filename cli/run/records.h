/* The records of a .npy file, as a kernel's structs. */
#ifndef CLAVE_CLI_RUN_RECORDS_H
#define CLAVE_CLI_RUN_RECORDS_H

#include "layout.h"

/* As layout_pack. Fields go by name, wherever they lie, and none may be missing or left over. */
clave_status records_pack(const ItemLayout *layout, const clave_records *records, char *memory);

/* What stands for them in a formula: it has their shape, and refuses arithmetic. */
clave_status records_stand_in(const clave_records *records, clave_context *context,
                              const char *path, clave_array **out);

#endif
