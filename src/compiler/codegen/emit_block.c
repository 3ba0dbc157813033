/* Accesses whose lanes are apart, but which fill a block of memory between them, or lie in one.
 *
 * A block moves as whole vectors, called parts, which are shuffled in registers. If there are n,
 * lane l has its elements from place l * n on: a pixel's channels, say, or a row of a tile. */
#include "compiler/codegen/emit_memory.h"

#include "core/integer.h"

enum { WORD = 4, WORD_BITS = 32 };

typedef struct Block {
    Instruction whole; /* the access to all of it */
    int parts;
    int first, step; /* copy c has each lane's element number `first + c * step` */
    bool is_words; /* each lane's elements are one word, and a CPU shifts faster than it shuffles */
} Block;

bool emit_is_block(const Emitter *emitter, const Instruction *access)
{
    const Schedule *schedule = &emitter->schedule;
    if (schedule->unrolled_axis == NO_AXIS || schedule->spacing ||
        access->affine.strides[schedule->unrolled_axis] != 1)
        return false;
    int64_t stride = lane_stride(emitter, access);
    return schedule->is_tiled ? magnitude(stride) > 1 : stride == schedule->copies;
}

/* As a load of some fields of each struct does, or of all in another order. */
static bool lies_in_structs(const Emitter *emitter, const Instruction *load, Block *block)
{
    const Schedule *schedule = &emitter->schedule;
    int64_t period = lane_stride(emitter, load);
    Extent extent = layout_extent(&load->buffer->layout);
    if (load->kind != INSTRUCTION_LOAD || schedule->is_tiled || schedule->spacing ||
        emitter->tile || period < 2 || period > MAX_FIELDS || extent.count % period ||
        (!emitter->hook && nest_size(emitter->nest, ~0u) < SMALLEST_FITTED_DOMAIN))
        return false;
    Affine *whole = &block->whole.affine;
    int64_t first = (whole->offset - extent.first) % period, step = 0;
    whole->offset -= first;
    if (schedule->unrolled_axis != NO_AXIS) {
        step = whole->strides[schedule->unrolled_axis];
        whole->strides[schedule->unrolled_axis] = 0;
    }
    int64_t last = first + step * (schedule->copies - 1);
    bool is_within = first >= 0 && last >= 0 && last < period;
    for (int axis = 0; axis < emitter->nest->axis_count; axis++)
        is_within &= whole->strides[axis] % period == 0;
    *block = (Block){block->whole, (int)period, (int)first, (int)step};
    return is_within;
}

static bool find_block(const Emitter *emitter, const Instruction *access, Block *block)
{
    *block = (Block){*access, emitter->schedule.copies, .step = 1};
    if (!emit_is_block(emitter, access) && !lies_in_structs(emitter, access, block))
        return false;
    block->is_words = emitter->target->long_runs && !emitter->schedule.is_tiled &&
                      block->parts * type_info[access->type].size == WORD &&
                      emit_is_aligned(emitter, &block->whole, WORD);
    return true;
}

/* ---- As words -------------------------------------------------------------------------------- */

static const char *packed(Emitter *emitter, const Instruction *value, int count)
{
    int width = emitter->schedule.width, bits = WORD_BITS / count;
    Text shifted = {.arena = emitter->arena}, fields = {.arena = emitter->arena};
    for (int copy = 0; copy < count; copy++)
        text_add(&shifted, "%s(CONVERT(uint%d, %s) & %d) << %d", copy ? " | " : "", width,
                 emit_value(emitter, value, copy), (1 << bits) - 1, copy * bits);
    const Instruction *floats = nest_rounded_to_unorm8(value);
    if (!floats || !emitter->target->clang_builtins)
        return text_string(&shifted);
    for (int copy = 0; copy < count; copy++)
        text_add(&fields, "%s, ", emit_value(emitter, floats, copy));
    const char *suffix =
        program_instantiate(emitter->program, "compiler/codegen/kernels/unorm8_words.cl",
                            (Instance){CLAVE_F32, CLAVE_U32, width});
    return FORMAT(emitter, "pack_unorm8_%s(%s%s)", suffix, text_string(&fields),
                  text_string(&shifted));
}

void emit_words(Emitter *emitter, const Instruction *access)
{
    Block block;
    if (!find_block(emitter, access, &block) || !block.is_words)
        return;
    if (access->kind == INSTRUCTION_LOAD)
        emit_line(emitter, "uint%d words%zu;", emitter->schedule.width, access->id);
    else
        emit_line(emitter, "const uint%d words%zu = %s;", emitter->schedule.width, access->id,
                  packed(emitter, access->operands[0], block.parts));
}

