/* The host sets each distinct label once, and the device places its glyphs wherever it is wanted.
 */
#include "draw/text.h"

#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "draw/arguments.h"
#include "draw/brush.h"

#include <string.h>

enum { IMAGE, X, Y, WORDS, SIZE, COLOR, FONT, ALIGN, STROKE, OPACITY };

/* The host cannot see an array of sizes, so it sets the text at each of these powers of two. */
enum { SMALLEST_LEVEL = 2, LARGEST_LEVEL = 8, LEVELS = LARGEST_LEVEL - SMALLEST_LEVEL + 1 };

enum { STAMP_FIELDS = sizeof(Stamp) / sizeof(float) };

typedef struct Labels {
    const char *const *words;
    size_t count, present_count;
    Node *codes; /* NULL for a single string */
} Labels;

/* A string has no escapes, so it is here that a \n in one becomes a line's end. */
static const char *break_lines(Arena *arena, const char *string)
{
    Text lines = {arena};
    for (const char *escape; (escape = strstr(string, "\\n")); string = escape + 2)
        text_add(&lines, "%.*s\n", (int)(escape - string), string);
    text_add(&lines, "%s", string);
    return text_string(&lines);
}

/* Data, and raw strings, are drawn as they are. */
static Labels labels_argument(Graph *graph, const Value *given)
{
    if (given->kind == VALUE_STRING) {
        const char **word = ARENA_NEW(graph->arena, const char *, 1);
        *word = given->is_raw ? given->string : break_lines(graph->arena, given->string);
        return (Labels){word, 1, 1};
    }
    if (given->kind != VALUE_TEXT)
        VALUE_FAIL(graph, given,
                   "expected words in \"quotes\", a list of them, or a column of text");
    const Categories *text = given->categories;
    const char **words = ARENA_NEW(graph->arena, const char *, text->count);
    for (size_t code = 0; code < text->count; code++)
        words[code] = text->are_quoted && text->are_quoted[code]
                          ? break_lines(graph->arena, text->words[code])
                          : text->words[code];
    return (Labels){words, text->count, text->present_count, given->node};
}

static Lettering lettering_argument(const Call *call)
{
    Graph *graph = call->graph;
    const Value *font = &call->arguments[FONT];
    Lettering lettering = {
        .align = align_share(value_choice(graph, &call->arguments[ALIGN], "align", align_names))};
    if (value_is_given(font) && font->kind != VALUE_STRING)
        VALUE_FAIL(graph, font, "font must be a family or a file, in \"quotes\"");
    clave_status status = font_open(font->string, &lettering.font);
    if (status != CLAVE_OK)
        VALUE_FAIL(graph, font, "%s", text_format(graph->arena, "%s", clave_last_error()));
    return lettering;
}

/* Each label in each style, as rows x glyphs x STAMP_FIELDS. Stamps of no width fill up the rows.
 */
static float *set_labels(const Call *call, Atlas *atlas, const Labels *labels,
                         const Lettering *styles, size_t style_count, Shape *shape)
{
    Graph *graph = call->graph;
    size_t rows = style_count * labels->count, longest = 0;
    Stamps *stamps = ARENA_NEW(graph->arena, Stamps, rows);
    for (size_t row = 0; row < rows; row++) {
        size_t code = row % labels->count;
        if (code < labels->present_count &&
            atlas_set_text(atlas, graph->arena, &styles[row / labels->count], labels->words[code],
                           &stamps[row]) != CLAVE_OK)
            VALUE_FAIL(graph, &call->arguments[WORDS], "%s",
                       text_format(graph->arena, "%s", clave_last_error()));
        longest = stamps[row].count > longest ? stamps[row].count : longest;
    }
    Stamp *table = ARENA_NEW(graph->arena, Stamp, rows * longest);
    for (size_t row = 0; row < rows; row++) {
        if (stamps[row].count)
            memcpy(table + row * longest, stamps[row].items, stamps[row].count * sizeof(Stamp));
    }
    *shape = (Shape){3, {(int64_t)rows, (int64_t)longest, STAMP_FIELDS}};
    return (float *)table;
}

/* The styles to set the text in, which of them each shape takes, and how it scales that. */
typedef struct Sizing {
    Lettering styles[LEVELS];
    size_t count;
    Node *style, *scale; /* the first is NULL where there is no choice */
} Sizing;

