/* A file holds the failure's text, and is named after the hash of all that the verdict rests on. */
#include "backend/verdict.h"

#include "core/cache_folder.h"
#include "core/error.h"
#include "core/hash.h"
#include "core/system.h"

#include <inttypes.h>
#include <string.h>

enum { PATH_CAPACITY = 4096, FAILURE_CAPACITY = 256, REFUSAL_CAPACITY = 1024 };

/* A process remembers one for each device, so that it examines none twice for want of a cache. */
typedef struct Verdict {
    const Device *device;
    uint64_t key;
    char failure[FAILURE_CAPACITY];
    char refusal[REFUSAL_CAPACITY];
} Verdict;

static Mutex lock;
static Verdict verdicts[MAX_DEVICES];
static _Atomic(Examiner) examine;

static void create_lock(void)
{
    mutex_create(&lock);
}

/* Takes the lock, which the examiner takes again as it records. */
static Verdict *take_verdict(const Device *device)
{
    static Once once = ONCE_INITIALIZER;
    run_once(&once, create_lock);
    mutex_lock(&lock);
    Verdict *verdict = verdicts;
    while (verdict->device && verdict->device != device)
        verdict++;
    verdict->device = device;
    return verdict;
}

static uint64_t key_of(const Executor *executor)
{
    const Device *device = executor->device;
    const Tuning *tuning = &executor->tuning;
    char text[5 * NAME_CAPACITY];
    snprintf(text, sizeof text, "%s\n%s\n%s\n%s\n%" PRIx64 " %d %d", CLAVE_VERSION, device->name,
             device->driver_version, device->info.platform->version,
             hash_bytes(&tuning->target, sizeof tuning->target), (int)tuning->optimize,
             (int)tuning->own_ptx);
    return hash_bytes(text, strlen(text));
}

static bool locate(uint64_t key, char path[PATH_CAPACITY])
{
    char folder[PATH_CAPACITY - 64];
    return cache_folder_find(folder, sizeof folder) &&
           snprintf(path, PATH_CAPACITY, "%s/%016" PRIx64 ".clave-verdict", folder, key) > 0;
}

static bool load(uint64_t key, char failure[FAILURE_CAPACITY])
{
    char path[PATH_CAPACITY];
    FILE *file = locate(key, path) ? cache_folder_read(path) : NULL;
    size_t length = file ? fread(failure, 1, FAILURE_CAPACITY - 1, file) : 0;
    failure[length] = '\0';
    if (file)
        fclose(file);
    return length > 0;
}

void verdict_set_examiner(Examiner examiner)
{
    examine = examiner;
}

void verdict_record(const Executor *executor, const char *failure)
{
    if (executor->device->is_host)
        return;
    Verdict *verdict = take_verdict(executor->device);
    verdict->key = key_of(executor);
    snprintf(verdict->failure, sizeof verdict->failure, "%s", failure);
    char path[PATH_CAPACITY];
    if (locate(verdict->key, path))
        cache_folder_write(path, verdict->failure, strlen(verdict->failure), "", 1);
    mutex_unlock(&lock);
}

clave_status verdict_admit(const Executor *executor)
{
    const Device *device = executor->device;
    if (device->is_host || executor->tuning.trust == TRUST_ALWAYS)
        return CLAVE_OK;
    Verdict *verdict = take_verdict(device);
    uint64_t key = key_of(executor);
    if (verdict->key != key) {
        verdict->key = key;
        if (!load(key, verdict->failure) && executor->tuning.trust == TRUST_ONCE_EXAMINED)
            examine(device);
    }
    clave_status status = CLAVE_OK;
    if (*verdict->failure) {
        status = FAIL(CLAVE_ERROR_DEVICE,
                      "%s is not used, since it gave %s. Update its driver; 'clave doctor --full' "
                      "tests it again, and CLAVE_TUNING=trust=2 uses it all the same",
                      device->name, verdict->failure);
        if (strcmp(verdict->refusal, clave_last_error()) != 0)
            snprintf(verdict->refusal, sizeof verdict->refusal, "%s", clave_last_error());
    }
    mutex_unlock(&lock);
    return status;
}

const char *verdict_refusal(const Device *device)
{
    if (device->is_host)
        return NULL;
    const Verdict *verdict = take_verdict(device);
    const char *refusal = *verdict->failure && *verdict->refusal ? verdict->refusal : NULL;
    mutex_unlock(&lock);
    return refusal;
}
