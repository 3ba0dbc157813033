#include "lazy.h"

#include "ndarray.h"

#include <string.h>
#include <structmember.h>

static PyObject *error_for, *tape_attribute;

/* ---- Making ---------------------------------------------------------------------------------- */

PyObject *raise_status(clave_status status)
{
    PyObject *error = PyErr_Occurred() ? NULL : PyObject_CallFunction(error_for, "i", status);
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    return NULL;
}

/* Python's cache of attributes helps only with a name that is interned. */
PyObject *call_method(PyObject *owner, const char *name, PyObject *arguments, PyObject *keywords)
{
    PyObject *interned = arguments ? PyUnicode_InternFromString(name) : NULL;
    PyObject *method = interned ? PyObject_GetAttr(owner, interned) : NULL;
    PyObject *result = method ? PyObject_Call(method, arguments, keywords) : NULL;
    Py_XDECREF(method);
    Py_XDECREF(interned);
    Py_XDECREF(arguments);
    return result;
}

/* If so, the package raises its ForkError on the way to the message. */
static bool is_torn(void)
{
    return is_forked && !raise_status(CLAVE_ERROR_DEVICE);
}

Lazy *lazy_begin(const Lazy *like)
{
    Lazy *made = is_torn() ? NULL : PyObject_Malloc(sizeof *made);
    if (!made)
        return is_forked ? NULL : (Lazy *)PyErr_NoMemory();
    PyObject_Init(&made->object, array_type);
    made->tape = like->tape;
    made->context = Py_NewRef(like->context);
    made->base = made->meaning = made->weak_references = NULL;
    made->is_scalar = made->is_read_only = false;
    made->lazy.variable = NULL;
    return made;
}

PyObject *lazy_end(Lazy *made, clave_status status)
{
    if (status == CLAVE_OK)
        return &made->object;
    raise_status(status);
    made->lazy.variable = NULL;
    Py_DECREF(&made->object);
    return NULL;
}

PyObject *lazy_end_result(Lazy *made, clave_status status)
{
    made->is_scalar = status == CLAVE_OK && made->lazy.rank == 0;
    return lazy_end(made, status);
}

void lazy_set_base(Lazy *view, Lazy *base)
{
    view->base = Py_NewRef(base->base ? base->base : &base->object);
    view->meaning = Py_XNewRef(base->meaning);
    view->is_read_only = base->is_read_only;
}

static void destroy(PyObject *object)
{
    Lazy *self = (Lazy *)object;
    PyTypeObject *type = Py_TYPE(object);
    if (self->weak_references)
        PyObject_ClearWeakRefs(object);
    if (self->lazy.variable && !is_forked)
        clave_lazy_release(self->tape, &self->lazy);
    Py_XDECREF(self->base);
    Py_XDECREF(self->meaning);
    Py_DECREF(self->context);
    PyObject_Free(object);
    Py_DECREF(type);
}

/* ---- Arguments ------------------------------------------------------------------------------- */

/* For PyArg_ParseTuple: of a Context, a Lazy that has only that and its tape. */
static int parse_context(PyObject *context, void *like)
{
    PyObject *capsule = is_torn() ? NULL : PyObject_GetAttr(context, tape_attribute);
    *(Lazy *)like = (Lazy){.tape = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL, context};
    Py_XDECREF(capsule);
    return ((Lazy *)like)->tape != NULL;
}

/* It has room for one too many, which the core then refuses. */
typedef struct Lengths {
    size_t count;
    int64_t items[CLAVE_MAX_RANK + 1];
} Lengths;

static int parse_lengths(PyObject *tuple, void *out)
{
    Lengths *lengths = out;
    Py_ssize_t count = PyTuple_Size(tuple);
    lengths->count = (size_t)count;
    for (Py_ssize_t i = 0; i < count && i <= CLAVE_MAX_RANK; i++)
        lengths->items[i] = PyLong_AsLongLong(PyTuple_GetItem(tuple, i));
    return !PyErr_Occurred();
}

typedef struct Operands {
    size_t count;
    const clave_lazy **items;
} Operands;

/* The items must be freed, even on failure. */
static bool take_operands(PyObject *tuple, Lazy *owner, Operands *out)
{
    size_t count = out->count = (size_t)PyTuple_Size(tuple);
    out->items = PyMem_Malloc(count * (sizeof *out->items + sizeof(clave_lazy)) + 1);
    if (!out->items)
        return PyErr_NoMemory();
    clave_lazy *rooms = (clave_lazy *)(out->items + count);
    for (size_t i = 0; i < count; i++) {
        out->items[i] = operand_of(PyTuple_GetItem(tuple, (Py_ssize_t)i), &rooms[i], &owner);
        if (!out->items[i])
            return PyErr_Format(PyExc_TypeError,
                                "an operand is no number, nor an Array of this context");
    }
    return true;
}

