/* Scenarios that need a real C caller. Takes the name of one, and prints "ok" if it holds. */
#include "expect.h"

#include <clave/lazy.h>
#include <pthread.h>
#include <string.h>
#include <sys/resource.h>

static const char *const names[] = {"a", "b"};

/* Handles are released in the least convenient order, with work still queued. */
static void core(void)
{
    clave_context *context;
    OK(clave_context_create(NULL, &context));
    clave_array *inputs[] = {vector(context, 3, (int32_t[]){1, 2, 3}), vector(context, 3, NULL)};
    clave_array *result, *several[3];
    clave_formula *formula;
    OK(clave_eval(context, "a * 10 + b", 2, names, inputs, &result));
    OK(clave_formula_create(context, "t = a * k; t + 1, `the sum`", NULL, &formula));
    clave_context_release(context);
    clave_array_release(inputs[0]);
    clave_array_release(inputs[1]);

    OK(clave_formula_set_array(formula, "a", result));
    clave_array_release(result);
    OK(clave_formula_set_integer(formula, "k", 2));
    OK(clave_formula_set_formula(formula, "the sum", "sum(a)"));
    OK(clave_formula_add_result(formula, "t"));
    EXPECT(clave_formula_uses(formula, "k") && !clave_formula_uses(formula, "t"));
    EXPECT(strcmp(clave_formula_result_name(formula, 0), "t + 1") == 0);
    EXPECT(strcmp(clave_formula_result_name(formula, 1), "the sum") == 0);
    OK(clave_formula_run(formula, 3, several));
    clave_formula_release(formula);

    int32_t values[3];
    int64_t total;
    OK(clave_array_read(several[1], &total, sizeof total));
    OK(clave_array_read(several[2], values, sizeof values));
    EXPECT(total == 60 && values[0] == 20 && values[2] == 60);
    for (int i = 0; i < 3; i++)
        clave_array_release(several[i]);
}

static void arguments(void)
{
    clave_context *context;
    clave_array *result, *none = NULL;
    int32_t values[2] = {0};
    EXPECT(clave_context_create("no such device", &context) == CLAVE_ERROR_DEVICE && !context);
    REFUSED(clave_context_create(NULL, NULL));
    REFUSED(clave_context_wait(NULL));
    OK(clave_context_create(NULL, &context));
    clave_array *a = vector(context, 2, values);
    REFUSED(clave_array_create(context, 99, 0, NULL, NULL, &result));
    REFUSED(clave_array_create(context, CLAVE_I32, 9, (int64_t[9]){0}, NULL, &result));
    REFUSED(clave_array_create(context, CLAVE_I32, 1, (int64_t[]){-1}, NULL, &result));
    REFUSED(clave_array_create(context, CLAVE_I32, 2, (int64_t[]){INT64_MAX, 2}, NULL, &result));
    REFUSED(clave_array_borrow(context, CLAVE_I32, 0, NULL, NULL, NULL, &result));
    REFUSED(clave_array_borrow(context, CLAVE_I32, 0, NULL, NULL, (char *)values + 1, &result));
    REFUSED(clave_array_read(a, values, sizeof values - 1));
    REFUSED(clave_array_write(a, NULL, sizeof values));
    REFUSED(clave_eval(context, NULL, 0, NULL, NULL, &result));
    REFUSED(clave_eval(context, "a", 1, names, &none, &result));
    REFUSED(clave_eval_into(context, "a", 1, names, &a, NULL));
    result = a;
    EXPECT(clave_eval(context, "a, a", 1, names, &a, &result) == CLAVE_ERROR_FORMULA && !result);
    EXPECT(strstr(clave_last_error(), "2 results") != NULL);
    clave_array_release(a);
    clave_array_release(NULL);
    clave_formula_release(NULL);
    clave_context_release(context);
}

enum { THREADS = 8, ROUNDS = 200 };

typedef struct Worker {
    clave_context *context;
    clave_array *shared;
    int32_t number;
} Worker;

static void *work(void *argument)
{
    const Worker *worker = argument;
    char wrong[32];
    snprintf(wrong, sizeof wrong, "missing_%d", worker->number);
    for (int32_t round = 0; round < ROUNDS; round++) {
        int32_t own[] = {worker->number, round};
        clave_array *inputs[] = {worker->shared, vector(worker->context, 2, own)}, *result;
        EXPECT(clave_eval(worker->context, wrong, 0, NULL, NULL, &result) == CLAVE_ERROR_FORMULA);
        OK(clave_eval(worker->context, "sum(a * b)", 2, names, inputs, &result));
        int64_t total;
        OK(clave_array_read(result, &total, sizeof total));
        EXPECT(total == 1000 * worker->number + round && strstr(clave_last_error(), wrong));
        clave_array_release(result);
        clave_array_release(inputs[1]);
    }
    return NULL;
}

