/* Calls, which are inlined unless the function is marked noinline, and routines. */
#include "core/integer.h"
#include "jit/c/compiler.h"

#include <string.h>

typedef LIST(Declarator) Parameters;

Operands read_arguments_of_call(Compiler *c)
{
    Operands arguments = {0};
    for (expect(c, '('); !accept(c, ')'); accept(c, ',')) {
        Operand argument = fetch(c, compile_assignment(c));
        argument.factors[0] = NULL;
        LIST_PUSH(c->arena, arguments, argument);
    }
    return arguments;
}

/* Leaves the compiler at the function's body, where it sees none of the caller's names. */
static Parameters enter(Compiler *c, const Function *function)
{
    Parameters parameters = {0};
    c->activation = (Activation){++c->unit->activation_count, function->result};
    for (c->token = function->name + 2; !accept(c, ')'); accept(c, ',')) {
        Specifiers specifiers = read_specifiers(c);
        Declarator parameter = read_declarator(c, &specifiers);
        if (parameter.type->kind == TYPE_ARRAY)
            parameter.type = pointer_to(c, parameter.type->element);
        if (parameter.name)
            LIST_PUSH(c->arena, parameters, parameter);
    }
    return parameters;
}

static Operand compile_body(Compiler *c, Parameters parameters, const Operand *arguments)
{
    Scope scope = open_scope(c);
    const Type *type = c->activation.result;
    Label end = new_label(c);
    end.result_count = type->leaf_count;
    c->activation.on_return = &end;
    for (size_t i = 0; i < parameters.count; i++) {
        Declarator parameter = parameters.items[i];
        const Type *own = parameter.type->kind == TYPE_ANY ? arguments[i].type : parameter.type;
        assign(c, place_at(own, declare_variable(c, parameter.name, own)->address), arguments[i]);
    }
    compile_statement(c);
    if (c->block)
        jump_to(c, &end, leaf_values(c, zero_of(c, type)));
    close_scope(c, scope);
    Value **results = land_at(c, &end);
    if (!c->block)
        reject(c, "a function never returns");
    return from_leaves(type, results);
}

static Operand slot_in(const Compiler *c, Value *arguments, Slot slot, const Type *type)
{
    return place_at(type, ssa_with(c->ssa, OP_ADD, arguments, (int64_t)slot.offset));
}

static Operand call_routine(Compiler *c, Function *function, Parameters parameters,
                            const Operand *arguments)
{
    const Routine *routine = routine_of(c->unit, function);
    Scope scope = open_scope(c);
    Value *block = reserve_memory(c, routine->argument_bytes, FRAME_ALIGNMENT);
    Value *own = ssa_address(c->ssa, OP_ARGUMENTS, NULL, 0);
    store_to(c, block, load_from(c, form_of(I64, sizeof(WorkItem) / 8), own));
    for (size_t i = 0; i < parameters.count; i++)
        assign(c, slot_in(c, block, routine->parameters[i], parameters.items[i].type),
               arguments[i]);
    ssa_effect(c->ssa, c->block, (Value){OP_CALL, {0}, 1, .inputs = &block, .data = routine});
    Operand result = fetch(c, slot_in(c, block, routine->result, function->result));
    close_scope(c, scope);
    return result;
}

Operand compile_call(Compiler *c, Function *function)
{
    Operands arguments = read_arguments_of_call(c);
    const Token *next = c->token;
    Activation caller = c->activation;
    Parameters parameters = enter(c, function);
    if (parameters.count != arguments.count)
        token_fail(c->unit->arena, function->name, "the wrong number of arguments");
    if (function->result->kind == TYPE_ANY && arguments.count)
        c->activation.result = arguments.items[0].type;
    Operand result;
    if (c->is_skimming)
        result = zero_of(c, c->activation.result);
    else if (function->is_outlined)
        result = call_routine(c, function, parameters, arguments.items);
    else
        result = compile_body(c, parameters, arguments.items);
    c->activation = caller;
    c->token = next;
    return result;
}

static Slot next_slot(Routine *routine, const Type *type)
{
    int64_t offset = round_up((int64_t)routine->argument_bytes, (int64_t)type->alignment);
    routine->argument_bytes = (size_t)offset + type->bytes;
    return (Slot){(size_t)offset, type->bytes, type->kind == TYPE_POINTER,
                  form_is_float(type->form)};
}

/* False if variables have moved to memory, so that it must be done again. */
static bool compile_routine(Unit *unit, const Function *function, Ssa *ssa, Routine *routine)
{
    Compiler compiler = {unit, ssa->arena, ssa, .block = ssa_new_block(ssa)}, *c = &compiler;
    ssa_enter(ssa, c->block, 0);
    Parameters parameters = enter(c, function);
    Slot *slots = ARENA_NEW(unit->translator->lasting, Slot, parameters.count);
    Operand *arguments = ARENA_NEW(c->arena, Operand, parameters.count);
    Value *block = ssa_address(ssa, OP_ARGUMENTS, NULL, 0);
    routine->argument_bytes = sizeof(WorkItem);
    routine->parameters = slots;
    routine->parameter_count = parameters.count;
    for (size_t i = 0; i < parameters.count; i++) {
        slots[i] = next_slot(routine, parameters.items[i].type);
        arguments[i] = slot_in(c, block, slots[i], parameters.items[i].type);
    }
    routine->result = next_slot(routine, function->result);
    Operand result = compile_body(c, parameters, arguments);
    if (function->result->leaf_count)
        assign(c, slot_in(c, block, routine->result, function->result), result);

    ssa_schedule(ssa);
    for (size_t i = 0; i < ssa->values.count; i++) {
        const Value *value = ssa->values.items[i];
        if (value->opcode == OP_OBJECT && value->block)
            move_to_memory(c, value->data);
    }
    return !c->must_restart;
}

const Routine *routine_of(Unit *unit, Function *function)
{
    if (function->routine)
        return function->routine;
    const Translator *translator = unit->translator;
    const char *name = function->name->name->text;
    Routine *routine = ARENA_NEW(translator->lasting, Routine, 1);
    routine->name = arena_text(translator->lasting, name);
    routine->group_size = function->group_size;
    Ssa ssa;
    do
        ssa = (Ssa){unit->arena, &translator->machine};
    while (!compile_routine(unit, function, &ssa, routine));
    translator->translate(translator, &ssa, routine);
    return function->routine = routine;
}
