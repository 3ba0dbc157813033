#include "formula/operation.h"

#include <math.h>

Number operation_on_host(const Operation *operation, const Number *operands)
{
    if (operation->on_numbers)
        return operation->on_numbers(operands);
    return number_float(operation->on_real
                            ? operation->on_real(operands[0].real)
                            : operation->on_reals(operands[0].real, operands[1].real));
}

const Operation operation_add = {
    "+", 2, {[KIND_BOOL] = {"$0 | $1"}, FOR_NUMBERS("$0 + $1")}, .on_numbers = number_add};

const Operation operation_subtract = {
    "-", 2, {FOR_NUMBERS("$0 - $1")}, .on_numbers = number_subtract};

const Operation operation_multiply = {
    "*", 2, {[KIND_BOOL] = {"$0 & $1"}, FOR_NUMBERS("$0 * $1")}, .on_numbers = number_multiply};

const Operation operation_divide = {
    "/", 2, {[KIND_FLOAT] = {"$0 / $1"}}, .needs_float = true, .on_numbers = number_divide};

const Operation operation_floor_divide = {
    "//",
    2,
    {FOR_INTEGERS("floor_divide_$T($0, $1)", INTEGER_HELPERS), [KIND_FLOAT] =
                                                                   {"floor_divide_$T($0, $1)",
                                                                    FLOAT_HELPERS, "basic"}},
    .widens_bool = true,
    .on_numbers = number_floor_divide};

const Operation operation_remainder = {
    "%",
    2,
    {FOR_INTEGERS("remainder_$T($0, $1)", INTEGER_HELPERS), [KIND_FLOAT] = {"remainder_$T($0, $1)",
                                                                            FLOAT_HELPERS,
                                                                            "basic"}},
    .widens_bool = true,
    .on_numbers = number_remainder};

const Operation operation_power = {
    "**",
    2,
    {FOR_INTEGERS("power_$T($0, $1)", INTEGER_HELPERS), [KIND_FLOAT] = {"pow$F($0, $1)", NULL,
                                                                        "pow"}},
    .widens_bool = true,
    .on_numbers = number_power};

const Operation operation_negate = {"-", 1, {FOR_NUMBERS("-$0")}, .on_numbers = number_negate};

const Operation operation_sqrt = {"sqrt",
                                  1,
                                  {[KIND_FLOAT] = {"sqrt$F($0)", NULL, "basic"}},
                                  .needs_float = true,
                                  .on_real = sqrt};

/* True is -1, so bools compare the other way round. */
#define COMPARISON(symbol, for_bool, on_host)                                                      \
    {                                                                                              \
        symbol, 2, {[KIND_BOOL] = {for_bool}, FOR_NUMBERS("CONVERT($R, $0 " symbol " $1)")},       \
            .gives_bool = true, .on_numbers = on_host                                              \
    }

const Operation operation_less = COMPARISON("<", "~$0 & $1", number_less);
const Operation operation_less_equal = COMPARISON("<=", "~$0 | $1", number_less_equal);
const Operation operation_equal = COMPARISON("==", "~($0 ^ $1)", number_equal);
const Operation operation_not_equal = COMPARISON("!=", "$0 ^ $1", number_not_equal);

#define BITWISE(name, arity, text, on_host)                                                        \
    {                                                                                              \
        name, arity, {[KIND_BOOL] = {text}, FOR_INTEGERS(text)}, .on_numbers = on_host             \
    }

const Operation operation_and = BITWISE("&", 2, "$0 & $1", number_and);
const Operation operation_or = BITWISE("|", 2, "$0 | $1", number_or);
const Operation operation_xor = BITWISE("xor", 2, "$0 ^ $1", number_xor);
const Operation operation_invert = BITWISE("~", 1, "~$0", number_invert);

const Operation operation_shift_left = {"<<",
                                        2,
                                        {FOR_INTEGERS("shift_left_$T($0, $1)", INTEGER_HELPERS)},
                                        .widens_bool = true,
                                        .on_numbers = number_shift_left};

const Operation operation_shift_right = {">>",
                                         2,
                                         {FOR_INTEGERS("shift_right_$T($0, $1)", INTEGER_HELPERS)},
                                         .widens_bool = true,
                                         .on_numbers = number_shift_right};

const Operation operation_minimum = {"minimum",
                                     2,
                                     {[KIND_BOOL] = {"$0 & $1"},
                                      FOR_INTEGERS("$0 < $1 ? $0 : $1"),
                                      [KIND_FLOAT] = {"($0 < $1) | ($0 != $0) ? $0 : $1"}},
                                     .on_numbers = number_minimum};

const Operation operation_maximum = {"maximum",
                                     2,
                                     {[KIND_BOOL] = {"$0 | $1"},
                                      FOR_INTEGERS("$0 > $1 ? $0 : $1"),
                                      [KIND_FLOAT] = {"($0 > $1) | ($0 != $0) ? $0 : $1"}},
                                     .on_numbers = number_maximum};

const Operation operation_select = {
    "where",
    3,
    {[KIND_BOOL] = {"$0 ? $1 : $2"}, FOR_NUMBERS("CONVERT($M, $0) ? $1 : $2")},
    .on_numbers = number_select};
