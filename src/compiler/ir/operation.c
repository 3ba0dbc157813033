#include "compiler/ir/operation.h"

#include <math.h>
#include <string.h>

int code_operations(const Code *code)
{
    if (code->maths && strcmp(code->maths, "basic") != 0)
        return MATHS_OPERATIONS;
    bool divides =
        code == &operation_divide.code[KIND_FLOAT] || code == &operation_sqrt.code[KIND_FLOAT];
    return code->helper || divides ? HELPER_OPERATIONS : 1;
}

Number operation_on_host(const Operation *operation, const Number *operands)
{
    if (operation->on_numbers)
        return operation->on_numbers(operands);
    return number_float(operation->on_real
                            ? operation->on_real(operands[0].real)
                            : operation->on_reals(operands[0].real, operands[1].real));
}

const Operation operation_add = {
    .name = "+",
    .arity = 2,
    FOR_BOOLS("$0 | $1"),
    FOR_NUMBERS("$0 + $1"),
    .on_numbers = number_add,
};

const Operation operation_subtract = {
    .name = "-",
    .arity = 2,
    FOR_NUMBERS("$0 - $1"),
    .on_numbers = number_subtract,
};

const Operation operation_multiply = {
    .name = "*",
    .arity = 2,
    FOR_BOOLS("$0 & $1"),
    FOR_NUMBERS("$0 * $1"),
    .on_numbers = number_multiply,
};

const Operation operation_divide = {
    .name = "/",
    .arity = 2,
    FOR_FLOATS("$0 / $1"),
    .needs_float = true,
    .on_numbers = number_divide,
};

const Operation operation_floor_divide = {
    .name = "//",
    .arity = 2,
    FOR_INTEGERS("floor_divide_$T($0, $1)", INTEGER_HELPERS),
    FOR_FLOATS("floor_divide_$T($0, $1)", FLOAT_HELPERS, "basic"),
    .widens_bool = true,
    .on_numbers = number_floor_divide,
};

const Operation operation_remainder = {
    .name = "%",
    .arity = 2,
    FOR_INTEGERS("remainder_$T($0, $1)", INTEGER_HELPERS),
    FOR_FLOATS("remainder_$T($0, $1)", FLOAT_HELPERS, "basic"),
    .widens_bool = true,
    .on_numbers = number_remainder,
};

/* NVIDIA's pow misses results that a float holds exactly, such as 4 ** -2. */
const Operation operation_power = {
    .name = "**",
    .arity = 2,
    FOR_INTEGERS("power_$T($0, $1)", INTEGER_HELPERS),
    FOR_FLOATS("pow$F($0, $1)", NULL, "pow", .distrusts_driver = true),
    .widens_bool = true,
    .on_numbers = number_power,
};

const Operation operation_negate = {
    .name = "-",
    .arity = 1,
    FOR_NUMBERS("-$0"),
    .on_numbers = number_negate,
};

const Operation operation_sqrt = {
    .name = "sqrt",
    .arity = 1,
    FOR_FLOATS("sqrt$F($0)", NULL, "basic"),
    .needs_float = true,
    .on_real = sqrt,
};

/* True is -1, so bools compare the other way round. */
#define COMPARISON(symbol, for_bools)                                                              \
    symbol, 2, FOR_BOOLS(for_bools), FOR_NUMBERS("CONVERT($R, $0 " symbol " $1)"),                 \
        .gives_bool = true

const Operation operation_less = {COMPARISON("<", "~$0 & $1"), .on_numbers = number_less};
const Operation operation_less_equal = {COMPARISON("<=", "~$0 | $1"),
                                        .on_numbers = number_less_equal};
const Operation operation_equal = {COMPARISON("==", "~($0 ^ $1)"), .on_numbers = number_equal};
const Operation operation_not_equal = {COMPARISON("!=", "$0 ^ $1"), .on_numbers = number_not_equal};

#define FOR_BITS(text) FOR_BOOLS(text), FOR_INTEGERS(text)

const Operation operation_and = {"&", 2, FOR_BITS("$0 & $1"), .on_numbers = number_and};
const Operation operation_or = {"|", 2, FOR_BITS("$0 | $1"), .on_numbers = number_or};
const Operation operation_xor = {"xor", 2, FOR_BITS("$0 ^ $1"), .on_numbers = number_xor};
const Operation operation_invert = {"~", 1, FOR_BITS("~$0"), .on_numbers = number_invert};

const Operation operation_shift_left = {
    .name = "<<",
    .arity = 2,
    FOR_INTEGERS("shift_left_$T($0, $1)", INTEGER_HELPERS),
    .widens_bool = true,
    .on_numbers = number_shift_left,
};

const Operation operation_shift_right = {
    .name = ">>",
    .arity = 2,
    FOR_INTEGERS("shift_right_$T($0, $1)", INTEGER_HELPERS),
    .widens_bool = true,
    .on_numbers = number_shift_right,
};

const Operation operation_minimum = {
    .name = "minimum",
    .arity = 2,
    FOR_BOOLS("$0 & $1"),
    FOR_INTEGERS("$0 < $1 ? $0 : $1"),
    FOR_FLOATS("(($0 < $1) | ($0 != $0)) ? $0 : $1"),
    .on_numbers = number_minimum,
};

const Operation operation_maximum = {
    .name = "maximum",
    .arity = 2,
    FOR_BOOLS("$0 | $1"),
    FOR_INTEGERS("$0 > $1 ? $0 : $1"),
    FOR_FLOATS("(($0 > $1) | ($0 != $0)) ? $0 : $1"),
    .on_numbers = number_maximum,
};

const Operation operation_select = {
    .name = "where",
    .arity = 3,
    FOR_BOOLS("$0 ? $1 : $2"),
    FOR_NUMBERS("CONVERT($M, $0) ? $1 : $2"),
    .on_numbers = number_select,
};
