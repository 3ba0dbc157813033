/* Lazy arrays: NumPy's operations, recorded on a tape and fused when a value is needed.
 *
 * A clave_lazy is a small struct that the caller keeps. It is a view of a variable, and sees every
 * later write to that; or else it is a number. A call fills in the caller's struct, which is later
 * given to clave_lazy_release, once. After a failure there is nothing to release, and every array
 * has the values that it had. Only a write that runs out of memory or loses its device midway may
 * leave its destination changed; an array yet to be computed from that is then an error to read.
 *
 * Types, broadcasting and overlap follow NumPy 2. A call that can find a fault in its data, or
 * whose result's size depends on that, runs at once, so an error comes from the call that caused
 * it. Any number of threads may share a tape and its arrays. */
#ifndef CLAVE_LAZY_H
#define CLAVE_LAZY_H

#include <clave/clave.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clave_tape clave_tape;
typedef struct clave_variable clave_variable;
typedef struct clave_ufunc clave_ufunc;

typedef union clave_number {
    int64_t i64; /* the first bytes of these hold a narrower type */
    uint64_t u64;
    double f64[2];
} clave_number;

/* The caller fills one in only for a number, as {.type = CLAVE_F64, .number.f64 = {0.5}}. */
typedef struct clave_lazy {
    clave_variable *variable; /* NULL for a number, which is not of f16 or a unorm type */
    clave_type type;
    int32_t is_weak; /* a number that adapts to the arrays beside it, as Python's do */
    clave_number number;
    size_t rank;
    int64_t offset, shape[CLAVE_MAX_RANK], strides[CLAVE_MAX_RANK]; /* in elements */
} clave_lazy;

/* ---- Tapes ----------------------------------------------------------------------------------- */

CLAVE_API clave_status clave_tape_create(clave_context *context, clave_tape **out);
/* After all its arrays. */
CLAVE_API void clave_tape_release(clave_tape *tape);

/* For a language with a lock of its own. A call that is about to take long or to block first calls
 * `leave`, which must not give NULL, and hands its answer to `come_back` before it returns. */
CLAVE_API void clave_tape_set_pause(clave_tape *tape, void *(*leave)(void),
                                    void (*come_back)(void *));

/* Computes these arrays together, or with NULL all that are pending, and waits. */
CLAVE_API clave_status clave_tape_wait(clave_tape *tape, size_t count,
                                       const clave_lazy *const *arrays);

/* The plan that would compute them. Gives the length that it needs, and writes as snprintf does. */
CLAVE_API clave_status clave_tape_explain(clave_tape *tape, size_t count,
                                          const clave_lazy *const *arrays, char *text,
                                          size_t capacity, size_t *length);

/* ---- Making and reading ---------------------------------------------------------------------- */

/* A copy of `data` (row-major), or zeros if that is NULL. */
CLAVE_API clave_status clave_lazy_create(clave_tape *tape, clave_type type, size_t rank,
                                         const int64_t *shape, const void *data, clave_lazy *out);

/* A new variable with the values of `source`, cast to `type`. It costs nothing until one of the
 * two is written. */
CLAVE_API clave_status clave_lazy_copy(clave_tape *tape, const clave_lazy *source, clave_type type,
                                       clave_lazy *out);

/* These share memory. While a clave_array has it too, calls that use it are not put off. A unorm
 * array is seen as its integers. */
CLAVE_API clave_status clave_lazy_from_array(clave_tape *tape, clave_array *array, clave_lazy *out);
CLAVE_API clave_status clave_lazy_to_array(clave_tape *tape, const clave_lazy *lazy,
                                           clave_array **out);

/* Computes it, and copies its elements, row-major. */
CLAVE_API clave_status clave_lazy_read(clave_tape *tape, const clave_lazy *lazy, void *destination,
                                       size_t bytes);

CLAVE_API void clave_lazy_release(clave_tape *tape, clave_lazy *lazy);

