/* Where a stage runs: whole at home, or in chunks on one device or on several. */
#ifndef CLAVE_RUNTIME_MULTI_PLACEMENT_H
#define CLAVE_RUNTIME_MULTI_PLACEMENT_H

#include "runtime/multi/device_set.h"

/* Starts as {context, engine, request, executable, whole_bytes}. */
typedef struct Placement {
    clave_context *context;
    Engine *engine;
    const Request *request;
    const Executable *executable;
    uint64_t whole_bytes; /* that running it whole would need, if home has no room for that */
    size_t lead;          /* the member that is expected to be quickest alone */
    bool is_shared;       /* the other candidates work too */
    int64_t fewest_chunks;
    double seconds[MAX_MEMBERS]; /* expected of each alone; 0 for one that is no candidate */
    /* Where its time is to be noted, and the first guess at that; NULL if there was no choice. */
    struct Trial *trial;
    double guess;
    Record *record;
} Placement;

void placement_choose(Placement *placement);

static inline bool placement_needs_chunks(const Placement *placement)
{
    return placement->whole_bytes || placement->request->cluster ||
           placement->engine->executor.is_lost;
}

static inline bool placement_has_chunks(const Placement *placement)
{
    return placement_needs_chunks(placement) || placement->lead != HOME ||
           placement->fewest_chunks > 1;
}

/* How long it took, building aside; or infinity, if it could not be done that way. */
void placement_note(const Placement *placement, double seconds);

#endif
