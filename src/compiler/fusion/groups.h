/* Dividing a graph into the fewest fusion groups, each of which goes over memory once.
 *
 * Most nodes are computed inline, by whichever groups need them. Only materialized nodes belong to
 * a group: results, reductions, algorithms, and the few nodes that are worth a buffer of their
 * own. A group's body may use its own reductions, and then has phases: it goes over each row once
 * for each, while that is in registers or the cache. */
#ifndef CLAVE_COMPILER_FUSION_GROUPS_H
#define CLAVE_COMPILER_FUSION_GROUPS_H

#include "compiler/fusion/patches.h"
#include "compiler/ir/algorithm.h"

/* What computing a node inline adds to a kernel. */
typedef struct Cost {
    int64_t weight; /* operations */
    int64_t leaves; /* buffers and numbers, each of which takes an argument */
} Cost;

typedef struct Materialized {
    const Node *node;
    PlanBuffer *output; /* NULL unless it is a result */
} Materialized;

typedef struct Decision Decision;

typedef struct FusionGroup {
    Shape domain;
    bool reduces, ends_at_reductions, is_crosswise;
    int64_t reduced_axes;        /* a bit for each */
    LIST(Materialized) body;     /* over the domain: what is stored, and the reductions */
    LIST(Materialized) epilogue; /* over the axes that are kept: what follows from the reductions */
    Cost cost;
    /* If not NULL, the one node of the body. The domain is then its shape, and the epilogue its
     * store hook. */
    const Node *algorithm;
    const Decision *byproducts[MAX_BYPRODUCTS]; /* NULL where one is not wanted */
    const Patch *patch; /* if not NULL, all that it does; the domain is then the patch's part */
    size_t first_nest;  /* an algorithm has one for its store hook, then one for each operand */
} FusionGroup;

enum { NO_GROUP = -1 };

/* Where a group can compute a node that depends on it, as a bit for each. */
typedef enum Fit {
    FITS_EPILOGUE = 1, /* all that it needs from there are epilogue values, at its own position */
    FITS_BODY = 2,     /* it needs only that point of the domain, and the results of its row */
} Fit;

/* What is decided for one node. */
struct Decision {
    bool is_live, is_materialized;
    const char *reason; /* why it is */
    bool is_partly_read;
    bool reads_data;   /* or else it follows from coordinates and numbers alone */
    bool is_crosswise; /* computing it reads a transposed view */
    bool follows_reduction, reads_donor;
    Cost cost;
    size_t visit, visit_through_view;
    int64_t group; /* a materialized node's own; for other nodes, the last that they depend on */
    unsigned fits; /* that group */
    PlanBuffer *buffer; /* once some group loads it */
};

typedef struct FusionGroups {
    Plan *plan;
    const Request *request;
    Decision *decisions; /* by node id */
    FusionGroup *items;
    size_t count, nest_count;
    clave_type index_type; /* holds every position in every array */
    bool has_doubles;
} FusionGroups;

typedef struct FusionRules {
    Cost limit; /* no group costs much more */
    bool fuses; /* or else every operation has a group of its own */
    /* By node id: reductions whose group may not go on to use them, since it is cut into parts. */
    const bool *ends_group;
} FusionRules;

/* The plan has its output buffers already. */
FusionGroups fusion_groups_find(Plan *plan, const Request *request, const Result *results,
                                const Patches *patches, FusionRules rules);

/* Whether it runs an algorithm whose store hook is given whole rows. */
bool fusion_group_stores_rows(const FusionGroup *group);

/* Whether it computes, loads or stores any f64. */
bool fusion_group_has_doubles(const FusionGroups *groups, const FusionGroup *group);

/* The shape of a group's reductions. */
Shape fusion_group_kept_shape(const FusionGroup *group);

#endif
