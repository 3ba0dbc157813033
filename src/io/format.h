/* Which format a path's extension stands for. */
#ifndef CLAVE_IO_FORMAT_H
#define CLAVE_IO_FORMAT_H

#include "io/common/columns.h"
#include "io/image/codec.h"

#include <clave/unstable/io.h>
#include <stdbool.h>

typedef struct Format {
    const char *extension; /* without its point */
    clave_format kind;
    char delimiter;              /* that a table is written with */
    const Codec *codec;          /* of an image */
    const ColumnFormat *columns; /* of a table that is no text */
} Format;

/* NULL if the extension is unknown. */
const Format *format_named(const char *extension);
const Format *format_of(const char *path);

/* Whether it ends in .lz4. Its format is then that of the extension before. */
bool is_compressed_path(const char *path);

#endif
