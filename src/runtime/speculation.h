/* Speculation: running the rounds of a `while` before its condition is known.
 *
 * The host takes the condition to hold for a batch of rounds, and reads it only after the last. If
 * the loop should have ended sooner, it goes back to a checkpoint from before the batch and runs
 * just the rounds that were due. Rounds give the same bits each time, so no result shows this. */
#ifndef CLAVE_RUNTIME_SPECULATION_H
#define CLAVE_RUNTIME_SPECULATION_H

#include "runtime/whole.h"

/* Starts as all zeros. The counts are those of Pause.guess. */
typedef struct Speculation {
    const Executable *executable; /* of the last round; a batch has only one */
    size_t first;                 /* the input that has the count, before the loop's other values */
    Input *checkpoint;            /* those inputs, from before the batch; or NULL */
    size_t checkpoint_count;
    int64_t rounds_left; /* in the batch */
    const Array *unread; /* the latest count, while the input has a guess in its place */
    int64_t final_count; /* while going through a batch again; otherwise 0 */
} Speculation;

/* Follows a stage that paused with a guess, and gives the count a value. */
clave_status speculation_end_round(Speculation *speculation, const Run *run);

/* Comes before any stage but another round of the batch, and may change the request's inputs. */
clave_status speculation_settle(Speculation *speculation, Evaluation *evaluation);

void speculation_release(Speculation *speculation, Evaluation *evaluation);

#endif
