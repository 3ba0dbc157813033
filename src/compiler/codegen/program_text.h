/* Assembling programs: kernels, after just the parts of the .cl library that they use.
 *
 * A template is a .cl file that is pasted once for each combination of types. It sees ELEMENT and
 * RESULT (scalar types), WIDTH, and the macros that kernels/prelude.cl builds on them. What it
 * calls NAME(load) is known outside as load_float4, or load_float4_int4 if RESULT differs. */
#ifndef CLAVE_COMPILER_CODEGEN_PROGRAM_TEXT_H
#define CLAVE_COMPILER_CODEGEN_PROGRAM_TEXT_H

#include "compiler/ir/plan.h"

/* Starts as {plan, target, {arena}}. */
typedef struct ProgramText {
    Plan *plan;
    const Target *target;
    Map launches; /* the first of each kernel in any of the programs, by its text */
    Text library, kernels;
    Map pasted;
    int maths_lanes; /* the one width of the vector maths in this program; 0 if it has none yet */
    size_t kernel_count;
} ProgramText;

/* Moves on to a new program if the current one cannot take a kernel with so many calls of
 * Clave's maths. */
void program_prepare(ProgramText *program, size_t maths_calls, int width);
void program_finish(ProgramText *program);

void program_include(ProgramText *program, const char *path);
/* After the library, and after what the kernels hold so far. */
void program_include_kernels(ProgramText *program, const char *path);
/* Whether the code calls Clave's maths, and not the driver's. */
bool program_has_own_maths(const ProgramText *program, const Code *code);
void program_include_maths(ProgramText *program, const Code *code, clave_type type);

typedef struct Instance {
    clave_type element, result;
    int width;           /* 1 for scalars, where WIDTH is empty */
    const char *variant; /* unless NULL, begins the suffix, and VARIANT_it is defined */
} Instance;

/* Returns the suffix of the instance's names. */
const char *program_instantiate(ProgramText *program, const char *path, Instance instance);

#endif
