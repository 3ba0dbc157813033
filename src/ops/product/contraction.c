#include "ops/product/contraction.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/product/product.h"

enum {
    FEWEST_TILED_PRODUCTS = 1 << 15,
    /* Axes before one that is this long count as a stack, which spares merging them. */
    LONG_SIDE = 128,
    SHORTEST_STREAMED_SIDE = 32,
};

#define BIT(label) (UINT64_C(1) << (label))

typedef struct Contraction {
    Builder *builder;
    int64_t lengths[MAX_LABELS];
    Factor a, b;
    Labels kept;
    /* The labels that are longer than 1, by their place in the batched product. */
    Labels stacked, rows, columns, terms;
} Contraction;

/* ---- Labels ---------------------------------------------------------------------------------- */

Labels labels_append(Labels labels, int first, int64_t count)
{
    for (int i = 0; i < count; i++)
        labels.items[labels.count++] = first + i;
    return labels;
}

uint64_t labels_set(const Labels *labels)
{
    uint64_t set = 0;
    for (int64_t i = 0; i < labels->count; i++)
        set |= BIT(labels->items[i]);
    return set;
}

/* Those in the set, once each. */
static Labels labels_in(const Labels *labels, uint64_t set)
{
    Labels chosen = {0};
    for (int64_t i = 0; i < labels->count; i++) {
        if (set & BIT(labels->items[i]))
            chosen = labels_append(chosen, labels->items[i], 1);
        set &= ~BIT(labels->items[i]);
    }
    return chosen;
}

static Labels labels_join(Labels first, const Labels *second)
{
    for (int64_t i = 0; i < second->count; i++)
        first = labels_append(first, second->items[i], 1);
    return first;
}

static Shape shape_of(const Contraction *contraction, const Labels *labels)
{
    Shape shape = {0};
    for (int64_t i = 0; i < labels->count; i++)
        builder_add_axis(contraction->builder, &shape, contraction->lengths[labels->items[i]]);
    return shape;
}

static int64_t size_of(const Contraction *contraction, const Labels *labels)
{
    int64_t size = 1;
    for (int64_t i = 0; i < labels->count; i++)
        size = saturated_product(size, contraction->lengths[labels->items[i]]);
    return size;
}

/* ---- Factors --------------------------------------------------------------------------------- */

static uint64_t varying_labels(const Factor *factor)
{
    uint64_t set = 0;
    for (int64_t axis = 0; axis < factor->labels.count; axis++)
        set |= factor->node->shape.lengths[axis] != 1 ? BIT(factor->labels.items[axis]) : 0;
    return set;
}

/* Without any views that only move its axes. */
static Factor unmoved(Factor factor)
{
    const Node *view = factor.node;
    if (view->kind != NODE_VIEW || view->operand_count > 1)
        return factor;
    Factor source = {view->operands[0]};
    for (int64_t axis = 0; axis < source.node->shape.rank; axis++) {
        const AxisMapping *from = &view->mapping->axes[axis];
        if (from->axis == NO_AXIS || from->start || from->step != 1 ||
            view->shape.lengths[from->axis] != source.node->shape.lengths[axis])
            return factor;
        source.labels = labels_append(source.labels, factor.labels.items[from->axis], 1);
    }
    return labels_set(&source.labels) == labels_set(&factor.labels) ? unmoved(source) : factor;
}

static void note_lengths(Contraction *contraction, const Factor *factor)
{
    for (int64_t axis = 0; axis < factor->labels.count; axis++) {
        if (factor->node->shape.lengths[axis] != 1)
            contraction->lengths[factor->labels.items[axis]] = factor->node->shape.lengths[axis];
    }
}

static Contraction start(Builder *builder, Factor a, Factor b, Labels kept)
{
    Contraction contraction = {builder, .a = a, .b = b, .kept = kept};
    for (int label = 0; label < MAX_LABELS; label++)
        contraction.lengths[label] = 1;
    note_lengths(&contraction, &a);
    note_lengths(&contraction, &b);
    return contraction;
}

