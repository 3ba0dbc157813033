/* Turns frames into their content, a batch of blocks at a time, and checks all that they claim. */
#ifndef CLAVE_LZ4_DECODER_H
#define CLAVE_LZ4_DECODER_H

#include "lz4/checksum.h"
#include "lz4/serial.h"

/* Starts as {{queue}}, and the caller sets the walker's input. Release it afterwards. */
typedef struct Decoder {
    Walker walker;
    Serial serial;
    Step *steps;            /* of the batch */
    Lz4Block *blocks;       /* one for each step; that of an end is empty */
    size_t count, capacity; /* the count is 0 unless a batch has been started */
    Buffer *table, *output; /* of a batch on the device */
    uint64_t content_size;  /* of the frame so far */
    Checksum checksum;
} Decoder;

/* Makes about `wanted` bytes at most. The caller releases the piece's buffer, even after a failure;
 * a piece in host memory lasts until the next call. `*has_more` is false, and the piece empty, once
 * the input at hand is used up. */
clave_status decoder_next(Decoder *decoder, uint64_t wanted, Span *piece, bool *has_more);

/* decoder_next in two halves, between which the device works and the caller may move other data.
 * `*needs_input` is false if no byte that has been walked is needed again, and none is left to
 * walk. A start that fails changes nothing, so it may be tried again. */
clave_status decoder_start(Decoder *decoder, uint64_t wanted, bool *needs_input);
clave_status decoder_finish(Decoder *decoder, Span *piece);

/* With the queue locked. */
void decoder_release(Decoder *decoder);

#endif
