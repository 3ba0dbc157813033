/* NumPy's arrays, through the little of its binary interface that a quick call needs. NumPy has
 * kept that the same since 1.7, so the extension builds without its headers. */
#ifndef CLAVE_PYTHON_NDARRAY_H
#define CLAVE_PYTHON_NDARRAY_H

#include "extension.h"

/* The start of PyArrayObject. */
typedef struct Ndarray {
    PyObject object;
    char *data;
    int rank;
    Py_ssize_t *shape, *strides;
    PyObject *base, *dtype;
    int flags;
} Ndarray;

enum { NDARRAY_ALIGNED = 0x100, NDARRAY_WRITEABLE = 0x400 };

/* Takes ndarray, the capsule of NumPy's functions, and a tuple with the dtype of each clave_type.
 */
PyObject *know_numpy(PyObject *module, PyObject *arguments);

/* -1 unless its dtype is one of those very objects. */
clave_type ndarray_element_type(const Ndarray *array);

/* Gives the type of one of NumPy's scalars, and copies its value; or else gives -1. */
clave_type scalar_read(PyObject *scalar, void *value);

/* A new array with a copy of the elements; or for rank 0, a scalar. */
PyObject *ndarray_copy_of(clave_type type, size_t rank, const int64_t *shape, const void *elements,
                          size_t bytes);

#endif
