/* The loops of a per-element fusion group. Its work is cut into tasks: on a GPU one vector for each
 * work-item, and on a CPU a share of long runs. */
#include "compiler/codegen/emit.h"

#include "core/integer.h"

#include <inttypes.h>
#include <string.h>

enum {
    RUN_VECTORS = 1024,
    RUN_VECTORS_OF_LOOPS = 4, /* each of which may take any time */
    MIN_RUN_ELEMENTS = 8192,  /* worth waking another core for */
    BAND_ROWS = 8,
    LONGEST_BANDED_ROW = 128,
    SMALLEST_BANDED_DOMAIN = 1 << 21, /* a smaller one stays in the cache */
};

static void move_to_front(Digits *digits, int axis)
{
    for (int i = digits->count - 1; i > 0; i--) {
        if (digits->items[i].axis == axis) {
            Digit moved = digits->items[i];
            digits->items[i] = digits->items[i - 1];
            digits->items[i - 1] = moved;
        }
    }
}

/* A transpose goes only a short way along a row before moving down, so that both its reads and its
 * writes stay near the ones just before. */
static Digits task_digits(const Emitter *emitter, int64_t *run)
{
    const Schedule *schedule = &emitter->schedule;
    const Target *target = emitter->target;
    int64_t vectors = schedule->is_tiled                          ? target->tile_vectors
                      : !target->long_runs                        ? 1
                      : nest_has(emitter->nest, INSTRUCTION_LOOP) ? RUN_VECTORS_OF_LOOPS
                                                                  : RUN_VECTORS;
    *run = vectors * schedule->width;
    Digits digits = digits_of(emitter, ~0u, *run);
    if (schedule->is_tiled)
        move_to_front(&digits, schedule->unrolled_axis);
    if (schedule->is_tiled && !target->long_runs) {
        memmove(digits.items + 1, digits.items, (size_t)digits.count++ * sizeof(Digit));
        digits.items[0] = (Digit){schedule->lane_axis, vectors, schedule->width};
        digits.total *= vectors;
    }
    return digits;
}

/* An outer axis along which some load finds its next row sooner than along `down`, or NO_AXIS. */
static int axis_of_nearer_rows(const Nest *nest, int down)
{
    EACH_INSTRUCTION (load, nest) {
        const int64_t *strides = load->affine.strides;
        for (int axis = down - 1; load->kind == INSTRUCTION_LOAD && axis >= 0; axis--) {
            if (strides[axis] && magnitude(strides[axis]) < magnitude(strides[down]))
                return axis;
        }
    }
    return NO_AXIS;
}

/* Where short rows change places, a task takes a band of them, and the next task takes the rows
 * that follow those in the input. Gives the axis that the bands cut, or NO_AXIS. */
static int cut_into_bands(const Emitter *emitter, Digits *digits, int64_t size)
{
    const Nest *nest = emitter->nest;
    int inner = nest->axis_count - 1, down = inner - 1, across = axis_of_nearer_rows(nest, down);
    if (across == NO_AXIS || emitter->schedule.lane_axis != inner ||
        emitter->schedule.unrolled_axis != NO_AXIS || nest->lengths[inner] > LONGEST_BANDED_ROW ||
        size < SMALLEST_BANDED_DOMAIN || nest_has(nest, INSTRUCTION_LOOP))
        return NO_AXIS;
    Digit *rows = &digits->items[1];
    digits->total /= rows->count;
    *rows = (Digit){down, divide_up(rows->count, BAND_ROWS), BAND_ROWS};
    digits->total *= rows->count;
    move_to_front(digits, across);
    return down;
}

/* Rows past the end of a tile repeat the last, as lanes do. */
static void emit_rows(Emitter *emitter)
{
    int axis = emitter->schedule.unrolled_axis, copies = emitter->schedule.copies;
    if (!emitter->schedule.is_tiled)
        return;
    const char *length = emit_length(emitter, axis);
    emit_line(emitter, "const bool has_all_rows = i%d + %d <= %s;", axis, copies, length);
    for (int copy = 0; copy < copies; copy++)
        emit_line(emitter, "const %s row%d = MIN(i%d + %d, %s - 1);", emitter->index, copy, axis,
                  copy, length);
}

/* Every other round of a loop goes backwards, and so starts on what is still in the cache. */
static const char *group_number(Emitter *emitter)
{
    const Node *is_odd = emitter->program->plan->graph.is_odd_round;
    if (!is_odd)
        return "get_group_id(0)";
    emit_argument(emitter,
                  (LaunchArgument){ARGUMENT_NUMBER, CLAVE_I32, "backwards", .number = is_odd});
    return "(backwards ? get_num_groups(0) - 1 - get_group_id(0) : get_group_id(0))";
}

