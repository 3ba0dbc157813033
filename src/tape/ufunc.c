#include "tape/ufunc.h"

#include "core/error.h"
#include "tape/numbers.h"

#include <string.h>

const clave_ufunc *clave_ufunc_find(const char *name)
{
    for (const clave_ufunc *ufunc = ufuncs; name && ufunc->name; ufunc++) {
        if (strcmp(ufunc->name, name) == 0)
            return ufunc;
    }
    return NULL;
}

const char *clave_ufunc_name(size_t index)
{
    const clave_ufunc *ufunc = ufuncs;
    for (; index && ufunc->name; index--)
        ufunc++;
    return ufunc->name;
}

/* ---- Types ----------------------------------------------------------------------------------- */

/* Bools, integers, floats, complex numbers. */
static int level_of(clave_type type)
{
    Kind kind = type_info[type].kind;
    return (int)kind - (kind >= KIND_UNSIGNED);
}

bool type_casts_within_kind(clave_type from, clave_type to)
{
    return level_of(from) <= level_of(to) &&
           !(type_info[from].kind == KIND_SIGNED && type_info[to].kind == KIND_UNSIGNED);
}

static clave_type float_for(clave_type type)
{
    int64_t size = type_info[type].size;
    return type_info[type].kind >= KIND_FLOAT ? type_of_parts(type)
           : size == 1                        ? CLAVE_F16
           : size == 2                        ? CLAVE_F32
                                              : CLAVE_F64;
}

static clave_type promote(clave_type a, clave_type b)
{
    if (a == b || a == NO_TYPE)
        return b;
    if (level_of(a) < level_of(CLAVE_F32) && level_of(b) < level_of(CLAVE_F32))
        return type_promote(a, b, CLAVE_F64);
    clave_type part = float_for(a) > float_for(b) ? float_for(a) : float_for(b);
    return type_is_complex(a) || type_is_complex(b) ? type_complex_of(part) : part;
}

static clave_type common_type(const View *const *operands, size_t count)
{
    if (count == 2 && !operands[0]->is_weak && operands[0]->type == operands[1]->type)
        return operands[0]->type;
    clave_type strong = NO_TYPE, weak = CLAVE_BOOL;
    for (size_t i = 0; i < count; i++) {
        if (!operands[i]->is_weak)
            strong = promote(strong, operands[i]->type);
        else if (level_of(operands[i]->type) > level_of(weak))
            weak = operands[i]->type == CLAVE_U64 ? CLAVE_I64 : operands[i]->type;
    }
    if (strong == NO_TYPE || level_of(weak) <= level_of(strong))
        return strong == NO_TYPE ? weak : strong;
    return type_is_float(strong) ? type_complex_of(strong) : weak;
}

/* Of two integers that their common type does not both hold. */
static clave_type type_to_compare(const View *const *operands, clave_type type)
{
    clave_type a = operands[0]->type, b = operands[1]->type;
    if (level_of(a) > level_of(CLAVE_I64) || level_of(b) > level_of(CLAVE_I64) ||
        !(type == CLAVE_F64 || number_overflows(operands[0], type) ||
          number_overflows(operands[1], type)))
        return type;
    return a == CLAVE_U64 || b == CLAVE_U64 ? NO_TYPE : CLAVE_I64;
}

static clave_status choose_type(const clave_ufunc *ufunc, const View *const *operands,
                                clave_type *out)
{
    static const int refusals[KIND_COUNT] = {[KIND_BOOL] = REFUSES_BOOLS,
                                             [KIND_FLOAT] = REFUSES_FLOATS,
                                             [KIND_COMPLEX] = REFUSES_FLOATS | REFUSES_COMPLEX};
    int traits = ufunc->traits;
    clave_type type = common_type(operands + ufunc->conditions, ufunc->arity - ufunc->conditions);
    Kind kind = type_info[type].kind;
    if (traits & refusals[kind])
        return FAIL(CLAVE_ERROR_FORMULA, "%s does not take %s", ufunc->name, type_info[type].name);
    *out = traits & COMPARES                           ? type_to_compare(operands, type)
           : kind >= KIND_FLOAT                        ? type
           : traits & INTEGERS_AS_F64                  ? CLAVE_F64
           : traits & INTEGERS_AS_FLOATS               ? float_for(type)
           : kind == KIND_BOOL && traits & BOOLS_AS_I8 ? CLAVE_I8
                                                       : type;
    return CLAVE_OK;
}

clave_status ufunc_resolve(const clave_ufunc *ufunc, const View *const *operands, Application *out)
{
    clave_type type;
    TRY(choose_type(ufunc, operands, &type));
    if (ufunc->traits & NEGATES_BOOLS && type == CLAVE_BOOL)
        ufunc = clave_ufunc_find("logical_not");
    *out = (Application){ufunc, type,
                         ufunc->traits & GIVES_BOOLS   ? CLAVE_BOOL
                         : ufunc->traits & GIVES_REALS ? type_of_parts(type)
                                                       : type};
    return CLAVE_OK;
}

/* ---- Loops ----------------------------------------------------------------------------------- */

const clave_type lane_types[LANE_COUNT] = {CLAVE_I64, CLAVE_U64, CLAVE_F64, CLAVE_C128};

UfuncLoop application_loop_of(const Application *application)
{
    clave_type type = application->type;
    return type == NO_TYPE || type == CLAVE_F16 || type == CLAVE_C64
               ? NULL
               : application->ufunc->loops[lane_of(type)];
}

bool application_has_loop(const Application *application, const View *const *operands)
{
    const clave_ufunc *ufunc = application->ufunc;
    bool has_loop = ufunc == UFUNC_COPY || application_loop_of(application);
    for (size_t i = 0; has_loop && i < ufunc->arity; i++)
        has_loop = blocks_can_convert(operands[i]->type, application_operand_type(application, i));
    return has_loop;
}

bool application_is_exact(const Application *application)
{
    Lane lane = lane_of(application->type);
    int doubts = lane == LANE_C128 ? IS_INEXACT | GIVES_REALS : lane == LANE_F64 ? IS_INEXACT : 0;
    return !(application->ufunc->traits & doubts);
}

static void apply_to_block(void *state, const Block *blocks, int64_t length)
{
    const Application *application = state;
    const clave_ufunc *ufunc = application->ufunc;
    Lane lane = lane_of(application->type);
    BlockRoom rooms[MAX_STREAMS];
    const void *operands[MAX_ARITY];
    for (size_t i = 0; i < ufunc->arity; i++)
        operands[i] =
            block_gather(&blocks[i + 1], i < ufunc->conditions ? CLAVE_BOOL : lane_types[lane],
                         length, &rooms[i + 1]);
    clave_type given = ufunc->traits & GIVES_BOOLS ? CLAVE_BOOL : lane_types[lane];
    Block results = {(char *)rooms, type_info[given].size, given};
    bool is_direct = given == blocks->type && (blocks->stride == results.stride || length == 1);
    ufunc->loops[lane](is_direct ? blocks->first : results.first, operands, length);
    if (!is_direct)
        block_convert(&results, blocks, length);
}

void application_loop(const Application *application, const Stream *streams)
{
    if (application->ufunc == UFUNC_COPY)
        blocks_copy(streams[0], streams[1]);
    else
        blocks_visit(application->ufunc->arity + 1, streams, apply_to_block, (void *)application);
}
