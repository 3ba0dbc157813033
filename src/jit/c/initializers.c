#include "jit/c/compiler.h"

const Type *completed_type(const Compiler *c, const Type *type)
{
    if (type->kind != TYPE_ARRAY || type->count)
        return type;
    size_t count = 0;
    const Token *end = c->token + c->token->span;
    for (const Token *token = c->token + 1; token < end; token += token->span + 1)
        count += token[-1].word == ',' || token == c->token + 1;
    return array_of(c, type->element, count);
}

static size_t part_count(const Type *type)
{
    if (type->kind == TYPE_RECORD)
        return type->is_union ? 1 : type->members.count;
    return type->count;
}

static Operand part_of(const Compiler *c, Operand place, size_t index)
{
    const Type *type = place.type;
    Member part;
    if (type->kind == TYPE_RECORD) {
        part = type->members.items[index];
    } else {
        part.type = type->kind == TYPE_ARRAY ? type->element
                    : is_vector(type)        ? with_lanes(c, type, 1)
                                             : type;
        part.offset = index * part.type->bytes;
    }
    return place_at(part.type, ssa_with(c->ssa, OP_ADD, place.value, (int64_t)part.offset));
}

static size_t read_designator(Compiler *c, const Type *record)
{
    for (size_t i = 0; i < record->members.count; i++) {
        if (record->members.items[i].name == c->token->name) {
            c->token++;
            expect(c, '=');
            return i;
        }
    }
    reject(c, "no such member");
}

static void fill_parts(Compiler *c, Operand place, const Operand *first, bool is_braced);

/* `first` has been read already, unless it is NULL. Braces may be left out. */
static void fill(Compiler *c, Operand place, const Operand *first)
{
    if (!first && accept(c, '{')) {
        fill_parts(c, place, NULL, true);
        accept(c, ',');
        expect(c, '}');
        return;
    }
    Operand source = first ? *first : fetch(c, compile_assignment(c));
    if (place.type->kind == TYPE_ARRAY || source.type->members.items != place.type->members.items)
        fill_parts(c, place, &source, false);
    else
        assign(c, place, source);
}

static void fill_parts(Compiler *c, Operand place, const Operand *first, bool is_braced)
{
    for (size_t index = 0;; index++, first = NULL) {
        if (is_braced && accept(c, '.'))
            index = read_designator(c, place.type);
        fill(c, part_of(c, place, index), first);
        if (c->token->word != ',' || c->token[1].word == '}')
            return;
        if (c->token[1].word == '.' ? !is_braced : index + 1 >= part_count(place.type))
            return;
        c->token++;
    }
}

static void clear(Compiler *c, Operand place)
{
    enum { BLOCK = 32 };
    int64_t offset, bytes = (int64_t)place.type->bytes;
    if (object_at(place.value, &offset))
        return; /* cells start so */
    for (int64_t size = BLOCK, at = 0; size; size /= 2) {
        Value *zero = ssa_integer(c->ssa, form_of(I8, (size_t)size), 0);
        for (; at + size <= bytes; at += size)
            store_to(c, ssa_with(c->ssa, OP_ADD, place.value, at), zero);
    }
}

void compile_initializer(Compiler *c, Operand place)
{
    if (c->token->word == '{')
        clear(c, place);
    fill(c, place, NULL);
}
