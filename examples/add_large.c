/* Lists the devices, adds two long vectors in work-groups of 128, and writes one sum a line.
 *
 *     add_large examples/add_large.cl sums.txt
 *
 * Leave out one of the two writes, and the launch says which array never got its data. */
#include "check.h"

#include <clave/kernel.h>
#include <clave/unstable/core.h>

enum { LENGTH = 993448 };

static float values[LENGTH];

static void list_devices(void)
{
    const clave_device_info *device;
    for (size_t i = 0; (device = clave_device_at(i)); i++)
        printf("%zu  %s: %s\n", i, device->platform->name, device->name);
}

static int save_values(const char *path)
{
    FILE *file = fopen(path, "w");
    for (int i = 0; file && i < LENGTH; i++)
        fprintf(file, "%g\n", values[i]);
    if (file && fclose(file) == 0)
        return 0;
    perror(path);
    return 1;
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fprintf(stderr, "usage: add_large add_large.cl OUTPUT.txt\n");
        return 2;
    }
    list_devices();
    for (int i = 0; i < LENGTH; i++)
        values[i] = 1.3f;

    clave_context *context;
    clave_array *a, *b, *c;
    const int64_t length = LENGTH, group = 128;
    check(clave_context_create(NULL, &context));
    check(clave_array_create(context, CLAVE_F32, 1, &length, NULL, &a));
    check(clave_array_create(context, CLAVE_F32, 1, &length, NULL, &b));
    check(clave_array_create(context, CLAVE_F32, 1, &length, NULL, &c));
    check(clave_array_write(a, values, sizeof values));
    check(clave_array_write(b, values, sizeof values));

    clave_kernel *kernel;
    check(clave_kernel_load(context, arguments[1], "add", &kernel));
    check(clave_kernel_set_input(kernel, "a", a));
    check(clave_kernel_set_input(kernel, "b", b));
    check(clave_kernel_set_output(kernel, "c", c));
    check(clave_kernel_set_integer(kernel, "n", length));
    check(clave_kernel_set_group(kernel, 1, &group));
    check(clave_kernel_set_round_up(kernel, 1)); /* 128 does not divide the length */
    check(clave_kernel_launch(kernel, NULL));
    check(clave_array_read(c, values, sizeof values));

    clave_kernel_release(kernel);
    clave_array_release(a);
    clave_array_release(b);
    clave_array_release(c);
    clave_context_release(context);
    return save_values(arguments[2]);
}
