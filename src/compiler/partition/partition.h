/* A formula as chunks, for when it does not fit a device whole, or is shared among several.
 *
 * The work is a list of phases. A phase cuts a domain along one axis into chunks, which need
 * nothing from each other, and so can run in any order. A chunk reads windows of arrays on the
 * host, and writes its part of some stores there. Whatever needs all of an axis gets an earlier
 * phase, and then a stand-in: a node of the same value, which reads that phase's stores. */
#ifndef CLAVE_COMPILER_PARTITION_PARTITION_H
#define CLAVE_COMPILER_PARTITION_PARTITION_H

#include "compiler/ir/plan.h"
#include "compiler/partition/box.h"

/* How the host fills a window. The node's settings say more. */
typedef enum Filling {
    FILLED_AS_IT_LIES,
    FILLED_BY_MERGING,   /* they are Runs */
    FILLED_BY_GATHERING, /* they are an input, in which the store has row-major positions */
} Filling;

typedef struct InputWindow {
    const Node *input; /* of the request, or a store; its variant is a Filling */
    Box box;
} InputWindow;

typedef struct InputWindows {
    InputWindow *items;
    size_t count;
    bool are_fixed; /* since an earlier cut of the same chunk has found them all */
} InputWindows;

typedef enum PhaseKind {
    PHASE_PLACED,  /* each chunk makes its box of the nodes */
    PHASE_PARTIAL, /* each combines its box of their operands, and fills one row of the stores */
    PHASE_PACKED,  /* each selects: the stores get its count, and its values at its own start */
} PhaseKind;

typedef struct Phase {
    PhaseKind kind;
    Shape domain;
    size_t number; /* among the partition's */
    LIST(Node *) nodes;
    int64_t axis;
    LIST(int64_t) starts; /* of each chunk, and then the end */
    LIST(Node *) stores;  /* one for each result of a chunk */
} Phase;

/* Sorted runs, seen in the order of their merge. A window has the right elements for its ranks, but
 * run by run, so a stable sort of it finishes the merge. */
typedef struct Runs {
    const Phase *phase; /* whose first store has the keys, which are unsigned */
    uint64_t twin;      /* unless 0, a key that counts as the next one */
} Runs;

/* How a reducer or an algorithm is done a chunk at a time. */
enum { MAX_PARTIALS = 9 };
struct Combination {
    /* The whole from the partial results, each with an axis in front for the chunks. */
    Node *(*merge)(Builder *builder, const Node *whole, Node *const *partials);
    size_t partial_count;
    /* The first of those is the chunk itself. This makes any others, each in its shape. */
    void (*add_partials)(Builder *builder, Node **partials);
};

typedef struct Store {
    Node *node;
    size_t last_phase; /* that reads it; SIZE_MAX if none does */
} Store;

typedef struct StandIn {
    Node *node;         /* NULL until one is sought; the node itself if there is none */
    size_t first_phase; /* that may use it */
} StandIn;

/* How finely to cut. */
typedef struct Grain {
    int64_t chunk_bytes;   /* the most that one takes on a device */
    int64_t fewest_chunks; /* a phase has about a multiple of this, where that divides its work */
    bool is_roomiest;      /* larger chunks cannot be tried, so slow ways must do */
    bool tapers;           /* its last chunks get shorter, for slow devices and an even finish */
} Grain;

struct Partition {
    Plan whole;      /* only checked */
    Builder builder; /* of its graph, while the partition is being made */
    Catalogue catalogue;
    const Target *target;
    Grain grain;
    Interruption *interruption; /* the request's, as is the next */
    const Target *host_target;
    int64_t largest_elements; /* of any array in the formula */
    int64_t few_elements;     /* so many are few enough for every chunk to take them all */
    size_t first_store;       /* stores are numbered as inputs, from here */
    LIST(Store) stores;
    LIST(Phase *) phases;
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

/* The node, or what stands in for it in that phase. */
const Node *partition_resolve(const Partition *partition, const Node *node, size_t phase);
_Noreturn void partition_fail_too_deep(Arena *arena);

/* Whether a table of this size, which each chunk would take whole, needs some other way. */
bool partition_lacks_room(const Partition *partition, int64_t count, int64_t bytes_for_each);
/* The same for one that an algorithm makes, with its scratch. */
bool partition_lacks_room_for(const Partition *partition, const Node *table);

/* For an algorithm's `divide`: adds a phase for nodes of one shape, and replaces each by its
 * store. */
const Phase *partition_store(Partition *partition, Node **nodes, size_t count);

/* Whether this store has the domain's shape, and not a row for each chunk. */
static inline bool phase_places(const Phase *phase, size_t store)
{
    return phase->kind == PHASE_PLACED || (phase->kind == PHASE_PACKED && store > 0);
}

static inline size_t phase_chunk_count(const Phase *phase)
{
    return phase->starts.count - 1;
}

#endif
