/* What a file has besides its content. */
#ifndef CLAVE_CORE_POSIX_ATTRIBUTES_H
#define CLAVE_CORE_POSIX_ATTRIBUTES_H

#include <stdbool.h>
#include <sys/stat.h>

/* Gives a new file the owner, group, permissions and extended attributes of the one at `path`, as
 * far as the user and the file system allow. Returns whether it has that owner and group. */
bool attributes_copy(const char *path, const struct stat *facts, int file);

#endif
