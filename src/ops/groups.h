/* The groups of functions, each declared in a folder of its own. */
#ifndef CLAVE_OPS_GROUPS_H
#define CLAVE_OPS_GROUPS_H

#include "compiler/frontend/function.h"

extern const FunctionGroup maths_functions, elementwise_functions, cast_functions, making_functions,
    random_functions, shaping_functions, shifting_functions, reduction_functions, sorting_functions,
    unique_functions, quantile_functions, searching_functions, scanning_functions,
    counting_functions, adding_functions, series_functions, adjustment_functions, filter_functions,
    tone_functions, feature_functions, geometry_functions, blending_functions, drawing_functions,
    operator_functions, float_functions, type_functions, axis_functions, broadcasting_functions,
    joining_functions, taking_functions, matrix_functions, product_functions,
    linear_algebra_functions, statistics_functions, calculus_functions, polynomial_functions,
    complex_functions, complex_array_functions, fourier_functions, calendar_functions,
    table_functions;

/* A `build` for a function that is just the Operation in its `detail`. */
Value build_operation(const Call *call);

/* For groups that are built on them. */
extern const Operation operation_floor, operation_isnan;

#endif
