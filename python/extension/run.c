/* One run of a formula. All is gathered from Python first, so that the rest needs no interpreter
 * lock. _core.pyi says what it takes. */
#include "ndarray.h"
#include "operand.h"

#include <stdio.h>
#include <string.h>

enum { FEW_OPERANDS = 6, SMALL_BYTES = 4096 };

/* One result that is quicker to copy than to share. */
typedef struct SmallResult {
    bool is_there;
    clave_type type;
    size_t rank, bytes;
    int64_t shape[CLAVE_MAX_RANK];
    char *elements;
} SmallResult;

typedef struct FormulaCall {
    clave_formula *formula;
    Operand *operands; /* the inputs, and then any outputs */
    size_t input_count, operand_count, result_count;
    clave_array **results;
    SmallResult small;
    int wants_host, is_prepared;
    PyThreadState *thread;
    bool is_on_main_thread; /* which alone handles signals */
    bool has_raised;        /* a handler has */
} FormulaCall;

/* ---- With the interpreter lock --------------------------------------------------------------- */

static bool take(FormulaCall *run, PyObject *value, Operand *operand)
{
    if (run->is_prepared)
        return operand_from_prepared(value, operand);
    bool is_taken = operand_from_plain(value, clave_formula_context(run->formula), operand);
    run->wants_host &= operand->kind != RESIDENT;
    return is_taken;
}

static bool gather(FormulaCall *run, PyObject *inputs, PyObject *outputs)
{
    Operand *operand = run->operands;
    PyObject *name, *value;
    for (Py_ssize_t position = 0; PyDict_Next(inputs, &position, &name, &value); operand++) {
        Py_ssize_t length;
        operand->name = PyUnicode_AsUTF8AndSize(name, &length);
        if (!operand->name || strlen(operand->name) != (size_t)length)
            return false;
        if (!take(run, value, operand))
            return false;
        if (!clave_formula_uses(run->formula, operand->name))
            operand->kind = OFFERED;
    }
    for (Py_ssize_t i = 0; i < PyTuple_Size(outputs); i++) {
        if (!take(run, PyTuple_GetItem(outputs, i), operand++))
            return false;
    }
    return true;
}

/* Takes them all over, even on failure. */
static PyObject *own_results(const FormulaCall *run, size_t count)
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

static bool has_outputs(const FormulaCall *run)
{
    return run->operand_count > run->input_count;
}

static int32_t handle_signals(void *state)
{
    FormulaCall *run = state;
    PyEval_RestoreThread(run->thread);
    run->has_raised = PyErr_CheckSignals() < 0;
    run->thread = PyEval_SaveThread();
    return run->has_raised;
}

static clave_status start(FormulaCall *run)
{
    clave_status status = CLAVE_OK;
    for (size_t i = 0; status == CLAVE_OK && i < run->operand_count; i++) {
        Operand *operand = &run->operands[i];
        if (operand->kind == BORROWED)
            status = operand_borrow(operand, clave_formula_context(run->formula));
        if (i >= run->input_count)
            run->results[i - run->input_count] = operand->array;
        else if (status == CLAVE_OK)
            status = operand_set(operand, run->formula);
    }
    if (status != CLAVE_OK)
        return status;
    clave_formula_want_results_on_host(run->formula, run->wants_host);
    clave_formula_set_interrupt_check(run->formula, run->is_on_main_thread ? handle_signals : NULL,
                                      run);
    return has_outputs(run) ? clave_formula_run_into(run->formula, run->result_count, run->results)
                            : clave_formula_run(run->formula, run->result_count, run->results);
}

