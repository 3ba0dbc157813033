#include "ndarray.h"

#include <string.h>

/* Places in NumPy's table. */
enum { PYARRAY_RETURN = 76, PYARRAY_NEW_FROM_DESCR = 94 };

static PyObject *(*as_result)(PyObject *array);
static PyObject *(*new_array)(PyTypeObject *type, PyObject *dtype, int rank,
                              const Py_ssize_t *shape, const Py_ssize_t *strides, void *data,
                              int flags, PyObject *parent);
static PyObject *dtypes[CLAVE_C128 + 1], *scalar_types[CLAVE_C128 + 1];

PyObject *know_numpy(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *capsule, *each;
    if (!PyArg_ParseTuple(arguments, "O!OO!", &PyType_Type, &ndarray_type, &capsule, &PyTuple_Type,
                          &each))
        return NULL;
    void **table = PyCapsule_GetPointer(capsule, NULL);
    for (clave_type type = 0; table && type <= CLAVE_C128; type++) {
        dtypes[type] = Py_XNewRef(PyTuple_GetItem(each, type));
        scalar_types[type] = dtypes[type] ? PyObject_GetAttrString(dtypes[type], "type") : NULL;
    }
    if (!table || PyErr_Occurred())
        return NULL;
    memcpy(&as_result, &table[PYARRAY_RETURN], sizeof as_result);
    memcpy(&new_array, &table[PYARRAY_NEW_FROM_DESCR], sizeof new_array);
    Py_RETURN_NONE;
}

/* NumPy aligns a complex array only as its parts, so those need a closer look. */
clave_type ndarray_element_type(const Ndarray *array)
{
    for (clave_type type = CLAVE_F64; type >= 0; type--) {
        if (array->dtype == dtypes[type])
            return type;
    }
    return -1;
}

clave_type scalar_read(PyObject *scalar, void *value)
{
    for (clave_type type = 0; type <= CLAVE_C128; type++) {
        if ((PyObject *)Py_TYPE(scalar) == scalar_types[type]) {
            memcpy(value, scalar + 1, clave_type_size(type));
            return type;
        }
    }
    return -1;
}

PyObject *ndarray_copy_of(clave_type type, size_t rank, const int64_t *shape, const void *elements,
                          size_t bytes)
{
    Py_ssize_t lengths[CLAVE_MAX_RANK] = {0};
    for (size_t axis = 0; axis < rank; axis++)
        lengths[axis] = (Py_ssize_t)shape[axis];
    PyObject *array =
        new_array(ndarray_type, Py_NewRef(dtypes[type]), (int)rank, lengths, NULL, NULL, 0, NULL);
    if (!array)
        return NULL;
    memcpy(((Ndarray *)array)->data, elements, bytes);
    return as_result(array);
}
