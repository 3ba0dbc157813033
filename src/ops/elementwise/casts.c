/* Each type's name is also the cast to it. */
#include "compiler/frontend/categorical.h"
#include "ops/groups.h"

static Value build_cast(const Call *call)
{
    clave_type type = type_named(call->function->name);
    return value_of(numerals_cast(call->builder, &call->arguments[0], type));
}

#define INTEGER_HELP(what) "To " what " integers. Integers wrap; floats saturate, and NaN gives 0."

static const Function functions[] = {
    {"bool", "x", "To true or false: whether a value is not 0.", "bool([0, 2])", "false true",
     build_cast},
    {"i8", "x", INTEGER_HELP("8-bit"), "i8([-1.9, 300])", "-1 127", build_cast},
    {"i16", "x", INTEGER_HELP("16-bit"), "i16([32768])", "-32768", build_cast},
    {"i32", "x", INTEGER_HELP("32-bit"), "i32([2.9, nan])", "2 0", build_cast},
    {"i64", "x", INTEGER_HELP("64-bit"), "i64([1e12])", "1000000000000", build_cast},
    {"u8", "x", INTEGER_HELP("unsigned 8-bit"), "u8([-5.0, 300.0])", "0 255", build_cast},
    {"u16", "x", INTEGER_HELP("unsigned 16-bit"), "u16([-1])", "65535", build_cast},
    {"u32", "x", INTEGER_HELP("unsigned 32-bit"), "u32([-1])", "4294967295", build_cast},
    {"u64", "x", INTEGER_HELP("unsigned 64-bit"), "u64([-1])", "18446744073709551615", build_cast},
    {"f16", "x", "To 16-bit floats, which compute as f32.", "f16([2049])", "2048.0", build_cast},
    {"f32", "x", "To 32-bit floats.", "f32([1]) / 3", "0.33333334", build_cast},
    {"f64", "x", "To 64-bit floats.", "f64([1]) / 3", "0.3333333333333333", build_cast},
    {"c64", "x", "To complex numbers whose parts are f32.", "c64(1j) / 3", "0.0+0.33333334j",
     build_cast},
    {"c128", "x", "To complex numbers whose parts are f64.", "c128([2])", "2.0+0.0j", build_cast},
    {"unorm8", "x", "To 256 levels from 0 to 1, rounded and clamped, which compute as f32.",
     "unorm8([-1, 0.2, 2])", "0.0 0.2 1.0", build_cast},
    {"unorm16", "x", "To 65,536 levels from 0 to 1, rounded and clamped, which compute as f32.",
     "unorm16([-1, 0.2, 2])", "0.0 0.2 1.0", build_cast},
};

const FunctionGroup cast_functions = {"Types", functions, COUNT_OF(functions)};
