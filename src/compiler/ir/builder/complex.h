/* Complex values. Each is a NODE_COMPLEX, which only holds its two real parts together: the
 * builder's calls take it apart, and nothing after the front end sees one. Its parts are both
 * numbers, which adapt as any do, or else arrays of one float type and shape.
 *
 * In memory it is *interleaved*: a real array with one more axis, of length 2. */
#ifndef CLAVE_COMPILER_IR_BUILDER_COMPLEX_H
#define CLAVE_COMPILER_IR_BUILDER_COMPLEX_H

#include "compiler/ir/builder/builder.h"

enum { REAL, IMAGINARY };

static inline bool node_is_complex(const Node *node)
{
    return node->kind == NODE_COMPLEX;
}

static inline bool node_is_complex_number(const Node *node)
{
    return node_is_complex(node) && node->operands[REAL]->kind == NODE_NUMBER;
}

Node *builder_complex(Builder *builder, Node *real, Node *imaginary);
/* Of any node; that of a real one is itself, or zeros. */
Node *complex_part(Builder *builder, Node *node, size_t part);
Node *complex_conjugate(Builder *builder, Node *node);

Node *complex_interleaved(Builder *builder, Node *node);
Node *complex_from_interleaved(Builder *builder, Node *pairs);

/* ---- For the builder's other files, where some operand is complex ---------------------------- */

/* A view, a reshape or a stored copy of a complex node. Any other node is refused. */
Node *complex_add_node(Builder *builder, Node node);
Node *complex_cast(Builder *builder, Node *node, clave_type type);
Node *complex_apply(Builder *builder, const Operation *operation, Node *const *operands);

#endif
