#include "compiler/ir/builder/complex.h"

#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"

#include <string.h>

#define TAKE_A_PART "take real(z), imag(z) or abs(z)"

static Node *apply(Builder *builder, const Operation *operation, Node *a, Node *b)
{
    return builder_binary(builder, operation, a, b);
}

Node *builder_complex(Builder *builder, Node *real, Node *imaginary)
{
    Node *parts[] = {real, imaginary}, *one = builder_literal(builder, number_float(1));
    if (node_is_complex(real) || node_is_complex(imaginary))
        BUILDER_FAIL(builder, "the parts of a complex number must be real");
    bool are_numbers = node_is_number(real) && node_is_number(imaginary);
    clave_type type = builder_common_type(builder, (Node *[]){real, imaginary, one}, 3);
    for (size_t i = REAL; i <= IMAGINARY; i++)
        parts[i] = !are_numbers ? builder_cast(builder, parts[i], type)
                   : type_is_float(parts[i]->type)
                       ? parts[i]
                       : apply(builder, &operation_multiply, parts[i], one);
    Shape shape = builder_broadcast_together(builder, parts, 2);
    return builder_add(builder, (Node){NODE_COMPLEX, type_complex_of(type), shape, parts, 2});
}

Node *complex_part(Builder *builder, Node *node, size_t part)
{
    if (node_is_complex(node))
        return node->operands[part];
    Node *zero = builder_literal(builder, number_integer(0));
    return part == REAL           ? node
           : node_is_number(node) ? zero
                                  : builder_fill(builder, zero, node->type, &node->shape);
}

Node *complex_conjugate(Builder *builder, Node *node)
{
    if (!node_is_complex(node))
        return node;
    return builder_complex(builder, node->operands[REAL],
                           builder_unary(builder, &operation_negate, node->operands[IMAGINARY]));
}

/* ---- In memory ------------------------------------------------------------------------------- */

static Mapping mapping_to_part(int64_t rank, size_t part)
{
    Mapping mapping = mapping_identity(rank);
    mapping.axes[rank] = (AxisMapping){.start = (int64_t)part, .axis = NO_AXIS};
    return mapping;
}

Node *complex_from_interleaved(Builder *builder, Node *pairs)
{
    Shape shape = pairs->shape;
    shape.lengths[--shape.rank] = 0;
    Node *parts[2];
    for (size_t i = REAL; i <= IMAGINARY; i++)
        parts[i] = builder_view(builder, &pairs, 1, &shape, mapping_to_part(shape.rank, i));
    return builder_complex(builder, parts[REAL], parts[IMAGINARY]);
}

/* What it came from, if it was interleaved; or NULL. */
static Node *pairs_behind(const Node *node)
{
    Node *pairs = NULL;
    for (size_t i = REAL; i <= IMAGINARY; i++) {
        const Node *part = node->operands[i];
        if (part->kind != NODE_VIEW || (pairs && part->operands[0] != pairs))
            return NULL;
        pairs = part->operands[0];
        Shape shape = node->shape;
        if (pairs->shape.rank != shape.rank + 1)
            return NULL;
        Mapping wanted = mapping_to_part(shape.rank, i);
        shape.lengths[shape.rank++] = 2;
        if (!shape_equal(&pairs->shape, &shape) ||
            memcmp(part->mapping, &wanted, sizeof wanted) != 0)
            return NULL;
    }
    return pairs;
}

Node *complex_interleaved(Builder *builder, Node *node)
{
    if (node->shape.rank == CLAVE_MAX_RANK)
        BUILDER_FAIL(builder, "a complex array is past the limit of %d dimensions",
                     CLAVE_MAX_RANK - 1);
    node = builder_array(builder, node);
    Node *pairs = pairs_behind(node);
    return pairs ? pairs : builder_stack(builder, node->operands, 2, node->shape.rank);
}

/* ---- Views ----------------------------------------------------------------------------------- */

static Node *again_on(Builder *builder, Node node, Node *source)
{
    Node *operands[CLAVE_MAX_RANK + 1] = {builder_array(builder, source)};
    for (size_t i = 1; i < node.operand_count; i++)
        operands[i] = node.operands[i];
    return node.kind == NODE_VIEW
               ? builder_view(builder, operands, node.operand_count, &node.shape, *node.mapping)
           : node.kind == NODE_RESHAPE ? builder_reshape(builder, operands[0], &node.shape)
                                       : builder_stored(builder, operands[0]);
}

Node *complex_add_node(Builder *builder, Node node)
{
    bool moves = node.kind == NODE_VIEW || node.kind == NODE_RESHAPE || node.kind == NODE_STORED;
    for (size_t i = 1; i < node.operand_count; i++)
        moves &= !node_is_complex(node.operands[i]);
    if (!moves)
        BUILDER_FAIL(builder, "this does not work on complex numbers; " TAKE_A_PART);
    Node *source = node.operands[0];
    /* What is interleaved stays so, and its pairs are then loaded together. */
    if (node.operand_count > 1 || node.shape.rank == CLAVE_MAX_RANK ||
        !(node.kind == NODE_STORED || pairs_behind(source)))
        return builder_complex(builder, again_on(builder, node, source->operands[REAL]),
                               again_on(builder, node, source->operands[IMAGINARY]));
    Mapping mapping = node.mapping ? *node.mapping : (Mapping){0};
    mapping.axes[source->shape.rank] = (AxisMapping){.step = 1, .axis = (int32_t)node.shape.rank};
    node.mapping = &mapping;
    builder_add_axis(builder, &node.shape, 2);
    return complex_from_interleaved(builder,
                                    again_on(builder, node, complex_interleaved(builder, source)));
}

