/* Stable sorting along the last axis. */
#ifndef CLAVE_OPS_ORDER_SORT_H
#define CLAVE_OPS_ORDER_SORT_H

#include "compiler/codegen/job.h"

/* Either may be given an empty array. Positions are i32 where that holds them, and else i64. */
Node *sort_values(Graph *graph, Node *values, bool descends);
Node *sort_positions(Graph *graph, Node *values, bool descends);

/* ---- The algorithms, whose one operand is keys ----------------------------------------------- */

typedef enum SortVariant { SORT_KEYS, SORT_KEYS_WITH_TWINS, SORT_POSITIONS } SortVariant;

Node *sort_keys(Graph *graph, Node *keys, SortVariant variant);
Node *sort_divide(Partition *partition, Node *node);

typedef struct Sort {
    Job *job;
    clave_type key_type;
    bool has_positions; /* the result is those, of the node's type, and not the keys */
} Sort;

/* job_start, and what key.cl needs: Key, Position, HAS_POSITIONS and HAS_TWINS. */
void sort_start(const Sort *sort, int width);

void sort_in_runs(const Sort *sort);
/* False, having done nothing, if the rows are too long for it. */
bool sort_by_network(const Sort *sort);
void sort_by_digits(const Sort *sort);

#endif
