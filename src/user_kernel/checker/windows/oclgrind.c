#include "user_kernel/checker/oclgrind.h"

#include "core/error.h"

clave_status oclgrind_find_driver(char path[OCLGRIND_PATH_CAPACITY])
{
    *path = '\0';
    return FAIL(CLAVE_ERROR_DEVICE, "checking a kernel is not part of Clave for Windows");
}

clave_status oclgrind_create_log(FILE **log, char path[OCLGRIND_PATH_CAPACITY])
{
    *log = NULL;
    return oclgrind_find_driver(path);
}
