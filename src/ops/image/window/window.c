#include "ops/image/window/window.h"

#include "compiler/partition/cut.h"
#include "core/integer.h"

#include <inttypes.h>

enum {
    PLANE_WIDTH = 16,
    OWN_TILE_WIDTH = 256,
    OWN_TILE_HEIGHT = 32,
    SHARED_TILE_WIDTH = 32,
    LARGEST_STAGED_AREA = 33 * 33, /* where it matters what a load costs */
    WIDEST_BYTES = 64,
};

static int64_t source_channels(const Job *job)
{
    return job->node->operands[0]->shape.lengths[AXIS_CHANNEL];
}

/* Floats are ranked by integers of the same order. */
static clave_type key_type(const Job *job, const Window *window)
{
    clave_type type = type_info[job->node->type].computes_as;
    if (!window->rule->is_rank || !type_is_float(type))
        return type;
    return type == CLAVE_F64 ? CLAVE_I64 : CLAVE_I32;
}

static void define_window(Job *job, const Window *window, clave_type key)
{
    clave_type type = job->node->type;
    bool is_unit = type == CLAVE_UNORM8 || type == CLAVE_UNORM16;
    job_define(job, "CHANNELS", source_channels(job));
    job_define(job, "MADE_CHANNELS", job->node->shape.lengths[AXIS_CHANNEL]);
    job_define(job, "WINDOW_WIDTH", window->width);
    job_define(job, "WINDOW_HEIGHT", window->height);
    job_define(job, "REACH_LEFT", window->left);
    job_define(job, "REACH_UP", window->top);
    job_define(job, "VARIANT", window->variant);
    job_define(job, "ROWS", window->rule->rows);
    job_define(job, "HAS_SIGNS", window->rule->is_rank && type_is_float(type) && !is_unit);
    job_define_type(job, "VALUE", type_info[type].computes_as);
    job_define_type(job, "KEY", key);
    if (window->rule->define)
        window->rule->define(job, window);
}

static Step step_of(const Job *job, const Window *window, int64_t groups, int64_t group_size)
{
    return (Step){"filter_windows",
                  groups,
                  group_size,
                  text_format(job->arena, "%s of %" PRId64 "x%" PRId64 " pixels",
                              window->rule->summary, window->width, window->height),
                  .loads = true,
                  .stores = true};
}

static bool has_packed_rows(const Plain *plain)
{
    const Layout *layout = &plain->layout;
    int64_t channels = layout->shape.lengths[AXIS_CHANNEL];
    return plain->buffer && type_info[layout->type].size == 1 &&
           layout->shape.lengths[AXIS_X] * channels >= WIDEST_BYTES &&
           layout->strides[AXIS_X] == channels &&
           (channels == 1 || layout->strides[AXIS_CHANNEL] == 1);
}

/* Bytes that need no hooks are ranked as they lie, four times as many to a vector. */
static bool plan_bytes(Job *job, const Window *window)
{
    if (!job->target->long_runs || !window->rule->is_rank || job->node->type == CLAVE_I8)
        return false;
    Plain from = job_plain_operand(job, 0), to = job_plain_result(job);
    if (!has_packed_rows(&from) || !has_packed_rows(&to))
        return false;
    const int64_t *lengths = job->node->shape.lengths;
    int64_t rows = window->rule->rows, bands = divide_up(lengths[AXIS_Y], rows);
    int64_t groups = job_groups(job, bands, 1);
    int64_t pitch = (2 + window->width * MAX_CHANNELS / WIDEST_BYTES) * WIDEST_BYTES;
    int64_t each = pitch * (rows + window->height - 1);
    job_start_unhooked(job, PLANE_WIDTH);
    job_define(job, "IN_BYTES", 1);
    job_define(job, "HAS_PARAMETERS", 0);
    job_define(job, "EDGE_PITCH", pitch);
    define_window(job, window, CLAVE_U8);
    job_include(job, window->rule->path);
    job_include(job, "ops/image/window/window_bytes.cl");
    Step step = step_of(job, window, groups, 1);
    JOB_LAUNCH(job, step, WITH_SIZES(job), WITH_BUFFER("source", from.buffer),
               WITH_LONG("source_offset", from.layout.offset),
               WITH_LONG("source_pitch", from.layout.strides[AXIS_Y]),
               WITH_BUFFER("result", to.buffer), WITH_LONG("result_offset", to.layout.offset),
               WITH_LONG("result_pitch", to.layout.strides[AXIS_Y]),
               WITH_BUFFER("edges", job_scratch(job, CLAVE_U8, groups * each)));
    return true;
}

