/* From tokens to expressions, by recursive descent. Precedence is Python's. */
#include "compiler/syntax/parser.h"

#include "compiler/syntax/habits.h"

#include <string.h>

enum { DEEPEST_NESTING = 200 };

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
    [TOKEN_AT] = PRECEDENCE_PRODUCT,
};

static Syntax *parse_operators(Parser *parser, Precedence loosest);

Syntax *parse_expression(Parser *parser)
{
    return parse_operators(parser, PRECEDENCE_OR);
}

Token parser_take(Parser *parser)
{
    Token token = parser->token;
    parser->previous = token.span;
    parser->previous_name = token.kind == TOKEN_NAME ? token.text : NULL;
    parser->token = lexer_next(&parser->lexer);
    return token;
}

bool parser_accept(Parser *parser, TokenKind kind)
{
    if (parser->token.kind != kind)
        return false;
    parser_take(parser);
    return true;
}

/* For the next token, which does not belong where it is. NULL if there is none to offer. */
static const char *find_remedy(const Parser *parser)
{
    Token token = parser->token;
    const char *habit = token.kind == TOKEN_NAME ? habit_remedy(HABIT_KEYWORD, token.text) : NULL;
    if (parser->previous_name && habit_remedy(HABIT_KEYWORD, parser->previous_name))
        habit = habit_remedy(HABIT_KEYWORD, parser->previous_name);
    if (habit)
        return habit;
    if (token.kind == TOKEN_ASSIGN)
        return token.compound ? "an assignment is a statement of its own" : "to compare, write ==";
    if (token.kind == TOKEN_OPEN_BRACE || token.kind == TOKEN_CLOSE_BRACE)
        return "braces are for loops and if, as in repeat 10 { x = x / 2 }";
    if (token.kind >= TOKEN_NUMBER && token.kind <= TOKEN_OPEN_PARENTHESIS)
        return "to multiply, write *, and put a name that has spaces in `backticks`";
    return NULL;
}

void parser_fail_expecting(Parser *parser, const char *expected)
{
    Token token = parser->token;
    const char *remedy = find_remedy(parser);
    if (token.kind == TOKEN_END)
        source_span_fail(parser->arena, token.span, "expected %s, but the formula ends", expected);
    if (token.kind == TOKEN_NEXT_STATEMENT)
        source_span_fail(parser->arena, token.span, "expected %s, but the statement ends",
                         expected);
    source_span_fail(parser->arena, token.span, "expected %s, not '%.40s'%s%s", expected,
                     source_span_text(parser->arena, token.span), remedy ? "; " : "",
                     remedy ? remedy : "");
}

void parser_descend(Parser *parser)
{
    if (++parser->depth > DEEPEST_NESTING)
        source_span_fail(parser->arena, parser->token.span,
                         "the formula is nested past the limit of %d levels; give some parts names",
                         DEEPEST_NESTING);
}

Syntax *parser_new(Parser *parser, SyntaxKind kind, SourceSpan span)
{
    Syntax *syntax = ARENA_NEW(parser->arena, Syntax, 1);
    syntax->kind = kind;
    syntax->span = span;
    return syntax;
}

Syntax *parser_add_child(Parser *parser, Syntax *parent, Syntax *child)
{
    LIST_PUSH(parser->arena, parent->children, child);
    parent->span.end = parser->previous.end;
    return parent;
}

Syntax *parser_wrap(Parser *parser, SyntaxKind kind, Syntax *first)
{
    return parser_add_child(parser, parser_new(parser, kind, first->span), first);
}

/* Takes an operator, and adds the operand after it to `parent`. */
static Syntax *add_operand(Parser *parser, Syntax *parent, Precedence loosest)
{
    Token token = parser_take(parser);
    Syntax *operand = parse_operators(parser, loosest);
    operand->operator_before = token.kind;
    operand->operator_span = token.span;
    return parser_add_child(parser, parent, operand);
}

