/* Checking a kernel with Oclgrind, a driver that simulates a device and logs what it sees. */
#ifndef CLAVE_CLI_RUN_CHECKER_H
#define CLAVE_CLI_RUN_CHECKER_H

#include <clave/clave.h>
#include <stdbool.h>
#include <stdio.h>

enum { CHECKER_MOST_REPORTS = 20000, CHECKER_PLACEHOLDERS = 256 };

/* Beside the library's statuses: Oclgrind met something that it cannot follow. */
enum { CHECKER_GAVE_UP = -2 };

/* Starts as {seeks_uninitialised}. */
typedef struct Checker {
    bool seeks_uninitialised;
    clave_context *context; /* what runs here goes to the log */
    FILE *log;
    clave_array *placeholders[CHECKER_PLACEHOLDERS];
} Checker;

/* Makes Oclgrind the process's only driver, so nothing may have used OpenCL yet. Contexts that are
 * made later are simulated too, but not checked. */
clave_status checker_open(Checker *checker, const clave_options *options);

/* For after the kernel is built, and before its arrays are made. */
clave_status checker_forget_build(Checker *checker);

/* Prints what the log says of this kernel, each kind of finding once for a source line, and fails
 * if there is any. `path` is the file that the kernel came from. */
clave_status checker_judge(const Checker *checker, const char *kernel, const char *path);

void checker_close(Checker *checker);

/* Oclgrind's compiler drops from an absolute path the folders that it shares with the current one.
 * This puts them back. `path` is the file that was given to the command. */
void checker_restore_path(char *name, size_t capacity, const char *path);

#endif
