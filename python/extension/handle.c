/* The owner of a clave_array, which is also a buffer of its bytes if they lie on the host. */
#include "extension.h"

PyTypeObject *handle_type;

static clave_array *array_in(PyObject *handle)
{
    return ((Handle *)handle)->array;
}

/* It takes the context's lock, which another thread may hold for a whole run. */
static void release(clave_array *array)
{
    PyThreadState *thread = PyEval_SaveThread();
    if (!is_forked)
        clave_array_release(array);
    PyEval_RestoreThread(thread);
}

PyObject *handle_own(clave_array *array)
{
    PyObject *handle = PyType_GenericAlloc(handle_type, 0);
    if (handle)
        ((Handle *)handle)->array = array;
    else
        release(array);
    return handle;
}

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)type, (void)keywords;
    PyObject *address;
    clave_array *array =
        PyArg_ParseTuple(arguments, "O", &address) ? PyLong_AsVoidPtr(address) : NULL;
    return array ? handle_own(array) : NULL;
}

static void destroy(PyObject *handle)
{
    release(array_in(handle));
    PyObject_Free(handle);
    Py_DECREF(handle_type);
}

static PyObject *get_address(PyObject *handle, void *unused)
{
    (void)unused;
    return PyLong_FromVoidPtr(array_in(handle));
}

static PyObject *get_type(PyObject *handle, void *unused)
{
    (void)unused;
    return PyLong_FromLong(clave_array_type(array_in(handle)));
}

PyObject *tuple_of(size_t count, const int64_t *items)
{
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; tuple && i < count; i++) {
        PyObject *item = PyLong_FromLongLong(items[i]);
        if (!item || PyTuple_SetItem(tuple, (Py_ssize_t)i, item) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *get_shape(PyObject *handle, void *unused)
{
    (void)unused;
    return tuple_of(clave_array_rank(array_in(handle)), clave_array_shape(array_in(handle)));
}

/* It takes the context's lock too. */
static void *elements_of(PyObject *handle)
{
    Handle *own = (Handle *)handle;
    if (!own->elements && !is_forked) {
        PyThreadState *thread = PyEval_SaveThread();
        void *elements = clave_array_host_address(own->array);
        PyEval_RestoreThread(thread);
        own->elements = elements;
    }
    return own->elements;
}

static PyObject *get_is_on_host(PyObject *handle, void *unused)
{
    (void)unused;
    return PyBool_FromLong(elements_of(handle) != NULL);
}

static PyObject *get_is_text(PyObject *handle, void *unused)
{
    (void)unused;
    return PyBool_FromLong(clave_array_words(array_in(handle), NULL) != NULL);
}

static PyObject *get_time(PyObject *handle, void *unused)
{
    (void)unused;
    return Py_BuildValue("z", clave_array_time(array_in(handle)));
}

static int get_buffer(PyObject *handle, Py_buffer *view, int flags)
{
    const clave_array *array = array_in(handle);
    void *elements = elements_of(handle);
    if (!elements) {
        view->obj = NULL;
        PyErr_SetString(PyExc_BufferError, "the array is not in host memory");
        return -1;
    }
    size_t bytes = (size_t)clave_array_size(array) * clave_type_size(clave_array_type(array));
    return PyBuffer_FillInfo(view, handle, elements, (Py_ssize_t)bytes, false, flags);
}

static PyGetSetDef properties[] = {
    {"_as_parameter_", get_address}, /* ctypes passes this in the handle's place */
    {"type", get_type},
    {"shape", get_shape},
    {"is_on_host", get_is_on_host},
    {"is_text", get_is_text},
    {"time", get_time},
    {NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_new, (void *)create},
    {Py_tp_dealloc, (void *)destroy},
    {Py_tp_getset, properties},
    {Py_bf_getbuffer, (void *)get_buffer},
    {0},
};

PyType_Spec handle_specification = {"clave._core.Handle", sizeof(Handle), 0, Py_TPFLAGS_DEFAULT,
                                    slots};