/* No queued work may outlast borrowed memory, even after a failure, whose message is kept. */
static clave_status finish(const FormulaCall *run, clave_status status)
{
    /* Refused to a signal handler, it has queued nothing, and must not wait for the other run. */
    if (status == CLAVE_ERROR_INTERRUPTED && !run->has_raised)
        return status;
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

static bool has_small_result(const FormulaCall *run)
{
    const clave_array *result = run->results[0];
    return run->wants_host && !has_outputs(run) && run->result_count == 1 &&
           (size_t)clave_array_size(result) * clave_type_size(clave_array_type(result)) <=
               SMALL_BYTES &&
           !clave_array_words(result, NULL) && !clave_array_time(result);
}

static clave_status take_small_result(FormulaCall *run)
{
    clave_array *result = run->results[0];
    SmallResult *small = &run->small;
    small->type = clave_array_type(result);
    small->rank = clave_array_rank(result);
    small->bytes = (size_t)clave_array_size(result) * clave_type_size(small->type);
    memcpy(small->shape, clave_array_shape(result), small->rank * sizeof *small->shape);
    clave_status status = clave_array_read(result, small->elements, small->bytes);
    small->is_there = status == CLAVE_OK;
    if (small->is_there)
        clave_array_release(result);
    return status;
}

static clave_status execute(FormulaCall *run)
{
    clave_status status = start(run);
    status = finish(run, run->has_raised ? CLAVE_ERROR_INTERRUPTED : status);
    if (status == CLAVE_OK && has_small_result(run))
        status = take_small_result(run);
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

/* NULL, with no exception, if a value needs preparing. */
static PyObject *gather_and_execute(FormulaCall *run, PyObject *inputs, PyObject *outputs)
{
    if (is_forked || !gather(run, inputs, outputs))
        return NULL;
    run->is_on_main_thread = PyThread_get_thread_ident() == main_thread;
    run->thread = PyEval_SaveThread();
    clave_status status = execute(run);
    PyEval_RestoreThread(run->thread);
    if (run->has_raised)
        return NULL;
    const SmallResult *small = &run->small;
    if (small->is_there)
        return ndarray_copy_of(small->type, small->rank, small->shape, small->elements,
                               small->bytes);
    size_t count = status != CLAVE_OK || has_outputs(run) ? 0 : run->result_count;
    return Py_BuildValue("iNN", status, own_results(run, count), PyBool_FromLong(run->wants_host));
}

static PyObject *run_with_room(FormulaCall *run, PyObject *inputs, PyObject *outputs)
{
    Operand few[FEW_OPERANDS];
    clave_array *few_results[FEW_OPERANDS] = {0};
    bool are_few = run->operand_count <= FEW_OPERANDS && run->result_count <= FEW_OPERANDS;
    run->operands = are_few ? memset(few, 0, run->operand_count * sizeof *few)
                            : PyMem_Calloc(run->operand_count + 1, sizeof *run->operands);
    run->results =
        are_few ? few_results : PyMem_Calloc(run->result_count + 1, sizeof *run->results);
    PyObject *answer =
        run->operands && run->results ? gather_and_execute(run, inputs, outputs) : PyErr_NoMemory();
    for (size_t i = 0; run->operands && i < run->operand_count; i++)
        Py_XDECREF(run->operands[i].lender);
    if (!are_few) {
        PyMem_Free(run->operands);
        PyMem_Free(run->results);
    }
    run->operands = NULL;
    run->results = NULL;
    return answer;
}

PyObject *run_formula(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    (void)module;
    if (count != 5 || !PyDict_Check(arguments[1]) || !PyTuple_Check(arguments[2]))
        return PyErr_Format(PyExc_TypeError, "the arguments are not those of _core.pyi");
    char elements[SMALL_BYTES];
    FormulaCall run = {PyLong_AsVoidPtr(arguments[0]), .small.elements = elements,
                       .wants_host = arguments[3] == Py_True,
                       .is_prepared = arguments[4] == Py_True};
    size_t output_count = (size_t)PyTuple_Size(arguments[2]);
    run.input_count = (size_t)PyDict_Size(arguments[1]);
    run.operand_count = run.input_count + output_count;
    run.result_count = output_count ? output_count : clave_formula_result_count(run.formula);
    PyObject *answer = run_with_room(&run, arguments[1], arguments[2]);
    return answer || PyErr_Occurred() ? answer : Py_NewRef(Py_None);
}
