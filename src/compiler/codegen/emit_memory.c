/* Loads and stores, each in the widest form that its strides allow. */
#include "compiler/codegen/emit_memory.h"

#include "core/integer.h"

#include <inttypes.h>
#include <string.h>

enum { STREAM_ALIGNMENT = 16, CACHE_LINE = 64, MAX_LITERAL_OFFSET = 256 };
/* The end of a row goes through the cache, and stalls the stores that pass by it to that line. */
enum { SHORTEST_STREAMED_ROW = 1024, SHORTEST_STREAMED_HOOK_ROW = 4096 };
/* A shorter row is one block of spaced vectors, and a longer has them a warp apart. */
enum { LONGEST_SINGLE_BLOCK = 256 };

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

/* A point's coordinates may be too many for an argument each, and compilers should see which loads
 * of them are the same. */
static const char *offset_text(Emitter *emitter, int64_t offset)
{
    bool is_field = emitter->schedule.is_all_pairs && offset > 0 && offset < MAX_LITERAL_OFFSET;
    return is_field ? FORMAT(emitter, "%" PRId64, offset) : emit_integer(emitter, offset);
}

const char *emit_affine(Emitter *emitter, const Affine *affine, int copy)
{
    const Schedule *schedule = &emitter->schedule;
    Text sum = {.arena = emitter->arena};
    if (affine->offset)
        add_term(emitter, &sum, offset_text(emitter, affine->offset), 1);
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
    const Schedule *schedule = &emitter->schedule;
    bool is_multiple = affine->offset % multiple == 0;
    for (int axis = 0; axis < emitter->nest->axis_count; axis++) {
        int64_t step =
            axis == schedule->lane_axis && !schedule->starts_anywhere ? schedule->width : 1;
        is_multiple &= affine->strides[axis] % multiple * step % multiple == 0;
    }
    return is_multiple;
}

bool emit_is_aligned(const Emitter *emitter, const Instruction *access, int64_t bytes)
{
    const Schedule *schedule = &emitter->schedule;
    int64_t size = type_info[access->type].size;
    Affine starts = access->affine;
    if (emit_is_block(emitter, access))
        starts.strides[schedule->unrolled_axis] =
            schedule->is_tiled ? lane_stride(emitter, access) : 0;
    else if (lane_stride(emitter, access) == -1)
        starts.offset -= schedule->width - 1;
    return access->buffer->layout.alignment >= bytes &&
           emit_is_multiple(emitter, &starts, bytes / size);
}

const char *emit_address(Emitter *emitter, const Instruction *access, int copy)
{
    const char *buffer = emit_buffer(emitter, access->buffer);
    return FORMAT(emitter, "%s + (%s)", buffer, emit_affine(emitter, &access->affine, copy));
}

static const char *stride_text(Emitter *emitter, const Instruction *access)
{
    int64_t stride = lane_stride(emitter, access);
    return magnitude(stride) == lane_spacing(&emitter->schedule)
               ? FORMAT(emitter, "%" PRId64, stride)
               : emit_integer(emitter, stride);
}

/* ---- Whole vectors --------------------------------------------------------------------------- */

#define UNALIGNED_ACCESS "compiler/codegen/kernels/memory.cl"
#define ALIGNED "compiler/codegen/kernels/memory_aligned.cl"
#define BY_LANE "compiler/codegen/kernels/memory_lanes.cl"

static const char *helper(Emitter *emitter, const Instruction *access, const char *path,
                          const char *name)
{
    Instance instance = {access->type, access->type, emitter->schedule.width};
    return FORMAT(emitter, "%s_%s", name, program_instantiate(emitter->program, path, instance));
}

static int64_t vector_bytes(const Emitter *emitter, const Instruction *access)
{
    return emitter->schedule.width * type_info[access->type].size;
}

static bool can_align(const Emitter *emitter, const Instruction *access)
{
    return emitter->target->align_vectors &&
           emit_is_aligned(emitter, access, vector_bytes(emitter, access));
}