/* ---- The module's functions ------------------------------------------------------------------ */

static PyObject *know_errors(PyObject *module, PyObject *function)
{
    (void)module;
    error_for = Py_NewRef(function);
    tape_attribute = PyUnicode_InternFromString("_tape");
    return tape_attribute ? Py_NewRef(Py_None) : NULL;
}

static void *leave_python(void)
{
    return PyEval_SaveThread();
}

static void come_back(void *thread)
{
    PyEval_RestoreThread(thread);
}

static void close_tape(PyObject *capsule)
{
    if (!is_forked)
        clave_tape_release(PyCapsule_GetPointer(capsule, NULL));
}

static PyObject *open_tape(PyObject *module, PyObject *address)
{
    (void)module;
    clave_tape *tape;
    clave_status status = clave_tape_create(PyLong_AsVoidPtr(address), &tape);
    if (status != CLAVE_OK)
        return raise_status(status);
    clave_tape_set_pause(tape, leave_python, come_back);
    PyObject *capsule = PyCapsule_New(tape, NULL, close_tape);
    if (!capsule)
        clave_tape_release(tape);
    return capsule;
}

static PyObject *create(PyObject *module, PyObject *arguments)
{
    (void)module;
    Lazy like;
    clave_type type;
    Lengths shape;
    PyObject *data;
    if (!PyArg_ParseTuple(arguments, "O&iO&O", parse_context, &like, &type, parse_lengths, &shape,
                          &data))
        return NULL;
    Lazy *made = lazy_begin(&like);
    const void *elements = data == Py_None ? NULL : ((Ndarray *)data)->data;
    return made ? lazy_end(made, clave_lazy_create(like.tape, type, shape.count, shape.items,
                                                   elements, &made->lazy))
                : NULL;
}

static PyObject *adopt(PyObject *module, PyObject *arguments)
{
    (void)module;
    Lazy like;
    Handle *handle;
    if (!PyArg_ParseTuple(arguments, "O&O!", parse_context, &like, handle_type, &handle))
        return NULL;
    Lazy *made = lazy_begin(&like);
    return made ? lazy_end(made, clave_lazy_from_array(like.tape, handle->array, &made->lazy))
                : NULL;
}

/* Takes them all over, even on failure. */
static PyObject *own_results(const Lazy *like, Py_ssize_t count, clave_lazy *results)
{
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t i = 0; i < count; i++) {
        Lazy *made = tuple ? lazy_begin(like) : NULL;
        if (made) {
            made->lazy = results[i];
            PyTuple_SetItem(tuple, i, lazy_end_result(made, CLAVE_OK));
        } else {
            clave_lazy_release(like->tape, &results[i]);
            Py_CLEAR(tuple);
        }
    }
    return tuple;
}

static PyObject *call_for(const Lazy *like, const char *formula, const Operands *operands,
                          Py_ssize_t count)
{
    clave_lazy *results = PyMem_Calloc((size_t)count, sizeof *results);
    if (!results)
        return PyErr_NoMemory();
    clave_status status = clave_lazy_call(like->tape, formula, operands->count, operands->items,
                                          (size_t)count, results);
    PyObject *tuple = status == CLAVE_OK ? own_results(like, count, results) : raise_status(status);
    PyMem_Free(results);
    return tuple;
}

static PyObject *call(PyObject *module, PyObject *arguments)
{
    (void)module;
    Lazy like;
    const char *formula;
    PyObject *tuple;
    Py_ssize_t count;
    Operands operands;
    if (!PyArg_ParseTuple(arguments, "O&sO!n", parse_context, &like, &formula, &PyTuple_Type,
                          &tuple, &count))
        return NULL;
    PyObject *results =
        take_operands(tuple, &like, &operands) ? call_for(&like, formula, &operands, count) : NULL;
    PyMem_Free(operands.items);
    return results;
}

static PyObject *wait_for(clave_tape *tape, size_t count, const clave_lazy *const *arrays)
{
    clave_status status = clave_tape_wait(tape, count, arrays);
    return status == CLAVE_OK ? Py_NewRef(Py_None) : raise_status(status);
}

