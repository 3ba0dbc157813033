/* NumPy's elementwise functions: their types, their formulas, and loops for the host. */
#ifndef CLAVE_TAPE_UFUNC_H
#define CLAVE_TAPE_UFUNC_H

#include "tape/blocks.h"

enum { MAX_ARITY = 3 };

/* A loop works on the widest type of its kind, where an f32 rounds as it would by itself. */
typedef enum Lane { LANE_I64, LANE_U64, LANE_F64, LANE_C128, LANE_COUNT } Lane;
typedef void (*UfuncLoop)(void *results, const void *const *operands, int64_t length);

typedef enum UfuncTrait {
    REFUSES_BOOLS = 1 << 0,
    REFUSES_FLOATS = 1 << 1,
    REFUSES_COMPLEX = 1 << 2,
    BOOLS_AS_I8 = 1 << 3,
    INTEGERS_AS_FLOATS = 1 << 4, /* the narrowest that hold them */
    INTEGERS_AS_F64 = 1 << 5,
    GIVES_BOOLS = 1 << 6,
    GIVES_REALS = 1 << 7,
    COMPARES = 1 << 8,   /* integers by value, whatever their types */
    IS_INEXACT = 1 << 9, /* on floats, its loop and its kernel may differ in the last bits */
    IS_POWER = 1 << 10,
    NEGATES_BOOLS = 1 << 11, /* on those it is logical_not */
} UfuncTrait;

struct clave_ufunc {
    const char *name, *formula;
    size_t arity;
    int traits;
    UfuncLoop loops[LANE_COUNT]; /* or NULL */
    size_t conditions;           /* so many operands, the first, count as bools */
};

/* Ends with one that has no name. The first is "copy". */
extern const clave_ufunc ufuncs[];
#define UFUNC_COPY (&ufuncs[0])

/* A ufunc, for operands of known types. */
typedef struct Application {
    const clave_ufunc *ufunc;
    clave_type type; /* that the operands are cast to; NO_TYPE leaves them as they are */
    clave_type result;
} Application;

clave_status ufunc_resolve(const clave_ufunc *ufunc, const View *const *operands, Application *out);

static inline clave_type application_operand_type(const Application *application, size_t operand)
{
    return operand < application->ufunc->conditions ? CLAVE_BOOL : application->type;
}

/* NULL if it has none. */
UfuncLoop application_loop_of(const Application *application);
/* Whether it has a loop for these operands, and whether that gives the bits of a kernel. */
bool application_has_loop(const Application *application, const View *const *operands);
bool application_is_exact(const Application *application);
/* The first stream takes the results. */
void application_loop(const Application *application, const Stream *streams);

static inline Lane lane_of(clave_type type)
{
    return type < CLAVE_U64    ? LANE_I64
           : type == CLAVE_U64 ? LANE_U64
           : type >= CLAVE_C64 ? LANE_C128
                               : LANE_F64;
}

extern const clave_type lane_types[LANE_COUNT];

/* Whether a cast keeps the kind of a type, or goes to a higher. */
bool type_casts_within_kind(clave_type from, clave_type to);

#endif
