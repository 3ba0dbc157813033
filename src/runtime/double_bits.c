#include "runtime/double_bits.h"

#include "runtime/complex_pairs.h"

Array array_as_bits(const Array *array)
{
    Array seen = array_as_pairs(array);
    if (seen.layout.type == CLAVE_F64)
        seen.layout.type = CLAVE_U64;
    return seen;
}

typedef struct Passing {
    Request *request;
    Arena *arena;
} Passing;

/* Returns whether it has replaced the layout. */
static bool pass_bits(const Passing *passing, const Layout **layout)
{
    if ((*layout)->type != CLAVE_F64)
        return false;
    Array *seen = ARENA_NEW(passing->arena, Array, 1);
    *seen = array_as_bits(array_of(*layout));
    *layout = &seen->layout;
    return true;
}

static void pass_inputs(const Passing *passing)
{
    Request *request = passing->request;
    size_t count = request->input_count + request->intermediate_count;
    Input *inputs = ARENA_NEW(passing->arena, Input, count);
    for (size_t i = 0; i < count; i++) {
        inputs[i] = request->inputs[i];
        if (inputs[i].kind == INPUT_ARRAY)
            inputs[i].is_double_bits |= pass_bits(passing, &inputs[i].layout);
    }
    request->inputs = inputs;
}

static void pass_outputs(const Passing *passing)
{
    Request *request = passing->request;
    const Layout **outputs = ARENA_NEW(passing->arena, const Layout *, request->result_count);
    bool *are_bits = ARENA_NEW(passing->arena, bool, request->result_count);
    for (size_t i = 0; i < request->result_count; i++) {
        outputs[i] = request->outputs[i];
        are_bits[i] = pass_bits(passing, &outputs[i]);
    }
    request->outputs = outputs;
    request->outputs_are_double_bits = are_bits;
}

static void pass_all(void *state)
{
    const Passing *passing = state;
    pass_inputs(passing);
    if (passing->request->outputs && !passing->request->outputs_are_double_bits)
        pass_outputs(passing);
}

clave_status request_pass_double_bits(Request *request, const Executor *executor, Arena *arena)
{
    if (executor->tuning.target.has_double || !request->prefers_f32 || request->source)
        return CLAVE_OK;
    return arena_attempt(arena, pass_all, &(Passing){request, arena});
}
