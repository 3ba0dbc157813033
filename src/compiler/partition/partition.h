/* A formula as pieces, for when it does not fit a device whole, or is shared among several.
 *
 * The work is a list of sweeps. A sweep cuts a domain along one axis into pieces, which need
 * nothing from each other, and so can run in any order. A piece reads windows of arrays on the
 * host, and writes its part of some stores there. Whatever needs all of an axis gets an earlier
 * sweep, and then a stand-in: a node of the same value, which reads that sweep's stores. */
#ifndef CLAVE_COMPILER_PARTITION_PARTITION_H
#define CLAVE_COMPILER_PARTITION_PARTITION_H

#include "compiler/ir/plan.h"
#include "compiler/partition/box.h"

typedef struct InputWindow {
    const Node *input; /* of the request, or a store; with `settings`, those are its Runs */
    Box box;
} InputWindow;

typedef struct InputWindows {
    InputWindow *items;
    size_t count;
    bool are_fixed; /* since an earlier cut of the same piece has found them all */
} InputWindows;

typedef enum SweepKind {
    SWEEP_PLACED,  /* each piece makes its box of the nodes */
    SWEEP_PARTIAL, /* each combines its box of their operands, and fills one row of the stores */
    SWEEP_PACKED,  /* each selects: the stores get its count, and its values at its own start */
} SweepKind;

typedef struct Sweep {
    SweepKind kind;
    Shape domain;
    size_t number; /* among the partition's */
    LIST(Node *) nodes;
    int64_t axis;
    LIST(int64_t) starts; /* of each piece, and then the end */
    LIST(Node *) stores;  /* one for each result of a piece */
} Sweep;

/* Sorted runs, seen in the order of their merge. A window has the right elements for its ranks, but
 * run by run, so a stable sort of it finishes the merge. */
typedef struct Runs {
    const Sweep *sweep; /* whose first store has the keys, which are unsigned */
    uint64_t twin;      /* unless 0, a key that counts as the next one */
} Runs;

/* How a reducer or an algorithm is done a piece at a time. */
enum { MOST_PARTIALS = 4 };
struct Combination {
    /* The whole from the partial results, each with an axis in front for the pieces. */
    Node *(*merge)(Graph *graph, const Node *whole, Node *const *partials);
    size_t partial_count;
    /* The first of those is the piece itself. This makes any others, each in its shape. */
    void (*add_partials)(Graph *graph, Node **partials);
};

typedef struct Store {
    Node *node;
    size_t last_sweep; /* that reads it; SIZE_MAX if none does */
} Store;

typedef struct StandIn {
    Node *node;         /* NULL until one is sought; the node itself if there is none */
    size_t first_sweep; /* that may use it */
} StandIn;

/* How finely to cut. */
typedef struct Grain {
    int64_t piece_bytes;   /* the most that one takes on a device */
    int64_t fewest_pieces; /* a sweep has about a multiple of this, where that divides its work */
    bool tapers;           /* its last pieces get shorter, for slow devices and an even finish */
} Grain;

struct Partition {
    Plan whole; /* only checked */
    Catalogue catalogue;
    const Target *target;
    Grain grain;
    Interruption *interruption; /* the request's */
    int64_t largest_elements;   /* of any array in the formula */
    int64_t few_elements;       /* so many are few enough for every piece to take them all */
    size_t first_store;         /* stores are numbered as inputs, from here */
    LIST(Store) stores;
    LIST(Sweep *) sweeps;
    Result *results;         /* each a store, unless it is empty */
    LIST(StandIn) stand_ins; /* by node id */
    int64_t smallest_bytes;  /* after a failure for lack of memory, what would do */
};

/* For one stage of a request. The partition must not move afterwards. Free it even after a failure.
 */
clave_status partition_make(Partition *partition, Catalogue catalogue, const Target *target,
                            const Request *request, Grain grain);
void partition_free(Partition *partition);

/* NULL if the node has none that can be used. */
const Combination *node_combination(const Node *node);

/* The node, or what stands in for it in that sweep. */
const Node *partition_resolve(const Partition *partition, const Node *node, size_t sweep);
_Noreturn void partition_fail_too_deep(Arena *arena);

/* For an algorithm's `divide`: adds a sweep for nodes of one shape, and replaces each by its store.
 */
const Sweep *partition_store(Partition *partition, Node **nodes, size_t count);

/* Whether this store has the domain's shape, and not a row for each piece. */
static inline bool sweep_places(const Sweep *sweep, size_t store)
{
    return sweep->kind == SWEEP_PLACED || (sweep->kind == SWEEP_PACKED && store > 0);
}

static inline size_t sweep_piece_count(const Sweep *sweep)
{
    return sweep->starts.count - 1;
}

#endif
