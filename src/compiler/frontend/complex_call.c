#include "compiler/frontend/complex_call.h"

#include "compiler/ir/builder/complex.h"

#include <string.h>

enum { MAX_ITEMS = 1 << 26 };

/* Assignments can nest lists without limit, but no array has more levels than this. */
static bool has_complex(Builder *builder, const Value *value, int depth, size_t *seen)
{
    bool has = value->kind == VALUE_NODE
                   ? node_is_complex(value->node)
                   : value->kind == VALUE_TYPE && type_is_complex(value->type);
    if (++*seen > MAX_ITEMS)
        BUILDER_FAIL(builder, "the list is past the limit of 2^25 numbers; use a file");
    for (size_t i = 0; value_is_sequence(value) && depth <= CLAVE_MAX_RANK && i < value->count; i++)
        has |= has_complex(builder, &value->items[i], depth + 1, seen);
    return has;
}

bool value_has_complex(Builder *builder, const Value *value)
{
    return has_complex(builder, value, 0, &(size_t){0});
}

static Value part_of(Builder *builder, const Value *value, size_t part, int depth)
{
    Value own = *value;
    if (value->kind == VALUE_TYPE && type_is_complex(value->type))
        own.type = type_info[value->type].stored_as;
    if (value->kind == VALUE_NODE || value_has_numerals(value))
        return (Value){VALUE_NODE, .node = complex_part(builder, value_node(builder, value), part),
                       .span = value->span};
    if (!value_is_sequence(value) || depth > CLAVE_MAX_RANK)
        return own;
    Value *items = ARENA_NEW(builder->arena, Value, value->count);
    for (size_t i = 0; i < value->count; i++)
        items[i] = part_of(builder, &value->items[i], part, depth + 1);
    own.items = items;
    return own;
}

Value value_part(Builder *builder, const Value *value, size_t part)
{
    return part_of(builder, value, part, 0);
}

static Value joined(Builder *builder, const Value *real, const Value *imaginary)
{
    if (!value_is_sequence(real))
        return value_of(builder_complex(builder, real->node, imaginary->node));
    Value whole = *real, *items = ARENA_NEW(builder->arena, Value, real->count);
    for (size_t i = 0; i < real->count; i++)
        items[i] = joined(builder, &real->items[i], &imaginary->items[i]);
    whole.items = items;
    return whole;
}

Value build_by_parts(const Call *call)
{
    Builder *builder = call->builder;
    Value parts[2];
    for (size_t part = REAL; part <= IMAGINARY; part++) {
        Call own = *call;
        own.function = function_find(builder->catalogue, call->function->name);
        for (const char *name = call->function->detail; *name; name = strchr(name, ' ') + 1) {
            Value *argument = (Value *)call_argument(
                &own, arena_string(builder->arena, name, strcspn(name, " ")));
            *argument = value_part(builder, argument, part);
        }
        parts[part] = own.function->build(&own);
    }
    return joined(builder, &parts[REAL], &parts[IMAGINARY]);
}

static const ComplexForm *find_form(Catalogue catalogue, const char *name)
{
    for (; *catalogue; catalogue++) {
        for (const ComplexForm *form = (*catalogue)->complex_forms; form && form->name; form++) {
            if (strcmp(form->name, name) == 0)
                return form;
        }
    }
    return NULL;
}

bool complex_call(const Call *call, Value *result)
{
    const Value arguments = {VALUE_TUPLE, .items = call->arguments, .count = MAX_PARAMETERS};
    const ComplexForm *form = value_has_complex(call->builder, &arguments)
                                  ? find_form(call->builder->catalogue, call->function->name)
                                  : NULL;
    if (!form)
        return false;
    Function function = *call->function;
    function.detail = form->detail;
    Call own = *call;
    own.function = &function;
    *result = form->build(&own);
    return true;
}
