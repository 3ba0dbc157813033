/* The one algorithm behind every recurrence: a reduce-then-scan over a monoid. monoid.cl says what
 * a template provides. */
#ifndef CLAVE_OPS_RECURRENCE_MONOID_H
#define CLAVE_OPS_RECURRENCE_MONOID_H

#include "compiler/codegen/job.h"

typedef enum Monoid {
    MONOID_GREATEST,
    MONOID_LEAST,
    MONOID_WRAPPING_PRODUCT,
    MONOID_WRAPPING_SUM,
    MONOID_FLOAT_SUM,
    MONOID_FLOAT_PRODUCT,
    MONOID_AVERAGE,
    MONOID_FILTER,
} Monoid;

/* What a node does, and so its first operands. The monoid's weights follow those. Between phases,
 * each row's summaries lie end to end as u32 words. */
typedef enum Role {
    ROLE_ROWS,      /* values: along their last axis */
    ROLE_COLUMNS,   /* a constant in the shape of the transpose, and values: along the one before */
    ROLE_SUMMARIZE, /* values: gives the summary of each stretch */
    ROLE_JOIN,      /* those: gives the summary of all that comes before each stretch */
    ROLE_RESUME,    /* values, and those: gives the results */
} Role;

/* A node's settings. */
typedef struct Recurrence {
    int64_t monoid, role;
    int64_t type;    /* of the values */
    int64_t order;   /* of a filter, and otherwise 0 */
    int64_t stretch; /* its length, in the roles for chunks */
    /* Phases must agree on what a summary is, whichever devices they run on. */
    int64_t shuns_double;
} Recurrence;

static inline size_t first_weight(const Recurrence *recurrence)
{
    return recurrence->role == ROLE_COLUMNS || recurrence->role == ROLE_RESUME ? 2 : 1;
}

int64_t summary_words(const Recurrence *recurrence, const Target *target);

void plan_recurrence(Job *job);

#endif
