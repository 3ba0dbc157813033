/* What a clave_options handle holds. */
#ifndef CLAVE_RUNTIME_OPTIONS_H
#define CLAVE_RUNTIME_OPTIONS_H

#include "core/date_text.h"

#include <clave/clave.h>

typedef enum Switch { SWITCH_UNSET, SWITCH_OFF, SWITCH_ON } Switch;

struct clave_options {
    Switch f32, fast_math;
    uint64_t memory_limit;  /* 0 for none */
    DateOrders date_orders; /* 0 for any */
};

/* `given`, which may be NULL, with whatever it leaves unset taken from `defaults`. */
clave_options options_over(const clave_options *given, clave_options defaults);

#endif
