/* Loops. One whose count is a constant is unrolled if it is short, or if a pragma asks. */
#include "jit/c/compiler.h"

enum {
    MOST_TURNS_ASKED = 1024,
    /* Without a pragma: */
    MOST_TURNS = 32,
    MOST_TOKENS = 2000,
    MOST_VALUES = 5000,
};

typedef struct Loop {
    const Token *first, *test, *step, *body, *end; /* the test and the step may be NULL */
    bool tests_last, stays_rolled;
    Label exit;
} Loop;

static Value *compile_test(Compiler *c, const Loop *loop)
{
    if (!loop->test)
        return int_operand(c, int_type(c), 1).value;
    Scope scope = open_scope(c);
    c->token = loop->test;
    Value *truth = truth_of(c, compile_expression(c), false);
    close_scope(c, scope);
    return truth;
}

static void compile_step(Compiler *c, const Loop *loop)
{
    if (!loop->step || !c->block)
        return;
    Scope scope = open_scope(c);
    c->token = loop->step;
    compile_expression(c);
    close_scope(c, scope);
}

static void compile_turn(Compiler *c, Loop *loop)
{
    if (!loop->tests_last)
        jump_unless(c, compile_test(c, loop), &loop->exit);
    Activation outer = c->activation;
    Label next = new_label(c);
    c->activation.on_break = &loop->exit;
    c->activation.on_continue = &next;
    c->token = loop->body;
    compile_statement(c);
    c->activation = outer;
    jump_to(c, &next, NULL);
    land_at(c, &next);
    compile_step(c, loop);
    if (loop->tests_last && c->block)
        jump_unless(c, compile_test(c, loop), &loop->exit);
}

/* If the body does not interfere. SIZE_MAX if it is unknown, or more than `most`. */
static size_t count_turns(Compiler *c, const Loop *loop, size_t most)
{
    Rehearsal rehearsal = start_rehearsal(c, false);
    size_t turns = 0;
    int64_t goes_on = 1;
    for (; turns <= most && ssa_is_uniform(compile_test(c, loop), &goes_on) && goes_on; turns++)
        compile_step(c, loop);
    end_rehearsal(c, rehearsal);
    return goes_on ? SIZE_MAX : turns + loop->tests_last;
}

static bool ends_value(const Token *token)
{
    return token->word == WORD_NAME || token->word == WORD_NUMBER || token->word == ']';
}

/* Passes the members, lanes and elements that follow a variable's name, as far as any pointer.
 * Gives the type that they reach, or NULL if that is unclear. */
static const Type *pass_parts(const Token **after, const Type *type)
{
    for (const Token *token = *after; type; *after = token) {
        if (token->word == ')') {
            token++;
        } else if (token->word == '.' && type->kind != TYPE_POINTER) {
            type = is_aggregate(type) ? find_member(type, token[1].name).type : type;
            token += 2;
        } else if (token->word == '[' && type->kind != TYPE_POINTER) {
            type = is_aggregate(type) ? type->element : type;
            token += token->span + 1;
        } else {
            break;
        }
    }
    return type;
}

/* Errs towards yes. Should it miss a change, the variable goes to memory. */
static bool may_change(const Token *name, const Type *whole)
{
    const Token *before = name - 1, *after = name + 1;
    const Type *type = pass_parts(&after, whole);
    if (!type || type->kind == TYPE_ARRAY)
        return true;
    bool is_pointer = type->kind == TYPE_POINTER;
    while (before->word == '(')
        before--;
    if (after->word == '=' || after->word == WORD_UPDATE)
        return !is_pointer || before->word != '*';
    if (after->word == WORD_INCREMENT || after->word == WORD_DECREMENT)
        return true;
    if (after->word == '[' || after->word == WORD_ARROW)
        return false;
    return before->word == WORD_INCREMENT || before->word == WORD_DECREMENT ||
           (before->word == '&' && !ends_value(before - 1));
}

