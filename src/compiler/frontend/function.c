#include "compiler/frontend/function.h"

#include "compiler/frontend/categorical.h"
#include "compiler/frontend/complex_call.h"
#include "compiler/frontend/temporal.h"
#include "compiler/syntax/habits.h"

#include <string.h>

typedef struct Binder {
    Call call;
    FunctionParameter parameters[MAX_PARAMETERS];
    size_t count;
} Binder;

const Function *function_find(Catalogue catalogue, const char *name)
{
    for (; *catalogue; catalogue++) {
        for (size_t i = 0; i < (*catalogue)->count; i++) {
            const Function *function = &(*catalogue)->functions[i];
            if (strcmp(function->name, name) == 0 ||
                (function->alias && strcmp(function->alias, name) == 0))
                return function;
        }
    }
    return NULL;
}

void function_suggest(Catalogue catalogue, Suggestion *suggestion)
{
    for (; *catalogue; catalogue++) {
        for (size_t i = 0; i < (*catalogue)->count; i++) {
            const Function *function = &(*catalogue)->functions[i];
            suggestion_consider(suggestion, function->name);
            if (function->alias)
                suggestion_consider(suggestion, function->alias);
        }
    }
}

size_t function_parameters(const Function *function, FunctionParameter *parameters)
{
    size_t count = 0;
    bool needs_keyword = false;
    for (const char *text = function->parameters; *text;) {
        size_t length = strcspn(text, "=.,");
        bool is_star = *text == '*', collects = text[length] == '.';
        if (!is_star)
            parameters[count++] = (FunctionParameter){
                text, length, memchr(text, '=', strcspn(text, ",")), needs_keyword, collects};
        needs_keyword |= is_star || collects;
        text += strcspn(text, ",");
        text += strspn(text, ", ");
    }
    return count;
}

static void read_parameters(Binder *binder)
{
    binder->count = function_parameters(binder->call.function, binder->parameters);
}

static bool is_named(const FunctionParameter *parameter, const char *name)
{
    return strncmp(name, parameter->name, parameter->length) == 0 && !name[parameter->length];
}

const Value *call_argument(const Call *call, const char *name)
{
    Binder binder = {.call.function = call->function};
    read_parameters(&binder);
    for (size_t i = 0; i < binder.count; i++) {
        if (is_named(&binder.parameters[i], name))
            return &call->arguments[i];
    }
    return NULL;
}

bool call_descends(const Call *call)
{
    const Value *descending = call_argument(call, "descending"),
                *largest = call_argument(call, "largest");
    return descending ? value_flag(call->builder, descending, "descending", false)
                      : largest && value_flag(call->builder, largest, "largest", true);
}

static _Noreturn void fail_usage(const Binder *binder, SourceSpan span, const char *problem)
{
    const Function *function = binder->call.function;
    source_span_fail(binder->call.builder->arena, span, "%s; the call is %s(%s)", problem,
                     function->name, function->parameters);
}

static void bind_keyword(Binder *binder, const Argument *argument)
{
    Arena *arena = binder->call.builder->arena;
    if (!argument->keyword)
        fail_usage(binder, argument->value.span, "this argument needs a keyword");
    for (size_t i = 0; i < binder->count; i++) {
        if (!is_named(&binder->parameters[i], argument->keyword))
            continue;
        if (binder->call.is_bound[i])
            fail_usage(binder, argument->keyword_span,
                       text_format(arena, "'%s' is given twice", argument->keyword));
        binder->call.is_bound[i] = true;
        binder->call.arguments[i] = argument->value;
        return;
    }
    const char *remedy = habit_remedy(HABIT_ARGUMENT, argument->keyword);
    fail_usage(binder, argument->keyword_span,
               text_format(arena, "there is no argument '%s'%s%s", argument->keyword,
                           remedy ? ", so " : "", remedy ? remedy : ""));
}

static Value collect(Builder *builder, const Argument *arguments, size_t count)
{
    Value *items = ARENA_NEW(builder->arena, Value, count);
    for (size_t i = 0; i < count; i++)
        items[i] = arguments[i].value;
    return (Value){.kind = VALUE_TUPLE,
                   .items = items,
                   .count = count,
                   .span = source_span_join(items[0].span, items[count - 1].span)};
}

static void bind_positions(Binder *binder, const Argument *arguments, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i == binder->count)
            fail_usage(binder, arguments[i].value.span, "too many arguments");
        const FunctionParameter *parameter = &binder->parameters[i];
        if (parameter->needs_keyword)
            fail_usage(binder, arguments[i].value.span,
                       text_format(binder->call.builder->arena,
                                   "this argument needs a keyword, such as %.*s=",
                                   (int)parameter->length, parameter->name));
        binder->call.is_bound[i] = true;
        if (parameter->collects && count - i > 1) {
            binder->call.arguments[i] = collect(binder->call.builder, arguments + i, count - i);
            return;
        }
        binder->call.arguments[i] = arguments[i].value;
    }
}

Value call_build(Call *call)
{
    Value result;
    if (temporal_call(call, &result) || complex_call(call, &result))
        return result;
    return call->function->text ? categorical_call(call) : call->function->build(call);
}

Value function_call(Builder *builder, const Function *function, const Argument *arguments,
                    size_t count)
{
    Binder binder = {.call = {.builder = builder, .function = function}};
    read_parameters(&binder);
    size_t positional = 0;
    while (positional < count && !arguments[positional].keyword)
        positional++;
    bind_positions(&binder, arguments, positional);
    for (size_t i = positional; i < count; i++)
        bind_keyword(&binder, &arguments[i]);
    for (size_t i = 0; i < binder.count; i++) {
        const FunctionParameter *parameter = &binder.parameters[i];
        if (!parameter->equals_sign && !binder.call.is_bound[i])
            fail_usage(&binder, builder->span,
                       text_format(builder->arena, "'%.*s' is missing", (int)parameter->length,
                                   parameter->name));
    }
    /* With groups=, a key is the number of its row in the result, and a row may have no value. */
    for (size_t i = 0; i < binder.count; i++) {
        Value *argument = &binder.call.arguments[i];
        const Value *groups =
            value_has_numerals(argument) ? call_argument(&binder.call, "groups") : NULL;
        if (groups && value_is_given(groups))
            *argument = numerals_plain(builder, argument);
    }
    return call_build(&binder.call);
}
