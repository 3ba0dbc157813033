/* One piece of a sweep, as a request. Nothing here changes the partition, so threads may share it.
 */
#ifndef CLAVE_COMPILER_PARTITION_PIECE_H
#define CLAVE_COMPILER_PARTITION_PIECE_H

#include "compiler/partition/partition.h"

/* Starts as {partition, sweep, box}, and must not move once it is open. */
typedef struct Piece {
    const Partition *partition;
    const Sweep *sweep;
    Box box;
    Arena arena;
    InputWindows windows;
    Result *results; /* good only for their types and shapes */
    /* An input for each window, with a dense layout that the caller may replace. No outputs. */
    Input *inputs;
    Request request;
} Piece;

/* A domain with no axes is one piece. */
Box sweep_box(const Sweep *sweep, int64_t start, int64_t end);

Piece piece_of(const Partition *partition, const Sweep *sweep, size_t number);

/* Close it even after a failure, such as an interruption. */
clave_status piece_open(Piece *piece);
void piece_close(Piece *piece);

int64_t piece_window_bytes(const Piece *piece);

#endif
