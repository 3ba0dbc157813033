/* Clave: formulas over arrays, on the host or on any OpenCL device.
 *
 * Errors     A call that can fail returns CLAVE_OK or a CLAVE_ERROR_*, and clave_last_error()
 *            says why. After a failure, handles that the call would have returned are NULL.
 * Ownership  The caller releases every handle that it receives. Releasing NULL does nothing.
 *            Arrays and formulas keep their context alive, and may be released while work that
 *            uses them is queued. Strings and shapes passed in are copied.
 * Order      Calls queue work and return. Work on one context takes effect in the order queued.
 * Threads    Any number of threads may share a context and its arrays. A formula or options
 *            handle holds settings, so it belongs to one thread at a time.
 * Random     Without a seed, each evaluation draws new numbers, alike in every run of a program.
 * Process    The library never exits, prints, or changes the locale or the environment.
 */
#ifndef CLAVE_CLAVE_H
#define CLAVE_CLAVE_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(CLAVE_BUILDING)
#define CLAVE_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define CLAVE_API __attribute__((visibility("default")))
#else
#define CLAVE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clave_options clave_options;
typedef struct clave_context clave_context;
typedef struct clave_array clave_array;
typedef struct clave_formula clave_formula;

/* ---- Errors ---------------------------------------------------------------------------------- */

typedef int32_t clave_status;
enum {
    CLAVE_OK = 0,
    CLAVE_ERROR_ARGUMENT = 1, /* a call was given something that it does not accept */
    CLAVE_ERROR_FORMULA = 2,  /* bad syntax, an unknown name, or shapes or types that do not fit */
    CLAVE_ERROR_DEVICE = 3,   /* no such device, or its driver failed */
    CLAVE_ERROR_MEMORY = 4,   /* not enough host or device memory */
    CLAVE_ERROR_DATA = 5,     /* a fault that the device found, such as an index out of range */
    CLAVE_ERROR_FILE = 6,     /* a file could not be read, understood or written */
    CLAVE_ERROR_KERNEL = 7    /* the caller's own OpenCL C does not build */
};

/* The calling thread's last failure, in UTF-8. Valid until that thread's next failure. */
CLAVE_API const char *clave_last_error(void);

/* "major.minor.patch" */
CLAVE_API const char *clave_version(void);

/* ---- Element types --------------------------------------------------------------------------- */

typedef int32_t clave_type;
enum {
    CLAVE_BOOL = 0, /* one byte; any value but 0 reads as true */
    CLAVE_I8 = 1,
    CLAVE_I16 = 2,
    CLAVE_I32 = 3,
    CLAVE_I64 = 4,
    CLAVE_U8 = 5,
    CLAVE_U16 = 6,
    CLAVE_U32 = 7,
    CLAVE_U64 = 8,
    CLAVE_F16 = 9, /* computes as f32 */
    CLAVE_F32 = 10,
    CLAVE_F64 = 11,
    CLAVE_UNORM8 = 12,  /* 0 to 255 stands for 0 to 1; computes as f32 */
    CLAVE_UNORM16 = 13, /* 0 to 65535 stands for 0 to 1; computes as f32 */
    CLAVE_C64 = 14,     /* two f32, the real part first, as in C's float _Complex */
    CLAVE_C128 = 15     /* two f64 */
};

enum { CLAVE_MAX_RANK = 8 };

/* The name that formulas use, such as "f32"; NULL for no type. */
CLAVE_API const char *clave_type_name(clave_type type);

/* Bytes in one element; 0 for no type. */
CLAVE_API size_t clave_type_size(clave_type type);

/* ---- Options --------------------------------------------------------------------------------- */

/* Options have the names and values of the command's flags:
 *
 *   "f32"           "true" or "false"   f32, not f64, where no operand fixes the float type; on a
 *                                       device without double, f64 arrays compute as f32 too
 *   "fast-math"     "true" or "false"   trade accuracy for speed
 *   "memory-limit"  such as "512M"      the most device memory that a context may hold
 *   "date-order"    "dmy", "mdy", "ymd" how a context reads text such as 03/04/12 as dates
 *
 * A context's options are the defaults of its formulas. Wherever options are taken, NULL is
 * allowed, and the handle may be released straight afterwards. */
