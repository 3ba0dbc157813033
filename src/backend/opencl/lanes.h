/* Independent work overlaps by going to different lanes, each an in-order queue.
 *
 * Users' launches and transfers say which buffers they touch. Each goes to the lane of the latest
 * work that it must follow, or to a free lane if there is none, so a chain of launches stays in one
 * lane and needs no event. All other work is general: it goes to the main lane, follows everything
 * before it, and is followed by everything after it.
 *
 * Work is numbered by tickets, which count up from 1 across all lanes. */
#ifndef CLAVE_BACKEND_OPENCL_LANES_H
#define CLAVE_BACKEND_OPENCL_LANES_H

#include "backend/opencl/devices/tuning.h"

typedef struct Queue Queue;

/* For each lane, the last tickets that wrote a buffer and that used it at all. */
typedef struct Usage {
    uint64_t written[MOST_LANES], used[MOST_LANES];
} Usage;

/* For each lane, the last ticket that some new work must follow. Starts as all zeros. */
typedef struct Needs {
    uint64_t tickets[MOST_LANES];
} Needs;

typedef struct Lane {
    cl_command_queue commands; /* NULL until it is first used */
    uint64_t last, finished;
    uint64_t awaited[MOST_LANES]; /* how much of each other lane it already follows */
    uint64_t launches;            /* since the milestone */
    cl_event milestone;           /* a recent launch, by which the backlog is bounded */
} Lane;

typedef struct Lanes {
    Lane all[MOST_LANES]; /* the main lane first */
    size_t count;         /* those that new work may take */
    uint64_t ticket;      /* the last one given out */
    uint64_t general;     /* that of the last general work */
    cl_event fork;        /* marks the end of that work, or is NULL */
    bool is_fork_unused;  /* no lane waited for the last such mark */
    Usage borrowed;       /* one for all borrowed memory, since its buffers can overlap */
} Lanes;

void needs_add(Needs *needs, const Usage *usage, bool writes);

/* Finds a lane for new work, and makes it wait for all that the work needs. */
clave_status lanes_choose(Queue *queue, const Needs *needs, Lane **out);

/* Gives the next ticket to a launch in the lane just chosen; then its buffers are noted. */
void lanes_take_ticket(Lanes *lanes, Lane *lane);
void lanes_note_use(const Lanes *lanes, const Lane *lane, Usage *usage, bool writes);

/* Comes before each piece of general work. */
clave_status lanes_join(Queue *queue);

/* Whether a user's launch may still be running, with no general work behind it. */
bool lanes_have_launches(const Lanes *lanes);

clave_status lane_finish(Queue *queue, Lane *lane);

void lanes_close(Queue *queue);

#endif
