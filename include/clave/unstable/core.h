/* What the command and the file library need from the core. No compatibility is promised. */
#ifndef CLAVE_UNSTABLE_CORE_H
#define CLAVE_UNSTABLE_CORE_H

#include <clave/clave.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes `message` the calling thread's last error. */
CLAVE_API void clave_error_set(const char *message);

/* ---- Devices --------------------------------------------------------------------------------- */

/* One driver's view of the machine. Its devices may be none. */
typedef struct clave_platform_info {
    const char *name, *vendor, *version;
    const char *extensions;  /* with spaces between them */
    int32_t is_unregistered; /* it is installed, but unknown to the OpenCL loader */
} clave_platform_info;

enum { CLAVE_UUID_BYTES = 16 };

typedef struct clave_device_info {
    const clave_platform_info *platform;
    const char *name, *vendor, *version, *driver_version;
    const char *kind;    /* "gpu", "cpu" or "accelerator" */
    const char *problem; /* why the device cannot be used, or NULL */
    uint64_t memory_bytes, largest_buffer_bytes, local_memory_bytes;
    uint64_t largest_group;
    uint32_t compute_units, clock_mhz;
    int32_t has_double;
    int32_t may_have_watchdog; /* a GPU whose driver does not say that kernels may run for ever */
    int32_t is_fastest;
    uint8_t uuid[CLAVE_UUID_BYTES]; /* as OpenGL and CUDA know the device too; or all zeros */
} clave_device_info;

/* Fails, saying what to install, if there is no device. */
CLAVE_API clave_status clave_device_count(size_t *count);
/* Valid for the life of the process; NULL past the last. */
CLAVE_API const clave_device_info *clave_device_at(size_t index);
CLAVE_API const clave_platform_info *clave_platform_at(size_t index);

/* The indices of the usable devices that a request names (see clave_context_create), fastest first.
 * The host is left out. */
CLAVE_API clave_status clave_device_choose(const char *request, size_t capacity, size_t *indices,
                                           size_t *count);

/* The processors themselves, which need no driver. It has no index. */
CLAVE_API const clave_device_info *clave_host(void);

CLAVE_API const clave_device_info *clave_context_device(const clave_context *context);

/* Each device that the context may use, and how many chunks it has done; NULL past the last. */
CLAVE_API const clave_device_info *clave_context_member(clave_context *context, size_t index,
                                                        uint64_t *chunks);

/* Says that new results will be read by the host, so that any device may as well make them. */
CLAVE_API void clave_context_want_results_on_host(clave_context *context);
/* Whether another thread is in a call on it. In a forked child that call never ends. */
CLAVE_API int32_t clave_context_is_busy(clave_context *context);
/* Says that a device is worth starting only if a single run repays that. */
CLAVE_API void clave_context_expect_one_run(clave_context *context);

/* Why the OpenCL loader, or the driver that $CLAVE_DRIVER puts in its place, is of no use; or NULL.
 */
CLAVE_API const char *clave_loading_problem(void);

typedef struct clave_statistics {
    uint64_t plans_made, programs_built, programs_from_disk, launches;
    uint64_t bytes_held, peak_bytes_held; /* device memory, the pool's included */
    double build_seconds;
    uint64_t host_launches; /* among the launches */
} clave_statistics;

CLAVE_API void clave_context_statistics(clave_context *context, clave_statistics *out);

/* Gives back the memory that the context keeps for arrays to come, and keeps none until then. */
CLAVE_API void clave_context_free_idle_memory(clave_context *context);

/* Called after each round of a loop that goes round by round, and otherwise after each chunk of a
 * stage, with how many are done. The total is 0 for a `while`. Calls come from any thread, one at a
 * time, and must not use the context. */
typedef void (*clave_progress)(void *state, uint64_t done, uint64_t total);
CLAVE_API void clave_context_set_progress(clave_context *context, clave_progress progress,
                                          void *state);

/* ---- The function catalogue ------------------------------------------------------------------ */

typedef struct clave_function_info {
    const char *name;
    const char *alias; /* a second name, or NULL */
    const char *group;
    const char *parameters; /* as written between the brackets: "a, axis=None" */
    const char *help;
    const char *example; /* a formula that needs no inputs */
    const char *prints;  /* what `clave eval` prints for it, with spaces between the lines */
} clave_function_info;

/* Fills `out` and returns 1, or returns 0 past the last. A group's functions are adjacent. */
CLAVE_API int32_t clave_function_at(size_t index, clave_function_info *out);

/* Not a handle to release: it is valid as long as the formula is. */
CLAVE_API clave_context *clave_formula_context(const clave_formula *formula);

/* Mentions a name that the caller could set, so that a misspelling of it gets a suggestion. */
CLAVE_API clave_status clave_formula_offer_name(clave_formula *formula, const char *name);

/* The names that it reads, in the order in which they first appear, less the language's constants;
 * NULL past the last. Valid as long as the formula is. */
CLAVE_API const char *clave_formula_input_name(const clave_formula *formula, size_t index);

/* 1 if its own text calls the function with this name; otherwise 0. */
CLAVE_API int32_t clave_formula_calls(const clave_formula *formula, const char *function);

/* Forgets every name that was set or offered, and lets go of the arrays. */
CLAVE_API void clave_formula_clear_inputs(clave_formula *formula);

/* As clave_context_want_results_on_host, for this formula's runs alone, and 0 takes it back. */
CLAVE_API void clave_formula_want_results_on_host(clave_formula *formula, int32_t wants);

