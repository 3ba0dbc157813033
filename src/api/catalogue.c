#include "api/catalogue.h"

#include "ops/groups.h"

#include <clave/unstable/core.h>

const FunctionGroup *const all_functions[] = {
    &maths_functions,          &elementwise_functions,   &float_functions,
    &operator_functions,       &cast_functions,          &type_functions,
    &complex_functions,        &complex_array_functions, &making_functions,
    &random_functions,         &shaping_functions,       &axis_functions,
    &broadcasting_functions,   &joining_functions,       &taking_functions,
    &shifting_functions,       &matrix_functions,        &product_functions,
    &linear_algebra_functions, &reduction_functions,     &statistics_functions,
    &sorting_functions,        &unique_functions,        &quantile_functions,
    &searching_functions,      &scanning_functions,      &calendar_functions,
    &table_functions,          &counting_functions,      &adding_functions,
    &series_functions,         &calculus_functions,      &polynomial_functions,
    &fourier_functions,        &adjustment_functions,    &tone_functions,
    &filter_functions,         &feature_functions,       &geometry_functions,
    &blending_functions,       &drawing_functions,       NULL,
};

int32_t clave_function_at(size_t index, clave_function_info *out)
{
    for (Catalogue group = all_functions; *group; index -= (*group++)->count) {
        if (index >= (*group)->count)
            continue;
        const Function *function = &(*group)->functions[index];
        *out = (clave_function_info){function->name,       function->alias, (*group)->name,
                                     function->parameters, function->help,  function->example,
                                     function->prints};
        return 1;
    }
    return 0;
}
