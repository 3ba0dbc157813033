/* Positions that may be -1 for "there is none", as those of `find` are. As an index that would mean
 * the last element, so it is a fault instead, unless the formula tests for it. */
#ifndef CLAVE_COMPILER_IR_BUILDER_ABSENCE_H
#define CLAVE_COMPILER_IR_BUILDER_ABSENCE_H

#include "compiler/ir/graph.h"

/* The same positions, with the fault's message. If that is NULL, the node itself. */
Node *absence_mark(Graph *graph, Node *positions, const char *complaint);

/* The message, if the node's elements are marked positions, however they were moved; or NULL. */
const char *absence_complaint(const Node *node);

/* The indices, with a fault where one is absent. */
Node *absence_refuse(Graph *graph, Node *indices);

/* For values that are used only where the condition is `wanted`. If that tests marked positions,
 * the values again, with no fault for an absent one where they are not used. */
Node *absence_excuse(Graph *graph, Node *values, Node *condition, bool wanted);

#endif
