#include "core/spill.h"

#include "core/system.h"
#include "core/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

uint64_t spill_free_memory(void)
{
    return native_free_memory();
}

/* To ask the system takes longer than a small file does. */
clave_status spill_check_expansion(const char *subject, double bytes)
{
    uint64_t room = bytes < 0x1p24 ? UINT64_MAX : native_free_memory();
    if (bytes <= (double)room)
        return CLAVE_OK;
    return FAIL(CLAVE_ERROR_MEMORY, "%s would expand to %s, and only %s of memory is free", subject,
                byte_count(bytes < 0x1p63 ? (uint64_t)bytes : INT64_MAX).text,
                byte_count(room).text);
}

static const char *spill_folder(void)
{
    const char *folder = system_variable("TMPDIR");
    return folder ? folder : native_scratch_folder();
}

static clave_status fail_to_spill(uint64_t size, Reason reason)
{
    const char *folder = spill_folder();
    return FAIL(CLAVE_ERROR_MEMORY,
                "out of memory: an array of %s fits neither the device nor the host, and cannot go "
                "to '%s', where %s would fit: %s; TMPDIR names another folder",
                byte_count(size).text, folder, byte_count(native_free_on_disk(folder)).text,
                reason);
}

clave_status spill_check(uint64_t size)
{
    bool fits = size <= native_free_memory() || size <= native_free_on_disk(spill_folder());
    return fits ? CLAVE_OK : fail_to_spill(size, strerror(ENOSPC));
}

/* In memory if it can and may be. */
static Reason find_room(Spill *spill, bool is_file, bool is_sparse)
{
    if (!spill->size || (!is_file && !is_sparse))
        spill->bytes = system_allocate_pages(spill->size);
    if (spill->bytes)
        return NULL;
    spill->bytes = is_sparse && !is_file ? native_map_sparse(spill->size) : NULL;
    Reason reason = spill->bytes ? NULL
                                 : native_map_scratch(spill_folder(), spill->size,
                                                      &spill->sparse_file, &spill->bytes);
    spill->is_mapped = !reason;
    return reason;
}

static clave_status create(uint64_t size, bool is_file, bool is_sparse, Spill **out)
{
    Spill *spill = size <= SIZE_MAX ? malloc(sizeof *spill) : NULL;
    *out = NULL;
    if (!spill)
        return FAIL_NO_MEMORY();
    *spill = (Spill){.size = (size_t)size, .sparse_file = NO_HANDLE};
    Reason reason = find_room(spill, is_file, is_sparse);
    if (!reason) {
        *out = spill;
        return CLAVE_OK;
    }
    spill_release(spill);
    return fail_to_spill(size, reason);
}

clave_status spill_create_sparse(uint64_t size, bool is_file, Spill **out)
{
    return create(size, is_file, true, out);
}

clave_status spill_reserve(const Spill *spill, const char *first, size_t size)
{
    if (spill->sparse_file == NO_HANDLE || size == 0) {
        system_prefer_huge_pages(first, size);
        return CLAVE_OK;
    }
    Reason reason = size > native_free_on_disk(spill_folder())
                        ? strerror(ENOSPC)
                        : native_reserve(spill->sparse_file, (size_t)(first - spill->bytes), size);
    return reason ? fail_to_spill(size, reason) : CLAVE_OK;
}

clave_status spill_create(uint64_t size, bool is_file, Spill **out)
{
    TRY(create(size, is_file, false, out));
    Spill *spill = *out;
    if (spill->sparse_file == NO_HANDLE)
        return CLAVE_OK;
    clave_status status = spill_reserve(spill, spill->bytes, spill->size);
    native_close(spill->sparse_file);
    spill->sparse_file = NO_HANDLE;
    if (status != CLAVE_OK) {
        spill_release(spill);
        *out = NULL;
    }
    return status;
}

void spill_release(void *spill)
{
    Spill *own = spill;
    if (!own)
        return;
    if (own->is_mapped)
        native_unmap(own->bytes, own->size);
    else
        system_free_pages(own->bytes);
    if (own->sparse_file != NO_HANDLE)
        native_close(own->sparse_file);
    free(own);
}
