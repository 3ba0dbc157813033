#include "draw/scene.h"

#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "draw/paint.h"

/* Past these a chain starts another scene. Every array takes some of a kernel's arguments. */
enum { MAX_ARRAYS = 64, MAX_LAYERS = 256 };

static const char *const field_names[FIELD_COUNT] = {
    "x0", "y0", "x1", "y1", "stroke", "detail", "red", "green", "blue", "alpha", "opacity"};

/* A layer, whose arrays are now vectors of `count`, and all those under it. */
typedef struct Scene Scene;
struct Scene {
    const Scene *under;
    Layer layer;
    int64_t first, count;
    size_t depth;
};

/* ---- The program ----------------------------------------------------------------------------- */

static size_t place_among(Node *const *nodes, size_t count, const Node *node)
{
    size_t place = 0;
    while (place < count && nodes[place] != node)
        place++;
    return place;
}

/* Each of them once. There may be a layer's worth more than MAX_ARRAYS. */
static size_t list_arrays(const Scene *scene, Node **arrays)
{
    size_t count = scene->under ? list_arrays(scene->under, arrays) : 0;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        Node *node = scene->layer.fields[field];
        if (!node_is_number(node) && place_among(arrays, count, node) == count)
            arrays[count++] = node;
    }
    Node *edges = scene->layer.edges;
    if (edges && !edges->elements && place_among(arrays, count, edges) == count)
        arrays[count++] = edges;
    return count;
}

static const Scene *top_scene(const Node *items)
{
    return ((const Framing *)items->settings)->source;
}

/* The statements that load a layer's arrays, or "" if it has none. */
static const char *loading_of(const Job *job, const Layer *layer)
{
    /* The node's own operands are in this order too, but in a chunk they are other nodes. */
    Node *arrays[MAX_ARRAYS + FIELD_COUNT];
    size_t count = list_arrays(top_scene(job->node), arrays);
    Text text = {job->arena};
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (node_is_number(layer->fields[field]))
            continue;
        bool is_next = layer->points && (field == FIELD_X1 || field == FIELD_Y1);
        text_add(&text, " shape.%s = load_%zu(HOOKED, 0, %s);", field_names[field],
                 place_among(arrays, count, layer->fields[field]), is_next ? "next" : "at");
    }
    return text_string(&text);
}

/* Adds a case for each layer that has arrays, and returns how many there are up to this one. */
static int add_cases(const Job *job, const Scene *scene, Text *cases, int *numbers)
{
    int count = scene->under ? add_cases(job, scene->under, cases, numbers) : 0;
    const char *loading = loading_of(job, &scene->layer);
    if (*loading) {
        numbers[scene->depth] = ++count;
        text_add(cases, "\\\n    case %d:%s break; ", count, loading);
    }
    return count;
}

static LaunchArgument field_argument(const Job *job, const Layer *layer, Field field)
{
    static const Node unused = {NODE_NUMBER, .number = {KIND_FLOAT}};
    const Node *node = layer->fields[field];
    clave_type type = field < FIELD_RED && job->target->has_double ? CLAVE_F64 : CLAVE_F32;
    return WITH_NUMBER(field_names[field], type, node_is_number(node) ? node : &unused);
}

/* A table has no hook, so that a drawing with any number of them has the same program. */
static PlanBuffer *edges_of(Job *job, const Layer *layer, PlanBuffer *otherwise)
{
    if (!layer->edges)
        return otherwise;
    if (layer->edges->elements)
        return job_table(job, CLAVE_F32, shape_size(&layer->edges->shape), layer->edges->elements);
    Node *arrays[MAX_ARRAYS + FIELD_COUNT];
    size_t count = list_arrays(top_scene(job->node), arrays);
    return job_plain_operand(job, place_among(arrays, count, layer->edges)).buffer;
}

static void launch_layer(Job *job, const Scene *scene, int case_number, PlanBuffer *no_edges)
{
    const Framing *framing = job->node->settings;
    const Layer *layer = &scene->layer;
    Step step = items_step(job, "prepare_layer", scene->count);
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (!node_is_number(layer->fields[field]))
            step.bytes_read += scene->count * type_info[layer->fields[field]->type].size;
    }
