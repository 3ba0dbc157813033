/* Writing a vector whose length changes in each round of a loop, as a triangle's rows do. A plan
 * for each length would take far longer than the work. So it is written as two pieces, whose
 * lengths recur: a whole number of steps, and one last step. */
#ifndef CLAVE_TAPE_PIECES_H
#define CLAVE_TAPE_PIECES_H

#include "tape/tape.h"

/* As job_write, with nothing spared. */
clave_status pieces_write(clave_tape *tape, const Term *destination, const Term *source);

#endif
