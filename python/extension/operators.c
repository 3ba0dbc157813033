/* The operators of lazy arrays, and their conversions to Python's numbers. */
#include "lazy.h"
#include "ndarray.h"

#include <string.h>

/* ---- Operands -------------------------------------------------------------------------------- */

static bool take_integer(PyObject *value, clave_lazy *room)
{
    int overflow;
    room->type = CLAVE_I64;
    room->number.i64 = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (overflow <= 0)
        return !overflow;
    room->type = CLAVE_U64;
    room->number.u64 = PyLong_AsUnsignedLongLong(value);
    bool fits = !PyErr_Occurred();
    PyErr_Clear();
    return fits;
}

static bool take_number(PyObject *value, clave_lazy *room)
{
    room->variable = NULL;
    room->rank = 0;
    room->offset = 0;
    room->is_weak = true;
    if (PyLong_CheckExact(value))
        return take_integer(value, room);
    if (PyFloat_CheckExact(value)) {
        room->type = CLAVE_F64;
        room->number.f64[0] = PyFloat_AsDouble(value);
    } else if (PyBool_Check(value)) {
        room->type = CLAVE_BOOL;
        room->number.i64 = value == Py_True;
    } else if (PyComplex_CheckExact(value)) {
        room->type = CLAVE_C128;
        room->number.f64[0] = PyComplex_RealAsDouble(value);
        room->number.f64[1] = PyComplex_ImagAsDouble(value);
    } else {
        room->is_weak = false;
        room->type = scalar_read(value, &room->number);
    }
    return room->type >= 0 && room->type != CLAVE_F16;
}

const clave_lazy *operand_of(PyObject *value, clave_lazy *room, Lazy **owner)
{
    if (!is_lazy(value))
        return take_number(value, room) ? room : NULL;
    Lazy *array = (Lazy *)value;
    *owner = *owner ? *owner : array;
    return array->tape == (*owner)->tape ? &array->lazy : NULL;
}

/* ---- Ufuncs ---------------------------------------------------------------------------------- */

enum { MAX_OPERANDS = 3, NOT_PLAIN = -1 };

/* With an exception set if Python has raised. `out` is NULL, or the Array to write. */
static clave_status try_ufunc(const clave_ufunc *ufunc, size_t count, PyObject *const *values,
                              Lazy *out, PyObject **result)
{
    clave_lazy rooms[MAX_OPERANDS];
    const clave_lazy *operands[MAX_OPERANDS];
    Lazy *owner = out;
    *result = NULL;
    for (size_t i = 0; i < count; i++) {
        if (i == MAX_OPERANDS || !(operands[i] = operand_of(values[i], &rooms[i], &owner)))
            return NOT_PLAIN;
    }
    if (!ufunc || !owner || is_forked || (out && (out->is_scalar || out->is_read_only)))
        return NOT_PLAIN;
    Lazy *made = out ? (Lazy *)Py_NewRef(&out->object) : lazy_begin(owner);
    if (!made)
        return CLAVE_OK;
    clave_status status = out ? clave_lazy_apply_into(out->tape, ufunc, count, operands, &out->lazy)
                              : clave_lazy_apply(made->tape, ufunc, count, operands, &made->lazy);
    if (status == CLAVE_OK)
        *result = out ? &out->object : lazy_end_result(made, status);
    else
        Py_DECREF(&made->object);
    return status;
}

PyObject *apply_ufunc(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    (void)module;
    if (count < 3 || !(arguments[1] == Py_None || is_lazy(arguments[1])))
        Py_RETURN_NONE;
    PyObject *result;
    Lazy *out = arguments[1] == Py_None ? NULL : (Lazy *)arguments[1];
    clave_status status =
        try_ufunc(PyLong_AsVoidPtr(arguments[0]), (size_t)count - 2, arguments + 2, out, &result);
    return status == CLAVE_OK    ? result
           : status == NOT_PLAIN ? Py_NewRef(Py_None)
                                 : raise_status(status);
}

static PyObject *ufunc_addresses;

/* The operators of NumPy's scalars come this way. */
PyObject *lazy_array_ufunc(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    PyObject *address = NULL, *result;
    if (Py_SIZE(arguments) == 4 && !(keywords && PyDict_Size(keywords)) &&
        PyUnicode_Check(PyTuple_GetItem(arguments, 1)) &&
        PyUnicode_CompareWithASCIIString(PyTuple_GetItem(arguments, 1), "__call__") == 0)
        address = PyDict_GetItem(ufunc_addresses, PyTuple_GetItem(arguments, 0));
    if (address) {
        PyObject *operands[] = {PyTuple_GetItem(arguments, 2), PyTuple_GetItem(arguments, 3)};
        if (try_ufunc(PyLong_AsVoidPtr(address), 2, operands, NULL, &result) == CLAVE_OK)
            return result;
    }
    return call_method(self, "_array_ufunc", Py_NewRef(arguments), keywords);
}