/* ---- Arithmetic ------------------------------------------------------------------------------ */

Node *complex_cast(Builder *builder, Node *node, clave_type type)
{
    if (type == CLAVE_BOOL)
        return builder_array(builder, builder_truth(builder, node));
    if (!type_is_complex(type))
        BUILDER_FAIL(builder, "this needs real numbers, but these are complex; " TAKE_A_PART);
    clave_type each = type_info[type].stored_as;
    return builder_complex(builder, builder_cast(builder, complex_part(builder, node, REAL), each),
                           builder_cast(builder, complex_part(builder, node, IMAGINARY), each));
}

/* Each part rounds once less, just as NumPy's do on any processor that can fuse. */
static Node *multiply(Builder *builder, Node *const *a, Node *const *b)
{
    Node *crossed = apply(builder, &operation_multiply, a[IMAGINARY], b[REAL]);
    Node *imaginaries = apply(builder, &operation_multiply, a[IMAGINARY], b[IMAGINARY]);
    Node *negated = builder_unary(builder, &operation_negate, imaginaries);
    return builder_complex(builder, builder_multiply_add(builder, a[REAL], b[REAL], negated),
                           builder_multiply_add(builder, a[REAL], b[IMAGINARY], crossed));
}

static Node *has_nan(Builder *builder, Node *node)
{
    return apply(builder, &operation_not_equal, node, node);
}

/* As in NumPy, by the real parts and then the imaginary ones. Nothing is in order with a NaN. */
static Node *compare_order(Builder *builder, const Operation *operation, Node *const *a,
                           Node *const *b)
{
    Node *is_sound = builder_unary(builder, &operation_invert,
                                   apply(builder, &operation_or, has_nan(builder, a[IMAGINARY]),
                                         has_nan(builder, b[IMAGINARY])));
    return builder_select(builder, apply(builder, &operation_equal, a[REAL], b[REAL]),
                          apply(builder, operation, a[IMAGINARY], b[IMAGINARY]),
                          apply(builder, &operation_and,
                                apply(builder, &operation_less, a[REAL], b[REAL]), is_sound));
}

static Node *choose_extreme(Builder *builder, bool seeks_least, Node *a, Node *b)
{
    Node *is_in_order =
        apply(builder, &operation_less_equal, seeks_least ? a : b, seeks_least ? b : a);
    return builder_select(builder, apply(builder, &operation_or, is_in_order, has_nan(builder, a)),
                          a, b);
}

Node *complex_apply(Builder *builder, const Operation *operation, Node *const *operands)
{
    Node *first = operands[operation == &operation_select], *last = operands[operation->arity - 1];
    Node *a[] = {complex_part(builder, first, REAL), complex_part(builder, first, IMAGINARY)};
    Node *b[] = {complex_part(builder, last, REAL), complex_part(builder, last, IMAGINARY)};
    bool multiplies = operation == &operation_multiply;
    if (operation == &operation_select)
        return builder_complex(builder, builder_select(builder, operands[0], a[REAL], b[REAL]),
                               builder_select(builder, operands[0], a[IMAGINARY], b[IMAGINARY]));
    if (operation == &operation_negate)
        return builder_complex(builder, builder_unary(builder, operation, a[REAL]),
                               builder_unary(builder, operation, a[IMAGINARY]));
    if (operation == &operation_add || operation == &operation_subtract)
        return builder_complex(builder, apply(builder, operation, a[REAL], b[REAL]),
                               apply(builder, operation, a[IMAGINARY], b[IMAGINARY]));
    if ((multiplies || operation == &operation_divide) && !node_is_complex(last))
        return builder_complex(builder, apply(builder, operation, a[REAL], last),
                               apply(builder, operation, a[IMAGINARY], last));
    if (multiplies)
        return node_is_complex(first) ? multiply(builder, a, b)
                                      : apply(builder, operation, last, first);
    if (operation == &operation_equal || operation == &operation_not_equal)
        return apply(builder, operation == &operation_equal ? &operation_and : &operation_or,
                     apply(builder, operation, a[REAL], b[REAL]),
                     apply(builder, operation, a[IMAGINARY], b[IMAGINARY]));
    if (operation == &operation_less || operation == &operation_less_equal)
        return compare_order(builder, operation, a, b);
    if (operation == &operation_minimum || operation == &operation_maximum)
        return choose_extreme(builder, operation == &operation_minimum, first, last);
    BUILDER_FAIL(builder, "%s does not work on complex numbers; " TAKE_A_PART, operation->name);
}
