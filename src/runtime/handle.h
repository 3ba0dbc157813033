/* The arrays that callers hold. The caller does not hold the context's lock. */
#ifndef CLAVE_RUNTIME_HANDLE_H
#define CLAVE_RUNTIME_HANDLE_H

#include "runtime/context.h"

struct clave_array {
    Array array;
    clave_context *context;
    void *mapped; /* a copy made for clave_array_map */
};

/* An empty handle, whose `array` is yet to be filled in; NULL if memory is short. */
clave_array *handle_create(clave_context *context);

/* Takes NULL too. */
void handle_release(clave_array *handle);
/* Fails unless the array belongs to the context. */
clave_status handle_check(const clave_context *context, const clave_array *handle,
                          const char *name);

/* Go round the making of an array. If the first succeeds, the lock is held until the second. */
clave_status handle_begin_making(clave_context *context, clave_type type, size_t rank,
                                 const int64_t *shape, const int64_t *strides, Layout *layout,
                                 clave_array **out);
clave_status handle_end_making(clave_status status, clave_array **out);

/* As clave_array_create, clave_array_borrow, clave_array_read and clave_array_write. The lender is
 * told only after a success. */
clave_status handle_upload(clave_context *context, clave_type type, size_t rank,
                           const int64_t *shape, const void *data, clave_array **out);
clave_status handle_borrow(clave_context *context, clave_type type, size_t rank,
                           const int64_t *shape, const int64_t *strides, void *data, Lender lender,
                           clave_array **out);
clave_status handle_read(clave_array *handle, void *destination, size_t bytes);
clave_status handle_write(clave_array *handle, const void *source, size_t bytes);

/* Another handle on the same elements. */
clave_status handle_share(const clave_array *handle, clave_array **out);

/* As clave_array_host_address. */
char *handle_expose(const clave_array *handle);

#endif
