/* Literals and names, with casts and the unary and postfix operators. */
#include "core/decimal/decimal.h"
#include "jit/c/compiler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char hexadecimal_digits[] = "0123456789abcdef";

static double hexadecimal_float(const char *text)
{
    double number = 0;
    long exponent = 0, step = 0;
    for (text += 2; (*text | 32) != 'p'; text++) {
        if (*text == '.') {
            step = 4;
            continue;
        }
        number =
            number * 16 + (double)(strchr(hexadecimal_digits, *text | 32) - hexadecimal_digits);
        exponent -= step;
    }
    return ldexp(number, (int)(exponent + strtol(text + 1, NULL, 10)));
}

static Operand number_literal(const Compiler *c, const char *text)
{
    const char *end = text + strlen(text);
    bool is_hexadecimal = text[0] == '0' && (text[1] | 32) == 'x';
    if (strpbrk(text, is_hexadecimal ? "pP" : ".eE")) {
        double real;
        if (is_hexadecimal)
            real = hexadecimal_float(text);
        else
            decimal_parse(text, end, &real);
        const Type *type = number_type(c, (end[-1] | 32) == 'f' ? F32 : F64, true, 1);
        return operand_of(type, ssa_real(c->ssa, type->form, real));
    }
    uint64_t number = strtoull(text, NULL, 0);
    bool is_unsigned = strpbrk(text, "uU");
    uint64_t most = is_unsigned || *text == '0' ? UINT32_MAX : INT32_MAX;
    bool is_long = number > most || strpbrk(text, "lL");
    is_unsigned |= number > (is_long ? INT64_MAX : INT32_MAX);
    return int_operand(c, number_type(c, is_long ? I64 : I32, !is_unsigned, 1), (int64_t)number);
}

static Operand compile_name(Compiler *c)
{
    Name *name = c->token++->name;
    const Symbol *symbol = look_up(c, name);
    if (!symbol)
        return compile_builtin(c, name->text);
    if (symbol->function)
        return compile_call(c, symbol->function);
    if (symbol->table)
        return place_at(symbol->type,
                        ssa_address(c->ssa, OP_TABLE, symbol->table, (int64_t)symbol->type->bytes));
    if (symbol->address)
        return place_at(symbol->type, symbol->address);
    return int_operand(c, symbol->type, symbol->number);
}

static size_t lanes_named(const char *name, size_t count, uint8_t lanes[16])
{
    static const char *const halves[] = {"lo", "hi", "even", "odd"};
    for (size_t which = 0; which < 4; which++) {
        if (strcmp(name, halves[which]) != 0)
            continue;
        for (size_t i = 0; i < count / 2 && i < 16; i++)
            lanes[i] = (uint8_t)(which < 2 ? which * count / 2 + i : 2 * i + which - 2);
        return count / 2;
    }
    const char *digits = *name == 's' ? hexadecimal_digits : "xyzw";
    name += *name == 's';
    size_t length = 0;
    for (; name[length] && length < 16; length++) {
        const char *digit = strchr(digits, name[length] | 32);
        if (!digit || (size_t)(digit - digits) >= count)
            return 0;
        lanes[length] = (uint8_t)(digit - digits);
    }
    return length;
}

static Operand swizzle(Compiler *c, Operand whole, const char *name)
{
    Operand part = {.value = whole.value, .is_place = whole.is_place};
    uint8_t lanes[16] = {0};
    size_t count = lanes_named(name, whole.type->form.count, lanes);
    if (!count)
        reject(c, "no such lanes");
    part.type = with_lanes(c, whole.type, count);
    Source sources[16];
    for (size_t i = 0; i < part.type->form.count; i++) {
        part.lanes[i] = whole.vector ? whole.lanes[lanes[i]] : lanes[i];
        sources[i] = (Source){whole.value, part.lanes[i]};
    }
    if (!whole.is_place)
        return operand_of(part.type, ssa_compose(c->ssa, sources, part.type->form.count));
    part.vector = whole.vector ? whole.vector : whole.type;
    return part;
}

static Operand as_place(Compiler *c, Operand operand)
{
    operand = plain_place(c, operand);
    if (operand.is_place && !operand.vector)
        return operand;
    Operand place = new_variable(c, c->token, operand.type);
    assign(c, place, operand);
    return place;
}

static Operand compile_member(Compiler *c, Operand whole)
{
    const Name *name = c->token++->name;
    if (is_vector(whole.type))
        return swizzle(c, whole, name->text);
    Member member = find_member(whole.type, name);
    if (!member.type)
        reject(c, "no such member");
    Value *address = as_place(c, whole).value;
    return place_at(member.type, ssa_with(c->ssa, OP_ADD, address, (int64_t)member.offset));
}