static Sizing one_size(const Call *call, Lettering lettering)
{
    Graph *graph = call->graph;
    const Value *stroke = &call->arguments[STROKE];
    lettering.size = value_number(graph, &call->arguments[SIZE], "size").real;
    if (value_is_given(stroke))
        lettering.stroke = value_number(graph, stroke, "the stroke of text").real;
    bool has_ink = !value_is_given(stroke) || lettering.stroke > 0;
    double scale = has_ink ? lettering_fit(&lettering) : 0;
    if (scale == 0)
        return (Sizing){0};
    return (Sizing){{lettering}, 1, .scale = graph_variable(graph, number_float(scale))};
}

static Sizing many_sizes(const Call *call, Lettering lettering, Node *sizes)
{
    Graph *graph = call->graph;
    if (value_is_given(&call->arguments[STROKE]))
        VALUE_FAIL(graph, &call->arguments[SIZE],
                   "stroked text needs one size, a number; make a call for each");
    Sizing sizing = {.count = LEVELS};
    sizes = graph_cast(graph, sizes, CLAVE_F32);
    sizing.style = graph_cast(graph, graph_size(graph, 0), CLAVE_I32);
    for (int level = 0; level < LEVELS; level++) {
        lettering.size = 1 << (SMALLEST_LEVEL + level);
        sizing.styles[level] = lettering;
        if (level + 1 < LEVELS)
            sizing.style = RECIPE(graph, "style + i32(sizes > limit)", {"style", sizing.style},
                                  {"sizes", sizes},
                                  {"limit", graph_literal(graph, number_float(lettering.size))});
    }
    sizing.scale = RECIPE(graph, "sizes / f32(smallest << style)", {"sizes", sizes},
                          {"smallest", graph_literal(graph, number_integer(1 << SMALLEST_LEVEL))},
                          {"style", sizing.style});
    return sizing;
}

/* The stamps of each shape's label, along the last axis but one. */
static Node *choose_stamps(Graph *graph, const float *table, Shape shape, const Labels *labels,
                           Node *style)
{
    if (!labels->codes && !style)
        return graph_add(graph, (Node){NODE_TABLE,
                                       CLAVE_F32,
                                       {2, {shape.lengths[1], STAMP_FIELDS}},
                                       .elements = table});
    Node *rows = labels->codes ? labels->codes : style;
    if (labels->codes && style)
        rows = RECIPE(graph, "style * count + codes", {"style", style}, {"codes", labels->codes},
                      {"count", graph_size(graph, (int64_t)labels->count)});
    return rows_for_words(graph, table, shape, rows);
}

/* On a pixel's corner, where glyphs are sharp. A number becomes an argument, even a literal. */
static Node *anchor_argument(Graph *graph, const Value *given)
{
    Node *node = value_node(graph, given);
    if (node_is_number(node))
        node = graph_changing(graph, node);
    return RECIPE(graph, "floor(f32(a) + 0.5)[..., None]", {"a", node});
}

Value build_text(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Image image = unit_image_argument(graph, &given[IMAGE]);
    Node *x = anchor_argument(graph, &given[X]), *y = anchor_argument(graph, &given[Y]);
    Labels labels = labels_argument(graph, &given[WORDS]);
    Node *size = value_node(graph, &given[SIZE]);
    Node *placing[] = {value_node(graph, &given[X]), value_node(graph, &given[Y]), labels.codes,
                       size};
    Shape shapes = graph_common_shape(graph, placing, COUNT_OF(placing));
    Brush brush = brush_arguments(graph, &image, &given[COLOR], &given[OPACITY], &shapes);
    Layer layer = {SHAPE_GLYPH, .atlas = scene_atlas(graph, &brush.sheet)};
    Lettering lettering = lettering_argument(call);
    Sizing sizing = node_is_number(size) || size->kind == NODE_CONSTANT
                        ? one_size(call, lettering)
                        : many_sizes(call, lettering, size);
    Shape shape;
    float *table = set_labels(call, layer.atlas, &labels, sizing.styles, sizing.count, &shape);
    if (shape_size(&shape) == 0)
        return image_result(graph, &image, image.pixels);
    layer.fields[FIELD_STROKE] = spread_along_last_axis(graph, sizing.scale);
    Value fields = graph_recipe(
        graph, "x + s[..., 0] * scale, y + s[..., 1] * scale, s[..., 2], s[..., 3], s[..., 4]",
        (Ingredient[]){{"x", x},
                       {"y", y},
                       {"scale", layer.fields[FIELD_STROKE]},
                       {"s", choose_stamps(graph, table, shape, &labels, sizing.style)},
                       {0}});
    static const Field made[] = {FIELD_X0, FIELD_Y0, FIELD_X1, FIELD_Y1, FIELD_DETAIL};
    for (size_t i = 0; i < COUNT_OF(made); i++)
        layer.fields[made[i]] = fields.items[i].node;
    return brush_paint(graph, &brush, layer, true);
}
