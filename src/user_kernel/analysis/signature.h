/* The kernels of a program and their parameters, read from the text of backend/opencl/reflection.h.
 * Before those lines may come others, which say what a type's name stands for:
 *
 *     type   NAME  ELEMENT  WIDTH  BYTES  ALIGNMENT
 *     field  NAME  ELEMENT  WIDTH  BYTES  ALIGNMENT  OFFSET  TYPE      of the type before it
 */
#ifndef CLAVE_USER_KERNEL_ANALYSIS_SIGNATURE_H
#define CLAVE_USER_KERNEL_ANALYSIS_SIGNATURE_H

#include "backend/opencl/image.h"

#include "core/arena.h"

#include <clave/unstable/signature.h>

typedef struct Parameter {
    clave_parameter_info info;
    const ImageKind *image_kind; /* NULL for an image of a kind that no array can fill */
} Parameter;

typedef struct Signature {
    const char *name, *driver_name;
    LIST(Parameter) parameters;
} Signature;

typedef struct Signatures {
    LIST(Signature) kernels;
    LIST(const char *) unknown_types; /* that are neither built in nor explained */
} Signatures;

/* Runs under arena_attempt. */
Signatures signatures_read(Arena *arena, const char *text);

/* The scalar types of OpenCL C that arrays can hold; NULL for the others. */
const char *signature_scalar_name(clave_type type);

/* `parameter` is a name, or a position in digits. */
clave_status signature_find(const Signature *signature, const char *parameter, size_t *position);

/* Adds the kernel and the parameter to the last error, and returns its status. */
clave_status signature_blame(const Signature *signature, size_t position, clave_status status);

#endif
