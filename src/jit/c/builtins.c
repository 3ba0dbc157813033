/* The built-in functions that cannot be written in the language. library.cl has the others. */
#include "core/error.h"
#include "jit/c/compiler.h"

#include <stdlib.h>
#include <string.h>

typedef struct Call {
    const char *rest; /* of the name, after what the table gives */
    Opcode opcode;
    const Operand *arguments;
    size_t count;
} Call;

static Operand nothing(void)
{
    return operand_of(&void_type, NULL);
}

static Operand by_lane(Compiler *c, const Call *call)
{
    const Type *type = call->arguments[0].type;
    Value *inputs[3] = {0};
    for (size_t i = 1; i < call->count; i++) {
        if (call->arguments[i].type != type)
            type = common_type(c, type, call->arguments[i].type);
    }
    for (size_t i = 0; i < call->count && i < 3; i++)
        inputs[i] = cast_to(c, call->arguments[i], type).value;
    Opcode opcode = call->opcode;
    if (!type->is_signed && (opcode == OP_MIN || opcode == OP_MAX))
        opcode = opcode == OP_MIN ? OP_MIN_UNSIGNED : OP_MAX_UNSIGNED;
    return operand_of(type, ssa_apply(c->ssa, opcode, type->form, inputs[0], inputs[1], inputs[2]));
}

static Operand converted(const Compiler *c, Operand operand, const Type *type)
{
    bool is_signed = (form_is_float(operand.type->form) ? type : operand.type)->is_signed;
    return operand_of(type, ssa_convert(c->ssa, operand.value, type->form.lane, is_signed));
}

static Operand reinterpreted(const Compiler *c, Operand operand, const Type *type)
{
    if (operand.type->bytes != type->bytes)
        reject(c, "the sizes differ");
    return operand_of(type, ssa_bitcast(c->ssa, operand.value, type->form));
}

static Operand to_named_type(Compiler *c, const Call *call)
{
    const Type *type = type_spelled(c, call->rest, strlen(call->rest));
    if (!type)
        reject(c, "no such conversion");
    return (call->opcode == OP_BITCAST ? reinterpreted : converted)(c, call->arguments[0], type);
}

/* The same bits as integers, with or without a sign. */
static Operand as_integers(Compiler *c, const Call *call)
{
    const Type *type = call->arguments[0].type;
    Lane lane = form_of_bits(type->form).lane;
    bool is_signed = call->opcode == OP_CONVERT;
    return reinterpreted(c, call->arguments[0], number_type(c, lane, is_signed, type->count));
}

static Operand widened(Compiler *c, const Call *call)
{
    const Type *type = call->arguments[0].type;
    Lane lane = type->form.lane == I64 ? I64 : (Lane)(type->form.lane + 1);
    return converted(c, call->arguments[0], number_type(c, lane, type->is_signed, type->count));
}

static Operand lane_count(Compiler *c, const Call *call)
{
    return int_operand(c, int_type(c), call->arguments[0].type->form.count);
}

/* Where vloadN(offset, pointer) and its kin go. */
static Value *vector_address(Compiler *c, const Operand *arguments, size_t count)
{
    Value *offset = cast_to(c, arguments[0], size_type(c)).value;
    Operand elements =
        operand_of(size_type(c), ssa_with(c->ssa, OP_MULTIPLY, offset, (int64_t)count));
    return apply_binary(c, '+', arguments[1], elements, false).value;
}

static Operand load_vector(Compiler *c, const Call *call)
{
    size_t count = *call->rest ? strtoul(call->rest, NULL, 10) : 1;
    bool is_half = call->opcode == OP_FROM_HALF;
    const Type *type = is_half ? number_type(c, F32, true, count)
                               : with_lanes(c, call->arguments[1].type->element, count);
    Form stored = form_of(is_half ? I16 : type->form.lane, type->form.count);
    Value *address = vector_address(c, call->arguments, count), *value;
    if (count == 3) {
        Value *pair = load_from(c, form_of(stored.lane, 2), address);
        address = ssa_with(c->ssa, OP_ADD, address, 2 * (int64_t)lane_bytes(stored.lane));
        Value *last = load_from(c, form_of(stored.lane, 1), address);
        value = ssa_pair(c->ssa, pair, ssa_splat(c->ssa, last, 2));
    } else {
        value = load_from(c, stored, address);
    }
    if (is_half)
        value = ssa_apply(c->ssa, OP_FROM_HALF, type->form, value, NULL, NULL);
    return operand_of(type, value);
}

/* Rounds to odd, after which rounding to a half gives what one rounding would have. */
static Value *narrowed_for_half(Ssa *ssa, Value *wide)
{
    const int64_t dropped = (INT64_C(1) << 29) - 1;
    Value *bits = ssa_bitcast(ssa, wide, form_of_bits(wide->form));
    Value *sticky = ssa_with(ssa, OP_ADD, ssa_with(ssa, OP_AND, bits, dropped), dropped);
    bits = ssa_with(ssa, OP_AND, ssa_binary(ssa, OP_OR, bits, sticky), ~dropped);
    return ssa_convert(ssa, ssa_bitcast(ssa, bits, wide->form), F32, true);
}