CLAVE_API clave_status clave_options_create(clave_options **out);
CLAVE_API clave_status clave_options_set(clave_options *options, const char *name,
                                         const char *value);
CLAVE_API void clave_options_release(clave_options *options);

/* ---- Contexts -------------------------------------------------------------------------------- */

/* `device` is "gpu", "cpu", "host", an index from `clave devices`, or part of a name, and the
 * fastest that matches is taken. With "all" or a comma list, arrays and your own kernels go to the
 * fastest, and formulas over host memory are shared among them all. NULL or "" means $CLAVE_DEVICE,
 * or else that the host and the fastest device each get the work that suits them. The host needs no
 * driver, and none is loaded until some work repays it. */
CLAVE_API clave_status clave_context_create(const char *device, clave_context **out);
CLAVE_API clave_status clave_context_create_with_options(const char *device,
                                                         const clave_options *options,
                                                         clave_context **out);

/* A context of its own for each device that matches and opens, fastest first, up to `capacity`. */
CLAVE_API clave_status clave_context_create_each(const char *device, const clave_options *options,
                                                 size_t capacity, clave_context **contexts,
                                                 size_t *count);

/* Of the device that was named, or else the fastest; with no driver, of the host. Valid as long as
 * the context is. */
CLAVE_API const char *clave_context_device_name(const clave_context *context);

/* A message for each device that has failed, and whose work the context's others took over; NULL
 * past the last. Valid as long as the context is. */
CLAVE_API const char *clave_context_device_failure(clave_context *context, size_t index);

/* Blocks until all queued work is done. Reports a fault found since the last wait, if any. */
CLAVE_API clave_status clave_context_wait(clave_context *context);
CLAVE_API void clave_context_release(clave_context *context);

/* ---- Arrays ---------------------------------------------------------------------------------- */

/* A new array of Clave's own, holding a copy of `data` (row-major), or zeros if that is NULL.
 * Rank 0 is a single value, and needs no shape. Until something is written to an array with no
 * data, a kernel of <clave/kernel.h> takes it only as an output. */
CLAVE_API clave_status clave_array_create(clave_context *context, clave_type type, size_t rank,
                                          const int64_t *shape, const void *data,
                                          clave_array **out);

/* An array over the caller's memory. A CPU works on it where it lies; for any other device
 * it crosses the bus on each use. `data` is the first element, aligned to its size. `strides` are
 * in bytes and may be negative or zero; NULL means row-major.
 *
 * From a call that uses the array until clave_context_wait returns, the memory must stay alive and
 * the caller must leave it alone. It is written only if the array is used as an output. */
CLAVE_API clave_status clave_array_borrow(clave_context *context, clave_type type, size_t rank,
                                          const int64_t *shape, const int64_t *strides, void *data,
                                          clave_array **out);

/* Another shape over the same memory: a slice, a transpose, a broadcast. The first element lies
 * `offset` bytes from that of `array`; `strides` are as for clave_array_borrow. */
CLAVE_API clave_status clave_array_view(clave_array *array, size_t rank, const int64_t *shape,
                                        const int64_t *strides, int64_t offset, clave_array **out);

CLAVE_API clave_type clave_array_type(const clave_array *array);
CLAVE_API size_t clave_array_rank(const clave_array *array);
/* `rank` lengths, valid as long as the array is. */
CLAVE_API const int64_t *clave_array_shape(const clave_array *array);
/* The number of elements. */
CLAVE_API int64_t clave_array_size(const clave_array *array);

/* Says that an array of i64, and all its views, hold times. `name` is NumPy's, such as
 * "datetime64[ns]" or "timedelta64[D]", and INT64_MIN is NaT. NULL makes them numbers again. Do
 * this before setting the array in a formula. */
CLAVE_API clave_status clave_array_set_time(clave_array *array, const char *name);
/* NULL if it holds no times. Valid for the life of the process. */
CLAVE_API const char *clave_array_time(const clave_array *array);

/* Copy every element out or in, row-major, and return when the caller's memory is free again.
 * `bytes` is the size of that memory, and must be the array's size in bytes. Reading reports a
 * fault in the array or in anything that it was computed from. */
