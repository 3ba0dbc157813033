/* From tokens to a syntax tree. Precedence is Python's. */
#include "compiler/syntax/syntax.h"

#include <string.h>

enum { DEEPEST_NESTING = 200, MOST_MEBIBYTES = 8 };

typedef enum Precedence {
    NOT_AN_OPERATOR,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_BAR,
    PRECEDENCE_AMPERSAND,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_UNARY,
} Precedence;

static const Precedence precedence_of[TOKEN_KIND_COUNT] = {
    [TOKEN_OR] = PRECEDENCE_OR,
    [TOKEN_AND] = PRECEDENCE_AND,
    [TOKEN_LESS] = PRECEDENCE_COMPARISON,
    [TOKEN_LESS_EQUAL] = PRECEDENCE_COMPARISON,
    [TOKEN_GREATER] = PRECEDENCE_COMPARISON,
    [TOKEN_GREATER_EQUAL] = PRECEDENCE_COMPARISON,
    [TOKEN_EQUAL] = PRECEDENCE_COMPARISON,
    [TOKEN_NOT_EQUAL] = PRECEDENCE_COMPARISON,
    [TOKEN_BAR] = PRECEDENCE_BAR,
    [TOKEN_AMPERSAND] = PRECEDENCE_AMPERSAND,
    [TOKEN_SHIFT_LEFT] = PRECEDENCE_SHIFT,
    [TOKEN_SHIFT_RIGHT] = PRECEDENCE_SHIFT,
    [TOKEN_PLUS] = PRECEDENCE_SUM,
    [TOKEN_MINUS] = PRECEDENCE_SUM,
    [TOKEN_STAR] = PRECEDENCE_PRODUCT,
    [TOKEN_SLASH] = PRECEDENCE_PRODUCT,
    [TOKEN_TWO_SLASHES] = PRECEDENCE_PRODUCT,
    [TOKEN_PERCENT] = PRECEDENCE_PRODUCT,
};

typedef struct Parser {
    Arena *arena;
    Lexer lexer;
    Token token;    /* the next one */
    Place previous; /* of the last one taken */
    int depth;
    Syntax *formula; /* the outermost block */
} Parser;

static Syntax *parse_operators(Parser *parser, Precedence loosest);

static Syntax *parse_expression(Parser *parser)
{
    return parse_operators(parser, PRECEDENCE_OR);
}

static Token take(Parser *parser)
{
    Token token = parser->token;
    parser->previous = token.place;
    parser->token = lexer_next(&parser->lexer);
    return token;
}

static bool accept(Parser *parser, TokenKind kind)
{
    if (parser->token.kind != kind)
        return false;
    take(parser);
    return true;
}

static _Noreturn void fail_expecting(Parser *parser, const char *expected)
{
    Token token = parser->token;
    const char *remedy = "";
    if (token.kind == TOKEN_ASSIGN)
        remedy = "; to compare, write ==";
    else if (token.kind == TOKEN_OPEN_BRACE || token.kind == TOKEN_CLOSE_BRACE)
        remedy = "; braces are for loops, as in repeat 10 { x = x / 2 }";
    else if (token.kind >= TOKEN_NUMBER && token.kind <= TOKEN_OPEN_PARENTHESIS)
        remedy = "; to multiply, write *, and put a name that has spaces in `backticks`";
    if (token.kind == TOKEN_END)
        place_fail(parser->arena, token.place, "expected %s, but the formula ends", expected);
    if (token.kind == TOKEN_NEXT_STATEMENT)
        place_fail(parser->arena, token.place, "expected %s, but the statement ends", expected);
    place_fail(parser->arena, token.place, "expected %s, not '%.40s'%s", expected,
               place_text(parser->arena, token.place), remedy);
}

static void descend(Parser *parser)
{
    if (++parser->depth > DEEPEST_NESTING)
        place_fail(parser->arena, parser->token.place,
                   "the formula is nested past the limit of %d levels; give some parts names",
                   DEEPEST_NESTING);
}

static Syntax *new_syntax(Parser *parser, SyntaxKind kind, Place place)
{
    Syntax *syntax = ARENA_NEW(parser->arena, Syntax, 1);
    syntax->kind = kind;
    syntax->place = place;
    return syntax;
}

