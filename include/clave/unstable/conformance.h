/* The conformance set: work with known answers, which takes in every kernel template. No
 * compatibility is promised. */
#ifndef CLAVE_UNSTABLE_CONFORMANCE_H
#define CLAVE_UNSTABLE_CONFORMANCE_H

#include <clave/clave.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clave_conformance clave_conformance;

typedef struct clave_named_formula {
    const char *name, *text;
} clave_named_formula;

/* The cases, and the inputs that they read. NULL past the last. */
CLAVE_API const clave_named_formula *clave_conformance_case(size_t index);
CLAVE_API const clave_named_formula *clave_conformance_input(size_t index);

/* Opens the fastest device that matches, even one that Clave otherwise refuses. */
CLAVE_API clave_status clave_conformance_create(const char *device, clave_conformance **out);

/* A wrong answer gives CLAVE_ERROR_DATA, and Clave refuses the device from then on, until one such
 * handle has seen it pass every case. CLAVE_ERROR_FILE says that the machine lacks a library or a
 * font for the case. */
CLAVE_API clave_status clave_conformance_run(clave_conformance *conformance, size_t index);

CLAVE_API void clave_conformance_release(clave_conformance *conformance);

#ifdef __cplusplus
}
#endif
#endif