static void move_words(Emitter *emitter, const Block *block, Fill fill)
{
    const Instruction *whole = &block->whole;
    Instruction words = {whole->kind, CLAVE_U32, .buffer = whole->buffer, .id = whole->id};
    words.affine.offset = whole->affine.offset / block->parts;
    for (int axis = 0; axis < emitter->nest->axis_count; axis++)
        words.affine.strides[axis] = whole->affine.strides[axis] / block->parts;
    const char *place = FORMAT(emitter, "(global uint *)(%s)", emit_address(emitter, whole, 0));
    const char *name = FORMAT(emitter, "words%zu", whole->id);
    if (whole->kind == INSTRUCTION_STORE)
        emit_store(emitter, &words, place, name, fill);
    else
        emit_line(emitter, "%s = %s;", name, emit_load(emitter, &words, place, fill));
}

void emit_unpacking(Emitter *emitter, const Instruction *load)
{
    Block block;
    if (!find_block(emitter, load, &block) || !block.is_words)
        return;
    for (int copy = 0; copy < emit_copies(emitter, load); copy++)
        emit_line(emitter, "%s = CONVERT(%s, words%zu >> %d);", emit_value(emitter, load, copy),
                  emit_vector_type(emitter, load->type), load->id,
                  (block.first + copy * block.step) * WORD_BITS / block.parts);
}

/* ---- As parts -------------------------------------------------------------------------------- */

static bool has_shuffles(const Emitter *emitter)
{
    return emitter->target->long_runs && emitter->target->clang_builtins;
}

static const char *part_address(Emitter *emitter, const Instruction *access, int part)
{
    const char *first = emit_address(emitter, access, 0);
    if (!emitter->schedule.is_tiled)
        return FORMAT(emitter, "%s + %d", first, part * emitter->schedule.width);
    return FORMAT(emitter, "%s + %d * %s", first, part,
                  emit_integer(emitter, lane_stride(emitter, access)));
}

static const char *part_name(Emitter *emitter, const Instruction *load, int level, int part)
{
    return FORMAT(emitter, "part%zu_%d_%d", load->id, level, part);
}

/* Transposes a square by swapping one bit of the part's number with that of the lane's at a time.
 * Each shuffle then has just two sources, and a CPU an instruction for it. */
static void transpose_parts(Emitter *emitter, const Instruction *load)
{
    int width = emitter->schedule.width;
    const char *type = emit_vector_type(emitter, load->type);
    for (int bit = width / 2; bit > 0; bit /= 2) {
        for (int part = 0; part < width; part++) {
            Text lanes = {.arena = emitter->arena};
            for (int lane = 0; lane < width; lane++)
                text_add(&lanes, ", %d", (lane & bit ? width : 0) + ((lane & ~bit) | (part & bit)));
            const char *target = bit == 1 ? emit_value(emitter, load, part)
                                          : FORMAT(emitter, "const %s %s", type,
                                                   part_name(emitter, load, bit, part));
            emit_line(emitter, "%s = __builtin_shufflevector(%s, %s%s);", target,
                      part_name(emitter, load, 2 * bit, part & ~bit),
                      part_name(emitter, load, 2 * bit, part | bit), text_string(&lanes));
        }
    }
}