/* A view with these axes, which include all that it varies along. */
static Node *arranged(const Contraction *contraction, const Factor *factor, const Labels *labels)
{
    Shape shape = shape_of(contraction, labels);
    Mapping mapping = {0};
    for (int64_t axis = 0; axis < factor->labels.count; axis++) {
        mapping.axes[axis] = (AxisMapping){.step = 1, .axis = NO_AXIS};
        for (int32_t own = 0; own < labels->count && factor->node->shape.lengths[axis] != 1;
             own++) {
            if (labels->items[own] == factor->labels.items[axis])
                mapping.axes[axis].axis = own;
        }
    }
    return builder_view(contraction->builder, &factor->node, 1, &shape, mapping);
}

static Node *sum_of_last(Builder *builder, Node *values, int64_t count)
{
    if (count == 0)
        return values;
    Text axes = {builder->arena};
    for (int axis = 1; axis <= count; axis++)
        text_add(&axes, "-%d,", axis);
    Node *sums = DECOMPOSE(
        builder, text_format(builder->arena, "sum(v, axis=[%s])", axes.characters), {"v", values});
    return builder_cast(builder, sums, type_info[values->type].computes_as);
}

Node *contraction_of_one(Builder *builder, Factor a, Labels kept)
{
    Contraction contraction = start(builder, a, (Factor){0}, kept);
    Labels summed = labels_in(&a.labels, varying_labels(&a) & ~labels_set(&kept));
    Labels all = labels_join(kept, &summed);
    return sum_of_last(builder, arranged(&contraction, &a, &all), summed.count);
}

/* Sums over what only this factor has. */
static Factor presummed(Builder *builder, Factor factor, uint64_t needed)
{
    if (!(varying_labels(&factor) & ~needed))
        return factor;
    Labels kept = labels_in(&factor.labels, needed);
    return (Factor){contraction_of_one(builder, factor, kept), kept};
}

/* ---- The two ways ---------------------------------------------------------------------------- */

static Node *by_reduction(const Contraction *contraction)
{
    Labels all = labels_join(contraction->kept, &contraction->terms);
    Node *a = arranged(contraction, &contraction->a, &all);
    Node *products = builder_binary(contraction->builder, &operation_multiply, a,
                                    arranged(contraction, &contraction->b, &all));
    return sum_of_last(contraction->builder, products, contraction->terms.count);
}

/* Axes that have been moved can be merged only by a copy, or by dividing in every load. */
static Node *as_stack(const Contraction *contraction, const Factor *factor, const Labels *rows,
                      const Labels *columns)
{
    Builder *builder = contraction->builder;
    Labels stacked = labels_in(&contraction->stacked, varying_labels(factor));
    Labels own = labels_in(&factor->labels, varying_labels(factor));
    Labels across = labels_join(labels_join(stacked, rows), columns);
    bool is_transposed =
        columns->count && own.items[own.count - 1] != columns->items[columns->count - 1];
    if (is_transposed)
        across = labels_join(labels_join(stacked, columns), rows);
    Node *node = arranged(contraction, factor, &across);
    if (node->kind == NODE_VIEW && (rows->count > 1 || columns->count > 1))
        node = builder_stored(builder, node);

    enum { ROW = MAX_LABELS - 2, COLUMN };
    Contraction merged = *contraction;
    merged.lengths[ROW] = size_of(contraction, rows);
    merged.lengths[COLUMN] = size_of(contraction, columns);
    Labels held = labels_join(stacked, is_transposed ? &(Labels){2, {COLUMN, ROW}}
                                                     : &(Labels){2, {ROW, COLUMN}});
    Labels wanted = labels_append(contraction->stacked, ROW, 2);
    Shape shape = shape_of(&merged, &held);
    return arranged(&merged, &(Factor){builder_reshape(builder, node, &shape), held}, &wanted);
}

/* Unsigned sums wrap, and their low bits are those of any narrower type. */
static clave_type working_type(const Contraction *contraction, clave_type type)
{
    if (type_is_float(type))
        return type;
    bool is_wide =
        type_info[type].size == 8 || size_of(contraction, &contraction->terms) > UINT32_MAX;
    return is_wide ? CLAVE_U64 : CLAVE_U32;
}

