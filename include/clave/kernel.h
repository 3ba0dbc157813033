/* Your own OpenCL C kernels, on Clave's arrays or on your own memory:
 *
 *     clave_context_create(NULL, &context);
 *     clave_kernel_create(context, source, NULL, &kernel);
 *     clave_kernel_set_memory(kernel, "a", CLAVE_F32, 100, a);
 *     clave_kernel_set_memory(kernel, "b", CLAVE_F32, 100, b);
 *     clave_kernel_run(kernel);
 *
 * The rules at the top of <clave/clave.h> hold here too. Programs, kernels and events keep their
 * context alive. A program or kernel handle holds settings, so it belongs to one thread at a time.
 */
#ifndef CLAVE_KERNEL_H
#define CLAVE_KERNEL_H

#include <clave/clave.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clave_program clave_program;
typedef struct clave_kernel clave_kernel;
typedef struct clave_event clave_event;

/* ---- Kernels --------------------------------------------------------------------------------- */

/* Builds a string, or a file, and takes the kernel of this name from it; NULL takes the only one.
 * A source that does not build gives CLAVE_ERROR_KERNEL, and a message with the file and line, the
 * source line and the compiler's words. Binaries are cached, in memory and on disk. */
CLAVE_API clave_status clave_kernel_create(clave_context *context, const char *source,
                                           const char *name, clave_kernel **out);
CLAVE_API clave_status clave_kernel_load(clave_context *context, const char *path, const char *name,
                                         clave_kernel **out);

/* The strings are valid as long as the kernel is. A parameter's name is NULL past the last. */
CLAVE_API const char *clave_kernel_name(const clave_kernel *kernel);
CLAVE_API size_t clave_kernel_parameter_count(const clave_kernel *kernel);
CLAVE_API const char *clave_kernel_parameter_name(const clave_kernel *kernel, size_t position);

/* Safe while its launches are queued. */
CLAVE_API void clave_kernel_release(clave_kernel *kernel);

/* ---- Programs: a source with build settings, or with several kernels ------------------------- */

/* These only take the text. It is built when a kernel is asked for, or by clave_program_build. */
CLAVE_API clave_status clave_program_create(clave_context *context, const char *source,
                                            clave_program **out);
CLAVE_API clave_status clave_program_load(clave_context *context, const char *path,
                                          clave_program **out);

/* Settings hold for later builds; kernels taken earlier stay as they are. Giving a name or a key
 * again replaces its text. */

/* As a compiler's -D. A NULL text stands for 1. */
CLAVE_API clave_status clave_program_define(clave_program *program, const char *name,
                                            const char *text);
/* Replaces each `[KEY]` in the source and its includes. The build fails if there is none. */
CLAVE_API clave_status clave_program_substitute(clave_program *program, const char *key,
                                                const char *text);
/* As -I. An include is sought beside the file that asks for it, then in these folders in order,
 * then in the current one. */
CLAVE_API clave_status clave_program_add_include_folder(clave_program *program, const char *path);
/* More options for the driver's compiler, such as "-cl-fast-relaxed-math -cl-std=CL2.0". */
CLAVE_API clave_status clave_program_add_flags(clave_program *program, const char *flags);

/* Builds now, unless no setting has changed since the last build. */
CLAVE_API clave_status clave_program_build(clave_program *program);

/* The kernels of a built program. A name is valid until a setting changes; NULL past the last. */
CLAVE_API size_t clave_program_kernel_count(const clave_program *program);
CLAVE_API const char *clave_program_kernel_name(const clave_program *program, size_t index);

/* Builds if need be, and takes a kernel as clave_kernel_create does. It outlives the program. */
CLAVE_API clave_status clave_program_get_kernel(clave_program *program, const char *name,
                                                clave_kernel **out);

CLAVE_API void clave_program_release(clave_program *program);

/* ---- Arguments ------------------------------------------------------------------------------- */

/* `parameter` is a name in the kernel's signature, or a position in digits, from "0". An argument
 * is checked against its parameter, and holds for all later launches. A refused one leaves the
 * earlier argument in place. */

/* An array for a `global` or `constant` pointer, or for an image. The kernel keeps it alive.
 *
 *   set_array   the kernel reads it, and writes it unless the parameter is const or read-only
 *   set_input   the kernel only reads it, whatever the signature says
 *   set_output  the kernel writes it; elements that it skips keep their values
 *
 * Only an output may be an array that was created with no data and has not been written since.
 *
 * Its type must be that of the pointer's elements, through any typedef; bool and unorm arrays pass
 * as the unsigned integers that hold them. A float4* takes 4 floats for each vector, and so does a
 * float3*. A pointer to a struct or to void takes any type, as bytes.
 *
 * An image2d_t takes height x width, with a last axis of 1 to 4 channels if wanted; the other
 * images likewise. It gets the format that the kernel's read_image and write_image calls need, and
 * an array whose type that format cannot hold is refused.
 *
 * The kernel sees the elements row-major, with no gaps. That needs no copy, except for an image,
 * and for a view with other strides or at an offset that the device cannot start a buffer at (a
 * multiple of 4096 bytes suits all). Those are copied, on the device, at each launch. */
CLAVE_API clave_status clave_kernel_set_array(clave_kernel *kernel, const char *parameter,
                                              clave_array *array);
