/* The handle of a user's kernel. Its own fields need no lock, since one thread uses it at a time;
 * the arrays and the queue behind them do. */
#ifndef CLAVE_USER_KERNEL_KERNEL_H
#define CLAVE_USER_KERNEL_KERNEL_H

#include "user_kernel/analysis/matching.h"
#include "user_kernel/analysis/module.h"
#include "user_kernel/analysis/pixels.h"
#include "user_kernel/analysis/tiling.h"
#include "user_kernel/guard_zones.h"

/* Which of the three calls bound an array. */
typedef enum Role { ROLE_ARRAY, ROLE_INPUT, ROLE_OUTPUT } Role;

/* What a kernel's pointers get in place of their arrays, so that stray accesses show. */
typedef enum Protection {
    PROTECTION_NONE,
    PROTECTION_GUARD_ZONES,
    PROTECTION_EXACT_BUFFERS /* for the checker, to which a zone would be part of the array */
} Protection;

/* A parameter's argument. Starts as all zeros. */
typedef struct Attachment {
    bool is_set;
    size_t local_bytes;
    cl_sampler sampler;

    Array array; /* has storage only for an array */
    Shape items; /* its shape in what the pointer points to, or in pixels */
    Role role;
    bool is_written;
    Buffer *part; /* of the array's buffer, where the array is a view of it */
    Image image;  /* filled from the array at each launch */
    PixelFormats formats;
    bool needs_copy;   /* the kernel cannot use the array where it lies */
    Array copy;        /* dense, and held for the length of one launch */
    bool is_protected; /* in the last launch, so the driver has that copy for the argument */
    Guards guards;
} Attachment;

struct clave_kernel {
    clave_context *context;
    Module *module;
    const Signature *signature;
    cl_kernel handle;
    KernelUse use;
    ParameterUse *uses;
    Protection protection;
    Span range;            /* as it was set; no dimensions to follow the arrays */
    TilingRequest request; /* with the range that `tiling` was made for */
    Tiling tiling;
    bool is_tiled; /* until the range, or what it follows, may have changed */
    Attachment attachments[];
};

#define EACH_ARRAY(attachment, kernel)                                                             \
    for (Attachment *attachment = (kernel)->attachments,                                           \
                    *end = attachment + (kernel)->signature->parameters.count;                     \
         attachment < end; attachment++)                                                           \
        if (attachment->array.storage)

clave_status own_kernel_create(clave_context *context, Module *module, const Signature *signature,
                               clave_kernel **out);

/* The range that was set, or else that of the arrays that have been. */
clave_status own_kernel_range(const clave_kernel *kernel, Span *range);

/* Its later builds suit Oclgrind. */
void own_program_prepare_for_checker(clave_program *program);

/* Releases all but its guards. The caller holds the lock. */
void attachment_clear(Queue *queue, Attachment *attachment);

#endif
