/* Dividing a graph into the fewest passes over memory.
 *
 * Most nodes are computed inline, by whichever passes need them. Only roots belong to a pass:
 * results, reductions, algorithms, and the few nodes that are worth a buffer of their own. */
#ifndef CLAVE_COMPILER_FUSION_PASSES_H
#define CLAVE_COMPILER_FUSION_PASSES_H

#include "compiler/ir/plan.h"

/* What computing a node inline adds to a kernel. */
typedef struct Cost {
    int64_t weight; /* operations */
    int64_t leaves; /* buffers and numbers, each of which takes an argument */
} Cost;

typedef struct Root {
    const Node *node;
    PlanBuffer *output; /* NULL unless this root writes a result */
} Root;

typedef struct Pass {
    Shape domain;
    bool reduces;
    int64_t reduced_axes; /* a bit for each */
    LIST(Root) body;      /* over the domain: what is stored, and the reductions */
    LIST(Root) epilogue;  /* over the axes that are kept: what follows from the reductions */
    Cost cost;
    /* If not NULL, the one root of the body. The domain is then its shape, and the epilogue its
     * store hook. */
    const Node *algorithm;
    PlanBuffer *byproduct;
    size_t first_nest; /* an algorithm has one for its store hook, then one for each operand */
} Pass;

enum { NO_PASS = -1 };

/* What is decided for one node. */
typedef struct Placement {
    bool is_live, is_root;
    bool is_partly_read;
    bool follows_reduction;
    Cost cost;
    size_t visit;
    int64_t pass; /* a root's own; for other nodes, the last that they depend on */
    /* All that it needs from that pass are epilogue values, each at its own position. */
    bool suits_epilogue;
    PlanBuffer *buffer; /* once some pass loads it */
} Placement;

typedef struct Passes {
    Plan *plan;
    const Request *request;
    Placement *placements; /* by node id */
    Pass *items;
    size_t count, nest_count;
    clave_type index_type; /* holds every position in every array */
    const Node *first_double;
} Passes;

/* The plan has its output buffers already. No pass costs much more than `limit`. */
Passes passes_find(Plan *plan, const Request *request, const Result *results, Cost limit);

bool pass_makes_image(const Pass *pass);

/* The shape of a pass's reductions. */
Shape pass_kept_shape(const Pass *pass);

#endif
