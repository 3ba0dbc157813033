#include "backend/word.h"

#include "backend/transfer.h"
#include "core/error.h"
#include "core/system.h"

/* A CPU's driver may have no thread free for a transfer, so there the word is the host's own. */
static clave_status create_word(Executor *executor, Buffer **out)
{
    static const uint64_t zero = 0;
    if (!executor->device->is_cpu) {
        TRY(buffer_create_exact(executor, sizeof zero, out));
        return transfer_upload(*out, 0, &zero, sizeof zero);
    }
    uint64_t *word = system_allocate_pages(sizeof *word);
    if (!word)
        return FAIL_NO_MEMORY();
    *word = zero;
    clave_status status = buffer_wrap(executor, word, sizeof *word, system_free_pages, word, out);
    if (status != CLAVE_OK)
        system_free_pages(word);
    return status;
}

clave_status word_ensure(Executor *executor, Buffer **word)
{
    Buffer *made = *word;
    clave_status status = made ? CLAVE_OK : create_word(executor, &made);
    if (status == CLAVE_OK)
        *word = made;
    else
        buffer_release(made);
    return status;
}
