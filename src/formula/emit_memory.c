/* Loads and stores, each in the widest form that its strides allow.
 *
 * An access that is contiguous along the unrolled axis moves as a block: `copies` whole vectors,
 * called chunks, which hold the element of lane l and copy c at place l * copies + c. */
#include "formula/emit.h"

#include "base/integer.h"

#include <inttypes.h>

enum { STREAM_ALIGNMENT = 16, CACHE_LINE = 64 };

static int64_t lane_stride(const Emitter *emitter, const Instruction *access)
{
    return access->affine.strides[emitter->schedule.lane_axis];
}

static bool is_block(const Emitter *emitter, const Instruction *access)
{
    const Schedule *schedule = &emitter->schedule;
    if (schedule->unrolled_axis == NO_AXIS || access->affine.strides[schedule->unrolled_axis] != 1)
        return false;
    int64_t stride = lane_stride(emitter, access);
    return schedule->is_tiled ? magnitude(stride) > 1 : stride == schedule->copies;
}

/* ---- Addresses ------------------------------------------------------------------------------- */

static void add_term(Emitter *emitter, Text *sum, const char *coordinate, int64_t stride)
{
    if (stride == -1)
        text_add(sum, sum->length ? " - %s" : "-%s", coordinate);
    else
        text_add(sum, sum->length ? " + %s" : "%s", coordinate);
    if (magnitude(stride) > 1)
        text_add(sum, " * %s", emit_integer(emitter, stride));
}

const char *emit_affine(Emitter *emitter, const Affine *affine, int copy)
{
    const Schedule *schedule = &emitter->schedule;
    Text sum = {.arena = emitter->arena};
    if (affine->offset)
        add_term(emitter, &sum, emit_integer(emitter, affine->offset), 1);
    for (int axis = 0; axis < emitter->nest->axis_count; axis++) {
        int64_t stride = affine->strides[axis];
        if (stride && axis != schedule->unrolled_axis)
            add_term(emitter, &sum, FORMAT(emitter, "i%d", axis), stride);
        else if (stride && schedule->is_tiled)
            add_term(emitter, &sum, FORMAT(emitter, "row%d", copy), stride);
        else if (stride && copy)
            add_term(emitter, &sum, FORMAT(emitter, "%d", copy), stride);
    }
    return sum.length ? sum.characters : "0";
}

bool emit_is_multiple(const Emitter *emitter, const Affine *affine, int64_t multiple)
{
    bool is_multiple = affine->offset % multiple == 0;
    for (int axis = 0; axis < emitter->nest->axis_count; axis++) {
        int64_t step = axis == emitter->schedule.lane_axis ? emitter->schedule.width : 1;
        is_multiple &= affine->strides[axis] % multiple * step % multiple == 0;
    }
    return is_multiple;
}

/* Whether every whole vector of the access starts on a multiple of `bytes`. */
static bool is_aligned(const Emitter *emitter, const Instruction *access, int64_t bytes)
{
    const Schedule *schedule = &emitter->schedule;
    int64_t size = type_info[access->type].size;
    Affine starts = access->affine;
    if (is_block(emitter, access))
        starts.strides[schedule->unrolled_axis] =
            schedule->is_tiled ? lane_stride(emitter, access) : 0;
    else if (lane_stride(emitter, access) == -1)
        starts.offset -= schedule->width - 1;
    return access->buffer->layout.alignment >= bytes &&
           emit_is_multiple(emitter, &starts, bytes / size);
}

static const char *address(Emitter *emitter, const Instruction *access, int copy)
{
    const char *buffer = emit_buffer(emitter, access->buffer);
    return FORMAT(emitter, "%s + (%s)", buffer, emit_affine(emitter, &access->affine, copy));
}

static const char *chunk_address(Emitter *emitter, const Instruction *access, int chunk)
{
    const char *first = address(emitter, access, 0);
    if (!emitter->schedule.is_tiled)
        return FORMAT(emitter, "%s + %d", first, chunk * emitter->schedule.width);
    return FORMAT(emitter, "%s + %d * %s", first, chunk,
                  emit_integer(emitter, lane_stride(emitter, access)));
}

