/* clave.Array: a lazy array, with the operators and subscripts that a loop of scalars needs to be
 * quick. Whatever is not plain, or is refused, goes to one of the methods that _array.py adds. */
#ifndef CLAVE_PYTHON_LAZY_H
#define CLAVE_PYTHON_LAZY_H

#include "extension.h"

#include <clave/lazy.h>

typedef struct Lazy {
    PyObject object;
    clave_tape *tape; /* which the context keeps */
    PyObject *context;
    PyObject *base;    /* of a view */
    PyObject *meaning; /* the name of a type that NumPy lacks, or NULL */
    PyObject *weak_references;
    bool is_scalar; /* so it never changes, as NumPy's scalars do not */
    bool is_read_only;
    clave_lazy lazy;
} Lazy;

extern PyType_Spec lazy_specification;
extern PyMethodDef lazy_functions[];
extern PyType_Slot operator_slots[];

static inline bool is_lazy(PyObject *value)
{
    return Py_IS_TYPE(value, array_type);
}

/* With no value yet, in the context of `like`. It raises in a process that is torn by a fork. */
Lazy *lazy_begin(const Lazy *like);
/* After the call that was to give it a value. Gives it, or else raises. */
PyObject *lazy_end(Lazy *made, clave_status status);
/* The same for the result of a computation, which with rank 0 is a scalar. */
PyObject *lazy_end_result(Lazy *made, clave_status status);
/* Makes it a view of `base`. */
void lazy_set_base(Lazy *view, Lazy *base);
/* Calls one of the methods that _array.py adds. Takes the tuple over, which is NULL on failure. */
PyObject *call_method(PyObject *owner, const char *name, PyObject *arguments, PyObject *keywords);
/* Raises the package's exception, and gives NULL. */
PyObject *raise_status(clave_status status);

/* An Array's own value, or a number in `room`; NULL if it is neither. The first Array becomes the
 * owner, and any other must have its context. */
const clave_lazy *operand_of(PyObject *value, clave_lazy *room, Lazy **owner);

/* Whether the caller is at fault, so that the package should find NumPy's words for it. */
static inline bool is_refusal(clave_status status)
{
    return status == CLAVE_ERROR_ARGUMENT || status == CLAVE_ERROR_FORMULA ||
           status == CLAVE_ERROR_DATA;
}

PyObject *lazy_get(PyObject *self, PyObject *key);
int lazy_set(PyObject *self, PyObject *key, PyObject *value);
/* The same two as methods, which raise where those would turn to the package. */
PyObject *lazy_take(PyObject *self, PyObject *key);
PyObject *lazy_put(PyObject *self, PyObject *arguments);
PyObject *lazy_item(PyObject *object, PyObject *unused);
/* Gives a Handle that shares its memory. */
PyObject *lazy_share(PyObject *object, void *unused);
PyObject *apply_ufunc(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *lazy_array_ufunc(PyObject *self, PyObject *arguments, PyObject *keywords);
/* Takes a dict from NumPy's ufuncs to the addresses of Clave's. */
PyObject *know_ufuncs(PyObject *module, PyObject *addresses);

#endif
