/* Whether a job goes to the host or to the device, and its arrays with it.
 *
 * Large jobs go to the device. A small one stays where its arrays are, but a launch may cost more
 * than the host would need for all of it. An array's debt adds up those losses, and once it is as
 * much as the way to the host costs, the array moves there. So a loop over the elements of a large
 * array takes at most about twice as long as it would in the better place. */
#ifndef CLAVE_TAPE_RESIDENCE_H
#define CLAVE_TAPE_RESIDENCE_H

#include "tape/tape.h"

typedef struct Load {
    LIST(Entry *) arrays;  /* that it reads or writes */
    int64_t largest_bytes; /* of an operand or a result */
    double operations;     /* of its formulas */
    double seconds;        /* a guess, for the host's loops */
    bool has_doubles;
    bool wanders; /* so a device would need a new plan for it; see history.h */
} Load;

void load_add_view(Load *load, clave_type type, int64_t size);

Engine *residence_choose(clave_tape *tape, const Load *load);
/* Moves the arrays that can be moved. */
clave_status residence_move(clave_tape *tape, const Load *load, Engine *engine);
/* After a job on a device, for which it has made so many plans. */
void residence_note(const clave_tape *tape, const Load *load, uint64_t plans_made);

#endif
