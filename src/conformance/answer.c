#include "conformance/answer.h"

#include "core/error.h"

#include <clave/unstable/core.h>
#include <math.h>
#include <stdlib.h>

static clave_type part_of(clave_type type)
{
    return type == CLAVE_C64 ? CLAVE_F32 : type == CLAVE_C128 ? CLAVE_F64 : type;
}

clave_status answer_read(clave_array *array, Answer *answer)
{
    clave_type type = part_of(clave_array_type(array));
    size_t size = clave_type_size(type);
    size_t bytes = (size_t)clave_array_size(array) * clave_type_size(clave_array_type(array));
    *answer = (Answer){type, bytes / size, calloc(bytes / size + 1, sizeof(double))};
    char *elements = malloc(bytes + 1);
    clave_status status =
        elements && answer->values ? clave_array_read(array, elements, bytes) : FAIL_NO_MEMORY();
    for (size_t i = 0; i < answer->count && status == CLAVE_OK; i++)
        status = clave_element_convert(type, elements + i * size, CLAVE_F64, &answer->values[i]);
    free(elements);
    return status;
}

static double norm_of(const Answer *answer)
{
    double squares = 0;
    for (size_t i = 0; i < answer->count; i++)
        squares += isfinite(answer->values[i]) ? answer->values[i] * answer->values[i] : 0;
    return sqrt(squares);
}

/* The direction of the array, along one that is random, and the logarithm of its length. */
double answer_fingerprint(const Answer *answer)
{
    double along = 0, norm = norm_of(answer);
    uint64_t state = 1;
    for (size_t i = 0; i < answer->count; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        double value = isfinite(answer->values[i]) ? answer->values[i] : norm;
        along += state >> 63 ? value : -value;
    }
    return along / norm + log(norm);
}

static double allowed_error(clave_type type, double size, double tolerance)
{
    if (type == CLAVE_UNORM8)
        return 1.5 / UINT8_MAX;
    return type == CLAVE_F16 || type == CLAVE_F32 || type == CLAVE_F64 ? tolerance * size : 0;
}

clave_status answer_compare(const Answer *found, const Answer *expected, double tolerance)
{
    if (found->count != expected->count)
        return FAIL(CLAVE_ERROR_DATA, "it has %zu elements, not %zu", found->count,
                    expected->count);
    double typical = norm_of(expected) / sqrt((double)expected->count);
    size_t wrong = 0, first = 0;
    for (size_t i = expected->count; i-- > 0;) {
        double value = found->values[i], right = expected->values[i];
        double allowed = allowed_error(expected->type, fmax(fabs(right), typical), tolerance);
        if (isfinite(right) ? fabs(value - right) <= allowed
                            : value == right || (isnan(value) && isnan(right)))
            continue;
        wrong++;
        first = i;
    }
    return wrong
               ? FAIL(CLAVE_ERROR_DATA, "element %zu is %.9g, not %.9g, and %zu of %zu are wrong",
                      first, found->values[first], expected->values[first], wrong, expected->count)
               : CLAVE_OK;
}
