/* What `clave bench` times: each work as a formula, and as plain C for one core of the host. */
#ifndef CLAVE_CLI_BENCH_WORKS_H
#define CLAVE_CLI_BENCH_WORKS_H

#include <clave/clave.h>
#include <stdbool.h>

/* Vectors of `length` floats from 0 to 1. */
typedef struct Operands {
    size_t length;
    float *a, *b, *sorted;
    uint32_t *scratch; /* for the host's own use */
} Operands;

typedef struct Work {
    const char *name;
    const char *formula; /* of a, b and sorted */
    void (*on_host)(const Operands *operands, void *result);
    clave_type result_type;
    bool is_reduction; /* the result is one value, and not one for each element */
    double tolerance;  /* as a share of a result's magnitude plus 1; 0 asks for the same bits */
} Work;

enum { WORK_COUNT = 5 };

extern const Work works[WORK_COUNT];

#endif
