#include "compiler/codegen/schedule.h"

#include "core/integer.h"

enum {
    LONGEST_UNROLLED_AXIS = 8,
    LONGEST_UNROLLED_ROW = WIDEST_VECTOR,
    MAX_UNROLLED_INSTRUCTIONS = 1200,
    SMALLEST_LAYERED_DOMAIN = 1 << 16,
    LONGEST_TRANSPOSED_ROW = 160,
    LONGEST_SPACED_ROW = 64,
    /* In all pairs: */
    FEWEST_READS_OF_EACH = 8,
    FEWEST_VECTORS = 4,
};

static int best_width(const Nest *nest, const Target *target)
{
    int64_t in_memory = 0, in_registers = 1;
    EACH_INSTRUCTION (instruction, nest) {
        int64_t size = type_info[instruction->type].size;
        bool is_reducing_epilogue = instruction->section == SECTION_EPILOGUE &&
                                    has_axis(nest->reduced_axes, nest->axis_count - 1);
        if (instruction->buffer && instruction->varies && !is_reducing_epilogue)
            in_memory = max_i64(in_memory, size);
        in_registers = max_i64(in_registers, size);
    }
    /* A loop waits for its own results, and a CPU hides that only behind more lanes. */
    if (target->long_runs && nest_has(nest, INSTRUCTION_LOOP))
        in_memory = 1;
    int64_t width = min_i64(target->load_bytes / (in_memory ? in_memory : 4),
                            target->register_bytes / in_registers);
    return (int)max_i64(2, min_i64(WIDEST_VECTOR, power_of_two_within(width)));
}

static bool unroll_whole(const Nest *nest, Schedule *schedule, int axis, int64_t longest)
{
    if (axis == NO_AXIS || nest->lengths[axis] > longest ||
        nest->lengths[axis] * (int64_t)nest->instructions.count > MAX_UNROLLED_INSTRUCTIONS)
        return false;
    schedule->unrolled_axis = axis;
    schedule->copies = (int)nest->lengths[axis];
    return true;
}

bool load_crosses(const Nest *nest, const Instruction *load, int axis)
{
    return load->kind == INSTRUCTION_LOAD && load->affine.strides[axis] == 1 &&
           magnitude(load->affine.strides[nest->axis_count - 1]) > 1;
}

static int crossing_axis(const Nest *nest)
{
    EACH_INSTRUCTION (load, nest) {
        for (int axis = 0; axis < nest->axis_count - 1; axis++) {
            if (load_crosses(nest, load, axis))
                return axis;
        }
    }
    return NO_AXIS;
}

/* Where vectors cannot be aligned, only local memory lets a GPU coalesce both sides. */
static bool transpose_in_local_memory(const Nest *nest, const Target *target, int across,
                                      Schedule *schedule)
{
    int64_t bytes = 0, length = nest->lengths[nest->axis_count - 1];
    EACH_INSTRUCTION (load, nest)
        bytes += load_crosses(nest, load, across) ? type_info[load->type].size : 0;
    if (target->group_size < TRANSPOSE_GROUP ||
        min_i64(length, nest->lengths[across]) < WARP_SIZE / 2 ||
        bytes * WARP_SIZE * (WARP_SIZE + 1) > target->local_bytes ||
        schedule->width > TRANSPOSE_WIDTH || nest_has(nest, INSTRUCTION_GATHER) ||
        nest_has(nest, INSTRUCTION_SCATTER) || nest_has(nest, INSTRUCTION_LOOP))
        return false;
    *schedule = (Schedule){TRANSPOSE_WIDTH,
                           across,
                           NO_AXIS,
                           1,
                           .starts_anywhere = true,
                           .is_through_local = true,
                           .spacing = WARP_SIZE / TRANSPOSE_WIDTH};
    return true;
}

static int last_reduced_axis(const Nest *nest)
{
    int axis = nest->axis_count - 1;
    while (axis != NO_AXIS && !has_axis(nest->reduced_axes, axis))
        axis--;
    return axis;
}

bool schedule_transposes(const Nest *nest, const Instruction *access)
{
    const int64_t *strides = &access->affine.strides[nest->axis_count - 2];
    return instruction_accesses_memory(access) && access->section == SECTION_BODY && strides[0] &&
           strides[1] == 1;
}

/* A CPU takes longer to merge the lanes of a short row than to transpose it. */
static bool transpose_rows(const Nest *nest, const Target *target, Schedule *schedule)
{
    int inner = nest->axis_count - 1;
    if (!target->long_runs || nest->reduced_axes != 1u << inner || schedule->width < MAX_FIELDS ||
        nest->lengths[inner] <= MAX_FIELDS || nest->lengths[inner] > LONGEST_TRANSPOSED_ROW ||
        nest->lengths[inner - 1] < FEWEST_VECTORS * (int64_t)schedule->width ||
        nest_has(nest, INSTRUCTION_GATHER) || nest_has(nest, INSTRUCTION_LOOP))
        return false;
    int64_t bytes = 0;
    EACH_INSTRUCTION (access, nest)
        bytes += schedule_transposes(nest, access) ? type_info[access->type].size : 0;
    if (bytes * schedule->width * LONGEST_TRANSPOSED_ROW > target->held_bytes / 2)
        return false;
    schedule->lane_axis--;
    return schedule->is_transposed = true;
}

