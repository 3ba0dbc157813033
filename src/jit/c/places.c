/* Reading and writing, in memory or in a variable's cells. */
#include "jit/c/compiler.h"

/* A longer array of scalars that is used as vectors is better in memory. */
enum { MOST_JOINED_LEAVES = 16 };

/* The cells that some bytes of a variable overlap, seen as integers of one size. */
typedef struct Overlap {
    Object *object;
    size_t begin, end; /* in bytes */
    size_t first, last;
    size_t grain;
} Overlap;

/* False if the bytes are in memory, or will be when the function is compiled again. */
static bool find_overlap(Value *address, Form form, Overlap *overlap)
{
    int64_t offset;
    Object *object = object_at(address, &offset);
    if (!object)
        return false;
    size_t begin = (size_t)offset, end = begin + form_bytes(form), covered = 0;
    size_t sizes = begin | lane_bytes(form.lane);
    *overlap = (Overlap){object, begin, end, SIZE_MAX};
    for (size_t i = 0; offset >= 0 && i < object->type->leaf_count; i++) {
        size_t from = object->leaves[i].offset, to = from + form_bytes(object->leaves[i].form);
        if (to <= begin || from >= end)
            continue;
        overlap->first = covered ? overlap->first : i;
        overlap->last = i;
        covered += (to < end ? to : end) - (from > begin ? from : begin);
        sizes |= from | to;
    }
    overlap->grain = sizes & (0 - sizes);
    if (object->type->leaf_count > MOST_JOINED_LEAVES && overlap->last - overlap->first > 2)
        return false;
    return covered == form_bytes(form);
}

/* Floats stay floats where they can, since that is quicker on some machines. */
static Value *in_grains(const Compiler *c, const Overlap *overlap, Form like, Value *value)
{
    Lane lane = overlap->grain == lane_bytes(like.lane) ? like.lane : integer_lane(overlap->grain);
    return ssa_bitcast(c->ssa, value, form_of(lane, form_bytes(value->form) / overlap->grain));
}

static bool is_whole_leaf(const Overlap *overlap)
{
    const Leaf *leaf = &overlap->object->leaves[overlap->first];
    return leaf->offset == overlap->begin && leaf->offset + form_bytes(leaf->form) == overlap->end;
}

Value *load_from(Compiler *c, Form form, Value *address)
{
    Overlap overlap;
    if (!find_overlap(address, form, &overlap))
        return ssa_load(c->ssa, c->block, form, address);
    Value **cells = &c->cells.items[overlap.object->first_cell];
    if (is_whole_leaf(&overlap))
        return ssa_bitcast(c->ssa, cells[overlap.first], form);
    Source sources[WIDEST_VECTOR];
    size_t count = 0;
    for (size_t i = overlap.first; i <= overlap.last; i++) {
        Value *grains = in_grains(c, &overlap, form, cells[i]);
        for (size_t lane = 0; lane < grains->form.count; lane++) {
            size_t at = overlap.object->leaves[i].offset + lane * overlap.grain;
            if (at >= overlap.begin && at < overlap.end)
                sources[count++] = (Source){grains, lane};
        }
    }
    return ssa_bitcast(c->ssa, ssa_compose(c->ssa, sources, count), form);
}

void store_to(Compiler *c, Value *address, Value *value)
{
    int64_t offset;
    Object *target = object_at(value, &offset);
    if (target)
        target->is_pointed_to = true;
    Overlap overlap;
    if (!find_overlap(address, value->form, &overlap)) {
        ssa_store(c->ssa, c->block, OP_STORE, address, value);
        return;
    }
    if (overlap.object->loop_depth < c->loop_depth && !c->is_skimming)
        move_to_memory(c, overlap.object);
    Value **cells = &c->cells.items[overlap.object->first_cell];
    if (is_whole_leaf(&overlap)) {
        cells[overlap.first] = ssa_bitcast(c->ssa, value, cells[overlap.first]->form);
        return;
    }
    Value *written = in_grains(c, &overlap, value->form, value);
    for (size_t i = overlap.first; i <= overlap.last; i++) {
        Source sources[WIDEST_VECTOR];
        Value *old = in_grains(c, &overlap, value->form, cells[i]);
        for (size_t lane = 0; lane < old->form.count; lane++) {
            size_t at = overlap.object->leaves[i].offset + lane * overlap.grain;
            bool is_written = at >= overlap.begin && at < overlap.end;
            sources[lane] = is_written ? (Source){written, (at - overlap.begin) / overlap.grain}
                                       : (Source){old, lane};
        }
        Value *grains = ssa_compose(c->ssa, sources, old->form.count);
        cells[i] = ssa_bitcast(c->ssa, grains, cells[i]->form);
    }
}

