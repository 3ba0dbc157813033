/* Element types, and how they combine. */
#ifndef CLAVE_COMPILER_IR_TYPE_H
#define CLAVE_COMPILER_IR_TYPE_H

#include <clave/clave.h>
#include <stdbool.h>

enum { TYPE_COUNT = CLAVE_UNORM16 + 1, NO_TYPE = -1 };

typedef enum Kind { KIND_BOOL, KIND_SIGNED, KIND_UNSIGNED, KIND_FLOAT, KIND_COUNT } Kind;

typedef struct TypeInfo {
    const char *name, *numpy_name;
    int64_t size;
    Kind kind;
    clave_type computes_as; /* its type in registers */
    clave_type stored_as;   /* the plain type with its bits in memory */
    const char *opencl;     /* the C name of `computes_as`; a bool there is 0 or -1 */
} TypeInfo;

extern const TypeInfo type_info[TYPE_COUNT];

static inline bool type_is_float(clave_type type)
{
    return type_info[type].kind == KIND_FLOAT;
}

static inline bool type_is_integer(clave_type type)
{
    return type_info[type].kind == KIND_SIGNED || type_info[type].kind == KIND_UNSIGNED;
}

/* NO_TYPE for an unknown name. */
clave_type type_named(const char *name);

clave_type type_signed_of_size(int64_t size);

/* What sums of it have: integers add up in 64 bits. */
clave_type type_of_total(clave_type type);

/* NumPy's rule, except that a float beside any integer keeps its type. */
clave_type type_promote(clave_type a, clave_type b, clave_type default_float);

#endif
