#include "tape/numbers.h"

#include "compiler/ir/number.h"
#include "core/error.h"

static bool is_well_formed(const View *number)
{
    return !number->rank && number->type >= 0 && number->type < TYPE_COUNT &&
           type_info[number->type].computes_as == number->type;
}

clave_status number_check(const View *number)
{
    return is_well_formed(number)
               ? CLAVE_OK
               : FAIL(CLAVE_ERROR_ARGUMENT,
                      "a number needs a rank of 0, and a type other than f16 and the unorms");
}

static int64_t extended(uint64_t bits, clave_type type)
{
    int64_t spare = 64 - 8 * type_info[type].size;
    return type <= CLAVE_I64 ? (int64_t)(bits << spare) >> spare
                             : (int64_t)(bits << spare >> spare);
}

clave_number number_converted(const View *number, clave_type type)
{
    clave_number value = number->number;
    if (type == number->type)
        return value;
    if (type_is_integer(number->type) && type_is_integer(type))
        value.i64 = extended(value.u64, number->type);
    else if (number->type == CLAVE_I64 && type == CLAVE_F64)
        value.f64[0] = (double)value.i64;
    else
        block_convert(&(Block){(char *)&number->number, 0, number->type},
                      &(Block){(char *)&value, 0, type}, 1);
    return value;
}

bool number_overflows(const View *number, clave_type type)
{
    if (!number->is_weak || number->type == type || !type_is_integer(number->type) ||
        !type_is_integer(type))
        return false;
    int64_t value = extended(number->number.u64, number->type);
    return extended((uint64_t)value, type) != value ||
           (value < 0 && type_info[number->type].kind != type_info[type].kind);
}

clave_status number_convert(View *number, clave_type type)
{
    if (number_overflows(number, type)) {
        int64_t value = extended(number->number.u64, number->type);
        Number whole =
            number->type == CLAVE_U64 ? number_unsigned((uint64_t)value) : number_integer(value);
        return FAIL(CLAVE_ERROR_ARGUMENT, "the integer %s does not fit %s", number_text(whole).text,
                    type_info[type].name);
    }
    number->is_weak = false;
    if (number->type != type && blocks_can_convert(number->type, type)) {
        number->number = number_converted(number, type);
        number->type = type;
    }
    return CLAVE_OK;
}

/* By way of `type`, to the widest of its kind. */
static void widen(const View *number, clave_type type, clave_number *out)
{
    if (type_is_integer(number->type) && type_is_integer(type)) {
        out->i64 = extended(number->number.u64, number->type);
    } else if (number->type == CLAVE_F64 && type == CLAVE_F64) {
        out->f64[0] = number->number.f64[0];
    } else {
        View typed;
        typed.type = type;
        typed.number = number_converted(number, type);
        *out = number_converted(&typed, lane_types[lane_of(type)]);
    }
}

bool numbers_apply(const clave_ufunc *ufunc, const View *const *operands, View *out)
{
    for (size_t i = 0; i < ufunc->arity; i++) {
        if (!operands[i] || operands[i]->variable || !is_well_formed(operands[i]))
            return false;
    }
    Application application;
    if (ufunc->traits & IS_POWER || ufunc_resolve(ufunc, operands, &application) != CLAVE_OK)
        return false;
    UfuncLoop loop = application_loop_of(&application);
    if (!loop || application.ufunc->conditions)
        return false;
    clave_number wide[MAX_ARITY];
    for (size_t i = 0; i < ufunc->arity; i++) {
        if (number_overflows(operands[i], application.type))
            return false;
        widen(operands[i], application.type, &wide[i]);
    }
    loop(&out->number, (const void *[]){&wide[0], &wide[1]}, 1);
    view_make_number(out, application.result);
    if (application.result == CLAVE_F32) {
        float narrow = (float)out->number.f64[0];
        memcpy(&out->number, &narrow, sizeof narrow);
    } else if (application.result == CLAVE_BOOL && !(ufunc->traits & GIVES_BOOLS)) {
        out->number.u64 = out->number.u64 != 0;
    }
    return true;
}
