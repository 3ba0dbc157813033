#include "operand.h"

#include "lazy.h"
#include "ndarray.h"

/* Another thread may give the array a new shape, so that is copied. */
static void borrow_from(PyObject *value, Operand *operand)
{
    const Ndarray *array = (const Ndarray *)value;
    operand->kind = BORROWED;
    operand->lender = Py_NewRef(value);
    operand->data = array->data;
    operand->rank = (size_t)array->rank;
    for (int axis = 0; axis < array->rank && axis < CLAVE_MAX_RANK; axis++) {
        operand->shape[axis] = array->shape[axis];
        operand->strides[axis] = array->strides[axis];
    }
}

bool operand_from_prepared(PyObject *value, Operand *operand)
{
    if (PyTuple_Check(value)) {
        PyObject *memory;
        if (!PyArg_ParseTuple(value, "iO!|s", &operand->type, ndarray_type, &memory,
                              &operand->time))
            return false;
        borrow_from(memory, operand);
    } else if (Py_IS_TYPE(value, handle_type)) {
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

static bool take_ndarray(PyObject *value, Operand *operand)
{
    const Ndarray *array = (const Ndarray *)value;
    int needed = NDARRAY_ALIGNED | (operand->name ? 0 : NDARRAY_WRITEABLE);
    operand->type = ndarray_element_type(array);
    if (operand->type < 0 || (array->flags & needed) != needed)
        return false;
    borrow_from(value, operand);
    return true;
}

bool operand_from_plain(PyObject *value, const clave_context *context, Operand *operand)
{
    bool is_input = operand->name != NULL, is_taken = false;
    if (Py_IS_TYPE(value, ndarray_type)) {
        is_taken = take_ndarray(value, operand);
    } else if (Py_IS_TYPE(value, array_type)) {
        bool is_locked = !is_input && (((Lazy *)value)->is_scalar || ((Lazy *)value)->is_read_only);
        operand->lender = is_locked ? NULL : lazy_share(value, NULL);
        is_taken = operand->lender && operand_from_prepared(operand->lender, operand) &&
                   clave_array_context(operand->array) == context;
    } else if (is_input && (PyFloat_CheckExact(value) || PyLong_CheckExact(value))) {
        is_taken = operand_from_prepared(value, operand);
    }
    if (!is_taken)
        PyErr_Clear();
    return is_taken;
}

clave_status operand_borrow(Operand *operand, clave_context *context)
{
    clave_status status = clave_array_borrow(context, operand->type, operand->rank, operand->shape,
                                             operand->strides, operand->data, &operand->array);
    return status == CLAVE_OK && operand->time ? clave_array_set_time(operand->array, operand->time)
                                               : status;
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
