/* The numbers that the command line gives for one parameter, before they have its type. */
#ifndef CLAVE_CLI_RUN_NUMBERS_H
#define CLAVE_CLI_RUN_NUMBERS_H

#include <clave/unstable/records.h>
#include <stdbool.h>

typedef struct ValueShape {
    size_t rank;
    int64_t lengths[CLAVE_MAX_RANK + 1];
} ValueShape;

int64_t shape_size(const ValueShape *shape);

typedef struct Literal {
    clave_type type;
    union {
        int64_t integer;
        uint64_t natural;
        double real;
    } value;
} Literal;

/* Starts as all zeros. They are literals, an array's elements, or records. */
typedef struct GivenNumbers {
    ValueShape shape;
    Literal *literals;
    clave_array *array;
    const char *elements;
    clave_type type;              /* of the elements */
    const clave_records *records; /* not its own */
    bool is_picture;              /* of a unorm type, as an image file is */
} GivenNumbers;

/* Takes a plain number or a flat list of them, and returns false for any other formula. Those need
 * a kernel to be built, and would round the integers of a list that also holds a float. */
bool numbers_parse(GivenNumbers *numbers, const char *text);

/* Takes over the array, even on failure. */
clave_status numbers_adopt(GivenNumbers *numbers, clave_array *array);

/* Fails if the number is whole and would change, or has a fraction and `type` cannot. */
clave_status numbers_convert(const GivenNumbers *numbers, int64_t index, clave_type type,
                             void *element);

/* The same for one number, anywhere. */
clave_status number_convert(clave_type from, const void *source, clave_type to, void *element);

void numbers_release(GivenNumbers *numbers);

#endif
