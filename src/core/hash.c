#include "core/hash.h"

#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ (hash >> 29);
}

uint64_t hash_bytes(const void *bytes, size_t length)
{
    const unsigned char *next = bytes;
    uint64_t hash = mix(0, length), word = 0;
    for (; length >= sizeof word; length -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; length; length--)
        word = word << 8 | *next++;
    return mix(mix(hash, word), 0);
}

struct MapEntry {
    MapEntry *next;
    uint64_t hash;
    void *value;
    size_t length;
    unsigned char key[];
};

static void link_entry(Map *map, MapEntry *entry)
{
    MapEntry **bucket = &map->buckets[entry->hash & (map->bucket_count - 1)];
    entry->next = *bucket;
    *bucket = entry;
}

static void grow(Map *map)
{
    Map old = *map;
    map->bucket_count = old.bucket_count ? 4 * old.bucket_count : 16;
    map->buckets = ARENA_NEW(map->arena, MapEntry *, map->bucket_count);
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (MapEntry *entry = old.buckets[i], *next; entry; entry = next) {
            next = entry->next;
            link_entry(map, entry);
        }
    }
}

static MapEntry *find(const Map *map, const void *key, size_t length, uint64_t hash)
{
    MapEntry *entry = map->count ? map->buckets[hash & (map->bucket_count - 1)] : NULL;
    while (entry &&
           (entry->hash != hash || entry->length != length || memcmp(entry->key, key, length) != 0))
        entry = entry->next;
    return entry;
}

void **map_place(Map *map, const void *key, size_t length)
{
    uint64_t hash = hash_bytes(key, length);
    MapEntry *entry = find(map, key, length, hash);
    if (entry)
        return &entry->value;
    if (map->count == map->bucket_count)
        grow(map);
    entry = arena_allocate(map->arena, 1, sizeof *entry + length);
    entry->hash = hash;
    entry->length = length;
    memcpy(entry->key, key, length);
    link_entry(map, entry);
    map->count++;
    return &entry->value;
}

void **map_place_of_name(Map *map, const char *name)
{
    return map_place(map, name, strlen(name));
}

void *map_find_name(const Map *map, const char *name)
{
    size_t length = strlen(name);
    const MapEntry *entry = find(map, name, length, hash_bytes(name, length));
    return entry ? entry->value : NULL;
}
