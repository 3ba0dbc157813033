/* Reading and writing lazy arrays by integers, slices, None and the ellipsis. */
#include "lazy.h"
#include "ndarray.h"

enum { MAX_INDICES = 2 * CLAVE_MAX_RANK };

typedef struct Subscript {
    size_t count;
    clave_index indices[MAX_INDICES];
    size_t integers; /* among them */
} Subscript;

/* An array of rank 0, or a bool, is an index of the other kind. */
static bool is_integer(PyObject *item)
{
    if (PyLong_CheckExact(item))
        return true;
    clave_type type = !is_lazy(item)              ? scalar_read(item, &(clave_number){0})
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
    } else if (is_integer(item)) {
        subscript->integers++;
        index->kind = CLAVE_INDEX_AT;
        index->start = PyLong_AsLongLong(item);
        return index->start != -1 || !PyErr_Occurred();
    } else {
        return false;
    }
    return true;
}

/* False, perhaps with an exception, unless it is plain. */
static bool parse(PyObject *key, Subscript *subscript)
{
    subscript->count = subscript->integers = 0;
    if (!PyTuple_CheckExact(key))
        return add_index(subscript, key);
    for (Py_ssize_t i = 0; i < Py_SIZE(key); i++) {
        if (i == MAX_INDICES || !add_index(subscript, PyTuple_GetItem(key, i)))
            return false;
    }
    return true;
}

static const clave_lazy *mask_in(PyObject *key, const Lazy *self)
{
    const Lazy *mask = (Lazy *)key;
    return is_lazy(key) && mask->lazy.type == CLAVE_BOOL && mask->tape == self->tape ? &mask->lazy
                                                                                     : NULL;
}

/* False unless the key is one or more Arrays of integers. */
static bool parse_arrays(PyObject *key, const Lazy *self, size_t *count, const clave_lazy **indices)
{
    bool is_tuple = PyTuple_CheckExact(key);
    *count = is_tuple ? (size_t)Py_SIZE(key) : 1;
    for (size_t i = 0; i < *count; i++) {
        PyObject *item = is_tuple ? PyTuple_GetItem(key, (Py_ssize_t)i) : key;
        if (i == CLAVE_MAX_RANK || !is_lazy(item) || ((Lazy *)item)->tape != self->tape)
            return false;
        indices[i] = &((Lazy *)item)->lazy;
    }
    return !PyErr_Occurred();
}

static clave_status not_plain(void)
{
    clave_error_set("the subscript or the value is not plain, or the array cannot be written");
    return CLAVE_ERROR_ARGUMENT;
}

/* The package meets any other error again, and has NumPy's words for it. */
static bool is_interrupted(void)
{
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception))
        return true;
    PyErr_Clear();
    return false;
}

static clave_status gather(Lazy *self, PyObject *key, Lazy *made)
{
    size_t count;
    const clave_lazy *indices[CLAVE_MAX_RANK];
    if (!parse_arrays(key, self, &count, indices))
        return not_plain();
    clave_status status = clave_lazy_gather(self->tape, &self->lazy, count, indices, &made->lazy);
    made->is_scalar = status == CLAVE_OK && !made->lazy.rank;
    return status;
}

static clave_status get_part(Lazy *self, PyObject *key, Lazy *made)
{
    Subscript subscript;
    const clave_lazy *mask = mask_in(key, self);
    if (self->is_scalar)
        return not_plain();
    if (mask)
        return clave_lazy_get_masked(self->tape, &self->lazy, mask, &made->lazy);
    if (!parse(key, &subscript))
        return gather(self, key, made);
    if (subscript.integers == subscript.count && subscript.count == self->lazy.rank) {
        made->is_scalar = true;
        return clave_lazy_get(self->tape, &self->lazy, subscript.count, subscript.indices,
                              &made->lazy);
    }
    lazy_set_base(made, self);
    return clave_lazy_index(&self->lazy, subscript.count, subscript.indices, &made->lazy);
}

PyObject *lazy_take(PyObject *self, PyObject *key)
{
    Lazy *made = lazy_begin((Lazy *)self);
    return made ? lazy_end(made, get_part((Lazy *)self, key, made)) : NULL;
}

PyObject *lazy_get(PyObject *self, PyObject *key)
{
    Lazy *made = lazy_begin((Lazy *)self);
    if (!made)
        return NULL;
    clave_status status = get_part((Lazy *)self, key, made);
    if (!is_refusal(status))
        return lazy_end(made, status);
    Py_DECREF(&made->object);
    return is_interrupted() ? NULL : call_method(self, "_get", PyTuple_Pack(1, key), NULL);
}

/* NumPy checks that a number fits an integer array, and warns as it drops an imaginary part. */
static bool needs_no_check(const clave_lazy *source, clave_type type)
{
    if (source->type >= CLAVE_C64)
        return type >= CLAVE_C64;
    return source->type < CLAVE_F16 || source->variable || type >= CLAVE_F16;
}

static clave_status set_part(Lazy *self, PyObject *key, PyObject *value)
{
    Subscript subscript;
    clave_lazy room;
    const clave_lazy *source = operand_of(value, &room, &self), *mask = mask_in(key, self);
    if (!source || self->is_scalar || self->is_read_only || is_forked ||
        !needs_no_check(source, self->lazy.type))
        return not_plain();
    if (mask)
        return clave_lazy_set_masked(self->tape, &self->lazy, mask, source);
    if (parse(key, &subscript))
        return clave_lazy_set(self->tape, &self->lazy, subscript.count, subscript.indices, source);
    const clave_lazy *indices[CLAVE_MAX_RANK];
    return parse_arrays(key, self, &subscript.count, indices)
               ? clave_lazy_scatter(self->tape, &self->lazy, subscript.count, indices, source)
               : not_plain();
}

PyObject *lazy_put(PyObject *self, PyObject *arguments)
{
    PyObject *key, *value;
    if (!PyArg_ParseTuple(arguments, "OO", &key, &value))
        return NULL;
    clave_status status = set_part((Lazy *)self, key, value);
    return status == CLAVE_OK ? Py_NewRef(Py_None) : raise_status(status);
}

int lazy_set(PyObject *self, PyObject *key, PyObject *value)
{
    if (!value) {
        PyErr_SetString(PyExc_ValueError, "cannot delete array elements");
        return -1;
    }
    clave_status status = set_part((Lazy *)self, key, value);
    if (status == CLAVE_OK)
        return 0;
    PyObject *none = !is_refusal(status) ? raise_status(status)
                     : is_interrupted()
                         ? NULL
                         : call_method(self, "_set", PyTuple_Pack(2, key, value), NULL);
    Py_XDECREF(none);
    return none ? 0 : -1;
}