static void threads(void)
{
    clave_context *context;
    OK(clave_context_create(NULL, &context));
    clave_array *shared = vector(context, 2, (int32_t[]){1000, 1});
    pthread_t handles[THREADS];
    Worker workers[THREADS];
    for (int32_t i = 0; i < THREADS; i++) {
        workers[i] = (Worker){context, shared, i};
        EXPECT(pthread_create(&handles[i], NULL, work, &workers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(handles[i], NULL);
    clave_array_release(shared);
    clave_context_release(context);
}

static long peak_kibibytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void million(void)
{
    enum { CALLS = 1000000, WARM = 50000, ALLOWED_GROWTH_KIBIBYTES = 16 << 10 };
    clave_context *context;
    OK(clave_context_create(NULL, &context));
    clave_array *a = vector(context, 2, (int32_t[]){0, 5});
    long settled = 0;
    for (int call = 0; call < CALLS; call++) {
        clave_array *next;
        OK(clave_eval(context, "a + 1", 1, names, &a, &next));
        clave_array_release(a);
        a = next;
        if (call == WARM)
            settled = peak_kibibytes();
    }
    int32_t values[2];
    OK(clave_array_read(a, values, sizeof values));
    EXPECT(values[0] == CALLS && values[1] == CALLS + 5);
    EXPECT(peak_kibibytes() - settled < ALLOWED_GROWTH_KIBIBYTES);
    clave_array_release(a);
    clave_context_release(context);
}

/* A lazy array shares a borrowed one's memory, and no mistake does harm. */
static void lazy(void)
{
    clave_context *context;
    clave_tape *tape;
    clave_array *borrowed, *back;
    int32_t memory[600] = {[598] = 5};
    OK(clave_context_create(NULL, &context));
    OK(clave_tape_create(context, &tape));
    OK(clave_array_borrow(context, CLAVE_I32, 1, (int64_t[]){300}, (int64_t[]){-8}, &memory[598],
                          &borrowed));
    clave_context_release(context);
    clave_lazy a, doubled, refused, number = {.type = CLAVE_I64, .is_weak = 1, .number.i64 = 2};
    const clave_ufunc *multiply = clave_ufunc_find("multiply");
    const clave_lazy *operands[] = {&a, &number};
    OK(clave_lazy_from_array(tape, borrowed, &a));
    clave_array_release(borrowed);
    OK(clave_lazy_apply(tape, multiply, 2, operands, &doubled));
    memory[598] = 7;
    OK(clave_lazy_apply_into(tape, multiply, 2, operands, &a));
    OK(clave_tape_wait(tape, 0, NULL));
    EXPECT(memory[598] == 14 && doubled.type == CLAVE_I32);

    REFUSED(clave_lazy_apply(tape, clave_ufunc_find("none"), 2, operands, &refused));
    REFUSED(clave_lazy_apply(tape, multiply, 1, operands, &refused));
    REFUSED(clave_lazy_apply(tape, multiply, 2, (const clave_lazy *[]){&a, NULL}, &refused));
    REFUSED(clave_lazy_call(tape, "$0 + $2", 2, operands, 1, &refused));
    REFUSED(clave_lazy_view(&a, CLAVE_I32, 1, (int64_t[]){600}, (int64_t[]){-1}, 0, &refused));
    REFUSED(clave_lazy_index(&number, 0, NULL, &refused));
    REFUSED(clave_lazy_index(&a, 1, &(clave_index){CLAVE_INDEX_AT, 300}, &refused));
    REFUSED(clave_lazy_index(&a, 1, NULL, &refused));
    REFUSED(clave_lazy_reshape(tape, &a, 2, (int64_t[]){-1, 7}, &refused));
    REFUSED(clave_lazy_create(tape, CLAVE_UNORM8, 0, NULL, NULL, &refused));
    REFUSED(clave_lazy_set(tape, &a, 0, NULL, &(clave_lazy){.type = 99}));
    REFUSED(clave_lazy_read(tape, &a, memory, 4));
    number.number.i64 = INT64_C(1) << 40;
    REFUSED(clave_lazy_apply_into(tape, multiply, 2, operands, &a));
    EXPECT(clave_lazy_call(tape, "sum($0, axis=1)", 1, operands, 1, &refused) ==
           CLAVE_ERROR_FORMULA);

    OK(clave_lazy_to_array(tape, &doubled, &back));
    clave_lazy_release(tape, &a);
    clave_lazy_release(tape, &doubled);
    clave_tape_release(tape);
    OK(clave_array_read(back, memory, 300 * sizeof *memory));
    EXPECT(memory[0] == 10);
    clave_array_release(back);
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {{"core", core},
                     {"arguments", arguments},
                     {"threads", threads},
                     {"million", million},
                     {"lazy", lazy}};
    for (size_t i = 0; count == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(words[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            puts("ok");
            return 0;
        }
    }
    return 2;
}