/* Gives a phi to each cell that the loop may change, and NULL to the others. */
static Value **start_phis(Compiler *c, const Loop *loop)
{
    for (const Token *token = loop->first; token < loop->end; token++) {
        const Symbol *symbol = token->word == WORD_NAME ? token->name->local : NULL;
        if (symbol && symbol->object && symbol->activation == c->activation.number)
            symbol->object->changes_in_loop |= may_change(token, symbol->type);
    }
    Value **phis = ARENA_NEW(c->arena, Value *, c->cells.count);
    for (size_t i = 0; i < c->objects.count; i++) {
        Object *object = c->objects.items[i];
        bool changes = (object->changes_in_loop || object->is_pointed_to) && !object->is_const;
        object->changes_in_loop = false;
        if (!changes || object->loop_depth + 1 != c->loop_depth)
            continue;
        object->loop_depth++;
        for (size_t j = 0; j < object->type->leaf_count; j++) {
            Value **cell = &c->cells.items[object->first_cell + j];
            Value *phi = phis[object->first_cell + j] = ssa_phi(c->ssa, c->block, (*cell)->form);
            ssa_feed_phi(c->ssa, phi, *cell);
            *cell = phi;
        }
    }
    return phis;
}

static void compile_rolled(Compiler *c, Loop *loop)
{
    Block *header = ssa_new_block(c->ssa);
    header->is_loop_header = true;
    header->stays_rolled = loop->stays_rolled;
    ssa_link(c->ssa, c->block, header);
    ssa_enter(c->ssa, c->block = header, ++c->loop_depth);
    Value **phis = start_phis(c, loop);
    compile_turn(c, loop);
    if (c->block)
        ssa_link(c->ssa, c->block, header);
    for (size_t i = 0; c->block && i < c->cells.count; i++) {
        if (phis[i])
            ssa_feed_phi(c->ssa, phis[i], c->cells.items[i]);
    }
    for (size_t i = 0; i < header->phis.count; i++)
        ssa_settle_phi(header->phis.items[i]);
    c->block = NULL;
    c->loop_depth--;
    for (size_t i = 0; i < c->objects.count; i++)
        c->objects.items[i]->loop_depth -= c->objects.items[i]->loop_depth > c->loop_depth;
}

static Loop read_loop(Compiler *c)
{
    const Token *keyword = c->token, *open = keyword + 1;
    Loop loop = {open, open + 1, NULL, after_bracket(open), statement_end(keyword)};
    if (keyword->word == WORD_DO) {
        loop.tests_last = true;
        loop.body = open;
        loop.test = statement_end(open) + 2;
    } else if (keyword->word == WORD_FOR) {
        c->token = open + 1;
        compile_statement(c);
        const Token *step = statement_end(c->token);
        loop.first = c->token;
        loop.test = c->token->word == ';' ? NULL : c->token;
        loop.step = step->word == ')' ? NULL : step;
    }
    loop.exit = new_label(c);
    return loop;
}

void compile_loop(Compiler *c)
{
    const Token *pragma = NULL;
    while (c->token->word == WORD_UNROLL)
        pragma = c->token++;
    Loop loop = read_loop(c);
    loop.stays_rolled = pragma && pragma->span == 1;
    size_t most = MOST_TOKENS / (size_t)(loop.end - loop.first);
    most = most < 1 ? 1 : most > MOST_TURNS ? MOST_TURNS : most;
    if (pragma)
        most = pragma->span ? pragma->span : MOST_TURNS_ASKED;

    size_t turns = count_turns(c, &loop, most);
    for (size_t turn = 0; turns != SIZE_MAX && turn < turns && c->block; turn++) {
        size_t first_value = c->ssa->values.count;
        compile_turn(c, &loop);
        if (!pragma && (c->ssa->values.count - first_value) * (turns - turn - 1) > MOST_VALUES)
            break;
    }
    if (c->block && !loop.tests_last && count_turns(c, &loop, 0) == 0)
        compile_turn(c, &loop);
    if (c->block)
        compile_rolled(c, &loop);
    land_at(c, &loop.exit);
    c->token = loop.end;
}
