/* What the command needs to know of a user's kernel. No compatibility is promised. */
#ifndef CLAVE_UNSTABLE_SIGNATURE_H
#define CLAVE_UNSTABLE_SIGNATURE_H

#include <clave/kernel.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum clave_parameter_kind {
    CLAVE_PARAMETER_VALUE,    /* a scalar, vector or struct */
    CLAVE_PARAMETER_GLOBAL,   /* a pointer in this address space */
    CLAVE_PARAMETER_CONSTANT, /* likewise */
    CLAVE_PARAMETER_LOCAL,    /* likewise */
    CLAVE_PARAMETER_IMAGE,
    CLAVE_PARAMETER_SAMPLER
} clave_parameter_kind;

typedef struct clave_field_info clave_field_info;

/* A type as the device's compiler lays it out, through any typedef. */
typedef struct clave_type_info {
    clave_type element; /* of a scalar or vector; -1 for a struct, a union, void or an image */
    size_t width;       /* the elements of a vector, or of a field that is an array; else 1 */
    size_t bytes;       /* 16 for a float3; 0 if it has no size, or the size cannot be found */
    size_t alignment;
    size_t field_count; /* of a struct, if they could be found; else 0 */
    const clave_field_info *fields;
} clave_type_info;

/* A field that is an array of structs has the fields of one, and the size of all. */
struct clave_field_info {
    const char *name;
    size_t offset;
    clave_type_info type;
};

typedef struct clave_parameter_info {
    const char *name;
    const char *type_name;   /* as written, less qualifiers: "real*", "uint2", "image2d_t" */
    const char *declaration; /* for messages: "global const real *a" */
    clave_parameter_kind kind;
    clave_type_info type;  /* of the value, or of what the pointer points to */
    int32_t is_read_only;  /* a const or `constant` pointer, or a read_only image */
    int32_t is_write_only; /* a write_only image */
    size_t image_axes;     /* the axes of an image's array, less the channels: 2 for image2d_t */
} clave_parameter_info;

/* Valid as long as the kernel is; NULL past the last. */
CLAVE_API const clave_parameter_info *clave_kernel_parameter_at(const clave_kernel *kernel,
                                                                size_t position);

/* The position that a name, or a position in digits, stands for. Fails with a suggestion. */
CLAVE_API clave_status clave_kernel_find_parameter(const clave_kernel *kernel,
                                                   const char *parameter, size_t *position);

typedef struct clave_launch_info {
    size_t dimensions;
    int64_t asked[3]; /* the range that was set, or that follows from the arrays */
    int64_t range[3]; /* the same, after any rounding up */
    int64_t group[3]; /* zeros where the driver chooses */
    size_t launches;  /* more than 1 where there is a tail */
    int64_t offset[3];
} clave_launch_info;

/* What a launch would now do. It makes the checks of one, and fails as one would. */
CLAVE_API clave_status clave_kernel_describe_launch(clave_kernel *kernel, clave_launch_info *out);

/* Sets the range to what the arrays that are set so far imply, unless it is set already. */
CLAVE_API clave_status clave_kernel_settle_range(clave_kernel *kernel);

/* For an output with an item for each work-item of the range that is set, and for those before its
 * offset. Returns 1 if the kernel is seen to index it so; otherwise the last dimension is first. */
CLAVE_API int32_t clave_kernel_suggest_shape(const clave_kernel *kernel, size_t position,
                                             size_t *rank, int64_t shape[3]);

/* What the kernel reads from an image or writes to it: f32, i32 or u32; -1 if that is not known. */
CLAVE_API clave_type clave_kernel_pixel_type(const clave_kernel *kernel, size_t position);

#ifdef __cplusplus
}
#endif
#endif
