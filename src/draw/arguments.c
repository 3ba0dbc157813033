#include "draw/arguments.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/image/color.h"

enum { RGB = 3, RGBA = 4 };

Node *numbers_argument(Builder *builder, const Value *given, double otherwise)
{
    return value_is_given(given) ? value_node(builder, given)
                                 : builder_literal(builder, number_float(otherwise));
}

static void parse_color(Builder *builder, const Value *given, const char *word, float *rgba)
{
    if (color_parse(word, rgba))
        return;
    builder_note_unknown_name(builder);
    VALUE_FAIL(builder, given, "%s", color_problem(word).text);
}

static Node *channel_of(Builder *builder, Node *colors, int64_t field)
{
    Shape shape = colors->shape;
    Mapping mapping = mapping_identity(shape.rank);
    mapping.axes[--shape.rank] = (AxisMapping){.start = field, .axis = NO_AXIS};
    shape.lengths[shape.rank] = 0;
    return builder_view(builder, &colors, 1, &shape, mapping);
}

Node *rows_for_categories(Builder *builder, const float *table, Shape shape, Node *codes)
{
    Node *rows = builder_add(builder, (Node){NODE_TABLE, CLAVE_F32, shape, .elements = table});
    return DECOMPOSE(builder, "rows[codes]", {"rows", rows}, {"codes", codes});
}

/* A missing cell is transparent. */
static Node *colors_of_categories(Builder *builder, const Value *given)
{
    const Categories *words = given->categories;
    float *table = ARENA_NEW(builder->arena, float, (words->count + 1) * RGBA);
    for (size_t code = 0; code < words->present_count; code++)
        parse_color(builder, given, words->words[code], table + code * RGBA);
    return rows_for_categories(builder, table, (Shape){2, {(int64_t)words->count + 1, RGBA}},
                               given->node);
}

Node *colors_argument(Builder *builder, const Value *given)
{
    return given->kind == VALUE_CATEGORICAL ? colors_of_categories(builder, given)
                                            : value_node(builder, given);
}

void color_argument(Builder *builder, const Value *given, Node *channels[RGBA])
{
    if (given->kind == VALUE_STRING) {
        float rgba[RGBA];
        parse_color(builder, given, given->string, rgba);
        for (int i = 0; i < RGBA; i++)
            channels[i] = builder_literal(builder, number_float(rgba[i]));
        return;
    }
    Node *colors = colors_argument(builder, given);
    int64_t count = colors->shape.rank ? shape_row_length(&colors->shape) : 0;
    if (count != RGB && count != RGBA)
        VALUE_FAIL(builder, given,
                   "a colour is a name such as \"teal\", hex such as \"#c33\", or an array whose "
                   "last axis is 3 or 4 values from 0 to 1, but this has shape %s%s",
                   shape_text(&colors->shape).text,
                   colors->shape.rank > 0 ? "; to join channels, use stack([r, g, b], axis=-1)"
                                          : "");
    /* The numbers of a list reach kernels as arguments, so a change costs no upload. */
    bool is_list = colors->kind == NODE_TABLE && colors->operand_count == (size_t)count;
    channels[RGB] = builder_literal(builder, number_float(1));
    for (int64_t i = 0; i < count; i++)
        channels[i] = is_list ? colors->operands[i] : channel_of(builder, colors, i);
}

Node *spread_along_last_axis(Builder *builder, Node *node)
{
    if (node_is_number(node))
        return node;
    Shape shape = node->shape;
    builder_add_axis(builder, &shape, 1);
    return builder_reshape(builder, node, &shape);
}