static PyObject *explain_all(clave_tape *tape, size_t count, const clave_lazy *const *arrays)
{
    for (size_t capacity = 1 << 16, length;; capacity = length + 1) {
        char *text = PyMem_Malloc(capacity);
        if (!text)
            return PyErr_NoMemory();
        clave_status status = clave_tape_explain(tape, count, arrays, text, capacity, &length);
        PyObject *plan = status != CLAVE_OK  ? raise_status(status)
                         : length < capacity ? PyUnicode_FromString(text)
                                             : NULL;
        PyMem_Free(text);
        if (plan || PyErr_Occurred())
            return plan;
    }
}

static PyObject *on_arrays(PyObject *arguments,
                           PyObject *(*work)(clave_tape *, size_t, const clave_lazy *const *))
{
    Lazy like;
    PyObject *tuple;
    Operands arrays;
    if (!PyArg_ParseTuple(arguments, "O&O!", parse_context, &like, &PyTuple_Type, &tuple))
        return NULL;
    PyObject *answer = take_operands(tuple, &like, &arrays)
                           ? work(like.tape, arrays.count, arrays.count ? arrays.items : NULL)
                           : NULL;
    PyMem_Free(arrays.items);
    return answer;
}

static PyObject *wait_for_arrays(PyObject *module, PyObject *arguments)
{
    (void)module;
    return on_arrays(arguments, wait_for);
}

static PyObject *explain(PyObject *module, PyObject *arguments)
{
    (void)module;
    return on_arrays(arguments, explain_all);
}

static PyObject *list_ufuncs(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    PyObject *addresses = PyDict_New();
    for (size_t i = 0; addresses && clave_ufunc_name(i); i++) {
        PyObject *address = PyLong_FromVoidPtr((void *)clave_ufunc_find(clave_ufunc_name(i)));
        if (!address || PyDict_SetItemString(addresses, clave_ufunc_name(i), address) < 0)
            Py_CLEAR(addresses);
        Py_XDECREF(address);
    }
    return addresses;
}

PyMethodDef lazy_functions[] = {
    {"know_errors", know_errors, METH_O},
    {"know_ufuncs", know_ufuncs, METH_O},
    {"open_tape", open_tape, METH_O},
    {"create", create, METH_VARARGS},
    {"adopt", adopt, METH_VARARGS},
    {"apply", (PyCFunction)(void (*)(void))apply_ufunc, METH_FASTCALL},
    {"call", call, METH_VARARGS},
    {"wait", wait_for_arrays, METH_VARARGS},
    {"explain", explain, METH_VARARGS},
    {"list_ufuncs", list_ufuncs, METH_NOARGS},
    {NULL},
};

/* ---- Methods --------------------------------------------------------------------------------- */

static PyObject *copy(PyObject *object, PyObject *type)
{
    Lazy *self = (Lazy *)object;
    clave_type wanted = (clave_type)PyLong_AsLong(type);
    Lazy *made = PyErr_Occurred() ? NULL : lazy_begin(self);
    return made ? lazy_end(made, clave_lazy_copy(self->tape, &self->lazy, wanted, &made->lazy))
                : NULL;
}

static PyObject *view(PyObject *object, PyObject *arguments)
{
    Lazy *self = (Lazy *)object;
    Lengths shape, strides;
    long long offset = 0;
    clave_type type = self->lazy.type;
    Lazy *made = PyArg_ParseTuple(arguments, "O&O&|Li", parse_lengths, &shape, parse_lengths,
                                  &strides, &offset, &type)
                     ? lazy_begin(self)
                     : NULL;
    if (!made)
        return NULL;
    lazy_set_base(made, self);
    return lazy_end(made, clave_lazy_view(&self->lazy, type, shape.count, shape.items,
                                          strides.count == shape.count ? strides.items : NULL,
                                          offset, &made->lazy));
}

static PyObject *reshape(PyObject *object, PyObject *tuple)
{
    Lazy *self = (Lazy *)object;
    Lengths shape;
    Lazy *made = parse_lengths(tuple, &shape) ? lazy_begin(self) : NULL;
    if (!made)
        return NULL;
    clave_status status =
        clave_lazy_reshape(self->tape, &self->lazy, shape.count, shape.items, &made->lazy);
    if (made->lazy.variable == self->lazy.variable)
        lazy_set_base(made, self);
    else
        made->meaning = Py_XNewRef(self->meaning);
    return lazy_end(made, status);
}

static PyObject *become(PyObject *object, PyObject *other)
{
    if (!is_lazy(other) || ((Lazy *)other)->lazy.variable != ((Lazy *)object)->lazy.variable)
        Py_RETURN_FALSE;
    ((Lazy *)object)->lazy = ((Lazy *)other)->lazy;
    Py_RETURN_TRUE;
}

