/* Linked blocks and the legacy format, which liblz4 decodes on the host. */
#ifndef CLAVE_LZ4_SERIAL_H
#define CLAVE_LZ4_SERIAL_H

#include "lz4/walker.h"

bool frame_is_serial(const Frame *frame);

/* Starts as all zeros. The caller frees `memory`. */
typedef struct Serial {
    uint8_t *memory; /* what earlier batches left for matches to reach, then this one's content */
    size_t size;     /* of that content */
    size_t history;  /* how much before its end belongs to the same frame */
} Serial;

enum { SERIAL_BATCH = 8 << 20 };

clave_status serial_begin_batch(Serial *serial);

/* Adds a block to the batch, which has room for it, and gives its content's size. */
clave_status serial_decode(Serial *serial, Walker *walker, const Step *step, uint32_t room,
                           uint32_t *size);

Span serial_content(const Serial *serial);

#endif