/* Returns whether a comma was seen. */
static bool parse_items(Parser *parser, Syntax *parent, Syntax *(*parse_item)(Parser *),
                        TokenKind closing)
{
    bool has_comma = false;
    while (!parser_accept(parser, closing)) {
        parser_add_child(parser, parent, parse_item(parser));
        if (parser_accept(parser, TOKEN_COMMA))
            has_comma = true;
        else if (parser->token.kind != closing)
            parser_fail_expecting(parser,
                                  closing == TOKEN_CLOSE_BRACKET ? "',' or ']'" : "',' or ')'");
    }
    parent->span.end = parser->previous.end;
    return has_comma;
}

static Syntax *parse_argument(Parser *parser)
{
    Syntax *first = parse_expression(parser);
    if (first->kind != SYNTAX_NAME || parser->token.compound ||
        !parser_accept(parser, TOKEN_ASSIGN))
        return first;
    Syntax *value = parse_expression(parser);
    value->keyword = first->name;
    value->operator_span = first->span;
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
    if (parser_accept(parser, TOKEN_ELLIPSIS))
        return parser_new(parser, SYNTAX_ELLIPSIS, parser->previous);
    Syntax *slice = parser_new(parser, SYNTAX_SLICE, parser->token.span);
    Syntax *start = parser->token.kind == TOKEN_COLON ? NULL : parse_expression(parser);
    if (!parser_accept(parser, TOKEN_COLON))
        return start;
    parser_add_child(parser, slice, start);
    parser_add_child(parser, slice, parse_slice_part(parser));
    return parser_add_child(parser, slice,
                            parser_accept(parser, TOKEN_COLON) ? parse_slice_part(parser) : NULL);
}

static Syntax *parse_parentheses(Parser *parser, Syntax *tuple)
{
    if (parse_items(parser, tuple, parse_expression, TOKEN_CLOSE_PARENTHESIS) ||
        tuple->children.count == 0)
        return tuple;
    Syntax *inside = tuple->children.items[0];
    inside->is_parenthesized = true;
    inside->span = tuple->span;
    return inside;
}

static Syntax *parse_atom(Parser *parser)
{
    Token token = parser->token;
    Syntax *atom = parser_new(parser, SYNTAX_TUPLE, token.span);
    atom->name = token.text;
    atom->is_raw = token.is_raw;
    atom->number = token.number;
    if (parser_accept(parser, TOKEN_OPEN_PARENTHESIS))
        return parse_parentheses(parser, atom);
    if (parser_accept(parser, TOKEN_NUMBER)) {
        atom->kind = token.is_imaginary ? SYNTAX_IMAGINARY : SYNTAX_NUMBER;
    } else if (parser_accept(parser, TOKEN_STRING)) {
        atom->kind = SYNTAX_STRING;
    } else if (parser_accept(parser, TOKEN_OPEN_BRACKET)) {
        atom->kind = SYNTAX_LIST;
        parse_items(parser, atom, parse_expression, TOKEN_CLOSE_BRACKET);
    } else if (parser_accept(parser, TOKEN_NAME)) {
        atom->kind = parser_accept(parser, TOKEN_OPEN_PARENTHESIS) ? SYNTAX_CALL : SYNTAX_NAME;
        if (atom->kind == SYNTAX_CALL)
            parse_items(parser, atom, parse_argument, TOKEN_CLOSE_PARENTHESIS);
    } else {
        parser_fail_expecting(parser, "a value");
    }
    return atom;
}

static Syntax *parse_subscript(Parser *parser, Syntax *base)
{
    parser_take(parser);
    if (parser->token.kind == TOKEN_CLOSE_BRACKET)
        parser_fail_expecting(parser, "an index");
    Syntax *subscript = parser_wrap(parser, SYNTAX_SUBSCRIPT, base);
    parse_items(parser, subscript, parse_index, TOKEN_CLOSE_BRACKET);
    return subscript;
}

static _Noreturn void fail_module(Parser *parser, SourceSpan dot, const char *module,
                                  const char *name)
{
    while (parser_accept(parser, TOKEN_DOT) && parser->token.kind == TOKEN_NAME)
        name = parser_take(parser).text;
    const char *remedy = habit_remedy(HABIT_NAME | HABIT_FUNCTION | HABIT_METHOD, name);
    if (!remedy)
        remedy = text_format(parser->arena, "write %s%s",
                             type_named(name) == NO_TYPE ? name : type_info[type_named(name)].name,
                             parser->token.kind == TOKEN_OPEN_PARENTHESIS ? "(...)" : "");
    source_span_fail(parser->arena, dot, "a formula needs no '%s.'; %s", module, remedy);
}

