/* Hashing, and a map from byte strings to pointers. */
#ifndef CLAVE_CORE_HASH_H
#define CLAVE_CORE_HASH_H

#include "core/arena.h"

/* Not collision-free: whoever looks something up by hash compares the whole key too. */
uint64_t hash_bytes(const void *bytes, size_t length);

typedef struct MapEntry MapEntry;

/* Starts as {arena}. */
typedef struct Map {
    Arena *arena;
    MapEntry **buckets;
    size_t bucket_count, count;
} Map;

/* Where the value for a key is kept, at first NULL. The key is copied, and the place is stable. */
void **map_place(Map *map, const void *key, size_t length);
void **map_place_of_name(Map *map, const char *name);

/* NULL if the name has no value. */
void *map_find_name(const Map *map, const char *name);

#endif
