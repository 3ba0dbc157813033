/* The public calls that evaluate a formula in one step. */
#include "runtime/handle.h"
#include "runtime/run.h"

#include <stdlib.h>

enum { INPUTS_ON_STACK = 16 };

static clave_status fill_inputs(const clave_context *context, size_t count,
                                const char *const *names, clave_array *const *arrays, Input *inputs)
{
    for (size_t i = 0; i < count; i++) {
        if (!names || !arrays || !names[i])
            return FAIL(CLAVE_ERROR_ARGUMENT, "input %zu has no name or no array", i);
        TRY(handle_check(context, arrays[i], names[i]));
        inputs[i] = (Input){names[i], INPUT_ARRAY, .layout = &arrays[i]->array.layout,
                            .categories = arrays[i]->array.storage->categories,
                            .time = arrays[i]->array.storage->time};
    }
    return CLAVE_OK;
}

/* Into `output` if that has storage, and otherwise into a new array there. */
static clave_status evaluate(clave_context *context, const char *formula, size_t count,
                             const char *const *names, clave_array *const *arrays, Array *output)
{
    Input few[INPUTS_ON_STACK];
    Input *inputs = count <= INPUTS_ON_STACK ? few : calloc(count, sizeof *inputs);
    clave_status status =
        inputs ? fill_inputs(context, count, names, arrays, inputs) : FAIL_NO_MEMORY();
    if (status == CLAVE_OK)
        status = run_one_result(context, (Request){formula, inputs, count}, output);
    if (inputs != few)
        free(inputs);
    return status;
}

clave_status clave_eval(clave_context *context, const char *formula, size_t count,
                        const char *const *names, clave_array *const *inputs, clave_array **result)
{
    REQUIRE(result);
    clave_array *handle = context && formula ? handle_create(context) : NULL;
    clave_status status = CLAVE_OK;
    if (!context || !formula)
        status = FAIL(CLAVE_ERROR_ARGUMENT, "clave_eval: the context or the formula is NULL");
    else
        status = handle ? evaluate(context, formula, count, names, inputs, &handle->array)
                        : FAIL_NO_MEMORY();
    if (status != CLAVE_OK)
        clave_array_release(handle);
    /* Set last, since `result` may point at one of the inputs. */
    *result = status == CLAVE_OK ? handle : NULL;
    return status;
}

clave_status clave_eval_into(clave_context *context, const char *formula, size_t count,
                             const char *const *names, clave_array *const *inputs,
                             clave_array *output)
{
    REQUIRE(context);
    REQUIRE(formula);
    TRY(handle_check(context, output, "the output"));
    return evaluate(context, formula, count, names, inputs, &output->array);
}

clave_status clave_eval_host(clave_context *context, const char *formula, size_t count,
                             const char *const *names, const clave_type *types,
                             const int64_t *lengths, const void *const *inputs,
                             clave_type output_type, int64_t output_length, void *output)
{
    if (count && (!types || !lengths || !inputs))
        return FAIL(CLAVE_ERROR_ARGUMENT, "clave_eval_host: types, lengths or inputs is NULL");
    clave_array **arrays = calloc(count + 1, sizeof *arrays);
    if (!arrays)
        return FAIL_NO_MEMORY();
    clave_status status =
        clave_array_borrow(context, output_type, 1, &output_length, NULL, output, &arrays[count]);
    for (size_t i = 0; i < count && status == CLAVE_OK; i++)
        status = clave_array_borrow(context, types[i], 1, &lengths[i], NULL, (void *)inputs[i],
                                    &arrays[i]);
    if (status == CLAVE_OK) {
        status = clave_eval_into(context, formula, count, names, arrays, arrays[count]);
        /* Even after a failure, no queued work may outlast the caller's memory. */
        clave_status waited = clave_array_wait(arrays[count]);
        status = status == CLAVE_OK ? waited : status;
    }
    for (size_t i = 0; i <= count; i++)
        clave_array_release(arrays[i]);
    free(arrays);
    return status;
}
