/* The body of a nest: the simpler one in its interior, if it has one, and its own elsewhere. */
#include "compiler/codegen/emit.h"

/* A tile has these in its script. */
static const char *bound(Emitter *emitter, const char *kind, int axis, int64_t value)
{
    const char *name = FORMAT(emitter, "%s%d%.0d", kind, axis, emitter->phase);
    return emitter->tile ? name : emit_named(emitter, name, value);
}

static const char *is_in_interior(Emitter *emitter)
{
    const Interior *interior = emitter->interior;
    Text test = {.arena = emitter->arena};
    for (int axis = 0; axis < emitter->nest->axis_count; axis++) {
        if (axis == emitter->schedule.unrolled_axis)
            continue;
        const Schedule *schedule = &emitter->schedule;
        int64_t reach =
            axis == schedule->lane_axis ? (schedule->width - 1) * lane_spacing(schedule) : 0;
        const char *first = bound(emitter, "first", axis, interior->starts[axis]);
        const char *last = bound(emitter, "last", axis, interior->ends[axis] - 1 - reach);
        text_add(&test, "%si%d >= %s && i%d <= %s", test.length ? " && " : "", axis, first, axis,
                 last);
    }
    return text_string(&test);
}

/* Leaves the coordinate at the last vector that it has done, as a single step would. */
static void emit_interior_run(Emitter *emitter, const char *stop)
{
    int axis = emitter->schedule.lane_axis, width = emitter->schedule.width;
    emit_line(emitter, "for (const %s within = MIN(last%d + 1, %s); i%d < within; i%d += %d) {",
              emitter->index, axis, stop, axis, axis, width);
    emit_section(emitter, SECTION_BODY, FILL_WHOLE);
    emit_line(emitter, "}");
    emit_line(emitter, "i%d -= %d;", axis, width);
}

void emit_body(Emitter *emitter, Fill fill, const char *stop)
{
    if (!emitter->interior || fill == FILL_PARTIAL) {
        emit_section(emitter, SECTION_BODY, fill);
        return;
    }
    const Nest *whole = emitter->nest;
    emit_line(emitter, "if (LIKELY(%s)) {", is_in_interior(emitter));
    emitter->nest = &emitter->interior->nest;
    emitter->is_in_interior = true;
    if (stop)
        emit_interior_run(emitter, stop);
    else
        emit_section(emitter, SECTION_BODY, FILL_WHOLE);
    emitter->nest = whole;
    emitter->is_in_interior = false;
    emit_line(emitter, "} else {");
    emit_section(emitter, SECTION_BODY, fill);
    emit_line(emitter, "}");
}
