/* From tokens to statements. No word is reserved: each stays a name wherever it can be one. */
#include "compiler/syntax/habits.h"
#include "compiler/syntax/parser.h"

#include <string.h>

enum { MAX_MEBIBYTES = 8 };
/* Each may end a stage, and each stage is checked from the formula's start. */
enum { MAX_COMPOUND_STATEMENTS = 4096 };

static void parse_statements(Parser *parser, Syntax *block, TokenKind closing);

/* ---- Assignments and definitions ------------------------------------------------------------- */

static bool is_target(const Syntax *syntax)
{
    return syntax_target_name(syntax)->kind == SYNTAX_NAME;
}

static bool can_be_given(const Syntax *target)
{
    if (target->kind != SYNTAX_CALL && target->kind != SYNTAX_TUPLE)
        return is_target(target);
    for (size_t i = 0; i < target->children.count; i++) {
        const Syntax *part = target->children.items[i];
        if (target->kind == SYNTAX_TUPLE ? !is_target(part)
                                         : part->kind != SYNTAX_NAME || part->keyword)
            return false;
    }
    return target->kind == SYNTAX_CALL || target->children.count;
}

static Syntax *parse_assignment(Parser *parser, Syntax *target)
{
    Token sign = parser_take(parser);
    if (sign.compound && !is_target(target))
        source_span_fail(parser->arena, target->span, "only a name or a[...] can come before %s",
                         source_span_text(parser->arena, sign.span));
    if (!can_be_given(target))
        source_span_fail(
            parser->arena, target->span,
            "only a name, a[...] or f(x, y) can be given a value; to compare, write ==");
    Syntax *statement = parser_wrap(
        parser, target->kind == SYNTAX_CALL ? SYNTAX_DEFINITION : SYNTAX_ASSIGNMENT, target);
    Syntax *value = parse_values(parser);
    value->operator_before = sign.compound;
    value->operator_span = sign.span;
    return parser_add_child(parser, statement, value);
}

static Syntax *parse_simple_statement(Parser *parser, TokenKind closing)
{
    Syntax *statement = parse_values(parser);
    if (parser->token.kind == TOKEN_ASSIGN)
        statement = parse_assignment(parser, statement);
    TokenKind next = parser->token.kind;
    if (next != TOKEN_END && next != TOKEN_NEXT_STATEMENT && next != closing)
        parser_fail_expecting(parser, "an operator");
    return statement;
}

/* ---- Statements with blocks ------------------------------------------------------------------ */

/* In backticks it is only a name. */
static bool is_word(Token token, const char *word)
{
    return token.kind == TOKEN_NAME && token.span.end - token.span.start == strlen(word) &&
           strcmp(token.text, word) == 0;
}

/* Whether the token is this word, and what comes after it could not come after a name. */
static bool is_keyword(Token token, Lexer after, const char *word)
{
    if (!is_word(token, word))
        return false;
    token = lexer_next(&after);
    if (token.kind == TOKEN_NUMBER || token.kind == TOKEN_NAME || token.kind == TOKEN_NOT)
        return true;
    for (; token.kind != TOKEN_END && token.kind != TOKEN_CLOSE_BRACE; token = lexer_next(&after)) {
        if (token.kind == TOKEN_OPEN_BRACE || (token.kind == TOKEN_COLON && !after.open_brackets))
            return true;
        if (token.kind == TOKEN_NEXT_STATEMENT)
            return lexer_next(&after).kind == TOKEN_OPEN_BRACE;
    }
    return false;
}

static void add_block(Parser *parser, Syntax *statement, const char *example)
{
    parser_accept(parser, TOKEN_NEXT_STATEMENT);
    Syntax *block = parser_new(parser, SYNTAX_BLOCK, parser->token.span);
    SourceSpan opening = block->span;
    if (parser->token.kind == TOKEN_ASSIGN)
        parser_fail_expecting(parser, "'{'");
    if (!parser_accept(parser, TOKEN_OPEN_BRACE))
        source_span_fail(parser->arena, opening, "expected '{', as in %s", example);
    parse_statements(parser, block, TOKEN_CLOSE_BRACE);
    if (!parser_accept(parser, TOKEN_CLOSE_BRACE))
        source_span_fail(parser->arena, opening, "this { is never closed");
    LIST_PUSH(parser->arena, statement->children, block);
}

