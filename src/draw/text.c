/* The host sets each distinct label once, and the device places its glyphs wherever it is wanted.
 */
#include "draw/text.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "draw/arguments.h"
#include "draw/brush.h"
#include "draw/readout.h"

#include <string.h>

enum { IMAGE, X, Y, WORDS, SIZE, COLOR, FONT, ALIGN, STROKE, OPACITY, VALUE, DECIMALS, TRANSFORM };

/* The host cannot see an array of sizes, so it sets the text at each of these powers of two. */
enum { SMALLEST_LEVEL = 2, LARGEST_LEVEL = 8, LEVELS = LARGEST_LEVEL - SMALLEST_LEVEL + 1 };

enum { STAMP_FIELDS = sizeof(Stamp) / sizeof(float) };

typedef struct Labels {
    const char *const *words;
    size_t count, present_count;
    Node *codes;  /* NULL for a single string */
    Node *values; /* that they show, or NULL */
    int decimals;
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
static Labels words_argument(Builder *builder, const Value *given)
{
    static const char *const number[] = {READOUT_MARK};
    if (given->kind == VALUE_NODE || value_is_sequence(given))
        return (Labels){number, 1, 1, .values = value_node(builder, given)};
    if (given->kind == VALUE_STRING) {
        const char **word = ARENA_NEW(builder->arena, const char *, 1);
        *word = given->is_raw ? given->string : break_lines(builder->arena, given->string);
        return (Labels){word, 1, 1};
    }
    if (given->kind != VALUE_CATEGORICAL)
        VALUE_FAIL(builder, given,
                   "expected words in \"quotes\", a list of them, a column of text, or numbers");
    const Categories *text = given->categories;
    const char **words = ARENA_NEW(builder->arena, const char *, text->count);
    for (size_t code = 0; code < text->count; code++)
        words[code] = text->are_quoted && text->are_quoted[code]
                          ? break_lines(builder->arena, text->words[code])
                          : text->words[code];
    return (Labels){words, text->count, text->present_count, given->node};
}

/* A number that is known goes into the words. So must any that is to be transformed. */
static Labels labels_arguments(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Labels labels = words_argument(builder, &given[WORDS]);
    if (value_is_given(&given[VALUE]))
        labels.values = value_node(builder, &given[VALUE]);
    int64_t decimals = value_is_given(&given[DECIMALS])
                           ? value_count(builder, &given[DECIMALS], "decimals")
                           : ANY_DECIMALS;
    if (decimals > MAX_DECIMALS)
        VALUE_FAIL(builder, &given[DECIMALS], "a number is shown with at most %d decimals",
                   MAX_DECIMALS);
    labels.decimals = (int)decimals;
    if (!labels.values)
        return labels;
    if (type_is_complex(labels.values->type))
        BUILDER_FAIL(builder, "text cannot show a complex number; show real(z) or abs(z)");
    for (size_t i = 0; i < labels.present_count; i++) {
        if (!strstr(labels.words[i], READOUT_MARK))
            VALUE_FAIL(builder, &given[WORDS],
                       "the words need " READOUT_MARK
                       " where the value is to go, as in \"Score: {}\"");
    }
    bool is_number = node_is_number(labels.values),
         is_transformed = value_is_given(&given[TRANSFORM]);
    if (is_transformed && !is_number)
        VALUE_FAIL(builder, &given[TRANSFORM],
                   "text with a computed value cannot be transformed; draw it on a canvas, and "
                   "blend that with angle=");
    if (!is_number || (labels.values->is_variable && !is_transformed))
        return labels;
    char spelt[LONGEST_NUMBER + 1];
    readout_spell(builder_guard(builder, labels.values), labels.decimals, spelt);
    const char **words = ARENA_NEW(builder->arena, const char *, labels.count);
    for (size_t i = 0; i < labels.present_count; i++)
        words[i] = readout_fill(builder->arena, labels.words[i], spelt);
    return (Labels){words, labels.count, labels.present_count, labels.codes};
}

static void require_set(const Call *call, clave_status status)
{
    if (status != CLAVE_OK)
        VALUE_FAIL(call->builder, &call->arguments[WORDS], "%s",
                   arena_text(call->builder->arena, clave_last_error()));
}

static Lettering lettering_argument(const Call *call)
{
    Builder *builder = call->builder;
    const Value *font = &call->arguments[FONT];
    Lettering lettering = {
        .align = align_share(value_choice(builder, &call->arguments[ALIGN], "align", align_names))};
    if (value_is_given(font) && font->kind != VALUE_STRING)
        VALUE_FAIL(builder, font, "font must be a family or a file, in \"quotes\"");
    clave_status status = font_open(font->string, &lettering.font);
    if (status != CLAVE_OK)
        VALUE_FAIL(builder, font, "%s", arena_text(builder->arena, clave_last_error()));
    return lettering;
}

/* Each label in each style, as rows x glyphs x STAMP_FIELDS. Stamps of no width fill up the rows.
 */
static float *set_labels(const Call *call, Atlas *atlas, const Labels *labels,
                         const Lettering *styles, size_t style_count, Shape *shape)
{
    Builder *builder = call->builder;
    size_t rows = style_count * labels->count, longest = 0;
    Stamps *stamps = ARENA_NEW(builder->arena, Stamps, rows);
    for (size_t row = 0; row < rows; row++) {
        size_t code = row % labels->count;
        if (code < labels->present_count)
            require_set(call, atlas_set_text(atlas, builder->arena, &styles[row / labels->count],
                                             labels->words[code], &stamps[row]));
        longest = stamps[row].count > longest ? stamps[row].count : longest;
    }
    Stamp *table = ARENA_NEW(builder->arena, Stamp, rows * longest);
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
    Builder *builder = call->builder;
    const Value *stroke = &call->arguments[STROKE];
    lettering.size = value_number(builder, &call->arguments[SIZE], "size").real;
    if (value_is_given(stroke))
        lettering.stroke = value_number(builder, stroke, "the stroke of text").real;
    bool has_ink = !value_is_given(stroke) || lettering.stroke > 0;
    double scale = has_ink ? lettering_fit(&lettering) : 0;
    if (scale == 0)
        return (Sizing){0};
    return (Sizing){{lettering}, 1, .scale = builder_variable(builder, number_float(scale))};
}

static Sizing many_sizes(const Call *call, Lettering lettering, Node *sizes)
{
    Builder *builder = call->builder;
    if (value_is_given(&call->arguments[STROKE]))
        VALUE_FAIL(builder, &call->arguments[SIZE],
                   "stroked text needs one size, a number; make a call for each");
    Sizing sizing = {.count = LEVELS};
    sizes = builder_cast(builder, sizes, CLAVE_F32);
    sizing.style = builder_cast(builder, builder_size(builder, 0), CLAVE_I32);
    for (int level = 0; level < LEVELS; level++) {
        lettering.size = 1 << (SMALLEST_LEVEL + level);
        sizing.styles[level] = lettering;
        if (level + 1 < LEVELS)
            sizing.style = DECOMPOSE(
                builder, "style + i32(sizes > limit)", {"style", sizing.style}, {"sizes", sizes},
                {"limit", builder_literal(builder, number_float(lettering.size))});
    }
    sizing.scale =
        DECOMPOSE(builder, "sizes / f32(smallest << style)", {"sizes", sizes},
                  {"smallest", builder_literal(builder, number_integer(1 << SMALLEST_LEVEL))},
                  {"style", sizing.style});
    return sizing;
}

/* Which row of labels and styles each shape has; NULL if there is only one. */
static Node *choose_rows(Builder *builder, const Labels *labels, Node *style)
{
    if (!labels->codes || !style)
        return labels->codes ? labels->codes : style;
    return DECOMPOSE(builder, "style * count + codes", {"style", style}, {"codes", labels->codes},
                     {"count", builder_size(builder, (int64_t)labels->count)});
}

static Node *set_readouts(const Call *call, Atlas *atlas, const Labels *labels,
                          const Sizing *sizing, Node *rows)
{
    Builder *builder = call->builder;
    size_t count = sizing->count * labels->count;
    const Readout **readouts = ARENA_NEW(builder->arena, const Readout *, count);
    for (size_t row = 0; row < count; row++) {
        size_t code = row % labels->count;
        require_set(call, readout_make(atlas, builder->arena, &sizing->styles[row / labels->count],
                                       code < labels->present_count ? labels->words[code] : NULL,
                                       &readouts[row]));
    }
    return readout_stamps(builder, readouts, count, rows ? rows : builder_size(builder, 0),
                          labels->values, labels->decimals);
}

/* The stamps of each shape's label, along the last axis but one; NULL if there are none. */
static Node *choose_stamps(const Call *call, Atlas *atlas, const Labels *labels,
                           const Sizing *sizing)
{
    Builder *builder = call->builder;
    Node *rows = choose_rows(builder, labels, sizing->style);
    if (labels->values && sizing->count)
        return set_readouts(call, atlas, labels, sizing, rows);
    Shape shape;
    float *table = set_labels(call, atlas, labels, sizing->styles, sizing->count, &shape);
    if (shape_size(&shape) == 0)
        return NULL;
    return rows ? rows_for_categories(builder, table, shape, rows)
                : builder_add(builder, (Node){NODE_TABLE,
                                              CLAVE_F32,
                                              {2, {shape.lengths[1], STAMP_FIELDS}},
                                              .elements = table});
}

/* Bitmaps cannot turn, so transformed text is drawn as its outlines. */
static Value paint_outlines(const Call *call, const Image *image, const Labels *labels)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Lettering lettering = lettering_argument(call);
    Path *paths = ARENA_NEW(builder->arena, Path, labels->count + 1);
    for (size_t i = 0; i < labels->present_count; i++) {
        paths[i].arena = builder->arena;
        require_set(call, lettering_trace(&lettering, labels->words[i], &paths[i]));
    }
    Node *size =
        DECOMPOSE(builder, "maximum(size, 0)", {"size", value_node(builder, &given[SIZE])});
    Figures figures = {
        FIGURE_PATH,
        {value_node(builder, &given[X]), value_node(builder, &given[Y]), size},
        .stroke = value_is_given(&given[STROKE]) ? value_node(builder, &given[STROKE]) : NULL,
        JOIN_ROUND,
        paths,
        labels->codes};
    return brush_paint_figures(call, image, &figures);
}

