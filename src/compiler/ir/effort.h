/* A rough count of the work in a graph: good for choosing devices and pieces, and no more. */
#ifndef CLAVE_COMPILER_IR_EFFORT_H
#define CLAVE_COMPILER_IR_EFFORT_H

#include "compiler/ir/graph.h"

typedef struct LoopEffort {
    const Node *loop;
    double elements;
} LoopEffort;

typedef struct Effort {
    double outside_loops;
    LIST(LoopEffort) loops; /* whose counts can change between runs */
    bool has_maths;         /* whose last bits differ between makes of device */
    bool repeats_maths;     /* in more than one pass, which may rely on getting the same */
} Effort;

Effort effort_find(const Graph *graph, const Result *results, size_t count);

/* In simple operations on one element, with the graph's numbers as they are now. */
double effort_operations(const Effort *effort);

#endif
