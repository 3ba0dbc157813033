#include "lazy.h"
#include "ndarray.h"

#include <string.h>

bool is_forked;
PyTypeObject *ndarray_type, *array_type;
unsigned long main_thread;

static PyObject *know_main_thread(PyObject *module, PyObject *arguments)
{
    (void)module;
    return PyArg_ParseTuple(arguments, "k", &main_thread) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *note_fork(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    is_forked = true;
    Py_RETURN_NONE;
}

static PyObject *name_process(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "s", &name))
        return NULL;
    clave_random_name_process(name);
    Py_RETURN_NONE;
}

static PyObject *suggest_lapack(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *path;
    if (!PyArg_ParseTuple(arguments, "y", &path))
        return NULL;
    clave_suggest_lapack(path);
    Py_RETURN_NONE;
}

/* NumPy makes the capsule, and cannot know that its array is a copy. An unversioned one has no
 * flags. */
static PyObject *mark_as_copy(PyObject *module, PyObject *capsule)
{
    (void)module;
    enum { DLPACK_FLAG_BITMASK_IS_COPIED = 1 << 1 };
    static const char name[] = "dltensor_versioned";
    struct {
        uint32_t major, minor;
        void *manager;
        void (*deleter)(void *);
        uint64_t flags;
    } *tensor = PyCapsule_IsValid(capsule, name) ? PyCapsule_GetPointer(capsule, name) : NULL;
    if (tensor)
        tensor->flags |= DLPACK_FLAG_BITMASK_IS_COPIED;
    return Py_NewRef(capsule);
}

static PyMethodDef functions[] = {
    {"run", (PyCFunction)(void (*)(void))run_formula, METH_FASTCALL},
    {"know_numpy", know_numpy, METH_VARARGS},
    {"know_main_thread", know_main_thread, METH_VARARGS},
    {"note_fork", note_fork, METH_NOARGS},
    {"name_process", name_process, METH_VARARGS},
    {"suggest_lapack", suggest_lapack, METH_VARARGS},
    {"mark_as_copy", mark_as_copy, METH_O},
    {NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "clave._core", NULL, -1, functions};

/* The operators have a type of their own, so that each file has its own slots. */
static bool add_lazy_arrays(PyObject *module)
{
    PyType_Spec operators = {"clave._core.Operators", sizeof(PyObject), 0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE |
                                 Py_TPFLAGS_DISALLOW_INSTANTIATION,
                             operator_slots};
    PyObject *base = PyType_FromSpec(&operators);
    PyObject *type = base ? PyType_FromSpecWithBases(&lazy_specification, base) : NULL;
    array_type = (PyTypeObject *)type;
    Py_XDECREF(base);
    return type && PyModule_AddObjectRef(module, "Lazy", type) == 0 &&
           PyModule_AddFunctions(module, lazy_functions) == 0;
}

PyMODINIT_FUNC PyInit__core(void); /* NOLINT(bugprone-reserved-identifier) */

PyMODINIT_FUNC PyInit__core(void)
{
    /* A library of the same name that the process has already loaded takes the place of ours. */
    if (strcmp(clave_version(), CLAVE_VERSION) != 0)
        return PyErr_Format(PyExc_ImportError,
                            "this package is Clave %s, but the process has loaded Clave %s",
                            CLAVE_VERSION, clave_version());
    PyObject *module = PyModule_Create(&definition);
    handle_type = module ? (PyTypeObject *)PyType_FromSpec(&handle_specification) : NULL;
    if (!handle_type || PyModule_AddType(module, handle_type) < 0 || !add_lazy_arrays(module) ||
        PyModule_AddStringConstant(module, "VERSION", clave_version()) < 0)
        Py_CLEAR(module);
    return module;
}
