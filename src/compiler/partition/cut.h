/* Cutting: from a box of a node in the whole formula's graph to a graph that makes just that box.
 * The box is carried down to the inputs, widening by each halo, and there becomes a window. */
#ifndef CLAVE_COMPILER_PARTITION_CUT_H
#define CLAVE_COMPILER_PARTITION_CUT_H

#include "compiler/partition/partition.h"

/* Deeper than this, a formula is not cut: its recursion could outgrow a thread's stack. */
enum { DEEPEST_CUT = 2000 };

struct Cutter {
    const Partition *partition;
    size_t sweep;
    Graph *graph; /* the piece's, whose input i is window i */
    InputWindows windows;
    Map known;
    struct LoopCut *loop; /* the innermost that is being cut */
    size_t depth;
};

Node *cut(Cutter *cutter, const Node *node, const Box *box);
Node *cut_whole(Cutter *cutter, const Node *node);

/* The node again, in another shape and on the piece's operands. */
Node *cut_copy(Cutter *cutter, const Node *node, const Shape *shape, Node *const *operands);

/* A reduction over `domain`, which is a box of its operands. */
Node *cut_reduction(Cutter *cutter, const Node *node, const Box *domain);

/* For an algorithm whose result at each place needs its first operand only within `reach` of that
 * place on each axis, and the other operands whole. */
Node *cut_with_halo(Cutter *cutter, const Node *node, const Box *box, const int64_t *reach);

/* For one that needs this operand only at that very place, and the others whole. */
Node *cut_in_step(Cutter *cutter, const Node *node, const Box *box, size_t operand);

/* NULL unless the node is a loop's outcome or placeholder, or a number that its rounds change. */
Node *cut_loop_node(Cutter *cutter, const Node *node, const Box *box);

#endif
