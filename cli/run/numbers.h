/* The numbers that the command line gives for one parameter, before they have its type. */
#ifndef CLAVE_CLI_RUN_NUMBERS_H
#define CLAVE_CLI_RUN_NUMBERS_H

#include <clave/clave.h>
#include <stdbool.h>

typedef struct Shape {
    size_t rank;
    int64_t lengths[CLAVE_MAX_RANK + 1];
} Shape;

int64_t shape_size(const Shape *shape);

typedef struct Literal {
    clave_type type;
    union {
        int64_t integer;
        uint64_t natural;
        double real;
    } value;
} Literal;

/* Starts as all zeros. They are either literals or an array's elements. */
typedef struct Numbers {
    Shape shape;
    Literal *literals;
    clave_array *array;
    const char *elements;
} Numbers;

/* Takes a plain number or a flat list of them, and returns false for any other formula. Those need
 * a kernel to be built, and would round the integers of a list that also holds a float. */
bool numbers_parse(Numbers *numbers, const char *text);

/* Takes over the array, even on failure. */
clave_status numbers_adopt(Numbers *numbers, clave_array *array);

/* Fails if the number is whole and would change, or has a fraction and `type` cannot. */
clave_status numbers_convert(const Numbers *numbers, int64_t index, clave_type type, void *element);

void numbers_release(Numbers *numbers);

#endif
