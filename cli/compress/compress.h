/* What other commands need of compression. */
#ifndef CLAVE_CLI_COMPRESS_H
#define CLAVE_CLI_COMPRESS_H

#include "../command_line/arguments.h"

#include <clave/unstable/io.h>

/* Expands a compressed input into host memory, on the device that the arguments name, unless it is
 * better left for clave_file_read to expand where it will be used. */
clave_status expand_input(const Arguments *arguments, clave_file *file);

#endif
