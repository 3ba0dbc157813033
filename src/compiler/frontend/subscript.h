/* Subscripts: subscript.c reads through them, and update.c writes. */
#ifndef CLAVE_COMPILER_FRONTEND_SUBSCRIPT_H
#define CLAVE_COMPILER_FRONTEND_SUBSCRIPT_H

#include "compiler/frontend/value.h"

/* The elements that a subscript chooses, as builder_view takes them. */
typedef struct Selection {
    Node *operands[CLAVE_MAX_RANK + 1]; /* the source, then the computed coordinates */
    size_t operand_count;
    Shape shape;
    Mapping mapping;
} Selection;

Selection subscript_select(Builder *builder, Node *source, const Value *indices, size_t count);
/* The same elements of any array in the source's shape. */
Node *selection_from(Builder *builder, Selection selection, Node *source);
/* The flat position of each, in a vector. */
Node *selection_slots(Builder *builder, const Selection *selection);

/* Where a slice starts or stops: a number from -1 to the length. */
Node *slice_end(Builder *builder, const Value *end, int64_t length, bool is_backward, bool is_stop);

/* NULL unless the index is a mask. */
Node *subscript_mask(Builder *builder, const Value *index);

/* An array of values, spread over the selection. */
Node *selection_fit(Builder *builder, const Selection *selection, Node *values);
/* The source, but with those values there. Where an element is chosen twice, the last wins. */
Node *selection_update(Builder *builder, const Selection *selection, Node *values);

#endif