CLAVE_API clave_status clave_kernel_set_input(clave_kernel *kernel, const char *parameter,
                                              clave_array *array);
CLAVE_API clave_status clave_kernel_set_output(clave_kernel *kernel, const char *parameter,
                                               clave_array *array);

/* The caller's own `length` elements, in place: clave_array_borrow and clave_kernel_set_array. */
CLAVE_API clave_status clave_kernel_set_memory(clave_kernel *kernel, const char *parameter,
                                               clave_type type, int64_t length, void *data);

/* A null pointer, for a `global` or `constant` one that the kernel can do without. */
CLAVE_API clave_status clave_kernel_set_null(clave_kernel *kernel, const char *parameter);

/* A number, converted to the parameter's type. A fraction is rounded for a narrower float; any
 * other change of value is refused, such as 2.5 for an int, or 300 for a uchar. */
CLAVE_API clave_status clave_kernel_set_integer(clave_kernel *kernel, const char *parameter,
                                                int64_t value);
CLAVE_API clave_status clave_kernel_set_float(clave_kernel *kernel, const char *parameter,
                                              double value);
/* `count` numbers of `type`, each converted in that way: 3 for a float3, or 1 for a scalar. */
CLAVE_API clave_status clave_kernel_set_vector(clave_kernel *kernel, const char *parameter,
                                               clave_type type, size_t count, const void *values);
/* A struct, or any other value, as it lies in memory. `bytes` must be its size on the device. */
CLAVE_API clave_status clave_kernel_set_bytes(clave_kernel *kernel, const char *parameter,
                                              const void *value, size_t bytes);

/* The memory that each work-group gets behind a `local` pointer. */
CLAVE_API clave_status clave_kernel_set_local(clave_kernel *kernel, const char *parameter,
                                              size_t bytes);

/* A sampler_t, in words between spaces, commas or bars. The first of each kind is the default:
 *
 *   filter       nearest, linear
 *   addressing   clamp_to_edge, clamp, repeat, mirrored_repeat, none
 *   coordinates  unnormalized, normalized */
CLAVE_API clave_status clave_kernel_set_sampler(clave_kernel *kernel, const char *parameter,
                                                const char *words);

/* ---- Work-items ------------------------------------------------------------------------------ */

/* The global range, in 1 to 3 dimensions: sizes[d] bounds get_global_id(d). With 0 dimensions, as
 * at first, it follows the arrays. For a kernel of one dimension that is the first one's length, in
 * what the pointer points to. For a kernel that asks about more it is the axes that the ids index,
 * and where those do not tell, the launch is refused. */
CLAVE_API clave_status clave_kernel_set_range(clave_kernel *kernel, size_t dimensions,
                                              const int64_t *sizes);

/* The first id in each dimension; those left out are 0. A range that follows the arrays then ends
 * where they do, unless the kernel calls get_global_offset. */
CLAVE_API clave_status clave_kernel_set_offset(clave_kernel *kernel, size_t dimensions,
                                               const int64_t *offsets);

/* The size of a work-group; dimensions left out are 1. With 0 dimensions, as at first, it is the
 * kernel's reqd_work_group_size, or else one that suits the device. A kernel that indexes by
 * get_local_id and never asks for the size is then refused. */
CLAVE_API clave_status clave_kernel_set_group(clave_kernel *kernel, size_t dimensions,
                                              const int64_t *sizes);

/* A range is run exactly. If it is no multiple of the group, the rest runs as a second launch,
 * provided that the kernel cannot tell: it asks for nothing but get_global_id, and has no local
 * memory or barrier. Otherwise the launch is refused.
 *
 * After this call with 1, the range is instead rounded up to a multiple of the group that was set
 * or is required. The kernel must then check its own bounds. */
CLAVE_API clave_status clave_kernel_set_round_up(clave_kernel *kernel, int32_t rounds_up);

/* ---- Launching ------------------------------------------------------------------------------- */

/* After this call with 1, a pointer that could stray gets a copy of its array between two guard
 * zones. A launch then waits, and if a zone was written it fails with CLAVE_ERROR_DATA and leaves
 * those arrays as they were. A stray read from a zone gives NaN for a float. */
CLAVE_API clave_status clave_kernel_set_guards(clave_kernel *kernel, int32_t has_guards);

/* Queues a launch and returns. It follows all earlier work that writes an array that it uses, or
 * uses an array that it writes; launches that share no such array may overlap. A fault in an array
 * that it uses passes to those that it writes. `event` may be NULL. */
CLAVE_API clave_status clave_kernel_launch(clave_kernel *kernel, clave_event **event);

/* clave_kernel_launch, then clave_context_wait. */
CLAVE_API clave_status clave_kernel_run(clave_kernel *kernel);

/* As clave_kernel_run, with the device to itself, and gives the time that the kernel took there. */
CLAVE_API clave_status clave_kernel_time(clave_kernel *kernel, double *seconds);

/* Blocks until the launch is done, and so has finished with any borrowed memory. It holds up no
 * other thread. */
CLAVE_API clave_status clave_event_wait(clave_event *event);
/* 1 if clave_event_wait would return at once; otherwise 0. */
CLAVE_API int32_t clave_event_is_done(const clave_event *event);
CLAVE_API void clave_event_release(clave_event *event);

#ifdef __cplusplus
}
#endif
#endif
