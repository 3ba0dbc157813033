/* Loads clave.dll by its path, as other languages do, and runs a formula while it holds a value in
 * each register that a callee must keep. Prints the result, and then the registers that changed. */
#include <clave/clave.h>
#include <clave/image.h>
#include <stdio.h>
#include <windows.h>

static HMODULE library;
#define CALL(name) ((__typeof__(name) *)(void (*)(void))GetProcAddress(library, #name))

static clave_context *context;
static clave_array *picture;
static const char *formula;
static double answer;

static void evaluate(void)
{
    clave_array *result;
    if (CALL(clave_eval)(context, formula, 1, (const char *[]){"a"}, &picture, &result) ||
        CALL(clave_array_read)(result, &answer, sizeof answer))
        ExitProcess(fputs(CALL(clave_last_error)(), stderr) != EOF);
}

#define KEPT "rbx, rsi, rdi, r12, r13, r14, r15"
#define KEPT_VECTORS "6, 7, 8, 9, 10, 11, 12, 13, 14, 15"

/* It keeps none of them itself, so it is the last thing that the program does. */
static _Noreturn __attribute__((noinline)) void evaluate_and_report(void)
{
    static int changed;
    __asm__ volatile(".irp name, " KEPT "\n mov $77, %%\\name\n .endr\n"
                     ".irp n, " KEPT_VECTORS "\n pcmpeqd %%xmm\\n, %%xmm\\n\n .endr\n"
                     "call *%%rax\n"
                     ".irp name, " KEPT "\n cmp $77, %%\\name\n je 1f\n incl %0\n 1:\n .endr\n"
                     ".irp n, " KEPT_VECTORS "\n pcmpeqd %%xmm0, %%xmm0\n ptest %%xmm0, %%xmm\\n\n"
                     "jc 1f\n incl %0\n 1:\n .endr\n"
                     : "+m"(changed)
                     : "a"(evaluate)
                     : "memory");
    printf("%.17g %d\n", answer, changed);
    exit(0);
}

int main(int count, char **words)
{
    library = count == 4 ? LoadLibraryA(words[1]) : NULL;
    if (!library)
        return 2;
    formula = words[2];
    if (CALL(clave_context_create)("host", &context) ||
        CALL(clave_image_read)(context, words[3], &picture))
        return fputs(CALL(clave_last_error)(), stderr) != EOF;
    evaluate_and_report();
}
