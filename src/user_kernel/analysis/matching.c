#include "user_kernel/analysis/matching.h"

#include "core/error.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

clave_status match_offer(const Parameter *parameter, Offer offer)
{
    static const char *const offers[] = {"an array", "a value", "a size of local memory",
                                         "a sampler", "a null pointer"};
    static const struct {
        Offer offer;
        const char *reason;
    } wants[] = {
        [CLAVE_PARAMETER_VALUE] = {OFFER_VALUE, "it is no pointer"},
        [CLAVE_PARAMETER_GLOBAL] = {OFFER_ARRAY, "it points to global memory"},
        [CLAVE_PARAMETER_CONSTANT] = {OFFER_ARRAY, "it points to constant memory"},
        [CLAVE_PARAMETER_LOCAL] = {OFFER_LOCAL, "it points to local memory"},
        [CLAVE_PARAMETER_IMAGE] = {OFFER_ARRAY, "it is an image"},
        [CLAVE_PARAMETER_SAMPLER] = {OFFER_SAMPLER, "it says how images are read"},
    };
    Offer wanted = wants[parameter->info.kind].offer;
    if (offer == wanted || (offer == OFFER_NULL && wanted == OFFER_ARRAY &&
                            parameter->info.kind != CLAVE_PARAMETER_IMAGE))
        return CLAVE_OK;
    return FAIL(CLAVE_ERROR_ARGUMENT, "%s, so it takes %s, not %s",
                wants[parameter->info.kind].reason, offers[wanted], offers[offer]);
}

/* ---- Numbers --------------------------------------------------------------------------------- */

/* A half has 11 significant bits, down to steps of 2^-24. */
static double half_step(double value)
{
    return ldexp(1, fabs(value) < 0x1p-14 ? -24 : ilogb(value) - 10);
}

static double half_rounded(double value)
{
    if (!isfinite(value))
        return value;
    double rounded = nearbyint(value / half_step(value)) * half_step(value);
    return fabs(rounded) < 0x1p16 ? rounded : copysign(INFINITY, value);
}

static uint16_t half_bits(double rounded)
{
    double size = fabs(rounded);
    int bits = isnan(size) ? 0x7E00
               : isinf(size)
                   ? 0x7C00
                   : (ilogb(half_step(size)) + 24) * 0x400 + (int)(size / half_step(size));
    return (uint16_t)(signbit(rounded) ? bits | 0x8000 : bits);
}

static double half_value(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 0x1F), fraction = (int)(bits & 0x3FF);
    double size = exponent == 0x1F ? (fraction ? NAN : INFINITY)
                  : exponent       ? ldexp(0x400 + fraction, exponent - 25)
                                   : ldexp(fraction, -24);
    return bits & 0x8000 ? -size : size;
}

static Number load_number(clave_type type, const void *element)
{
    union {
        uint64_t bits; /* little-endian, as devices are */
        double f64;
        float f32;
    } value = {0};
    size_t size = clave_type_size(type);
    memcpy(&value, element, size);
    uint64_t sign = UINT64_C(1) << (8 * size - 1);
    switch (type) {
    case CLAVE_BOOL:
        return number_integer(value.bits != 0);
    case CLAVE_F16:
        return number_float(half_value(value.bits));
    case CLAVE_F32:
        return number_float(value.f32);
    case CLAVE_F64:
        return number_float(value.f64);
    case CLAVE_UNORM8:
    case CLAVE_UNORM16:
        return number_float((double)value.bits / (double)(2 * sign - 1));
    default:
        return type_info[type].kind == KIND_SIGNED
                   ? number_integer((int64_t)((value.bits ^ sign) - sign))
                   : number_unsigned(value.bits);
    }
}

/* As an integer, if it is whole and has at most 64 bits. */
static Number made_whole(Number number)
{
    double real = number.real;
    if (number.kind != KIND_FLOAT || real != trunc(real) || real < -0x1p63 || real >= 0x1p64)
        return number;
    return real < 0 ? number_integer((int64_t)real) : number_unsigned((uint64_t)real);
}

