/* Independent work overlaps by going to different queues, each of which is in order.
 *
 * Users' launches and transfers say which buffers they touch. Each goes to the queue of the latest
 * work that it must follow, or to a free queue if there is none, so a chain of launches stays in
 * one queue and needs no event. All other work is general: it goes to the main queue, follows
 * everything before it, and is followed by everything after it.
 *
 * Work is numbered by tickets, which count up from 1 across all queues. */
#ifndef CLAVE_BACKEND_OPENCL_QUEUES_H
#define CLAVE_BACKEND_OPENCL_QUEUES_H

#include "backend/tuning.h"

typedef struct Executor Executor;

/* For each queue, the last tickets that wrote a buffer and that used it at all. */
typedef struct Usage {
    uint64_t written[MAX_QUEUES], used[MAX_QUEUES];
} Usage;

/* For each queue, the last ticket that some new work must follow. Starts as all zeros. */
typedef struct Needs {
    uint64_t tickets[MAX_QUEUES];
} Needs;

typedef struct Queue {
    cl_command_queue commands; /* NULL until it is first used */
    uint64_t last, finished;
    uint64_t awaited[MAX_QUEUES]; /* how much of each other queue it already follows */
    uint64_t launches;            /* since the milestone */
    cl_event milestone;           /* a recent launch, by which the backlog is bounded */
} Queue;

typedef struct Queues {
    Queue all[MAX_QUEUES]; /* the main queue first */
    size_t count;          /* those that new work may take */
    uint64_t ticket;       /* the last one given out */
    uint64_t general;      /* that of the last general work */
    cl_event fork;         /* marks the end of that work, or is NULL */
    bool is_fork_unused;   /* no queue waited for the last such mark */
    Usage borrowed;        /* one for all borrowed memory, since its buffers can overlap */
} Queues;

void needs_add(Needs *needs, const Usage *usage, bool writes);

/* Finds a queue for new work, and makes it wait for all that the work needs. */
clave_status queues_choose(Executor *executor, const Needs *needs, Queue **out);

/* Gives the next ticket to a launch in the queue just chosen; then its buffers are noted. */
void queues_take_ticket(Queues *queues, Queue *queue);
void queues_note_use(const Queues *queues, const Queue *queue, Usage *usage, bool writes);

/* Comes before each piece of general work. */
clave_status queues_join(Executor *executor);

/* Whether a user's launch may still be running, with no general work behind it. */
bool queues_have_launches(const Queues *queues);

clave_status queue_finish(Executor *executor, Queue *queue);

void queues_close(Executor *executor);

#endif
