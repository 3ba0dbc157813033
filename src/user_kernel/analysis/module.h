/* A user's program, built and described. The kernels taken from it share it. */
#ifndef CLAVE_USER_KERNEL_ANALYSIS_MODULE_H
#define CLAVE_USER_KERNEL_ANALYSIS_MODULE_H

#include "user_kernel/analysis/use.h"

typedef struct Module {
    size_t references;
    Arena arena;
    Expansion expansion;
    cl_program program;
    Signatures signatures;
} Module;

/* It has at least one kernel. */
clave_status module_build(Queue *queue, const Recipe *recipe, Module **out);
void module_release(Queue *queue, Module *module);

/* A NULL name stands for the only kernel. */
clave_status module_find(const Module *module, const char *name, const Signature **out);

/* What the source tells of a kernel, as kernel_is_independent and kernel_use do. */
clave_status module_study(const Module *module, const Signature *signature, bool *is_independent,
                          KernelUse *use, ParameterUse *parameters);

#endif
