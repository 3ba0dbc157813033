/* Scenarios for <clave/kernel.h> and <clave/native.h> that need a real C caller. */
#include "expect.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <clave/kernel.h>
#include <clave/native.h>
#include <pthread.h>
#include <string.h>

#define SUCCEEDS(call) EXPECT((call) == CL_SUCCESS)

static const char source[] =
    "typedef struct { int step; } Settings;\n"
    "kernel void advance(global int *a, Settings s) { a[get_global_id(0)] += s.step; }\n"
    "kernel void print(int item) { printf(\"item %d\\n\", item); }\n";

static clave_kernel *advancing(clave_context *context, clave_array *array, int32_t step)
{
    clave_kernel *kernel;
    OK(clave_kernel_create(context, source, "advance", &kernel));
    OK(clave_kernel_set_array(kernel, "a", array));
    OK(clave_kernel_set_bytes(kernel, "s", &step, sizeof step));
    return kernel;
}

static void expect_values(clave_array *array, const int32_t expected[3])
{
    int32_t values[3];
    OK(clave_array_read(array, values, sizeof values));
    EXPECT(memcmp(values, expected, sizeof values) == 0);
}

/* Handles are released in the least convenient order, with work still queued. */
static void lifetimes(clave_context *context)
{
    int32_t own[] = {1, 2, 3};
    clave_array *array = vector(context, 3, own);
    clave_kernel *kernel = advancing(context, array, 10);
    enum { LAUNCHES = 9000 }; /* past the bound on the backlog */
    static clave_event *events[LAUNCHES];
    clave_array_release(array);
    for (size_t i = 0; i < LAUNCHES - 1; i++)
        OK(clave_kernel_launch(kernel, &events[i]));
    OK(clave_kernel_set_memory(kernel, "a", CLAVE_I32, 3, own));
    OK(clave_kernel_launch(kernel, &events[LAUNCHES - 1]));
    clave_kernel_release(kernel);
    for (size_t i = 0; i < LAUNCHES; i++) {
        OK(clave_event_wait(events[i]));
        clave_event_release(events[i]);
    }
    EXPECT(own[0] == 11 && own[2] == 13);
}

static void arguments(clave_context *context)
{
    clave_program *program;
    clave_kernel *kernel;
    clave_event *event;
    REFUSED(clave_kernel_create(NULL, source, NULL, &kernel));
    REFUSED(clave_kernel_create(context, NULL, NULL, &kernel));
    REFUSED(clave_kernel_create(context, source, NULL, NULL));
    REFUSED(clave_kernel_create(context, source, "absent", &kernel));
    EXPECT(clave_kernel_create(context, "kernel {", NULL, &kernel) == CLAVE_ERROR_KERNEL);
    EXPECT(clave_kernel_load(context, "absent.cl", NULL, &kernel) == CLAVE_ERROR_FILE);
    EXPECT(!kernel && !clave_kernel_name(NULL) && clave_kernel_parameter_count(NULL) == 0);
    REFUSED(clave_kernel_launch(NULL, &event));
    REFUSED(clave_event_wait(event));

    OK(clave_program_create(context, source, &program));
    REFUSED(clave_program_define(program, NULL, "1"));
    REFUSED(clave_program_substitute(program, "[KEY]", "1"));
    OK(clave_program_get_kernel(program, "advance", &kernel));
    EXPECT(clave_program_kernel_count(program) == 2 && !clave_program_kernel_name(program, 2));
    clave_program_release(program);
    EXPECT(strcmp(clave_kernel_parameter_name(kernel, 1), "s") == 0);
    EXPECT(!clave_kernel_parameter_name(kernel, 2));
    REFUSED(clave_kernel_set_array(kernel, NULL, NULL));
    REFUSED(clave_kernel_set_array(kernel, "a", NULL));
    REFUSED(clave_kernel_set_memory(kernel, "a", CLAVE_I32, 3, NULL));
    REFUSED(clave_kernel_set_memory(kernel, "a", CLAVE_I32, -1, &kernel));
    REFUSED(clave_kernel_set_vector(kernel, "s", 99, 1, &kernel));
    REFUSED(clave_kernel_set_bytes(kernel, "s", NULL, 4));
    REFUSED(clave_kernel_set_range(kernel, 1, NULL));
    REFUSED(clave_kernel_launch(kernel, &event));
    EXPECT(!event);
    clave_kernel_release(kernel);
}

typedef struct Shared {
    clave_context *context;
    clave_array *array;
} Shared;

static void *advance_both(void *state)
{
    const Shared *shared = state;
    clave_array *own = vector(shared->context, 3, (int32_t[]){0, 1, 2});
    clave_kernel *kernel = advancing(shared->context, own, 1);
    for (int i = 0; i < 400; i++) {
        clave_event *event;
        OK(clave_kernel_set_array(kernel, "a", i % 2 ? own : shared->array));
        OK(clave_kernel_launch(kernel, &event));
        if (i % 7 == 0)
            OK(clave_event_wait(event));
        clave_event_release(event);
    }
    expect_values(own, (int32_t[]){200, 201, 202});
    clave_kernel_release(kernel);
    clave_array_release(own);
    return NULL;
}

static void threads(clave_context *context)
{
    Shared shared = {context, vector(context, 3, (int32_t[]){0, 0, 5})};
    pthread_t workers[4];
    for (int i = 0; i < 4; i++)
        EXPECT(pthread_create(&workers[i], NULL, advance_both, &shared) == 0);
    for (int i = 0; i < 4; i++)
        pthread_join(workers[i], NULL);
    expect_values(shared.array, (int32_t[]){800, 800, 805});
    clave_array_release(shared.array);
}