/* Whether the second factor is the first's transpose. */
static bool is_symmetric(const Contraction *contraction)
{
    Factor a = unmoved(contraction->a), b = unmoved(contraction->b);
    bool is = a.node == b.node && contraction->rows.count == 1 && contraction->columns.count == 1;
    for (int64_t axis = 0; is && axis < a.labels.count; axis++) {
        int label = a.labels.items[axis];
        is = b.labels.items[axis] ==
             (label == contraction->rows.items[0] ? contraction->columns.items[0] : label);
    }
    return is;
}

static Node *by_product(const Contraction *contraction)
{
    Builder *builder = contraction->builder;
    Node *a = as_stack(contraction, &contraction->a, &contraction->rows, &contraction->terms);
    Node *b = as_stack(contraction, &contraction->b, &contraction->terms, &contraction->columns);
    clave_type working = working_type(contraction, a->type);
    Node *sums = product_of_stacks(builder, builder_cast(builder, a, working),
                                   builder_cast(builder, b, working), is_symmetric(contraction));
    Labels labels =
        labels_join(labels_join(contraction->stacked, &contraction->rows), &contraction->columns);
    Shape shape = shape_of(contraction, &labels);
    Factor result = {builder_reshape(builder,
                                     builder_cast(builder, sums, type_info[a->type].computes_as),
                                     &shape),
                     labels};
    return arranged(contraction, &result, &contraction->kept);
}

/* ---- Choosing -------------------------------------------------------------------------------- */

static uint64_t outer_labels(const Contraction *contraction, uint64_t set)
{
    Labels side = labels_in(&contraction->kept, set);
    int last = side.count ? side.items[side.count - 1] : 0;
    return side.count && contraction->lengths[last] >= LONG_SIDE ? set & ~BIT(last) : 0;
}

/* The factor that has the result's last axis comes second, so that no transpose follows. */
static void sort_labels(Contraction *contraction)
{
    uint64_t kept = labels_set(&contraction->kept);
    uint64_t of_a = varying_labels(&contraction->a), of_b = varying_labels(&contraction->b);
    Labels sides = labels_in(&contraction->kept, of_a ^ of_b);
    if (sides.count && of_a & BIT(sides.items[sides.count - 1])) {
        Factor a = contraction->a;
        contraction->a = contraction->b;
        contraction->b = a;
        sort_labels(contraction);
        return;
    }
    uint64_t stacked = (of_a & of_b) | outer_labels(contraction, of_a & ~of_b) |
                       outer_labels(contraction, of_b & ~of_a);
    contraction->stacked = labels_in(&contraction->kept, stacked);
    contraction->rows = labels_in(&contraction->kept, of_a & ~stacked);
    contraction->columns = labels_in(&contraction->kept, of_b & ~stacked);
    contraction->terms = labels_in(&contraction->a.labels, of_a & ~kept);
}

static bool is_in_memory(const Node *node)
{
    while ((node->kind == NODE_VIEW || node->kind == NODE_RESHAPE) && node->operand_count == 1)
        node = node->operands[0];
    return node->kind == NODE_INPUT || node_needs_buffer(node);
}

/* By a vector, or with a tiny result. A GPU's reductions are at its memory's limit, and fuse with
 * more. */
static bool gains_on_a_cpu(const Contraction *contraction, int64_t m, int64_t n, int64_t k)
{
    const Target *target = contraction->builder->target;
    if (!target || !target->long_runs || contraction->terms.count != 1 ||
        contraction->rows.count > 1 || contraction->columns.count != 1 ||
        !is_in_memory(contraction->b.node))
        return false;
    return m == 1 ? min_i64(n, k) >= SHORTEST_STREAMED_SIDE
                  : max_i64(m, n) <= MAX_FIELDS && is_in_memory(contraction->a.node);
}

