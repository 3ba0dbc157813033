/* A formula's input or output, taken from Python so that it can be used without the interpreter. */
#ifndef CLAVE_PYTHON_OPERAND_H
#define CLAVE_PYTHON_OPERAND_H

#include "extension.h"

typedef enum OperandKind { OFFERED, INTEGER, FLOAT, FORMULA, RESIDENT, BORROWED } OperandKind;

/* Starts as zeros, but for the name of an input. Its lender must be released. */
typedef struct Operand {
    OperandKind kind;
    const char *name, *formula, *time;
    int64_t integer;
    double number;
    clave_type type;
    PyObject *lender; /* the ndarray that these describe, or an Array's handle */
    void *data;
    size_t rank;
    int64_t shape[CLAVE_MAX_RANK], strides[CLAVE_MAX_RANK];
    clave_array *array;
} Operand;

/* From an Operand of _core.pyi. False, with an exception, if it is none. */
bool operand_from_prepared(PyObject *value, Operand *operand);

/* From a user's value. False, with no exception, if it needs preparing. */
bool operand_from_plain(PyObject *value, const clave_context *context, Operand *operand);

/* These need no interpreter lock. */
clave_status operand_borrow(Operand *operand, clave_context *context);
clave_status operand_set(const Operand *input, clave_formula *formula);

#endif
