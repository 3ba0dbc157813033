/* What the compiler knows of an algorithm: kernels with loops of their own, such as a sort's.
 * codegen/job.h says how one is written. */
#ifndef CLAVE_COMPILER_IR_ALGORITHM_H
#define CLAVE_COMPILER_IR_ALGORITHM_H

#include "compiler/ir/graph.h"

/* The later stages that call it pass these. */
typedef struct Job Job;
typedef struct Box Box;
typedef struct Cutter Cutter;
typedef struct Partition Partition;

struct Algorithm {
    void (*plan)(Job *job);
    bool skips_elements; /* some of its operands may never be loaded */
    bool makes_image;
    /* Each element of its first operand is loaded only by the work-item that then stores it. */
    bool works_in_place;
    /* For pieces, each of which otherwise takes whole rows, or a whole image: */
    Node *(*cut)(Cutter *cutter, const Node *node, const Box *box);
    const Combination *combination;                    /* if the parts of a row can be combined */
    Node *(*divide)(Partition *partition, Node *node); /* a stand-in, if its rows are too long */
};

#endif
