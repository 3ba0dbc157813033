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

#include "backend/buffer.h"

typedef struct Queue Queue;

/* For each queue, the last ticket that some new work must follow. Starts as all zeros. */
typedef struct Needs {
    uint64_t tickets[MAX_QUEUES];
} Needs;

void needs_add(Executor *executor, Needs *needs, Buffer *buffer, bool writes);

/* Finds a queue for new work, and makes it wait for all that the work needs. */
clave_status queues_choose(Executor *executor, const Needs *needs, Queue **out);
Queue *queues_main(const Executor *executor);
/* Gives the next ticket to a launch in the queue just chosen; then its buffers are noted. */
void queues_take_ticket(Executor *executor, Queue *queue);
void queues_note_use(Executor *executor, const Queue *queue, Buffer *buffer, bool writes);

/* Comes before each piece of general work. */
clave_status queues_join(Executor *executor);

#endif
