/* Values that only move lanes and bits about. */
#include "jit/ssa/ssa.h"

#include <string.h>

/* Where a lane was before any pair, and perhaps before any shuffle. */
static Source origin(Source source, bool passes_shuffles)
{
    for (;;) {
        Value *value = source.value = ssa_resolved(source.value);
        if (value->opcode == OP_PAIR) {
            size_t half = value->form.count / 2;
            source = (Source){value->inputs[source.lane >= half], source.lane % half};
        } else if (value->opcode == OP_COMPOSE && (passes_shuffles || value->input_count == 1)) {
            Pick pick = ((const Pick *)value->data)[source.lane];
            source = (Source){value->inputs[pick.input], pick.lane};
        } else {
            return source;
        }
    }
}

/* Returns how many values they lie in. */
static size_t find_origins(const Source *sources, size_t count, bool passes_shuffles,
                           Source *origins)
{
    size_t values = 0;
    for (size_t i = 0; i < count; i++) {
        origins[i] = origin(sources[i], passes_shuffles);
        size_t same = i;
        while (same > 0 && origins[same - 1].value != origins[i].value)
            same--;
        values += same == 0;
    }
    return values;
}

/* Shuffles in stages, as for a transpose, are quicker than one from many vectors. And lanes that
 * are picked out may be on their way to the next stage. */
static void choose_origins(const Source *sources, size_t count, Source *origins)
{
    size_t nearest = find_origins(sources, count, false, origins);
    bool picks_out = nearest == 1 && origins[0].value->form.count > count;
    size_t furthest = find_origins(sources, count, true, origins);
    bool is_whole = furthest == 1 && (origins[0].value->form.count <= count ||
                                      origins[0].value->opcode == OP_CONSTANT);
    bool has_vectors = false;
    for (size_t i = 0; i < count; i++)
        has_vectors |= origins[i].value->form.count > 1 && origins[i].value->opcode != OP_CONSTANT;
    if (picks_out ? !is_whole : has_vectors && furthest > (nearest > 2 ? nearest : 2))
        find_origins(sources, count, false, origins);
}

/* Puts all constant lanes in one constant, each in its own place. */
static void gather_constants(Ssa *ssa, Source *sources, Form form)
{
    char bytes[WIDEST_VECTOR] = {0};
    size_t size = lane_bytes(form.lane), found = 0;
    for (size_t i = 0; i < form.count; i++) {
        if (sources[i].value->opcode != OP_CONSTANT)
            continue;
        const char *data = sources[i].value->data;
        memcpy(bytes + i * size, data + sources[i].lane * size, size);
        found++;
    }
    Value *constant = found ? ssa_constant(ssa, form, bytes) : NULL;
    for (size_t i = 0; constant && i < form.count; i++) {
        if (sources[i].value->opcode == OP_CONSTANT)
            sources[i] = (Source){constant, i};
    }
}

/* The scalar in every lane, if it comes from scalars by a few simple steps; or NULL. */
static Value *as_scalar(Ssa *ssa, Value *value, int depth)
{
    Form form = form_of(value->form.lane, 1);
    int64_t number;
    if (ssa_is_uniform(value, &number))
        return ssa_integer(ssa, form, number);
    bool is_simple =
        value->opcode == OP_BITCAST
            ? value->inputs[0]->form.count == value->form.count
            : (value->opcode >= OP_ADD && value->opcode <= OP_SUBTRACT) ||
                  (value->opcode >= OP_SHIFT_LEFT && value->opcode <= OP_SHIFT_RIGHT_UNSIGNED);
    if (!is_simple || !depth)
        return ssa_splatted(ssa, value);
    Value *a = as_scalar(ssa, value->inputs[0], depth - 1);
    if (value->opcode == OP_BITCAST)
        return a ? ssa_bitcast(ssa, a, form) : NULL;
    Value *b = a ? as_scalar(ssa, value->inputs[1], depth - 1) : NULL;
    return b ? ssa_binary(ssa, value->opcode, a, b) : NULL;
}

static Value *intern_pair(Ssa *ssa, Value *low, Value *high)
{
    Form form = form_of(low->form.lane, 2 * (size_t)low->form.count);
    return ssa_intern(ssa, (Value){OP_PAIR, form, 2, .inputs = (Value *[]){low, high}}, 0);
}

