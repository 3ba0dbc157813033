/* Arrays of f64 on a device without double, where f32 is preferred. They are given to the compiler
 * as u64, and kernels convert their bits as they load and store them. */
#ifndef CLAVE_COMPILER_IR_BUILDER_DOUBLES_H
#define CLAVE_COMPILER_IR_BUILDER_DOUBLES_H

#include "compiler/ir/graph.h"

/* The f32 that is nearest. */
Node *graph_from_double_bits(Graph *graph, Node *bits);

/* Of a number, or an array of any type. */
Node *graph_to_double_bits(Graph *graph, Node *value);

#endif
