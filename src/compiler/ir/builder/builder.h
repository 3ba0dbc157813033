/* The builder makes a graph's nodes, and holds all that is needed only meanwhile. It knows no
 * syntax: the checker is one of its users, and the cutting of chunks another. The headers beside
 * this one build the nodes of each kind. */
#ifndef CLAVE_COMPILER_IR_BUILDER_BUILDER_H
#define CLAVE_COMPILER_IR_BUILDER_BUILDER_H

#include "compiler/ir/request.h"
#include "compiler/ir/target.h"

struct Builder {
    Graph *graph;
    Arena *arena;
    const Request *request;
    Catalogue catalogue; /* for decompositions */
    /* NULL if the graph is for no one device, as a stage's is for its chunks. So no pause may
     * depend on it. */
    const Target *target;
    SourceSpan span; /* what is being built, for errors */
    Map known_nodes, known_parts, known_tables;

    Node *round_key; /* inside a loop, a u64 that differs in each round, to add to seeds */

    int64_t rounds_wanted; /* if more than 1, in a stage that `may_unroll` */

    /* See await.h. */
    Map awaited;               /* from what was awaited to its first intermediate */
    size_t intermediate_count; /* how many of those are accounted for */
    bool cannot_pause;         /* since a loop is being tried as one kernel */

    size_t depth, evaluations; /* of a front end, which bounds both */
    size_t bytes_not_on_trial; /* of the arena, up to where the outermost trial began */
    size_t bytes_on_trial;     /* as of the last that ended */
};

/* Empties the graph. The builder may be used for as long as the request lasts. */
void builder_start(Builder *builder, Graph *graph, Arena *arena, Catalogue catalogue,
                   const Request *request);

#define BUILDER_FAIL(builder, ...) source_span_fail((builder)->arena, (builder)->span, __VA_ARGS__)

/* Before failing at a name that stands for nothing; see Request. */
static inline void builder_note_unknown_name(const Builder *builder)
{
    if (builder->request->has_unknown_name)
        *builder->request->has_unknown_name = true;
}

/* One copy for each content, so that nodes can be compared by their pointers. */
const void *builder_intern(Builder *builder, const void *part, size_t bytes);
/* The node equal to `node`. Its operand list and mapping are copied. */
Node *builder_add(Builder *builder, Node node);

Node *builder_literal(Builder *builder, Number number);
/* A number that the next plan for this formula may well change, such as a size. */
Node *builder_variable(Builder *builder, Number number);
Node *builder_size(Builder *builder, int64_t size);
Node *builder_number_input(Builder *builder, int64_t input, Number number);
/* One of the request's numbers or arrays. Of text, the codes. */
Node *builder_input(Builder *builder, const Input *input);
/* The same number, as one that differs from round to round of a loop. Each call gives a new node.
 */
Node *builder_changing(Builder *builder, Node *number);
Node *builder_compute(Builder *builder, const Operation *operation, Node *const *numbers);

/* The value of a number. The plan then holds only for that value. */
Number builder_guard(Builder *builder, const Node *number);
/* Whether an integer fits a type. If so, the plan holds only while it does. */
bool builder_fits(Builder *builder, const Node *number, clave_type type);

#endif
