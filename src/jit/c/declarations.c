#include "core/text.h"
#include "jit/c/compiler.h"

#include <string.h>

bool starts_type(const Compiler *c, const Token *token)
{
    const Symbol *symbol = token->word == WORD_NAME ? look_up(c, token->name) : NULL;
    return token->word >= WORD_TYPEDEF || (symbol && symbol->is_type);
}

static void read_attributes(Compiler *c, Specifiers *specifiers)
{
    while (accept(c, WORD_ATTRIBUTE)) {
        const Token *end = after_bracket(c->token);
        while (c->token < end) {
            const char *text = c->token++->name->text;
            specifiers->is_packed |= strcmp(text, "packed") == 0;
            specifiers->is_outlined |= strcmp(text, "noinline") == 0;
            if (strcmp(text, "aligned") == 0 && accept(c, '('))
                specifiers->alignment = (size_t)compile_constant(c);
            if (strcmp(text, "reqd_work_group_size") == 0 && accept(c, '('))
                specifiers->group_size = (size_t)compile_constant(c);
        }
    }
}

static void read_members(Compiler *c, Type *record, Specifiers own)
{
    const Token *open = c->token;
    c->token = after_bracket(open);
    read_attributes(c, &own);
    const Token *end = c->token;
    record->alignment = own.alignment ? own.alignment : 1;
    for (c->token = open + 1; !accept(c, '}'); expect(c, ';')) {
        Specifiers specifiers = read_specifiers(c);
        do {
            Declarator member = read_declarator(c, &specifiers);
            size_t alignment = own.is_packed ? 1 : member.type->alignment;
            add_member(c, record, (Member){member.name ? member.name->name : NULL, member.type},
                       alignment);
        } while (accept(c, ','));
    }
    c->token = end;
}

static const Type *read_record(Compiler *c, bool is_union)
{
    Specifiers own = {0};
    read_attributes(c, &own);
    Name *tag = NULL;
    if (c->token->word == WORD_NAME) {
        const char *text = text_format(c->arena, "struct %s", c->token++->name->text);
        tag = name_of(&c->unit->names, text, strlen(text));
    }
    const Symbol *known = tag ? look_up(c, tag) : NULL;
    if (c->token->word != '{') {
        if (!known)
            reject(c, "no such struct");
        return known->type;
    }
    Type *record = ARENA_NEW(c->arena, Type, 1);
    *record = (Type){TYPE_RECORD, .is_union = is_union};
    if (tag)
        declare(c, tag, record);
    read_members(c, record, own);
    return record;
}

static const Type *read_enumeration(Compiler *c)
{
    accept(c, WORD_NAME);
    if (!accept(c, '{'))
        return int_type(c);
    for (int64_t number = 0; !accept(c, '}'); number++) {
        Name *name = c->token->name;
        expect(c, WORD_NAME);
        if (accept(c, '='))
            number = compile_constant(c);
        declare(c, name, int_type(c))->number = number;
        accept(c, ',');
    }
    return int_type(c);
}

static const Type *read_typeof(Compiler *c)
{
    Rehearsal rehearsal = start_rehearsal(c, true);
    expect(c, '(');
    const Type *type = compile_expression(c).type;
    expect(c, ')');
    end_rehearsal(c, rehearsal);
    return type;
}

Specifiers read_specifiers(Compiler *c)
{
    Specifiers specifiers = {0};
    for (;;) {
        read_attributes(c, &specifiers);
        if ((specifiers.type && c->token->word == WORD_NAME) || !starts_type(c, c->token))
            break;
        const Token *token = c->token++;
        int word = token->word;
        specifiers.is_typedef |= word == WORD_TYPEDEF;
        specifiers.is_kernel |= word == WORD_KERNEL;
        specifiers.is_constant |= word == WORD_CONSTANT;
        specifiers.is_local |= word == WORD_LOCAL;
        specifiers.is_const |= word == WORD_CONST;
        if (word == WORD_NAME)
            specifiers.type = look_up(c, token->name)->type;
        else if (word == WORD_STRUCT || word == WORD_UNION)
            specifiers.type = read_record(c, word == WORD_UNION);
        else if (word == WORD_ENUM || word == WORD_TYPEOF)
            specifiers.type = word == WORD_ENUM ? read_enumeration(c) : read_typeof(c);
    }
    if (!specifiers.type)
        reject(c, "a type is needed");
    return specifiers;
}

