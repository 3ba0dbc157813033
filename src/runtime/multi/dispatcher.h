/* The dispatcher hands out the chunks of one stage to the workers. */
#ifndef CLAVE_RUNTIME_MULTI_DISPATCHER_H
#define CLAVE_RUNTIME_MULTI_DISPATCHER_H

#include "runtime/multi/hosted.h"
#include "runtime/multi/placement.h"

/* One member's part in it. */
typedef struct WorkerPool {
    size_t workers; /* 0 unless it is at work */
    bool has_left;
    double pace; /* seconds for each step along the phase's axis, as last measured; or 0 */
    Mutex building;
} WorkerPool;

/* Starts as {placement, partition}. */
typedef struct Dispatcher {
    const Placement *placement;
    const Partition *partition;
    const Hosted *arrays; /* the request's inputs, and then the partition's stores */
    bool is_roomy;        /* each member has one worker, with all of its memory */
    WorkerPool pools[MAX_MEMBERS];
    size_t done, chunk_count; /* of all the phases */
} Dispatcher;

void dispatcher_begin(Dispatcher *dispatcher);
void dispatcher_end(Dispatcher *dispatcher);

/* Chunks come in standard sizes, whatever the memory. These are the least that is not less than
 * `bytes`, and the greatest that is. */
int64_t chunk_size_from(int64_t bytes);
int64_t chunk_size_below(int64_t bytes);

/* The largest chunk that suits every member that is to work. */
int64_t dispatcher_chunk_bytes(const Dispatcher *dispatcher, bool is_roomy);

/* The chunks from `first` up to `end`. */
clave_status dispatcher_phase(Dispatcher *dispatcher, const Phase *phase, size_t first, size_t end);

#endif
