/* One run of a formula. All is gathered from Python first, so that the rest needs no interpreter
 * lock. _core.pyi says what it takes. */
#include "extension.h"

#include <stdio.h>

typedef enum Kind { OFFERED, INTEGER, FLOAT, FORMULA, RESIDENT, BORROWED } Kind;

typedef struct Operand {
    Kind kind;
    const char *name, *formula;
    int64_t integer;
    double number;
    clave_type type;
    Py_buffer view;
    clave_array *array;
} Operand;

typedef struct Run {
    clave_formula *formula;
    Operand *operands; /* the inputs, and then any outputs */
    size_t input_count, operand_count, result_count;
    clave_array **results;
    int wants_host;
} Run;

/* ---- With the interpreter lock --------------------------------------------------------------- */

static bool gather_operand(PyObject *value, Operand *operand)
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

static bool gather(Run *run, PyObject *inputs, PyObject *outputs)
{
    Operand *operand = run->operands;
    PyObject *name, *value;
    for (Py_ssize_t position = 0; PyDict_Next(inputs, &position, &name, &value); operand++) {
        operand->name = PyUnicode_AsUTF8AndSize(name, NULL);
        if (!operand->name || !gather_operand(value, operand))
            return false;
    }
    for (Py_ssize_t i = 0; i < PyList_Size(outputs); i++) {
        if (!gather_operand(PyList_GetItem(outputs, i), operand++))
            return false;
    }
    return true;
}

/* Takes them all over, even on failure. */
static PyObject *own_results(const Run *run, size_t count)
{
    PyObject *handles = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; i < count; i++) {
        PyObject *handle = handle_own(run->results[i]);
        if (handles && handle) {
            PyList_SetItem(handles, (Py_ssize_t)i, handle);
        } else {
            Py_XDECREF(handle);
            Py_CLEAR(handles);
        }
    }
    return handles;
}

/* ---- Without it ------------------------------------------------------------------------------ */

static clave_status borrow(clave_context *context, Operand *operand)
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

static clave_status set_input(clave_formula *formula, const Operand *input)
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

static bool has_outputs(const Run *run)
{
    return run->operand_count > run->input_count;
}

static clave_status start(Run *run)
{
    clave_status status = CLAVE_OK;
    for (size_t i = 0; status == CLAVE_OK && i < run->operand_count; i++) {
        Operand *operand = &run->operands[i];
        if (operand->kind == BORROWED)
            status = borrow(clave_formula_context(run->formula), operand);
        if (i >= run->input_count)
            run->results[i - run->input_count] = operand->array;
        else if (status == CLAVE_OK)
            status = set_input(run->formula, operand);
    }
    if (status != CLAVE_OK)
        return status;
    clave_formula_want_results_on_host(run->formula, run->wants_host);
    return has_outputs(run) ? clave_formula_run_into(run->formula, run->result_count, run->results)
                            : clave_formula_run(run->formula, run->result_count, run->results);
}

/* No queued work may outlast borrowed memory, even after a failure, whose message is kept. */
static clave_status finish(const Run *run, clave_status status)
{
    clave_array *borrowed = NULL;
    for (size_t i = 0; i < run->operand_count && !borrowed; i++)
        borrowed = run->operands[i].kind == BORROWED ? run->operands[i].array : NULL;
    if (status == CLAVE_OK) {
        for (size_t i = 0;
             (borrowed || run->wants_host) && status == CLAVE_OK && i < run->result_count; i++)
            status = clave_array_wait(run->results[i]);
    } else if (borrowed) {
        char message[4096];
        snprintf(message, sizeof message, "%s", clave_last_error());
        clave_array_wait(borrowed);
        clave_error_set(message);
    }
    return status;
}

static clave_status execute(Run *run)
{
    clave_status status = finish(run, start(run));
    clave_formula_clear_inputs(run->formula);
    for (size_t i = 0; i < run->operand_count; i++) {
        if (run->operands[i].kind == BORROWED)
            clave_array_release(run->operands[i].array);
    }
    for (size_t i = 0; status != CLAVE_OK && !has_outputs(run) && i < run->result_count; i++)
        clave_array_release(run->results[i]);
    return status;
}

/* ---- The call -------------------------------------------------------------------------------- */

PyObject *run_formula(PyObject *module, PyObject *arguments)
{
    (void)module;
    Run run = {0};
    PyObject *address, *inputs, *outputs, *answer = NULL;
    if (!PyArg_ParseTuple(arguments, "OO!O!p", &address, &PyDict_Type, &inputs, &PyList_Type,
                          &outputs, &run.wants_host) ||
        !(run.formula = PyLong_AsVoidPtr(address)))
        return NULL;
    size_t output_count = (size_t)PyList_Size(outputs);
    run.input_count = (size_t)PyDict_Size(inputs);
    run.operand_count = run.input_count + output_count;
    run.result_count = output_count ? output_count : clave_formula_result_count(run.formula);
    run.operands = PyMem_Calloc(run.operand_count + 1, sizeof *run.operands);
    run.results = PyMem_Calloc(run.result_count + 1, sizeof *run.results);
    if (!run.operands || !run.results) {
        PyErr_NoMemory();
    } else if (gather(&run, inputs, outputs)) {
        PyThreadState *thread = PyEval_SaveThread();
        clave_status status = execute(&run);
        PyEval_RestoreThread(thread);
        size_t new_count = status == CLAVE_OK && !output_count ? run.result_count : 0;
        answer = Py_BuildValue("iN", status, own_results(&run, new_count));
    }
    for (size_t i = 0; run.operands && i < run.operand_count; i++)
        PyBuffer_Release(&run.operands[i].view);
    PyMem_Free(run.operands);
    PyMem_Free(run.results);
    return answer;
}
