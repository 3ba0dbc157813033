/* Copying memory that will not be read again soon. */
#ifndef CLAVE_CORE_COPY_H
#define CLAVE_CORE_COPY_H

#include <stddef.h>

/* As memcpy, but where the processor allows, the destination is not read into the cache first. */
void copy_past_cache(void *destination, const void *source, size_t bytes);

#endif
