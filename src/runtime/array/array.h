/* An array: a layout over storage that its views share. As in src/backend, callers do the
 * locking. */
#ifndef CLAVE_RUNTIME_ARRAY_ARRAY_H
#define CLAVE_RUNTIME_ARRAY_ARRAY_H

#include "compiler/ir/categories.h"
#include "compiler/ir/shape.h"
#include "runtime/array/annotation.h"
#include "runtime/array/deferred_error.h"

/* Who to tell when borrowed memory is no longer needed. */
typedef struct Lender {
    void (*release)(void *owner);
    void *owner;
} Lender;

typedef struct Storage {
    size_t references;
    size_t bytes;
    Buffer *buffer;
    /* Borrowed memory that the device cannot reach. `buffer` then mirrors it during a run. */
    char *remote;
    Lender lender;
    DeferredErrors deferred;
    Categories *categories; /* if it holds text */
    TimeType time;          /* if it holds datetimes or timedeltas */
    Annotation *annotation; /* if it is a picture from a file, or is made from one */
    size_t writes_begun;    /* by runs; tells whether one that failed may have changed it */
    bool is_blank;          /* made with no data, and not written since */
    bool is_scattered;      /* other ranks hold parts of it, so it stays remote */
    bool is_visiting;       /* the host's, though a device has it for now; see migration.h */
    bool is_exposed;        /* the caller has its address, so its host memory must stay */
} Storage;

/* What it holds, for messages, unless that is plain numbers; else NULL. */
static inline const char *storage_other_than_numbers(const Storage *storage)
{
    return storage->categories ? "text" : time_type_name(storage->time);
}

typedef struct Array {
    Layout layout;
    Storage *storage;
} Array;

/* Requests carry only layouts; each is the first member of its array. */
static inline const Array *array_of(const Layout *layout)
{
    return (const Array *)layout;
}

/* These check what a caller passed. Strides and the offset are in bytes. */
clave_status layout_from_caller(clave_type type, size_t rank, const int64_t *shape,
                                const int64_t *strides, Layout *out);
clave_status array_view(const Array *base, Layout layout, int64_t offset, Array *out);

/* Whether a stride of 0 makes some elements one, so that they cannot be written. */
bool layout_repeats_elements(const Layout *layout);

/* Dense, with whatever the memory held. */
clave_status array_allocate(Executor *executor, clave_type type, const Shape *shape, Array *out);
/* `first` is the layout's element 0. The lender is told only if this succeeds. */
clave_status array_borrow(Executor *executor, Layout layout, char *first, Lender lender,
                          Array *out);
/* The same for a dense layout, with no buffer even where the device could work in place. */
clave_status array_borrow_remote(Layout layout, char *first, Lender lender, Array *out);
/* Over a buffer that it takes over, even on failure. Element 0 lies `offset` bytes into that. */
clave_status array_over_buffer(Layout layout, Buffer *buffer, int64_t offset, Array *out);
/* Makes an allocated array like one that borrows host memory, with all its views. */
clave_status array_move_to_host(const Array *array);
void array_release(Array *array);

size_t array_bytes(const Array *array);
/* From the start of its buffer to its first element. */
size_t array_offset_bytes(const Array *array);
bool array_fills_storage(const Array *array);
/* The first element, if the host can address it. */
char *array_host_address(const Array *array);

/* Whether any byte of one may lie within the other, on the device. */
bool arrays_overlap(const Array *a, const Array *b);
/* Whether their offsets count from the same byte. */
bool arrays_share_origin(const Array *a, const Array *b);

/* Queued work writes the array, from data with these deferred errors. */
void array_note_written(const Array *array, const DeferredErrors *deferred);

/* A dense array's elements, in the queue's order. */
clave_status array_upload(const Array *array, const void *source);
clave_status array_download(const Array *array, void *destination);

#endif
