/* Reading and writing lazy arrays by integers, slices, None and the ellipsis. */
#include "lazy.h"
#include "ndarray.h"

enum { MAX_INDICES = 2 * CLAVE_MAX_RANK };

typedef struct Subscript {
    size_t count;
    clave_index indices[MAX_INDICES];
    bool has_ellipsis;
} Subscript;

/* An array of rank 0, or a bool, is an index of the other kind. */
static bool is_integer(PyObject *item)
{
    if (PyLong_CheckExact(item))
        return true;
    clave_type type = !is_lazy(item)             ? scalar_read(item, &(clave_number){0})
                      : ((Lazy *)item)->is_scalar ? ((Lazy *)item)->lazy.type
                                                  : CLAVE_BOOL;
    return type > CLAVE_BOOL && type <= CLAVE_U64;
}

static bool add_index(Subscript *subscript, PyObject *item)
{
    clave_index *index = &subscript->indices[subscript->count++];
    if (PySlice_Check(item)) {
        Py_ssize_t start, stop, step;
        if (PySlice_Unpack(item, &start, &stop, &step) < 0)
            return false;
        *index = (clave_index){CLAVE_INDEX_SLICE, start, stop, step};
    } else if (item == Py_None || item == Py_Ellipsis) {
        index->kind = item == Py_None ? CLAVE_INDEX_NEW_AXIS : CLAVE_INDEX_ELLIPSIS;
        subscript->has_ellipsis |= item == Py_Ellipsis;
    } else if (is_integer(item)) {
        index->kind = CLAVE_INDEX_AT;
        index->start = PyLong_AsLongLong(item);
        return index->start != -1 || !PyErr_Occurred();
    } else {
        return false;
    }
    return true;
}

/* False, perhaps with an exception, unless it is plain and in range. */
static bool find_view(const Lazy *self, PyObject *key, Subscript *subscript, clave_lazy *out)
{
    bool is_tuple = PyTuple_CheckExact(key);
    Py_ssize_t count = is_tuple ? PyTuple_Size(key) : 1;
    subscript->count = subscript->has_ellipsis = 0;
    for (Py_ssize_t i = 0; i < count; i++) {
        if (i == MAX_INDICES || !add_index(subscript, is_tuple ? PyTuple_GetItem(key, i) : key))
            return false;
    }
    return !self->is_scalar && !is_forked &&
           clave_lazy_index(&self->lazy, subscript->count, subscript->indices, out) == CLAVE_OK;
}

/* The package meets any other error again, and has NumPy's words for it. */
static bool is_interrupted(void)
{
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception))
        return true;
    PyErr_Clear();
    return false;
}

PyObject *lazy_get(PyObject *object, PyObject *key)
{
    static const clave_ufunc *copy;
    Lazy *self = (Lazy *)object, *made = lazy_begin(self);
    if (!made)
        return NULL;
    Subscript subscript;
    bool is_plain = find_view(self, key, &subscript, &made->lazy);
    if (is_plain && (made->lazy.rank || subscript.has_ellipsis)) {
        lazy_set_base(made, self);
        return &made->object;
    }
    if (!is_plain || self->meaning) {
        Py_DECREF(&made->object);
        return is_interrupted() ? NULL : PyObject_CallMethod(object, "_get", "(O)", key);
    }
    clave_lazy element = made->lazy;
    copy = copy ? copy : clave_ufunc_find("copy");
    clave_status status =
        clave_lazy_apply(self->tape, copy, 1, (const clave_lazy *[]){&element}, &made->lazy);
    clave_lazy_release(self->tape, &element);
    return lazy_end_result(made, status);
}

/* NumPy checks that a number fits an integer array, and warns as it drops an imaginary part. */
static bool needs_no_check(const clave_lazy *source, clave_type type)
{
    return source->type < CLAVE_C64 ? source->type < CLAVE_F16 || source->variable || type >= CLAVE_F16
                                    : type >= CLAVE_C64;
}

int lazy_set(PyObject *object, PyObject *key, PyObject *value)
{
    Lazy *self = (Lazy *)object;
    if (!value) {
        PyErr_SetString(PyExc_ValueError, "cannot delete array elements");
        return -1;
    }
    Subscript subscript;
    clave_lazy room, part;
    const clave_lazy *source = operand_of(value, &room, &self);
    if (source && !self->is_read_only && needs_no_check(source, self->lazy.type) &&
        find_view(self, key, &subscript, &part)) {
        clave_status status = clave_lazy_assign(self->tape, &part, source);
        clave_lazy_release(self->tape, &part);
        if (!is_refusal(status))
            return status == CLAVE_OK || raise_status(status) ? 0 : -1;
    }
    PyObject *none = is_interrupted() ? NULL : PyObject_CallMethod(object, "_set", "OO", key, value);
    Py_XDECREF(none);
    return none ? 0 : -1;
}
