/* Times a user's kernel through Clave beside the same in plain OpenCL, and a prime length beside a
 * round one. Each line has a name, Clave's median seconds, the peer and its seconds, between tabs.
 */
#include "timing.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <clave/kernel.h>
#include <clave/native.h>

enum { SMALL = 1000, ROUND = 1 << 24, PRIME = ROUND - 3, ROUNDS = 41 };

static const char *source = "kernel void add(global float *a, global const float *b, float k)\n"
                            "{ size_t i = get_global_id(0); a[i] += k * b[i]; }";

/* One way to launch the kernel. Each launch adds 1 to every element of `a`. */
typedef struct Way {
    clave_context *context;
    clave_array *a, *b;
    size_t length;
    int launches;
    clave_kernel *kernel;
    /* In plain OpenCL, in place of `kernel`. Its queue and buffers come from a context of its own.
     */
    const cl_icd_dispatch *driver;
    cl_command_queue queue;
    cl_kernel plain;
    cl_mem buffers[2];
} Way;

static void insist(int holds, const char *complaint)
{
    if (!holds) {
        fprintf(stderr, "%s\n", complaint);
        exit(1);
    }
}

static void open_plain(Way *way)
{
    cl_context context;
    cl_device_id device;
    check(clave_context_get_native(way->context, &context, &device, &way->queue));
    check(clave_array_get_native(way->a, &way->buffers[0], NULL));
    check(clave_array_get_native(way->b, &way->buffers[1], NULL));
    way->driver = *(const cl_icd_dispatch *const *)(void *)device;
    cl_program program = way->driver->clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    way->driver->clBuildProgram(program, 1, &device, "", NULL, NULL);
    way->plain = way->driver->clCreateKernel(program, "add", NULL);
    insist(way->plain != NULL, "plain OpenCL cannot build the kernel");
    way->driver->clReleaseProgram(program);
}

static Way open_way(int64_t length, int is_plain)
{
    Way way = {.length = (size_t)length};
    check(clave_context_create(NULL, &way.context));
    check(clave_array_create(way.context, CLAVE_F32, 1, &length, NULL, &way.a));
    check(clave_array_create(way.context, CLAVE_F32, 1, &length, NULL, &way.b));
    check(clave_eval_into(way.context, "0", 0, NULL, NULL, way.a));
    check(clave_eval_into(way.context, "1", 0, NULL, NULL, way.b));
    if (is_plain)
        open_plain(&way);
    else
        check(clave_kernel_create(way.context, source, NULL, &way.kernel));
    return way;
}

static void close_way(Way *way)
{
    float *values = malloc(way->length * sizeof *values);
    check(clave_array_read(way->a, values, way->length * sizeof *values));
    for (size_t i = 0; i < way->length; i++)
        insist(values[i] == (float)way->launches, "a launch gave a wrong result");
    free(values);
    if (way->plain)
        way->driver->clReleaseKernel(way->plain);
    clave_kernel_release(way->kernel);
    clave_array_release(way->a);
    clave_array_release(way->b);
    clave_context_release(way->context);
}

static void set_arguments(const Way *way)
{
    if (way->plain) {
        way->driver->clSetKernelArg(way->plain, 0, sizeof(cl_mem), &way->buffers[0]);
        way->driver->clSetKernelArg(way->plain, 1, sizeof(cl_mem), &way->buffers[1]);
        way->driver->clSetKernelArg(way->plain, 2, sizeof(float), &(float){1});
    } else {
        check(clave_kernel_set_array(way->kernel, "a", way->a));
        check(clave_kernel_set_array(way->kernel, "b", way->b));
        check(clave_kernel_set_float(way->kernel, "k", 1));
    }
}

/* The seconds for each launch, with the wait at the end included. */
static double time_launches(Way *way, int count, int sets_arguments)
{
    double start = seconds();
    for (int i = 0; i < count; i++) {
        if (sets_arguments || way->launches == 0)
            set_arguments(way);
        way->launches++;
        if (way->plain)
            way->driver->clEnqueueNDRangeKernel(way->queue, way->plain, 1, NULL, &way->length, NULL,
                                                0, NULL, NULL);
        else
            check(clave_kernel_launch(way->kernel, NULL));
    }
    check(clave_context_wait(way->context));
    return (seconds() - start) / count;
}

/* The two take turns, so that both meet the same noise. */
static void race(const char *name, Way ours, const char *peer_name, Way peer, int count,
                 int sets_arguments)
{
    double our_times[ROUNDS], peer_times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        our_times[round] = time_launches(&ours, count, sets_arguments);
        peer_times[round] = time_launches(&peer, count, sets_arguments);
    }
    close_way(&ours);
    close_way(&peer);
    printf("%s\t%.9f\t%s\t%.9f\n", name, median(our_times, ROUNDS), peer_name,
           median(peer_times, ROUNDS));
}

int main(void)
{
    const char *plain = "plain OpenCL";
    race("a launch", open_way(SMALL, 0), plain, open_way(SMALL, 1), 2000, 0);
    race("a launch, with 3 arguments set", open_way(SMALL, 0), plain, open_way(SMALL, 1), 2000, 1);
    race("a launch and a wait", open_way(SMALL, 0), plain, open_way(SMALL, 1), 1, 0);
    race("a prime length", open_way(PRIME, 0), "2^24 in plain OpenCL", open_way(ROUND, 1), 5, 0);
    race("a prime length", open_way(PRIME, 0), "the same in plain OpenCL", open_way(PRIME, 1), 1,
         0);
    return 0;
}
