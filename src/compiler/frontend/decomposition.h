/* Decompositions: functions that are written in the language itself. */
#ifndef CLAVE_COMPILER_FRONTEND_DECOMPOSITION_H
#define CLAVE_COMPILER_FRONTEND_DECOMPOSITION_H

#include "compiler/frontend/function.h"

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

/* As builder_decompose, but each parameter is a name too, unless a binding hides it. It stands for
 * the argument as that was given, be it text, a type or None, or else for its declared default. */
Value call_decompose(const Call *call, const char *text, const Binding *bindings);

/* CALL_DECOMPOSE(call, "sum(a * w, axis=axis)", {"w", weights}) */
#define CALL_DECOMPOSE(call, text, ...) call_decompose(call, text, (Binding[]){__VA_ARGS__, {0}})

/* A `build` for a function that is just the decomposition in its `detail`. */
Value build_decomposition(const Call *call);

/* In a declaration: {"square", "x", help, example, prints, DECOMPOSED("x * x")} */
#define DECOMPOSED(text) build_decomposition, text

#endif
