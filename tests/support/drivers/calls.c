/* A driver in which any call can be made to fail, and which counts the objects that are held. */
#include "backend/opencl/devices/driver.h"
#include "layer.h"
#include "trigger.h"

#include <stdint.h>

/* Every parameter of OpenCL's is an integer or a pointer, so one signature passes on any call. */
enum { MOST_PARAMETERS = 10 };
typedef intptr_t Word;
typedef Word (*Call)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

/* The places, from 1, of the status of a call that returns something else, and of a new event. */
typedef struct Signature {
    const char *name;
    int status, event;
} Signature;

static const Signature signatures[] = {
    {"clCreateBuffer", 5},
    {"clCreateCommandQueue", 4},
    {"clCreateContext", 6},
    {"clCreateFromGLBuffer", 4},
    {"clCreateImage", 6},
    {"clCreateKernel", 3},
    {"clCreateProgramWithBinary", 7},
    {"clCreateProgramWithSource", 5},
    {"clCreateSampler", 5},
    {"clCreateSubBuffer", 5},
    {"clEnqueueMapBuffer", 10, 9},
    {"clEnqueueMarkerWithWaitList", 0, 4},
    {"clEnqueueNDRangeKernel", 0, 9},
    {"clEnqueueReadBuffer", 0, 9},
    {"clEnqueueWriteBuffer", 0, 9},
};

static cl_icd_dispatch below;

static bool has(const char *name, const char *part)
{
    return strstr(name, part) != NULL;
}

static Signature signature_of(const char *name)
{
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++)
        if (strcmp(signatures[i].name, name) == 0)
            return signatures[i];
    if (has(name, "Create"))
        abort();
    return (Signature){name};
}

static Word refuse(Signature signature, const Word *words)
{
    static const cl_int statuses[] = {CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY,
                                      CL_MEM_OBJECT_ALLOCATION_FAILURE};
    cl_int status = statuses[first_fault % 3];
    if (!signature.status)
        return has(signature.name, "FunctionAddress") ? 0 : status;
    cl_int *out;
    memcpy(&out, &words[signature.status - 1], sizeof out);
    if (out)
        *out = status;
    return 0;
}

/* A failed wait leaves no work running, as when a device is lost. A count of references cannot be
 * put right by the caller, so that changes too. */
static Word pass_on(const char *name, Call call, const Word *words)
{
    Signature signature = signature_of(name);
    bool fails = must_fail(name), gives_back = has(name, "Release"), keeps = has(name, "Retain");
    if (fails && !gives_back && !keeps && !has(name, "clFinish") && !has(name, "clWait"))
        return refuse(signature, words);
    Word result = call(words[0], words[1], words[2], words[3], words[4], words[5], words[6],
                       words[7], words[8], words[9]);
    bool has_worked = signature.status ? result != 0 : (cl_int)result == CL_SUCCESS;
    if (gives_back && !has_worked)
        abort();
    if (has_worked &&
        (keeps || has(name, "Create") || (signature.event && words[signature.event - 1])))
        held++;
    held -= gives_back;
    return fails && strcmp(name, "clRetainContext") != 0 ? refuse(signature, words) : result;
}

#define DEFINE(name)                                                                               \
    static Word name##_wrapped(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h,     \
                               Word i, Word j)                                                     \
    {                                                                                              \
        return pass_on(#name, (Call)below.name,                                                    \
                       (Word[MOST_PARAMETERS]){a, b, c, d, e, f, g, h, i, j});                     \
    }
OPENCL_FUNCTIONS(DEFINE)

static void override(void)
{
    below = layer;
#define REPLACE(name) layer.name = (void *)name##_wrapped;
    OPENCL_FUNCTIONS(REPLACE)
}
