#include "compiler/syntax/uses.h"

#include <string.h>

void name_set_add(NameSet *set, const char *name)
{
    Arena *arena = set->known.arena;
    void **slot = map_place_of_name(&set->known, name);
    if (*slot)
        return;
    char *copy = arena_text(arena, name);
    LIST_PUSH(arena, set->list, copy);
    *slot = copy;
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
    Uses uses;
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
        name_set_add(&search->uses.read, syntax->name);
    if (syntax->kind == SYNTAX_CALL)
        name_set_add(&search->uses.called, syntax->name);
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

static void note_assigned(Search *search, const char *name, Certain *certain)
{
    name_set_add(&search->uses.assigned, name);
    name_set_add(&certain->names, name);
}

static void find_targets(Search *search, const Syntax *target, Certain *certain)
{
    if (target->kind == SYNTAX_TUPLE) {
        for (size_t i = 0; i < target->children.count; i++)
            find_targets(search, target->children.items[i], certain);
        return;
    }
    if (target->kind == SYNTAX_SUBSCRIPT) {
        find_reads_and_follow(search, target, certain);
        name_set_add(&search->uses.updated, syntax_target_name(target)->name);
    }
    note_assigned(search, syntax_target_name(target)->name, certain);
}

static void search_statements(Search *search, const Syntax *block, Certain *certain);

/* Returns the names that the block is sure to assign. */
static NameSet search_inner_block(Search *search, const Syntax *statement, size_t child,
                                  const Certain *outer)
{
    Certain certain = {{{search->arena}}, outer};
    if (statement->kind == SYNTAX_FOR)
        note_assigned(search, statement->name, &certain);
    search_statements(search, statement->children.items[child], &certain);
    /* Fewer names are certain again, so a function may read more. */
    search->followed = (NameSet){{search->arena}};
    return certain.names;
}

static void search_compound_statement(Search *search, const Syntax *statement, Certain *certain)
{
    find_reads_and_follow(search, statement->children.items[0], certain);
    NameSet first = search_inner_block(search, statement, 1, certain);
    if (statement->kind != SYNTAX_IF)
        return;
    NameSet second = search_inner_block(search, statement, 2, certain);
    for (size_t i = 0; i < first.list.count; i++) {
        if (name_set_has(&second, first.list.items[i]))
            name_set_add(&certain->names, first.list.items[i]);
    }
}

static void search_statements(Search *search, const Syntax *block, Certain *certain)
{
    for (size_t i = 0; i < block->children.count; i++) {
        const Syntax *statement = block->children.items[i];
        Syntax *const *parts = statement->children.items;
        if (statement->kind == SYNTAX_DEFINITION) {
            find_reads(search, parts[1], certain, parts[0]);
        } else if (statement->kind == SYNTAX_ASSIGNMENT) {
            if (parts[1]->operator_before)
                find_reads_and_follow(search, parts[0], certain);
            find_reads_and_follow(search, parts[1], certain);
            find_targets(search, parts[0], certain);
        } else if (statement->kind >= SYNTAX_REPEAT) {
            search_compound_statement(search, statement, certain);
        } else {
            find_reads_and_follow(search, statement, certain);
        }
    }
}

Uses syntax_uses(Arena *arena, const Syntax *block, const Syntax *after, const Map *definitions)
{
    NameSet none = {{arena}};
    Search search = {arena, definitions, none, {none, none, none, none, none}};
    Certain certain = {none};
    search_statements(&search, block, &certain);
    find_reads_and_follow(&search, after, &certain);
    search.uses.certain = certain.names;
    return search.uses;
}

static void add_reads(NameSet *reads, const Syntax *syntax, const Syntax *skipped)
{
    if (!syntax || syntax == skipped)
        return;
    if (syntax->kind == SYNTAX_NAME)
        name_set_add(reads, syntax->name);
    bool only_sets = syntax->kind == SYNTAX_ASSIGNMENT &&
                     syntax->children.items[0]->kind == SYNTAX_NAME &&
                     !syntax->children.items[1]->operator_before;
    for (size_t i = only_sets; i < syntax->children.count; i++)
        add_reads(reads, syntax->children.items[i], skipped);
}

NameSet syntax_reads_outside(Arena *arena, const Syntax *formula, const Syntax *statement)
{
    NameSet reads = {{arena}};
    add_reads(&reads, formula, statement);
    return reads;
}
