/* Over PoCL: as if another process were replacing each program in its cache, just when Clave asks
 * for the binary. */
#include "layer.h"

#include <glob.h>
#include <stdio.h>

static cl_int describe_program(cl_program program, cl_program_info question, size_t size, void *out,
                               size_t *size_out)
{
    char pattern[4096];
    glob_t found = {0};
    snprintf(pattern, sizeof pattern, "%s/*/*/program.bc", getenv("POCL_CACHE_DIR"));
    if (question == CL_PROGRAM_BINARY_SIZES)
        glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        remove(found.gl_pathv[i]);
    globfree(&found);
    return real.clGetProgramInfo(program, question, size, out, size_out);
}

static void override(void)
{
    layer.clGetProgramInfo = describe_program;
}
