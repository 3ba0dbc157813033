/* The folder of files that Clave may throw away. */
#ifndef CLAVE_CORE_CACHE_FOLDER_H
#define CLAVE_CORE_CACHE_FOLDER_H

#include <stdbool.h>
#include <stdio.h>

/* Creates it too, for this user alone. */
bool cache_folder_find(char *path, size_t capacity);

/* NULL if the file does not open, or is not this user's alone to write. */
FILE *cache_folder_read(const char *path);

/* Replaces a file with two pieces in one step, so that no reader sees half of it. */
bool cache_folder_write(const char *path, const void *head, size_t head_bytes, const void *body,
                        size_t body_bytes);

/* Removes the least recently written files ending in `suffix` until the rest fit in `bytes`. */
void cache_folder_trim(const char *path, const char *suffix, size_t bytes);

#endif
