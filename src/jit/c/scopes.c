/* Names, and the lives of variables. */
#include "core/integer.h"
#include "jit/c/compiler.h"

#include <string.h>

enum { MOST_CELLS = 128 }; /* of one variable */

Scope open_scope(const Compiler *c)
{
    return (Scope){c->symbols, c->cells.count, c->objects.count, c->frame_bytes};
}

void close_scope(Compiler *c, Scope scope)
{
    for (; c->symbols != scope.symbols; c->symbols = c->symbols->previous)
        c->symbols->name->local = c->symbols->hidden;
    c->cells.count = scope.cell_count;
    c->objects.count = scope.object_count;
    c->frame_bytes = scope.frame_bytes;
}

Symbol *declare(Compiler *c, Name *name, const Type *type)
{
    Symbol *symbol = ARENA_NEW(c->arena, Symbol, 1);
    *symbol = (Symbol){type, .name = name, .hidden = name->local, .previous = c->symbols,
                       .activation = c->activation.number};
    if (!c->activation.number)
        return name->global = symbol;
    return c->symbols = name->local = symbol;
}

Symbol *look_up(const Compiler *c, Name *name)
{
    if (name->local && name->local->activation == c->activation.number)
        return name->local;
    const Type *type = name->global ? NULL : type_spelled(c, name->text, strlen(name->text));
    if (type) {
        name->global = ARENA_NEW(c->unit->arena, Symbol, 1);
        *name->global = (Symbol){type, .is_type = true};
    }
    return name->global;
}

Value *reserve_memory(Compiler *c, size_t bytes, size_t alignment)
{
    /* Arrays are read as vectors, which should not straddle lines of the cache. */
    int64_t step = max_i64((int64_t)alignment, min_i64(64, power_of_two_within((int64_t)bytes)));
    int64_t offset = round_up((int64_t)c->frame_bytes, step);
    c->frame_bytes = (size_t)offset + bytes;
    if (c->frame_bytes > c->ssa->frame_bytes)
        c->ssa->frame_bytes = c->frame_bytes;
    return ssa_with(c->ssa, OP_ADD, ssa_address(c->ssa, OP_FRAME, NULL, 0), offset);
}

Value *reserve_shared_memory(const Compiler *c, const Type *type)
{
    int64_t offset = round_up((int64_t)c->ssa->shared_bytes, (int64_t)type->alignment);
    c->ssa->shared_bytes = (size_t)offset + type->bytes;
    return ssa_with(c->ssa, OP_ADD, ssa_address(c->ssa, OP_SHARED, NULL, 0), offset);
}

static void **memory_mark(const Compiler *c, const Token *declaration)
{
    return map_place(&c->unit->in_memory, &declaration, sizeof(const Token *));
}

void move_to_memory(Compiler *c, const Object *object)
{
    *memory_mark(c, object->declaration) = c->unit;
    c->must_restart = true;
}

Operand new_variable(Compiler *c, const Token *declaration, const Type *type)
{
    if (type->leaf_count > MOST_CELLS || !type->leaf_count || *memory_mark(c, declaration))
        return place_at(type, reserve_memory(c, type->bytes, type->alignment));
    Object *object = ARENA_NEW(c->arena, Object, 1);
    *object = (Object){declaration, type, leaves_of(c, type), c->cells.count, c->loop_depth};
    LIST_PUSH(c->arena, c->objects, object);
    for (size_t i = 0; i < type->leaf_count; i++) {
        Value *zero = ssa_integer(c->ssa, object->leaves[i].form, 0);
        LIST_PUSH(c->arena, c->cells, zero);
    }
    return place_at(type, ssa_add_value(c->ssa, (Value){OP_OBJECT, {I64, 1}, .data = object}));
}

Object *object_at(Value *address, int64_t *offset)
{
    const Value *base = ssa_base(ssa_resolved(address), offset);
    return base->opcode == OP_OBJECT ? (Object *)base->data : NULL;
}

Symbol *declare_variable(Compiler *c, const Token *name, const Type *type)
{
    int64_t offset;
    Value *address = new_variable(c, name, type).value;
    Symbol *symbol = declare(c, name->name, type);
    symbol->address = address;
    symbol->object = object_at(address, &offset);
    return symbol;
}
