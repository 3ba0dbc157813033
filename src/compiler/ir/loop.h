/* A loop inside a kernel, in which each element goes through the rounds on its own.
 *
 * Its body is a part of the graph that follows from placeholders: the round, and what each variable
 * holds as that starts. No other node has those as operands, so planning sees only a NODE_LOOP,
 * with all that the body reads from outside. */
#ifndef CLAVE_COMPILER_IR_LOOP_H
#define CLAVE_COMPILER_IR_LOOP_H

#include "compiler/ir/graph.h"

/* Three numbers, or three arrays of one type and shape. */
typedef struct Variable {
    Node *initial, *carried, *next;
    Node *outcome; /* once the loop is closed */
} Variable;

/* The host works out a number that changes for every round, and kernels read it from a table. */
typedef struct Lookup {
    const Node *constant;
    Node *element; /* of the table, for this round */
} Lookup;

struct Loop {
    Node *round;
    LIST(Variable) variables;
    LIST(Lookup) lookups;
    LIST(const Node *) body;
    size_t first_assumption;
    bool can_fault;
    bool is_stored; /* its outcomes would otherwise be computed more than once */
};

#endif
