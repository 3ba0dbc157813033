/* Makes four kernels from one template, whose [MODE] becomes each operator in turn.
 *
 *     operator_template examples/operator_template.cl */
#include "check.h"

#include <clave/kernel.h>

int main(int count, char **arguments)
{
    if (count != 2) {
        fprintf(stderr, "usage: operator_template operator_template.cl\n");
        return 2;
    }
    const float left[] = {8, 6, 4, 2}, right[] = {1, 2, 4, 8};
    const int64_t length = 4;

    clave_context *context;
    clave_program *program;
    clave_array *a, *b, *c;
    check(clave_context_create(NULL, &context));
    check(clave_program_load(context, arguments[1], &program));
    check(clave_array_create(context, CLAVE_F32, 1, &length, left, &a));
    check(clave_array_create(context, CLAVE_F32, 1, &length, right, &b));
    check(clave_array_create(context, CLAVE_F32, 1, &length, NULL, &c));

    const char *const operators[] = {"+", "-", "*", "/"};
    for (int i = 0; i < 4; i++) {
        clave_kernel *kernel;
        float results[4];
        check(clave_program_substitute(program, "MODE", operators[i]));
        check(clave_program_get_kernel(program, "calculate", &kernel));
        check(clave_kernel_set_input(kernel, "0", a)); /* by position */
        check(clave_kernel_set_input(kernel, "1", b));
        check(clave_kernel_set_output(kernel, "2", c));
        check(clave_kernel_launch(kernel, NULL));
        check(clave_array_read(c, results, sizeof results));
        printf("a %s b = %g %g %g %g\n", operators[i], results[0], results[1], results[2],
               results[3]);
        clave_kernel_release(kernel);
    }

    clave_array_release(a);
    clave_array_release(b);
    clave_array_release(c);
    clave_program_release(program);
    clave_context_release(context);
}
