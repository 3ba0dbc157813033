#include "core/arena.h"

#include "core/error.h"
#include "core/system.h"

#include <stdlib.h>
#include <string.h>

struct ArenaBlock {
    ArenaBlock *older;
    size_t used, capacity;
    _Alignas(16) unsigned char bytes[];
};

enum { SMALLEST_BLOCK = 16 << 10, LARGEST_BLOCK = 4 << 20, FIRST_LIST_CAPACITY = 4 };

clave_status arena_attempt(Arena *arena, void (*work)(void *state), void *state)
{
    jmp_buf escape;
    jmp_buf *outer = arena->escape;
    arena->escape = &escape;
    if (!setjmp(escape)) {
        work(state);
        arena->status = CLAVE_OK;
    }
    arena->escape = outer;
    return arena->status;
}

void arena_abandon(Arena *arena, clave_status status)
{
    arena->status = status;
    longjmp(*arena->escape, 1);
}

void arena_free(Arena *arena)
{
    while (arena->newest) {
        ArenaBlock *block = arena->newest;
        arena->newest = block->older;
        (arena->grows_large ? system_free_pages : free)(block);
    }
    arena->bytes = 0;
}

static void add_block(Arena *arena, size_t needed)
{
    size_t capacity = arena->bytes < LARGEST_BLOCK ? arena->bytes + SMALLEST_BLOCK : LARGEST_BLOCK;
    if (arena->grows_large)
        capacity = LARGEST_BLOCK - sizeof(ArenaBlock);
    if (capacity < needed)
        capacity = needed;
    ArenaBlock *block =
        (arena->grows_large ? system_allocate_pages : malloc)(sizeof *block + capacity);
    if (!block)
        arena_abandon(arena, FAIL_NO_MEMORY());
    *block = (ArenaBlock){.older = arena->newest, .capacity = capacity};
    arena->newest = block;
    arena->bytes += capacity;
}

void *arena_reserve(Arena *arena, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        arena_abandon(arena, FAIL_NO_MEMORY());
    size_t bytes = (count * size + 15) & ~(size_t)15;
    if (!arena->newest || arena->newest->capacity - arena->newest->used < bytes)
        add_block(arena, bytes);
    void *memory = arena->newest->bytes + arena->newest->used;
    arena->newest->used += bytes;
    return memory;
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    void *memory = arena_reserve(arena, count, size);
    return memset(memory, 0, (count * size + 15) & ~(size_t)15);
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_allocate(arena, length + 1, 1), text, length);
}

char *arena_text(Arena *arena, const char *text)
{
    return text ? arena_string(arena, text, strlen(text)) : NULL;
}

void *arena_grow_list(Arena *arena, void *items, size_t count, size_t size)
{
    if (count == 0)
        return arena_allocate(arena, FIRST_LIST_CAPACITY, size);
    if (count < FIRST_LIST_CAPACITY)
        return items;
    return memcpy(arena_allocate(arena, 2 * count, size), items, count * size);
}
