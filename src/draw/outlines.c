#include "draw/outlines.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "draw/arguments.h"

#include <string.h>

/* A figure is a row of f32: these, then the x of its points, and then their y. */
enum { STROKE = FIGURE_NUMBERS, DASH_OFFSET, PATH_INDEX, TRANSFORM, ROW_START = TRANSFORM + 6 };
enum { RECORD_FLOATS = sizeof(ShapeRecord) / sizeof(float), MIN_EDGES = 256 };

/* What all the rows share. */
typedef struct Outlining {
    Figure model;
    const Path *paths;
    ShapeKind edge_kind;
    int64_t count;
    int64_t capacity; /* of the records to fill; 0 only counts them */
} Outlining;

/* ---- On the host ----------------------------------------------------------------------------- */

typedef struct Progress {
    const Outlining *outlining;
    const float *rows;
    ShapeRecord *records;
    int64_t figure, edges;
    Arena arena;
} Progress;

static void outline_row(void *state)
{
    Progress *progress = state;
    const Outlining *outlining = progress->outlining;
    Figure figure = outlining->model;
    const float *row =
        progress->rows + (size_t)progress->figure * (ROW_START + 2 * figure.point_count);
    const float *m = row + TRANSFORM;
    for (size_t i = 0; i < FIGURE_NUMBERS; i++)
        figure.numbers[i] = row[i];
    figure.stroke.width = row[STROKE];
    figure.stroke.dashes.offset = row[DASH_OFFSET];
    figure.transform = (Affine){m[0], m[1], m[2], m[3], m[4], m[5]};
    figure.path = outlining->paths ? &outlining->paths[(size_t)row[PATH_INDEX]] : NULL;
    figure.x = row + ROW_START;
    figure.y = figure.x + figure.point_count;
    Contours contours = figure_outline(&progress->arena, &figure);
    int64_t first = progress->edges;
    progress->edges += (int64_t)contours_edge_count(contours);
    check_edge_count(&progress->arena, (size_t)progress->edges);
    ShapeRecord model = {.stroke = (float)progress->figure,
                         .kind = (int32_t)outlining->edge_kind,
                         .path = (int32_t)first};
    if (progress->edges <= outlining->capacity)
        records_of_contours(contours, model, progress->records + first);
}

static clave_status outline_rows(const Outlining *outlining, const float *rows,
                                 ShapeRecord *records, int64_t *edges)
{
    Progress progress = {outlining, rows, records};
    clave_status status = CLAVE_OK;
    for (; status == CLAVE_OK && progress.figure < outlining->count; progress.figure++) {
        status = arena_attempt(&progress.arena, outline_row, &progress);
        arena_free(&progress.arena);
    }
    *edges = progress.edges;
    return status == CLAVE_ERROR_ARGUMENT ? CLAVE_ERROR_DATA : status;
}

/* The count is rounded up to a power of two, so that one plan serves while figures move. */
static clave_status work_on_host(const void *settings, void *const *memory)
{
    const Outlining *outlining = settings;
    int64_t edges;
    memset(memory[1], 0, (size_t)outlining->capacity * sizeof(ShapeRecord));
    TRY(outline_rows(outlining, memory[0], memory[1], &edges));
    if (!outlining->capacity)
        *(int64_t *)memory[1] = INT64_C(1) << bits_to_count(max_i64(edges, MIN_EDGES));
    return CLAVE_OK;
}

static void plan_outlines(Job *job)
{
    const Outlining *outlining = job->node->settings;
    PlanBuffer *rows = job_plain_operand(job, 0).buffer, *result = job_plain_result(job).buffer;
    Step step = {"outlines",
                 .summary =
                     outlining->capacity ? "makes the edges of figures" : "counts their edges",
                 .bytes_read = plan_buffer_bytes(rows), .bytes_written = plan_buffer_bytes(result)};
    job_call_host(job, step, work_on_host, outlining, sizeof *outlining,
                  (LaunchArgument[]){FOR_HOST("figures", rows, ACCESS_READS),
                                     FOR_HOST("edges", result, ACCESS_WRITES),
                                     {0}});
}

/* ---- The graph ------------------------------------------------------------------------------- */