static const char *stride_text(Emitter *emitter, const Instruction *access)
{
    int64_t stride = lane_stride(emitter, access);
    return magnitude(stride) == 1 ? FORMAT(emitter, "%" PRId64, stride)
                                  : emit_integer(emitter, stride);
}

/* ---- Whole vectors --------------------------------------------------------------------------- */

static const char *helper(Emitter *emitter, const Instruction *access, const char *name)
{
    Instance instance = {access->type, access->type, emitter->schedule.width};
    return FORMAT(emitter, "%s_%s", name,
                  program_instantiate(emitter->program, "formula/kernels/memory.cl", instance));
}

static int64_t vector_bytes(const Emitter *emitter, const Instruction *access)
{
    return emitter->schedule.width * type_info[access->type].size;
}

static bool can_align(const Emitter *emitter, const Instruction *access)
{
    return emitter->target->align_vectors &&
           is_aligned(emitter, access, vector_bytes(emitter, access));
}

static const char *load_vector(Emitter *emitter, const Instruction *load, const char *place)
{
    return FORMAT(emitter, "%s(%s)",
                  helper(emitter, load, can_align(emitter, load) ? "load_aligned" : "load"), place);
}

/* Writing past the cache saves reading each line first, but only if whole lines are written. */
static bool streams(const Emitter *emitter, const Instruction *store)
{
    int64_t alignment = emitter->schedule.is_tiled ? CACHE_LINE : STREAM_ALIGNMENT;
    return plan_buffer_bytes(store->buffer) >= emitter->target->stream_bytes &&
           vector_bytes(emitter, store) >= alignment && is_aligned(emitter, store, alignment);
}

static void store_vector(Emitter *emitter, const Instruction *store, const char *place,
                         const char *value)
{
    if (emitter->target->stream_bytes && vector_bytes(emitter, store) >= STREAM_ALIGNMENT)
        emit_line(
            emitter, "%s(%s, %s, %s);", helper(emitter, store, "stream"), place, value,
            emit_named(emitter, FORMAT(emitter, "streams%zu", store->id), streams(emitter, store)));
    else
        emit_line(emitter, "%s(%s, %s);",
                  helper(emitter, store, can_align(emitter, store) ? "store_aligned" : "store"),
                  place, value);
}

static void load_block(Emitter *emitter, const Instruction *load)
{
    int copies = emitter->schedule.copies, width = emitter->schedule.width;
    const char *type = emit_vector_type(emitter, load->type);
    for (int chunk = 0; chunk < copies; chunk++)
        emit_line(emitter, "const %s chunk%zu_%d = %s;", type, load->id, chunk,
                  load_vector(emitter, load, chunk_address(emitter, load, chunk)));
    for (int copy = 0; copy < copies; copy++) {
        Text lanes = {.arena = emitter->arena};
        for (int place = copy; place < copies * width; place += copies)
            text_add(&lanes, "%schunk%zu_%d.s%x", place == copy ? "" : ", ", load->id,
                     place / width, place % width);
        emit_line(emitter, "%s = (%s)(%s);", emit_value(emitter, load, copy), type,
                  text_string(&lanes));
    }
}

static void store_block(Emitter *emitter, const Instruction *store)
{
    int copies = emitter->schedule.copies, width = emitter->schedule.width;
    for (int chunk = 0; chunk < copies; chunk++) {
        Text lanes = {.arena = emitter->arena};
        for (int place = chunk * width; place < (chunk + 1) * width; place++)
            text_add(&lanes, "%s%s.s%x", lanes.length ? ", " : "",
                     emit_value(emitter, store->operands[0], place % copies), place / copies);
        store_vector(emitter, store, chunk_address(emitter, store, chunk),
                     FORMAT(emitter, "(%s)(%s)", emit_vector_type(emitter, store->type),
                            text_string(&lanes)));
    }
}

