/* Arrays as delimited text. */
#ifndef CLAVE_IO_TABLE_WRITE_H
#define CLAVE_IO_TABLE_WRITE_H

#include "io/table/table.h"

typedef struct Results {
    size_t count;
    const char *const *names;
    clave_array *const *arrays;
    bool go_to_terminal; /* which would obey their control characters, so those are spelt out */
} Results;

/* As clave_output_write and clave_output_write_appended. */
clave_status table_write(Draft *draft, char delimiter, Results results);
clave_status table_write_appended(Draft *draft, char delimiter, const clave_table *table,
                                  const uint8_t *keep, Results results);

#endif
