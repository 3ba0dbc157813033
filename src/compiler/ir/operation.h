/* Per-element operations: each says how the host computes it for numbers, and a kernel for
 * vectors. The operators are here, and functions declare more under src/ops. */
#ifndef CLAVE_COMPILER_IR_OPERATION_H
#define CLAVE_COMPILER_IR_OPERATION_H

#include "compiler/ir/number.h"

enum { MAX_OPERANDS = 3 };

/* An OpenCL C expression over vectors, in which:
 *
 *   $0 $1 $2   are the operands
 *   $T         is the last operand's type, such as float4, and $M the type of its comparisons
 *   $R         is the result's type
 *   $F         ends the name of a maths function, to choose Clave's own where the target wants it
 */
typedef struct Code {
    const char *text;
    const char *helper;    /* a template to instantiate for $T and $R; see program_text.h */
    const char *maths;     /* the family of its maths functions: compiler/codegen/maths/FAMILY.cl */
    bool distrusts_driver; /* Clave's maths serves on every target, except under fast-math */
} Code;

/* Rough costs, in simple operations. */
enum { HELPER_OPERATIONS = 8, MATHS_OPERATIONS = 20 };
int code_operations(const Code *code);

typedef struct Operation {
    const char *name;
    size_t arity;
    Code code[KIND_COUNT]; /* by the operands' kind; one without text is refused */
    const char *fast_code; /* for f32 under fast-math, with the driver's maths */
    bool needs_float;      /* integers are converted first */
    bool widens_bool;      /* bools count as i8 */
    bool gives_bool;
    /* One of these: */
    Number (*on_numbers)(const Number *operands);
    double (*on_real)(double);
    double (*on_reals)(double, double);
} Operation;

#define FOR_KIND(kind, ...) .code[kind] = {__VA_ARGS__}
#define FOR_BOOLS(...) FOR_KIND(KIND_BOOL, __VA_ARGS__)
#define FOR_INTEGERS(...) FOR_KIND(KIND_SIGNED, __VA_ARGS__), FOR_KIND(KIND_UNSIGNED, __VA_ARGS__)
#define FOR_FLOATS(...) FOR_KIND(KIND_FLOAT, __VA_ARGS__)
#define FOR_NUMBERS(...) FOR_INTEGERS(__VA_ARGS__), FOR_FLOATS(__VA_ARGS__)

#define INTEGER_HELPERS "compiler/codegen/kernels/integer.cl"
#define FLOAT_HELPERS "compiler/codegen/kernels/float.cl"

Number operation_on_host(const Operation *operation, const Number *operands);

extern const Operation operation_add, operation_subtract, operation_multiply, operation_divide,
    operation_floor_divide, operation_remainder, operation_power, operation_negate, operation_sqrt,
    operation_less, operation_less_equal, operation_equal, operation_not_equal, operation_and,
    operation_or, operation_xor, operation_invert, operation_shift_left, operation_shift_right,
    operation_minimum, operation_maximum, operation_select;

#endif
