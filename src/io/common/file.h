/* An input file, loaded once so that even a pipe can be told by its content. */
#ifndef CLAVE_IO_COMMON_FILE_H
#define CLAVE_IO_COMMON_FILE_H

#include "io/common/columns.h"

#include <clave/unstable/io.h>

struct clave_file {
    FileContents contents;
    clave_format format;
    const ColumnFormat *columns; /* of a table that is no text */
    clave_sound sound;
    bool is_compressed; /* its contents are LZ4 frames still */
    char name[];        /* for messages */
};

/* Hands the contents over to a reader that keeps them. */
static inline FileContents file_take_contents(clave_file *file)
{
    FileContents contents = file->contents;
    file->contents = (FileContents){0};
    return contents;
}

#endif
