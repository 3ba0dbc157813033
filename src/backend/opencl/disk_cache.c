/* A file holds a Header, the key and the binary, and is named after the hash of the key. */
#include "backend/opencl/disk_cache.h"

#include "core/cache_folder.h"
#include "core/hash.h"
#include "core/system.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUFFIX ".clave-program"

enum {
    DEFAULT_MIB = 256,
    MAX_BINARY_BYTES = 256 << 20,
    PATH_CAPACITY = 4096,
    SAVES_BETWEEN_TRIMS = 16
};

typedef struct Header {
    uint64_t key_bytes, binary_bytes, binary_hash;
} Header;

typedef struct Location {
    char folder[PATH_CAPACITY], path[PATH_CAPACITY + 64];
} Location;

static bool locate(const char *key, Location *location)
{
    if (!cache_folder_find(location->folder, sizeof location->folder))
        return false;
    snprintf(location->path, sizeof location->path, "%s/%016" PRIx64 SUFFIX, location->folder,
             hash_bytes(key, strlen(key)));
    return true;
}

static unsigned char *read_entry(FILE *file, const char *key, size_t *bytes)
{
    Header header;
    size_t key_bytes = strlen(key);
    if (fread(&header, sizeof header, 1, file) != 1 || header.key_bytes != key_bytes ||
        header.binary_bytes == 0 || header.binary_bytes > MAX_BINARY_BYTES)
        return NULL;
    *bytes = (size_t)header.binary_bytes;
    unsigned char *content = malloc(key_bytes > *bytes ? key_bytes : *bytes);
    if (content && fread(content, key_bytes, 1, file) == 1 &&
        memcmp(content, key, key_bytes) == 0 && fread(content, *bytes, 1, file) == 1 &&
        hash_bytes(content, *bytes) == header.binary_hash)
        return content;
    free(content);
    return NULL;
}

unsigned char *disk_cache_load(const char *key, size_t *bytes)
{
    Location location;
    FILE *file = locate(key, &location) ? cache_folder_read(location.path) : NULL;
    if (!file)
        return NULL;
    unsigned char *binary = read_entry(file, key, bytes);
    fclose(file);
    return binary;
}

static size_t allowed_bytes(void)
{
    const char *setting = system_variable("CLAVE_CACHE_MIB");
    size_t mib = setting ? strtoul(setting, NULL, 10) : 0;
    return mib > SIZE_MAX >> 20 ? SIZE_MAX : (mib ? mib : DEFAULT_MIB) << 20;
}

void disk_cache_save(const char *key, const unsigned char *binary, size_t bytes)
{
    Location location;
    Header header = {strlen(key), bytes, hash_bytes(binary, bytes)};
    size_t head_bytes = sizeof header + (size_t)header.key_bytes;
    char *head = locate(key, &location) ? malloc(head_bytes) : NULL;
    if (!head)
        return;
    memcpy(head, &header, sizeof header);
    memcpy(head + sizeof header, key, (size_t)header.key_bytes);
    static atomic_uint saves;
    if (cache_folder_write(location.path, head, head_bytes, binary, bytes) &&
        saves++ % SAVES_BETWEEN_TRIMS == 0)
        cache_folder_trim(location.folder, SUFFIX, allowed_bytes());
    free(head);
}