static const Type *read_dimensions(Compiler *c, const Type *element)
{
    if (!accept(c, '['))
        return element;
    size_t count = c->token->word == ']' ? 0 : (size_t)compile_constant(c);
    expect(c, ']');
    return array_of(c, read_dimensions(c, element), count);
}

static Declarator read_around(Compiler *c, Declarator declarator)
{
    while (accept(c, '*')) {
        declarator.type = pointer_to(c, declarator.type);
        declarator.is_const = false;
        while (accept(c, WORD_QUALIFIER) || accept(c, WORD_CONST))
            continue;
    }
    if (c->token->word == '(' && c->token[1].word == '*') {
        const Token *inner = c->token + 1;
        c->token = after_bracket(c->token);
        declarator.type = read_dimensions(c, declarator.type);
        const Token *end = c->token;
        c->token = inner;
        declarator = read_around(c, declarator);
        c->token = end;
        return declarator;
    }
    if (c->token->word == WORD_NAME)
        declarator.name = c->token++;
    declarator.type = read_dimensions(c, declarator.type);
    return declarator;
}

Declarator read_declarator(Compiler *c, Specifiers *specifiers)
{
    Declarator declarator =
        read_around(c, (Declarator){specifiers->type, NULL, specifiers->is_const});
    read_attributes(c, specifiers);
    if (specifiers->alignment && declarator.type->kind != TYPE_POINTER) {
        Type *aligned = ARENA_NEW(c->arena, Type, 1);
        *aligned = *declarator.type;
        aligned->alignment = specifiers->alignment;
        declarator.type = aligned;
    }
    return declarator;
}

const Type *read_type_name(Compiler *c)
{
    Specifiers specifiers = read_specifiers(c);
    return read_declarator(c, &specifiers).type;
}

static void define_table(Compiler *c, Name *name, const Type *type)
{
    Arena *lasting = c->unit->translator->lasting;
    char *table = arena_allocate(lasting, 1, type->bytes);
    Rehearsal rehearsal = start_rehearsal(c, false);
    compile_initializer(c, place_at(type, ssa_address(c->ssa, OP_FRAME, NULL, 0)));
    for (size_t i = 0; i < c->block->effects.count; i++) {
        const Value *store = c->block->effects.items[i];
        if (store->opcode != OP_STORE || store->inputs[1]->opcode != OP_CONSTANT)
            reject(c, "a constant is needed");
        memcpy(table + store->number, store->inputs[1]->data, form_bytes(store->inputs[1]->form));
    }
    end_rehearsal(c, rehearsal);
    declare(c, name, type)->table = table;
}

static void define(Compiler *c, const Specifiers *specifiers, Declarator declarator)
{
    bool has_value = accept(c, '=');
    const Type *type = has_value ? completed_type(c, declarator.type) : declarator.type;
    if (specifiers->is_constant && type->kind != TYPE_POINTER) {
        define_table(c, declarator.name->name, type);
        return;
    }
    if (!c->activation.number)
        reject(c, "a variable outside a function");
    if (specifiers->is_local && type->kind != TYPE_POINTER && c->ssa->machine->has_groups) {
        declare(c, declarator.name->name, type)->address = reserve_shared_memory(c, type);
        return;
    }
    Operand first = type->kind == TYPE_ANY ? fetch(c, compile_assignment(c)) : (Operand){0};
    Symbol *symbol = declare_variable(c, declarator.name, first.type ? first.type : type);
    if (first.type)
        assign(c, place_at(first.type, symbol->address), first);
    else if (has_value)
        compile_initializer(c, place_at(type, symbol->address));
    if (symbol->object)
        symbol->object->is_const = declarator.is_const;
}

void compile_declarators(Compiler *c, Specifiers specifiers)
{
    while (!accept(c, ';')) {
        Specifiers own = specifiers;
        Declarator declarator = read_declarator(c, &own);
        if (!declarator.name)
            reject(c, "a name is needed");
        if (specifiers.is_typedef)
            declare(c, declarator.name->name, declarator.type)->is_type = true;
        else
            define(c, &specifiers, declarator);
        accept(c, ',');
    }
}
