/* Every example stops at the first failure, with Clave's account of it. */
#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <clave/clave.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check(clave_status status)
{
    if (status != CLAVE_OK) {
        fprintf(stderr, "%s\n", clave_last_error());
        exit(1);
    }
}

#endif
