/* The one batched product, to which all others lower. */
#ifndef CLAVE_OPS_PRODUCT_PRODUCT_H
#define CLAVE_OPS_PRODUCT_PRODUCT_H

#include "compiler/ir/builder/builder.h"

/* Both are stacks of matrices over the same leading axes, and not empty. They have one type: a
 * float, u32 or u64. Half of the work can be saved if b is known to be a's transpose. The result
 * has the type that it computes as. */
Node *product_of_stacks(Builder *builder, Node *a, Node *b, bool is_symmetric);

#endif
