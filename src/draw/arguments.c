#include "draw/arguments.h"

#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/image/color.h"

enum { RGB = 3, RGBA = 4 };

Node *numbers_argument(Graph *graph, const Value *given, double otherwise)
{
    return value_is_given(given) ? value_node(graph, given)
                                 : graph_literal(graph, number_float(otherwise));
}

static void parse_color(Graph *graph, const Value *given, const char *word, float *rgba)
{
    if (!color_parse(word, rgba))
        VALUE_FAIL(graph, given, "%s", color_complaint(word).text);
}

static Node *channel_of(Graph *graph, Node *colors, int64_t channel)
{
    Shape shape = colors->shape;
    Mapping mapping = mapping_identity(shape.rank);
    mapping.axes[--shape.rank] = (AxisMapping){.start = channel, .axis = NO_AXIS};
    shape.lengths[shape.rank] = 0;
    return graph_view(graph, &colors, 1, &shape, mapping);
}

Node *rows_for_words(Graph *graph, const float *table, Shape shape, Node *codes)
{
    Node *rows = graph_add(graph, (Node){NODE_TABLE, CLAVE_F32, shape, .elements = table});
    return RECIPE(graph, "rows[codes]", {"rows", rows}, {"codes", codes});
}

/* A missing cell is transparent. */
static Node *colors_of_words(Graph *graph, const Value *given)
{
    const Categories *words = given->categories;
    float *table = ARENA_NEW(graph->arena, float, (words->count + 1) * RGBA);
    for (size_t code = 0; code < words->present_count; code++)
        parse_color(graph, given, words->words[code], table + code * RGBA);
    return rows_for_words(graph, table, (Shape){2, {(int64_t)words->count + 1, RGBA}}, given->node);
}

Node *colors_argument(Graph *graph, const Value *given)
{
    return given->kind == VALUE_TEXT ? colors_of_words(graph, given) : value_node(graph, given);
}

void color_argument(Graph *graph, const Value *given, Node *channels[RGBA])
{
    if (given->kind == VALUE_STRING) {
        float rgba[RGBA];
        parse_color(graph, given, given->string, rgba);
        for (int i = 0; i < RGBA; i++)
            channels[i] = graph_literal(graph, number_float(rgba[i]));
        return;
    }
    Node *colors = colors_argument(graph, given);
    int64_t count = colors->shape.rank ? shape_row_length(&colors->shape) : 0;
    if (count != RGB && count != RGBA)
        VALUE_FAIL(graph, given,
                   "a colour is a name such as \"teal\", hex such as \"#c33\", or an array whose "
                   "last axis is 3 or 4 values from 0 to 1, but this has shape %s%s",
                   shape_text(&colors->shape).text,
                   colors->shape.rank > 0 ? "; to join channels, use stack([r, g, b], axis=-1)"
                                          : "");
    /* The numbers of a list reach kernels as arguments, so a change costs no upload. */
    bool is_list = colors->kind == NODE_TABLE && colors->operand_count == (size_t)count;
    channels[RGB] = graph_literal(graph, number_float(1));
    for (int64_t i = 0; i < count; i++)
        channels[i] = is_list ? colors->operands[i] : channel_of(graph, colors, i);
}

Node *spread_along_last_axis(Graph *graph, Node *node)
{
    if (node_is_number(node))
        return node;
    Shape shape = node->shape;
    graph_add_axis(graph, &shape, 1);
    return graph_reshape(graph, node, &shape);
}
