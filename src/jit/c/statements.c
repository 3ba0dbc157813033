/* Statements other than loops. Those that nothing reaches are passed over. */
#include "jit/c/compiler.h"

const Token *statement_end(const Token *token)
{
    switch (token->word) {
    case '{':
        return after_bracket(token);
    case WORD_UNROLL:
        return statement_end(token + 1);
    case WORD_IF:
        token = statement_end(after_bracket(token + 1));
        return token->word == WORD_ELSE ? statement_end(token + 1) : token;
    case WORD_FOR:
    case WORD_WHILE:
    case WORD_SWITCH:
        return statement_end(after_bracket(token + 1));
    case WORD_DO:
        return statement_end(statement_end(token + 1));
    default:
        while (token->word != ';' && token->word != WORD_END)
            token += token->span + 1;
        return token + (token->word == ';');
    }
}

static Operand compile_bracketed(Compiler *c)
{
    expect(c, '(');
    Operand operand = fetch(c, compile_expression(c));
    expect(c, ')');
    return operand;
}

static void compile_if(Compiler *c)
{
    Value *condition = truth_of(c, compile_bracketed(c), false);
    Label end = new_label(c);
    Path otherwise = branch_on(c, condition);
    compile_statement(c);
    jump_to(c, &end, NULL);
    resume_path(c, otherwise);
    if (accept(c, WORD_ELSE))
        compile_statement(c);
    jump_to(c, &end, NULL);
    land_at(c, &end);
}

/* Tests each case in turn, on the path where none has matched yet. */
static void compile_case(Compiler *c, Operand subject, Label *unmatched)
{
    Label start = new_label(c);
    start.cell_count = unmatched->cell_count;
    jump_to(c, &start, NULL);
    land_at(c, unmatched);
    unmatched->paths.count = 0;
    if (accept(c, WORD_CASE)) {
        Operand number = int_operand(c, number_type(c, I64, true, 1), compile_constant(c));
        number = cast_to(c, number, subject.type);
        if (c->block)
            jump_unless(c, apply_binary(c, WORD_EQUAL, subject, number, false).value, unmatched);
    } else {
        c->token++;
        for (const Token *token = c->token; token->word != '}'; token += token->span + 1) {
            if (token->word == WORD_CASE)
                reject(c, "the default must be the last case");
        }
    }
    expect(c, ':');
    jump_to(c, &start, NULL);
    land_at(c, &start);
}

static void compile_switch(Compiler *c)
{
    Operand subject = apply_unary(c, '+', compile_bracketed(c));
    Label end = new_label(c), unmatched = end, *outer = c->activation.on_break;
    c->activation.on_break = &end;
    jump_to(c, &unmatched, NULL);
    for (expect(c, '{'); !accept(c, '}');) {
        if (c->token->word == WORD_CASE || c->token->word == WORD_DEFAULT)
            compile_case(c, subject, &unmatched);
        else
            compile_statement(c);
    }
    jump_to(c, &end, NULL);
    land_at(c, &unmatched);
    jump_to(c, &end, NULL);
    land_at(c, &end);
    c->activation.on_break = outer;
}

static void compile_return(Compiler *c)
{
    Value **results = NULL;
    if (c->token->word != ';')
        results = leaf_values(c, cast_to(c, compile_expression(c), c->activation.result));
    expect(c, ';');
    jump_to(c, c->activation.on_return, results);
}

static void compile_in_scope(Compiler *c)
{
    int word = c->token->word;
    if (word == WORD_UNROLL || word == WORD_FOR || word == WORD_WHILE || word == WORD_DO) {
        compile_loop(c);
    } else if (accept(c, '{')) {
        while (!accept(c, '}'))
            compile_statement(c);
    } else if (accept(c, WORD_IF)) {
        compile_if(c);
    } else if (accept(c, WORD_SWITCH)) {
        compile_switch(c);
    } else if (accept(c, WORD_RETURN)) {
        compile_return(c);
    } else if (accept(c, WORD_BREAK) || accept(c, WORD_CONTINUE)) {
        jump_to(c, word == WORD_BREAK ? c->activation.on_break : c->activation.on_continue, NULL);
        expect(c, ';');
    } else if (!accept(c, ';')) {
        compile_expression(c);
        expect(c, ';');
    }
}

void compile_statement(Compiler *c)
{
    if (!c->block) {
        c->token = statement_end(c->token);
    } else if (starts_type(c, c->token)) {
        compile_declarators(c, read_specifiers(c));
    } else {
        Scope scope = open_scope(c);
        compile_in_scope(c);
        close_scope(c, scope);
    }
}
