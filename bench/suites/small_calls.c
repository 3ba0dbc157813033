/* Prints the median seconds that queueing a+b on 1,000 elements takes, wait included. */
#include "../harness/timing.h"

enum { LENGTH = 1000, CALLS = 2000, ROUNDS = 21 };

int main(void)
{
    static const char *const names[] = {"a", "b"};
    static float values[2][LENGTH], sums[LENGTH];
    clave_context *context;
    clave_array *inputs[2], *result = NULL;
    check(clave_context_create(NULL, &context));
    for (int input = 0; input < 2; input++) {
        for (int i = 0; i < LENGTH; i++)
            values[input][i] = (float)rand() / (float)RAND_MAX;
        check(clave_array_create(context, CLAVE_F32, 1, &(int64_t){LENGTH}, values[input],
                                 &inputs[input]));
    }

    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = seconds();
        for (int call = 0; call < CALLS; call++) {
            clave_array_release(result);
            check(clave_eval(context, "a+b", 2, names, inputs, &result));
        }
        check(clave_context_wait(context));
        times[round] = (seconds() - start) / CALLS;
    }

    check(clave_array_read(result, sums, sizeof sums));
    for (int i = 0; i < LENGTH; i++) {
        if (sums[i] != values[0][i] + values[1][i]) {
            fprintf(stderr, "element %d is wrong\n", i);
            return 1;
        }
    }
    printf("%.9f\n", median(times, ROUNDS));
    return 0;
}