static Node *outlined_in_each_run(Builder *builder, Outlining *outlining, Node *rows)
{
    static const Algorithm algorithm = {plan_outlines, .cut = cut_from_whole};
    rows = builder_stored(builder, builder_flatten(builder, rows));
    Node *count = builder_algorithm_with(builder, &algorithm, outlining, sizeof *outlining,
                                         CLAVE_I64, &(Shape){1, {1}}, &rows, 1);
    outlining->capacity =
        builder_await(builder, builder_reshape(builder, count, &(Shape){0}), NULL, 0);
    return builder_algorithm_with(builder, &algorithm, outlining, sizeof *outlining, CLAVE_F32,
                                  &(Shape){1, {outlining->capacity * RECORD_FLOATS}}, &rows, 1);
}

static Node *outlined_now(Builder *builder, Outlining outlining, const float *row)
{
    ShapeRecord *records = NULL;
    for (int pass = 0; pass < 2; pass++) {
        records = pass ? ARENA_NEW(builder->arena, ShapeRecord, (size_t)outlining.capacity) : NULL;
        int64_t edges;
        if (outline_rows(&outlining, row, records, &edges) != CLAVE_OK)
            BUILDER_FAIL(builder, "%s", arena_text(builder->arena, clave_last_error()));
        outlining.capacity = edges;
    }
    return builder_add(builder, (Node){NODE_TABLE,
                                       CLAVE_F32,
                                       {1, {outlining.capacity * RECORD_FLOATS}},
                                       .elements = records});
}

/* False unless it is a literal, or a list of so many. */
static bool read_literals(const Node *node, int64_t count, float *values)
{
    if (node_is_number(node)) {
        for (int64_t i = 0; i < count; i++)
            values[i] = (float)node->number.real;
        return !node->is_variable;
    }
    bool is_list = node->kind == NODE_TABLE && (int64_t)node->operand_count == count;
    for (int64_t i = 0; is_list && i < count; i++)
        is_list = read_literals(node->operands[i], 1, &values[i]);
    return is_list;
}

/* NULL unless there is one figure, all of it written out. */
static const float *literal_row(Builder *builder, Node *const *fields, const Figures *figures,
                                int64_t points)
{
    float *row = ARENA_NEW(builder->arena, float, (size_t)(ROW_START + 2 * points));
    for (size_t i = 0; i < ROW_START; i++) {
        if (!read_literals(fields[i], 1, &row[i]))
            return NULL;
    }
    return !points || (read_literals(figures->x, points, row + ROW_START) &&
                       read_literals(figures->y, points, row + ROW_START + points))
               ? row
               : NULL;
}

static Node *computed_rows(Builder *builder, Node *const *fields, const Figures *figures,
                           const Shape *shapes, int64_t points)
{
    Node *parts[ROW_START + 2];
    size_t count = points ? COUNT_OF(parts) : ROW_START;
    for (size_t i = 0; i < count; i++) {
        Node *part = i < ROW_START ? fields[i] : i == ROW_START ? figures->x : figures->y;
        Shape shape = *shapes;
        builder_add_axis(builder, &shape, i < ROW_START ? 1 : points);
        part = i < ROW_START ? spread_along_last_axis(builder, part) : part;
        part = node_is_number(part) ? builder_changing(builder, part) : part;
        parts[i] = builder_broadcast(builder, builder_cast(builder, part, CLAVE_F32), &shape);
    }
    return builder_concat(builder, parts, count, shapes->rank);
}

/* ---- Arguments ------------------------------------------------------------------------------- */

static const Value *given_to(const Call *call, const char *name)
{
    const Value *given = call_argument(call, name);
    return given && value_is_given(given) ? given : NULL;
}

bool call_needs_outlines(const Call *call)
{
    static const char *const names[] = {"dash", "join", "cap", "rule", "transform"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (given_to(call, names[i]))
            return true;
    }
    return false;
}

