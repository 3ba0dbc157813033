#include "core/hash.h"
#include "runtime/random_key.h"

#include <pthread.h>

static _Atomic uint64_t lineage, forks;

static void count_fork(void)
{
    forks++;
}

static void become_child(void)
{
    lineage = hash_bytes((uint64_t[]){lineage, forks}, 2 * sizeof(uint64_t));
}

/* A child may use Clave only if its parent has not, so this cannot wait for a first call. */
#ifdef __GNUC__
__attribute__((constructor))
#endif
static void
watch_forks(void)
{
    pthread_atfork(count_fork, NULL, become_child);
}

uint64_t process_lineage(void)
{
    return lineage;
}