/* On a pixel's corner, where glyphs are sharp. A number becomes an argument, even a literal. */
static Node *anchor_argument(Builder *builder, const Value *given)
{
    Node *node = value_node(builder, given);
    if (node_is_number(node))
        node = builder_changing(builder, node);
    return DECOMPOSE(builder, "floor(f32(a) + 0.5)[..., None]", {"a", node});
}

Value build_text(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image image = unit_image_argument(builder, &given[IMAGE]);
    Node *x = anchor_argument(builder, &given[X]), *y = anchor_argument(builder, &given[Y]);
    Labels labels = labels_arguments(call);
    if (value_is_given(&given[TRANSFORM]))
        return paint_outlines(call, &image, &labels);
    Node *size = value_node(builder, &given[SIZE]);
    Node *placing[] = {value_node(builder, &given[X]), value_node(builder, &given[Y]), labels.codes,
                       labels.values, size};
    Shape shapes = builder_common_shape(builder, placing, COUNT_OF(placing));
    Brush brush = brush_arguments(call, &image, &shapes);
    Layer layer = {SHAPE_GLYPH, .atlas = scene_atlas(builder, &brush.sheet)};
    Lettering lettering = lettering_argument(call);
    Sizing sizing = node_is_number(size) || size->kind == NODE_CONSTANT
                        ? one_size(call, lettering)
                        : many_sizes(call, lettering, size);
    Node *stamps = choose_stamps(call, layer.atlas, &labels, &sizing);
    if (!stamps)
        return image_result(builder, &image, image.pixels);
    layer.fields[FIELD_STROKE] = spread_along_last_axis(builder, sizing.scale);
    Value fields = builder_decompose(
        builder, "x + s[..., 0] * scale, y + s[..., 1] * scale, s[..., 2], s[..., 3], s[..., 4]",
        (Binding[]){{"x", x}, {"y", y}, {"scale", layer.fields[FIELD_STROKE]}, {"s", stamps}, {0}});
    static const Field made[] = {FIELD_X0, FIELD_Y0, FIELD_X1, FIELD_Y1, FIELD_DETAIL};
    for (size_t i = 0; i < COUNT_OF(made); i++)
        layer.fields[made[i]] = fields.items[i].node;
    return brush_paint(builder, &brush, layer, true);
}
