/* The typed graph: one node for each distinct value in a formula.
 *
 * Nodes never change and are merged when equal, so a name is only a pointer to one. Shapes are
 * concrete, but reach kernels as arguments. A node's operands come before it in `nodes`. */
#ifndef CLAVE_COMPILER_IR_GRAPH_H
#define CLAVE_COMPILER_IR_GRAPH_H

#include "compiler/ir/operation.h"
#include "compiler/ir/place.h"
#include "compiler/ir/request.h"
#include "core/hash.h"

typedef enum NodeKind {
    NODE_NUMBER,   /* on the host: `number`, from a literal, from `input` or from `operation` */
    NODE_CONSTANT, /* a number, given a type */
    NODE_TABLE,    /* numbers, or else `elements`, given a type and a shape */
    NODE_INPUT,
    NODE_INDEX,     /* each element's row-major position */
    NODE_RANDOM,    /* 32 bits for each element, from a seed and `stream` */
    NODE_APPLY,     /* `operation`, over operands of this shape */
    NODE_CAST,      /* to this type; with a `complaint`, see absence.h */
    NODE_REQUIRE,   /* the first operand; where the second is false, 0 and the fault `complaint` */
    NODE_VIEW,      /* the first operand's elements, found through `mapping` */
    NODE_RESHAPE,   /* the same elements in the same order */
    NODE_REDUCE,    /* `reducer` over `axes`, of values, which of them count, and their positions */
    NODE_STORED,    /* the operand, by way of a buffer */
    NODE_ALGORITHM, /* `algorithm`, with its `variant` or `settings`; see algorithm.h */
    NODE_BYPRODUCT, /* of the operand, an algorithm */
    /* A loop inside a kernel; see loop.h. */
    NODE_ROUND,   /* the number of the round that is running */
    NODE_CARRIED, /* what a variable holds as that round starts */
    NODE_LOOP,    /* no value: `loop`, whose operands are its count and all that it reads */
    NODE_OUTCOME, /* of the operand, a loop: what its variable number `variant` holds in the end */
} NodeKind;

enum { NO_AXIS = -1, NO_INPUT = -1 };

/* One coordinate in a view's operand: start + step * (own coordinate on `axis`), plus the value of
 * the node's operand number `computed`, unless that is 0. It is always in range. */
typedef struct AxisMapping {
    int64_t start, step;
    int32_t axis, computed;
} AxisMapping;

typedef struct Mapping {
    AxisMapping axes[CLAVE_MAX_RANK];
} Mapping;

typedef struct Combination Combination; /* see partition/partition.h */

/* A way to combine many values: a template, as emit_tally.h describes. */
typedef struct Reducer {
    const char *name;
    const char *path;
    int64_t state_fields; /* vectors in its State, each no wider than its values or its result */
    int64_t block_values; /* the most that one Block may be given */
    const Combination *combination; /* NULL if it must have all of its axes at once */
    bool may_retry;
} Reducer;

typedef struct Algorithm Algorithm;
typedef struct Loop Loop;
typedef struct Node Node;
struct Node {
    NodeKind kind;
    clave_type type; /* for a number, what it becomes with no array beside it */
    Shape shape;
    Node *const *operands;
    size_t operand_count;
    const Operation *operation;
    const Mapping *mapping;
    const Reducer *reducer;
    const Algorithm *algorithm;
    Loop *loop;
    const void *elements, *settings;
    const char *complaint; /* a message, in which {} stands for the value */
    int64_t input, stream, axes, variant;
    int64_t is_variable; /* a number that reaches kernels as an argument, not in their source */
    Number number;
    /* From here on, not part of its identity. */
    size_t id;
    bool follows_round; /* a number that a loop changes, which it is better not to pin */
    Place place;
};

/* Whether no kernel can compute it on the way to something else. */
static inline bool node_needs_buffer(const Node *node)
{
    return node->kind == NODE_REDUCE || node->kind == NODE_STORED || node->kind == NODE_ALGORITHM;
}

/* A fact about a variable number that a plan was built on. */
typedef struct Assumption {
    const Node *number;
    clave_type fits; /* NO_TYPE if it must keep its value */
    Number value;
} Assumption;

/* Where checking has stopped; see await.h. */
typedef struct Pause {
    LIST(Node *) nodes; /* to carry, each an array, a number or NULL; none if checking has ended */
    size_t kept;        /* how many of the inputs carried so far stay, before these */
    bool has_size;      /* the first is a size to wait for, and is carried as a number */
} Pause;

typedef struct Graph {
    Arena *arena;
    clave_type default_float;
    Place place; /* what is being built, for errors */
    LIST(Node *) nodes;
    LIST(Node *) changing_numbers; /* those that follow from inputs */
    LIST(Assumption) assumptions;
    Pause pause;
    /* Some kernel relies on a value being the same each time that it is computed. */
    bool computes_twice;
    int64_t random_streams;
    Node *round_key;    /* inside a loop, a u64 that differs in each round, to add to seeds */
    Node *is_odd_round; /* in a stage that is a round of a loop, a number that tells */
    Map known_nodes, known_parts;

    /* These hold only while it is being built. */
    const Request *request;
    Catalogue catalogue;
    Map awaited;               /* from what was awaited to its first carried input */
    size_t carried_count;      /* how many of those are accounted for */
    bool cannot_pause;         /* since a loop is being tried as one kernel */
    size_t depth, evaluations; /* of a front end, which bounds both */
} Graph;

void graph_start(Graph *graph, Arena *arena, Catalogue catalogue, const Request *request);

#define GRAPH_FAIL(graph, ...) place_fail((graph)->arena, (graph)->place, __VA_ARGS__)

/* One copy for each content, so that nodes can be compared by their pointers. */
const void *graph_intern(Graph *graph, const void *part, size_t bytes);
/* The node equal to `node`. Its operand list and mapping are copied. */
Node *graph_add(Graph *graph, Node node);

Node *graph_literal(Graph *graph, Number number);
/* A number that the next plan for this formula may well change, such as a size. */
Node *graph_variable(Graph *graph, Number number);
Node *graph_size(Graph *graph, int64_t size);
Node *graph_number_input(Graph *graph, int64_t input, Number number);
/* One of the request's numbers or arrays. Of text, the codes. */
Node *graph_input(Graph *graph, const Input *input);
/* The same number, as one that differs from round to round of a loop. Each call gives a new node.
 */
Node *graph_changing(Graph *graph, Node *number);
Node *graph_compute(Graph *graph, const Operation *operation, Node *const *numbers);

/* The value of a number. The plan then holds only for that value. */
Number graph_pin(Graph *graph, const Node *number);
/* Whether an integer fits a type. If so, the plan holds only while it does. */
bool graph_fits(Graph *graph, const Node *number, clave_type type);

/* Whether the plan would still hold if a number took this value. */
bool number_can_become(const Graph *graph, const Node *node, Number number);
bool assumption_holds(const Assumption *assumption, Number now);

/* Recomputes the numbers from new inputs. False if the plan does not hold for them. */
bool graph_renew_numbers(Graph *graph, Number (*input)(const void *state, int64_t index),
                         const void *state);

#endif