CLAVE_API clave_status clave_array_read(clave_array *array, void *destination, size_t bytes);
CLAVE_API clave_status clave_array_write(clave_array *array, const void *source, size_t bytes);

/* Copy an array to a new one in any context, or over one of the same type and shape in any context.
 * They wait for the source, and report its faults. */
CLAVE_API clave_status clave_array_copy(clave_array *array, clave_context *context,
                                        clave_array **out);
CLAVE_API clave_status clave_array_copy_into(clave_array *array, clave_array *destination);

CLAVE_API void clave_array_release(clave_array *array);

/* ---- Evaluating in one call ------------------------------------------------------------------ */

/* Evaluates a formula with one result, in which names[i] stands for inputs[i]. The result is a
 * new array. Plans and programs are cached, so calling again is cheap. */
CLAVE_API clave_status clave_eval(clave_context *context, const char *formula, size_t count,
                                  const char *const *names, clave_array *const *inputs,
                                  clave_array **result);

/* The same, into an existing array. The result is broadcast to the output's shape and converted
 * to its type, but never from float to integer or from number to bool. The output may overlap
 * the inputs in any way: they are read first. */
CLAVE_API clave_status clave_eval_into(clave_context *context, const char *formula, size_t count,
                                       const char *const *names, clave_array *const *inputs,
                                       clave_array *output);

/* The same from host memory to host memory, returning when the output is complete. Input i is a
 * vector of lengths[i] elements of types[i]. For other shapes, borrow and use clave_eval_into. */
CLAVE_API clave_status clave_eval_host(clave_context *context, const char *formula, size_t count,
                                       const char *const *names, const clave_type *types,
                                       const int64_t *lengths, const void *const *inputs,
                                       clave_type output_type, int64_t output_length, void *output);

/* ---- Compiling once -------------------------------------------------------------------------- */

/* Checks the syntax. Kernels are built at the first run, once the inputs' types are known. */
CLAVE_API clave_status clave_formula_create(clave_context *context, const char *text,
                                            const clave_options *options, clave_formula **out);

/* Give a name its value for all later runs. The formula keeps the array alive. Numbers adapt to
 * the array beside them, as literals do, and a new number needs no new kernel. */
CLAVE_API clave_status clave_formula_set_array(clave_formula *formula, const char *name,
                                               clave_array *array);
CLAVE_API clave_status clave_formula_set_integer(clave_formula *formula, const char *name,
                                                 int64_t value);
CLAVE_API clave_status clave_formula_set_float(clave_formula *formula, const char *name,
                                               double value);
/* The name stands for another formula, such as "arange(100)", which may use the other names. */
CLAVE_API clave_status clave_formula_set_formula(clave_formula *formula, const char *name,
                                                 const char *text);

/* 1 if the formula, or one set in it, reads an input of this name; otherwise 0. */
CLAVE_API int32_t clave_formula_uses(const clave_formula *formula, const char *name);

/* Adds a named value, assigned in the formula or an input, after the results so far. */
CLAVE_API clave_status clave_formula_add_result(clave_formula *formula, const char *name);

/* The last statement's results, then those added. A result is called by its name or, if it has
 * none, by its text; the string is valid as long as the formula is, and NULL past the last. */
CLAVE_API size_t clave_formula_result_count(const clave_formula *formula);
CLAVE_API const char *clave_formula_result_name(const clave_formula *formula, size_t index);

/* Run into new arrays, or into existing ones as clave_eval_into does. `count` must be the number
 * of results. */
CLAVE_API clave_status clave_formula_run(clave_formula *formula, size_t count,
                                         clave_array **results);
CLAVE_API clave_status clave_formula_run_into(clave_formula *formula, size_t count,
                                              clave_array *const *outputs);

/* The plan for the inputs now set, the bytes that it moves, and its OpenCL C: text for people,
 * valid until the next call on this formula. */
CLAVE_API clave_status clave_formula_explain(clave_formula *formula, const char **text);

CLAVE_API void clave_formula_release(clave_formula *formula);

#ifdef __cplusplus
}
#endif
#endif
