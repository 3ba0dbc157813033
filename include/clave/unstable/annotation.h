/* Bytes that go with a picture, and with whatever formulas make of it. The file library keeps
 * colour profiles there. No compatibility is promised. */
#ifndef CLAVE_UNSTABLE_ANNOTATION_H
#define CLAVE_UNSTABLE_ANNOTATION_H

#include <clave/clave.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Copies the bytes, for the array and all its views. A size of 0 takes them away. */
CLAVE_API clave_status clave_array_annotate(clave_array *array, const void *bytes, size_t size);

/* NULL for none. They are aligned to 8 bytes, and valid until the array is written, annotated or
 * released. */
CLAVE_API const void *clave_array_annotation(const clave_array *array, size_t *size);

#ifdef __cplusplus
}
#endif
#endif