static Syntax *add_child(Parser *parser, Syntax *parent, Syntax *child)
{
    LIST_PUSH(parser->arena, parent->children, child);
    parent->place.end = parser->previous.end;
    return parent;
}

static Syntax *wrap(Parser *parser, SyntaxKind kind, Syntax *first)
{
    return add_child(parser, new_syntax(parser, kind, first->place), first);
}

/* Takes an operator, and adds the operand after it to `parent`. */
static Syntax *add_operand(Parser *parser, Syntax *parent, Precedence loosest)
{
    Token token = take(parser);
    Syntax *operand = parse_operators(parser, loosest);
    operand->operator_before = token.kind;
    operand->operator_place = token.place;
    return add_child(parser, parent, operand);
}

/* Returns whether a comma was seen. */
static bool parse_items(Parser *parser, Syntax *parent, Syntax *(*parse_item)(Parser *),
                        TokenKind closing)
{
    bool has_comma = false;
    while (!accept(parser, closing)) {
        add_child(parser, parent, parse_item(parser));
        if (accept(parser, TOKEN_COMMA))
            has_comma = true;
        else if (parser->token.kind != closing)
            fail_expecting(parser, closing == TOKEN_CLOSE_BRACKET ? "',' or ']'" : "',' or ')'");
    }
    parent->place.end = parser->previous.end;
    return has_comma;
}

static Syntax *parse_argument(Parser *parser)
{
    Syntax *first = parse_expression(parser);
    if (first->kind != SYNTAX_NAME || !accept(parser, TOKEN_ASSIGN))
        return first;
    Syntax *value = parse_expression(parser);
    value->keyword = first->name;
    value->operator_place = first->place;
    return value;
}

static Syntax *parse_slice_part(Parser *parser)
{
    TokenKind next = parser->token.kind;
    bool is_absent = next == TOKEN_COLON || next == TOKEN_COMMA || next == TOKEN_CLOSE_BRACKET;
    return is_absent ? NULL : parse_expression(parser);
}

static Syntax *parse_index(Parser *parser)
{
    if (accept(parser, TOKEN_ELLIPSIS))
        return new_syntax(parser, SYNTAX_ELLIPSIS, parser->previous);
    Syntax *slice = new_syntax(parser, SYNTAX_SLICE, parser->token.place);
    Syntax *start = parser->token.kind == TOKEN_COLON ? NULL : parse_expression(parser);
    if (!accept(parser, TOKEN_COLON))
        return start;
    add_child(parser, slice, start);
    add_child(parser, slice, parse_slice_part(parser));
    return add_child(parser, slice, accept(parser, TOKEN_COLON) ? parse_slice_part(parser) : NULL);
}

static Syntax *parse_parentheses(Parser *parser, Syntax *tuple)
{
    if (parse_items(parser, tuple, parse_expression, TOKEN_CLOSE_PARENTHESIS) ||
        tuple->children.count == 0)
        return tuple;
    Syntax *inside = tuple->children.items[0];
    inside->is_parenthesized = true;
    inside->place = tuple->place;
    return inside;
}

static Syntax *parse_atom(Parser *parser)
{
    Token token = parser->token;
    Syntax *atom = new_syntax(parser, SYNTAX_TUPLE, token.place);
    atom->name = token.text;
    atom->is_raw = token.is_raw;
    atom->number = token.number;
    if (accept(parser, TOKEN_OPEN_PARENTHESIS))
        return parse_parentheses(parser, atom);
    if (accept(parser, TOKEN_NUMBER)) {
        atom->kind = SYNTAX_NUMBER;
    } else if (accept(parser, TOKEN_STRING)) {
        atom->kind = SYNTAX_STRING;
    } else if (accept(parser, TOKEN_OPEN_BRACKET)) {
        atom->kind = SYNTAX_LIST;
        parse_items(parser, atom, parse_expression, TOKEN_CLOSE_BRACKET);
    } else if (accept(parser, TOKEN_NAME)) {
        atom->kind = accept(parser, TOKEN_OPEN_PARENTHESIS) ? SYNTAX_CALL : SYNTAX_NAME;
        if (atom->kind == SYNTAX_CALL)
            parse_items(parser, atom, parse_argument, TOKEN_CLOSE_PARENTHESIS);
    } else {
        fail_expecting(parser, "a value");
    }
    return atom;
}

