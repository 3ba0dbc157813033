/* Handing out the pieces of one stage to the workers. */
#ifndef CLAVE_RUNTIME_MULTI_SHIFT_H
#define CLAVE_RUNTIME_MULTI_SHIFT_H

#include "runtime/multi/hosted.h"
#include "runtime/multi/placement.h"

/* One member's part in it. */
typedef struct Hand {
    size_t workers; /* 0 unless it is at work */
    bool has_left;
    double pace; /* seconds for each step along the sweep's axis, as last measured; or 0 */
    Mutex building;
} Hand;

/* Starts as {placement, partition}. */
typedef struct Shift {
    const Placement *placement;
    const Partition *partition;
    const Hosted *arrays; /* the request's inputs, and then the partition's stores */
    bool is_roomy;        /* each member has one worker, with all of its memory */
    Hand hands[MOST_MEMBERS];
    size_t done, piece_count; /* of all the sweeps */
} Shift;

void shift_begin(Shift *shift);
void shift_end(Shift *shift);

/* Pieces come in standard sizes, whatever the memory. These are the least that is not less than
 * `bytes`, and the greatest that is. */
int64_t piece_size_from(int64_t bytes);
int64_t piece_size_below(int64_t bytes);

/* The largest piece that suits every member that is to work. */
int64_t shift_piece_bytes(const Shift *shift, bool is_roomy);

/* The pieces from `first` up to `end`. */
clave_status shift_sweep(Shift *shift, const Sweep *sweep, size_t first, size_t end);

#endif