static void emit_vector_each(Emitter *emitter, const Digits *digits)
{
    int64_t group_size = emitter->target->group_size;
    int axis = emitter->schedule.lane_axis;
    emit_begin_kernel(emitter, "map", divide_up(digits->total, group_size), group_size);
    emit_line(emitter, "const %s task = (%s)%s * %d + (int)get_local_id(0);", emitter->index,
              emitter->index, group_number(emitter), (int)group_size);
    emit_line(emitter, "if (task >= %s) return;", emit_named(emitter, "tasks", digits->total));
    emit_coordinates(emitter, digits, "task");
    if (emitter->schedule.is_tiled)
        emit_line(emitter, "if (i%d >= %s) return;", axis, emit_length(emitter, axis));
    emit_rows(emitter);
    emit_lanes(emitter);
    emit_body(emitter, FILL_EITHER, NULL);
}

/* A loop over the tasks from `first` to `end`. It divides only once, as rows may be very short. */
static void begin_odometer(Emitter *emitter, const Digits *digits)
{
    const char *index = emitter->index;
    int last = digits->count - 1;
    emit_line(emitter, "%s digit%d = first;", index, last);
    for (int i = 0; i < last; i++) {
        const char *base =
            emit_named(emitter, FORMAT(emitter, "base%d", i), digits->items[i].count);
        emit_line(emitter, "%s digit%d = (u%s)digit%d %% %s;", index, i, index, last, base);
        emit_line(emitter, "digit%d = (u%s)digit%d / %s;", last, index, last, base);
    }
    emit_line(emitter, "for (%s task = first; task < end; task++) {", index);
    for (int i = 0; i <= last; i++)
        emit_line(emitter, "%s i%d = %s;", index, digits->items[i].axis,
                  emit_digit(emitter, &digits->items[i], FORMAT(emitter, "digit%d", i)));
}

static void end_odometer(Emitter *emitter, const Digits *digits)
{
    for (int i = 0; i + 1 < digits->count; i++) {
        emit_line(emitter, "if (++digit%d < base%d) continue;", i, i);
        emit_line(emitter, "digit%d = 0;", i);
    }
    emit_line(emitter, "digit%d++;", digits->count - 1);
    emit_line(emitter, "}");
}

static void emit_long_runs(Emitter *emitter, Digits *digits, int64_t run, int64_t size)
{
    const char *index = emitter->index;
    int axis = emitter->schedule.lane_axis;
    int down = cut_into_bands(emitter, digits, size);
    int64_t items = emitter->target->compute_units * RUNS_PER_UNIT;
    if (!nest_has(emitter->nest, INSTRUCTION_LOOP))
        items = min_i64(items, divide_up(size, MIN_RUN_ELEMENTS));
    int64_t share = divide_up(digits->total, items);
    emit_begin_kernel(emitter, "map", divide_up(digits->total, share), 1);
    emit_line(emitter, "const %s first = get_group_id(0) * %s;", index,
              emit_named(emitter, "share", share));
    emit_line(emitter, "const %s end = first + MIN(share, %s - first);", index,
              emit_named(emitter, "tasks", digits->total));
    begin_odometer(emitter, digits);
    emit_rows(emitter);
    if (down != NO_AXIS)
        emit_line(emitter,
                  "for (const %s below = MIN(i%d + %d, %s); i%d < below; i%d++, i%d = 0) {", index,
                  down, BAND_ROWS, emit_length(emitter, down), down, down, axis);
    emit_section(emitter, SECTION_HOISTED, FILL_EITHER);
    emit_line(emitter, "const %s stop = MIN(i%d + %" PRId64 ", %s);", index, axis, run,
              emit_length(emitter, axis));
    emit_line(emitter, "for (; i%d < stop; i%d += %d) {", axis, axis, emitter->schedule.width);
    emit_lanes(emitter);
    emit_body(emitter, FILL_EITHER, "stop");
    emit_line(emitter, "}");
    if (down != NO_AXIS)
        emit_line(emitter, "}");
    end_odometer(emitter, digits);
}

void emit_map(Emitter *emitter)
{
    int64_t run, size = nest_size(emitter->nest, ~0u);
    Digits digits = task_digits(emitter, &run);
    if (emitter->target->long_runs)
        emit_long_runs(emitter, &digits, run, size);
    else
        emit_vector_each(emitter, &digits);
    emit_end_kernel(emitter, FORMAT(emitter, "%" PRId64 " elements, %d at a time%s", size,
                                    emitter->schedule.width * emitter->schedule.copies,
                                    emitter->schedule.is_tiled ? ", in square tiles" : ""));
}
