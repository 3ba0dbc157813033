/* Computing pending entries. A job takes all that the wanted ones are made from, and stores only
 * those that something outside it still refers to. After a failure they are still pending. */
#ifndef CLAVE_TAPE_JOB_H
#define CLAVE_TAPE_JOB_H

#include "tape/tape.h"

/* Begins a job. Nothing may be recorded until one of the calls below has ended it. */
static inline void job_begin(clave_tape *tape)
{
    tape->jobs++;
}

/* Does nothing unless the entry is pending. */
void job_want(clave_tape *tape, Entry *entry);
/* Those that variables hold: all, or unless `source` is NULL those that are made from it. */
void job_want_held(clave_tape *tape, const Entry *source);

clave_status job_run(clave_tape *tape);
/* Adds its formula and its plan to the text. */
clave_status job_explain(clave_tape *tape, Text *text);

/* Each of these is a whole job. */
clave_status job_compute(clave_tape *tape, Entry *entry);
clave_status job_compute_all(clave_tape *tape, size_t count, const Term *terms);
/* Those of the terms that are selections. */
clave_status job_compute_selections(clave_tape *tape, size_t count, const Term *terms);
/* All that is pending on a computed entry, so that it may be written. */
clave_status job_compute_readers(clave_tape *tape, const Entry *entry);
/* Writes in place, to an entry that is not pending and has one holder. What is pending on that is
 * computed first. The types are the same. Unless `spared` is NULL, the write leaves its value as it
 * is, so it may stay pending. */
clave_status job_write(clave_tape *tape, const Term *destination, const Term *source,
                       Entry *spared);
/* For a formula that cannot wait, of terms that are not pending. It reports any fault. After a
 * failure some results may hold storage. */
clave_status job_call(clave_tape *tape, const Recipe *recipe, size_t count, const Term *terms,
                      size_t result_count, Array *results);

#endif
