/* The system's conversion of text to UTF-8: iconv, or Windows's code pages. */
#ifndef CLAVE_IO_COMMON_DECODER_H
#define CLAVE_IO_COMMON_DECODER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Decoder {
    intptr_t handle;
    size_t damaged_count; /* of the places so far that held no character, and became U+FFFD */
} Decoder;

enum { DECODED_GROWTH = 3 };

/* False if the system knows no encoding of this name. */
bool decoder_open(const char *name, Decoder *decoder);
void decoder_close(const Decoder *decoder);

/* `out` needs DECODED_GROWTH bytes for each one given. Returns where the result ends, or NULL if
 * memory ran out. */
char *decoder_run(Decoder *decoder, const char *begin, const char *end, char *out);

#endif