/* ---- Converting results ---------------------------------------------------------------------- */

enum { CLAVE_CONVERSION_CAPACITY = 1024 };

/* Writes a formula of `a`, an array of this type and shape, or fails if no formula would do. It
 * gives the same answer each time, and calls nothing that takes a context. */
typedef clave_status (*clave_conversion)(clave_type type, size_t rank, const int64_t *shape,
                                         char formula[CLAVE_CONVERSION_CAPACITY]);

/* Passes a result through a conversion, which fuses with the rest. NULL takes it away again. */
CLAVE_API clave_status clave_formula_convert_result(clave_formula *formula, size_t index,
                                                    clave_conversion conversion);

/* Adds the first result again after the results so far, so that it can be converted in two ways. */
CLAVE_API clave_status clave_formula_repeat_result(clave_formula *formula);

/* ---- Text ------------------------------------------------------------------------------------ */

/* A vector whose element i is the UTF-8 string words[indices[i]]. The words may repeat and come in
 * any order. `origin` ends the error for arithmetic on it: "this is text because ...". */
CLAVE_API clave_status clave_array_create_text(clave_context *context, size_t word_count,
                                               const char *const *words, int64_t length,
                                               const int32_t *indices, const char *origin,
                                               clave_array **out);

/* The same from a format that has types. Only "" is missing there, and "NA" is a word like any
 * other.
 */
CLAVE_API clave_status clave_array_create_literal_text(clave_context *context, size_t word_count,
                                                       const char *const *words, int64_t length,
                                                       const int32_t *indices, const char *origin,
                                                       clave_array **out);

/* Strings in one of Arrow's layouts, whose buffers are taken on trust. */
typedef struct clave_strings {
    int64_t length, offset;
    const uint8_t *validity; /* NULL if none is null */
    const void *places;      /* offsets of 4 or 8 bytes, or views of 16 */
    size_t place_bytes;
    const char *const *data; /* one buffer, or those that the views number */
} clave_strings;

/* As clave_array_create_text, from those chunks end to end. A null becomes "". */
CLAVE_API clave_status clave_array_encode_strings(clave_context *context, size_t chunk_count,
                                                  const clave_strings *chunks, const char *origin,
                                                  clave_array **out);

/* As clave_array_create_text, for numerals: words such as "007", "1.5", "inf" or "nan", which are
 * text as keys and in results, but numbers in arithmetic, and in the order of their exact values.
 */
CLAVE_API clave_status clave_array_create_numerals(clave_context *context, size_t word_count,
                                                   const char *const *words, int64_t length,
                                                   const int32_t *indices, clave_array **out);
CLAVE_API int32_t clave_array_has_numerals(const clave_array *array);

/* Their plain numbers. Fails for integers that no type holds exactly. */
CLAVE_API clave_status clave_array_numbers(clave_array *numerals, clave_array **out);

/* The words that an array of text or numerals has i32 indices into, valid as long as it is. They
 * are distinct and in order, and some may be unused. NULL if the array holds numbers. */
CLAVE_API const char *const *clave_array_words(const clave_array *array, size_t *count);

/* How many of those are present. The rest stand for missing cells. */
CLAVE_API size_t clave_array_present_words(const clave_array *array);
/* 1 for text that is dates, unless it is literal; otherwise 0. */
CLAVE_API int32_t clave_array_spells_dates(const clave_array *array);

/* Makes a new array, whose elements were copied from `other`, text or times too if that is. */
CLAVE_API clave_status clave_array_share_meaning(clave_array *array, const clave_array *other);

/* ---- Host memory ----------------------------------------------------------------------------- */

/* Converts one element, which need not be aligned. A float may be rounded; any other change of
 * value is refused. */
CLAVE_API clave_status clave_element_convert(clave_type from, const void *source, clave_type to,
                                             void *destination);

/* As clave_array_borrow, but the array owns the memory: `release(owner)` is called once, on any
 * thread, when nothing needs it any more. It is called on failure too. */
CLAVE_API clave_status clave_array_adopt(clave_context *context, clave_type type, size_t rank,
                                         const int64_t *shape, const int64_t *strides, void *data,
                                         void (*release)(void *owner), void *owner,
                                         clave_array **out);

/* The same for row-major memory, except that a device which cannot reach it, and has no memory
 * limit, gets a copy at once. */
CLAVE_API clave_status clave_array_move_in(clave_context *context, clave_type type, size_t rank,
                                           const int64_t *shape, void *data,
                                           void (*release)(void *data), clave_array **out);

/* Makes a new vector of u8 one of another type, of as many whole elements as it holds. */
CLAVE_API void clave_array_retype(clave_array *bytes, clave_type type);

/* A second handle on the same elements. */
CLAVE_API clave_status clave_array_share(clave_array *array, clave_array **out);

/* Not a handle to release: it is valid as long as the array is. */
CLAVE_API clave_context *clave_array_context(const clave_array *array);

/* Where the elements lie, if that is host memory and they are row-major; or NULL. Wait for the
 * array before using them. */
CLAVE_API void *clave_array_host_address(const clave_array *array);

/* As clave_context_wait, but reports only a fault in this array. */
CLAVE_API clave_status clave_array_wait(clave_array *array);

/* Waits for the array and shows its elements, row-major and read-only, with no copy on a CPU
 * device. They stay valid until the array is written, mapped again or released. */
CLAVE_API clave_status clave_array_map(clave_array *array, const void **elements);

#ifdef __cplusplus
}
#endif
#endif