static Value *leaf_address(const Compiler *c, Operand place, const Leaf *leaf)
{
    return ssa_with(c->ssa, OP_ADD, place.value, (int64_t)leaf->offset);
}

Operand fetch(Compiler *c, Operand operand)
{
    const Type *type = operand.type;
    if (!operand.is_place)
        return operand;
    if (type->kind == TYPE_ARRAY)
        return operand_of(pointer_to(c, type->element), operand.value);
    if (operand.vector) {
        Value *whole = load_from(c, operand.vector->form, operand.value);
        Source sources[16];
        for (size_t i = 0; i < type->form.count; i++)
            sources[i] = (Source){whole, operand.lanes[i]};
        return operand_of(type, ssa_compose(c->ssa, sources, type->form.count));
    }
    if (type->form.count)
        return operand_of(type, load_from(c, type->form, operand.value));
    const Leaf *leaves = leaves_of(c, type);
    Value **values = ARENA_NEW(c->arena, Value *, type->leaf_count);
    for (size_t i = 0; i < type->leaf_count; i++)
        values[i] = load_from(c, leaves[i].form, leaf_address(c, operand, &leaves[i]));
    return from_leaves(type, values);
}

Operand plain_place(const Compiler *c, Operand place)
{
    bool is_contiguous = place.vector && place.type->count != 3;
    for (size_t i = 1; is_contiguous && i < place.type->count; i++)
        is_contiguous = place.lanes[i] == place.lanes[0] + i;
    if (!is_contiguous)
        return place;
    int64_t offset = (int64_t)(place.lanes[0] * lane_bytes(place.type->form.lane));
    return place_at(place.type, ssa_with(c->ssa, OP_ADD, place.value, offset));
}

Operand assign(Compiler *c, Operand place, Operand source)
{
    place = plain_place(c, place);
    const Type *type = place.type;
    if (!place.is_place)
        reject(c, "an assignment to a value");
    source = cast_to(c, source, type);
    if (place.vector) {
        Value *whole = load_from(c, place.vector->form, place.value);
        Source sources[WIDEST_VECTOR];
        for (size_t i = 0; i < whole->form.count; i++)
            sources[i] = (Source){whole, i};
        for (size_t i = 0; i < type->count; i++)
            sources[place.lanes[i]] = (Source){source.value, i};
        store_to(c, place.value, ssa_compose(c->ssa, sources, whole->form.count));
    } else if (is_aggregate(type)) {
        const Leaf *leaves = leaves_of(c, type);
        for (size_t i = 0; i < type->leaf_count; i++)
            store_to(c, leaf_address(c, place, &leaves[i]), source.leaves[i]);
    } else {
        store_to(c, place.value, source.value);
    }
    return (Operand){type, source.value, source.leaves};
}

Value **leaf_values(const Compiler *c, Operand fetched)
{
    if (is_aggregate(fetched.type))
        return fetched.leaves;
    Value **leaves = ARENA_NEW(c->arena, Value *, 1);
    *leaves = fetched.value;
    return leaves;
}

Operand from_leaves(const Type *type, Value **leaves)
{
    if (is_aggregate(type))
        return (Operand){type, .leaves = leaves};
    return operand_of(type, type->leaf_count ? *leaves : NULL);
}

Operand zero_of(const Compiler *c, const Type *type)
{
    const Leaf *leaves = leaves_of(c, type);
    Value **values = ARENA_NEW(c->arena, Value *, type->leaf_count);
    for (size_t i = 0; i < type->leaf_count; i++)
        values[i] = ssa_integer(c->ssa, leaves[i].form, 0);
    return from_leaves(type, values);
}