Value *ssa_compose(Ssa *ssa, const Source *sources, size_t count)
{
    Form form = form_of(sources[0].value->form.lane, count);
    if (form_bytes(form) > ssa->machine->vector_bytes) {
        Value *low = ssa_compose(ssa, sources, count / 2);
        return intern_pair(ssa, low, ssa_compose(ssa, sources + count / 2, count / 2));
    }
    Source origins[WIDEST_VECTOR];
    origins[0] = sources[0];
    choose_origins(sources, count, origins);
    Value *scalar =
        count == 1 && origins[0].value->form.count > 1 ? as_scalar(ssa, origins[0].value, 6) : NULL;
    if (scalar)
        return scalar;
    Value *loaded = count > 1 ? ssa_load_together(ssa, origins, count) : NULL;
    if (loaded)
        return loaded;
    gather_constants(ssa, origins, form);

    Value *inputs[WIDEST_VECTOR] = {origins[0].value};
    Pick picks[WIDEST_VECTOR];
    uint32_t input_count = 1;
    bool is_in_order = true;
    for (size_t i = 0; i < count; i++) {
        size_t input = 0;
        while (input < input_count && inputs[input] != origins[i].value)
            input++;
        if (input == input_count)
            inputs[input_count++] = origins[i].value;
        picks[i] = (Pick){(uint8_t)input, (uint8_t)origins[i].lane};
        is_in_order &= origins[i].lane == i;
    }
    if (input_count == 1 && is_in_order && inputs[0]->form.count == count)
        return inputs[0];
    Value model = {OP_COMPOSE, form, input_count, .inputs = inputs, .data = picks};
    return ssa_intern(ssa, model, count * sizeof(Pick));
}

Value *ssa_lanes(Ssa *ssa, Value *value, size_t first, size_t count)
{
    Source sources[WIDEST_VECTOR];
    sources[0] = (Source){value, first};
    for (size_t i = 1; i < count; i++)
        sources[i] = (Source){value, first + i};
    return ssa_compose(ssa, sources, count);
}

Value *ssa_half(Ssa *ssa, Value *value, size_t which)
{
    size_t half = value->form.count / 2;
    if (value->opcode == OP_PAIR)
        return ssa_resolved(value->inputs[which]);
    return ssa_lanes(ssa, value, which * half, half);
}

Value *ssa_pair(Ssa *ssa, Value *low, Value *high)
{
    if (2 * form_bytes(low->form) > ssa->machine->vector_bytes)
        return intern_pair(ssa, low, high);
    Source sources[WIDEST_VECTOR] = {{low, 0}};
    size_t half = low->form.count;
    for (size_t i = 0; i < half; i++) {
        sources[i] = (Source){low, i};
        sources[half + i] = (Source){high, i};
    }
    return ssa_compose(ssa, sources, 2 * half);
}

Value *ssa_splat(Ssa *ssa, Value *scalar, size_t count)
{
    if (count * form_bytes(scalar->form) > ssa->machine->vector_bytes) {
        Value *half = ssa_splat(ssa, scalar, count / 2);
        return intern_pair(ssa, half, half);
    }
    Source sources[WIDEST_VECTOR];
    sources[0] = (Source){scalar, 0};
    for (size_t i = 1; i < count; i++)
        sources[i] = sources[0];
    return ssa_compose(ssa, sources, count);
}

Value *ssa_splatted(Ssa *ssa, Value *value)
{
    if (value->opcode == OP_PAIR && value->inputs[0] == value->inputs[1])
        return ssa_splatted(ssa, value->inputs[0]);
    bool is_splat =
        value->opcode == OP_COMPOSE && value->input_count == 1 && value->inputs[0]->form.count == 1;
    return is_splat ? value->inputs[0] : NULL;
}

Value *ssa_bitcast(Ssa *ssa, Value *value, Form form)
{
    value = ssa_resolved(value);
    if (forms_equal(value->form, form))
        return value;
    if (value->opcode == OP_BITCAST)
        return ssa_bitcast(ssa, value->inputs[0], form);
    if (value->opcode == OP_CONSTANT)
        return ssa_constant(ssa, form, value->data);
    if (value->opcode != OP_PAIR)
        return ssa_intern(ssa, (Value){OP_BITCAST, form, 1, .inputs = &value}, 0);
    form.count /= 2;
    Value *low = ssa_bitcast(ssa, value->inputs[0], form);
    return intern_pair(ssa, low, ssa_bitcast(ssa, value->inputs[1], form));
}

Value *ssa_signs(Ssa *ssa, Value *value, bool counts)
{
    return ssa_intern(ssa, (Value){OP_SIGNS, {I32, 1}, 1, .inputs = &value, .number = counts}, 0);
}
