/* The loops: `repeat`, `for` and `while`. Each means what its rounds would if they were written
 * out, and has two ways to run: inside a kernel if it can, and otherwise a stage for each round. */
#ifndef CLAVE_COMPILER_FRONTEND_REPEAT_H
#define CLAVE_COMPILER_FRONTEND_REPEAT_H

#include "compiler/frontend/checker.h"

typedef struct Repeat {
    Checker *checker;
    Builder *builder;
    const Syntax *statement;
    Node *count;     /* a whole number, at least 1; NULL for a `while` */
    Node *step;      /* of a counter that the body reads; otherwise NULL */
    Uses uses;       /* of the body, and of the condition that ends each round of a `while` */
    NameSet carried; /* those that a round takes from the round before */
    /* As the loop found them: */
    int64_t random_streams;
    Node *round_key;
} Repeat;

/* Checks the body once, on the names as they are. `round` is an integer, counted from 0. */
void repeat_round(const Repeat *repeat, Node *round);

/* What a carried name stands for just now: a number, an array, or the codes of text; or
 * NULL, if it has no value yet. */
Node *repeat_value(const Repeat *repeat, const char *name);
void repeat_set_value(const Repeat *repeat, const char *name, Node *node);

/* Adds a name to those that are carried. */
void repeat_carry(Repeat *repeat, const char *name);

/* Returns false, with the names as they were, if the body is not per element. */
bool repeat_in_kernel(const Repeat *repeat);
void repeat_in_stages(Repeat *repeat);

/* repeat_invariants.c: what is the same in every round, and worth computing once */

typedef struct Invariants {
    Builder *builder;
    int64_t largest; /* so that storing one takes no more memory than the loop does anyway */
    size_t node_count;
    bool *is_costly, *is_reached; /* by node id */
    LIST(Node *) stored;
} Invariants;

/* `carried` has the value of each such name. */
Invariants invariants_find(const Repeat *repeat, Node *const *carried);
/* Makes the names that the loop reads stand for the copies of what was stored. */
void invariants_use_copies(const Repeat *repeat, const Invariants *invariants, Node *const *copies);

#endif
