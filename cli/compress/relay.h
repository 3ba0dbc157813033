/* A ring of buffers that one thread fills and another empties, so that their work overlaps. */
#ifndef CLAVE_CLI_COMPRESS_RELAY_H
#define CLAVE_CLI_COMPRESS_RELAY_H

#include "core/system.h"

#include <clave/clave.h>

enum { RELAY_BUFFERS = 4 };

typedef struct Relay {
    Mutex lock;
    ConditionVariable changed;
    char *memory;
    size_t buffer_bytes, sizes[RELAY_BUFFERS];
    uint64_t filled, emptied;
    bool is_closed;
} Relay;

/* Destroy it afterwards, even on failure. */
clave_status relay_create(Relay *relay, size_t buffer_bytes);
void relay_destroy(Relay *relay);

/* Waits for an empty buffer. NULL once the relay is closed. */
char *relay_begin_filling(Relay *relay);
void relay_end_filling(Relay *relay, size_t size);

/* Waits for a full buffer. NULL once the relay is closed and has none. */
const char *relay_begin_emptying(Relay *relay, size_t *size);
void relay_end_emptying(Relay *relay);

/* By either side, when it has finished or failed. */
void relay_close(Relay *relay);

#endif
