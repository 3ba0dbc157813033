#include "../launcher.h"

#include "../../print/messages.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static __typeof__(clave_mpi_end_world) *end_world;

/* It lies beside the core. Open MPI's own modules need its symbols to be global. */
static clave_status load(void **library)
{
    Dl_info core = {0};
    char path[MESSAGE_CAPACITY];
    const char *slash = dladdr(clave_version(), &core) ? strrchr(core.dli_fname, '/') : NULL;
    snprintf(path, sizeof path, "%.*s" CLAVE_MPI_LIBRARY,
             slash ? (int)(slash + 1 - core.dli_fname) : 0, slash ? core.dli_fname : "");
    *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    if (*library)
        return CLAVE_OK;
    if (access(path, F_OK) != 0)
        return FAIL(CLAVE_ERROR_DEVICE,
                    "--mpi needs MPI, which this Clave was built without; install the clave-mpi "
                    "package, or else MPI (on Debian and Ubuntu: apt install openmpi-bin "
                    "libopenmpi-dev) and build again");
    return FAIL(CLAVE_ERROR_DEVICE,
                "--mpi needs MPI (on Debian and Ubuntu: apt install openmpi-bin): %s", dlerror());
}

/* PoCL starts a thread for every core of the machine, whatever else runs there. */
static void share_cores(const clave_cluster *cluster)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN) / cluster->node_size;
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) < cores)
        cores = CPU_COUNT(&allowed);
#endif
    char text[32];
    snprintf(text, sizeof text, "%ld", cores > 1 ? cores : 1);
    if (!getenv("POCL_CPU_MAX_CU_COUNT"))
        setenv("POCL_MAX_PTHREAD_COUNT", text, false);
}

clave_status launcher_join(clave_cluster **cluster)
{
    void *library;
    TRY(load(&library));
    __typeof__(clave_mpi_start_world) *start_world;
    *(void **)&start_world = dlsym(library, "clave_mpi_start_world");
    *(void **)&end_world = dlsym(library, "clave_mpi_end_world");
    if (!start_world || !end_world)
        return FAIL(CLAVE_ERROR_DEVICE, CLAVE_MPI_LIBRARY " is from another version of Clave");
    TRY(start_world(cluster));
    share_cores(*cluster);
    return CLAVE_OK;
}

void launcher_leave(clave_cluster *cluster)
{
    end_world(cluster);
}
