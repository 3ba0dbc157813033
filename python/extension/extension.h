/* clave._core: the part of the Python package that ctypes would make too slow, which is owning an
 * array, running a formula and recording calls on lazy arrays. The package calls the rest of the
 * core in this file by ctypes. */
#ifndef CLAVE_PYTHON_EXTENSION_H
#define CLAVE_PYTHON_EXTENSION_H

#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <clave/unstable/core.h>
#include <clave/unstable/evaluation.h>
#include <stdbool.h>

typedef struct Handle {
    PyObject object;
    clave_array *array;
    void *elements; /* once they are known to lie on the host */
} Handle;

/* In a child of fork, where a thread that is gone holds a context's lock for ever. */
extern bool is_forked;

/* Set as the package is imported. */
extern PyTypeObject *handle_type, *ndarray_type, *array_type;
extern unsigned long main_thread;
extern PyType_Spec handle_specification;

/* Takes the array over, even on failure. */
PyObject *handle_own(clave_array *array);

PyObject *tuple_of(size_t count, const int64_t *items);

PyObject *run_formula(PyObject *module, PyObject *const *arguments, Py_ssize_t count);

#endif