static void load_copy(Emitter *emitter, const Instruction *load, int copy, Fill fill)
{
    int width = emitter->schedule.width;
    const char *place = address(emitter, load, copy), *value;
    if (fill == FILL_PARTIAL)
        value = FORMAT(emitter, "%s(%s, %s, lanes)", helper(emitter, load, "load_part"), place,
                       stride_text(emitter, load));
    else if (lane_stride(emitter, load) == 1)
        value = load_vector(emitter, load, place);
    else if (lane_stride(emitter, load) == -1)
        value = FORMAT(emitter, "%s.s%s",
                       load_vector(emitter, load, FORMAT(emitter, "%s - %d", place, width - 1)),
                       &"fedcba9876543210"[16 - width]);
    else
        value = FORMAT(emitter, "%s(%s, %s, %d)", helper(emitter, load, "load_lanes"), place,
                       stride_text(emitter, load), width);
    emit_line(emitter, "%s = %s;", emit_value(emitter, load, copy), value);
}

static void store_copy(Emitter *emitter, const Instruction *store, int copy, Fill fill)
{
    const char *place = address(emitter, store, copy);
    const char *value = emit_value(emitter, store->operands[0], copy);
    if (fill == FILL_PARTIAL)
        emit_line(emitter, "%s(%s, %s, lanes, %s);", helper(emitter, store, "store_part"), place,
                  stride_text(emitter, store), value);
    else if (lane_stride(emitter, store) == 1)
        store_vector(emitter, store, place, value);
    else
        emit_line(emitter, "%s(%s, %s, %d, %s);", helper(emitter, store, "store_lanes"), place,
                  stride_text(emitter, store), emitter->schedule.width, value);
}

/* ---- Sections -------------------------------------------------------------------------------- */

static void emit_vector_accesses(Emitter *emitter, InstructionKind kind, Section section, Fill fill)
{
    EACH_INSTRUCTION (access, emitter->nest) {
        if (access->kind != kind || access->section != section || !lane_stride(emitter, access))
            continue;
        if (fill == FILL_WHOLE && is_block(emitter, access)) {
            (kind == INSTRUCTION_LOAD ? load_block : store_block)(emitter, access);
            continue;
        }
        for (int copy = 0; copy < emit_copies(emitter, access); copy++)
            (kind == INSTRUCTION_LOAD ? load_copy : store_copy)(emitter, access, copy, fill);
    }
}

/* Declares a load, and makes any access that is the same for every lane. */
static void emit_scalar_access(Emitter *emitter, const Instruction *access, int copy)
{
    const char *type = emit_vector_type(emitter, access->type);
    if (lane_stride(emitter, access)) {
        if (access->kind == INSTRUCTION_LOAD)
            emit_line(emitter, "%s %s;", type, emit_value(emitter, access, copy));
        return;
    }
    const char *place = address(emitter, access, copy);
    if (access->kind == INSTRUCTION_LOAD)
        emit_line(emitter, "const %s %s = (%s)(*(%s));", type, emit_value(emitter, access, copy),
                  type, place);
    else
        emit_line(emitter, "*(%s) = %s.s0;", place, emit_value(emitter, access->operands[0], copy));
}

void emit_accesses(Emitter *emitter, InstructionKind kind, Section section, Fill fill)
{
    bool has_vectors = false;
    EACH_INSTRUCTION (access, emitter->nest) {
        if (access->kind != kind || access->section != section)
            continue;
        has_vectors |= lane_stride(emitter, access) != 0;
        for (int copy = 0; copy < emit_copies(emitter, access); copy++)
            emit_scalar_access(emitter, access, copy);
    }
    if (!has_vectors || fill != FILL_EITHER) {
        emit_vector_accesses(emitter, kind, section, fill);
        return;
    }
    emit_line(emitter, "if (LIKELY(lanes == %d%s)) {", emitter->schedule.width,
              emitter->schedule.is_tiled ? " && has_all_rows" : "");
    emit_vector_accesses(emitter, kind, section, FILL_WHOLE);
    emit_line(emitter, "} else {");
    emit_vector_accesses(emitter, kind, section, FILL_PARTIAL);
    emit_line(emitter, "}");
}