static Syntax *parse_unary(Parser *parser, Precedence loosest)
{
    TokenKind next = parser->token.kind;
    if (next == TOKEN_MINUS || next == TOKEN_PLUS || next == TOKEN_TILDE || next == TOKEN_NOT) {
        bool is_loose = next == TOKEN_NOT && loosest <= PRECEDENCE_COMPARISON;
        return add_operand(parser, new_syntax(parser, SYNTAX_UNARY, parser->token.place),
                           is_loose ? PRECEDENCE_COMPARISON : PRECEDENCE_UNARY);
    }
    Syntax *base = parse_atom(parser);
    while (accept(parser, TOKEN_OPEN_BRACKET)) {
        descend(parser);
        if (parser->token.kind == TOKEN_CLOSE_BRACKET)
            fail_expecting(parser, "an index");
        base = wrap(parser, SYNTAX_SUBSCRIPT, base);
        parse_items(parser, base, parse_index, TOKEN_CLOSE_BRACKET);
    }
    if (parser->token.kind == TOKEN_TWO_STARS || parser->token.kind == TOKEN_CARET)
        return add_operand(parser, wrap(parser, SYNTAX_CHAIN, base), PRECEDENCE_UNARY);
    return base;
}

static Syntax *parse_operators(Parser *parser, Precedence loosest)
{
    int depth = parser->depth;
    descend(parser);
    Syntax *left = parse_unary(parser, loosest);
    parser->depth = depth + 1;
    while (precedence_of[parser->token.kind] >= loosest) {
        Precedence level = precedence_of[parser->token.kind];
        left =
            wrap(parser, level == PRECEDENCE_COMPARISON ? SYNTAX_COMPARISON : SYNTAX_CHAIN, left);
        while (precedence_of[parser->token.kind] == level)
            add_operand(parser, left, level + 1);
    }
    parser->depth = depth;
    return left;
}

static Syntax *parse_values(Parser *parser)
{
    Syntax *first = parse_expression(parser);
    if (parser->token.kind != TOKEN_COMMA)
        return first;
    Syntax *tuple = wrap(parser, SYNTAX_TUPLE, first);
    while (accept(parser, TOKEN_COMMA))
        add_child(parser, tuple, parse_expression(parser));
    return tuple;
}

static void check_target(Parser *parser, const Syntax *target)
{
    if (target->kind == SYNTAX_SUBSCRIPT)
        place_fail(parser->arena, target->place,
                   "values never change in place; make a new one with where() or concat()");
    bool is_valid = target->kind == SYNTAX_NAME || target->kind == SYNTAX_CALL ||
                    (target->kind == SYNTAX_TUPLE && target->children.count);
    for (size_t i = 0; is_valid && i < target->children.count; i++)
        is_valid =
            target->children.items[i]->kind == SYNTAX_NAME && !target->children.items[i]->keyword;
    if (!is_valid)
        place_fail(parser->arena, target->place,
                   "only a name, or f(x, y), can be given a value; to compare, write ==");
}

static Syntax *parse_statement(Parser *parser, TokenKind closing)
{
    Syntax *statement = parse_values(parser);
    if (accept(parser, TOKEN_ASSIGN)) {
        check_target(parser, statement);
        statement =
            wrap(parser, statement->kind == SYNTAX_CALL ? SYNTAX_DEFINITION : SYNTAX_ASSIGNMENT,
                 statement);
        add_child(parser, statement, parse_values(parser));
    }
    TokenKind next = parser->token.kind;
    if (next != TOKEN_END && next != TOKEN_NEXT_STATEMENT && next != closing)
        fail_expecting(parser, "an operator");
    return statement;
}

