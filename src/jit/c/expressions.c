/* Binary operators, conditions and assignments. */
#include "jit/c/compiler.h"

static int precedence_of(int word)
{
    static const uint8_t precedences[WORD_TYPEOF + 1] = {[WORD_OR] = 1,
                                                         [WORD_AND] = 2,
                                                         ['|'] = 3,
                                                         ['^'] = 4,
                                                         ['&'] = 5,
                                                         [WORD_EQUAL] = 6,
                                                         [WORD_UNEQUAL] = 6,
                                                         ['<'] = 7,
                                                         ['>'] = 7,
                                                         [WORD_AT_MOST] = 7,
                                                         [WORD_AT_LEAST] = 7,
                                                         [WORD_SHIFT_LEFT] = 8,
                                                         [WORD_SHIFT_RIGHT] = 8,
                                                         ['+'] = 9,
                                                         ['-'] = 9,
                                                         ['*'] = 10,
                                                         ['/'] = 10,
                                                         ['%'] = 10};
    return precedences[word];
}

static Operand compile_binary(Compiler *c, int weakest);
static Operand compile_conditional(Compiler *c);

/* One side of a branch. If nothing reaches it, it is read for its type alone. */
typedef struct Arm {
    Operand result;
    Path end;
} Arm;

enum { WHOLE_EXPRESSION = -1, CONDITIONAL_EXPRESSION = 0 };

/* `extent` is one of those, or the weakest operator to take. */
static Arm compile_arm(Compiler *c, int extent)
{
    bool is_reached = c->block != NULL;
    Scope scope = open_scope(c);
    Rehearsal rehearsal = is_reached ? (Rehearsal){0} : start_rehearsal(c, true);
    Operand result = extent == WHOLE_EXPRESSION         ? compile_expression(c)
                     : extent == CONDITIONAL_EXPRESSION ? compile_conditional(c)
                                                        : compile_binary(c, extent);
    result = fetch(c, result);
    if (!is_reached)
        end_rehearsal(c, rehearsal);
    close_scope(c, scope);
    return (Arm){result, save_path(c)};
}

static Operand join_arms(Compiler *c, Label *label, const Type *type, const Arm arms[2])
{
    label->result_count = type->leaf_count;
    for (size_t i = 0; i < 2; i++) {
        resume_path(c, arms[i].end);
        if (c->block)
            jump_to(c, label, leaf_values(c, cast_to(c, arms[i].result, type)));
    }
    return from_leaves(type, land_at(c, label));
}

static Operand compile_logical(Compiler *c, int word, Operand left)
{
    const Type *type = int_type(c);
    Value *goes_on = truth_of(c, word == WORD_AND ? left : apply_unary(c, '!', left), false);
    Label label = new_label(c);
    Path decided = branch_on(c, goes_on);
    Arm arms[2] = {compile_arm(c, precedence_of(word) + 1),
                   {int_operand(c, type, word == WORD_OR), decided}};
    if (is_vector(arms[0].result.type))
        reject(c, "a scalar and a vector in one condition");
    arms[0].result = operand_of(type, truth_of(c, arms[0].result, false));
    return join_arms(c, &label, type, arms);
}

static Operand compile_binary(Compiler *c, int weakest)
{
    Operand left = compile_term(c);
    while (precedence_of(c->token->word) >= weakest) {
        const Token *mark = c->token++;
        left = fetch(c, left);
        if ((mark->word == WORD_AND || mark->word == WORD_OR) && !is_vector(left.type)) {
            left = compile_logical(c, mark->word, left);
            continue;
        }
        Operand right = compile_binary(c, precedence_of(mark->word) + 1);
        left = apply_binary(c, mark->word, left, right, mark->may_contract);
    }
    return left;
}

static Operand choose_lanes(Compiler *c, Operand mask)
{
    Operand a = fetch(c, compile_expression(c));
    expect(c, ':');
    Operand b = fetch(c, compile_conditional(c));
    const Type *type = a.type == b.type ? a.type : common_type(c, a.type, b.type);
    type = with_lanes(c, type, mask.type->count);
    Value *condition =
        ssa_convert(c->ssa, truth_of(c, mask, true), form_of_bits(type->form).lane, true);
    Value *if_true = cast_to(c, a, type).value;
    return operand_of(type, ssa_select(c->ssa, condition, if_true, cast_to(c, b, type).value));
}

static Operand compile_conditional(Compiler *c)
{
    Operand condition = compile_binary(c, 1);
    if (!accept(c, '?'))
        return condition;
    condition = fetch(c, condition);
    if (is_vector(condition.type))
        return choose_lanes(c, condition);
    Value *truth = truth_of(c, condition, false);
    Label label = new_label(c);
    Path otherwise = branch_on(c, truth);
    Arm arms[2] = {compile_arm(c, WHOLE_EXPRESSION)};
    expect(c, ':');
    resume_path(c, otherwise);
    arms[1] = compile_arm(c, CONDITIONAL_EXPRESSION);
    return join_arms(c, &label, common_type(c, arms[0].result.type, arms[1].result.type), arms);
}

Operand compile_assignment(Compiler *c)
{
    Operand place = compile_conditional(c);
    const Token *mark = c->token;
    if (!accept(c, '=') && !accept(c, WORD_UPDATE))
        return place;
    Operand source = fetch(c, compile_assignment(c));
    if (mark->word == WORD_UPDATE)
        source = apply_binary(c, mark->name->updates, place, source, mark->may_contract);
    return assign(c, place, source);
}

Operand compile_expression(Compiler *c)
{
    Operand result = compile_assignment(c);
    while (accept(c, ','))
        result = compile_assignment(c);
    return result;
}

int64_t compile_constant(Compiler *c)
{
    int64_t number;
    Rehearsal rehearsal = start_rehearsal(c, false);
    Operand operand = cast_to(c, compile_conditional(c), number_type(c, I64, true, 1));
    if (!ssa_is_uniform(operand.value, &number))
        reject(c, "a constant is needed");
    end_rehearsal(c, rehearsal);
    return number;
}
