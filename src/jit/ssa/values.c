/* The table that makes each value once, and constants. */
#include "core/hash.h"
#include "jit/ssa/ssa.h"

#include <string.h>

enum { FIRST_BUCKETS = 256 };

static size_t bytes_of_data(const Value *value)
{
    if (value->opcode == OP_COMPOSE)
        return value->form.count * sizeof(Pick);
    return value->opcode == OP_CONSTANT ? form_bytes(value->form) : 0;
}

static Value **bucket_of(const Ssa *ssa, const Value *value)
{
    uint64_t hash = (uint64_t)value->opcode << 16 | value->form.lane << 8 | value->form.count;
    for (size_t i = 0; i < value->input_count; i++)
        hash = hash * 0x01000193 + value->inputs[i]->id;
    size_t bytes = bytes_of_data(value);
    hash += bytes ? hash_bytes(value->data, bytes) : (uintptr_t)value->data;
    return &ssa->buckets[(hash * 0x9E3779B97F4A7C15 >> 32) & (ssa->bucket_count - 1)];
}

static bool are_alike(const Value *a, const Value *b)
{
    if (a->opcode != b->opcode || !forms_equal(a->form, b->form) || a->number != b->number ||
        a->input_count != b->input_count)
        return false;
    for (size_t i = 0; i < a->input_count; i++) {
        if (a->inputs[i] != b->inputs[i])
            return false;
    }
    size_t bytes = bytes_of_data(a);
    return bytes ? memcmp(a->data, b->data, bytes) == 0 : a->data == b->data;
}

static void grow_table(Ssa *ssa)
{
    Value **old = ssa->buckets;
    size_t old_count = ssa->bucket_count;
    ssa->bucket_count = old_count ? 4 * old_count : FIRST_BUCKETS;
    ssa->buckets = ARENA_NEW(ssa->arena, Value *, ssa->bucket_count);
    for (size_t i = 0; i < old_count; i++) {
        while (old[i]) {
            Value *value = old[i], **bucket = bucket_of(ssa, value);
            old[i] = value->next_alike;
            value->next_alike = *bucket;
            *bucket = value;
        }
    }
}

Value *ssa_add_value(Ssa *ssa, Value model)
{
    size_t bytes = sizeof(Value) + model.input_count * sizeof(Value *);
    Value *value = arena_allocate(ssa->arena, 1, bytes);
    *value = model;
    value->id = (uint32_t)ssa->values.count;
    value->inputs = (Value **)(value + 1);
    for (size_t i = 0; i < model.input_count; i++)
        value->inputs[i] = model.inputs[i];
    LIST_PUSH(ssa->arena, ssa->values, value);
    return value;
}

Value *ssa_intern(Ssa *ssa, Value model, size_t data_bytes)
{
    if (ssa->values.count >= ssa->bucket_count)
        grow_table(ssa);
    Value **bucket = bucket_of(ssa, &model);
    for (Value *value = *bucket; value; value = value->next_alike) {
        if (are_alike(value, &model))
            return value;
    }
    if (data_bytes)
        model.data = memcpy(arena_allocate(ssa->arena, 1, data_bytes), model.data, data_bytes);
    model.next_alike = *bucket;
    return *bucket = ssa_add_value(ssa, model);
}

Value *ssa_constant(Ssa *ssa, Form form, const void *bytes)
{
    size_t size = form_bytes(form);
    if (size <= ssa->machine->vector_bytes)
        return ssa_intern(ssa, (Value){OP_CONSTANT, form, .data = bytes}, size);
    form.count /= 2;
    Value *low = ssa_constant(ssa, form, bytes);
    return ssa_pair(ssa, low, ssa_constant(ssa, form, (const char *)bytes + size / 2));
}

/* Every host that Clave runs on is little-endian. */
Value *ssa_integer(Ssa *ssa, Form form, int64_t number)
{
    char bytes[WIDEST_VECTOR + sizeof number];
    for (size_t i = 0; i < form.count; i++)
        memcpy(bytes + i * lane_bytes(form.lane), &number, sizeof number);
    return ssa_constant(ssa, form, bytes);
}

Value *ssa_real(Ssa *ssa, Form form, double number)
{
    float single = (float)number;
    int64_t bits = 0;
    if (form.lane == F32)
        memcpy(&bits, &single, sizeof single);
    else
        memcpy(&bits, &number, sizeof number);
    return ssa_integer(ssa, form, bits);
}

bool ssa_is_uniform(const Value *value, int64_t *number)
{
    if (value->opcode == OP_PAIR && value->inputs[0] == value->inputs[1])
        return ssa_is_uniform(value->inputs[0], number);
    if (value->opcode != OP_CONSTANT)
        return false;
    const char *bytes = value->data;
    size_t size = lane_bytes(value->form.lane);
    if (value->form.count > 1 && memcmp(bytes, bytes + size, form_bytes(value->form) - size) != 0)
        return false;
    *number = bytes[size - 1] & 0x80 ? -1 : 0;
    memcpy(number, bytes, size);
    return true;
}

bool ssa_is(const Value *value, int64_t number)
{
    int64_t found;
    return ssa_is_uniform(value, &found) && found == number;
}

Value *ssa_address(Ssa *ssa, Opcode opcode, const void *data, int64_t number)
{
    return ssa_intern(ssa, (Value){opcode, {I64, 1}, .data = data, .number = number}, 0);
}