static clave_status store_float(Number number, clave_type type, void *element)
{
    double rounded = type == CLAVE_F64   ? number.real
                     : type == CLAVE_F32 ? (float)number.real
                                         : half_rounded(number.real);
    if (isinf(rounded) && !isinf(number.real))
        return FAIL(CLAVE_ERROR_ARGUMENT, "%s is too large for a %s", number_text(number).text,
                    signature_scalar_name(type));
    if (number.kind != KIND_FLOAT && !number_identical(made_whole(number_float(rounded)), number))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the whole number %s would become %s as a %s; give it as a float to allow that",
                    number_text(number).text, number_text(made_whole(number_float(rounded))).text,
                    signature_scalar_name(type));
    if (type == CLAVE_F16)
        memcpy(element, &(uint16_t){half_bits(rounded)}, sizeof(uint16_t));
    else if (type == CLAVE_F32)
        memcpy(element, &(float){(float)rounded}, sizeof(float));
    else
        memcpy(element, &rounded, sizeof rounded);
    return CLAVE_OK;
}

static clave_status store_integer(Number number, clave_type type, void *element)
{
    Number whole = made_whole(number);
    if (whole.kind == KIND_FLOAT || !number_fits(whole, type))
        return FAIL(CLAVE_ERROR_ARGUMENT, "the type %s cannot hold %s", signature_scalar_name(type),
                    number_text(number).text);
    number_store(whole, type, element);
    return CLAVE_OK;
}

clave_status match_numbers(const Parameter *parameter, clave_type type, size_t count,
                           const void *elements, unsigned char value[MAX_VALUE_BYTES])
{
    const clave_type_info *wanted = &parameter->info.type;
    if (wanted->element == NO_TYPE)
        return FAIL(CLAVE_ERROR_ARGUMENT, "it is no number or vector, so give it as bytes");
    count *= 1 + type_is_complex(type);
    type = type_of_parts(type);
    if (count != wanted->width)
        return FAIL(CLAVE_ERROR_ARGUMENT, "it takes %zu number%s, not %zu", wanted->width,
                    wanted->width == 1 ? "" : "s", count);
    memset(value, 0, wanted->bytes);
    for (size_t i = 0; i < count; i++) {
        Number number = load_number(type, (const char *)elements + i * clave_type_size(type));
        TRY((type_is_float(wanted->element) ? store_float : store_integer)(
            number, wanted->element, value + i * clave_type_size(wanted->element)));
    }
    return CLAVE_OK;
}

/* ---- Arrays ---------------------------------------------------------------------------------- */

static bool passes_as(clave_type type, clave_type element)
{
    if (type == CLAVE_BOOL)
        return element == CLAVE_U8 || element == CLAVE_I8;
    return type_of_parts(type) == element || ((type == CLAVE_UNORM8 || type == CLAVE_UNORM16) &&
                                              type_info[type].stored_as == element);
}

/* An item may be the whole of the last axis, or a part of it. */
static Shape shape_in_items(const Shape *shape, int64_t size, int64_t item_bytes)
{
    if (shape->rank == 0 || shape_row_length(shape) * size % item_bytes)
        return (Shape){1, {shape_size(shape) * size / item_bytes}};
    Shape items = *shape;
    int64_t *last = &items.lengths[items.rank - 1];
    *last = *last * size / item_bytes;
    if (*last == 1 && item_bytes > size && items.rank > 1)
        items.lengths[--items.rank] = 0;
    return items;
}

clave_status match_pointer(const Parameter *parameter, const Layout *layout, Shape *items)
{
    const clave_type_info *wanted = &parameter->info.type;
    const Shape *shape = &layout->shape;
    if (wanted->element != NO_TYPE && !passes_as(layout->type, wanted->element))
        return FAIL(CLAVE_ERROR_ARGUMENT, "it takes an array of %s, not of %s",
                    clave_type_name(wanted->element), clave_type_name(layout->type));
    int64_t size = type_info[layout->type].size, bytes = shape_size(shape) * size;
    int64_t step = wanted->bytes ? (int64_t)wanted->bytes : size;
    bool is_triples = shape->rank > 1 && shape->lengths[shape->rank - 1] == 3;
    if (wanted->width == 3 && (is_triples || bytes % step))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "a vector of 3 takes the room of 4, so it needs a shape such as (n, 4), not %s",
                    shape_text(shape).text);
    if (wanted->width == 4 && is_triples)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "it points to vectors of 4, but the shape %s is in threes; add a fourth, such "
                    "as an alpha channel",
                    shape_text(shape).text);
    if (bytes % step)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "it points to items of %" PRId64 " bytes, but the array's %" PRId64
                    " bytes (%s of shape %s) are no multiple of that",
                    step, bytes, clave_type_name(layout->type), shape_text(shape).text);
    *items = shape_in_items(shape, size, step);
    return CLAVE_OK;
}
