#include "formula/syntax.h"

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

static bool is_parameter(const Syntax *heading, const char *name)
{
    for (size_t i = 0; heading && i < heading->children.count; i++) {
        if (strcmp(heading->children.items[i]->name, name) == 0)
            return true;
    }
    return false;
}

/* Marks the names in `syntax` that are neither assigned nor parameters of `heading`. */
static void mark_names(const Syntax *syntax, const Map *assigned, const Syntax *heading, Map *names)
{
    if (!syntax)
        return;
    if (syntax->kind == SYNTAX_NAME && !map_find_name(assigned, syntax->name) &&
        !is_parameter(heading, syntax->name))
        *map_place_of_name(names, syntax->name) = names;
    for (size_t i = 0; i < syntax->children.count; i++)
        mark_names(syntax->children.items[i], assigned, heading, names);
}

void syntax_find_names(const Syntax *block, Map *inputs, Map *assigned)
{
    for (size_t i = 0; i < block->children.count; i++) {
        const Syntax *statement = block->children.items[i];
        Syntax *const *parts = statement->children.items;
        if (statement->kind == SYNTAX_DEFINITION) {
            mark_names(parts[1], assigned, parts[0], inputs);
        } else if (statement->kind == SYNTAX_ASSIGNMENT) {
            mark_names(parts[1], assigned, NULL, inputs);
            mark_names(parts[0], assigned, NULL, assigned);
        } else {
            mark_names(statement, assigned, NULL, inputs);
        }
    }
}