typedef struct Operator {
    const char *name;
    const clave_ufunc *ufunc;
} Operator;

/* `right` is NULL for one operand. */
static PyObject *operate(const Operator *operation, PyObject *left, PyObject *right,
                         bool is_in_place)
{
    Lazy *out = is_in_place && !((Lazy *)left)->is_scalar ? (Lazy *)left : NULL;
    PyObject *result;
    clave_status status =
        try_ufunc(operation->ufunc, right ? 2 : 1, (PyObject *[]){left, right}, out, &result);
    if (status == CLAVE_OK)
        return result;
    if (status != NOT_PLAIN && !is_refusal(status))
        return raise_status(status);
    PyObject *arguments = Py_BuildValue(right ? "sOOO" : "sOO", operation->name,
                                        out ? &out->object : Py_None, left, right);
    return call_method((PyObject *)array_type, "_operate", arguments, NULL);
}

#define UNARY_OPERATORS(X)                                                                         \
    X(negative, negative) X(positive, positive) X(absolute, absolute) X(invert, invert)
/* clang-format off */
#define BINARY_OPERATORS(X)                                                                        \
    X(add, add) X(subtract, subtract) X(multiply, multiply) X(true_divide, divide)                 \
    X(floor_divide, floor_divide) X(remainder, remainder) X(lshift, left_shift)                    \
    X(rshift, right_shift) X(and, bitwise_and) X(or, bitwise_or) X(xor, bitwise_xor)
/* clang-format on */

