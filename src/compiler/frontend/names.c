/* What names stand for, and what an unknown one may have meant. */
#include "compiler/frontend/checker.h"
#include "compiler/syntax/habits.h"

#include <math.h>
#include <string.h>

typedef struct Constant {
    const char *name;
    Kind kind;
    double value;
} Constant;

static const Constant constants[] = {
    {"pi", KIND_FLOAT, 3.141592653589793},
    {"e", KIND_FLOAT, 2.718281828459045},
    {"inf", KIND_FLOAT, INFINITY},
    {"nan", KIND_FLOAT, NAN},
    {"true", KIND_BOOL, 1},
    {"false", KIND_BOOL, 0},
    {"True", KIND_BOOL, 1},
    {"False", KIND_BOOL, 0},
};

static const Constant *find_constant(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (strcmp(constants[i].name, name) == 0)
            return &constants[i];
    }
    return NULL;
}

bool name_is_constant(const char *name)
{
    return find_constant(name) != NULL;
}

Value checker_input(Checker *checker, const Input *input)
{
    Builder *builder = checker->builder;
    if (input->kind != INPUT_FORMULA)
        return value_like(builder, builder_input(builder, input),
                          &(Value){.categories = input->categories, .time = input->time});
    Scope scope = {.has_variable_numbers = true};
    size_t result_count;
    return checker_evaluate_formula(checker, &scope, input->formula, input->name, &result_count);
}

static const Value *find_input(Checker *checker, const char *name)
{
    void **known = map_place_of_name(&checker->input_values, name);
    if (*known == checker)
        BUILDER_FAIL(checker->builder,
                     "'%s' is defined in terms of itself; give the new value another "
                     "name",
                     name);
    for (size_t i = 0; !*known && i < checker->request->input_count; i++) {
        const Input *input = &checker->request->inputs[i];
        if (input->kind == INPUT_OFFERED || strcmp(input->name, name) != 0)
            continue;
        *known = checker;
        Value *value = ARENA_NEW(checker->arena, Value, 1);
        *value = checker_input(checker, input);
        *known = value;
    }
    return *known;
}

static const char *list_inputs(const Checker *checker)
{
    enum { MAX_LISTED = 20 };
    const Request *request = checker->request;
    Text list = {.arena = checker->arena};
    for (size_t i = 0; i < request->input_count && i <= MAX_LISTED; i++)
        text_add(&list, "%s%s", i ? ", " : "the inputs are ",
                 i < MAX_LISTED ? request->inputs[i].name : "...");
    return request->input_count ? text_string(&list) : "give it a value, as an input or with =";
}

static _Noreturn void fail_unknown_name(Checker *checker, const char *name)
{
    const char *owner = arena_string(checker->arena, name, strcspn(name, "."));
    if (strcmp(owner, name) != 0 && checker_find(checker, owner, &(Value){0}))
        BUILDER_FAIL(checker->builder,
                     "'%s' is no table, and an array's attributes are " ARRAY_ATTRIBUTES, owner);
    Suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < checker->scope->value_names.count; i++)
        suggestion_consider(&suggestion, checker->scope->value_names.items[i]);
    for (size_t i = 0; i < checker->request->input_count; i++)
        suggestion_consider(&suggestion, checker->request->inputs[i].name);
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        suggestion_consider(&suggestion, constants[i].name);
    Builder *builder = checker->builder;
    builder_note_unknown_name(builder);
    if (habit_remedy(HABIT_NAME, name))
        BUILDER_FAIL(builder, "unknown name '%s'; %s", name, habit_remedy(HABIT_NAME, name));
    if (suggestion.best)
        BUILDER_FAIL(builder, "unknown name '%s'; did you mean '%s'?", name, suggestion.best);
    if (function_find(checker->catalogue, name) ||
        map_find_name(&checker->scope->definitions, name))
        BUILDER_FAIL(builder, "unknown name '%s'; to call the function, write %s(...)", name, name);
    BUILDER_FAIL(builder, "unknown name '%s'; %s", name, list_inputs(checker));
}

/* The digits where the checker stands, if they are an integer past 64 bits. */
static const char *long_integer(const Checker *checker, Number number)
{
    SourceSpan span = checker->builder->span;
    if (number.kind != KIND_FLOAT || number.real < 0x1p64 || !span.source ||
        checker->scope->is_decomposition)
        return NULL;
    const char *text = source_span_text(checker->arena, span);
    text += strspn(text, "( ");
    size_t length = strspn(text, "0123456789");
    return length && !text[length + strspn(text + length, ") ")]
               ? arena_string(checker->arena, text, length)
               : NULL;
}

Value checker_literal(Checker *checker, Number number)
{
    Value value =
        value_of(checker->scope->has_variable_numbers ? builder_variable(checker->builder, number)
                                                      : builder_literal(checker->builder, number));
    value.digits = long_integer(checker, number);
    return value;
}

void checker_assign(Checker *checker, const char *name, Value value)
{
    void **slot = map_place_of_name(&checker->scope->values, name);
    if (!*slot) {
        *slot = ARENA_NEW(checker->arena, Value, 1);
        LIST_PUSH(checker->arena, checker->scope->value_names, name);
    }
    *(Value *)*slot = value;
}

static const Value *find_parameter(const Scope *scope, const char *name)
{
    for (size_t i = 0; scope->heading && i < scope->heading->children.count; i++) {
        if (strcmp(scope->heading->children.items[i]->name, name) == 0)
            return &scope->arguments[i];
    }
    return NULL;
}

bool checker_find(Checker *checker, const char *name, Value *out)
{
    const Scope *scope = checker->scope;
    const Value *value = find_parameter(scope, name);
    if (!value)
        value = map_find_name(&scope->values, name);
    if (!value && !scope->is_decomposition)
        value = find_input(checker, name);
    if (value) {
        *out = *value;
        return true;
    }
    const Constant *constant = find_constant(name);
    if (constant)
        *out =
            checker_literal(checker, constant->kind == KIND_BOOL ? number_bool(constant->value != 0)
                                                                 : number_float(constant->value));
    return constant != NULL;
}

Value checker_look_up(Checker *checker, const char *name)
{
    Value value;
    if (checker_find(checker, name, &value))
        return value;
    if (strcmp(name, "None") == 0)
        return (Value){.kind = VALUE_NONE};
    if (type_named(name) == NO_TYPE)
        fail_unknown_name(checker, name);
    return (Value){.kind = VALUE_TYPE, .type = type_named(name)};
}

void checker_fail_unknown_function(const Checker *checker, const Syntax *call)
{
    Suggestion suggestion = {.wanted = call->name};
    for (size_t i = 0; i < checker->scope->definition_names.count; i++)
        suggestion_consider(&suggestion, checker->scope->definition_names.items[i]);
    function_suggest(checker->catalogue, &suggestion);
    builder_note_unknown_name(checker->builder);
    SourceSpan span = call->span;
    span.start += strspn(span.source->text + span.start, "( ");
    span.end = span.start + strlen(call->name);
    const char *remedy = habit_remedy(HABIT_FUNCTION, call->name);
    if (type_named(call->name) != NO_TYPE)
        remedy = text_format(checker->arena, "write %s(a)", type_info[type_named(call->name)].name);
    if (remedy)
        source_span_fail(checker->arena, span, "unknown function '%s'; %s", call->name, remedy);
    if (suggestion.best)
        source_span_fail(checker->arena, span, "unknown function '%s'; did you mean '%s'?",
                         call->name, suggestion.best);
    source_span_fail(checker->arena, span,
                     "unknown function '%s'; `clave functions` lists them all", call->name);
}
