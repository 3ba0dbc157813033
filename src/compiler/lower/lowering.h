/* What lower.c and lower_loop.c share. */
#ifndef CLAVE_COMPILER_LOWER_LOWERING_H
#define CLAVE_COMPILER_LOWER_LOWERING_H

#include "compiler/lower/position.h"

typedef struct Lowering Lowering;
struct Lowering {
    Nest *nest;
    Passes *passes;
    size_t pass;
    Map *positions, *values;
    Instruction **accumulations; /* by their place in the pass's body */
    /* In the body of a loop: */
    Instruction *loop;
    const Lowering *outer;
    Instruction **bound; /* by node id, what placeholders stand for */
};

Instruction *lower(Lowering *lowering, const Node *node, const Position *position);
/* Where that is remembered: in the loop that is being lowered, or in one around it. */
void **lower_place(Lowering *lowering, const Node *node, const Position *position);
/* The position in a view's source, given the values of its other operands. */
const Position *lower_view(Lowering *lowering, const Position *position, const Node *view,
                           Instruction *const *operands);

Instruction *lower_outcome(Lowering *lowering, const Node *outcome, const Position *position);

#endif
