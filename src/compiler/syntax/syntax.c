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

const char *syntax_attribute_function(const char *name)
{
    static const char *const attributes[][2] = {
        {"shape", "shape"}, {"size", "size"}, {"ndim", "ndim"}, {"dtype", "dtype"},
        {"T", "transpose"}, {"real", "real"}, {"imag", "imag"}};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        if (strcmp(attributes[i][0], name) == 0)
            return attributes[i][1];
    }
    return NULL;
}

const Syntax *syntax_target_name(const Syntax *target)
{
    while (target->kind == SYNTAX_SUBSCRIPT)
        target = target->children.items[0];
    return target;
}

bool syntax_is_parameter(const Syntax *heading, const char *name)
{
    for (size_t i = 0; heading && i < heading->children.count; i++) {
        if (strcmp(heading->children.items[i]->name, name) == 0)
            return true;
    }
    return false;
}
