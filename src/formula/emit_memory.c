/* Loads and stores, each in the widest form that its strides allow.
 *
 * An access that is contiguous along the unrolled axis moves as a block: `copies` whole vectors,
 * called chunks, which hold the element of lane l and copy c at place l * copies + c. */
#include "formula/emit.h"

#include "base/integer.h"

#include <inttypes.h>
#include <string.h>

enum { STREAM_ALIGNMENT = 16, CACHE_LINE = 64, WORD = 4, WORD_BITS = 32 };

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

static int chunk_count(const Emitter *emitter, const Instruction *block)
{
    return emitter->schedule.is_tiled ? emitter->schedule.copies : (int)lane_stride(emitter, block);
}

static bool has_shuffles(const Emitter *emitter)
{
    return emitter->target->long_runs && emitter->target->clang_builtins;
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
    const Schedule *schedule = &emitter->schedule;
    bool is_multiple = affine->offset % multiple == 0;
    for (int axis = 0; axis < emitter->nest->axis_count; axis++) {
        int64_t step =
            axis == schedule->lane_axis && !schedule->starts_anywhere ? schedule->width : 1;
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

#define UNALIGNED "formula/kernels/memory.cl"
#define ALIGNED "formula/kernels/memory_aligned.cl"
#define BY_LANE "formula/kernels/memory_lanes.cl"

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
           is_aligned(emitter, access, vector_bytes(emitter, access));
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

/* Loops that cross many rows come back to each only later, so they look just a little ahead. */
static void prefetch(Emitter *emitter, const Instruction *access, const char *place)
{
    const Nest *nest = emitter->nest;
    bool crosses_rows =
        emitter->schedule.is_tiled ||
        (nest->reduces && !has_axis(nest->reduced_axes, emitter->schedule.lane_axis) &&
         emitter->schedule.unrolled_axis == NO_AXIS);
    int64_t bytes = crosses_rows ? 2 * (int64_t)CACHE_LINE : emitter->target->prefetch_bytes;
    if (emitter->target->prefetch_bytes && !emitter->jumps_about &&
        !is_beside_earlier_load(nest, access))
        emit_line(emitter, "PREFETCH(%s, %d);", place,
                  (int)(lane_stride(emitter, access) == -1 ? -bytes : bytes));
}

static const char *load_vector(Emitter *emitter, const Instruction *load, const char *place)
{
    prefetch(emitter, load, place);
    return FORMAT(emitter, "%s(%s)",
                  can_align(emitter, load) ? helper(emitter, load, ALIGNED, "load_aligned")
                                           : helper(emitter, load, UNALIGNED, "load"),
                  place);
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
    if (emitter->schedule.is_tiled && !is_aligned(emitter, store, CACHE_LINE))
        prefetch(emitter, store, place);
    if (emitter->target->stream_bytes && vector_bytes(emitter, store) >= STREAM_ALIGNMENT)
        emit_line(emitter, "%s(%s, %s, %s);", helper(emitter, store, UNALIGNED, "stream"), place,
                  value,
                  emit_named(emitter,
                             FORMAT(emitter, "streams%s%zu", emitter->hook ? emitter->hook : "",
                                    store->id),
                             streams(emitter, store)));
    else
        emit_line(emitter, "%s(%s, %s);",
                  can_align(emitter, store) ? helper(emitter, store, ALIGNED, "store_aligned")
                                            : helper(emitter, store, UNALIGNED, "store"),
                  place, value);
}

static const char *chunk_name(Emitter *emitter, const Instruction *load, int stage, int chunk)
{
    return FORMAT(emitter, "chunk%zu_%d_%d", load->id, stage, chunk);
}

/* Transposes a square by swapping one bit of the chunk's number with that of the lane's at a time.
 * Each shuffle then has just two sources, and a CPU an instruction for it. */
static void transpose_chunks(Emitter *emitter, const Instruction *load)
{
    int width = emitter->schedule.width;
    const char *type = emit_vector_type(emitter, load->type);
    for (int bit = width / 2; bit > 0; bit /= 2) {
        for (int chunk = 0; chunk < width; chunk++) {
            Text lanes = {.arena = emitter->arena};
            for (int lane = 0; lane < width; lane++)
                text_add(&lanes, ", %d",
                         (lane & bit ? width : 0) + ((lane & ~bit) | (chunk & bit)));
            const char *target = bit == 1 ? emit_value(emitter, load, chunk)
                                          : FORMAT(emitter, "const %s %s", type,
                                                   chunk_name(emitter, load, bit, chunk));
            emit_line(emitter, "%s = __builtin_shufflevector(%s, %s%s);", target,
                      chunk_name(emitter, load, 2 * bit, chunk & ~bit),
                      chunk_name(emitter, load, 2 * bit, chunk | bit), text_string(&lanes));
        }
    }
}

/* ---- Blocks ---------------------------------------------------------------------------------- */

/* A vector whose lane i is the element at places[i] of the vectors laid end to end. */
static const char *picked(Emitter *emitter, clave_type type, const char *const *vectors, int count,
                          const int *places)
{
    int width = emitter->schedule.width;
    Text lanes = {.arena = emitter->arena};
    if (!has_shuffles(emitter) || count > MOST_CHANNELS) {
        for (int lane = 0; lane < width; lane++)
            text_add(&lanes, "%s%s.s%x", lane ? ", " : "", vectors[places[lane] / width],
                     places[lane] % width);
        return FORMAT(emitter, "(%s)(%s)", emit_vector_type(emitter, type), text_string(&lanes));
    }
    Text both = {.arena = emitter->arena};
    for (int lane = 0; lane < 2 * width; lane++)
        text_add(&both, ", %d", lane);
    for (int lane = 0; lane < width; lane++)
        text_add(&lanes, ", %d", places[lane]);
    const char *halves[2];
    for (int half = 0; half < 2; half++)
        halves[half] = FORMAT(emitter, "__builtin_shufflevector(%s, %s%s)",
                              vectors[lesser(2 * half, count - 1)],
                              vectors[lesser(2 * half + 1, count - 1)], text_string(&both));
    return FORMAT(emitter, "__builtin_shufflevector(%s, %s%s)", halves[0], halves[1],
                  text_string(&lanes));
}

/* On a CPU, the block as one word for each lane, if it is: shifts cost less than shuffles. */
static bool as_words(const Emitter *emitter, const Instruction *access, Instruction *words)
{
    int64_t period = chunk_count(emitter, access);
    if (!emitter->target->long_runs || emitter->schedule.is_tiled ||
        period * type_info[access->type].size != WORD || !is_aligned(emitter, access, WORD))
        return false;
    *words = (Instruction){access->kind, CLAVE_U32, .buffer = access->buffer, .id = access->id};
    words->affine.offset = access->affine.offset / period;
    for (int axis = 0; axis < emitter->nest->axis_count; axis++)
        words->affine.strides[axis] = access->affine.strides[axis] / period;
    return true;
}

static const char *word_address(Emitter *emitter, const Instruction *access)
{
    return FORMAT(emitter, "(global uint *)(%s)", address(emitter, access, 0));
}

/* Copy c takes the element at `first + c * step` of each lane's part of the block. */
static void load_from_block(Emitter *emitter, const Instruction *load, const Instruction *block,
                            int first, int step)
{
    int count = chunk_count(emitter, block), width = emitter->schedule.width;
    const char *type = emit_vector_type(emitter, load->type), *chunks[WIDEST_VECTOR];
    Instruction words;
    if (as_words(emitter, block, &words)) {
        const char *value = load_vector(emitter, &words, word_address(emitter, block));
        emit_line(emitter, "const uint%d words%zu = %s;", width, load->id, value);
        for (int copy = 0; copy < emit_copies(emitter, load); copy++)
            emit_line(emitter, "%s = CONVERT(%s, words%zu >> %d);", emit_value(emitter, load, copy),
                      type, load->id, (first + copy * step) * WORD_BITS / count);
        return;
    }
    for (int chunk = 0; chunk < count; chunk++) {
        chunks[chunk] = chunk_name(emitter, load, width, chunk);
        emit_line(emitter, "const %s %s = %s;", type, chunks[chunk],
                  load_vector(emitter, block, chunk_address(emitter, block, chunk)));
    }
    if (count == width && block == load && has_shuffles(emitter)) {
        transpose_chunks(emitter, load);
        return;
    }
    for (int copy = 0; copy < emit_copies(emitter, load); copy++) {
        int places[WIDEST_VECTOR];
        for (int lane = 0; lane < width; lane++)
            places[lane] = lane * count + first + copy * step;
        emit_line(emitter, "%s = %s;", emit_value(emitter, load, copy),
                  picked(emitter, load->type, chunks, count, places));
    }
}

/* A load of some of each pixel's channels, or of all in another order, picks them from the block of
 * whole pixels. Returns false if the load is not of that kind. */
static bool load_from_pixels(Emitter *emitter, const Instruction *load)
{
    const Schedule *schedule = &emitter->schedule;
    int64_t period = lane_stride(emitter, load);
    Extent extent = layout_extent(&load->buffer->layout);
    if (schedule->is_tiled || period < 2 || period > MOST_CHANNELS || extent.count % period ||
        (!emitter->hook && nest_size(emitter->nest, ~0u) < SMALLEST_FITTED_DOMAIN))
        return false;
    Instruction block = *load;
    int64_t first = (load->affine.offset - extent.first) % period, step = 0;
    block.affine.offset -= first;
    if (schedule->unrolled_axis != NO_AXIS) {
        step = load->affine.strides[schedule->unrolled_axis];
        block.affine.strides[schedule->unrolled_axis] = 0;
    }
    int64_t last = first + step * (schedule->copies - 1);
    bool is_within_pixels = first >= 0 && last >= 0 && last < period;
    for (int axis = 0; axis < emitter->nest->axis_count; axis++)
        is_within_pixels &= block.affine.strides[axis] % period == 0;
    if (is_within_pixels)
        load_from_block(emitter, load, &block, (int)first, (int)step);
    return is_within_pixels;
}

static void store_block(Emitter *emitter, const Instruction *store)
{
    int copies = emitter->schedule.copies, width = emitter->schedule.width;
    const char *values[WIDEST_VECTOR];
    for (int copy = 0; copy < copies; copy++)
        values[copy] = emit_value(emitter, store->operands[0], copy);
    Instruction words;
    if (as_words(emitter, store, &words)) {
        Text sum = {.arena = emitter->arena};
        for (int copy = 0; copy < copies; copy++)
            text_add(&sum, "%s(CONVERT(uint%d, %s) & %d) << %d", copy ? " | " : "", width,
                     values[copy], (1 << WORD_BITS / copies) - 1, copy * WORD_BITS / copies);
        store_vector(emitter, &words, word_address(emitter, store), text_string(&sum));
        return;
    }
    for (int chunk = 0; chunk < copies; chunk++) {
        int places[WIDEST_VECTOR];
        for (int lane = 0, place = chunk * width; lane < width; lane++, place++)
            places[lane] = place % copies * width + place / copies;
        store_vector(emitter, store, chunk_address(emitter, store, chunk),
                     picked(emitter, store->type, values, copies, places));
    }
}

/* ---- Single vectors -------------------------------------------------------------------------- */

static bool loops_over_lanes(const Emitter *emitter)
{
    return emitter->target->long_runs && !emitter->has_fixed_lanes;
}

static void load_copy(Emitter *emitter, const Instruction *load, int copy, Fill fill)
{
    int width = emitter->schedule.width;
    const char *place = address(emitter, load, copy), *value;
    if (lane_stride(emitter, load) == 0 || fill == FILL_SINGLE)
        value = FORMAT(emitter, "(%s)(*(%s))", emit_vector_type(emitter, load->type), place);
    else if (fill == FILL_PARTIAL)
        value = FORMAT(
            emitter, "%s(%s, %s, lanes)",
            helper(emitter, load, BY_LANE, loops_over_lanes(emitter) ? "load_part" : "load_lanes"),
            place, stride_text(emitter, load));
    else if (lane_stride(emitter, load) == 1)
        value = load_vector(emitter, load, place);
    else if (lane_stride(emitter, load) == -1)
        value = FORMAT(emitter, "%s.s%s",
                       load_vector(emitter, load, FORMAT(emitter, "%s - %d", place, width - 1)),
                       &"fedcba9876543210"[16 - width]);
    else
        value = FORMAT(emitter, "%s(%s, %s, %d)", helper(emitter, load, BY_LANE, "load_lanes"),
                       place, stride_text(emitter, load), width);
    emit_line(emitter, "%s = %s;", emit_value(emitter, load, copy), value);
}

static void store_copy(Emitter *emitter, const Instruction *store, int copy, Fill fill)
{
    const char *place = address(emitter, store, copy);
    const char *value = emit_value(emitter, store->operands[0], copy);
    if (lane_stride(emitter, store) == 0 || fill == FILL_SINGLE)
        emit_line(emitter, "*(%s) = %s.s0;", place, value);
    else if (fill == FILL_PARTIAL)
        emit_line(emitter, "%s(%s, %s, lanes, %s);",
                  helper(emitter, store, BY_LANE,
                         loops_over_lanes(emitter) ? "store_part" : "store_lanes"),
                  place, stride_text(emitter, store), value);
    else if (lane_stride(emitter, store) == 1)
        store_vector(emitter, store, place, value);
    else
        emit_line(emitter, "%s(%s, %s, %d, %s);", helper(emitter, store, BY_LANE, "store_lanes"),
                  place, stride_text(emitter, store), emitter->schedule.width, value);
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
    bool is_load = access->kind == INSTRUCTION_LOAD;
    if (fill == FILL_WHOLE && is_block(emitter, access)) {
        if (is_load)
            load_from_block(emitter, access, access, 0, 1);
        else
            store_block(emitter, access);
        return;
    }
    if (fill == FILL_WHOLE && is_load && load_from_pixels(emitter, access))
        return;
    for (int copy = 0; copy < emit_copies(emitter, access); copy++)
        (is_load ? load_copy : store_copy)(emitter, access, copy, fill);
}

static void emit_filled_accesses(Emitter *emitter, InstructionKind kind, Section section, Fill fill)
{
    EACH_INSTRUCTION (access, emitter->nest) {
        if (access->kind == kind && access->section == section && depends_on_fill(emitter, access))
            emit_access(emitter, access, fill);
    }
}

void emit_accesses(Emitter *emitter, InstructionKind kind, Section section, Fill fill)
{
    bool has_choice = false;
    EACH_INSTRUCTION (access, emitter->nest) {
        if (access->kind != kind || access->section != section)
            continue;
        for (int copy = 0; kind == INSTRUCTION_LOAD && copy < emit_copies(emitter, access); copy++)
            emit_line(emitter, "%s %s;", emit_vector_type(emitter, access->type),
                      emit_value(emitter, access, copy));
        if (depends_on_fill(emitter, access))
            has_choice = fill == FILL_EITHER;
        else
            emit_access(emitter, access, FILL_WHOLE);
    }
    if (!has_choice) {
        emit_filled_accesses(emitter, kind, section, fill);
        return;
    }
    emit_line(emitter, "if (LIKELY(lanes == %d%s)) {", emitter->schedule.width,
              emitter->schedule.is_tiled ? " && has_all_rows" : "");
    emit_filled_accesses(emitter, kind, section, FILL_WHOLE);
    emit_line(emitter, "} else {");
    emit_filled_accesses(emitter, kind, section, FILL_PARTIAL);
    emit_line(emitter, "}");
}