/* A short outer axis that some large load does not follow, as when arrays are stacked. */
static int layered_axis(const Nest *nest)
{
    int64_t size = nest_size(nest, ~0u);
    for (int axis = 0; axis + 1 < nest->axis_count; axis++) {
        int64_t layers = nest->lengths[axis], copies = 0, shared = 0;
        EACH_INSTRUCTION (instruction, nest) {
            bool varies = has_axis(instruction->varies, axis);
            copies += varies ? layers : 1;
            shared += instruction->buffer && !varies &&
                      nest_size(nest, instruction->varies) * layers == size;
        }
        if (shared && layers <= MAX_STACKED && copies <= 2 * (int64_t)MAX_UNROLLED_INSTRUCTIONS)
            return axis;
    }
    return NO_AXIS;
}

/* On a GPU, neighbouring work-items go along a short row and on into the next, which coalesces any
 * length. It would repeat whatever a row's elements share, such as a pixel's luminance. */
static bool space_rows(const Nest *nest, const Target *target, Schedule *schedule)
{
    int inner = nest->axis_count - 1, shared = 0;
    if (target->long_runs || nest->reduces || nest->lengths[inner] % schedule->width == 0 ||
        nest->lengths[inner] > LONGEST_SPACED_ROW || schedule->width > MAX_FIELDS ||
        schedule->width % nest->lengths[inner] == 0 ||
        nest->lengths[inner - 1] < 4 * (int64_t)WARP_SIZE * schedule->width ||
        crossing_axis(nest) != NO_AXIS || nest_has(nest, INSTRUCTION_LOOP) ||
        nest_has(nest, INSTRUCTION_SCATTER))
        return false;
    EACH_INSTRUCTION (instruction, nest) {
        if (has_axis(instruction->varies, inner - 1) && !has_axis(instruction->varies, inner) &&
            type_is_float(instruction->type))
            shared += instruction_operations(instruction);
    }
    if (shared > MAX_FIELDS)
        return false;
    schedule->lane_axis--;
    schedule->spacing = WARP_SIZE;
    return true;
}

/* Rows too short for a vector, such as a pixel's channels: the lanes take a row each. */
static bool unroll_rows(const Nest *nest, const Target *target, Schedule *schedule)
{
    int inner = nest->axis_count - 1;
    /* A GPU can take longer ones where it only loads them, since its cache gathers up the pieces.
     */
    bool only_loads = nest->reduced_axes == 1u << inner && !nest_stores_points(nest);
    int longest = only_loads && !target->long_runs ? LONGEST_UNROLLED_ROW : LONGEST_UNROLLED_AXIS;
    if (nest->lengths[inner] % schedule->width == 0 || nest->lengths[inner - 1] < schedule->width ||
        !unroll_whole(nest, schedule, inner, longest))
        return false;
    schedule->lane_axis--;
    if (schedule->copies > LONGEST_UNROLLED_AXIS)
        schedule->width = (int)max_i64(2, schedule->width / 2);
    /* On a GPU, neighbouring work-items should move neighbouring vectors. */
    if (target->align_vectors && schedule->width % schedule->copies == 0)
        schedule->width = (int)max_i64(2, schedule->width / schedule->copies);
    return true;
}

static void fit_reduction(const Nest *nest, const Target *target, Schedule *schedule)
{
    int64_t length = nest->lengths[schedule->lane_axis];
    if (!has_axis(nest->reduced_axes, schedule->lane_axis))
        unroll_whole(nest, schedule, last_reduced_axis(nest), LONGEST_UNROLLED_AXIS);
    else if (target->align_vectors && length % schedule->width && length <= LONGEST_SPACED_ROW / 2)
        schedule->width = 2; /* so that fewer of a short row's lanes are wasted */
}

static void unroll_layers(const Nest *nest, Schedule *schedule)
{
    int axis = layered_axis(nest);
    if (axis != NO_AXIS && nest_size(nest, ~0u) >= SMALLEST_LAYERED_DOMAIN) {
        schedule->unrolled_axis = axis;
        schedule->copies = (int)nest->lengths[axis];
    }
}

