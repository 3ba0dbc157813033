/* Element types, and how they combine. */
#ifndef CLAVE_COMPILER_IR_TYPE_H
#define CLAVE_COMPILER_IR_TYPE_H

#include <clave/clave.h>
#include <stdbool.h>

enum { TYPE_COUNT = CLAVE_C128 + 1, NO_TYPE = -1 };

typedef enum Kind {
    KIND_BOOL,
    KIND_SIGNED,
    KIND_UNSIGNED,
    KIND_FLOAT,
    KIND_COMPLEX,
    KIND_COUNT
} Kind;

typedef struct TypeInfo {
    const char *name, *numpy_name;
    int64_t size;
    Kind kind;
    clave_type computes_as; /* its type in registers */
    clave_type stored_as;   /* the plain type with its bits in memory, or that of its two parts */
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

static inline bool type_is_complex(clave_type type)
{
    return type_info[type].kind == KIND_COMPLEX;
}

/* Of a float type. */
static inline clave_type type_complex_of(clave_type part)
{
    return part == CLAVE_F64 ? CLAVE_C128 : CLAVE_C64;
}

/* Of any type: itself, unless it is complex. */
static inline clave_type type_of_parts(clave_type type)
{
    return type_is_complex(type) ? type_info[type].stored_as : type;
}

/* NO_TYPE for an unknown name. */
clave_type type_named(const char *name);

clave_type type_signed_of_size(int64_t size);

/* What sums of it have: integers add up in 64 bits. */
clave_type type_of_total(clave_type type);

/* NumPy's rule, except that a float beside any integer keeps its type. */
clave_type type_promote(clave_type a, clave_type b, clave_type default_float);

#endif
