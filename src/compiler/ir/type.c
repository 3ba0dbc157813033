#include "compiler/ir/type.h"

#include <string.h>

const TypeInfo type_info[TYPE_COUNT] = {
    [CLAVE_BOOL] = {"bool", "bool", 1, KIND_BOOL, CLAVE_BOOL, CLAVE_I8, "char"},
    [CLAVE_I8] = {"i8", "int8", 1, KIND_SIGNED, CLAVE_I8, CLAVE_I8, "char"},
    [CLAVE_I16] = {"i16", "int16", 2, KIND_SIGNED, CLAVE_I16, CLAVE_I16, "short"},
    [CLAVE_I32] = {"i32", "int32", 4, KIND_SIGNED, CLAVE_I32, CLAVE_I32, "int"},
    [CLAVE_I64] = {"i64", "int64", 8, KIND_SIGNED, CLAVE_I64, CLAVE_I64, "long"},
    [CLAVE_U8] = {"u8", "uint8", 1, KIND_UNSIGNED, CLAVE_U8, CLAVE_U8, "uchar"},
    [CLAVE_U16] = {"u16", "uint16", 2, KIND_UNSIGNED, CLAVE_U16, CLAVE_U16, "ushort"},
    [CLAVE_U32] = {"u32", "uint32", 4, KIND_UNSIGNED, CLAVE_U32, CLAVE_U32, "uint"},
    [CLAVE_U64] = {"u64", "uint64", 8, KIND_UNSIGNED, CLAVE_U64, CLAVE_U64, "ulong"},
    [CLAVE_F16] = {"f16", "float16", 2, KIND_FLOAT, CLAVE_F32, CLAVE_U16, "float"},
    [CLAVE_F32] = {"f32", "float32", 4, KIND_FLOAT, CLAVE_F32, CLAVE_F32, "float"},
    [CLAVE_F64] = {"f64", "float64", 8, KIND_FLOAT, CLAVE_F64, CLAVE_F64, "double"},
    [CLAVE_UNORM8] = {"unorm8", "unorm8", 1, KIND_FLOAT, CLAVE_F32, CLAVE_U8, "float"},
    [CLAVE_UNORM16] = {"unorm16", "unorm16", 2, KIND_FLOAT, CLAVE_F32, CLAVE_U16, "float"},
    [CLAVE_C64] = {"c64", "complex64", 8, KIND_COMPLEX, CLAVE_C64, CLAVE_F32, "float2"},
    [CLAVE_C128] = {"c128", "complex128", 16, KIND_COMPLEX, CLAVE_C128, CLAVE_F64, "double2"},
};

const char *clave_type_name(clave_type type)
{
    return type >= 0 && type < TYPE_COUNT ? type_info[type].name : NULL;
}

size_t clave_type_size(clave_type type)
{
    return type >= 0 && type < TYPE_COUNT ? (size_t)type_info[type].size : 0;
}

clave_type type_named(const char *name)
{
    for (clave_type type = 0; type < TYPE_COUNT; type++) {
        if (strcmp(name, type_info[type].name) == 0 ||
            strcmp(name, type_info[type].numpy_name) == 0)
            return type;
    }
    return NO_TYPE;
}

clave_type type_signed_of_size(int64_t size)
{
    return size == 1 ? CLAVE_I8 : size == 2 ? CLAVE_I16 : size == 4 ? CLAVE_I32 : CLAVE_I64;
}

clave_type type_promote(clave_type a, clave_type b, clave_type default_float)
{
    a = type_info[a].computes_as;
    b = type_info[b].computes_as;
    if (type_info[a].kind > type_info[b].kind)
        return type_promote(b, a, default_float);
    const TypeInfo *lower = &type_info[a], *higher = &type_info[b];
    if (lower->kind == higher->kind)
        return lower->size > higher->size ? a : b;
    if (lower->kind == KIND_BOOL || higher->kind == KIND_FLOAT)
        return b;
    if (lower->size > higher->size)
        return a;
    return b == CLAVE_U64 ? default_float : type_signed_of_size(2 * higher->size);
}

clave_type type_of_total(clave_type type)
{
    return type_info[type].kind >= KIND_FLOAT      ? type_info[type].computes_as
           : type_info[type].kind == KIND_UNSIGNED ? CLAVE_U64
                                                   : CLAVE_I64;
}