static Operand store_vector(Compiler *c, const Call *call)
{
    size_t count = call->arguments[0].type->count;
    Value *value = call->arguments[0].value;
    Value *address = vector_address(c, call->arguments + 1, count);
    if (call->opcode == OP_TO_HALF) {
        value = value->form.lane == F64 ? narrowed_for_half(c->ssa, value) : value;
        value = ssa_apply(c->ssa, OP_TO_HALF, form_of(I16, value->form.count), value, NULL, NULL);
    }
    if (count == 3) {
        store_to(c, address, ssa_lanes(c->ssa, value, 0, 2));
        address = ssa_with(c->ssa, OP_ADD, address, 2 * (int64_t)lane_bytes(value->form.lane));
        value = ssa_lanes(c->ssa, value, 2, 1);
    }
    store_to(c, address, value);
    return nothing();
}

static Operand any_lane(Compiler *c, const Call *call)
{
    Value *value = call->arguments[0].value;
    if (call->arguments[0].type->count == 3)
        value = ssa_compose(c->ssa, (Source[]){{value, 0}, {value, 1}, {value, 2}, {value, 2}}, 4);
    while (value->opcode == OP_PAIR)
        value = ssa_binary(c->ssa, OP_OR, value->inputs[0], value->inputs[1]);
    if (value->form.count == 1)
        return operand_of(int_type(c), ssa_with(c->ssa, OP_LESS, value, 0));
    return operand_of(int_type(c),
                      ssa_with(c->ssa, OP_UNEQUAL, ssa_signs(c->ssa, value, false), 0));
}

static Value *count_signs(Ssa *ssa, Value *value)
{
    if (value->opcode != OP_PAIR)
        return ssa_signs(ssa, value, true);
    Value *low = count_signs(ssa, value->inputs[0]);
    return ssa_binary(ssa, OP_ADD, low, count_signs(ssa, value->inputs[1]));
}

static Operand count_lanes(Compiler *c, const Call *call)
{
    return operand_of(int_type(c), count_signs(c->ssa, call->arguments[0].value));
}

/* Only for a vector that the machine holds whole, where it defines __COMPRESSES. */
static Operand compress_lanes(Compiler *c, const Call *call)
{
    Value *inputs[] = {call->arguments[0].value, call->arguments[1].value};
    Value model = {OP_COMPRESS, inputs[0]->form, 2, .inputs = inputs};
    return operand_of(call->arguments[0].type, ssa_intern(c->ssa, model, 0));
}

static Operand shuffle_lanes(Compiler *c, const Call *call)
{
    const Type *type = with_lanes(c, call->arguments[0].type, call->count - 2);
    size_t width = call->arguments[0].type->count;
    Source sources[WIDEST_VECTOR];
    for (size_t i = 0; i < type->form.count; i++) {
        int64_t lane = 0;
        if (i < type->count && !ssa_is_uniform(call->arguments[i + 2].value, &lane))
            reject(c, "a constant is needed");
        size_t index = lane < 0 ? 0 : (size_t)lane;
        sources[i] =
            (Source){call->arguments[index >= width].value, index < width ? index : index - width};
    }
    return operand_of(type, ssa_compose(c->ssa, sources, type->form.count));
}

static Operand copy_bytes(Compiler *c, const Call *call)
{
    int64_t bytes, at = 0;
    if (!ssa_is_uniform(call->arguments[2].value, &bytes))
        reject(c, "a constant is needed");
    for (int64_t size = 64; size; size /= 2) {
        Form form = size > 8 ? form_of(I8, (size_t)size) : form_of(integer_lane((size_t)size), 1);
        for (; at + size <= bytes; at += size) {
            Value *value =
                load_from(c, form, ssa_with(c->ssa, OP_ADD, call->arguments[1].value, at));
            store_to(c, ssa_with(c->ssa, OP_ADD, call->arguments[0].value, at), value);
        }
    }
    return nothing();
}

static Operand stream(Compiler *c, const Call *call)
{
    ssa_store(c->ssa, c->block, OP_STREAM, call->arguments[1].value, call->arguments[0].value);
    return nothing();
}

/* Takes an address and a mask; and a value, if it is a store. */
static Operand move_masked(Compiler *c, const Call *call)
{
    Value *moved =
        ssa_move_masked(c->ssa, c->block, call->arguments[0].value, call->arguments[1].value,
                        call->count > 2 ? call->arguments[2].value : NULL);
    return call->count > 2 ? nothing() : operand_of(call->arguments[1].type, moved);
}