void transform_argument(Builder *builder, const Value *given, Node *parts[6])
{
    Node *matrices = given && value_is_given(given) ? value_node(builder, given) : NULL;
    const Shape *shape = matrices ? &matrices->shape : NULL;
    if (shape &&
        (shape->rank < 2 || shape->lengths[shape->rank - 2] != 2 || shape_row_length(shape) != 3))
        VALUE_FAIL(
            builder, given,
            "a transform is [[a, b, c], [d, e, f]], as affine() gives, or an array of those, "
            "but its shape is %s",
            shape_text(shape).text);
    for (int i = 0; i < 6; i++) {
        if (!matrices)
            parts[i] = builder_literal(builder, number_float(i % 4 == 0));
        else if (matrices->kind == NODE_TABLE && matrices->operand_count == 6 && shape->rank == 2)
            parts[i] = matrices->operands[i];
        else
            parts[i] =
                DECOMPOSE(builder, text_format(builder->arena, "m[..., %d, %d]", i / 3, i % 3),
                          {"m", matrices});
    }
}

static void dashes_argument(Builder *builder, const Value *given, Dashes *dashes)
{
    const Value *lengths = value_items(given, &dashes->count);
    if (dashes->count > MAX_DASH_LENGTHS)
        VALUE_FAIL(builder, given, "a pattern of dashes has at most %d lengths", MAX_DASH_LENGTHS);
    for (size_t i = 0; i < dashes->count; i++)
        dashes->lengths[i] = value_number(builder, &lengths[i], "the length of a dash").real;
    if (dashes_check(dashes) != CLAVE_OK)
        VALUE_FAIL(builder, given, "%s", arena_text(builder->arena, clave_last_error()));
}

static void style_arguments(const Call *call, const Figures *figures, Outlining *outlining)
{
    Builder *builder = call->builder;
    Stroke *stroke = &outlining->model.stroke;
    const Value *dash = given_to(call, "dash"), *join = given_to(call, "join"),
                *cap = given_to(call, "cap"), *rule = given_to(call, "rule");
    if (dash && !figures->stroke)
        VALUE_FAIL(builder, dash, "dashes need a line; give its width as stroke=");
    if (dash)
        dashes_argument(builder, dash, &stroke->dashes);
    stroke->join =
        join ? (Join)(1 + value_choice(builder, join, "join", join_names)) : figures->join;
    stroke->cap = cap ? (Cap)(1 + value_choice(builder, cap, "cap", cap_names)) : CAP_USUAL;
    bool is_even_odd = rule && value_choice(builder, rule, "rule", rule_names);
    outlining->edge_kind = is_even_odd && !figures->stroke ? SHAPE_EVEN_ODD_EDGE : SHAPE_EDGE;
}

Layer outlines_layer(const Call *call, const Figures *figures, Shape *shapes)
{
    Builder *builder = call->builder;
    const Value *offset = given_to(call, "dash_offset");
    Node *fields[ROW_START + 1] = {[STROKE] = figures->stroke,
                                   [DASH_OFFSET] = offset ? value_node(builder, offset) : NULL,
                                   [PATH_INDEX] = figures->path_index};
    memcpy(fields, figures->numbers, sizeof figures->numbers);
    transform_argument(builder, given_to(call, "transform"), fields + TRANSFORM);
    int64_t points = 0;
    if (figures->x) {
        Shape each = builder_common_shape(builder, (Node *[]){figures->x, figures->y}, 2);
        points = each.lengths[--each.rank];
        each.lengths[each.rank] = 0;
        fields[ROW_START] = builder_positions(builder, &each);
    }
    *shapes = builder_common_shape(builder, fields, COUNT_OF(fields));
    for (size_t i = 0; i < ROW_START; i++)
        fields[i] = fields[i] ? fields[i] : builder_literal(builder, number_integer(0));
    if (shape_size(shapes) > MAX_EDGES)
        BUILDER_FAIL(builder, "the figures of one call are past the limit of 2^24");
    /* In an arena it has zeros for padding, and nodes are told apart by its bytes. */
    Outlining *outlining = ARENA_NEW(builder->arena, Outlining, 1);
    outlining->model.kind = figures->kind;
    outlining->model.point_count = (size_t)points;
    outlining->model.is_stroked = figures->stroke;
    outlining->paths = figures->paths;
    outlining->count = figures->x && !points ? 0 : shape_size(shapes);
    style_arguments(call, figures, outlining);
    const float *row = outlining->count <= 1 ? literal_row(builder, fields, figures, points) : NULL;
    Node *edges =
        row || !outlining->count
            ? outlined_now(builder, *outlining, row)
            : outlined_in_each_run(builder, outlining,
                                   computed_rows(builder, fields, figures, shapes, points));
    return (Layer){SHAPE_EDGE, .edges = edges};
}