static void add_heading(Parser *parser, Syntax *statement, const char *what)
{
    if (parser->token.kind == TOKEN_OPEN_BRACE)
        parser_fail_expecting(parser, what);
    parser_add_child(parser, statement, parse_expression(parser));
}

static void parse_repeat(Parser *parser, Syntax *loop)
{
    add_heading(parser, loop, "the number of rounds");
    add_block(parser, loop, "repeat 10 { x = x / 2 }");
}

static void parse_for(Parser *parser, Syntax *loop)
{
    static const char example[] = "for i in range(len(a)) { s += a[i] }";
    Token counter = parser_take(parser);
    if (counter.kind != TOKEN_NAME || !is_word(parser_take(parser), "in"))
        source_span_fail(parser->arena, parser->previous, "expected one name and 'in', as in %s",
                         example);
    loop->name = counter.text;
    add_heading(parser, loop, "range(...)");
    const Syntax *range = loop->children.items[0];
    bool is_range = range->kind == SYNTAX_CALL && strcmp(range->name, "range") == 0;
    if (!is_range)
        source_span_fail(parser->arena, range->span, "a loop goes over a range, as in %s", example);
    is_range = range->children.count >= 1 && range->children.count <= 3;
    for (size_t i = 0; i < range->children.count; i++)
        is_range &= !range->children.items[i]->keyword;
    if (!is_range)
        source_span_fail(parser->arena, range->span,
                         "write range(stop), range(start, stop) or range(start, stop, step)");
    add_block(parser, loop, example);
}

static void parse_while(Parser *parser, Syntax *loop)
{
    add_heading(parser, loop, "a condition");
    add_block(parser, loop, "while max(x) > 1 { x /= 2 }");
}

/* It may stand on a later line. */
static bool accept_keyword(Parser *parser, const char *word)
{
    Parser ahead = *parser;
    parser_accept(&ahead, TOKEN_NEXT_STATEMENT);
    if (!is_keyword(ahead.token, ahead.lexer, word))
        return false;
    *parser = ahead;
    parser_take(parser);
    return true;
}

static Syntax *parse_compound_statement(Parser *parser, SyntaxKind kind);

static void parse_if(Parser *parser, Syntax *branch)
{
    static const char example[] = "if sum(w) > 0 { w /= sum(w) } else { w += 1 }";
    add_heading(parser, branch, "a condition");
    add_block(parser, branch, example);
    bool has_else = accept_keyword(parser, "else");
    if (has_else && !is_word(parser->token, "if")) {
        add_block(parser, branch, example);
        return;
    }
    Syntax *otherwise = parser_new(parser, SYNTAX_BLOCK, parser->previous);
    LIST_PUSH(parser->arena, branch->children, otherwise);
    if (has_else)
        parser_take(parser);
    if (has_else || accept_keyword(parser, "elif"))
        parser_add_child(parser, otherwise, parse_compound_statement(parser, SYNTAX_IF));
}

static const struct {
    const char *word;
    void (*parse)(Parser *parser, Syntax *statement);
} compound_statements[SYNTAX_BLOCK] = {
    [SYNTAX_REPEAT] = {"repeat", parse_repeat},
    [SYNTAX_FOR] = {"for", parse_for},
    [SYNTAX_WHILE] = {"while", parse_while},
    [SYNTAX_IF] = {"if", parse_if},
};

/* Its keyword has been taken. */
static Syntax *parse_compound_statement(Parser *parser, SyntaxKind kind)
{
    if (++parser->compound_count > MAX_COMPOUND_STATEMENTS)
        source_span_fail(parser->arena, parser->previous,
                         "the formula is past the limit of %d loops and branches; let one loop do "
                         "the work of many",
                         MAX_COMPOUND_STATEMENTS);
    parser_descend(parser);
    Syntax *statement = parser_new(parser, kind, parser->previous);
    compound_statements[kind].parse(parser, statement);
    parser->depth--;
    return statement;
}

/* ---- Blocks ---------------------------------------------------------------------------------- */