static void print(clave_context *context)
{
    clave_kernel *kernel;
    OK(clave_kernel_create(context, source, "print", &kernel));
    OK(clave_kernel_set_integer(kernel, "item", 7));
    OK(clave_kernel_set_range(kernel, 1, &(int64_t){1}));
    OK(clave_kernel_run(kernel));
    clave_kernel_release(kernel);
}

/* ---- Beside plain OpenCL --------------------------------------------------------------------- */

static const cl_icd_dispatch *driver_of(cl_device_id device)
{
    return *(const cl_icd_dispatch *const *)(void *)device;
}

static void refuse_unfit_handles(clave_context *other, cl_context native, cl_device_id device,
                                 cl_mem buffer)
{
    clave_context *context;
    clave_array *array;
    cl_command_queue queue;
    OK(clave_context_get_native(other, NULL, NULL, &queue));
    REFUSED(clave_context_from_native(native, device, queue, NULL, &context));
    REFUSED(clave_context_from_native(native, NULL, NULL, NULL, &context));
    REFUSED(clave_array_from_native(other, CLAVE_I32, 0, NULL, NULL, buffer, 0, &array));
    queue = driver_of(device)->clCreateCommandQueue(native, device,
                                                    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    if (queue) {
        REFUSED(clave_context_from_native(native, device, queue, NULL, &context));
        driver_of(device)->clReleaseCommandQueue(queue);
    }
}

static void adopt(clave_context *other)
{
    cl_device_id device;
    OK(clave_context_get_native(other, NULL, &device, NULL));
    const cl_icd_dispatch *driver = driver_of(device);
    int32_t values[] = {1, 2, 3, 4};
    cl_context native = driver->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = driver->clCreateCommandQueue(native, device, 0, NULL);
    cl_mem buffer = driver->clCreateBuffer(native, CL_MEM_READ_WRITE, sizeof values, NULL, NULL);
    refuse_unfit_handles(other, native, device, buffer);

    clave_context *context;
    clave_array *head, *tail;
    const int64_t three = 3;
    OK(clave_context_from_native(native, device, queue, NULL, &context));
    REFUSED(clave_array_from_native(context, CLAVE_I32, 1, &three, NULL, buffer, 8, &tail));
    OK(clave_array_from_native(context, CLAVE_I32, 1, &three, NULL, buffer, 0, &head));
    OK(clave_array_from_native(context, CLAVE_I32, 1, &three, NULL, buffer, 4, &tail));
    clave_kernel *kernel = advancing(context, head, 10);
    SUCCEEDS(driver->clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof values, values, 0,
                                          NULL, NULL));
    OK(clave_kernel_launch(kernel, NULL));
    OK(clave_eval_into(context, "2 * a", 1, (const char *[]){"a"}, &head, tail));
    SUCCEEDS(driver->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL,
                                         NULL));
    EXPECT(memcmp(values, (int32_t[]){11, 22, 24, 26}, sizeof values) == 0);

    driver->clReleaseMemObject(buffer);
    driver->clReleaseCommandQueue(queue);
    driver->clReleaseContext(native);
    expect_values(tail, (int32_t[]){22, 24, 26});
    clave_kernel_release(kernel);
    clave_array_release(head);
    clave_array_release(tail);
    clave_context_release(context);
}

/* The launches begin on two queues, and the caller's copy must follow both. */
static void expose(clave_context *context)
{
    clave_array *arrays[] = {vector(context, 3, (int32_t[]){1, 2, 3}),
                             vector(context, 3, (int32_t[]){4, 5, 6})};
    clave_kernel *kernels[] = {advancing(context, arrays[0], 1), advancing(context, arrays[1], 2)};
    for (int i = 0; i < 200; i++)
        OK(clave_kernel_launch(kernels[i % 2], NULL));

    clave_array *last;
    cl_device_id device;
    cl_command_queue queue;
    cl_mem from, to;
    int64_t offset;
    OK(clave_array_view(arrays[1], 0, NULL, NULL, 8, &last));
    OK(clave_context_get_native(context, NULL, &device, &queue));
    OK(clave_array_get_native(last, &from, &offset));
    OK(clave_array_get_native(arrays[0], &to, NULL));
    SUCCEEDS(driver_of(device)->clEnqueueCopyBuffer(queue, from, to, (size_t)offset, 0, 4, 0, NULL,
                                                    NULL));
    OK(clave_kernel_launch(kernels[1], NULL));
    OK(clave_kernel_launch(kernels[0], NULL));
    expect_values(arrays[0], (int32_t[]){207, 103, 104});
    clave_array_release(last);
    for (int i = 0; i < 2; i++) {
        clave_kernel_release(kernels[i]);
        clave_array_release(arrays[i]);
    }
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(clave_context *);
    } scenarios[] = {{"lifetimes", lifetimes}, {"arguments", arguments}, {"threads", threads},
                     {"print", print},         {"adopt", adopt},         {"expose", expose}};
    for (size_t i = 0; count == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(words[1], scenarios[i].name) != 0)
            continue;
        clave_context *context;
        OK(clave_context_create(NULL, &context));
        scenarios[i].run(context);
        clave_context_release(context);
        return puts("ok") < 0;
    }
    return 2;
}
