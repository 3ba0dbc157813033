/* Plans with their kernels built, kept by all that they depend on. */
#ifndef CLAVE_RUNTIME_PLAN_CACHE_H
#define CLAVE_RUNTIME_PLAN_CACHE_H

#include "backend/kernel.h"
#include "compiler/ir/plan.h"

typedef struct Key {
    unsigned char *bytes;
    size_t length, capacity;
    bool is_incomplete; /* memory ran out */
} Key;

typedef struct Executable Executable;
struct Executable {
    Executable *next;
    uint64_t hash;
    Key key;
    Plan plan;
    int64_t own_bytes; /* as plan_own_bytes gives them */
    Kernel **kernels;  /* one for each launch, with its fixed arguments set */
    Executor *host;    /* once it has made one of those */
    Buffer **buffers;  /* one for each of the plan's: tables between runs too */
};

/* Starts as {catalogue}. */
typedef struct PlanCache {
    Catalogue catalogue; /* for a request that brings none */
    Executable *recent;  /* the last used first */
    Key key;
} PlanCache;

/* Makes the cache's `key` that of the request, until the next call. */
clave_status plan_cache_describe(PlanCache *cache, const Request *request);

/* The executable has the request's numbers, and is valid until the next call. */
clave_status plan_cache_find(PlanCache *cache, Executor *executor, const Request *request,
                             Executable **out);

/* False if its plan does not hold for the request's numbers, which a random key never causes. */
bool executable_renew_numbers(Executable *executable, const Request *request);

/* The host's kernels wait for their first launch, since its plans also serve to choose a device. */
clave_status executable_make_host_kernel(Executable *executable, Executor *host, size_t number);

/* Comes before each run, since tables may follow the numbers or have been dropped. */
clave_status executable_upload_tables(Executable *executable, Executor *executor);
/* Frees all the device memory that plans hold between runs. */
void plan_cache_drop_tables(PlanCache *cache);

void plan_cache_close(PlanCache *cache, Executor *executor);

#endif
