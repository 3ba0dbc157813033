#include "backend/halt.h"

#include "backend/word.h"

#include <stdatomic.h>

clave_status halt_take_token(Executor *executor, uint64_t *token)
{
    static atomic_uint_fast64_t given;
    *token = ++given;
    return word_ensure(executor, &executor->halt);
}

clave_status halt_run(Executor *executor, uint64_t token)
{
    if (executor->halt->host)
        *(volatile uint64_t *)(void *)executor->halt->host = token;
    else
        executor->backend->overtake(executor, executor->halt, token);
    return executor_finish(executor);
}
