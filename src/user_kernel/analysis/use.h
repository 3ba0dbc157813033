/* What a kernel does with its work-item's ids and its arrays. No driver tells, so it is read from
 * the source, through macros and the functions that the kernel calls. */
#ifndef CLAVE_USER_KERNEL_ANALYSIS_USE_H
#define CLAVE_USER_KERNEL_ANALYSIS_USE_H

#include "user_kernel/analysis/signature.h"
#include "user_kernel/source/expansion.h"

/* The suffix of read_image and write_image. `h` counts as `f`. */
enum { PIXELS_FLOAT = 1, PIXELS_SIGNED = 2, PIXELS_UNSIGNED = 4 };

enum { UNFOLLOWED = -1, MOST_INDICES = 8 };

/* How a subscript, or a pixel's coordinates, follow the ids. Axes count from the last, so
 * `a[y * width + x]` and `(int2)(x, y)` both have axis 0 for x and axis 1 for y. */
typedef struct Index {
    int8_t axes[3];  /* for each dimension of the range, or UNFOLLOWED */
    bool has_rows;   /* it adds some other product, as `b[k * n + x]` does */
    bool is_written; /* by an assignment, or a call that stores */
} Index;

typedef struct ParameterUse {
    unsigned pixels;
    bool asks_format; /* it calls get_image_channel_data_type */
    bool is_confined; /* the pointer is sure to be used only as `a[get_global_id(0)]` */
    size_t index_count;
    Index indices[MOST_INDICES];
} ParameterUse;

typedef struct KernelUse {
    size_t dimensions;       /* one more than the highest that it asks about */
    bool has_open_dimension; /* it asks about one that is not a constant */
    bool asks_dimensions;    /* it calls get_work_dim */
    bool asks_offset;        /* it calls get_global_offset */
    bool asks_group_size;    /* it calls get_local_size, or the like */
    bool indexes_by_local_id;
} KernelUse;

/* Fills in `parameters`, which has one of zeros for each. Runs under arena_attempt. */
KernelUse kernel_use(Arena *arena, const Expansion *expansion, const Signature *signature,
                     ParameterUse *parameters);

#endif
