/* Heat spreads along a rod. Each step is three recorded calls, and many steps share a kernel. */
#include "check.h"

#include <clave/lazy.h>

int main(void)
{
    clave_context *context;
    clave_tape *tape;
    check(clave_context_create(NULL, &context));
    check(clave_tape_create(context, &tape));

    const clave_lazy hot = {.type = CLAVE_F64, .number.f64 = {100}};
    const clave_lazy half = {.type = CLAVE_F64, .is_weak = 1, .number.f64 = {0.5}};
    const clave_index end = {CLAVE_INDEX_AT, 0}, inside = {CLAVE_INDEX_SLICE, 1, -1, 1};
    clave_lazy rod, left, right;
    check(clave_lazy_create(tape, CLAVE_F32, 1, (int64_t[]){100000}, NULL, &rod));
    check(clave_lazy_set(tape, &rod, 1, &end, &hot));
    check(clave_lazy_index(&rod, 1, &(clave_index){CLAVE_INDEX_SLICE, 0, -2, 1}, &left));
    check(clave_lazy_index(&rod, 1, &(clave_index){CLAVE_INDEX_SLICE, 2, INT64_MAX, 1}, &right));

    const clave_ufunc *add = clave_ufunc_find("add"), *multiply = clave_ufunc_find("multiply");
    for (int step = 0; step < 1000; step++) {
        clave_lazy sum, mean;
        check(clave_lazy_apply(tape, add, 2, (const clave_lazy *[]){&left, &right}, &sum));
        check(clave_lazy_apply(tape, multiply, 2, (const clave_lazy *[]){&sum, &half}, &mean));
        clave_lazy_release(tape, &sum);
        check(clave_lazy_set(tape, &rod, 1, &inside, &mean));
        clave_lazy_release(tape, &mean);
    }

    clave_lazy warm;
    int64_t count;
    check(clave_lazy_call(tape, "sum($0 > 1)", 1, (const clave_lazy *[]){&rod}, 1, &warm));
    check(clave_lazy_read(tape, &warm, &count, sizeof count));
    printf("%d points are warm\n", (int)count);

    clave_lazy_release(tape, &warm);
    clave_lazy_release(tape, &left);
    clave_lazy_release(tape, &right);
    clave_lazy_release(tape, &rod);
    clave_tape_release(tape);
    clave_context_release(context);
    return 0;
}