static bool gains_from_tiles(const Contraction *contraction)
{
    int64_t m = size_of(contraction, &contraction->rows),
            n = size_of(contraction, &contraction->columns);
    int64_t k = size_of(contraction, &contraction->terms);
    if (saturated_product(size_of(contraction, &contraction->kept), k) < FEWEST_TILED_PRODUCTS)
        return false;
    return (min_i64(m, n) > 1 && min_i64(max_i64(m, n), k) > MAX_FIELDS) ||
           gains_on_a_cpu(contraction, m, n, k);
}

/* Four real ones, or two if a factor is real. */
static Node *by_parts(Builder *builder, Factor a, Factor b, Labels kept)
{
    bool is_first = node_is_complex(a.node);
    Node *whole = is_first ? a.node : b.node, *parts[2];
    for (size_t part = REAL; part <= IMAGINARY; part++) {
        (is_first ? &a : &b)->node = whole->operands[part];
        parts[part] = contraction(builder, a, b, kept);
    }
    return DECOMPOSE(builder,
                     node_is_complex(parts[REAL]) ? "complex(p.real - q.imag, p.imag + q.real)"
                                                  : "complex(p, q)",
                     {"p", parts[REAL]}, {"q", parts[IMAGINARY]});
}

Node *contraction(Builder *builder, Factor a, Factor b, Labels kept)
{
    if (node_is_complex(a.node) || node_is_complex(b.node))
        return by_parts(builder, a, b, kept);
    bool are_halves = a.node->type == CLAVE_F16 && b.node->type == CLAVE_F16;
    clave_type type =
        are_halves ? CLAVE_F16 : builder_common_type(builder, (Node *[]){a.node, b.node}, 2);
    a.node = builder_cast(builder, a.node, type);
    b.node = builder_cast(builder, b.node, type);
    Contraction own = start(builder, a, b, kept);
    own.a = presummed(builder, a, labels_set(&kept) | varying_labels(&b));
    own.b = presummed(builder, b, labels_set(&kept) | varying_labels(&a));
    if (own.a.node->type != own.b.node->type)
        return contraction(builder, own.a, own.b, kept);
    sort_labels(&own);
    bool has_room = kept.count + own.terms.count <= CLAVE_MAX_RANK;
    bool is_empty = shape_size(&a.node->shape) == 0 || shape_size(&b.node->shape) == 0;
    return gains_from_tiles(&own) || !(has_room || is_empty) ? by_product(&own)
                                                             : by_reduction(&own);
}

/* What a broadcast spreads; or the node itself, with a label for each axis. */
static Factor factor_in(Builder *builder, Node *node)
{
    Labels labels = labels_append((Labels){0}, 0, node->shape.rank);
    if (node->kind != NODE_VIEW || node->operand_count > 1)
        return (Factor){node, labels};
    uint64_t varying = 0;
    for (int64_t axis = 0; axis < node->operands[0]->shape.rank; axis++) {
        int32_t own = node->mapping->axes[axis].axis;
        varying |= own == NO_AXIS ? 0 : BIT(own);
    }
    Shape shape = node->shape;
    for (int64_t axis = 0; axis < shape.rank; axis++)
        shape.lengths[axis] = varying & BIT(axis) ? shape.lengths[axis] : 1;
    return (Factor){builder_view(builder, node->operands, 1, &shape, *node->mapping), labels};
}

Node *contraction_in_sum(Builder *builder, Node *values, int64_t axes)
{
    if (values->kind != NODE_APPLY || values->operation != &operation_multiply ||
        !type_is_float(values->type) || shape_size(&values->shape) < FEWEST_TILED_PRODUCTS)
        return NULL;
    Factor a = factor_in(builder, values->operands[0]), b = factor_in(builder, values->operands[1]);
    Contraction own = start(builder, a, b, labels_in(&a.labels, ~(uint64_t)axes));
    sort_labels(&own);
    Labels shared = labels_in(&a.labels, varying_labels(&a) & varying_labels(&b) & (uint64_t)axes);
    Labels all = labels_join(own.kept, &shared);
    if (size_of(&own, &all) != shape_size(&values->shape) || !own.rows.count ||
        !gains_from_tiles(&own))
        return NULL;
    return contraction(builder, a, b, own.kept);
}
