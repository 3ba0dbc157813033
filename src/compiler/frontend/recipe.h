/* Functions that are written in the language itself. */
#ifndef CLAVE_COMPILER_FRONTEND_RECIPE_H
#define CLAVE_COMPILER_FRONTEND_RECIPE_H

#include "compiler/frontend/value.h"

typedef struct Ingredient {
    const char *name;
    Node *node;
} Ingredient;

/* The text sees the ingredients, up to one with no name, and none of the user's names. Its errors
 * point at the call that is being built. */
Value graph_recipe(Graph *graph, const char *text, const Ingredient *ingredients);

/* For one result: RECIPE(graph, "a[1:] - b", {"a", first}, {"b", second}) */
#define RECIPE(graph, text, ...) graph_recipe(graph, text, (Ingredient[]){__VA_ARGS__, {0}}).node

#endif
