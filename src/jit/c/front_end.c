/* What stands outside functions. Their bodies are passed over until something calls them. */
#include "jit/c/compiler.h"

static bool evaluate(void *state, const Token *tokens)
{
    Compiler *c = state;
    c->token = tokens;
    return compile_constant(c) != 0;
}

static Function *define_function(Compiler *c, Specifiers specifiers, Declarator declarator)
{
    c->token = after_bracket(c->token);
    if (accept(c, ';'))
        return NULL;
    c->token = after_bracket(c->token);
    Function *function = ARENA_NEW(c->arena, Function, 1);
    *function =
        (Function){declarator.name, declarator.type, specifiers.is_outlined, specifiers.group_size};
    declare(c, declarator.name->name, declarator.type)->function = function;
    return function;
}

Routines front_end_compile(Arena *scratch, const Translator *translator, const char *const *texts)
{
    Unit *unit = ARENA_NEW(scratch, Unit, 1);
    unit->arena = unit->names.arena = unit->in_memory.arena = scratch;
    unit->translator = translator;
    Ssa ssa = {scratch, &translator->machine};
    Compiler compiler = {unit, scratch, &ssa, .block = ssa_new_block(&ssa)}, *c = &compiler;
    ssa_enter(&ssa, c->block, 0);

    Tokens source = {0};
    tokens_read(&unit->names, translator->machine.macros, &source);
    for (; *texts; texts++)
        tokens_read(&unit->names, *texts, &source);
    c->token = tokens_preprocess(&unit->names, source, evaluate, c);

    Routines kernels = {0};
    while (c->token->word != WORD_END) {
        if (accept(c, ';'))
            continue;
        Specifiers specifiers = read_specifiers(c), own = specifiers;
        const Token *start = c->token;
        Declarator declarator = read_declarator(c, &own);
        if (c->token->word != '(') {
            c->token = start;
            compile_declarators(c, specifiers);
            continue;
        }
        Function *function = define_function(c, own, declarator);
        if (function && specifiers.is_kernel) {
            const Routine *kernel = routine_of(unit, function);
            LIST_PUSH(translator->lasting, kernels, kernel);
        }
    }
    return kernels;
}