static void fit_transpose(const Nest *nest, const Target *target, int across, Schedule *schedule)
{
    int inner = schedule->lane_axis;
    bool is_odd = target->align_vectors && (nest->lengths[inner] % schedule->width ||
                                            nest->lengths[across] % schedule->width);
    if (unroll_whole(nest, schedule, across, LONGEST_UNROLLED_AXIS) ||
        (is_odd && transpose_in_local_memory(nest, target, across, schedule)))
        return;
    /* Unaligned vectors move an element at a time, and then narrower tiles coalesce better. */
    if (is_odd && schedule->width > 2)
        schedule->width /= 2;
    int width = schedule->width;
    while (width * nest->instructions.count > MAX_UNROLLED_INSTRUCTIONS / 2)
        width /= 2;
    if (width >= min_i64(4, schedule->width))
        *schedule = (Schedule){width, inner, across, width, .is_tiled = true};
}

static void fit_to_shape(const Nest *nest, const Target *target, Schedule *schedule)
{
    if (transpose_rows(nest, target, schedule) || space_rows(nest, target, schedule) ||
        unroll_rows(nest, target, schedule))
        return;
    int64_t length = nest->lengths[schedule->lane_axis];
    int across = crossing_axis(nest);
    /* A CPU takes a short row in one masked vector sooner than in a whole one and a masked one. */
    bool covers = target->long_runs && !nest->reduces && across == NO_AXIS;
    int64_t fitting = covers ? INT64_C(1) << bits_to_count(length) : power_of_two_within(length);
    schedule->width = (int)max_i64(2, min_i64(schedule->width, fitting));
    if (nest->reduces)
        fit_reduction(nest, target, schedule);
    else if (across == NO_AXIS)
        unroll_layers(nest, schedule);
    else
        fit_transpose(nest, target, across, schedule);
}

/* ---- All pairs ------------------------------------------------------------------------------- */

static bool reduces_broadcast(const Nest *nest)
{
    int64_t largest = nest_largest_access(nest);
    return nest->reduces && largest && !nest_has(nest, INSTRUCTION_GATHER) &&
           largest <= nest_size(nest, ~0u) / FEWEST_READS_OF_EACH;
}

static int longest_kept_axis(const Nest *nest)
{
    int longest = NO_AXIS;
    for (int axis = 0; axis < nest->axis_count; axis++) {
        if (!has_axis(nest->reduced_axes, axis) &&
            (longest == NO_AXIS || nest->lengths[axis] > nest->lengths[longest]))
            longest = axis;
    }
    return longest;
}

/* The lanes take results, so that a tile of one operand stays in registers, and each element of the
 * other is loaded once for all of them. A short axis, such as a point's coordinates, is unrolled.
 */
static bool tile_pairs(const Nest *nest, Schedule *schedule)
{
    int longest = longest_kept_axis(nest);
    if (longest == NO_AXIS || nest->lengths[longest] < FEWEST_VECTORS * (int64_t)WIDEST_VECTOR)
        return false;
    schedule->lane_axis = longest;
    for (int axis = 0; axis < nest->axis_count && schedule->copies == 1; axis++) {
        if (!has_axis(nest->reduced_axes, axis))
            unroll_whole(nest, schedule, axis, MAX_FIELDS);
    }
    return true;
}

/* ---- The whole ------------------------------------------------------------------------------- */

static void hoist(Nest *nest, const Schedule *schedule, const Target *target)
{
    unsigned looped = nest->reduces ? nest->reduced_axes : 1u << schedule->lane_axis;
    if (schedule->unrolled_axis != NO_AXIS)
        looped &= ~(1u << schedule->unrolled_axis);
    if (!nest->reduces && !target->long_runs)
        return;
    EACH_INSTRUCTION (instruction, nest) {
        if (instruction->section == SECTION_BODY && !(instruction->varies & looped) &&
            !instruction_writes(instruction) && instruction->kind != INSTRUCTION_ACCUMULATE)
            instruction->section = SECTION_HOISTED;
    }
}

Schedule schedule_nest(Nest *nest, const Target *target)
{
    nest_order_axes(nest);
    nest_find_variation(nest);
    Schedule schedule = {best_width(nest, target), nest->axis_count - 1, NO_AXIS, .copies = 1};
    bool is_fitted = nest->axis_count > 1 && nest_size(nest, ~0u) >= SMALLEST_FITTED_DOMAIN;
    schedule.is_all_pairs = is_fitted && reduces_broadcast(nest);
    if (is_fitted && !(schedule.is_all_pairs && tile_pairs(nest, &schedule)))
        fit_to_shape(nest, target, &schedule);
    hoist(nest, &schedule, target);
    return schedule;
}

Schedule schedule_hook(Nest *nest, int width, bool is_aligned)
{
    nest_find_variation(nest);
    return (Schedule){width, nest->axis_count - 1, NO_AXIS, .copies = 1,
                      .starts_anywhere = !is_aligned};
}

Schedule schedule_columns_hook(Nest *nest, int width, bool is_aligned)
{
    nest_find_variation(nest);
    int last = nest->axis_count - 1;
    return (Schedule){width, last - 1, last, (int)nest->lengths[last],
                      .starts_anywhere = !is_aligned};
}
