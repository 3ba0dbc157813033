#include "compiler/syntax/syntax.h"

#include <string.h>

Syntax *const *syntax_results(const Syntax *block, size_t *count)
{
    Syntax *const *last = &block->children.items[block->children.count - 1];
    if ((*last)->kind == SYNTAX_ASSIGNMENT)
        last = &(*last)->children.items[0];
    bool is_several = (*last)->kind == SYNTAX_TUPLE;
    *count = is_several ? (*last)->children.count : 1;
    return is_several ? (*last)->children.items : last;
}

bool syntax_is_parameter(const Syntax *heading, const char *name)
{
    for (size_t i = 0; heading && i < heading->children.count; i++) {
        if (strcmp(heading->children.items[i]->name, name) == 0)
            return true;
    }
    return false;
}

void name_set_add(NameSet *set, const char *name)
{
    Arena *arena = set->known.arena;
    void **place = map_place_of_name(&set->known, name);
    if (*place)
        return;
    char *copy = arena_string(arena, name, strlen(name));
    LIST_PUSH(arena, set->list, copy);
    *place = copy;
}

/* The names that are sure to have a value. A loop may run no rounds, so its own end with it. */
typedef struct Certain Certain;
struct Certain {
    NameSet names;
    const Certain *outer;
};

typedef struct Search {
    Arena *arena;
    const Map *definitions;
    NameSet followed; /* the functions whose bodies have been searched */
    NameSet *read, *assigned;
} Search;

static bool is_certain(const Certain *certain, const char *name)
{
    return certain && (name_set_has(&certain->names, name) || is_certain(certain->outer, name));
}

/* Inside the definition with this heading, unless that is NULL. */
static void find_reads(Search *search, const Syntax *syntax, const Certain *certain,
                       const Syntax *heading)
{
    if (!syntax)
        return;
    if (syntax->kind == SYNTAX_NAME && !is_certain(certain, syntax->name) &&
        !syntax_is_parameter(heading, syntax->name))
        name_set_add(search->read, syntax->name);
    if (syntax->kind == SYNTAX_CALL && search->definitions &&
        map_find_name(search->definitions, syntax->name))
        name_set_add(&search->followed, syntax->name);
    for (size_t i = 0; i < syntax->children.count; i++)
        find_reads(search, syntax->children.items[i], certain, heading);
}

/* The functions that it calls wait in a list, since a chain of them can be of any length. */
static void find_reads_and_follow(Search *search, const Syntax *syntax, const Certain *certain)
{
    size_t next = search->followed.list.count;
    find_reads(search, syntax, certain, NULL);
    for (; next < search->followed.list.count; next++) {
        const Syntax *definition =
            map_find_name(search->definitions, search->followed.list.items[next]);
        find_reads(search, definition->children.items[1], certain, definition->children.items[0]);
    }
}

static void find_targets(Search *search, const Syntax *target, Certain *certain)
{
    if (target->kind == SYNTAX_NAME) {
        name_set_add(search->assigned, target->name);
        name_set_add(&certain->names, target->name);
    }
    for (size_t i = 0; i < target->children.count; i++)
        find_targets(search, target->children.items[i], certain);
}

static void search_block(Search *search, const Syntax *block, const Certain *outer)
{
    Certain certain = {{{search->arena}}, outer};
    for (size_t i = 0; i < block->children.count; i++) {
        const Syntax *statement = block->children.items[i];
        Syntax *const *parts = statement->children.items;
        if (statement->kind == SYNTAX_DEFINITION) {
            find_reads(search, parts[1], &certain, parts[0]);
        } else if (statement->kind == SYNTAX_ASSIGNMENT) {
            find_reads_and_follow(search, parts[1], &certain);
            find_targets(search, parts[0], &certain);
        } else if (statement->kind == SYNTAX_REPEAT) {
            find_reads_and_follow(search, parts[0], &certain);
            search_block(search, parts[1], &certain);
        } else {
            find_reads_and_follow(search, statement, &certain);
        }
    }
}

void syntax_find_names(Arena *arena, const Syntax *block, const Map *definitions, NameSet *read,
                       NameSet *assigned)
{
    search_block(&(Search){arena, definitions, {{arena}}, read, assigned}, block, NULL);
}