static PyObject *as_scalar(PyObject *object, PyObject *unused)
{
    (void)unused;
    const Lazy *self = (Lazy *)object;
    size_t bytes = clave_type_size(self->lazy.type);
    clave_number number;
    if (is_torn())
        return NULL;
    clave_status status = clave_lazy_read(self->tape, &self->lazy, &number, bytes);
    return status == CLAVE_OK ? ndarray_copy_of(self->lazy.type, 0, NULL, &number, bytes)
                              : raise_status(status);
}

static PyObject *read_into(PyObject *object, PyObject *ndarray)
{
    Lazy *self = (Lazy *)object;
    Py_buffer buffer;
    if (is_torn() || PyObject_GetBuffer(ndarray, &buffer, PyBUF_WRITABLE) < 0)
        return NULL;
    clave_status status = clave_lazy_read(self->tape, &self->lazy, buffer.buf, (size_t)buffer.len);
    PyBuffer_Release(&buffer);
    return status == CLAVE_OK ? Py_NewRef(ndarray) : raise_status(status);
}

PyObject *lazy_share(PyObject *object, void *unused)
{
    (void)unused;
    Lazy *self = (Lazy *)object;
    clave_array *array;
    if (is_torn())
        return NULL;
    clave_status status = clave_lazy_to_array(self->tape, &self->lazy, &array);
    return status == CLAVE_OK ? handle_own(array) : raise_status(status);
}

static PyObject *get_shape(PyObject *self, void *unused)
{
    (void)unused;
    return tuple_of(((Lazy *)self)->lazy.rank, ((Lazy *)self)->lazy.shape);
}

static PyObject *get_strides(PyObject *self, void *unused)
{
    (void)unused;
    return tuple_of(((Lazy *)self)->lazy.rank, ((Lazy *)self)->lazy.strides);
}

static PyObject *get_size(PyObject *self, void *unused)
{
    (void)unused;
    const clave_lazy *lazy = &((Lazy *)self)->lazy;
    int64_t size = 1;
    for (size_t axis = 0; axis < lazy->rank; axis++)
        size *= lazy->shape[axis];
    return PyLong_FromLongLong(size);
}

static Py_ssize_t length_of(PyObject *self)
{
    const clave_lazy *lazy = &((Lazy *)self)->lazy;
    if (!lazy->rank)
        PyErr_SetString(PyExc_TypeError, "len() of unsized object");
    return lazy->rank ? (Py_ssize_t)lazy->shape[0] : -1;
}

static PyMethodDef methods[] = {
    {"_copy", copy, METH_O},
    {"_view", view, METH_VARARGS},
    {"_reshape", reshape, METH_O},
    {"_become", become, METH_O},
    {"_take", lazy_take, METH_O},
    {"_put", lazy_put, METH_VARARGS},
    {"_scalar", as_scalar, METH_NOARGS},
    {"_read", read_into, METH_O},
    {"__array_ufunc__", (PyCFunction)(void (*)(void))lazy_array_ufunc,
     METH_VARARGS | METH_KEYWORDS},
    {"_item", lazy_item, METH_NOARGS},
    {NULL},
};

static PyGetSetDef properties[] = {
    {"_shape", get_shape},
    {"_strides", get_strides},
    {"size", get_size},
    {"_handle", lazy_share},
    {NULL},
};

static PyMemberDef members[] = {
    {"__weaklistoffset__", T_PYSSIZET, offsetof(Lazy, weak_references), READONLY},
    {"context", T_OBJECT, offsetof(Lazy, context), READONLY},
    {"base", T_OBJECT, offsetof(Lazy, base), READONLY},
    {"ndim", T_PYSSIZET, offsetof(Lazy, lazy.rank), READONLY},
    {"_type", T_INT, offsetof(Lazy, lazy.type), READONLY},
    {"_offset", T_LONGLONG, offsetof(Lazy, lazy.offset), READONLY},
    {"_meaning", T_OBJECT, offsetof(Lazy, meaning)},
    {"_is_scalar", T_BOOL, offsetof(Lazy, is_scalar)},
    {"_is_read_only", T_BOOL, offsetof(Lazy, is_read_only)},
    {NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_dealloc, (void *)destroy},
    {Py_tp_methods, methods},
    {Py_tp_getset, properties},
    {Py_tp_members, members},
    {Py_mp_length, (void *)length_of},
    {Py_mp_subscript, (void *)lazy_get},
    {Py_mp_ass_subscript, (void *)lazy_set},
    {0},
};

PyType_Spec lazy_specification = {"clave.Array", sizeof(Lazy), 0, Py_TPFLAGS_DEFAULT, slots};
