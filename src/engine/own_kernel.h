/* The handle of a user's kernel. Its own fields need no lock, since one thread uses it at a time;
 * the arrays and the queue behind them do. */
#ifndef CLAVE_ENGINE_OWN_KERNEL_H
#define CLAVE_ENGINE_OWN_KERNEL_H

#include "engine/context.h"
#include "kernel/module.h"
#include "kernel/tiling.h"

/* Which of the three calls bound an array. */
typedef enum Role { ROLE_ARRAY, ROLE_INPUT, ROLE_OUTPUT } Role;

/* A parameter's argument. Starts as all zeros. */
typedef struct Attachment {
    bool is_set;
    size_t local_bytes;
    cl_sampler sampler;

    Array array; /* has storage only for an array */
    Span span;
    Role role;
    bool is_written;
    Buffer *part;    /* of the array's buffer, where the array is a view of it */
    Image image;     /* filled from the array at each launch */
    bool needs_copy; /* the kernel cannot use the array where it lies */
    Array copy;      /* dense, and held for the length of one launch */
} Attachment;

struct clave_kernel {
    clave_context *context;
    Module *module;
    const Signature *signature;
    cl_kernel handle;
    Span range;            /* as it was set; no dimensions to follow the first array */
    TilingRequest request; /* with the range that `tiling` was made for */
    Tiling tiling;
    bool is_tiled;
    Attachment attachments[];
};

clave_status own_kernel_create(clave_context *context, Module *module, const Signature *signature,
                               clave_kernel **out);

/* The caller holds the lock. */
void attachment_clear(Queue *queue, Attachment *attachment);

#endif