static Operand other_effect(Compiler *c, const Call *call)
{
    Value *inputs[3] = {call->count ? call->arguments[0].value : NULL};
    Value model = {call->opcode, .input_count = call->count > 0, .inputs = inputs};
    const Type *type = &void_type;
    if (call->opcode == OP_COMPARE_EXCHANGE || call->opcode == OP_FETCH_ADD) {
        type = call->arguments[0].type->element;
        model.form = type->form;
        for (; model.input_count < call->count && model.input_count < 3; model.input_count++)
            inputs[model.input_count] = cast_to(c, call->arguments[model.input_count], type).value;
    }
    return operand_of(type, ssa_effect(c->ssa, c->block, model));
}

static Operand promise_alignment(Compiler *c, const Call *call)
{
    Value *address = ssa_resolved(call->arguments[0].value);
    Value model = {OP_ALIGNED, address->form, 1, .inputs = &address};
    return operand_of(call->arguments[0].type, ssa_intern(c->ssa, model, 0));
}

static Operand work_item(Compiler *c, const Call *call)
{
    (void)call;
    Value *arguments = ssa_address(c->ssa, OP_ARGUMENTS, NULL, 0);
    return operand_of(pointer_to(c, size_type(c)), arguments);
}

/* A star matches any ending. */
static const struct {
    const char *name;
    Operand (*compile)(Compiler *c, const Call *call);
    size_t least_arguments;
    Opcode opcode;
} builtins[] = {
    {"as_*", to_named_type, 1, OP_BITCAST},
    {"convert_*", to_named_type, 1, OP_CONVERT},
    {"fma", by_lane, 3, OP_FMA},
    {"min", by_lane, 2, OP_MIN},
    {"max", by_lane, 2, OP_MAX},
    {"sqrt", by_lane, 1, OP_SQRT},
    {"rint", by_lane, 1, OP_RINT},
    {"floor", by_lane, 1, OP_FLOOR},
    {"ceil", by_lane, 1, OP_CEIL},
    {"trunc", by_lane, 1, OP_TRUNC},
    {"clz", by_lane, 1, OP_LEADING_ZEROS},
    {"popcount", by_lane, 1, OP_POPULATION},
    {"any", any_lane, 1},
    {"vec_step", lane_count, 1},
    {"vload_half*", load_vector, 2, OP_FROM_HALF},
    {"vload*", load_vector, 2},
    {"vstore_half*", store_vector, 3, OP_TO_HALF},
    {"vstore*", store_vector, 3},
    {"atomic_cmpxchg", other_effect, 3, OP_COMPARE_EXCHANGE},
    {"__sync_synchronize", other_effect, 0, OP_FENCE},
    {"__builtin_prefetch", other_effect, 1, OP_PREFETCH},
    {"__builtin_nontemporal_store", stream, 2},
    {"__builtin_shufflevector", shuffle_lanes, 3},
    {"__builtin_memcpy", copy_bytes, 3},
    {"__aligned", promise_alignment, 1},
    {"__compress", compress_lanes, 2},
    {"__count_signs", count_lanes, 1},
    {"__masked_load", move_masked, 2},
    {"__masked_store", move_masked, 3},
    /* For library.cl. */
    {"__signed", as_integers, 1, OP_CONVERT},
    {"__unsigned", as_integers, 1, OP_CONVERT_UNSIGNED},
    {"__widened", widened, 1},
    {"__multiply_high", by_lane, 2, OP_MULTIPLY_HIGH},
    {"__fetch_add", other_effect, 2, OP_FETCH_ADD},
    {"__barrier", other_effect, 0, OP_BARRIER},
    {"__work_item", work_item, 0},
};

/* These take a value and a type. */
static Operand compile_conversion(Compiler *c, bool keeps_bits)
{
    expect(c, '(');
    Operand operand = fetch(c, compile_assignment(c));
    expect(c, ',');
    const Type *type = read_type_name(c);
    expect(c, ')');
    return (keeps_bits ? reinterpreted : converted)(c, operand, type);
}

Operand compile_builtin(Compiler *c, const char *name)
{
    bool keeps_bits = strcmp(name, "__builtin_astype") == 0;
    if (keeps_bits || strcmp(name, "__builtin_convertvector") == 0)
        return compile_conversion(c, keeps_bits);
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        const char *pattern = builtins[i].name, *rest = name;
        while (*rest && *rest == *pattern)
            rest++, pattern++;
        if (*pattern != '*' && *pattern != *rest)
            continue;
        Operands arguments = read_arguments_of_call(c);
        if (arguments.count < builtins[i].least_arguments)
            reject(c, "too few arguments");
        Call call = {rest, builtins[i].opcode, arguments.items, arguments.count};
        return builtins[i].compile(c, &call);
    }
    token_fail(c->unit->arena, c->token - 1, "an unknown name");
}
