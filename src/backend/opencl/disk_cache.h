/* Program binaries on disk. The cache only ever saves time, so nothing here reports a failure. */
#ifndef CLAVE_BACKEND_OPENCL_DISK_CACHE_H
#define CLAVE_BACKEND_OPENCL_DISK_CACHE_H

#include <stddef.h>

/* The caller frees the binary. NULL unless one was saved under exactly this key, and is whole. */
unsigned char *disk_cache_load(const char *key, size_t *bytes);
void disk_cache_save(const char *key, const unsigned char *binary, size_t bytes);

#endif