/* Unaligned vectors move an element at a time, which hurts stores the most. */
static bool gains_by_spacing(const Emitter *emitter, const Nest *nest)
{
    int balance = 0;
    EACH_INSTRUCTION (access, nest) {
        if (access->kind == INSTRUCTION_RANDOM || access->kind == INSTRUCTION_SCATTER)
            return false;
        if (!instruction_accesses_memory(access) || access->section != SECTION_BODY)
            continue;
        int64_t stride = magnitude(lane_stride(emitter, access));
        if (stride > 1 && stride <= MAX_FIELDS)
            return false;
        if (stride == 1 && can_align(emitter, access))
            balance -= emitter->schedule.width / 4;
        else if (stride == 1)
            balance += access->kind == INSTRUCTION_STORE ? MAX_FIELDS : 1;
    }
    return balance > 0;
}

int emit_best_spacing(const Emitter *emitter)
{
    const Schedule *schedule = &emitter->schedule;
    const Nest *nest = emitter->nest;
    if (emitter->target->long_runs || schedule->is_tiled ||
        schedule->lane_axis != nest->axis_count - 1 ||
        nest_size(nest, ~0u) < SMALLEST_FITTED_DOMAIN ||
        !gains_by_spacing(emitter, emitter->interior ? &emitter->interior->nest : nest))
        return 0;
    int64_t length = nest->lengths[schedule->lane_axis];
    int64_t spacing =
        length > LONGEST_SINGLE_BLOCK ? WARP_SIZE : divide_up(length, schedule->width);
    return spacing > 1 ? (int)spacing : 0;
}

/* As a stencil's neighbours along a row are. */
static bool is_beside_earlier_load(const Nest *nest, const Instruction *access)
{
    const Affine *own = &access->affine;
    EACH_INSTRUCTION (load, nest) {
        if (load->id < access->id && load->kind == INSTRUCTION_LOAD &&
            load->buffer == access->buffer && load->section == access->section &&
            memcmp(load->affine.strides, own->strides, sizeof own->strides) == 0 &&
            magnitude(load->affine.offset - own->offset) == 1)
            return true;
    }
    return false;
}

/* The bytes between the rows that a reduction goes down, if it comes back for more of each later.
 */
static int64_t bytes_between_rows(const Emitter *emitter, const Instruction *access)
{
    const Nest *nest = emitter->nest;
    bool has_passed_kept_axis = false;
    for (int axis = nest->axis_count; emitter->schedule.unrolled_axis == NO_AXIS && axis--;) {
        if (has_passed_kept_axis && has_axis(nest->reduced_axes, axis))
            return magnitude(access->affine.strides[axis]) * type_info[access->type].size;
        has_passed_kept_axis |= !has_axis(nest->reduced_axes, axis);
    }
    return 0;
}

/* Loops that cross many rows come back to each only later, so they look just a little ahead. Rows
 * that are close together are one stream, in which the next columns have been fetched already. */
static void prefetch(Emitter *emitter, const Instruction *access, const char *place)
{
    const Nest *nest = emitter->nest;
    int64_t bytes = emitter->target->prefetch_bytes, pitch = bytes_between_rows(emitter, access);
    if (emitter->schedule.is_tiled || pitch > bytes)
        bytes = (emitter->schedule.is_tiled ? 2 : 4) * (int64_t)CACHE_LINE;
    else if (pitch)
        bytes *= 4;
    if (!emitter->target->prefetch_bytes || emitter->jumps_about ||
        is_beside_earlier_load(nest, access))
        return;
    for (int64_t line = 0; line < vector_bytes(emitter, access); line += CACHE_LINE)
        emit_line(emitter, "PREFETCH(%s, %d);", place,
                  (int)(line + (lane_stride(emitter, access) == -1 ? -bytes : bytes)));
}

const char *emit_vector_load(Emitter *emitter, const Instruction *load, const char *place)
{
    prefetch(emitter, load, place);
    return FORMAT(emitter, "%s(%s)",
                  can_align(emitter, load) ? helper(emitter, load, ALIGNED, "load_aligned")
                                           : helper(emitter, load, UNALIGNED_ACCESS, "load"),
                  place);
}

/* As NumPy's arrays are. */
static bool is_off_lines(const Instruction *store)
{
    return store->buffer->layout.alignment < CACHE_LINE;
}

