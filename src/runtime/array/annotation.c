#include "runtime/array/annotation.h"

#include <stdlib.h>
#include <string.h>

Annotation *annotation_create(const void *bytes, size_t size)
{
    Annotation *annotation = malloc(sizeof *annotation + size);
    if (!annotation)
        return NULL;
    atomic_init(&annotation->references, 1);
    annotation->size = size;
    memcpy(annotation->bytes, bytes, size);
    return annotation;
}

Annotation *annotation_retain(Annotation *annotation)
{
    if (annotation)
        annotation->references++;
    return annotation;
}

void annotation_release(Annotation *annotation)
{
    if (annotation && --annotation->references == 0)
        free(annotation);
}
