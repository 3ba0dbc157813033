/* The bytes of <clave/unstable/annotation.h>. They never change, and any thread may share them. */
#ifndef CLAVE_RUNTIME_ARRAY_ANNOTATION_H
#define CLAVE_RUNTIME_ARRAY_ANNOTATION_H

#include <stdatomic.h>
#include <stddef.h>

typedef struct Annotation {
    atomic_size_t references;
    size_t size;
    _Alignas(8) char bytes[];
} Annotation;

/* NULL if memory is short. */
Annotation *annotation_create(const void *bytes, size_t size);

/* These take NULL too. */
Annotation *annotation_retain(Annotation *annotation);
void annotation_release(Annotation *annotation);

#endif
