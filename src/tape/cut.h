/* Keeping the tape short, by computing all that is held. */
#ifndef CLAVE_TAPE_CUT_H
#define CLAVE_TAPE_CUT_H

#include "tape/tape.h"

/* Comes before a call that may be recorded. A long tape is cut at the same place in a loop each
 * time, so that one plan serves: that where the least was held, among those lately passed. */
clave_status cut_in_time(clave_tape *tape);

static inline clave_status cut_if_long(clave_tape *tape)
{
    return tape->length ? cut_in_time(tape) : CLAVE_OK;
}

/* Comes before an array of so many bytes is made. Cuts a tape that keeps many such from being
 * freed. */
clave_status cut_if_heavy(clave_tape *tape, int64_t bytes);

#endif