/* Writing past the cache saves reading each line first, but only if whole lines are written. */
static bool streams(const Emitter *emitter, const Instruction *store)
{
    int64_t alignment = emitter->schedule.is_tiled ? CACHE_LINE : STREAM_ALIGNMENT;
    int64_t row = emitter->nest->lengths[emitter->schedule.lane_axis];
    bool has_many_ends = row % emitter->schedule.width &&
                         row < (emitter->hook ? SHORTEST_STREAMED_HOOK_ROW : SHORTEST_STREAMED_ROW);
    if (has_many_ends || (emitter->jumps_about && is_off_lines(store)))
        return false;
    return plan_buffer_bytes(store->buffer) >= emitter->target->stream_bytes &&
           vector_bytes(emitter, store) >= alignment && emit_is_aligned(emitter, store, alignment);
}

void emit_vector_store(Emitter *emitter, const Instruction *store, const char *place,
                       const char *value)
{
    if (emitter->schedule.is_tiled && !emit_is_aligned(emitter, store, CACHE_LINE))
        prefetch(emitter, store, place);
    if (emitter->jumps_about && emitter->target->prefetch_bytes && is_off_lines(store))
        emit_line(emitter, "PREFETCH(%s, %d);", place, 2 * CACHE_LINE);
    if (emitter->target->stream_bytes && vector_bytes(emitter, store) >= STREAM_ALIGNMENT)
        emit_line(emitter, "%s(%s, %s, %s);", helper(emitter, store, UNALIGNED_ACCESS, "stream"),
                  place, value,
                  emit_named(emitter,
                             FORMAT(emitter, "streams%s%zu", emitter->hook ? emitter->hook : "",
                                    store->id),
                             streams(emitter, store)));
    else
        emit_line(emitter, "%s(%s, %s);",
                  can_align(emitter, store) ? helper(emitter, store, ALIGNED, "store_aligned")
                                            : helper(emitter, store, UNALIGNED_ACCESS, "store"),
                  place, value);
}

/* ---- Vectors of any fill ----------------------------------------------------------------------
 */

static bool loops_over_lanes(const Emitter *emitter)
{
    return emitter->target->long_runs && !emitter->has_fixed_lanes;
}

const char *emit_run_load(Emitter *emitter, const Instruction *load, const char *place,
                          const char *count)
{
    return FORMAT(emitter, "%s(%s, %s)", helper(emitter, load, BY_LANE, "load_run"), place, count);
}

const char *emit_load(Emitter *emitter, const Instruction *load, const char *place, Fill fill)
{
    int width = emitter->schedule.width;
    if (lane_stride(emitter, load) == 0 || fill == FILL_SINGLE)
        return FORMAT(emitter, "(%s)(*(%s))", emit_vector_type(emitter, load->type), place);
    if (fill == FILL_PARTIAL) {
        const char *name =
            helper(emitter, load, BY_LANE, loops_over_lanes(emitter) ? "load_part" : "load_lanes");
        return FORMAT(emitter, "%s(%s, %s, lanes)", name, place, stride_text(emitter, load));
    }
    if (lane_stride(emitter, load) == 1)
        return emit_vector_load(emitter, load, place);
    if (lane_stride(emitter, load) == -1)
        return FORMAT(emitter, "%s.s%s",
                      emit_vector_load(emitter, load, FORMAT(emitter, "%s - %d", place, width - 1)),
                      &"fedcba9876543210"[16 - width]);
    return FORMAT(emitter, "%s(%s, %s, %d)", helper(emitter, load, BY_LANE, "load_lanes"), place,
                  stride_text(emitter, load), width);
}

void emit_store(Emitter *emitter, const Instruction *store, const char *place, const char *value,
                Fill fill)
{
    if (lane_stride(emitter, store) == 0 || fill == FILL_SINGLE)
        emit_line(emitter, "*(%s) = %s.s0;", place, value);
    else if (fill == FILL_PARTIAL)
        emit_line(emitter, "%s(%s, %s, lanes, %s);",
                  helper(emitter, store, BY_LANE,
                         loops_over_lanes(emitter) ? "store_part" : "store_lanes"),
                  place, stride_text(emitter, store), value);
    else if (lane_stride(emitter, store) == 1)
        emit_vector_store(emitter, store, place, value);
    else
        emit_line(emitter, "%s(%s, %s, %d, %s);", helper(emitter, store, BY_LANE, "store_lanes"),
                  place, stride_text(emitter, store), emitter->schedule.width, value);
}

