/* What an expression stands for while a formula is checked, and what functions make of it. */
#ifndef CLAVE_COMPILER_FRONTEND_VALUE_H
#define CLAVE_COMPILER_FRONTEND_VALUE_H

#include "compiler/ir/builder/builder.h"
#include "compiler/ir/categories.h"

typedef enum ValueKind {
    VALUE_NONE, /* None, or an argument left out */
    VALUE_NODE,
    VALUE_LIST,
    VALUE_TUPLE,
    VALUE_STRING,
    VALUE_CATEGORICAL, /* an array: `node` has the codes of its `categories`; see categorical.h */
    VALUE_TIME,        /* an array: `node` has the counts of its `time`; see temporal.h */
    VALUE_TYPE,
    VALUE_SLICE, /* three items */
    VALUE_ELLIPSIS,
    VALUE_GRADIENT, /* a colour that only drawing takes, with items of its own */
} ValueKind;

typedef struct Value Value;
struct Value {
    ValueKind kind;
    clave_type type;
    Node *node;
    const char *string;
    bool is_written_out; /* a list in brackets, and no name for one */
    bool is_raw;         /* as its Token is */
    const char *digits;  /* of an integer too long for a Number, as the formula has it */
    const Categories *categories;
    TimeType time;
    Node *ordinals; /* NULL, or counts that have the order of these times, and lie closer */
    const Value *items;
    size_t count;
    const char *const *fields; /* of a tuple whose items are attributes, up to a NULL */
    SourceSpan span;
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
    return value->kind == VALUE_CATEGORICAL && value->categories && value->categories->numerals;
}

/* The codes of text, the counts of times, and any other value as it is. */
Value value_bare(const Value *value);
/* The way back, for elements that came from `model`. */
Value value_like(Builder *builder, Node *node, const Value *model);
/* What a call gave, or else the first of its several results, for the caller to change. */
Value *value_first_result(Builder *builder, Value *result);

#define VALUE_FAIL(builder, value, ...)                                                            \
    source_span_fail((builder)->arena, (value)->span.source ? (value)->span : (builder)->span,     \
                     __VA_ARGS__)

/* Each of these fails at the value's span if it is not what is wanted. */

/* A number or an array; a list becomes an array, and numerals their numbers. */
Node *value_node(Builder *builder, const Value *value);
/* The same, but never a number. */
Node *value_array(Builder *builder, const Value *value);
/* A number, or an array with no axes. */
Node *value_single(Builder *builder, const Value *given, const char *name, Node *otherwise);
/* A number, which the plan then depends on. `what` names it in errors. */
Number value_number(Builder *builder, const Value *value, const char *what);
/* A whole one. */
int64_t value_integer(Builder *builder, const Value *value, const char *what);
/* One that is not negative. */
int64_t value_count(Builder *builder, const Value *value, const char *what);
/* A whole one that the plan need not depend on, and that the host may have to wait for. */
Node *value_awaited_integer(Builder *builder, const Value *value, const char *what);
bool value_flag(Builder *builder, const Value *value, const char *what, bool otherwise);
clave_type value_type(Builder *builder, const Value *value, clave_type otherwise);
/* A length, or a sequence of them. With `may_infer`, -1 is let through. */
Shape value_shape(Builder *builder, const Value *value, bool may_infer);
/* From 0, or from the end if negative. */
int64_t value_axis(Builder *builder, const Value *value, int64_t rank);
/* A bit for each of one or several; all of them if none is given. */
int64_t value_axes(Builder *builder, const Value *given, int64_t rank);
/* The index of a word among the choices, which end with NULL. The first is the default. */
size_t value_choice(Builder *builder, const Value *value, const char *what,
                    const char *const *choices);

/* A sequence's items, or else the value itself as the only one. */
const Value *value_items(const Value *value, size_t *count);

/* target[indices] */
Value value_subscript(Builder *builder, const Value *target, const Value *indices, size_t count);

/* Marks each node that it holds, by its id. */
void value_mark(const Value *value, bool *marks);

#endif
