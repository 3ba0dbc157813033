/* Checking a user's kernel on Oclgrind, a driver that simulates a device and logs what it sees. No
 * compatibility is promised.
 *
 * This takes a process of its own: Oclgrind becomes its only driver, and may crash it. The calls
 * come in the order below. Oclgrind's settings are environment variables, which the library leaves
 * to the caller's function to set. */
#ifndef CLAVE_UNSTABLE_CHECKER_H
#define CLAVE_UNSTABLE_CHECKER_H

#include <clave/kernel.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clave_checker clave_checker;

/* A NULL value removes the variable. */
typedef void (*clave_variable_setter)(const char *name, const char *value);

/* Before anything has used OpenCL. Contexts are simulated from now on. */
CLAVE_API clave_status clave_checker_choose_driver(clave_variable_setter set);

/* The next context to be created is checked too, and must be the last. Oclgrind gives up on more
 * kernels if it seeks uninitialised values, so a second process may do without. */
CLAVE_API clave_status clave_checker_create(clave_variable_setter set, int32_t seeks_uninitialised,
                                            clave_checker **out);

/* As clave_program_get_kernel. The kernel's pointers get buffers of their exact size, which count
 * as uninitialised where they are bound with clave_kernel_set_output. Their arrays must
 * be borrowed and row-major. */
CLAVE_API clave_status clave_checker_get_kernel(clave_checker *checker, clave_program *program,
                                                const char *name, clave_kernel **out);

/* Its strings are valid as long as the checker is. */
typedef struct clave_verdict {
    const char *obstacle; /* why Oclgrind gave up; or NULL */
    const char *findings; /* each kind once for a source line, with that line; or "" */
    const char *summary;  /* "2 problems in 'blur'"; NULL if there are none */
} clave_verdict;

/* After the kernel has run. */
CLAVE_API clave_status clave_checker_judge(clave_checker *checker, const clave_kernel *kernel,
                                           clave_verdict *out);

CLAVE_API void clave_checker_release(clave_checker *checker);

#ifdef __cplusplus
}
#endif
#endif
