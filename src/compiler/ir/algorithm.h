/* What the compiler knows of an algorithm: kernels with loops of their own, such as a sort's.
 * codegen/job.h says how one is written. */
#ifndef CLAVE_COMPILER_IR_ALGORITHM_H
#define CLAVE_COMPILER_IR_ALGORITHM_H

#include "compiler/ir/graph.h"

/* Only code further up the compiler looks into these. */
typedef struct Job Job;
typedef struct Box Box;
typedef struct Cutter Cutter;
typedef struct Partition Partition;

enum { MAX_BYPRODUCTS = 2 };

struct Algorithm {
    void (*plan)(Job *job);
    bool skips_elements; /* some of its operands may never be loaded */
    /* Each element of its first operand is loaded only by the work-item that then stores it. */
    bool works_in_place;
    /* Its store hook is given whole rows, and so can also compute any view or reshape that leaves
     * each row where it is. */
    bool stores_rows;
    bool can_fault; /* see job_define_fault */
    /* Unless NULL: whether it loads an operand so often that anything computed is better stored. */
    bool (*reloads)(const Node *node, size_t operand);
    /* Unless NULL, its effort, which otherwise goes by its elements. */
    double (*operations)(const Node *node);

    /* For chunks, each of which otherwise takes whole rows: */
    Node *(*cut)(Cutter *cutter, const Node *node, const Box *box); /* it, or a byproduct */
    const Combination *combination;                    /* if the parts of a row can be combined */
    Node *(*divide)(Partition *partition, Node *node); /* a stand-in, if its rows are too long */
    /* Unless NULL, what stands for the length of its rows there. */
    int64_t (*least_elements)(const Node *node);
};

#endif
