/* Pending entries, written out as a formula. Numbers are its inputs, and so are the offsets of all
 * views but a stencil's, so every round of a loop gives the same text and finds the same plan.
 *
 * All of this runs under arena_attempt. */
#ifndef CLAVE_TAPE_TRANSCRIPT_H
#define CLAVE_TAPE_TRANSCRIPT_H

#include "tape/tape.h"

/* Starts as {{arena}}. */
typedef struct Transcript {
    Text text;
    LIST(Input) inputs;
    size_t statements;
} Transcript;

/* Adds the statement that gives the entry its name. Its pending operands have theirs. */
void transcript_add_entry(Transcript *transcript, Entry *entry);
/* The last statement: a formula, whose results are the transcript's first; and then these
 * entries. The formula may be NULL. */
void transcript_end(Transcript *transcript, const char *formula, size_t count, const Term *terms,
                    Entry *const *entries, size_t entry_count);

Request transcript_request(const Transcript *transcript, const clave_tape *tape,
                           size_t result_count);

/* The view as an array, with no reference of its own, which slides unless it is a slicing. */
Array term_as_array(const Term *term);

/* A formula that gives $0 with $1 in the place of this slicing. */
const char *transcript_of_update(Arena *arena, const Slicing *slicing);

#endif