static void plan_window(Job *job)
{
    const Window *window = job->node->settings;
    const Target *target = job->target;
    if (plan_bytes(job, window))
        return;
    bool is_own = target->long_runs;
    clave_type key = key_type(job, window);
    int64_t group = target->group_size;
    int64_t width = is_own ? OWN_TILE_WIDTH : min_i64(SHARED_TILE_WIDTH, group);
    int64_t height = is_own ? OWN_TILE_HEIGHT : group / width * window->rule->rows;
    if (is_own && window->width * window->height > LARGEST_STAGED_AREA)
        width /= 4;
    int64_t staged_bytes = (width + window->width) * (height + window->height) *
                           source_channels(job) * type_info[key].size;
    job_start(job, is_own ? PLANE_WIDTH : MAX_CHANNELS);
    job_define(job, "IN_BYTES", 0);
    job_define(job, "IS_STAGED", is_own || staged_bytes <= target->tile_bytes);
    job_define(job, "HAS_PARAMETERS", job->node->operand_count > 1);
    job_define(job, "GROUP", group);
    job_define(job, "TILE_WIDTH", width);
    job_define(job, "TILE_HEIGHT", height);
    define_window(job, window, key);
    job_load_hook(job, 0, "load", is_own ? HOOK_PLANES : HOOK_PIXEL);
    if (job->node->operand_count > 1)
        job_load_hook(job, 1, "load_parameter", HOOK_ELEMENT);
    job_store_hook(job, "store", is_own ? HOOK_STRIP_PLANES : HOOK_PIXEL);
    job_include(job, window->rule->path);
    job_include(job,
                is_own ? "ops/image/window/window_runs.cl" : "ops/image/window/window_groups.cl");
    const int64_t *lengths = job->node->shape.lengths;
    int64_t tiles = divide_up(lengths[AXIS_Y], height) * divide_up(lengths[AXIS_X], width);
    Step step = step_of(job, window, is_own ? job_groups(job, tiles, 1) : tiles, group);
    JOB_LAUNCH(job, step, WITH_SIZES(job));
}

static Node *cut_window(Cutter *cutter, const Node *node, const Box *box)
{
    const Window *window = node->settings;
    int64_t reach[IMAGE_RANK] = {window->height / 2, window->width / 2, MAX_CHANNELS};
    return cut_with_halo(cutter, node, box, reach);
}

static double count_operations(const Node *node)
{
    const Window *window = node->settings;
    return 4.0 * (double)(shape_size(&node->operands[0]->shape) * window->width * window->height);
}

Node *window_filter(Builder *builder, Window window, Node *pixels, int64_t channels,
                    Node *parameters)
{
    static const Algorithm filtering = {plan_window, .stores_rows = true,
                                        .operations = count_operations, .cut = cut_window};
    Shape shape = pixels->shape;
    shape.lengths[AXIS_CHANNEL] = channels;
    if (window.width * window.height > LARGEST_STAGED_AREA)
        pixels = read_often(builder, pixels);
    return builder_algorithm_with(builder, &filtering, &window, sizeof window, pixels->type, &shape,
                                  (Node *[]){pixels, parameters}, parameters ? 2 : 1);
}
