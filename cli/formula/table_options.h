/* The flags that say how input tables are read. */
#ifndef CLAVE_CLI_TABLE_OPTIONS_H
#define CLAVE_CLI_TABLE_OPTIONS_H

#include "../command_line/arguments.h"

#include <clave/unstable/io.h>

/* Free them afterwards, even on failure. */
clave_status table_options_parse(const Arguments *arguments, clave_table_options *options);
void table_options_free(const clave_table_options *options);

/* 0 unless the text is a whole number from 1 up. */
int64_t parse_ordinal(const char *text);

#endif
