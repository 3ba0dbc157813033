/* What an expression stands for while a formula is checked, and what functions make of it. */
#ifndef CLAVE_COMPILER_FRONTEND_VALUE_H
#define CLAVE_COMPILER_FRONTEND_VALUE_H

#include "compiler/ir/categories.h"
#include "compiler/ir/graph.h"

typedef enum ValueKind {
    VALUE_NONE, /* None, or an argument left out */
    VALUE_NODE,
    VALUE_LIST,
    VALUE_TUPLE,
    VALUE_STRING,
    VALUE_TEXT, /* an array: `node` has the codes of its `categories`; see words.h */
    VALUE_TYPE,
    VALUE_SLICE, /* three items */
    VALUE_ELLIPSIS,
} ValueKind;

typedef struct Value Value;
struct Value {
    ValueKind kind;
    clave_type type;
    Node *node;
    const char *string;
    bool is_raw;        /* as its Token is */
    const char *digits; /* of an integer too long for a Number, as the formula has it */
    const Categories *categories;
    const Value *items;
    size_t count;
    Place place;
};

static inline Value value_of(Node *node)
{
    return (Value){.kind = VALUE_NODE, .node = node};
}

static inline bool value_is_given(const Value *value)
{
    return value->kind != VALUE_NONE;
}

static inline bool value_is_sequence(const Value *value)
{
    return value->kind == VALUE_LIST || value->kind == VALUE_TUPLE;
}

static inline bool value_has_numerals(const Value *value)
{
    return value->kind == VALUE_TEXT && value->categories->numerals;
}

#define VALUE_FAIL(graph, value, ...)                                                              \
    place_fail((graph)->arena, (value)->place.source ? (value)->place : (graph)->place, __VA_ARGS__)

/* Each of these fails at the value's place if it is not what is wanted. */

/* A number or an array; a list becomes an array, and numerals their numbers. */
Node *value_node(Graph *graph, const Value *value);
/* The same, but never a number. */
Node *value_array(Graph *graph, const Value *value);
/* A number, or an array with no axes. */
Node *value_single(Graph *graph, const Value *given, const char *name, Node *otherwise);
/* A number, which the plan then depends on. `what` names it in errors. */
Number value_number(Graph *graph, const Value *value, const char *what);
/* A whole one. */
int64_t value_integer(Graph *graph, const Value *value, const char *what);
bool value_flag(Graph *graph, const Value *value, const char *what, bool otherwise);
clave_type value_type(Graph *graph, const Value *value, clave_type otherwise);
/* A length, or a sequence of them. With `may_infer`, -1 is let through. */
Shape value_shape(Graph *graph, const Value *value, bool may_infer);
/* From 0, or from the end if negative. */
int64_t value_axis(Graph *graph, const Value *value, int64_t rank);
/* A bit for each of one or several; all of them if none is given. */
int64_t value_axes(Graph *graph, const Value *given, int64_t rank);
/* The index of a word among the choices, which end with NULL. The first is the default. */
size_t value_choice(Graph *graph, const Value *value, const char *what, const char *const *choices);

/* A sequence's items, or else the value itself as the only one. */
const Value *value_items(const Value *value, size_t *count);

/* target[indices] */
Value value_subscript(Graph *graph, const Value *target, const Value *indices, size_t count);

#endif
