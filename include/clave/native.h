/* OpenCL's own handles, for a program that already uses OpenCL, or shares buffers with Direct3D or
 * OpenGL through it.
 *
 * Order      Once a context has adopted or exposed a queue or a buffer, it puts all
 *            its work on that one in-order queue. So the caller's commands there and Clave's take
 *            effect in the order queued, with no wait between them.
 * Ownership  Clave retains what it adopts, so the caller may release its own reference at any
 *            time. What Clave exposes is not retained for the caller, and is valid as long as the
 *            context or array is.
 */
#ifndef CLAVE_NATIVE_H
#define CLAVE_NATIVE_H

#include <clave/clave.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Pointers to these are cl_context, cl_device_id, cl_command_queue and cl_mem, so this header goes
 * with any version of OpenCL's, or with none. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
struct _cl_context;
struct _cl_device_id;
struct _cl_command_queue;
struct _cl_mem;
/* NOLINTEND(bugprone-reserved-identifier) */

/* ---- Adopting -------------------------------------------------------------------------------- */

/* A Clave context inside the caller's. `queue` is an in-order queue of that context and device, or
 * NULL for a new one. */
CLAVE_API clave_status clave_context_from_native(struct _cl_context *context,
                                                 struct _cl_device_id *device,
                                                 struct _cl_command_queue *queue,
                                                 const clave_options *options, clave_context **out);

/* An array over a buffer of the same cl_context, with no copy. Its first element lies `offset`
 * bytes into the buffer; `strides` are as for clave_array_borrow. */
CLAVE_API clave_status clave_array_from_native(clave_context *context, clave_type type, size_t rank,
                                               const int64_t *shape, const int64_t *strides,
                                               struct _cl_mem *buffer, int64_t offset,
                                               clave_array **out);

/* ---- Exposing -------------------------------------------------------------------------------- */

CLAVE_API clave_status clave_context_get_native(clave_context *context,
                                                struct _cl_context **native_context,
                                                struct _cl_device_id **device,
                                                struct _cl_command_queue **queue);

/* The buffer that holds the array, which may be larger than it, and the place of its first element
 * there in bytes. From now on the array counts as written. Borrowed memory that the device cannot
 * reach has no buffer, and is refused.
 *
 * In both calls, an answer that is not wanted may be NULL. */
CLAVE_API clave_status clave_array_get_native(clave_array *array, struct _cl_mem **buffer,
                                              int64_t *offset);

#ifdef __cplusplus
}
#endif
#endif