/* A vector whose lane i is the element at places[i] of the vectors laid end to end. */
static const char *picked(Emitter *emitter, clave_type type, const char *const *vectors, int count,
                          const int *places)
{
    int width = emitter->schedule.width;
    Text lanes = {.arena = emitter->arena};
    /* Compilers find good shuffles for wider elements by themselves, but move bytes one by one. */
    if (!has_shuffles(emitter) || count > MAX_FIELDS || type_info[type].size > 1) {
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
    for (int64_t half = 0; half < 2; half++)
        halves[half] = FORMAT(emitter, "__builtin_shufflevector(%s, %s%s)",
                              vectors[min_i64(2 * half, count - 1)],
                              vectors[min_i64(2 * half + 1, count - 1)], text_string(&both));
    return FORMAT(emitter, "__builtin_shufflevector(%s, %s%s)", halves[0], halves[1],
                  text_string(&lanes));
}

/* Whether one aligned access can move all the parts, as a GPU wants of a few structs of bytes. */
static bool is_one_access(const Emitter *emitter, const Block *block)
{
    int64_t lanes = (int64_t)block->parts * emitter->schedule.width,
            bytes = lanes * type_info[block->whole.type].size;
    return emitter->target->align_vectors && !emitter->schedule.is_tiled &&
           lanes == power_of_two_within(lanes) && lanes <= WIDEST_VECTOR &&
           bytes <= emitter->target->load_bytes && emit_is_aligned(emitter, &block->whole, bytes);
}

/* The suffix of memory_aligned.cl's names, for the type that holds the whole block. */
static const char *whole_block(Emitter *emitter, const Block *block)
{
    Instance instance = {block->whole.type, block->whole.type,
                         block->parts * emitter->schedule.width};
    return program_instantiate(emitter->program, "compiler/codegen/kernels/memory_aligned.cl",
                               instance);
}

/* At the edge of a tiled nest, the last lane and the last row repeat. */
static const char *load_edge_part(Emitter *emitter, const Instruction *load, int part)
{
    const char *place =
        FORMAT(emitter, "%s + MIN(%d, lanes - 1) * %s", emit_address(emitter, load, 0), part,
               emit_integer(emitter, lane_stride(emitter, load)));
    return emit_run_load(emitter, load, place,
                         FORMAT(emitter, "row%d - row0 + 1", emitter->schedule.copies - 1));
}

static const char *load_part(Emitter *emitter, const Block *block, int part, Fill fill)
{
    if (fill == FILL_PARTIAL)
        return load_edge_part(emitter, &block->whole, part);
    if (!is_one_access(emitter, block))
        return emit_vector_load(emitter, &block->whole, part_address(emitter, &block->whole, part));
    int width = emitter->schedule.width;
    return FORMAT(emitter, "load_aligned_%s(%s).s%.*s", whole_block(emitter, block),
                  emit_address(emitter, &block->whole, 0), width,
                  &"0123456789abcdef"[(ptrdiff_t)part * width]);
}

static void load_parts(Emitter *emitter, const Instruction *load, const Block *block, Fill fill)
{
    int width = emitter->schedule.width;
    const char *parts[WIDEST_VECTOR] = {0};
    for (int part = 0; part < block->parts; part++) {
        parts[part] = part_name(emitter, load, width, part);
        emit_line(emitter, "const %s %s = %s;", emit_vector_type(emitter, load->type), parts[part],
                  load_part(emitter, block, part, fill));
    }
    if (block->parts == width && emit_is_block(emitter, load) && has_shuffles(emitter)) {
        transpose_parts(emitter, load);
        return;
    }
    for (int copy = 0; copy < emit_copies(emitter, load); copy++) {
        int places[WIDEST_VECTOR] = {0};
        for (int lane = 0; lane < width; lane++)
            places[lane] = lane * block->parts + block->first + copy * block->step;
        emit_line(emitter, "%s = %s;", emit_value(emitter, load, copy),
                  picked(emitter, load->type, parts, block->parts, places));
    }
}

static void store_parts(Emitter *emitter, const Instruction *store, const Block *block)
{
    int copies = block->parts, width = emitter->schedule.width;
    const char *values[WIDEST_VECTOR] = {0};
    for (int copy = 0; copy < copies; copy++)
        values[copy] = emit_value(emitter, store->operands[0], copy);
    Text all = {.arena = emitter->arena};
    for (int part = 0; part < copies; part++) {
        int places[WIDEST_VECTOR] = {0};
        for (int lane = 0, place = part * width; lane < width; lane++, place++)
            places[lane] = place % copies * width + place / copies;
        const char *value = picked(emitter, store->type, values, copies, places);
        if (is_one_access(emitter, block))
            text_add(&all, "%s%s", part ? ", " : "", value);
        else
            emit_vector_store(emitter, store, part_address(emitter, store, part), value);
    }
    if (all.length) {
        const char *type = whole_block(emitter, block), *place = emit_address(emitter, store, 0);
        emit_line(emitter, "store_aligned_%s(%s, (%s)(%s));", type, place, type, text_string(&all));
    }
}

bool emit_by_block(Emitter *emitter, const Instruction *access, Fill fill)
{
    Block block;
    bool loads_edge = fill == FILL_PARTIAL && access->kind == INSTRUCTION_LOAD &&
                      emitter->schedule.is_tiled && has_shuffles(emitter);
    if (!find_block(emitter, access, &block) ||
        (fill != FILL_WHOLE && !block.is_words && !loads_edge))
        return false;
    if (block.is_words)
        move_words(emitter, &block, fill);
    else if (access->kind == INSTRUCTION_LOAD)
        load_parts(emitter, access, &block, fill);
    else
        store_parts(emitter, access, &block);
    return true;
}
