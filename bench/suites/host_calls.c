/* a+b on the caller's memory, over and over, for comparing with the same from Python. */
#include "../harness/timing.h"

void add_many_times(int calls, int64_t length, const float *a, const float *b, float *sums);

void add_many_times(int calls, int64_t length, const float *a, const float *b, float *sums)
{
    static clave_context *context;
    if (!context)
        check(clave_context_create(NULL, &context));
    for (int call = 0; call < calls; call++)
        check(clave_eval_host(context, "a+b", 2, (const char *[]){"a", "b"},
                              (clave_type[]){CLAVE_F32, CLAVE_F32}, (int64_t[]){length, length},
                              (const void *[]){a, b}, CLAVE_F32, length, sums));
}
