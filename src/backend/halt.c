#include "backend/halt.h"

#include "backend/transfer.h"
#include "core/error.h"
#include "core/system.h"

/* A CPU's driver may have no thread free for a transfer, so there the word is the host's own. */
static clave_status create_word(Executor *executor, Buffer **out)
{
    static const uint64_t no_token = 0;
    if (!executor->device->is_cpu) {
        TRY(buffer_create_exact(executor, sizeof no_token, out));
        return transfer_upload(executor, *out, 0, &no_token, sizeof no_token);
    }
    uint64_t *word = system_allocate_pages(sizeof *word);
    if (!word)
        return FAIL_NO_MEMORY();
    *word = no_token;
    clave_status status = buffer_wrap(executor, word, sizeof *word, system_free_pages, word, out);
    if (status != CLAVE_OK)
        system_free_pages(word);
    return status;
}

clave_status halt_take_token(Executor *executor, uint64_t *token)
{
    *token = ++executor->halt_tokens;
    Buffer *word = executor->halt;
    clave_status status = word ? CLAVE_OK : create_word(executor, &word);
    if (status == CLAVE_OK)
        executor->halt = word;
    else
        buffer_release(executor, word);
    return status;
}

clave_status halt_run(Executor *executor, uint64_t token)
{
    if (executor->halt->host)
        *(volatile uint64_t *)(void *)executor->halt->host = token;
    else
        executor->backend->overtake(executor, executor->halt, token);
    return executor_finish(executor);
}
