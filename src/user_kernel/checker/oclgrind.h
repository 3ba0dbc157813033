/* Where Oclgrind is, and a file for its log. posix/ and windows/ each provide these. */
#ifndef CLAVE_USER_KERNEL_CHECKER_OCLGRIND_H
#define CLAVE_USER_KERNEL_CHECKER_OCLGRIND_H

#include <clave/clave.h>
#include <stdio.h>

enum { OCLGRIND_PATH_CAPACITY = 4096 };

clave_status oclgrind_find_driver(char path[OCLGRIND_PATH_CAPACITY]);

/* It vanishes when it is closed, or the process ends. `path` opens it in this process. */
clave_status oclgrind_create_log(FILE **log, char path[OCLGRIND_PATH_CAPACITY]);

#endif
