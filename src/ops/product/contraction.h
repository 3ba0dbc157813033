/* Sums of products over any axes. Each becomes the batched product, or else a reduction where that
 * is faster: by a vector, over very few terms, or of very small matrices. */
#ifndef CLAVE_OPS_PRODUCT_CONTRACTION_H
#define CLAVE_OPS_PRODUCT_CONTRACTION_H

#include "compiler/ir/builder/builder.h"

enum { MAX_LABELS = 64 };

/* A label for each axis, as einsum's letters are. */
typedef struct Labels {
    int64_t count;
    int items[2 * CLAVE_MAX_RANK];
} Labels;

/* Axes that share a label have one length, or 1 to be broadcast. Within an array they mean its
 * diagonal. */
typedef struct Factor {
    Node *node;
    Labels labels;
} Factor;

/* So many labels that follow each other, after those that it has. */
Labels labels_append(Labels labels, int first, int64_t count);
/* A bit for each. */
uint64_t labels_set(const Labels *labels);

/* The result's axes are `kept`, and all other labels are summed over. It has the factors' common
 * type, in which integers wrap. */
Node *contraction(Builder *builder, Factor a, Factor b, Labels kept);
/* The same of one factor. */
Node *contraction_of_one(Builder *builder, Factor a, Labels kept);

/* The sum of some floats along these axes; NULL unless they are two broadcast arrays multiplied,
 * for which the batched product is faster. */
Node *contraction_in_sum(Builder *builder, Node *values, int64_t axes);

#endif
