#include "core/file/watch.h"
#include "io/output.h"

#include <clave/unstable/file_safety.h>

clave_status clave_inputs_check(const void *unreadable)
{
    return watch_check_all(unreadable);
}

clave_status clave_inputs_watch(const char *path)
{
    return file_watch(path);
}

int32_t clave_outputs_collide(const clave_output *a, const clave_output *b)
{
    return drafts_collide(a->draft, b->draft);
}
