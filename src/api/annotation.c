#include "runtime/handle.h"

#include <clave/unstable/annotation.h>

clave_status clave_array_annotate(clave_array *array, const void *bytes, size_t size)
{
    Annotation *annotation = size ? annotation_create(bytes, size) : NULL;
    if (size && !annotation)
        return FAIL_NO_MEMORY();
    mutex_lock(&array->context->lock);
    annotation_release(array->array.storage->annotation);
    array->array.storage->annotation = annotation;
    mutex_unlock(&array->context->lock);
    return CLAVE_OK;
}

const void *clave_array_annotation(const clave_array *array, size_t *size)
{
    mutex_lock(&array->context->lock);
    const Annotation *annotation = array->array.storage->annotation;
    mutex_unlock(&array->context->lock);
    *size = annotation ? annotation->size : 0;
    return annotation ? annotation->bytes : NULL;
}
