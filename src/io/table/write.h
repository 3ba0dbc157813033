/* Arrays as delimited text. */
#ifndef CLAVE_IO_TABLE_WRITE_H
#define CLAVE_IO_TABLE_WRITE_H

#include "io/table/table.h"

/* As clave_output_write and clave_output_write_appended. */
clave_status table_write(Draft *draft, char delimiter, Results results);
clave_status table_write_appended(Draft *draft, char delimiter, const clave_table *table,
                                  const uint8_t *keep, Results results);

#endif
