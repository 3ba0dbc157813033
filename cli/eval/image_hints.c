#include "image_hints.h"

#include "../print/messages.h"
#include "../system/host.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_PRINTED_PIXELS = 1024, MAX_CHANNELS = 4, FAR_PAST_WHITE = 16 };

clave_status hint_before_printing(const FormulaJob *job, clave_array *const *results)
{
    const int64_t *shape = clave_array_shape(results[0]);
    if (job->arguments->flags[FLAG_OUTPUT] || job->outputs.targets[0].result_count > 1 ||
        clave_array_rank(results[0]) != 3 || shape[2] > MAX_CHANNELS ||
        shape[0] * shape[1] <= MAX_PRINTED_PIXELS)
        return CLAVE_OK;
    error_format("the result is an image of %" PRId64 " x %" PRId64 " pixels; -o picture.png saves "
                 "it, and -o - prints its numbers",
                 shape[1], shape[0]);
    if (host_is_terminal(STANDARD_OUTPUT))
        return CLAVE_ERROR_ARGUMENT;
    tell("%s", clave_last_error());
    return CLAVE_OK;
}

static clave_status to_maximum_float(clave_type type, size_t rank, const int64_t *shape,
                                     char formula[CLAVE_CONVERSION_CAPACITY])
{
    (void)rank, (void)shape;
    bool is_float = type >= CLAVE_F16 && type <= CLAVE_F64;
    snprintf(formula, CLAVE_CONVERSION_CAPACITY, is_float ? "f32(nanmax(a))" : "f32(0)");
    return CLAVE_OK;
}

/* 0 if it cannot be found. */
static float find_maximum(clave_formula *formula, size_t index)
{
    size_t count = clave_formula_result_count(formula);
    clave_array **results = calloc(count, sizeof *results);
    float maximum = 0;
    if (results && clave_formula_convert_result(formula, index, to_maximum_float) == CLAVE_OK &&
        clave_formula_run(formula, count, results) == CLAVE_OK)
        clave_array_read(results[index], &maximum, sizeof maximum);
    for (size_t i = 0; results && i < count; i++)
        clave_array_release(results[i]);
    free(results);
    return maximum;
}

void hint_at_overexposure(const FormulaJob *job)
{
    for (size_t i = 0; i < job->outputs.count; i++) {
        const OutputTarget *target = &job->outputs.targets[i];
        if (!clave_output_looks_overexposed(target->output))
            continue;
        float maximum = find_maximum(job->readers.formula, target->result);
        if (maximum >= FAR_PAST_WHITE) {
            tell("'%s' is mostly white, because 1 is white and the values reach %g; divide them "
                 "by %s, or use colormap",
                 target->path, maximum, maximum <= UINT8_MAX ? "255" : "their maximum");
            return;
        }
    }
}