/* ---- Views ----------------------------------------------------------------------------------- */

enum { CLAVE_INDEX_AT, CLAVE_INDEX_SLICE, CLAVE_INDEX_NEW_AXIS, CLAVE_INDEX_ELLIPSIS };

/* As in Python, a negative place counts from the end, and the ends of a slice are clipped, so
 * INT64_MAX and INT64_MIN stand for those that are left out. */
typedef struct clave_index {
    int64_t kind, start, stop, step;
} clave_index;

/* `base` is not a number in any of these. */
CLAVE_API clave_status clave_lazy_index(const clave_lazy *base, size_t count,
                                        const clave_index *indices, clave_lazy *out);
/* The variable's bytes as any type, with any strides that stay within them. Those and `offset`,
 * which counts from the first element of `base`, are in elements of that type. */
CLAVE_API clave_status clave_lazy_view(const clave_lazy *base, clave_type type, size_t rank,
                                       const int64_t *shape, const int64_t *strides, int64_t offset,
                                       clave_lazy *out);
/* A view where strides allow it, and otherwise a copy. One length may be -1. */
CLAVE_API clave_status clave_lazy_reshape(clave_tape *tape, const clave_lazy *base, size_t rank,
                                          const int64_t *shape, clave_lazy *out);

/* ---- Recording ------------------------------------------------------------------------------- */

/* By NumPy's name, such as "add", "exp" or "where"; NULL if there is none. */
CLAVE_API const clave_ufunc *clave_ufunc_find(const char *name);
/* NULL past the last. */
CLAVE_API const char *clave_ufunc_name(size_t index);

/* A result of rank 0 may be a number. */
CLAVE_API clave_status clave_lazy_apply(clave_tape *tape, const clave_ufunc *ufunc, size_t count,
                                        const clave_lazy *const *operands, clave_lazy *out);
/* As NumPy's out=, which refuses a cast to a lower kind of type. */
CLAVE_API clave_status clave_lazy_apply_into(clave_tape *tape, const clave_ufunc *ufunc,
                                             size_t count, const clave_lazy *const *operands,
                                             const clave_lazy *destination);

/* Any formula, in which $0, $1 ... stand for the operands, such as "sum($0, axis=1)". Its types are
 * those of formulas. Statements are separated by `;`, and names that begin with `_` are taken. */
CLAVE_API clave_status clave_lazy_call(clave_tape *tape, const char *formula, size_t count,
                                       const clave_lazy *const *operands, size_t result_count,
                                       clave_lazy *results);

/* The value that a part has now. Of one element, it may be a number. */
CLAVE_API clave_status clave_lazy_get(clave_tape *tape, const clave_lazy *base, size_t count,
                                      const clave_index *indices, clave_lazy *out);
/* Writes a part, or with no indices all. The source is broadcast and cast, and may overlap it. */
CLAVE_API clave_status clave_lazy_set(clave_tape *tape, const clave_lazy *base, size_t count,
                                      const clave_index *indices, const clave_lazy *source);

/* The same two, by a mask of the array's own shape. The first waits to count what it selects. */
CLAVE_API clave_status clave_lazy_get_masked(clave_tape *tape, const clave_lazy *base,
                                             const clave_lazy *mask, clave_lazy *out);
CLAVE_API clave_status clave_lazy_set_masked(clave_tape *tape, const clave_lazy *base,
                                             const clave_lazy *mask, const clave_lazy *source);

/* And by arrays of integers, which broadcast together, for the first `count` axes. Of an index that
 * is repeated, the last is written. */
CLAVE_API clave_status clave_lazy_gather(clave_tape *tape, const clave_lazy *base, size_t count,
                                         const clave_lazy *const *indices, clave_lazy *out);
CLAVE_API clave_status clave_lazy_scatter(clave_tape *tape, const clave_lazy *base, size_t count,
                                          const clave_lazy *const *indices,
                                          const clave_lazy *source);

#ifdef __cplusplus
}
#endif

#endif