#define DEFINE_UNARY(slot, name)                                                                   \
    static Operator operator_##slot = {#name};                                                     \
    static PyObject *apply_##slot(PyObject *operand)                                               \
    {                                                                                              \
        return operate(&operator_##slot, operand, NULL, false);                                    \
    }
#define DEFINE_BINARY(slot, name)                                                                  \
    static Operator operator_##slot = {#name};                                                     \
    static PyObject *apply_##slot(PyObject *left, PyObject *right)                                 \
    {                                                                                              \
        return operate(&operator_##slot, left, right, false);                                      \
    }                                                                                              \
    static PyObject *update_##slot(PyObject *left, PyObject *right)                                \
    {                                                                                              \
        return operate(&operator_##slot, left, right, true);                                       \
    }
UNARY_OPERATORS(DEFINE_UNARY)
BINARY_OPERATORS(DEFINE_BINARY)

static Operator operator_power = {"power"};
static const Operator operator_matmul = {"matmul"}, operator_divmod = {"divmod"};
static Operator comparisons[] = {
    [Py_LT] = {"less"},      [Py_LE] = {"less_equal"}, [Py_EQ] = {"equal"},
    [Py_NE] = {"not_equal"}, [Py_GT] = {"greater"},    [Py_GE] = {"greater_equal"},
};

static void find_ufunc(Operator *operation)
{
    operation->ufunc = clave_ufunc_find(operation->name);
}

PyObject *know_ufuncs(PyObject *module, PyObject *addresses)
{
    (void)module;
    ufunc_addresses = Py_NewRef(addresses);
#define FIND(slot, name) find_ufunc(&operator_##slot);
    UNARY_OPERATORS(FIND)
    BINARY_OPERATORS(FIND)
    find_ufunc(&operator_power);
    for (int comparison = Py_LT; comparison <= Py_GE; comparison++)
        find_ufunc(&comparisons[comparison]);
    Py_RETURN_NONE;
}

static PyObject *apply_power(PyObject *left, PyObject *right, PyObject *modulus)
{
    return modulus == Py_None ? operate(&operator_power, left, right, false)
                              : Py_NewRef(Py_NotImplemented);
}

static PyObject *update_power(PyObject *left, PyObject *right, PyObject *modulus)
{
    (void)modulus;
    return operate(&operator_power, left, right, true);
}

static PyObject *apply_divmod(PyObject *left, PyObject *right)
{
    return operate(&operator_divmod, left, right, false);
}

static PyObject *compare(PyObject *left, PyObject *right, int comparison)
{
    return operate(&comparisons[comparison], left, right, false);
}

/* Formulas have NumPy's types where both are of one type, wider than f16. */
static PyObject *apply_matmul(PyObject *left, PyObject *right)
{
    Lazy *a = (Lazy *)left, *b = (Lazy *)right;
    if (is_lazy(left) && is_lazy(right) && a->tape == b->tape && a->lazy.type == b->lazy.type &&
        a->lazy.type > CLAVE_F16) {
        Lazy *made = lazy_begin(a);
        if (!made)
            return NULL;
        const clave_lazy *operands[] = {&a->lazy, &b->lazy};
        clave_status status = clave_lazy_call(a->tape, "$0 @ $1", 2, operands, 1, &made->lazy);
        if (!is_refusal(status))
            return lazy_end_result(made, status);
        Py_DECREF(&made->object);
    }
    return operate(&operator_matmul, left, right, false);
}

static PyObject *update_matmul(PyObject *left, PyObject *right)
{
    return operate(&operator_matmul, left, right, true);
}

/* ---- Python's numbers ------------------------------------------------------------------------ */

static PyObject *as_python(clave_type type, const clave_number *number)
{
    size_t spare = 64 - 8 * clave_type_size(type);
    float narrow[2];
    memcpy(narrow, number, sizeof narrow);
    switch (type) {
    case CLAVE_BOOL:
        return PyBool_FromLong((uint8_t)number->u64);
    case CLAVE_F32:
        return PyFloat_FromDouble(narrow[0]);
    case CLAVE_F64:
        return PyFloat_FromDouble(number->f64[0]);
    case CLAVE_C64:
        return PyComplex_FromDoubles(narrow[0], narrow[1]);
    case CLAVE_C128:
        return PyComplex_FromDoubles(number->f64[0], number->f64[1]);
    default:
        return type <= CLAVE_I64 ? PyLong_FromLongLong((int64_t)(number->u64 << spare) >> spare)
                                 : PyLong_FromUnsignedLongLong(number->u64 << spare >> spare);
    }
}

PyObject *lazy_item(PyObject *object, PyObject *unused)
{
    (void)unused;
    const Lazy *self = (Lazy *)object;
    const clave_lazy *lazy = &self->lazy;
    if (!lazy->variable)
        return as_python(lazy->type, &lazy->number);
    if (lazy->rank || lazy->type == CLAVE_F16 || self->meaning || is_forked)
        return call_method(object, "_only_element", PyTuple_New(0), NULL);
    clave_number number = {0};
    clave_status status = clave_lazy_read(self->tape, lazy, &number, clave_type_size(lazy->type));
    return status == CLAVE_OK ? as_python(lazy->type, &number) : raise_status(status);
}

static PyObject *convert_item(PyObject *self, PyObject *(*convert)(PyObject *))
{
    PyObject *item = lazy_item(self, NULL);
    PyObject *converted = item ? convert(item) : NULL;
    Py_XDECREF(item);
    return converted;
}

static PyObject *as_float(PyObject *self)
{
    return convert_item(self, PyNumber_Float);
}

static PyObject *as_int(PyObject *self)
{
    return convert_item(self, PyNumber_Long);
}

static PyObject *as_index(PyObject *self)
{
    const clave_lazy *lazy = &((Lazy *)self)->lazy;
    if (lazy->rank || lazy->type == CLAVE_BOOL || lazy->type > CLAVE_U64)
        return PyErr_Format(PyExc_TypeError,
                            "only integer scalar arrays can be converted to a scalar index");
    return convert_item(self, PyNumber_Index);
}

static int is_true(PyObject *self)
{
    const clave_lazy *lazy = &((Lazy *)self)->lazy;
    if (!lazy->variable && lazy->type == CLAVE_BOOL)
        return (uint8_t)lazy->number.u64 != 0;
    PyObject *item = lazy_item(self, NULL);
    int truth = item ? PyObject_IsTrue(item) : -1;
    Py_XDECREF(item);
    return truth;
}

#define UNARY_SLOT(slot, name) {Py_nb_##slot, (void *)apply_##slot},
#define BINARY_SLOTS(slot, name)                                                                   \
    UNARY_SLOT(slot, name){Py_nb_inplace_##slot, (void *)update_##slot},

PyType_Slot operator_slots[] = {
    /* clang-format off */
    UNARY_OPERATORS(UNARY_SLOT)
    BINARY_OPERATORS(BINARY_SLOTS)
    BINARY_SLOTS(power, power)
    {Py_nb_matrix_multiply, (void *)apply_matmul},
    /* clang-format on */
    {Py_nb_inplace_matrix_multiply, (void *)update_matmul},
    {Py_nb_divmod, (void *)apply_divmod},
    {Py_tp_richcompare, (void *)compare},
    {Py_nb_float, (void *)as_float},
    {Py_nb_int, (void *)as_int},
    {Py_nb_index, (void *)as_index},
    {Py_nb_bool, (void *)is_true},
    {0},
};
