#include "runtime/options.h"

clave_options options_over(const clave_options *given, clave_options defaults)
{
    if (given && given->f32)
        defaults.f32 = given->f32;
    if (given && given->fast_math)
        defaults.fast_math = given->fast_math;
    if (given && given->memory_limit)
        defaults.memory_limit = given->memory_limit;
    if (given && given->date_orders)
        defaults.date_orders = given->date_orders;
    return defaults;
}
