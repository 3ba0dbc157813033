/* Memory that is freed all at once, for work that is abandoned all at once.
 *
 * Code that runs under arena_attempt never checks for failure: a failed allocation, or a call of
 * arena_abandon, jumps straight back. So it must own nothing but arena memory. */
#ifndef CLAVE_CORE_ARENA_H
#define CLAVE_CORE_ARENA_H

#include <clave/clave.h>
#include <setjmp.h>
#include <stdbool.h>

typedef struct ArenaBlock ArenaBlock;

/* Starts as all zeros. */
typedef struct Arena {
    ArenaBlock *newest;
    size_t bytes;
    jmp_buf *escape;
    clave_status status;
    bool grows_large; /* so it starts on huge pages, which saves a fault for every small one */
} Arena;

clave_status arena_attempt(Arena *arena, void (*work)(void *state), void *state);
_Noreturn void arena_abandon(Arena *arena, clave_status status);
void arena_free(Arena *arena);

/* Zeroed, and aligned for any type. */
void *arena_allocate(Arena *arena, size_t count, size_t size);
/* Not zeroed, so that each thread that fills a part of it also takes that part's page faults. */
void *arena_reserve(Arena *arena, size_t count, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);
/* A copy of all of a string; NULL for NULL. */
char *arena_text(Arena *arena, const char *text);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))

/* A growing list in an arena. Starts as all zeros; pointers into it do not survive a push. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count;                                                                              \
    }

void *arena_grow_list(Arena *arena, void *items, size_t count, size_t size);

/* A list's capacity is implied by its count: it doubles at each power of two. */
static inline void *arena_make_room(Arena *arena, void *items, size_t count, size_t size)
{
    return count & (count - 1) ? items : arena_grow_list(arena, items, count, size);
}

/* The item must not itself push to the list. */
#define LIST_PUSH(arena, list, ...)                                                                \
    ((list).items = arena_make_room(arena, (list).items, (list).count, sizeof *(list).items),      \
     (list).items[(list).count] = (__VA_ARGS__), (list).count++)

#endif
