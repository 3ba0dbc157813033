#include "user_kernel/source/condition.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

typedef enum Operator {
    OPERATOR_EITHER,
    OPERATOR_BOTH,
    OPERATOR_EQUAL,
    OPERATOR_UNEQUAL,
    OPERATOR_AT_MOST,
    OPERATOR_AT_LEAST,
    OPERATOR_LEFT,
    OPERATOR_RIGHT,
    OPERATOR_SINGLE /* told by its mark */
} Operator;

/* In the order of Operator, so that those of two marks are tried first. */
static const struct {
    const char *marks;
    int precedence;
} operators[] = {{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7}, {">=", 7},
                 {"<<", 8}, {">>", 8}, {"|", 3},  {"^", 4},  {"&", 5},  {"<", 7},
                 {">", 7},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};

static int64_t apply_single(char mark, int64_t a, int64_t b)
{
    switch (mark) {
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '&':
        return a & b;
    case '<':
        return a < b;
    case '>':
        return a > b;
    case '+':
        return (int64_t)((uint64_t)a + (uint64_t)b);
    case '-':
        return (int64_t)((uint64_t)a - (uint64_t)b);
    case '*':
        return (int64_t)((uint64_t)a * (uint64_t)b);
    default:
        return b == 0 || (a == INT64_MIN && b == -1) ? 0 : mark == '/' ? a / b : a % b;
    }
}

static int64_t apply(size_t index, int64_t a, int64_t b)
{
    const int64_t results[] = {[OPERATOR_EITHER] = a || b,
                               [OPERATOR_BOTH] = a && b,
                               [OPERATOR_EQUAL] = a == b,
                               [OPERATOR_UNEQUAL] = a != b,
                               [OPERATOR_AT_MOST] = a <= b,
                               [OPERATOR_AT_LEAST] = a >= b,
                               [OPERATOR_LEFT] = (int64_t)((uint64_t)a << (b & 63)),
                               [OPERATOR_RIGHT] = a >> (b & 63)};
    return index < OPERATOR_SINGLE ? results[index] : apply_single(*operators[index].marks, a, b);
}

/* COUNT_OF(operators) if there is none. */
static size_t operator_at(const Lexeme *at)
{
    size_t index = 0;
    for (; index < COUNT_OF(operators); index++) {
        const char *marks = operators[index].marks;
        if (at->length == 1 && *at->start == *marks && (!marks[1] || lexeme_is(at + 1, marks + 1)))
            break;
    }
    return index;
}

static int64_t take_choice(const Lexeme **at);

static int64_t take_operand(const Lexeme **at)
{
    const Lexeme *first = *at;
    *at += first->kind != LEXEME_END;
    if (lexeme_is(first, "(")) {
        int64_t value = take_choice(at);
        *at += lexeme_is(*at, ")");
        return value;
    }
    if (lexeme_is_mark(first, "+-"))
        return apply_single(*first->start, 0, take_operand(at));
    if (lexeme_is_mark(first, "!~"))
        return *first->start == '!' ? !take_operand(at) : ~take_operand(at);
    if (first->kind == LEXEME_WORD && lexeme_is(*at, "(")) {
        *at = lexeme_closing(*at); /* as in __has_builtin(name) */
        *at += (*at)->kind != LEXEME_END;
    }
    if (first->kind != LEXEME_OTHER)
        return lexeme_is(first, "true");
    return *first->start == '\'' ? first->start[1] : (int64_t)strtoull(first->start, NULL, 0);
}

static int64_t take_operations(const Lexeme **at, int least_precedence)
{
    int64_t value = take_operand(at);
    for (size_t index; (index = operator_at(*at)) < COUNT_OF(operators) &&
                       operators[index].precedence >= least_precedence;) {
        *at += strlen(operators[index].marks);
        value = apply(index, value, take_operations(at, operators[index].precedence + 1));
    }
    return value;
}

static int64_t take_choice(const Lexeme **at)
{
    int64_t condition = take_operations(at, 0);
    if (!lexeme_is(*at, "?"))
        return condition;
    ++*at;
    int64_t first = take_choice(at);
    *at += lexeme_is(*at, ":");
    int64_t second = take_choice(at);
    return condition ? first : second;
}

int64_t condition_value(const Lexeme *first)
{
    return take_choice(&first);
}
