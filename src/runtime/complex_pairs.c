#include "runtime/complex_pairs.h"

Array array_as_pairs(const Array *array)
{
    Array pairs = *array;
    Layout *layout = &pairs.layout;
    if (!type_is_complex(layout->type))
        return pairs;
    for (int64_t axis = 0; axis < layout->shape.rank; axis++)
        layout->strides[axis] *= 2;
    layout->strides[layout->shape.rank] = 1;
    layout->shape.lengths[layout->shape.rank++] = 2;
    layout->offset *= 2;
    layout->type = type_info[layout->type].stored_as;
    return pairs;
}

void array_join_pairs(Array *pairs)
{
    Layout *layout = &pairs->layout;
    layout->shape.rank--;
    layout->shape.lengths[layout->shape.rank] = layout->strides[layout->shape.rank] = 0;
    for (int64_t axis = 0; axis < layout->shape.rank; axis++)
        layout->strides[axis] /= 2;
    layout->offset /= 2;
    layout->type = type_complex_of(layout->type);
}

typedef struct Passing {
    Request *request;
    Arena *arena;
} Passing;

static const Layout *pairs_for(Arena *arena, const Layout *layout)
{
    Array *pairs = ARENA_NEW(arena, Array, 1);
    *pairs = array_as_pairs(array_of(layout));
    return &pairs->layout;
}

static bool is_complex_array(const Input *input)
{
    return input->kind == INPUT_ARRAY && type_is_complex(input->layout->type);
}

static void pass_inputs(void *state)
{
    const Passing *passing = state;
    Request *request = passing->request;
    size_t count = request->input_count + request->intermediate_count;
    Input *inputs = ARENA_NEW(passing->arena, Input, count);
    for (size_t i = 0; i < count; i++) {
        inputs[i] = request->inputs[i];
        if (is_complex_array(&inputs[i])) {
            inputs[i].is_complex = true;
            inputs[i].layout = pairs_for(passing->arena, inputs[i].layout);
        }
    }
    request->inputs = inputs;
}

static void pass_outputs(void *state)
{
    const Passing *passing = state;
    Request *request = passing->request;
    const Layout **outputs = ARENA_NEW(passing->arena, const Layout *, request->result_count);
    bool *are_complex = ARENA_NEW(passing->arena, bool, request->result_count);
    for (size_t i = 0; i < request->result_count; i++) {
        are_complex[i] = type_is_complex(request->outputs[i]->type);
        outputs[i] = pairs_for(passing->arena, request->outputs[i]);
    }
    request->outputs = outputs;
    request->outputs_are_complex = are_complex;
}

clave_status request_pass_pairs(Request *request, Arena *arena)
{
    bool has_input = false, has_output = false;
    for (size_t i = 0; i < request->input_count; i++)
        has_input |= is_complex_array(&request->inputs[i]);
    for (size_t i = 0; request->outputs && i < request->result_count; i++)
        has_output |= type_is_complex(request->outputs[i]->type);
    if (has_input)
        TRY(arena_attempt(arena, pass_inputs, &(Passing){request, arena}));
    return has_output ? arena_attempt(arena, pass_outputs, &(Passing){request, arena}) : CLAVE_OK;
}