/* "repeat" stays an ordinary name wherever it can be one. */
static bool starts_loop(const Parser *parser)
{
    Token token = parser->token;
    if (token.kind != TOKEN_NAME || strcmp(place_text(parser->arena, token.place), "repeat") != 0)
        return false;
    Lexer ahead = parser->lexer;
    token = lexer_next(&ahead);
    if (token.kind == TOKEN_NUMBER || token.kind == TOKEN_NAME)
        return true;
    while (token.kind != TOKEN_END && token.kind != TOKEN_NEXT_STATEMENT &&
           token.kind != TOKEN_OPEN_BRACE)
        token = lexer_next(&ahead);
    return token.kind == TOKEN_OPEN_BRACE || lexer_next(&ahead).kind == TOKEN_OPEN_BRACE;
}

static Syntax *parse_loop(Parser *parser);

/* Up to `closing`. A definition goes before the loops that it is in, so no round can change one. */
static void parse_block(Parser *parser, Syntax *block, TokenKind closing)
{
    while (parser->token.kind != closing && parser->token.kind != TOKEN_END) {
        if (accept(parser, TOKEN_NEXT_STATEMENT))
            continue;
        Syntax *statement =
            starts_loop(parser) ? parse_loop(parser) : parse_statement(parser, closing);
        if (block != parser->formula && statement->kind < SYNTAX_ASSIGNMENT)
            place_fail(parser->arena, statement->place,
                       "in a loop this value would be lost; give it a name, as in x = x / 2");
        add_child(parser, statement->kind == SYNTAX_DEFINITION ? parser->formula : block,
                  statement);
    }
}

static Syntax *parse_loop(Parser *parser)
{
    descend(parser);
    Syntax *loop = new_syntax(parser, SYNTAX_REPEAT, take(parser).place);
    if (parser->token.kind == TOKEN_OPEN_BRACE)
        fail_expecting(parser, "the number of rounds");
    add_child(parser, loop, parse_expression(parser));
    accept(parser, TOKEN_NEXT_STATEMENT);
    Syntax *body = new_syntax(parser, SYNTAX_BLOCK, parser->token.place);
    Place opening = body->place;
    if (!accept(parser, TOKEN_OPEN_BRACE))
        place_fail(parser->arena, opening, "expected '{', as in repeat 10 { x = x / 2 }");
    parse_block(parser, body, TOKEN_CLOSE_BRACE);
    if (!accept(parser, TOKEN_CLOSE_BRACE))
        place_fail(parser->arena, opening, "this { is never closed");
    parser->depth--;
    LIST_PUSH(parser->arena, loop->children, body);
    return loop;
}

static Syntax *last_child(const Syntax *syntax)
{
    return syntax->children.count ? syntax->children.items[syntax->children.count - 1] : NULL;
}

/* A formula that ends with a loop gives what that assigns last. */
static Syntax *add_result_of_loop(Parser *parser, Syntax *loop)
{
    Syntax *last = loop;
    while (last && last->kind == SYNTAX_REPEAT)
        last = last_child(last_child(last));
    if (!last)
        return loop;
    add_child(parser, parser->formula, last->children.items[0]);
    return last->children.items[0];
}

Syntax *syntax_parse(Arena *arena, const Source *source)
{
    if (strlen(source->text) > (size_t)MOST_MEBIBYTES << 20)
        place_fail(arena, (Place){0},
                   "the formula's length is past the limit of %d MiB; give long lists as inputs",
                   MOST_MEBIBYTES);
    Parser parser = {.arena = arena, .lexer = {.arena = arena, .source = source}};
    take(&parser);
    parser.formula = new_syntax(&parser, SYNTAX_BLOCK, parser.token.place);
    parse_block(&parser, parser.formula, TOKEN_END);
    Syntax *last = last_child(parser.formula);
    if (!last)
        place_fail(arena, (Place){0}, "the formula%s%s is empty; write one such as '2*a + 1'",
                   source->name ? " for " : "", source->name ? source->name : "");
    if (last->kind == SYNTAX_REPEAT)
        last = add_result_of_loop(&parser, last);
    if (last->kind == SYNTAX_DEFINITION || last->kind == SYNTAX_REPEAT ||
        (last->kind == SYNTAX_TUPLE && !last->children.count))
        place_fail(arena, last->place, "the last statement is the result, so it needs a value");
    return parser.formula;
}
