/* One chunk of a phase, as a request. Nothing here changes the partition, so threads may share
 * it. */
#ifndef CLAVE_COMPILER_PARTITION_CHUNK_H
#define CLAVE_COMPILER_PARTITION_CHUNK_H

#include "compiler/partition/partition.h"

/* Starts as {partition, phase, box}, and must not move once it is open. */
typedef struct Chunk {
    const Partition *partition;
    const Phase *phase;
    Box box;
    Arena arena;
    InputWindows windows;
    Result *results; /* good only for their types and shapes */
    /* An input for each window, with a dense layout that the caller may replace. No outputs. */
    Input *inputs;
    Request request;
} Chunk;

/* A domain with no axes is one chunk. */
Box phase_box(const Phase *phase, int64_t start, int64_t end);

Chunk chunk_of(const Partition *partition, const Phase *phase, size_t number);

/* Close it even after a failure, such as an interruption. */
clave_status chunk_open(Chunk *chunk);
void chunk_close(Chunk *chunk);

int64_t chunk_window_bytes(const Chunk *chunk);

#endif
