/* Adds one vector to another, in the program's own memory, with a kernel held in a string. */
#include "check.h"

#include <clave/kernel.h>

static const char source[] = "kernel void sum(global float *v1, global const float *v2)\n"
                             "{\n"
                             "    size_t i = get_global_id(0);\n"
                             "    v1[i] += v2[i];\n"
                             "}\n";

int main(void)
{
    float v1[100], v2[100];
    for (int i = 0; i < 100; i++) {
        v1[i] = (float)i;
        v2[i] = (float)(2 * i);
    }

    clave_context *context;
    clave_kernel *kernel;
    check(clave_context_create(NULL, &context));
    check(clave_kernel_create(context, source, "sum", &kernel));
    check(clave_kernel_set_memory(kernel, "v1", CLAVE_F32, 100, v1));
    check(clave_kernel_set_memory(kernel, "v2", CLAVE_F32, 100, v2));
    check(clave_kernel_run(kernel));

    for (int i = 0; i < 100; i++)
        printf("%.1f\n", v1[i]);
    clave_kernel_release(kernel);
    clave_context_release(context);
}
