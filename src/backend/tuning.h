/* What suits each device. */
#ifndef CLAVE_BACKEND_TUNING_H
#define CLAVE_BACKEND_TUNING_H

#include "backend/device.h"
#include "compiler/ir/target.h"

enum { MAX_STAGING_THREADS = 16, MAX_QUEUES = 4, MAX_WORKERS = 8 };

/* When a device is used; see backend/verdict.h. */
enum { TRUST_ONCE_EXAMINED, TRUST_UNLESS_FAILED, TRUST_ALWAYS };

typedef struct Tuning {
    Target target;
    int64_t trust;
    int64_t optimize;        /* the driver optimises Clave's kernels */
    int64_t own_ptx;         /* plain programs reach the driver as PTX */
    int64_t share_memory;    /* try to let kernels work on host memory where it lies */
    int64_t staging_threads; /* threads that feed the pinned ring; 0 for no ring */
    int64_t staging_bytes;   /* one slot of the ring; each thread has two */
    int64_t queues;          /* the queues on which independent launches overlap */
    int64_t separate_grids;  /* launches of one kernel overlap only if their grids are the same */
    int64_t hold_threads;    /* each of the driver's threads stays on one core */
    /* A formula runs in chunks if it does not fit, or would take more memory than this. */
    int64_t whole_bytes;
    int64_t workers;      /* how many are under way at once */
    int64_t piece_bytes;  /* the device memory that one should take */
    int64_t host_bytes;   /* the most host memory for results, before they go to disk */
    int64_t watchdog_ms;  /* unless 0, longer work is cut into chunks that take about this */
    int64_t always_share; /* among a context's devices, even where that is slower */
    /* Lazy arrays; see tape/tape.h. */
    int64_t immediate_elements; /* a call on no more than so many is made at once */
    int64_t interpret_us;       /* work is interpreted until it has taken about this long in all */
    int64_t small_bytes;        /* work on less than this may stay on the host */
    int64_t tape_entries;       /* a tape is cut once it has about so many */
} Tuning;

/* The user's settings, in $CLAVE_TUNING; or NULL. */
const char *tuning_overrides(void);
/* From the table, and then the overrides, which may be NULL. */
clave_status tuning_find(const Device *device, const char *overrides, Tuning *tuning);

#endif
