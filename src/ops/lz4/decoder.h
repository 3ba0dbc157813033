/* Turns frames into their content, a batch of blocks at a time, and checks all that they claim. */
#ifndef CLAVE_OPS_LZ4_DECODER_H
#define CLAVE_OPS_LZ4_DECODER_H

#include "ops/lz4/checksum.h"
#include "ops/lz4/serial.h"

/* Starts as {{queue}}, and the caller sets the walker's input. Release it afterwards. */
typedef struct Decoder {
    Walker walker;
    Serial serial;
    Step *steps;      /* of the batch */
    Lz4Block *blocks; /* one for each step; that of an end is empty */
    size_t count, capacity;
    uint64_t content_size; /* of the frame so far */
    Checksum checksum;
} Decoder;

/* Makes about `wanted` bytes at most. The caller releases the piece's buffer, even after a failure;
 * a piece in host memory lasts until the next call. `*has_more` is false, and the piece empty, once
 * the input at hand is used up. */
clave_status decoder_next(Decoder *decoder, uint64_t wanted, Span *piece, bool *has_more);

void decoder_release(Decoder *decoder);

#endif
