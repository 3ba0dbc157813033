#include "runtime/random_key.h"

#include "core/error.h"
#include "core/hash.h"

#include <clave/unstable/cluster.h>
#include <clave/unstable/evaluation.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static _Atomic uint64_t next_evaluation, name_hash;

void clave_random_name_process(const char *name)
{
    name_hash = *name ? hash_bytes(name, strlen(name)) : 0;
}

/* Programs rely on the bits that follow from this key, so docs/reference/random.md defines it. */
static void settle(RandomKey *key, uint64_t evaluation)
{
    uint64_t bits = (evaluation + name_hash + process_lineage()) * 0xD1342543DE82EF95;
    *key = (RandomKey){bits, evaluation, .is_settled = true};
}

static void use_up_to(uint64_t evaluation)
{
    uint64_t next = next_evaluation;
    while (next <= evaluation &&
           !atomic_compare_exchange_weak(&next_evaluation, &next, evaluation + 1))
        ;
}

void random_key_take(Request *request)
{
    RandomKey *key = &request->random_key;
    if (request->cluster)
        use_up_to(key->evaluation);
    settle(key, request->cluster ? key->evaluation : next_evaluation++);
}

void random_key_foresee(Request *request)
{
    if (!request->random_key.is_settled)
        settle(&request->random_key, next_evaluation);
}

clave_status random_key_agree(Request *request)
{
    clave_cluster *cluster = request->cluster;
    uint64_t own = next_evaluation, *all = calloc((size_t)cluster->size, sizeof own);
    clave_status status = all ? cluster->gather(cluster, &own, sizeof own, all) : FAIL_NO_MEMORY();
    for (int32_t rank = 0; status == CLAVE_OK && rank < cluster->size; rank++)
        own = all[rank] > own ? all[rank] : own;
    request->random_key.evaluation = own;
    free(all);
    return status;
}
