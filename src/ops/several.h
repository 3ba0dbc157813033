/* For functions that take or give several arrays, each of which may be text of its own. */
#ifndef CLAVE_OPS_SEVERAL_H
#define CLAVE_OPS_SEVERAL_H

#include "compiler/frontend/temporal.h"

/* What a parameter such as "arrays..." has collected. Unlike to value_items, a list is one item. */
static inline const Value *several_items(const Value *value, size_t *count)
{
    *count = value->kind == VALUE_TUPLE ? value->count : 1;
    return value->kind == VALUE_TUPLE ? value->items : value;
}

/* An array, the codes of text or the counts of times, which value_like turns back. */
static inline Node *several_elements(Builder *builder, const Value *value)
{
    Value bare = value_bare(value);
    return value_array(builder, &bare);
}

/* The same, as keys: in the order of the values, with what is missing last. */
static inline Node *several_keys(Builder *builder, const Value *value)
{
    return value->kind == VALUE_TIME
               ? temporal_keys(builder, value->ordinals ? value->ordinals : value->node)
               : several_elements(builder, value);
}

static inline Value several_results(const Value *items, size_t count)
{
    return (Value){.kind = VALUE_TUPLE, .items = items, .count = count};
}

#endif
