#include "core/file/file.h"

#include "core/error.h"
#include "core/native.h"
#include "core/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert((int)DRAFT_PATH_CAPACITY == NATIVE_PATH_CAPACITY, "a shared path passes through");

struct Draft {
    NativeDraft native;
    bool is_guest;
    DraftFilter *filter;
    char name[NATIVE_PATH_CAPACITY];
};

static clave_status check_writing(const Draft *draft, Reason reason)
{
    return reason ? FAIL(CLAVE_ERROR_FILE, "cannot write '%s': %s", draft->name, reason) : CLAVE_OK;
}

static clave_status create(const char *name, Draft **out)
{
    Draft *draft = *out = calloc(1, sizeof *draft);
    if (!draft)
        return FAIL_NO_MEMORY();
    draft->native.file = NO_HANDLE;
    snprintf(draft->name, sizeof draft->name, "%s", name);
    return CLAVE_OK;
}

clave_status draft_create(const char *path, Draft **out)
{
    /* Opened by name, a standard output that appends to a file would replace that file. */
    bool is_standard = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    TRY(create(is_standard ? "standard output" : path, out));
    clave_status status =
        check_writing(*out, native_draft_open(&(*out)->native, is_standard ? NULL : path));
    if (status != CLAVE_OK) {
        draft_release(*out);
        *out = NULL;
    }
    return status;
}

clave_status draft_share(Draft *draft, char path[DRAFT_PATH_CAPACITY])
{
    *path = '\0';
    return draft->native.is_direct ? CLAVE_OK
                                   : check_writing(draft, native_draft_share(&draft->native, path));
}

clave_status draft_create_guest(const char *name, Draft **out)
{
    TRY(create(name, out));
    (*out)->is_guest = true;
    return CLAVE_OK;
}

clave_status draft_join(Draft *guest, const char *path, uint64_t offset)
{
    return check_writing(guest, native_draft_join(&guest->native, path, offset));
}

clave_status draft_leave(Draft *guest)
{
    return check_writing(guest, native_draft_leave(&guest->native));
}

void draft_set_filter(Draft *draft, DraftFilter *filter)
{
    draft->filter = filter;
}

DraftFilter *draft_filter(const Draft *draft)
{
    return draft->filter;
}

clave_status draft_write(Draft *draft, const void *bytes, size_t size)
{
    return draft->filter ? draft->filter->write(draft->filter, bytes, size)
                         : draft_write_unfiltered(draft, bytes, size);
}

clave_status draft_write_unfiltered(Draft *draft, const void *bytes, size_t size)
{
    for (size_t done = 0, count; done < size && !draft->native.is_unwanted; done += count) {
        size_t left = size - done;
        size_t wanted = left < NATIVE_LARGEST_TRANSFER ? left : NATIVE_LARGEST_TRANSFER;
        TRY(check_writing(
            draft, native_draft_write(&draft->native, (const char *)bytes + done, wanted, &count)));
    }
    return CLAVE_OK;
}

clave_status draft_commit(Draft *draft)
{
    if (draft->is_guest)
        return CLAVE_OK;
    if (draft->filter)
        TRY(draft->filter->finish(draft->filter));
    return check_writing(draft, native_draft_commit(&draft->native));
}

bool drafts_collide(const Draft *a, const Draft *b)
{
    return !a->is_guest && !b->is_guest && !(a->native.is_direct && b->native.is_direct) &&
           native_drafts_collide(&a->native, &b->native);
}

void draft_restrict(Draft *draft, uint32_t mode)
{
    native_draft_restrict(&draft->native, mode);
}

const char *draft_name(const Draft *draft)
{
    return draft->name;
}

bool draft_is_unwanted(const Draft *draft)
{
    return draft->native.is_unwanted;
}

bool draft_is_terminal(const Draft *draft)
{
    return draft->native.is_direct && native_is_terminal(draft->native.file);
}

void draft_abandon(const Draft *draft)
{
    native_draft_abandon(&draft->native);
}

void draft_release(Draft *draft)
{
    if (!draft)
        return;
    if (draft->filter)
        draft->filter->release(draft->filter);
    if (draft->native.file != NO_HANDLE)
        native_close(draft->native.file);
    draft_abandon(draft);
    free(draft);
}
