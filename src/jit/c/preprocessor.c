/* Macros, conditions and pragmas. There are no files to include. */
#include "core/text.h"
#include "jit/c/tokens.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PARAMETERS = 32 };

struct Macro {
    const Token *body, *end;
    const Name *parameters[MOST_PARAMETERS];
    size_t parameter_count;
    bool takes_arguments, is_active;
};

/* Tokens that are still to be read. */
typedef struct Run {
    const Token *next, *end;
    Macro *macro; /* which is active until they have been */
    struct Run *outer;
} Run;

typedef struct Preprocessor {
    Names *names;
    Arena *arena;
    Evaluate *evaluate;
    void *state;
    Run *run;
    Tokens output;
    LIST(size_t) open_brackets;
    bool may_contract;
} Preprocessor;

static bool spells(const Token *token, const char *text)
{
    return token->name && strcmp(token->name->text, text) == 0;
}

static Token spelled(Preprocessor *self, Token token, const char *text)
{
    token.name = name_of(self->names, text, strlen(text));
    token.word = (uint8_t)token.name->word;
    token.is_painted = false;
    return token;
}

/* NULL at the end of the outermost run. */
static const Token *peek(Preprocessor *self)
{
    while (self->run->next == self->run->end) {
        if (!self->run->outer)
            return NULL;
        self->run->macro->is_active = false;
        self->run = self->run->outer;
    }
    return self->run->next;
}

static void expand(Preprocessor *self, const Token *first, const Token *end, Tokens *output);

static void read_arguments(Preprocessor *self, const Token *call, Tokens *arguments)
{
    const Macro *macro = call->name->macro;
    size_t index = 0, depth = 0;
    for (self->run->next++; peek(self);) {
        Token token = *self->run->next++;
        token.is_painted |= token.name->macro && token.name->macro->is_active;
        if (token.word == ')' && !depth)
            return;
        depth += (size_t)(token.word == '(') - (token.word == ')');
        if (token.word == ',' && !depth && index + 1 < macro->parameter_count)
            index++;
        else
            LIST_PUSH(self->arena, arguments[index], token);
    }
    token_fail(self->arena, call, "a macro's arguments do not end");
}

static size_t parameter_index(const Macro *macro, const Token *token)
{
    size_t index = 0;
    while (index < macro->parameter_count && macro->parameters[index] != token->name)
        index++;
    return index;
}

static Tokens substitute(Preprocessor *self, const Macro *macro, const Tokens *arguments)
{
    Tokens result = {0}, expanded[MOST_PARAMETERS] = {{0}};
    size_t operand_start = 0;
    for (const Token *token = macro->body; token < macro->end; token++) {
        bool is_joined = token->word == WORD_PASTE;
        token += is_joined;
        size_t index = parameter_index(macro, token), count = 1;
        const Token *items = token;
        if (index < macro->parameter_count) {
            const Tokens *given = &arguments[index];
            if (!is_joined && (token + 1 == macro->end || token[1].word != WORD_PASTE)) {
                if (!expanded[index].count && given->count)
                    expand(self, given->items, given->items + given->count, &expanded[index]);
                given = &expanded[index];
            }
            items = given->items;
            count = given->count;
        }
        operand_start = is_joined ? operand_start : result.count;
        if (is_joined && count && result.count > operand_start) {
            Token *last = &result.items[result.count - 1];
            const char *text =
                text_format(self->arena, "%s%s", last->name->text, items->name->text);
            *last = spelled(self, *last, text);
            items++, count--;
        }
        for (size_t i = 0; i < count; i++)
            LIST_PUSH(self->arena, result, items[i]);
    }
    return result;
}

static bool start_macro(Preprocessor *self, const Token *call)
{
    Macro *macro = call->name->macro;
    Tokens arguments[MOST_PARAMETERS] = {{0}};
    if (macro->takes_arguments) {
        const Token *next = peek(self);
        if (!next || next->word != '(')
            return false;
        read_arguments(self, call, arguments);
    }
    Tokens body = substitute(self, macro, arguments);
    if (!body.count)
        return true;
    Run *run = ARENA_NEW(self->arena, Run, 1);
    *run = (Run){body.items, body.items + body.count, macro, self->run};
    self->run = run;
    macro->is_active = true;
    return true;
}

static void expand(Preprocessor *self, const Token *first, const Token *end, Tokens *output)
{
    Run *interrupted = self->run, run = {first, end};
    uint32_t line = first->line;
    for (self->run = &run; peek(self);) {
        Token token = *self->run->next++;
        line = token.line = self->run == &run ? token.line : line;
        const Macro *macro = token.name->macro;
        token.is_painted |= macro && macro->is_active;
        if (!macro || token.is_painted || !start_macro(self, &token))
            LIST_PUSH(self->arena, *output, token);
    }
    self->run = interrupted;
}

static void define(Preprocessor *self, const Token *name, const Token *end)
{
    Macro *macro = name->name->macro = ARENA_NEW(self->arena, Macro, 1);
    const Token *token = name + 1;
    macro->takes_arguments = token < end && token->word == '(' && !token->is_spaced;
    while (macro->takes_arguments && token++->word != ')') {
        if (token == end || macro->parameter_count == MOST_PARAMETERS)
            token_fail(self->arena, name, "too many parameters");
        if (token->word == WORD_ELLIPSIS)
            macro->parameters[macro->parameter_count++] = spelled(self, *token, "__VA_ARGS__").name;
        else if (token_is_name(token))
            macro->parameters[macro->parameter_count++] = token->name;
    }
    macro->body = token;
    macro->end = end;
}

