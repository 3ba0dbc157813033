#include "runtime/host_copies.h"

#include "backend/transfer.h"
#include "core/error.h"
#include "core/system.h"

#include <stdlib.h>

typedef struct HostCopy {
    Buffer *buffer;
    char *memory; /* as large as the buffer, of which only the start is touched */
    size_t bytes;
    bool is_written;
    struct HostCopy *next;
} HostCopy;

static HostCopy **find_link(HostCopies *copies, const Buffer *buffer)
{
    while (*copies && (*copies)->buffer != buffer)
        copies = &(*copies)->next;
    return copies;
}

clave_status host_copies_find(HostCopies *copies, Buffer *buffer, size_t bytes, int64_t access,
                              char **memory)
{
    *memory = buffer->host;
    if (*memory)
        return executor_finish(buffer->executor);
    HostCopy **link = find_link(copies, buffer);
    if (!*link && (*link = calloc(1, sizeof **link)) != NULL)
        **link = (HostCopy){buffer, system_allocate_pages((size_t)buffer->capacity)};
    HostCopy *copy = *link;
    if (!copy || !copy->memory)
        return FAIL_NO_MEMORY();
    if (bytes > copy->bytes && access & ACCESS_READS)
        TRY(transfer_download(buffer, copy->bytes, copy->memory + copy->bytes,
                              bytes - copy->bytes));
    copy->bytes = bytes > copy->bytes ? bytes : copy->bytes;
    copy->is_written |= (access & ACCESS_WRITES) != 0;
    *memory = copy->memory;
    return CLAVE_OK;
}

void host_copies_discard(HostCopies *copies, const Buffer *buffer)
{
    HostCopy **link = find_link(copies, buffer), *copy = *link;
    if (!copy)
        return;
    *link = copy->next;
    system_free_pages(copy->memory);
    free(copy);
}

clave_status host_copies_return(HostCopies *copies, clave_status status)
{
    for (const HostCopy *copy; (copy = *copies) != NULL;
         host_copies_discard(copies, copy->buffer)) {
        if (status == CLAVE_OK && copy->is_written)
            status = transfer_upload(copy->buffer, 0, copy->memory, copy->bytes);
    }
    return status;
}
