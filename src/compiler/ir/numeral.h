/* A number in decimal, as a table has it: with more digits than any type holds, perhaps. */
#ifndef CLAVE_COMPILER_IR_NUMERAL_H
#define CLAVE_COMPILER_IR_NUMERAL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Numeral {
    double real;        /* the nearest */
    uint64_t magnitude; /* of its whole part, modulo 2^64 */
    bool is_negative, has_fraction;
    bool is_huge;        /* its magnitude has wrapped, or it is not finite */
    bool is_integer;     /* written as digits alone, after any sign */
    bool is_written_out; /* as digits with no exponent, all of which count */
} Numeral;

/* False unless the word is what decimal_parse reads, or else "nan", "inf" or "-inf". */
bool numeral_parse(const char *word, Numeral *numeral);

/* By their exact values. Both are finite. */
int numeral_compare(const char *a, const char *b);

#endif
