/* Numbers that have no element type yet: literals, sizes, and what is computed from them alone.
 * The host computes them as Python would, and they adapt to the array beside them. An integer
 * whose magnitude passes 64 bits becomes a float. */
#ifndef CLAVE_COMPILER_IR_NUMBER_H
#define CLAVE_COMPILER_IR_NUMBER_H

#include "compiler/ir/type.h"

/* Has no padding, so that it hashes as bytes. */
typedef struct Number {
    int32_t kind; /* KIND_BOOL, KIND_SIGNED or KIND_FLOAT */
    int32_t is_negative;
    uint64_t magnitude; /* with the sign, the value of a bool or an integer */
    double real;        /* the nearest double, for every kind */
} Number;

Number number_bool(bool value);
Number number_integer(int64_t value);
Number number_unsigned(uint64_t value);
Number number_float(double value);

bool number_identical(Number a, Number b);

/* Whether an integer keeps its value in `type`. Any number fits a float. */
bool number_fits(Number number, clave_type type);

/* An integer's low 64 bits, in two's complement. */
uint64_t number_bits(Number number);

/* The number as a cast to `type` leaves it. `type` is not one of those only for storage. */
Number number_cast(Number number, clave_type type);
/* Writes that as one element, a true bool as -1. */
void number_store(Number number, clave_type type, void *element);

typedef struct NumberText {
    char text[32];
} NumberText;

NumberText number_text(Number number);

/* The operators, each over an array of its operands. */
Number number_add(const Number *operands);
Number number_subtract(const Number *operands);
Number number_multiply(const Number *operands);
Number number_divide(const Number *operands);
Number number_floor_divide(const Number *operands);
Number number_remainder(const Number *operands);
Number number_power(const Number *operands);
Number number_negate(const Number *operands);
Number number_less(const Number *operands);
Number number_less_equal(const Number *operands);
Number number_equal(const Number *operands);
Number number_not_equal(const Number *operands);
Number number_and(const Number *operands);
Number number_or(const Number *operands);
Number number_xor(const Number *operands);
Number number_invert(const Number *operands);
Number number_shift_left(const Number *operands);
Number number_shift_right(const Number *operands);
Number number_minimum(const Number *operands);
Number number_maximum(const Number *operands);
Number number_select(const Number *operands);

#endif