void emit_columns(Emitter *emitter, const Instruction *access)
{
    int axis = emitter->nest->axis_count - 1;
    Instruction start = *access;
    start.affine.strides[axis] = 0;
    program_instantiate(emitter->program, UNALIGNED_ACCESS,
                        (Instance){access->type, access->type, 4});
    const char *name = helper(emitter, access, "compiler/codegen/kernels/columns.cl",
                              access->kind == INSTRUCTION_LOAD ? "load_columns" : "store_columns");
    const char *place = emit_address(emitter, &start, 0), *pitch = stride_text(emitter, access);
    emit_line(emitter, "%s(held%zu, %s, %s, %s, lanes);", name, access->id, place, pitch,
              emit_length(emitter, axis));
}

/* ---- Sections -------------------------------------------------------------------------------- */

/* Some accesses are the same however full the vector is. Among them is an aligned load, which can
 * safely run past the end of the array, since buffers are padded, unless what it finds there
 * might be used as an address. */
static bool depends_on_fill(const Emitter *emitter, const Instruction *access)
{
    int64_t stride = lane_stride(emitter, access);
    return stride && !(stride == 1 && access->kind == INSTRUCTION_LOAD && !emitter->has_gathers &&
                       can_align(emitter, access));
}

static void emit_access(Emitter *emitter, const Instruction *access, Fill fill)
{
    if (emit_by_block(emitter, access, fill))
        return;
    for (int copy = 0; copy < emit_copies(emitter, access); copy++) {
        const char *place = emit_address(emitter, access, copy);
        if (access->kind == INSTRUCTION_STORE)
            emit_store(emitter, access, place, emit_value(emitter, access->operands[0], copy),
                       fill);
        else
            emit_line(emitter, "%s = %s;", emit_value(emitter, access, copy),
                      emit_load(emitter, access, place, fill));
    }
}

static void emit_filled_accesses(Emitter *emitter, InstructionKind kind, Section section, Fill fill)
{
    EACH_INSTRUCTION (access, emitter->nest) {
        if (access->kind == kind && access->section == section && depends_on_fill(emitter, access))
            emit_access(emitter, access, fill);
    }
}

static void emit_either_fill(Emitter *emitter, InstructionKind kind, Section section)
{
    emit_line(emitter, "if (LIKELY(lanes == %d%s)) {", emitter->schedule.width,
              emitter->schedule.is_tiled ? " && has_all_rows" : "");
    emit_filled_accesses(emitter, kind, section, FILL_WHOLE);
    emit_line(emitter, "} else {");
    emit_filled_accesses(emitter, kind, section, FILL_PARTIAL);
    emit_line(emitter, "}");
}

static void declare(Emitter *emitter, const Instruction *load)
{
    for (int copy = 0; copy < emit_copies(emitter, load); copy++)
        emit_line(emitter, "%s %s;", emit_vector_type(emitter, load->type),
                  emit_value(emitter, load, copy));
}

void emit_accesses(Emitter *emitter, InstructionKind kind, Section section, Fill fill)
{
    bool has_choice = false;
    EACH_INSTRUCTION (access, emitter->nest) {
        if (access->kind != kind || access->section != section)
            continue;
        if (kind == INSTRUCTION_LOAD)
            declare(emitter, access);
        emit_words(emitter, access);
        if (depends_on_fill(emitter, access))
            has_choice = fill == FILL_EITHER;
        else
            emit_access(emitter, access, FILL_WHOLE);
    }
    if (has_choice)
        emit_either_fill(emitter, kind, section);
    else
        emit_filled_accesses(emitter, kind, section, fill);
    EACH_INSTRUCTION (load, emitter->nest) {
        if (kind == INSTRUCTION_LOAD && load->kind == kind && load->section == section)
            emit_unpacking(emitter, load);
    }
}