static _Noreturn void fail_method(Parser *parser, SourceSpan dot, const char *name)
{
    parser_take(parser);
    bool is_bare = parser->token.kind == TOKEN_CLOSE_PARENTHESIS;
    const char *remedy = habit_remedy(HABIT_METHOD, name);
    if (!remedy)
        remedy = text_format(parser->arena, "write %s(a%s), not a.%s(%s)", name,
                             is_bare ? "" : ", ...", name, is_bare ? "" : "...");
    source_span_fail(parser->arena, dot, "arrays have no methods; %s", remedy);
}

static Syntax *parse_attribute(Parser *parser, Syntax *base)
{
    SourceSpan dot = parser_take(parser).span;
    SourceSpan end = parser->token.span;
    const char *name = parser->token.kind == TOKEN_NAME ? parser_take(parser).text : "";
    bool is_called = parser->token.kind == TOKEN_OPEN_PARENTHESIS;
    if (base->kind == SYNTAX_NAME && habit_is_module(base->name) &&
        (is_called || !syntax_attribute_function(name)))
        fail_module(parser, dot, base->name, name);
    if (is_called)
        fail_method(parser, dot, name);
    /* A table's column is an input like any other, with a dot in its name. */
    if (base->kind == SYNTAX_NAME && *name && !syntax_attribute_function(name)) {
        base->name = text_format(parser->arena, "%s.%s", base->name, name);
        base->span = source_span_join(base->span, end);
        return base;
    }
    if (base->kind != SYNTAX_CALL && !syntax_attribute_function(name))
        source_span_fail(parser->arena, dot, "the attributes are " ARRAY_ATTRIBUTES);
    Syntax *attribute = parser_wrap(parser, SYNTAX_ATTRIBUTE, base);
    attribute->name = name;
    return attribute;
}

static Syntax *parse_unary(Parser *parser, Precedence loosest)
{
    TokenKind next = parser->token.kind;
    if (next == TOKEN_MINUS || next == TOKEN_PLUS || next == TOKEN_TILDE || next == TOKEN_NOT) {
        bool is_loose = next == TOKEN_NOT && loosest <= PRECEDENCE_COMPARISON;
        return add_operand(parser, parser_new(parser, SYNTAX_UNARY, parser->token.span),
                           is_loose ? PRECEDENCE_COMPARISON : PRECEDENCE_UNARY);
    }
    Syntax *base = parse_atom(parser);
    while (parser->token.kind == TOKEN_OPEN_BRACKET || parser->token.kind == TOKEN_DOT) {
        parser_descend(parser);
        base = (parser->token.kind == TOKEN_DOT ? parse_attribute : parse_subscript)(parser, base);
    }
    if (parser->token.kind == TOKEN_TWO_STARS || parser->token.kind == TOKEN_CARET)
        return add_operand(parser, parser_wrap(parser, SYNTAX_CHAIN, base), PRECEDENCE_UNARY);
    return base;
}

static Syntax *parse_operators(Parser *parser, Precedence loosest)
{
    int depth = parser->depth;
    parser_descend(parser);
    Syntax *left = parse_unary(parser, loosest);
    parser->depth = depth + 1;
    while (precedence_of[parser->token.kind] >= loosest) {
        Precedence level = precedence_of[parser->token.kind];
        left = parser_wrap(parser,
                           level == PRECEDENCE_COMPARISON ? SYNTAX_COMPARISON : SYNTAX_CHAIN, left);
        while (precedence_of[parser->token.kind] == level)
            add_operand(parser, left, level + 1);
    }
    parser->depth = depth;
    return left;
}

Syntax *parse_values(Parser *parser)
{
    Syntax *first = parse_expression(parser);
    if (parser->token.kind != TOKEN_COMMA)
        return first;
    Syntax *tuple = parser_wrap(parser, SYNTAX_TUPLE, first);
    while (parser_accept(parser, TOKEN_COMMA))
        parser_add_child(parser, tuple, parse_expression(parser));
    return tuple;
}
