/* The typed graph: one node for each distinct value in a formula.
 *
 * Nodes never change and are merged when equal (hash consing), so a name is only a pointer to one.
 * Shapes are concrete, but reach kernels as arguments. A node's operands come before it in
 * `nodes`. */
#ifndef CLAVE_COMPILER_IR_GRAPH_H
#define CLAVE_COMPILER_IR_GRAPH_H

#include "compiler/ir/categories.h"
#include "compiler/ir/operation.h"
#include "compiler/ir/shape.h"
#include "compiler/ir/source_span.h"
#include "core/hash.h"

typedef enum NodeKind {
    NODE_NUMBER,   /* on the host: `number`, from a literal, from `input` or from `operation` */
    NODE_CONSTANT, /* a number, given a type */
    NODE_TABLE,    /* numbers, or else `elements`, given a type and a shape */
    NODE_INPUT,
    NODE_INDEX,   /* each element's row-major position */
    NODE_RANDOM,  /* 32 bits for each element, from a seed and `stream` */
    NODE_APPLY,   /* `operation`, over operands of this shape */
    NODE_CAST,    /* to this type; with a `deferred_error`, see absence.h */
    NODE_REQUIRE, /* the first operand; where the second is false, 0 and the fault `deferred_error`
                   */
    NODE_VIEW,    /* the first operand's elements, found through `mapping` */
    NODE_RESHAPE, /* the same elements in the same order */
    NODE_REDUCE,  /* `reducer` over `axes`, of values, which of them count, and their positions */
    NODE_STORED,  /* the operand, by way of a buffer; with a `variant`, in chunks too */
    NODE_ALGORITHM, /* `algorithm`, with its `variant` or `settings`; see algorithm.h */
    NODE_BYPRODUCT, /* number `variant` of the operand, an algorithm */
    NODE_COMPLEX,   /* of two real operands, and only while building; see builder/complex.h */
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

/* A way to combine many values: a template, as emit_accumulator.h describes. */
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

/* How a node came from an assignment to part of an array. The node has the new array's value as any
 * other does, so only a plan that writes in place needs to know; see fusion/patches.h. */
typedef struct Update {
    const Node *part;   /* a view of the old array */
    const Node *values; /* for that view, equal where it repeats; NULL if it is too large to gain */
} Update;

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
    const char *deferred_error; /* a message, in which {} stands for the value */
    int64_t input, stream, axes, variant;
    int64_t is_variable; /* a number that reaches kernels as an argument, not in their source */
    Number number;
    /* From here on, not part of its identity. */
    size_t id;
    bool follows_round;     /* a number that a loop changes, which it is better not to guard */
    bool changes_in_kernel; /* one that has its value only in the first round of a kernel's loop */
    const Update *update;
    SourceSpan span;
};

/* Whether no kernel can compute it on the way to something else. */
static inline bool node_needs_buffer(const Node *node)
{
    return node->kind == NODE_REDUCE || node->kind == NODE_STORED || node->kind == NODE_ALGORITHM ||
           node->kind == NODE_BYPRODUCT;
}

typedef struct Result {
    Node *node;
    const Categories *categories; /* if it is text */
    TimeType time;
} Result;

/* A fact about a variable number that a plan was built on. The plan is reused while it holds. */
typedef struct Guard {
    const Node *number;
    clave_type fits; /* NO_TYPE if it must keep its value */
    Number value;
} Guard;

/* Where checking has stopped; see await.h. */
typedef struct Pause {
    LIST(Node *)
    nodes;         /* to hand on, each an array, a number or NULL; none if checking has ended */
    size_t kept;   /* how many of the intermediates so far stay, before these */
    bool has_size; /* the first is a size to wait for, and comes back as a number */
    /* Unless NULL, the size counts the rounds of a `while`, and is this number if that goes on.
     * Once it falls short it stays as it is, so the last of many rounds tells of them all. */
    const Node *guess;
    LIST(const Node *) spent; /* inputs among the kept intermediates that nothing will read again */
} Pause;

/* A builder adds to it; see builder/builder.h. */
typedef struct Graph {
    Arena *arena;
    clave_type default_float;
    LIST(Node *) nodes;
    LIST(Node *) changing_numbers; /* those that follow from inputs */
    LIST(Guard) guards;
    Pause pause;
    /* Some kernel relies on a value being the same each time that it is computed. */
    bool computes_twice;
    int64_t random_streams;
    Node *is_odd_round; /* in a stage that is a round of a loop, a number that tells */
    /* Numbers there too, of the outermost loop. A `while` has no count. */
    const Node *rounds_done, *round_count;
    /* The stage is one round of many that are all alike; or else it has several of those. */
    bool may_unroll, is_unrolled;
} Graph;

/* Marks all that the marked nodes are made from. There is a mark for each node, by its id. */
void graph_mark_sources(const Graph *graph, bool *marks);

/* What a number becomes with no array beside it. */
clave_type graph_number_type(const Graph *graph, Number number);
/* The result of an operation on the values that these numbers have now. */
Number numbers_compute(const Operation *operation, Node *const *numbers);

/* Whether the plan would still hold if a number took this value. */
bool number_can_become(const Graph *graph, const Node *node, Number number);
bool guard_holds(const Guard *guard, Number now);

/* Recomputes the numbers from new inputs. False if the plan does not hold for them. */
bool graph_renew_numbers(Graph *graph, Number (*input)(const void *state, int64_t index),
                         const void *state);

#endif