static Operand pointed_to(Compiler *c, Operand pointer)
{
    pointer = fetch(c, pointer);
    if (pointer.type->kind != TYPE_POINTER)
        reject(c, "a pointer is needed");
    return place_at(pointer.type->element, pointer.value);
}

static Operand compile_subscript(Compiler *c, Operand whole)
{
    if (is_vector(whole.type))
        whole = operand_of(pointer_to(c, with_lanes(c, whole.type, 1)), as_place(c, whole).value);
    whole = fetch(c, whole);
    Operand index = compile_expression(c);
    expect(c, ']');
    return pointed_to(c, apply_binary(c, '+', whole, index, false));
}

static Operand step(Compiler *c, int word, Operand place)
{
    Operand one = int_operand(c, int_type(c), 1);
    return assign(c, place, apply_binary(c, word == WORD_INCREMENT ? '+' : '-', place, one, false));
}

static Operand compile_postfixes(Compiler *c, Operand operand)
{
    for (;;) {
        int word = c->token->word;
        if (accept(c, '[')) {
            operand = compile_subscript(c, operand);
        } else if (accept(c, '.')) {
            operand = compile_member(c, operand);
        } else if (accept(c, WORD_ARROW)) {
            operand = compile_member(c, pointed_to(c, operand));
        } else if (accept(c, WORD_INCREMENT) || accept(c, WORD_DECREMENT)) {
            Operand before = fetch(c, operand);
            step(c, word, operand);
            operand = before;
        } else {
            return operand;
        }
    }
}

static Operand compile_vector_literal(Compiler *c, const Type *type)
{
    Operands parts = read_arguments_of_call(c);
    if (parts.count == 1)
        return cast_to(c, compile_postfixes(c, parts.items[0]), type);
    Source sources[16];
    size_t count = 0;
    for (size_t i = 0; i < parts.count; i++) {
        size_t lanes = parts.items[i].type->count;
        Value *value = cast_to(c, parts.items[i], with_lanes(c, type, lanes)).value;
        for (size_t lane = 0; lane < lanes && count < 16; lane++)
            sources[count++] = (Source){value, lane};
    }
    if (count != type->count)
        reject(c, "the wrong number of lanes");
    if (count == 3)
        sources[count++] = sources[2];
    return operand_of(type, ssa_compose(c->ssa, sources, count));
}

/* After the opening bracket. */
static Operand compile_cast(Compiler *c)
{
    const Type *type = read_type_name(c);
    expect(c, ')');
    if (c->token->word == '{') {
        Operand place = new_variable(c, c->token, completed_type(c, type));
        compile_initializer(c, place);
        return compile_postfixes(c, place);
    }
    if (is_vector(type) && c->token->word == '(' && !starts_type(c, c->token + 1))
        return compile_postfixes(c, compile_vector_literal(c, type));
    return cast_to(c, compile_term(c), type);
}

static Operand compile_sizeof(Compiler *c)
{
    const Type *type;
    Rehearsal rehearsal = start_rehearsal(c, true);
    if (c->token->word == '(' && starts_type(c, c->token + 1)) {
        c->token++;
        type = read_type_name(c);
        expect(c, ')');
    } else {
        type = compile_term(c).type;
    }
    end_rehearsal(c, rehearsal);
    return int_operand(c, size_type(c), (int64_t)type->bytes);
}

Operand compile_term(Compiler *c)
{
    const Token *token = c->token;
    if (token->word == WORD_NAME)
        return compile_postfixes(c, compile_name(c));
    c->token += token->word != WORD_END;
    Operand operand;
    switch (token->word) {
    case WORD_NUMBER:
        return number_literal(c, token->name->text);
    case '(':
        if (starts_type(c, c->token))
            return compile_cast(c);
        operand = compile_expression(c);
        expect(c, ')');
        return compile_postfixes(c, operand);
    case '+':
    case '-':
    case '~':
    case '!':
        return apply_unary(c, token->word, compile_term(c));
    case '*':
        return pointed_to(c, compile_term(c));
    case '&':
        operand = as_place(c, compile_term(c));
        return operand_of(pointer_to(c, operand.type), operand.value);
    case WORD_INCREMENT:
    case WORD_DECREMENT:
        return step(c, token->word, compile_term(c));
    case WORD_SIZEOF:
        return compile_sizeof(c);
    default:
        token_fail(c->unit->arena, token, "an expression is needed");
    }
}
