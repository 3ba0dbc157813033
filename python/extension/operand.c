#include "operand.h"

#include <string.h>

bool operand_from_prepared(PyObject *value, Operand *operand)
{
    if (PyTuple_Check(value)) {
        PyObject *memory;
        operand->kind = BORROWED;
        return PyArg_ParseTuple(value, "iO", &operand->type, &memory) &&
               PyObject_GetBuffer(memory, &operand->view, PyBUF_STRIDES) == 0;
    }
    if (Py_IS_TYPE(value, handle_type)) {
        operand->kind = RESIDENT;
        operand->array = ((Handle *)value)->array;
    } else if (PyLong_Check(value)) {
        operand->kind = INTEGER;
        operand->integer = PyLong_AsLongLong(value);
    } else if (PyFloat_Check(value)) {
        operand->kind = FLOAT;
        operand->number = PyFloat_AsDouble(value);
    } else if (value != Py_None) {
        operand->kind = FORMULA;
        operand->formula = PyBytes_AsString(value);
    }
    return !PyErr_Occurred();
}

/* -1 for none. NumPy marks what is unaligned, or of the other byte order, with a prefix. */
static clave_type type_of(const Py_buffer *view)
{
    static const struct {
        const char *letters;
        clave_type first, last;
    } kinds[] = {{"efd", CLAVE_F16, CLAVE_F64},
                 {"bhilq", CLAVE_I8, CLAVE_I64},
                 {"BHILQ", CLAVE_U8, CLAVE_U64},
                 {"?", CLAVE_BOOL, CLAVE_BOOL}};
    for (size_t i = 0; strlen(view->format) == 1 && i < sizeof kinds / sizeof *kinds; i++) {
        for (clave_type type = kinds[i].first; type <= kinds[i].last; type++) {
            if (strchr(kinds[i].letters, *view->format) &&
                clave_type_size(type) == (size_t)view->itemsize)
                return type;
        }
    }
    return -1;
}

bool operand_from_plain(PyObject *value, const clave_context *context, Operand *operand)
{
    bool is_input = operand->name != NULL, is_taken = false;
    if (Py_IS_TYPE(value, ndarray_type)) {
        operand->kind = BORROWED;
        is_taken = PyObject_GetBuffer(value, &operand->view,
                                      is_input ? PyBUF_RECORDS_RO : PyBUF_RECORDS) == 0 &&
                   (operand->type = type_of(&operand->view)) >= 0;
    } else if (Py_IS_TYPE(value, array_type)) {
        PyObject *handle = PyObject_GetAttr(value, handle_attribute);
        is_taken = handle && operand_from_prepared(handle, operand) &&
                   clave_array_context(operand->array) == context;
        Py_XDECREF(handle);
    } else if (is_input && (PyFloat_CheckExact(value) || PyLong_CheckExact(value))) {
        is_taken = operand_from_prepared(value, operand);
    }
    if (!is_taken)
        PyErr_Clear();
    return is_taken;
}

clave_status operand_borrow(Operand *operand, clave_context *context)
{
    const Py_buffer *view = &operand->view;
    int64_t shape[PyBUF_MAX_NDIM], strides[PyBUF_MAX_NDIM];
    for (int axis = 0; axis < view->ndim; axis++) {
        shape[axis] = view->shape[axis];
        strides[axis] = view->strides[axis];
    }
    return clave_array_borrow(context, operand->type, (size_t)view->ndim, shape, strides, view->buf,
                              &operand->array);
}

clave_status operand_set(const Operand *input, clave_formula *formula)
{
    switch (input->kind) {
    case OFFERED:
        return clave_formula_offer_name(formula, input->name);
    case INTEGER:
        return clave_formula_set_integer(formula, input->name, input->integer);
    case FLOAT:
        return clave_formula_set_float(formula, input->name, input->number);
    case FORMULA:
        return clave_formula_set_formula(formula, input->name, input->formula);
    default:
        return clave_formula_set_array(formula, input->name, input->array);
    }
}
