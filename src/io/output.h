#ifndef CLAVE_IO_OUTPUT_H
#define CLAVE_IO_OUTPUT_H

#include "core/file/file.h"
#include "io/format.h"

struct clave_output {
    const Format *format; /* NULL for bytes, and for a guest of rank 0's */
    Draft *draft;
    int32_t quality;
    clave_sound sound;
    bool looks_overexposed, is_compressed;
};

#endif