#define WITH_FIELD(name) field_argument(job, layer, FIELD_##name)
    JOB_LAUNCH(
        job, step, WITH_FRAME(framing), WITH_INDEX("total", items_count(job->node)),
        WITH_INDEX("first", scene->first), WITH_INDEX("count", scene->count),
        WITH_INDEX("kind", layer->kind), WITH_INDEX("points", layer->edges ? -1 : layer->points),
        WITH_INDEX("is_closed", layer->is_closed), WITH_INDEX("arrays", case_number),
        WITH_BUFFER("edges", edges_of(job, layer, no_edges)), WITH_FIELD(X0), WITH_FIELD(Y0),
        WITH_FIELD(X1), WITH_FIELD(Y1), WITH_FIELD(STROKE), WITH_FIELD(DETAIL), WITH_FIELD(RED),
        WITH_FIELD(GREEN), WITH_FIELD(BLUE), WITH_FIELD(ALPHA), WITH_FIELD(OPACITY));
}

static void plan_layers(Job *job)
{
    const Scene *top = top_scene(job->node);
    items_start(job);
    Text cases = {job->arena};
    int *numbers = ARENA_NEW(job->arena, int, top->depth + 1);
    bool has_arrays = add_cases(job, top, &cases, numbers) > 0;
    job_define_text(job, "LOAD_ARRAYS", text_string(&cases));
    for (size_t i = 0; has_arrays && i < job->node->operand_count; i++)
        job_load_hook(job, i, text_format(job->arena, "load_%zu", i), HOOK_ELEMENT);
    job_include(job, "draw/kernels/prepare_layer.cl");
    PlanBuffer *no_edges = job_scratch(job, CLAVE_F32, 1);
    for (const Scene *scene = top; scene; scene = scene->under)
        launch_layer(job, scene, numbers[scene->depth], no_edges);
}

static const Algorithm layering = {plan_layers};

/* ---- The graph ------------------------------------------------------------------------------- */

/* The scene that these pixels show, if any, and what it is painted over. */
static const Scene *scene_of(Node *pixels, Node **background)
{
    Node *items;
    if (paint_parts(pixels, background, &items) && items->algorithm == &layering)
        return top_scene(items);
    *background = pixels;
    return NULL;
}

Atlas *scene_atlas(Builder *builder, const Image *image)
{
    Node *background;
    const Scene *scene = scene_of(image->pixels, &background);
    return scene && scene->layer.atlas ? scene->layer.atlas : atlas_create(builder->arena);
}

/* Makes a vector of each array, and returns their length. */
static int64_t flatten_fields(Builder *builder, Layer *layer)
{
    Node *arrays[FIELD_COUNT];
    size_t count = 0;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        Node *node = layer->fields[field];
        if (!node)
            layer->fields[field] = builder_literal(builder, number_integer(0));
        else if (!node_is_number(node))
            arrays[count++] = node->type == CLAVE_BOOL || field >= FIELD_RED
                                  ? builder_cast(builder, node, CLAVE_F32)
                                  : node;
    }
    Shape shape = builder_broadcast_together(builder, arrays, count);
    count = 0;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (!node_is_number(layer->fields[field]))
            layer->fields[field] = builder_flatten(builder, arrays[count++]);
    }
    return shape_size(&shape);
}

static Node *atlas_table(Builder *builder, const Atlas *atlas)
{
    if (!atlas)
        return NULL;
    Shape shape = {1, {(int64_t)atlas->size}};
    return builder_add(builder, (Node){NODE_TABLE, CLAVE_U8, shape, .elements = atlas->bytes});
}

Value scene_add(Builder *builder, const Image *image, Layer layer)
{
    int64_t count = flatten_fields(builder, &layer);
    if (count && layer.edges)
        count = shape_size(&layer.edges->shape) / (int64_t)(sizeof(ShapeRecord) / sizeof(float));
    if (count == 0)
        return image_result(builder, image, image->pixels);
    Node *background, *arrays[MAX_ARRAYS + FIELD_COUNT];
    Scene *scene = ARENA_NEW(builder->arena, Scene, 1);
    *scene = (Scene){scene_of(image->pixels, &background), layer, .count = count};
    const Scene *under = scene->under;
    if (under && (under->depth + 1 == MAX_LAYERS || list_arrays(scene, arrays) > MAX_ARRAYS)) {
        scene->under = NULL;
        background = image->pixels;
    } else if (under) {
        scene->first = under->first + under->count;
        scene->depth = under->depth + 1;
        scene->layer.atlas = layer.atlas ? layer.atlas : under->layer.atlas;
    }
    size_t array_count = list_arrays(scene, arrays);
    /* An algorithm must have an operand. */
    if (array_count == 0)
        arrays[array_count++] = builder_positions(builder, &(Shape){1, {1}});
    Node *items = builder_items(builder, &layering, (Framing){scene, {image->pixels->shape}},
                                scene->first + count, arrays, array_count);
    return image_result(
        builder, image,
        builder_paint(builder, background, items, atlas_table(builder, scene->layer.atlas)));
}