static Tokens resolve_defined(Preprocessor *self, const Token *token, const Token *end)
{
    Tokens resolved = {0};
    for (; token < end; token++) {
        Token next = *token;
        if (spells(token, "defined")) {
            bool is_bracketed = token[1].word == '(';
            next = spelled(self, next, token[1 + is_bracketed].name->macro ? "1" : "0");
            token += is_bracketed ? 3 : 1;
        }
        LIST_PUSH(self->arena, resolved, next);
    }
    return resolved;
}

static bool holds(Preprocessor *self, const Token *directive, const Token *end)
{
    if (spells(directive, "else"))
        return true;
    if (spells(directive, "ifdef") || spells(directive, "ifndef"))
        return (directive[1].name->macro != NULL) == spells(directive, "ifdef");
    Tokens resolved = resolve_defined(self, directive + 1, end), tokens = {0};
    if (!resolved.count)
        token_fail(self->arena, directive, "no condition");
    expand(self, resolved.items, resolved.items + resolved.count, &tokens);
    for (size_t i = 0; i < tokens.count; i++) {
        if (token_is_name(&tokens.items[i]))
            tokens.items[i] = spelled(self, tokens.items[i], "0");
    }
    LIST_PUSH(self->arena, tokens, (Token){.line = directive->line});
    return self->evaluate(self->state, tokens.items);
}

static void emit(Preprocessor *self, Token token)
{
    token.may_contract = self->may_contract;
    if (token.word == '(' || token.word == '[' || token.word == '{') {
        LIST_PUSH(self->arena, self->open_brackets, self->output.count);
    } else if (token.word == ')' || token.word == ']' || token.word == '}') {
        if (!self->open_brackets.count)
            token_fail(self->arena, &token, "no bracket is open");
        size_t open = self->open_brackets.items[--self->open_brackets.count];
        self->output.items[open].span = (uint32_t)(self->output.count - open);
        self->may_contract = self->output.items[open].may_contract;
    }
    LIST_PUSH(self->arena, self->output, token);
}

static void obey_pragma(Preprocessor *self, const Token *token, const Token *end)
{
    if (end - token == 3 && spells(token + 1, "FP_CONTRACT"))
        self->may_contract = spells(token + 2, "ON");
    if (token == end || (!spells(token, "unroll") && !spells(token, "nounroll")))
        return;
    Token mark = {token->name, token->line, spells(token, "nounroll"), WORD_UNROLL};
    if (token + 1 < end)
        mark.span = (uint32_t)strtoul(token[1].name->text, NULL, 10);
    emit(self, mark);
}

static void emit_text(Preprocessor *self, const Token *first, const Token *end)
{
    Tokens tokens = {0};
    const Name *pragma = spelled(self, *first, "_Pragma").name;
    expand(self, first, end, &tokens);
    for (size_t i = 0; i < tokens.count; i++) {
        if (tokens.items[i].name != pragma || i + 3 >= tokens.count) {
            emit(self, tokens.items[i]);
            continue;
        }
        const char *quoted = tokens.items[i + 2].name->text;
        Tokens words = {0};
        tokens_read(self->names, arena_string(self->arena, quoted + 1, strlen(quoted) - 2), &words);
        obey_pragma(self, words.items, words.items + words.count);
        i += 3;
    }
}

static bool starts_directive(const Token *token)
{
    return token->word == '#' && token->starts_line;
}

static const Token *line_end(const Token *token)
{
    while (token->word != WORD_END && !token->starts_line)
        token++;
    return token;
}

static bool starts_condition(const Token *directive)
{
    return strncmp(directive->name->text, "if", 2) == 0;
}

static bool ends_branch(const Token *directive)
{
    return spells(directive, "elif") || spells(directive, "else") || spells(directive, "endif");
}

/* Goes to the name of the directive that ends this branch of a condition. */
static const Token *skip_branch(Preprocessor *self, const Token *token)
{
    for (size_t depth = 0; token->word != WORD_END;) {
        if (!starts_directive(token++))
            continue;
        if (!depth && ends_branch(token))
            return token;
        depth += (size_t)starts_condition(token) - spells(token, "endif");
    }
    token_fail(self->arena, token, "no #endif");
}

/* Returns what follows it, and whatever it leaves out. */
static const Token *obey(Preprocessor *self, const Token *directive)
{
    const Token *end = line_end(directive);
    if (starts_condition(directive)) {
        while (!spells(directive, "endif") && !holds(self, directive, line_end(directive)))
            directive = skip_branch(self, directive);
    } else if (ends_branch(directive)) {
        while (!spells(directive, "endif"))
            directive = skip_branch(self, directive);
    } else if (spells(directive, "define")) {
        define(self, directive + 1, end);
    } else if (spells(directive, "undef")) {
        directive[1].name->macro = NULL;
    } else if (spells(directive, "pragma")) {
        obey_pragma(self, directive + 1, end);
    } else if (!spells(directive, "line")) {
        token_fail(self->arena, directive, "an unknown directive");
    }
    return line_end(directive);
}

const Token *tokens_preprocess(Names *names, Tokens source, Evaluate *evaluate, void *state)
{
    Preprocessor self = {names, names->arena, evaluate, state};
    LIST_PUSH(self.arena, source, (Token){0});
    const Token *token = source.items;
    while (token->word != WORD_END) {
        const Token *first = token;
        while (token->word != WORD_END && !starts_directive(token))
            token++;
        if (token > first)
            emit_text(&self, first, token);
        else
            token = obey(&self, token + 1);
    }
    if (self.open_brackets.count)
        token_fail(self.arena, token, "a bracket is not closed");
    emit(&self, *token);
    return self.output.items;
}
