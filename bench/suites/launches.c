/* Times a user's kernel through Clave beside the same in plain OpenCL, and a prime length beside a
 * round one. A line has a name, Clave's median seconds, the peer and its seconds, between tabs. */
#include "../harness/timing.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <clave/kernel.h>
#include <clave/native.h>

enum { SMALL = 1000, ROUND = 1 << 24, PRIME = ROUND - 3, ROUNDS = 41 };

typedef enum Habit { LAUNCH_ONLY, SET_ARGUMENTS, WAIT_FOR_EACH } Habit;

static const char *source = "kernel void add(global float *a, global const float *b, float k)\n"
                            "{ size_t i = get_global_id(0); a[i] += k * b[i]; }";

static clave_context *context;
static const cl_icd_dispatch *driver;
static float values[ROUND];

/* One way to launch the kernel, through Clave or not. Each launch adds 1 to every element of a. */
typedef struct Way {
    size_t length;
    int launches;
    clave_kernel *kernel;
    clave_array *arrays[3]; /* a, and two that take turns as b */
    cl_kernel plain;
    cl_command_queue queue;
    cl_mem buffers[3];
} Way;

static void insist(int holds, const char *message)
{
    if (!holds) {
        fprintf(stderr, "%s\n", message);
        exit(1);
    }
}

static Way begin_way(size_t length)
{
    for (size_t i = 0; i < length; i++)
        values[i] = 1;
    return (Way){length};
}

static Way through_clave(int64_t length)
{
    Way way = begin_way((size_t)length);
    for (int i = 0; i < 3; i++)
        check(clave_array_create(context, CLAVE_F32, 1, &length, values, &way.arrays[i]));
    check(clave_kernel_create(context, source, NULL, &way.kernel));
    return way;
}

/* In the same cl_context, since a GPU takes time to change between two. */
static Way in_plain_opencl(size_t length)
{
    Way way = begin_way(length);
    cl_context native;
    cl_device_id device;
    check(clave_context_get_native(context, &native, &device, NULL));
    driver = *(const cl_icd_dispatch *const *)(void *)device;
    way.queue = driver->clCreateCommandQueue(native, device, 0, NULL);
    for (int i = 0; i < 3; i++)
        way.buffers[i] = driver->clCreateBuffer(native, CL_MEM_COPY_HOST_PTR,
                                                length * sizeof *values, values, NULL);
    cl_program program = driver->clCreateProgramWithSource(native, 1, &source, NULL, NULL);
    driver->clBuildProgram(program, 1, &device, "", NULL, NULL);
    way.plain = driver->clCreateKernel(program, "add", NULL);
    insist(way.plain != NULL, "plain OpenCL cannot build the kernel");
    driver->clReleaseProgram(program);
    return way;
}

static void check_and_close(const Way *way)
{
    size_t bytes = way->length * sizeof *values;
    if (way->plain) {
        driver->clEnqueueReadBuffer(way->queue, way->buffers[0], CL_TRUE, 0, bytes, values, 0, NULL,
                                    NULL);
        driver->clReleaseKernel(way->plain);
        for (int i = 0; i < 3; i++)
            driver->clReleaseMemObject(way->buffers[i]);
        driver->clReleaseCommandQueue(way->queue);
    } else {
        check(clave_array_read(way->arrays[0], values, bytes));
        clave_kernel_release(way->kernel);
        for (int i = 0; i < 3; i++)
            clave_array_release(way->arrays[i]);
    }
    for (size_t i = 0; i < way->length; i++)
        insist(values[i] == (float)(1 + way->launches), "a launch gave a wrong result");
}

static void launch_plain(const Way *way, int sets_arguments, int waits)
{
    if (sets_arguments) {
        driver->clSetKernelArg(way->plain, 0, sizeof(cl_mem), &way->buffers[0]);
        driver->clSetKernelArg(way->plain, 1, sizeof(cl_mem), &way->buffers[1 + way->launches % 2]);
        driver->clSetKernelArg(way->plain, 2, sizeof(float), &(float){1});
    }
    driver->clEnqueueNDRangeKernel(way->queue, way->plain, 1, NULL, &way->length, NULL, 0, NULL,
                                   NULL);
    if (waits)
        driver->clFinish(way->queue);
}

static void launch_clave(const Way *way, int sets_arguments, int waits)
{
    if (sets_arguments) {
        check(clave_kernel_set_array(way->kernel, "a", way->arrays[0]));
        check(clave_kernel_set_array(way->kernel, "b", way->arrays[1 + way->launches % 2]));
        check(clave_kernel_set_float(way->kernel, "k", 1));
    }
    check(waits ? clave_kernel_run(way->kernel) : clave_kernel_launch(way->kernel, NULL));
}

/* The seconds for each launch, with the wait after the last included. */
static double time_launches(Way *way, int count, Habit habit)
{
    double start = seconds();
    for (int i = 1; i <= count; i++, way->launches++)
        (way->plain ? launch_plain : launch_clave)(way,
                                                   habit == SET_ARGUMENTS || way->launches == 0,
                                                   habit == WAIT_FOR_EACH || i == count);
    return (seconds() - start) / count;
}

/* The two take turns, so that both meet the same noise. */
static void race(const char *name, Way ours, const char *peer_name, Way peer, int count,
                 Habit habit)
{
    double our_times[ROUNDS], peer_times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        our_times[round] = time_launches(&ours, count, habit);
        peer_times[round] = time_launches(&peer, count, habit);
    }
    check_and_close(&ours);
    check_and_close(&peer);
    printf("%s\t%.9f\t%s\t%.9f\n", name, median(our_times, ROUNDS), peer_name,
           median(peer_times, ROUNDS));
}

int main(void)
{
    const char *plain = "plain OpenCL";
    check(clave_context_create(NULL, &context));
    race("a launch", through_clave(SMALL), plain, in_plain_opencl(SMALL), 2000, LAUNCH_ONLY);
    race("a launch, with 3 arguments set", through_clave(SMALL), plain, in_plain_opencl(SMALL),
         2000, SET_ARGUMENTS);
    race("a launch and a wait", through_clave(SMALL), plain, in_plain_opencl(SMALL), 500,
         WAIT_FOR_EACH);
    race("a prime length", through_clave(PRIME), "a round length", through_clave(ROUND), 5,
         LAUNCH_ONLY);
    race("a prime length", through_clave(PRIME), "the driver's own choice of group",
         in_plain_opencl(PRIME), 1, LAUNCH_ONLY);
    clave_context_release(context);
    return 0;
}
