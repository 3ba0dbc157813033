/* The public calls that check a user's kernel. */
#include "user_kernel/kernel.h"

#include "user_kernel/checker/findings.h"
#include "user_kernel/checker/oclgrind.h"

#include <stdlib.h>

enum { PLACEHOLDERS = 256 };

struct clave_checker {
    FILE *log;
    clave_context *context;
    Buffer *placeholders[PLACEHOLDERS];
    Arena arena;
    const clave_kernel *judged;
    clave_verdict verdict;
};

clave_status clave_checker_choose_driver(clave_variable_setter set)
{
    static const char *const defaults[][2] = {
        /* Its own limits are below those of real devices. */
        {"OCLGRIND_GLOBAL_MEM_SIZE", "2147483647"},
        {"OCLGRIND_LOCAL_MEM_SIZE", "65536"},
        /* The optimiser removes faults, and makes instructions that Oclgrind does not know. */
        {"OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -w"},
    };
    REQUIRE(set);
    char driver[OCLGRIND_PATH_CAPACITY];
    TRY(oclgrind_find_driver(driver));
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        if (!system_variable(defaults[i][0]))
            set(defaults[i][0], defaults[i][1]);
    }
    set("CLAVE_DRIVER", driver);
    set("CLAVE_DEVICE", NULL);
    /* The cache does not know of those options. */
    set("CLAVE_CACHE_DIR", "/dev/null");
    return CLAVE_OK;
}

clave_status clave_checker_create(clave_variable_setter set, int32_t seeks_uninitialised,
                                  clave_checker **out)
{
    REQUIRE(set);
    REQUIRE(out);
    char path[OCLGRIND_PATH_CAPACITY], most_reports[16];
    *out = calloc(1, sizeof **out);
    clave_status status = *out ? oclgrind_create_log(&(*out)->log, path) : FAIL_NO_MEMORY();
    if (status != CLAVE_OK) {
        free(*out);
        *out = NULL;
        return status;
    }
    snprintf(most_reports, sizeof most_reports, "%d", MAX_OCLGRIND_REPORTS);
    set("OCLGRIND_DATA_RACES", "1");
    set("OCLGRIND_UNINITIALIZED", seeks_uninitialised ? "1" : NULL);
    set("OCLGRIND_MAX_ERRORS", most_reports);
    set("OCLGRIND_LOG", path);
    return CLAVE_OK;
}

/* Oclgrind gives a new buffer the address of a freed one, and with it the old record of which bytes
 * are initialised. A build frees some, so placeholders take up those addresses. */
static clave_status forget_build(clave_checker *checker)
{
    for (size_t i = 0; i < PLACEHOLDERS; i++)
        TRY(buffer_create_exact(&checker->context->device.executor, 1, &checker->placeholders[i]));
    return CLAVE_OK;
}

clave_status clave_checker_get_kernel(clave_checker *checker, clave_program *program,
                                      const char *name, clave_kernel **out)
{
    REQUIRE(checker);
    REQUIRE(program);
    if (checker->context)
        return FAIL(CLAVE_ERROR_ARGUMENT, "a checker takes only one kernel");
    own_program_prepare_for_checker(program);
    TRY(clave_program_get_kernel(program, name, out));
    (*out)->protection = PROTECTION_EXACT_BUFFERS;
    checker->context = context_retain((*out)->context);
    mutex_lock(&checker->context->lock);
    clave_status status = forget_build(checker);
    mutex_unlock(&checker->context->lock);
    if (status != CLAVE_OK) {
        clave_kernel_release(*out);
        *out = NULL;
    }
    return status;
}

static void judge(void *state)
{
    clave_checker *checker = state;
    checker->verdict =
        findings_read(&checker->arena, checker->log, &checker->judged->module->expansion,
                      checker->judged->signature->name);
}

clave_status clave_checker_judge(clave_checker *checker, const clave_kernel *kernel,
                                 clave_verdict *out)
{
    REQUIRE(checker);
    REQUIRE(kernel);
    REQUIRE(out);
    checker->judged = kernel;
    TRY(arena_attempt(&checker->arena, judge, checker));
    *out = checker->verdict;
    return CLAVE_OK;
}

void clave_checker_release(clave_checker *checker)
{
    if (!checker)
        return;
    if (checker->context) {
        mutex_lock(&checker->context->lock);
        for (size_t i = 0; i < PLACEHOLDERS; i++)
            buffer_release(checker->placeholders[i]);
        mutex_unlock(&checker->context->lock);
    }
    context_release(checker->context);
    fclose(checker->log);
    arena_free(&checker->arena);
    free(checker);
}
