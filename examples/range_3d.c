/* Runs a kernel over a range of 4 x 3 x 2, and prints what each work-item wrote.
 *
 *     range_3d examples/range_3d.cl */
#include "check.h"

#include <clave/kernel.h>

enum { WIDTH = 4, HEIGHT = 3, DEPTH = 2, CELLS = WIDTH * HEIGHT * DEPTH };

int main(int count, char **arguments)
{
    if (count != 2) {
        fprintf(stderr, "usage: range_3d range_3d.cl\n");
        return 2;
    }
    int32_t cells[CELLS] = {0};

    clave_context *context;
    clave_kernel *kernel;
    check(clave_context_create(NULL, &context));
    check(clave_kernel_load(context, arguments[1], NULL, &kernel));
    check(clave_kernel_set_memory(kernel, "cells", CLAVE_I32, CELLS, cells));
    check(clave_kernel_set_range(kernel, 3, (int64_t[]){WIDTH, HEIGHT, DEPTH}));
    check(clave_kernel_run(kernel));

    for (int i = 0; i < CELLS; i++)
        printf("%03d%c", cells[i], (i + 1) % WIDTH ? ' ' : '\n');
    clave_kernel_release(kernel);
    clave_context_release(context);
}
