/* The `repeat` statement. It always means what its rounds would if they were written out, and has
 * two ways to run: inside a kernel if it can, and otherwise a stage for each round. */
#ifndef CLAVE_COMPILER_FRONTEND_REPEAT_H
#define CLAVE_COMPILER_FRONTEND_REPEAT_H

#include "compiler/frontend/checker.h"

typedef struct Repeat {
    Checker *checker;
    Graph *graph;
    const Syntax *body;
    Node *count; /* a whole number, at least 1 */
    NameSet read, assigned;
    NameSet carried; /* those that a round takes from the round before */
    /* As the loop found them: */
    int64_t random_streams;
    Node *round_key;
} Repeat;

/* Checks the body once, on the names as they are. `round` is an integer, counted from 0. */
void repeat_round(const Repeat *repeat, Node *round);

/* What a carried name stands for just now: a number, an array, or the codes of text. */
Node *repeat_value(const Repeat *repeat, const char *name);
void repeat_set_value(const Repeat *repeat, const char *name, Node *node);

/* Returns false, with the names as they were, if the body is not per element. */
bool repeat_in_kernel(const Repeat *repeat);
void repeat_in_stages(const Repeat *repeat);

#endif
