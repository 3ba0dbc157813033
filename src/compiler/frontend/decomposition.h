/* Decompositions: functions that are written in the language itself. */
#ifndef CLAVE_COMPILER_FRONTEND_DECOMPOSITION_H
#define CLAVE_COMPILER_FRONTEND_DECOMPOSITION_H

#include "compiler/frontend/value.h"

typedef struct Binding {
    const char *name;
    Node *node;
} Binding;

/* The text sees the bindings, up to one with no name, and none of the user's names. Its errors
 * point at the call that is being built. */
Value builder_decompose(Builder *builder, const char *text, const Binding *bindings);

/* For one result: DECOMPOSE(graph, "a[1:] - b", {"a", first}, {"b", second}) */
#define DECOMPOSE(builder, text, ...)                                                              \
    builder_decompose(builder, text, (Binding[]){__VA_ARGS__, {0}}).node

#endif
