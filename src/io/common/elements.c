#include "io/common/elements.h"

#include "core/decimal/decimal.h"

#include <math.h>
#include <string.h>

static float half_value(uint16_t bits)
{
    unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;
    float magnitude = fraction ? NAN : INFINITY;
    if (exponent == 0)
        magnitude = (float)fraction * 0x1p-24F;
    else if (exponent < 31)
        magnitude = (float)(1024 + fraction) * 0x1p-25F * (float)(1U << exponent);
    return bits >> 15 ? -magnitude : magnitude;
}

float storage_element(clave_type type, const void *elements, size_t index)
{
    if (type == CLAVE_UNORM8)
        return (float)((const uint8_t *)elements)[index] / UINT8_MAX;
    uint16_t bits = ((const uint16_t *)elements)[index];
    return type == CLAVE_F16 ? half_value(bits) : (float)bits / UINT16_MAX;
}

static size_t format_boolean(bool value, char *text)
{
    memcpy(text, value ? "true\0" : "false", sizeof "false");
    return value ? strlen("true") : strlen("false");
}

/* As 1.0+2.0j, which Python's complex() and NumPy's loadtxt read. */
static size_t format_complex(clave_type part, const void *parts, size_t index, char *text)
{
    char imaginary[DECIMAL_CAPACITY];
    size_t length = format_element(part, parts, 2 * index, text);
    size_t more = format_element(part, parts, 2 * index + 1, imaginary);
    if (*imaginary != '-')
        text[length++] = '+';
    memcpy(text + length, imaginary, more);
    text[length + more] = 'j';
    return length + more + 1;
}

size_t format_element(clave_type type, const void *elements, size_t index, char *text)
{
    switch (type) {
    case CLAVE_BOOL:
        return format_boolean(((const uint8_t *)elements)[index], text);
    case CLAVE_I8:
        return decimal_format_i64(((const int8_t *)elements)[index], text);
    case CLAVE_I16:
        return decimal_format_i64(((const int16_t *)elements)[index], text);
    case CLAVE_I32:
        return decimal_format_i64(((const int32_t *)elements)[index], text);
    case CLAVE_I64:
        return decimal_format_i64(((const int64_t *)elements)[index], text);
    case CLAVE_U8:
        return decimal_format_u64(((const uint8_t *)elements)[index], text);
    case CLAVE_U16:
        return decimal_format_u64(((const uint16_t *)elements)[index], text);
    case CLAVE_U32:
        return decimal_format_u64(((const uint32_t *)elements)[index], text);
    case CLAVE_U64:
        return decimal_format_u64(((const uint64_t *)elements)[index], text);
    case CLAVE_F32:
        return decimal_format_f32(((const float *)elements)[index], text);
    case CLAVE_F64:
        return decimal_format_f64(((const double *)elements)[index], text);
    case CLAVE_C64:
    case CLAVE_C128:
        return format_complex(type == CLAVE_C64 ? CLAVE_F32 : CLAVE_F64, elements, index, text);
    default:
        return decimal_format_f32(storage_element(type, elements, index), text);
    }
}
