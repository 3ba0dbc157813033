/* A formula, a kernel and an error, as the other scores.* have them:
 * cc scores.c $(pkg-config --cflags --libs clave) */
#include "check.h"

#include <clave/kernel.h>

enum { LENGTH = 8 };

static void print(const float *values)
{
    for (int i = 0; i < LENGTH; i++)
        printf("%g%c", values[i], i + 1 < LENGTH ? ' ' : '\n');
}

static clave_status evaluate(clave_context *context, const char *formula, const float *a, float *z)
{
    return clave_eval_host(context, formula, 1, (const char *[]){"a"}, (clave_type[]){CLAVE_F32},
                           (int64_t[]){LENGTH}, (const void *[]){a}, CLAVE_F32, LENGTH, z);
}

int main(void)
{
    float a[LENGTH] = {2, 4, 4, 4, 5, 5, 7, 9}, z[LENGTH];
    clave_context *context;
    check(clave_context_create(NULL, &context));
    check(evaluate(context, "(a - mean(a)) / std(a)", a, z));
    print(z);

    const char *source =
        "kernel void scale(global float *z, float by) { z[get_global_id(0)] *= by; }";
    clave_kernel *kernel;
    check(clave_kernel_create(context, source, NULL, &kernel));
    check(clave_kernel_set_memory(kernel, "z", CLAVE_F32, LENGTH, z));
    check(clave_kernel_set_float(kernel, "by", 10));
    check(clave_kernel_run(kernel));
    print(z);

    if (evaluate(context, "maen(a)", a, z) != CLAVE_OK)
        puts(clave_last_error());
    clave_kernel_release(kernel);
    clave_context_release(context);
    return 0;
}