static Syntax *parse_statement(Parser *parser, TokenKind closing)
{
    for (SyntaxKind kind = SYNTAX_REPEAT; kind < SYNTAX_BLOCK; kind++) {
        if (accept_keyword(parser, compound_statements[kind].word))
            return parse_compound_statement(parser, kind);
    }
    return parse_simple_statement(parser, closing);
}

static _Noreturn void fail_lost(Parser *parser, const Syntax *value)
{
    const char *habit = value->kind == SYNTAX_NAME || value->kind == SYNTAX_CALL
                            ? habit_remedy(HABIT_STATEMENT, value->name)
                            : NULL;
    source_span_fail(parser->arena, value->span, "between braces this value would be lost; %s",
                     habit ? habit : "give it a name, as in x = x / 2");
}

/* Up to `closing`. A definition goes before the blocks that it is in, so no round can change one.
 */
static void parse_statements(Parser *parser, Syntax *block, TokenKind closing)
{
    while (parser->token.kind != closing && parser->token.kind != TOKEN_END) {
        if (parser_accept(parser, TOKEN_NEXT_STATEMENT))
            continue;
        Syntax *statement = parse_statement(parser, closing);
        if (block != parser->formula && statement->kind < SYNTAX_ASSIGNMENT)
            fail_lost(parser, statement);
        parser_add_child(parser, statement->kind == SYNTAX_DEFINITION ? parser->formula : block,
                         statement);
    }
}

static Syntax *last_child(const Syntax *syntax)
{
    return syntax->children.count ? syntax->children.items[syntax->children.count - 1] : NULL;
}

static Syntax *names_of(Parser *parser, Syntax *target)
{
    if (target->kind != SYNTAX_TUPLE)
        return (Syntax *)syntax_target_name(target);
    Syntax *names = parser_new(parser, SYNTAX_TUPLE, target->span);
    for (size_t i = 0; i < target->children.count; i++)
        LIST_PUSH(parser->arena, names->children, names_of(parser, target->children.items[i]));
    return names;
}

static bool assigns_whole_names(const Syntax *assignment)
{
    const Syntax *target = assignment->children.items[0];
    for (size_t i = 0; target->kind == SYNTAX_TUPLE && i < target->children.count; i++) {
        if (target->children.items[i]->kind != SYNTAX_NAME)
            return false;
    }
    return target->kind != SYNTAX_SUBSCRIPT && !assignment->children.items[1]->operator_before;
}

/* A formula that ends with an update, a loop or an `if` gives the names that it assigns last: in
 * an `if`, before any `else`. */
static Syntax *add_result(Parser *parser, Syntax *statement)
{
    Syntax *last = statement;
    while (last && last->kind >= SYNTAX_REPEAT)
        last = last_child(last->children.items[1]);
    if (!last || last->kind != SYNTAX_ASSIGNMENT ||
        (last == statement && assigns_whole_names(last)))
        return statement;
    parser_add_child(parser, parser->formula, names_of(parser, last->children.items[0]));
    return last_child(parser->formula);
}

Syntax *syntax_parse(Arena *arena, const Source *source)
{
    if (strlen(source->text) > (size_t)MAX_MEBIBYTES << 20)
        source_span_fail(
            arena, (SourceSpan){0},
            "the formula's length is past the limit of %d MiB; give long lists as inputs",
            MAX_MEBIBYTES);
    Parser parser = {.arena = arena, .lexer = {.arena = arena, .source = source}};
    parser_take(&parser);
    parser.formula = parser_new(&parser, SYNTAX_BLOCK, parser.token.span);
    parse_statements(&parser, parser.formula, TOKEN_END);
    Syntax *last = last_child(parser.formula);
    if (!last)
        source_span_fail(arena, (SourceSpan){0},
                         "the formula%s%s is empty; write one such as '2*a + 1'",
                         source->name ? " for " : "", source->name ? source->name : "");
    last = add_result(&parser, last);
    if (last->kind > SYNTAX_ASSIGNMENT || (last->kind == SYNTAX_TUPLE && !last->children.count))
        source_span_fail(arena, last->span,
                         "the last statement is the result, so it needs a value");
    return parser.formula;
}
